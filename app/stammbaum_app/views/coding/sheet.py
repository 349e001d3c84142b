"""A table that is typed into like a spreadsheet, with blocks to copy and paste."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QLineEdit

from stammbaum.model.errors import StammbaumError, counted
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import SheetModel
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.widgets import Table, table_action


class Sheet(Table):
    def __init__(self, session: Session, model: SheetModel, name: str, width: int) -> None:
        super().__init__(model, name)
        self._session, self._model = session, model
        self.setShowGrid(True)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.setSelectionMode(Table.SelectionMode.ContiguousSelection)
        self.setEditTriggers(self.editTriggers() | Table.EditTrigger.AnyKeyPressed)
        self.setCornerButtonEnabled(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setDefaultSectionSize(width)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setFixedWidth(150)
        self.verticalHeader().show()
        clipboard.add_copying(self, session.said.emit, self._texts, "the Cells")
        table_action(self, "Paste\tCtrl+V", self._paste, place="Cells")
        table_action(self, "Empty the Cells", self._clear, "Del", place="Cells")

    def block(self) -> tuple[range, range]:
        """The selected rows and columns."""
        spans = self.selectionModel().selection()
        if not spans.count():
            return range(0), range(0)
        span = spans.at(0)
        return range(span.top(), span.bottom() + 1), range(span.left(), span.right() + 1)

    def places(self) -> Iterator[tuple[int, int]]:
        rows, columns = self.block()
        return ((down, across) for down in rows for across in columns)

    def closeEditor(self, editor: Any, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def event(self, event: QEvent) -> bool:
        """Here cells are pasted in place, whereas the window's shortcut would import them."""
        if not isinstance(event, QKeyEvent) or not event.matches(QKeySequence.StandardKey.Paste):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self._paste()
        event.accept()
        return True

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """Qt would open the editor, but drop the first letter from a keyboard like Keyman."""
        if (event.commitString() or event.preeditString()) and self.currentIndex().isValid():
            self.edit(self.currentIndex())
            if isinstance(editor := QApplication.focusWidget(), QLineEdit):
                QApplication.sendEvent(editor, event)

    def _texts(self) -> list[list[str]]:
        rows, columns = self.block()
        return [[self._model.text(down, across) for across in columns] for down in rows]

    def _clear(self) -> None:
        self._fill(dict.fromkeys(self.places(), ""))

    def _paste(self) -> None:
        rows, columns = self.block()
        try:
            if rows and (block := clipboard.take()):
                self._fill(self._fitted(block, rows[0], columns[0]))
        except StammbaumError as error:
            self._session.failed.emit(error)

    def _fitted(self, block: list[list[str]], top: int, left: int) -> dict[tuple[int, int], str]:
        height, width = len(self._model.rows), len(self._model.headings)
        texts = {
            (down, across): text
            for down, cells in enumerate(block, top)
            for across, text in enumerate(cells, left)
            if text or (down < height and across < width)
        }
        if any(down >= height or across >= width for down, across in texts):
            raise StammbaumError(
                f"The copied {counted(len(block), 'row')} and "
                f"{counted(max(map(len, block)), 'column')} do not fit from this cell on. "
                "Start at another cell, or add rows or columns first."
            )
        return texts

    def _fill(self, texts: dict[tuple[int, int], str]) -> None:
        model = self._model
        model.fill({place: text for place, text in texts.items() if model.can_edit(*place)})
