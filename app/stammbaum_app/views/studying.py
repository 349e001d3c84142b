"""Starting simulations and studies, and showing what a study found."""

from __future__ import annotations

import shutil
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QTabWidget

from stammbaum.api import studying
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.folders import data_folder
from stammbaum.model.run import DEFAULT_SEED, Run
from stammbaum.studies.declare import Declared
from stammbaum.studies.findings import Findings
from stammbaum_app.state import preferences
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.figures.preview import Paper, pictured
from stammbaum_app.views.settings_form import Form
from stammbaum_app.views.widgets import Table, button, column, label, panel, row

if TYPE_CHECKING:
    from stammbaum_app.views.window import Window

_PLOT_WIDTH = 880


def ask_simulation(window: Window, declared: Declared) -> None:
    def run(settings: dict[str, Any], seed: int) -> None:
        window.opener.make(
            declared.title, lambda: studying.simulate(declared.name, seed=seed, **settings)
        )

    Form(
        window, declared.title, declared.description, declared.settings, {}, DEFAULT_SEED, run
    ).open()


def ask_study(window: Window, declared: Declared) -> None:
    if declared.needs and not window.session:
        return window.complain(
            StammbaumError(f"This study needs {declared.needs}. Open those first.")
        )

    def run(settings: dict[str, Any], seed: int) -> None:
        session, folder = window.session, data_folder() / "studies" / declared.name
        datasets = [replace(session.project.snapshot(), files=())] if session else []
        inputs = Dataset(files=(session.project.path, *session.inputs) if session else ())

        def work(run: Run) -> Findings:
            run.seed = seed
            found = studying.conducted(declared.name, datasets, settings, folder, run)
            # Only an interrupted study has a use for its finished parts.
            shutil.rmtree(folder, ignore_errors=True)
            return found

        window.jobs.start(
            folder, declared.title, work, lambda found: FindingsView(window, found, inputs).show()
        )

    about = declared.description + " If it is interrupted, running it again goes on from there."
    return Form(window, declared.title, about, declared.settings, {}, DEFAULT_SEED, run).open()


class FindingsView(QDialog):
    def __init__(self, window: Window, findings: Findings, inputs: Dataset) -> None:
        super().__init__(window)
        self.setWindowTitle(findings.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self.findings, self._inputs = window, findings, inputs
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Findings")
        text = QPlainTextEdit("\n\n".join([*findings.sentences, findings.recipe]), readOnly=True)
        text.setAccessibleName("Summary")
        self.tabs.addTab(text, "Summary")
        for name, plot in findings.plots.items():
            self.tabs.addTab((paper := Paper()).scrolled(), f"Plot: {name}")
            work = partial(pictured, plot, _PLOT_WIDTH, self.devicePixelRatioF())
            window.jobs.start(paper, "", partial(lambda work, _: work(), work), paper.show_picture)
            self.finished.connect(partial(lambda paper, _: window.jobs.cancel(paper), paper))
        for found in findings.tables:
            headings, *rows = found.texts()
            model = TableModel(headings, self)
            model.replace_rows(rows)
            table = Table(model, found.title, row_height=24)
            table.resizeColumnsToContents()
            clipboard.add_copying(table, window.status.say, found.texts)
            title = row(label(found.title, "strong"), margins=(4, 8, 4, 0))
            self.tabs.addTab(panel(column(title, table), "sheet"), f"Table: {found.name}")
        buttons = row(
            None, button("Save to a Folder…", self._ask_folder), button("Close", self.accept)
        )
        self.setLayout(
            column(label(findings.title, "heading"), self.tabs, 1, buttons, margins=(16,))
        )
        self.resize(_PLOT_WIDTH + 70, min(760, window.height() - 30))

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "Save in a New Folder Here", preferences.text("folder")
        ):
            self.save(Path(name))

    def save(self, parent: Path) -> None:
        """In a new folder, so that nothing is overwritten."""
        folders = (parent / f"Stammbaum study {n}" for n in count(1))
        folder, window = next(folder for folder in folders if not folder.exists()), self._window
        work = partial(studying.write_findings, self.findings, folder, self._inputs)
        window.jobs.start(
            folder,
            "Saving the study",
            lambda _: work(),
            lambda _: window.status.say(f"Saved in {folder}"),
        )
