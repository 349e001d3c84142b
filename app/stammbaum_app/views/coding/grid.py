"""The grid, which is typed into like a spreadsheet."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QFrame

from stammbaum_app.render import theme
from stammbaum_app.render.stamps import PLAIN, badge, colour_of, write
from stammbaum_app.state.concept_model import marks
from stammbaum_app.state.grid_model import GridModel
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.coding.cells import is_selected, set_badge, write_form
from stammbaum_app.views.coding.sheet import Sheet
from stammbaum_app.views.widgets import Hints, WordEditors, button, column, row, table_action


class _Cells(WordEditors):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model, colours = index.model(), theme.current()
        assert isinstance(model, GridModel)
        words, area = model.words(index.row(), index.column()), QRectF(option.rect)
        slots = [model.session.set_names.of(word) for word in words]
        painter.save()
        painter.setClipRect(area)
        if is_selected(option):
            painter.fillRect(area, colour_of(colours.selection))
            painter.setPen(colour_of(colours.accent))
            painter.drawRect(area.adjusted(0.5, 0.5, -1, -1))
        elif slots and slots[0]:
            painter.fillRect(area, theme.tint(theme.series(slots[0][0].place), 0.09))
        area.adjust(5, 0, -3, 0)
        for word, own in zip(words, slots, strict=True):
            if area.width() < 30:
                write(painter, area, "…", PLAIN, colours.muted)
                break
            for slot in own:
                set_badge(painter, area, slot)
            area.setLeft(area.left() + write_form(painter, area, word) + 6)
            for mark in ["unrelated"] * (word.unrelated and not word.loan) + marks(word):
                badge(painter, area, mark, colours.muted)
        painter.restore()


class Grid(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, GridModel(session)
        self.table = table = Sheet(session, self.model, "Grid", 140)
        table.setItemDelegate(_Cells(table))
        reveal = table_action(
            table, "Show in Concept View", self._reveal, "Ctrl+Return", "Ctrl+Enter"
        )
        table_action(table, "Swap Rows and Columns", self._transpose)
        hint = Hints()
        hint.show_hints(
            "Type over a cell, or F2 to correct it",
            "A semicolon separates synonyms",
            (reveal, "codes the concept"),
        )
        swap = button("Swap Rows and Columns", self._transpose, "small")
        self.setLayout(column(table, row(hint, 1, swap, margins=(12, 0, 8, 4)), spacing=4))
        self.setFocusProxy(table)
        table.selectionModel().selectionChanged.connect(self._share_selection)
        self.model.modelReset.connect(self._take_selection)
        session.changed.connect(self._share_selection)
        self._language: int | None = None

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
