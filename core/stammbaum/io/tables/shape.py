"""A sheet with a role for each of its rows and columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from stammbaum.io.tables.reading import Codes, Content, Layout, Reading, Role
from stammbaum.io.tables.sheets import Sheet, column_letter, column_number
from stammbaum.model.errors import StammbaumError

#: Where a long table has its words, the best first.
WORD_ROLES = (Role.FORM, Role.ORIGINAL, Role.SEGMENTS)
_IMPLIED = (Role.DATA, Role.FORM, Role.CODE)


@dataclass(eq=False)
class Shape:
    sheet: Sheet
    layout: Layout
    rows: list[Role]
    columns: list[Role]
    codes: Codes = "none"
    content: Content = "words"
    #: Where each stacked block starts.
    blocks: list[int] = field(default_factory=lambda: [0])

    def cell_role(self, row: int, column: int) -> Role:
        line, strip = self.rows[row], self.columns[column]
        if self.layout == "languages-in-rows":
            line, strip = strip, line
        if line is Role.DATA or strip is Role.SKIP:
            return strip
        if self.layout == "varieties" and line is Role.LANGUAGE:
            return line if column == 0 else Role.EXTRA
        return line if strip is Role.FORM or line in (Role.SKIP, Role.HEADER) else Role.HEADER

    def notable_rows(self) -> dict[int, Role]:
        rows = enumerate(zip(self.rows, self.sheet.rows, strict=True), 1)
        return {number: role for number, (role, row) in rows if role not in _IMPLIED and any(row)}

    def notable_columns(self) -> dict[str, Role]:
        implied = _IMPLIED if self.layout != "long" else ()
        return {
            column_letter(n): role for n, role in enumerate(self.columns) if role not in implied
        }


def chosen_rows(sheet: Sheet, reading: Reading) -> dict[int, Role]:
    if wrong := [row for row in reading.rows if not 0 < row <= len(sheet.rows)]:
        raise StammbaumError(f"There is no row {wrong[0]}.")
    return {row - 1: role for row, role in reading.rows.items()}


def chosen_columns(sheet: Sheet, reading: Reading) -> dict[int, Role]:
    for name in reading.columns:
        if not re.fullmatch("[A-Za-z]{1,4}", name) or column_number(name.upper()) >= sheet.width:
            raise StammbaumError(f"There is no column ‘{name}’. Name columns by letter, from A.")
    return {column_number(name.upper()): role for name, role in reading.columns.items()}


def first_column(roles: Sequence[Role], wanted: Sequence[Role]) -> int:
    """The column of the first wanted role that the table has."""
    return next(roles.index(role) for role in wanted if role in roles)


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def is_remark(row: list[str]) -> bool:
    """Empty, or a comment as LingPy and EDICTOR write them."""
    return (
        not any(row) or row[0].startswith("#@") or (row[0][:1] in ("#", "@") and filled(row) == 1)
    )


def require_aligned(shape: Shape, header: int) -> None:
    """An unquoted comma inside a word shifts the rest of its row."""
    sheet = shape.sheet
    width = sheet.lengths[header] + (shape.codes == "next-column")
    if sheet.separator in ("comma", "semicolon") and width < sheet.width and len(shape.blocks) == 1:
        for number, row in enumerate(sheet.rows):
            if shape.rows[number] is not Role.SKIP and any(row[width:]):
                raise StammbaumError(
                    f"There are more cells than headings. If a cell holds a {sheet.separator}, "
                    "put it in quotation marks.",
                    place=sheet.place(number),
                )
