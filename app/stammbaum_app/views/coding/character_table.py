"""Morphological, phonological and typological characters."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QInputDialog

from stammbaum.model.character_rows import BETWEEN
from stammbaum.model.errors import counted
from stammbaum.project import characters
from stammbaum.project.store import Change
from stammbaum_app.state.character_model import FIRST_LANGUAGE, CharacterModel
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.views.coding.names import ask_for_lines
from stammbaum_app.views.coding.sheet import Sheet
from stammbaum_app.views.widgets import Line, button, column, row, table_action

_ADVICE = (
    "Morphological, phonological, typological or lexical. The first letter is enough.",
    "How much a change in this character counts. 1 is as much as a meaning.",
    "Empty if states can change either way. 1>2 means that 1 is older, and never comes back.",
    "A reason here leaves the character out of analyses. Delete it to bring the character back.",
    "Type any name for a state · 1/2 if the language has both · ? if it is not known",
)


class CharacterTable(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, CharacterModel(session)
        self.table = Sheet(session, self.model, "Characters", 84)
        self.add = table_action(self.table, "Add Characters…", self._add, "Ins")
        rename = table_action(self.table, "Rename Character…", self._rename)
        remove = table_action(self.table, "Remove Character", self._remove, "Ctrl+Del")
        self._count, self._advice = Line("muted"), Line("muted")
        buttons = (
            button(text, act.trigger, "small")
            for text, act in (("Add…", self.add), ("Rename…", rename), ("Remove", remove))
        )
        top = row(*buttons, self._count, 1, margins=(10, 8, 12, 2), spacing=8)
        self.setLayout(column(top, self.table, row(self._advice, margins=(12, 0, 8, 4)), spacing=4))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentChanged.connect(self._on_cell)
        self.model.modelReset.connect(self._size_columns)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _on_change(self, changes: list[Change]) -> None:
        if self.isVisible() and touches(changes, "language", "character", "matrix"):
            self._reload()

    def _size_columns(self) -> None:
        for place, width in enumerate((108, 58, 74, 128)):
            self.table.setColumnWidth(place, width)
        short = max(map(len, self.model.headings[FIRST_LANGUAGE:]), default=0) < 5
        for place in range(FIRST_LANGUAGE, len(self.model.headings)):
            self.table.setColumnWidth(place, 48 if short else 84)

    def _reload(self) -> None:
        place = max(self.table.currentIndex().row(), 0), max(self.table.currentIndex().column(), 0)
        self.model.reload()
        if self.model.rows and not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(
                self.model.index(min(place[0], len(self.model.rows) - 1), place[1])
            )
        matrix = self.session.project.characters
        excluded = sum(bool(character.excluded) for character in matrix.characters) if matrix else 0
        self._count.setText(
            counted(len(self.model.rows), "character") + f", {excluded:,} excluded" * bool(excluded)
            if matrix
            else "Add or import characters. Analyses use them together with the cognates."
        )

    def _on_cell(self, *_: object) -> None:
        index = self.table.currentIndex()
        if not index.isValid():
            return
        self._advice.setText(_ADVICE[min(index.column(), FIRST_LANGUAGE)])
        character = self.model.character(index.row())
        own = set(character.cells.get(self.model.headings[index.column()], "").split(BETWEEN))
        names = (
            name for name, states in character.cells.items() if own & set(states.split(BETWEEN))
        )
        caption = f"{character.name}: {self.model.text(index.row(), index.column())}"
        self.session.set_highlight(Highlight(frozenset(names), 0, caption))

    def show_character(self, name: str) -> None:
        for place in range(len(self.model.rows)):
            if self.model.row_heading(place) == name:
                self.table.selectRow(place)

    def _add(self) -> None:
        names, first = ask_for_lines(self, "character"), len(self.model.rows)
        if names and self.session.edit(characters.add, self.session.project, names):
            self.table.setCurrentIndex(self.model.index(first, 0))
            self.table.setFocus()

    def _rename(self) -> None:
        for place in self.table.block()[0][:1]:
            name, accepted = QInputDialog.getText(
                self, "Rename Character", "Name:", text=self.model.row_heading(place)
            )
            if accepted:
                self.session.edit(characters.fill, self.session.project, {(place, "name"): name})

    def _remove(self) -> None:
        self.session.edit(characters.remove, self.session.project, self.table.block()[0])
