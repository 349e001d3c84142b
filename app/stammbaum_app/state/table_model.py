"""A base that keeps Qt's model signatures out of the models themselves."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from stammbaum_app.render.fonts import word_font

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
# Looking up Qt's enums is slow, and models are asked thousands of times per repaint.
DISPLAY, EDIT, TOOLTIP = (
    int(ItemRole.DisplayRole),
    int(ItemRole.EditRole),
    int(ItemRole.ToolTipRole),
)
FONT, FOREGROUND = int(ItemRole.FontRole), int(ItemRole.ForegroundRole)
BACKGROUND, DECORATION = int(ItemRole.BackgroundRole), int(ItemRole.DecorationRole)
_SPOKEN = int(ItemRole.AccessibleTextRole)
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_TOP = QModelIndex()


def plain_tip(text: str) -> str | None:
    """Qt takes a tooltip for HTML if it looks like it, so users' text is always escaped."""
    return f"<p style='white-space:pre-wrap'>{escape(text[:1500])}</p>" if text else None


class TableModel(QAbstractTableModel):
    """As it is, it shows `rows` of text under `headings`."""

    #: The columns that are set in the font for transcriptions, and its size.
    word_columns: Collection[int] = ()
    word_pixels = 15

    def __init__(self, headings: Sequence[str] = (), parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.headings = list(headings)
        self.rows: Sequence[Any] = []

    def replace_rows(self, rows: Sequence[Any]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def repaint_all(self) -> None:
        if len(self.rows):
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, len(self.headings) - 1)
            )

    def repaint_cell(self, row: int, column: int) -> None:
        self.dataChanged.emit(self.index(row, column), self.index(row, column))

    def text(self, row: int, column: int) -> str:
        return str(self.rows[row][column])

    def texts(self) -> list[list[str]]:
        """With the headings."""
        columns = range(len(self.headings))
        return [
            self.headings,
            *([self.text(row, n) for n in columns] for row in range(len(self.rows))),
        ]

    def look(self, row: int, column: int, role: int) -> Any:
        """Data for the roles other than the text."""
        if role == FONT:
            return word_font(self.word_pixels) if column in self.word_columns else None
        long = role == TOOLTIP and len(text := self.text(row, column)) > 16
        return plain_tip(text) if long else None

    def row_heading(self, row: int) -> str:
        return str(row + 1)

    def can_edit(self, row: int, column: int) -> bool:
        return False

    def edit(self, row: int, column: int, text: str) -> bool:
        return False

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, EDIT, _SPOKEN):
            return self.text(index.row(), index.column())
        return self.look(index.row(), index.column(), role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        row, column = index.row(), index.column()
        return str(value) != self.text(row, column) and self.edit(row, column, str(value))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _EDITABLE if index.isValid() and self.can_edit(index.row(), index.column()) else _FIXED
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.row_heading(section) if section < len(self.rows) else None
        return self.headings[section] if section < len(self.headings) else None


class SheetModel(TableModel):
    """Its cells are changed a block at a time."""

    def can_edit(self, row: int, column: int) -> bool:
        return True

    def edit(self, row: int, column: int, text: str) -> bool:
        return self.fill({(row, column): text})

    def fill(self, texts: dict[tuple[int, int], str]) -> bool:
        return False
