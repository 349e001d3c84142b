"""The sheet of shortcuts, in which they are also changed."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QWidget

from stammbaum.model.errors import StammbaumError
from stammbaum_app.state import keymap
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.keys.palette import commands
from stammbaum_app.views.widgets import Table, button, column, label, row, search_box


def _order(action: QAction) -> tuple[bool, int, str]:
    place = keymap.place_and_name(action)[0]
    first = ("Coding", "Concept view", keymap.EVERYWHERE, place)
    return action.shortcut().isEmpty(), first.index(place), place


class _Keys(TableModel):
    def text(self, row: int, column: int) -> str:
        place, name = keymap.place_and_name(self.rows[row])
        return (place, name, keymap.shown(self.rows[row]))[column]


class ShortcutSheet(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = commands(window)
        self.model = _Keys(["Where", "Command", "Key"], self)
        self.table = Table(self.model, "Shortcuts", (200, 300), 24)
        self.table.setProperty("role", "framed")
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.activated.connect(self._listen)
        self.search = search_box("Command or key", self._filter)
        self.keys = QKeySequenceEdit(maximumSequenceLength=1)
        self.keys.setAccessibleName("New key")
        self.keys.hide()
        self.keys.editingFinished.connect(self._take)
        self.advice = label(role="muted")
        buttons = row(
            button("Change Key", self._listen),
            button("No Key", lambda: self._assign(QKeySequence())),
            button("Usual Key", lambda: self._assign(None)),
            self.keys,
            None,
            button("Close", self.accept),
        )
        self.setLayout(
            column(self.search, self.table, self.advice, buttons, margins=(14,), spacing=8)
        )
        self.resize(700, 600)
        self._filter("")

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        found = {
            action.objectName(): action
            for action in self._actions
            if all(w in f"{action.objectName()} {keymap.shown(action)}".casefold() for w in words)
        }
        self.model.replace_rows(sorted(found.values(), key=_order))
        self.table.select_rows([0] if found else [])
        self.advice.setText("Choose a command and press Enter to give it another key.")

    def _listen(self, *_: object) -> None:
        if self.table.selected_rows():
            self.keys.clear()
            self.keys.show()
            self.keys.setFocus()
            self.advice.setText("Press the new key.")

    def _take(self) -> None:
        if self.keys.isVisible():
            key = self.keys.keySequence()
            self.keys.hide()
            self.table.setFocus()
            if not key.isEmpty():
                self._assign(key)

    def _assign(self, key: QKeySequence | None) -> None:
        for place in self.table.selected_rows():
            try:
                keymap.assign(self._actions, self.model.rows[place].objectName(), key)
                self.advice.setText("Changed.")
            except StammbaumError as error:
                self.advice.setText(str(error))
        self.model.repaint_all()
