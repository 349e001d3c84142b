"""A sheet as it was saved, tinted by role. Clicking a heading changes the role."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QMenu

from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.shape import Shape
from stammbaum.io.tables.sheets import Sheet, column_letter
from stammbaum_app.render import theme
from stammbaum_app.state.table_model import BACKGROUND, FOREGROUND, TableModel
from stammbaum_app.views.widgets import Table

#: The roles that have a tint, and its place in the colour series.
TINTS = {Role.LANGUAGE: 0, Role.CONCEPT: 4, Role.FORM: 2, Role.CODE: 3}
_LIKE = {
    Role.NUMBER: Role.CONCEPT,
    Role.ORIGINAL: Role.FORM,
    Role.SEGMENTS: Role.FORM,
    Role.ALIGNMENT: Role.FORM,
    Role.LETTERS: Role.CODE,
    Role.PARTS: Role.CODE,
    Role.ROOT: Role.CODE,
}
_NAMES = {
    Role.FORM: "words",
    Role.CODE: "codes",
    Role.DATA: "data",
    Role.SKIP: "skipped",
    Role.EXTRA: "kept",
    Role.ID: "ID",
}
_LINES = (
    Role.DATA,
    Role.LANGUAGE,
    Role.CODE,
    Role.HEADER,
    Role.GROUP,
    Role.GLOTTOCODE,
    Role.EXTRA,
    Role.SKIP,
)
_STRIPS = (
    Role.FORM,
    Role.CONCEPT,
    Role.NUMBER,
    Role.CODE,
    Role.LETTERS,
    Role.ROOT,
    Role.SEGMENTS,
    Role.COMMENT,
    Role.WEIGHT,
    Role.EXTRA,
    Role.SKIP,
)
_LONG_ROWS = (Role.DATA, Role.HEADER, Role.SKIP)
_LONG_COLUMNS = tuple(
    role for role in Role if role not in (Role.HEADER, Role.DATA, Role.LETTERS, Role.WEIGHT)
)


def role_name(role: Role) -> str:
    return _NAMES.get(role, role.value)


class _SheetModel(TableModel):
    shape: Shape | None = None

    def show(self, sheet: Sheet, shape: Shape | None) -> None:
        self.shape = shape
        roles = (
            [f"  {role_name(role)}" * (role is not Role.DATA) for role in shape.columns]
            if shape
            else [""] * sheet.width
        )
        self.headings = [column_letter(place) + role for place, role in enumerate(roles)]
        self.replace_rows(sheet.rows)

    def row_heading(self, row: int) -> str:
        role = self.shape.rows[row] if self.shape and any(self.rows[row]) else Role.DATA
        return f"{row + 1}" + f"  {role_name(role)}" * (role is not Role.DATA)

    def look(self, row: int, column: int, role: int) -> Any:
        if self.shape is None or role not in (BACKGROUND, FOREGROUND):
            return super().look(row, column, role)
        found = self.shape.cell_role(row, column)
        found = _LIKE.get(found, found)
        if role == FOREGROUND:
            return QColor(theme.current().muted) if found is Role.SKIP else None
        if found in TINTS and self.rows[row][column]:
            return theme.tint(theme.series(TINTS[found]), 0.1 if found is Role.FORM else 0.22)
        return None


class SheetView(Table):
    #: `rows` or `columns`, the row's number or the column's letter, and the role.
    role_chosen = Signal(str, object, str)

    def __init__(self) -> None:
        self.cells = _SheetModel()
        super().__init__(self.cells, "The file as it was saved", row_height=24)
        self.cells.setParent(self)
        self.setProperty("role", "framed")
        self.setShowGrid(True)
        self.setSelectionMode(Table.SelectionMode.NoSelection)
        self.verticalHeader().show()
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setDefaultSectionSize(104)
        self.horizontalHeader().sectionClicked.connect(partial(self._offer_roles, "columns"))
        self.verticalHeader().sectionClicked.connect(partial(self._offer_roles, "rows"))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setCursor(Qt.CursorShape.PointingHandCursor)

    def _offer_roles(self, axis: str, place: int) -> None:
        layout = self.cells.shape.layout if self.cells.shape else "long"
        if layout.startswith("languages-in"):
            roles: tuple[Role, ...] = _STRIPS if layout.endswith(axis) else _LINES
        else:
            roles = (
                _LONG_COLUMNS
                if axis == "columns"
                else _LONG_ROWS + (Role.LANGUAGE,) * (layout != "long")
            )
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        name = column_letter(place) if axis == "columns" else place + 1
        for role in roles:
            menu.addAction(role_name(role), partial(self.role_chosen.emit, axis, name, role.value))
        menu.popup(QCursor.pos())
