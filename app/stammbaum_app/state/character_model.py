"""The character table: a row for each character, and a column for each language."""

from __future__ import annotations

from typing import Any

from PySide6.QtGui import QColor

from stammbaum.model.character_rows import CharacterRow
from stammbaum.project import characters
from stammbaum_app.render import theme
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import BACKGROUND, FOREGROUND, SheetModel

_HEADINGS = ("Type", "Weight", "Direction", "Excluded because")
FIRST_LANGUAGE = len(_HEADINGS)


class CharacterModel(SheetModel):
    def __init__(self, session: Session) -> None:
        super().__init__(parent=session)
        self.session = session
        self._known: dict[int, tuple[CharacterRow, dict[str, int]]] = {}

    def reload(self) -> None:
        project = self.session.project
        self._known.clear()
        headings = [*_HEADINGS, *characters.languages(project)]
        if (headings, project.character_ids) == (self.headings, self.rows):
            return self.repaint_all()
        self.headings = headings
        return self.replace_rows(project.character_ids)

    def character(self, row: int) -> CharacterRow:
        if row not in self._known:
            found = characters.row(self.session.project, row)
            states = list(found.cells.values())
            shared = (state for state in dict.fromkeys(states) if states.count(state) > 1)
            self._known[row] = found, {state: place for place, state in enumerate(shared)}
        return self._known[row][0]

    def _cell(self, column: int) -> characters.Cell:
        is_field = column < FIRST_LANGUAGE
        return characters.FIELDS[column + 1] if is_field else ("state", self.headings[column])

    def text(self, row: int, column: int) -> str:
        character, cell = self.character(row), self._cell(column)
        if isinstance(cell, tuple):
            return characters.cell_text(character.cells.get(cell[1], ""))
        return f"{character.weight:g}" if cell == "weight" else str(getattr(character, cell))

    def look(self, row: int, column: int, role: int) -> Any:
        if role in (FOREGROUND, BACKGROUND):
            character = self.character(row)
            states = character.cells.get(self.headings[column]) if column >= FIRST_LANGUAGE else ""
            if role == FOREGROUND and (character.excluded or states is None):
                return QColor(theme.current().muted)
            if role == BACKGROUND and not character.excluded and states in self._known[row][1]:
                return theme.tint(theme.series(self._known[row][1][states]), 0.13)
        return super().look(row, column, role)

    def row_heading(self, row: int) -> str:
        matrix = self.session.project.characters
        return matrix.characters[row].name if matrix and row < len(matrix.characters) else ""

    def fill(self, texts: dict[tuple[int, int], str]) -> bool:
        cells = {(row, self._cell(column)): text for (row, column), text in texts.items()}
        return self.session.edit(characters.fill, self.session.project, cells)
