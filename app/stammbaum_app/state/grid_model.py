"""Concepts by languages, or the other way round, with the words in the cells."""

from __future__ import annotations

from typing import Any

from stammbaum.model.wordlist import Word
from stammbaum.project import cells
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import SheetModel


class GridModel(SheetModel):
    def __init__(self, session: Session) -> None:
        super().__init__(parent=session)
        self.session, self.transposed = session, False
        self._words: dict[int, dict[int, list[Word]]] = {}
        self.arrange()
        session.changed.connect(self._on_change)

    def arrange(self) -> None:
        wordlist = self.session.wordlist
        axes: list[list[Any]] = [
            list(wordlist.concepts.values()),
            list(wordlist.languages.values()),
        ]
        rows, self._columns = axes[::-1] if self.transposed else axes
        self.headings = [column.name for column in self._columns]
        self.word_columns = range(len(self.headings))
        self.replace_rows(rows)

    def _on_change(self, changes: list[Change]) -> None:
        for change in changes:
            if change.table == "word":
                self._words.pop((change.after or change.before).concept, None)
        if touches(changes, "language", "concept"):
            self.arrange()
        elif touches(changes, "word", "option"):
            self.repaint_all()

    def cell(self, row: int, column: int) -> tuple[int, int]:
        """The ids of its language and concept."""
        down, across = self.rows[row].id, self._columns[column].id
        return (down, across) if self.transposed else (across, down)

    def place(self, language: int | None, concept: int | None) -> tuple[int, int]:
        """Its row and column, or the first for an id that is not there."""
        down, across = (language, concept) if self.transposed else (concept, language)
        return (
            next((n for n, row in enumerate(self.rows) if row.id == down), 0),
            next((n for n, column in enumerate(self._columns) if column.id == across), 0),
        )

    def words(self, row: int, column: int) -> list[Word]:
        language, concept = self.cell(row, column)
        if concept not in self._words:
            self._words[concept] = cells.words_by_language(self.session.project, concept)
        return self._words[concept].get(language, [])

    def text(self, row: int, column: int) -> str:
        return cells.cell_text(self.words(row, column))

    def row_heading(self, row: int) -> str:
        return str(self.rows[row].name)

    def fill(self, texts: dict[tuple[int, int], str]) -> bool:
        by_cell = {self.cell(*place): text for place, text in texts.items()}
        edit = cells.fill(self.session.project, by_cell)
        done = self.session.edit(lambda: edit)
        if done and any(c.before and not c.after and c.before.all_sets for c in edit.changes):
            self.session.said.emit(
                "Coded words were taken out; new ones start uncoded. To respell a word beyond "
                "recognition and keep its set, undo, and edit it in the Concept view."
            )
        return done
