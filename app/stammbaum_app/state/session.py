"""The open project and the selection that all views share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.project.aligning import kept_aligned
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.state.correspondences import Correspondences
from stammbaum_app.state.review import OpenSuggestions
from stammbaum_app.state.set_names import SetNames


class Highlight(NamedTuple):
    """Languages to pick out in every figure, with their place in the colour series."""

    languages: frozenset[str] = frozenset()
    colour: int = 0
    caption: str = ""
    #: Chosen in a figure, so that an edit of the words leaves it as it is.
    of_figure: bool = False


class Session(QObject):
    #: A list of `Change`, sent once they are on disk.
    changed = Signal(object)
    failed = Signal(object)
    #: A line for the status bar.
    said = Signal(str)
    #: Another view asks the concept view to show the selection.
    revealed = Signal()
    #: The concept view should follow the selection, without coming to the front.
    moved = Signal()
    highlighted = Signal()
    #: Other suggestions are on offer.
    suggested = Signal()
    #: Names of the languages whose words the word table should show.
    languages_requested = Signal(object)
    #: A set's id, a character's name, or a function that gives a site of the correspondences.
    set_requested = Signal(int)
    character_requested = Signal(str)
    pattern_requested = Signal(object)

    def __init__(self, project: Project, inputs: tuple[Path, ...] = ()) -> None:
        super().__init__()
        #: The files that were read into it, which no export may overwrite.
        self.inputs = inputs
        self.is_closed = False
        self.project = project
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.failed)
        self.concept: int | None = next(iter(project.wordlist.concepts), None)
        self.selection: list[int] = []
        self.highlight = Highlight()
        self.suggestions = OpenSuggestions(project)
        self.set_names = SetNames(project)
        self.morpheme_names = SetNames(project, by_morpheme=True)
        self.correspondences = Correspondences(self)

    @property
    def wordlist(self) -> Wordlist:
        return self.project.wordlist

    def selected_words(self) -> list[Word]:
        words = self.wordlist.words
        return [words[number] for number in self.selection if number in words]

    def reveal(self, concept: int, words: Sequence[int] = ()) -> None:
        if concept in self.wordlist.concepts:
            self.concept, self.selection = concept, list(words)
            self.revealed.emit()

    def set_highlight(self, highlight: Highlight) -> None:
        if highlight != self.highlight:
            self.highlight = highlight
            self.highlighted.emit()

    def write(self, action: Callable[[], list[Change]]) -> bool:
        """Views hear of a change only if it was saved. Otherwise the user hears why not."""
        try:
            changes = action()
        except StammbaumError as error:
            self.failed.emit(error)
            return False
        if changes:
            for cache in (
                self.set_names,
                self.morpheme_names,
                self.suggestions,
                self.correspondences,
            ):
                cache.follow(changes)
            self.changed.emit(changes)
        return True

    def edit(self, make: Callable[..., Edit], *arguments: object) -> bool:
        return self.write(lambda: self.project.apply(*kept_aligned(self.project, make(*arguments))))

    def undo(self) -> None:
        self._travel(self.project.undo, "Undone", self.project.undo_name)

    def redo(self) -> None:
        self._travel(self.project.redo, "Redone", self.project.redo_name)

    def _travel(self, move: Callable[[], list[Change]], verb: str, name: str | None) -> None:
        changes: list[Change] = []
        if name and self.write(lambda: changes.extend(move()) or changes):  # type: ignore[func-returns-value]
            self.said.emit(f"{verb}: {name}")
            # An undo that happens out of sight would look like no undo at all.
            words = [change.after for change in changes if change.table == "word" and change.after]
            if len({word.concept for word in words}) == 1 and words[0].concept != self.concept:
                self.concept, self.selection = words[0].concept, [word.id for word in words]
                self.moved.emit()

    def close(self) -> None:
        self.is_closed = True
        self.jobs.shut_down()
        self.project.close()


def touches(changes: Sequence[Change], *tables: str) -> bool:
    return any(change.table in tables for change in changes)
