"""Which layout a sheet has, judged from its cells alone."""

from __future__ import annotations

from stammbaum.io.tables import guess_long, guess_wide, varieties
from stammbaum.io.tables.reading import Reading, Role
from stammbaum.io.tables.shape import Shape, filled, is_remark
from stammbaum.io.tables.sheets import Sheet
from stammbaum.model.errors import StammbaumError


def guess(sheet: Sheet, reading: Reading) -> Shape:
    if not any(map(any, sheet.rows)):
        raise StammbaumError("It is empty.")
    if not any(filled(row) > 1 and not is_remark(row) for row in sheet.rows):
        raise StammbaumError(
            "This is no wordlist, matrix or tree that Stammbaum knows: it has only one column."
        )
    headed = guess_long.by_headings(sheet, reading) if reading.layout in (None, "long") else None
    if headed and Role.LANGUAGE in headed.columns:
        return headed
    # Headings without a language column are one language's list, or the first of several.
    if reading.layout in (None, "varieties") and (shape := varieties.guess(sheet, reading)):
        return shape
    if headed:
        return headed
    if reading.layout in (None, "long") and (shape := guess_long.without_headings(sheet, reading)):
        return shape
    if reading.layout in (None, "long") and (shape := guess_long.by_contents(sheet, reading)):
        return shape
    return guess_wide.guess(sheet, reading)
