"""The grid, which is typed into like a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QFrame, QStyledItemDelegate

from stammbaum.model.errors import StammbaumError, counted
from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state.concept_model import marks
from stammbaum_app.state.grid_model import GridModel
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.coding.cells import SELECTED, badge, set_badge, small, write
from stammbaum_app.views.coding.keys import table_action
from stammbaum_app.views.widgets import Line, Table, button, column, row

_HINT = "Type over a cell, or F2 to correct it · ; between synonyms · Ctrl+Enter codes the concept"


class _Cells(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model, colours = index.model(), theme.current()
        assert isinstance(model, GridModel)
        words, area = model.words(index.row(), index.column()), QRectF(option.rect)
        slots = [model.session.set_names.of(word) for word in words]
        painter.save()
        painter.setClipRect(area)
        if option.state & SELECTED:
            painter.fillRect(area, QColor(colours.selection))
            painter.setPen(QColor(colours.accent))
            painter.drawRect(area.adjusted(0.5, 0.5, -1, -1))
        elif slots and slots[0]:
            painter.fillRect(area, theme.tint(theme.series(slots[0][0].place), 0.09))
        area.adjust(5, 0, -3, 0)
        for word, own in zip(words, slots, strict=True):
            if area.width() < 30:
                write(painter, area, "…", option.font, colours.muted)
                break
            for slot in own:
                area.setLeft(area.left() + set_badge(painter, area, slot, option.font))
            font = QFont(word_font())
            font.setStrikeOut(word.excluded)
            area.setLeft(area.left() + write(painter, area, word.form, font, colours.text) + 6)
            for mark in [word.status.value] * word.unrelated + marks(word):
                used = badge(painter, area, mark, small(option.font), None, colours.muted)
                area.setLeft(area.left() + used)
        painter.restore()


class _GridTable(Table):
    def __init__(self, model: GridModel) -> None:
        super().__init__(model, "Words by concept and language")
        self.setShowGrid(True)
        self.setItemDelegate(_Cells(self))
        self.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.setSelectionMode(Table.SelectionMode.ContiguousSelection)
        self.setEditTriggers(self.editTriggers() | Table.EditTrigger.AnyKeyPressed)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setDefaultSectionSize(140)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setFixedWidth(150)
        self.verticalHeader().show()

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


class Grid(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, GridModel(session)
        self.table = table = _GridTable(self.model)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table_action(table, "Show in Concept View", self._reveal, "Ctrl+Return", "Ctrl+Enter")
        table_action(table, "Copy", self._copy, "Ctrl+C")
        table_action(table, "Remove Words", self._clear, "Del")
        table_action(table, "Paste\tCtrl+V", self._paste)
        table.installEventFilter(self)
        hint = Line("muted")
        hint.setText(_HINT)
        swap = button("Swap Rows and Columns", self._transpose, "small")
        self.setLayout(column(table, row(hint, 1, swap, margins=(12, 0, 8, 4)), spacing=4))
        self.setFocusProxy(table)
        table.selectionModel().selectionChanged.connect(self._share_selection)
        self.model.modelReset.connect(self._take_selection)
        session.changed.connect(self._share_selection)
        self._language: int | None = None

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        """Here cells are pasted in place, whereas the window's shortcut would import them."""
        if not isinstance(event, QKeyEvent) or not event.matches(QKeySequence.StandardKey.Paste):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._paste()
        event.accept()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self._take_selection()

    def _take_selection(self) -> None:
        if self.isVisible() and self.model.rows and self.model.headings:
            words = self.session.selected_words()
            cell = words[0][1:3] if words else (self._language, self.session.concept)
            self.table.setCurrentIndex(self.model.index(*self.model.place(*cell)))

    def _share_selection(self, *_: object) -> None:
        rows, columns = self.table.block()
        if self.isVisible() and rows:
            self._language, self.session.concept = self.model.cell(rows[0], columns[0])
            self.session.selection = [
                word.id for place in self.table.places() for word in self.model.words(*place)
            ]

    def _reveal(self) -> None:
        if self.session.concept:
            self.session.reveal(self.session.concept, self.session.selection)

    def _transpose(self) -> None:
        self.model.transposed = not self.model.transposed
        self.model.arrange()
        self.table.setFocus()

    def _copy(self) -> None:
        rows, columns = self.table.block()
        clipboard.put([[self.model.text(down, across) for across in columns] for down in rows])

    def _clear(self) -> None:
        self._fill(dict.fromkeys(self.table.places(), ""))

    def _paste(self) -> None:
        rows, columns = self.table.block()
        try:
            if rows and (block := clipboard.take()):
                self._fill(self._fitted(block, rows[0], columns[0]))
        except StammbaumError as error:
            self.session.failed.emit(error)

    def _fitted(self, block: list[list[str]], top: int, left: int) -> dict[tuple[int, int], str]:
        height, width = len(self.model.rows), len(self.model.headings)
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
                "Start at another cell, or add languages or concepts first."
            )
        return texts

    def _fill(self, texts: dict[tuple[int, int], str]) -> None:
        before = self.session.project.revision
        if self.model.fill(texts) and self.session.project.revision != before:
            self.session.said.emit(f"Done: {self.session.project.undo_name}")
