"""Turning files, pasted cells or nothing at all into an open project, in the background."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from stammbaum.api.example import example
from stammbaum.api.files import read, remembered
from stammbaum.cognacy.colleague import as_layer
from stammbaum.io.source import Source, is_legacy
from stammbaum.io.tables.reading import Role
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import ProjectUnavailable, StammbaumError
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.project import drafts
from stammbaum.project.project import Project
from stammbaum.project.store import EXTENSION, is_project
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.state.session import Session
from stammbaum_app.views.importing.differences import Differences
from stammbaum_app.views.importing.preview import Attempt, Preview, attempt
from stammbaum_app.views.widgets import message

Inputs = Sequence[Path | Source]


def let_go(project: Project) -> None:
    """Close a project, and delete it if it is a draft in which no work was done."""
    untouched = drafts.is_untouched(project)
    project.close()
    if untouched:
        drafts.discard(project.path)


class Opener(QObject):
    #: A project, and the dataset that it was just made from, if it was.
    opened = Signal(object, object)

    def __init__(self, window: QWidget, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._jobs = window, jobs

    def open(self, inputs: Inputs, *, preview: bool = False) -> None:
        first = inputs[0]
        if len(inputs) == 1 and isinstance(first, Path) and first.suffix.lower() == EXTENSION:
            self._load(first.name, partial(Project, first), None, partial(self._offer_copy, first))
        else:
            self._read(inputs, {}, self._start_draft, preview)

    def new(self) -> None:
        self._start_draft(Dataset("Untitled"))

    def example(self) -> None:
        self.make("Opening the example", example)

    def make(self, title: str, made: Callable[[], Dataset]) -> None:
        self._jobs.start("open", title, lambda _: made(), self._start_draft)

    def import_into(self, session: Session, inputs: Inputs) -> None:
        def compare(data: Dataset) -> None:
            if not session.is_closed:
                Differences(self._window, session, data).open()

        choices = remembered(session.project.data, Path(inputs[0].name).name)
        self._read(inputs, choices, compare, preview=False)

    def load_colleague(self, session: Session, inputs: Inputs) -> None:
        def keep(layer: Result) -> None:
            # A newer file of the same name takes the place of the older.
            older = (r.id for r in session.project.data.results if r.title == layer.title)
            session.write(lambda: session.project.keep_result(replace(layer, id=next(older, 0))))

        def match(theirs: Dataset) -> None:
            if not session.is_closed:
                ours = session.project.snapshot().wordlist
                session.inputs += theirs.files
                session.jobs.start(
                    "colleague",
                    "Matching the words",
                    lambda _: as_layer(ours, theirs.wordlist, theirs.title),
                    keep,
                )

        self._read(inputs, {}, match, preview=False)

    def _read(
        self,
        inputs: Inputs,
        choices: dict[str, object],
        then: Callable[[Dataset], None],
        preview: bool,
    ) -> None:
        def work(run: Run) -> Attempt | Dataset:
            paths = [given for given in inputs if isinstance(given, Path)]
            return (
                read(paths, run=run)
                if any(map(is_project, paths))
                else attempt(inputs, choices, run)
            )

        def done(first: Attempt | Dataset) -> None:
            if isinstance(first, Dataset):
                then(first)
            elif first.data and not (
                first.seen.sheets and (preview or choices or _was_guessed(first))
            ):
                then(first.data)
            elif any(sheet.width > 1 for sheet in first.seen.sheets):
                dialog = Preview(self._window, inputs, choices, first)
                dialog.confirmed.connect(then)
                dialog.open()
            else:
                self._jobs.failed.emit(first.error)

        self._jobs.start("open", f"Opening {Path(inputs[0].name).name}", work, done)

    def _start_draft(self, data: Dataset) -> None:
        self._load(data.title, partial(drafts.start, data), data)

    def _load(
        self,
        name: str,
        make: Callable[[Run], Project],
        data: Dataset | None,
        failed: Callable[[StammbaumError], None] | None = None,
    ) -> None:
        dropped = let_go if data else Project.close
        self._jobs.start(
            "open",
            f"Opening {name}",
            make,
            lambda project: self.opened.emit(project, data),
            failed,
            dropped,
        )

    def _offer_copy(self, path: Path, error: StammbaumError) -> None:
        if not isinstance(error, ProjectUnavailable):
            return self._jobs.failed.emit(error)
        box = message(
            self._window,
            f"{path.name}: {error.cause}",
            "You can work on a copy, and save it under another name.",
        )
        box.addButton(QMessageBox.StandardButton.Cancel)
        copy = box.addButton("Open a Copy", QMessageBox.ButtonRole.AcceptRole)
        copy.clicked.connect(lambda: self._load(path.name, partial(drafts.copy_of, path), None))
        return box.open()


def _was_guessed(first: Attempt) -> bool:
    """A table with the headings of LingPy and EDICTOR leaves nothing to confirm."""
    shape = first.seen.shapes[0]
    standard = (
        shape.layout == "long"
        and Role.HEADER in shape.rows
        and {Role.ID, Role.LANGUAGE} <= set(shape.columns)
    )
    return not standard or is_legacy(shape.sheet.encoding)
