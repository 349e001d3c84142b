"""What importing a file would change in the project, shown before it is done."""

from __future__ import annotations

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from stammbaum.io.merge import Difference, merge
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import Run
from stammbaum.project import edits
from stammbaum.project.store import Edit
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.importing.question import Question
from stammbaum_app.views.widgets import Table, column, label, row


class Differences(QDialog):
    """It is modal, so the project stays as it was when the differences were found."""

    def __init__(self, parent: QWidget, session: Session, incoming: Dataset) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {incoming.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._incoming, self.jobs = session, incoming, Jobs(self)
        self._edit = Edit("", [])
        self.totals, self.question = label("Comparing…", "strong", wrap=True), Question()
        self.model = TableModel(["Change", "Where", "Now", "From the file"], self)
        table = Table(self.model, "Differences", (210, 260, 130), 24)
        table.setProperty("role", "framed")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.accept_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.accept_button.setDefault(True)
        self.accept_button.setEnabled(False)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        promise = label(
            "Your coding is kept, nothing is removed, and one Undo takes it all back.", "muted"
        )
        self.setLayout(
            column(
                self.totals,
                self.question,
                table,
                1,
                row(promise, None, buttons),
                margins=(14,),
                spacing=10,
            )
        )
        self.resize(820, 520)
        self.question.answered.connect(lambda _, answer: self._compare(answer))
        self.finished.connect(self.jobs.shut_down)
        self._compare(None)

    def _compare(self, across_files: str | None) -> None:
        before, incoming = self._session.project.snapshot(), self._incoming

        def work(run: Run) -> tuple[list[Difference], Edit]:
            merged = merge(before, incoming, across_files)
            order = Counter(difference.kind for difference in merged.differences)
            # The rare kinds are the ones to check, so they come first.
            listed = sorted(merged.differences, key=lambda d: (order[d.kind], d.kind))
            return listed, edits.take_in(self._session.project, before, merged.data, incoming.title)

        self.question.hide()
        self.jobs.start("compare", "", work, self._show, self.question.ask)

    def _show(self, found: tuple[list[Difference], Edit]) -> None:
        differences, self._edit = found
        totals = Counter(difference.kind for difference in differences)
        text = " · ".join(f"{kind}: {count:,}" for kind, count in totals.items())
        self.totals.setText(text or "The project already has everything in this file.")
        self.model.replace_rows(differences)
        self.accept_button.setEnabled(bool(differences))

    def _apply(self) -> None:
        if self._session.edit(lambda: self._edit):
            self._session.inputs += self._incoming.files
            self.accept()
