"""A search box over a list, worked without leaving the box."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Table, column, label, search_box

_Key = Qt.Key


class Steering(QObject):
    """Arrows typed in `box` move in `table`; Enter chooses and Esc gives up."""

    def __init__(
        self, box: QLineEdit, table: Table, choose: Callable[[], None], leave: Callable[[], object]
    ) -> None:
        super().__init__(box)
        self._table, self._choose, self._leave = table, choose, leave
        box.installEventFilter(self)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setSelectionMode(Table.SelectionMode.SingleSelection)
        table.clicked.connect(lambda _: choose())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (_Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown):
            QApplication.sendEvent(self._table, event)
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self._choose()
        elif event.key() == _Key.Key_Escape:
            self._leave()
        else:
            return False
        return True


class Picker(QFrame):
    """A pop-up. Subclasses say which rows match."""

    chosen = Signal(object)

    def __init__(
        self, parent: QWidget, hint: str, model: TableModel, widths: Sequence[int]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        model.setParent(self)
        self.model, self.table = model, Table(model, hint, widths)
        self.box, self.note = search_box(hint, self._filter), label(role="muted", wrap=True)
        self.note.hide()
        Steering(self.box, self.table, self._choose, self.close)
        self.setLayout(column(self.box, self.table, 1, self.note, margins=(10,)))
        self.resize(620, 340)
        self._filter("")

    def matching(self, words: list[str]) -> Sequence[Any]:
        return []

    def pop_up(self) -> None:
        """Near the top of a window, or clear of the editor that it serves."""
        parent = self.parentWidget()
        assert parent
        middle = QPoint((parent.width() - self.width()) // 2, 90)
        corner = parent.mapToGlobal(middle if parent.isWindow() else QPoint(0, parent.height()))
        room = self.screen().availableGeometry()
        if corner.y() + self.height() > room.bottom():
            corner.setY(max(corner.y() - parent.height() - self.height(), room.top()))
        self.move(min(corner.x(), room.right() - self.width()), corner.y())
        self.show()
        self.box.setFocus()

    def _filter(self, text: str) -> None:
        self.model.replace_rows(self.matching(text.casefold().split()))
        self.table.select_rows([0] if self.model.rows else [])

    def _choose(self) -> None:
        for place in self.table.selected_rows():
            self.close()
            self.chosen.emit(self.model.rows[place])
