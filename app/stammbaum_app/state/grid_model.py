"""Concepts by languages, or the other way round, with the words in the cells."""

from __future__ import annotations

from typing import Any

from stammbaum.model.wordlist import Word
from stammbaum.project import cells
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import TableModel


class GridModel(TableModel):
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
        self._words.clear()
        if touches(changes, "language", "concept"):
            self.arrange()
        elif touches(changes, "word"):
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

    def can_edit(self, row: int, column: int) -> bool:
        return True

    def edit(self, row: int, column: int, text: str) -> bool:
        return self.fill({(row, column): text})

    def fill(self, texts: dict[tuple[int, int], str]) -> bool:
        by_cell = {self.cell(*place): text for place, text in texts.items()}
        return self.session.edit(cells.fill, self.session.project, by_cell)
