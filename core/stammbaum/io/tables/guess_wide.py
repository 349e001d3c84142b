"""A table of languages by concepts: its titles, its stacked blocks and which way it runs."""

from __future__ import annotations

from itertools import pairwise
from statistics import median_high

from stammbaum.io.tables.block import Block, coded_share
from stammbaum.io.tables.block_codes import find_codes
from stammbaum.io.tables.orientation import orientation
from stammbaum.io.tables.reading import Reading, Role
from stammbaum.io.tables.shape import (
    Shape,
    chosen_columns,
    chosen_rows,
    filled,
    is_remark,
    require_aligned,
)
from stammbaum.io.tables.sheets import Sheet
from stammbaum.io.tables.vocabulary import (
    gloss_share,
    heading_role,
)
from stammbaum.model.errors import StammbaumError


def guess(sheet: Sheet, reading: Reading) -> Shape:
    fixed_rows, fixed_columns = chosen_rows(sheet, reading), chosen_columns(sheet, reading)
    used = [n for n, row in enumerate(sheet.rows) if not is_remark(row) or n in fixed_rows]
    used = _without_titles(
        sheet, [n for n in used if fixed_rows.get(n) is not Role.SKIP], fixed_rows
    )
    blocks = _blocks(sheet, used)
    first = [sheet.rows[n] for n in blocks[0] if filled(sheet.rows[n]) > 1]
    if len(first) < 2:
        raise StammbaumError("There is a heading, but no words below it.")
    layout = reading.layout or orientation(
        first, [[sheet.rows[n] for n in block] for block in blocks]
    )
    if layout not in ("languages-in-columns", "languages-in-rows"):
        raise StammbaumError("No block of rows under a language's name was found.")
    across = layout == "languages-in-columns"
    shape = Shape(sheet, layout, [Role.SKIP] * len(sheet.rows), [Role.SKIP] * sheet.width)
    shape.blocks = [block[0] for block in blocks]
    for block in reversed(blocks):
        # Without a word in it, a row is a footnote or a heading, unless it names a concept.
        block = [n for n in block if across or filled(sheet.rows[n]) > 1 or n in fixed_rows]
        cells = [sheet.rows[n] for n in block]
        rows = {place: fixed_rows[n] for place, n in enumerate(block) if n in fixed_rows}
        if across:
            table = Block(cells, rows, fixed_columns, reading, across)
        else:
            table = Block(
                [list(c) for c in zip(*cells, strict=True)], fixed_columns, rows, reading, across
            )
        codes = find_codes(table) if table.content == "words" else "none"
        if across:
            table.skip_footnotes([n > 0 and not any(sheet.rows[n - 1]) for n in block])
        row_roles, column_roles = (
            (table.lines, table.strips) if across else (table.strips, table.lines)
        )
        for n, role in zip(block, row_roles, strict=True):
            shape.rows[n] = role
        for column, role in enumerate(column_roles):
            shape.columns[column] = shape.columns[column] if role is Role.SKIP else role
        shape.codes, shape.content = codes, table.content
    if not across and shape.codes in ("next-row", "next-column"):
        shape.codes = "next-row" if shape.codes == "next-column" else "next-column"
    require_aligned(
        shape,
        max(
            blocks[0][:3],
            key=lambda n: heading_role(sheet.rows[n][0]) is not None or n == blocks[0][0],
        ),
    )
    return shape


def _without_titles(sheet: Sheet, used: list[int], fixed: dict[int, Role]) -> list[int]:
    """The heading is the first row that is about as wide as the table, or is labelled as one."""

    def reach(row: list[str]) -> int:
        return max(column for column, cell in enumerate(row) if cell) + 1

    rows = [n for n in used[:300] if filled(sheet.rows[n]) > 1]
    if not rows:
        raise StammbaumError("No row is left that has more than one cell.")
    far = median_high(reach(sheet.rows[n]) for n in rows)
    # The last column may hold codes, which often have no heading.
    coded = coded_share([sheet.rows[n][far - 1] for n in rows]) > 0.7

    def is_heading(row: list[str]) -> bool:
        labelled = any(heading_role(cell) is Role.CONCEPT for cell in row[:3])
        return reach(row) >= far - coded or (
            filled(row) > 2 and (labelled or filled(row) > 0.7 * far)
        )

    start = next(n for n in rows if is_heading(sheet.rows[n]))
    above = [n for n in rows if n < start][-1:]
    if above and sum(heading_role(cell) is Role.FORM for cell in sheet.rows[start]) > 1:
        # Names in merged cells stand over their languages' `IPA` and `code`.
        start = above[0]
    return [n for n in used if n >= start or n in fixed]


def _blocks(sheet: Sheet, used: list[int]) -> list[list[int]]:
    """Sheets laid out for printing repeat their heading, with the same corner cell."""
    heading = sheet.rows[used[0]]
    left = min(
        next(c for c, cell in enumerate(sheet.rows[n]) if cell) for n in used if any(sheet.rows[n])
    )
    corner, blocks = heading[left].casefold(), [[used[0]]]
    for previous, n in pairwise(used):
        row = sheet.rows[n]
        words = [cell for cell in row[left + 1 :] if cell]
        same_corner = row[left].casefold() == corner and words and len(blocks[-1]) > 1
        # A blank corner proves little: rows of codes and of synonyms have one too.
        below = [sheet.rows[m][left] for m in range(n + 1, min(n + 3, len(sheet.rows)))]
        restarts = any(
            label and label == sheet.rows[m][left] for label in below for m in blocks[0][1:4]
        )
        fresh = (corner and (n > previous + 1 or gloss_share(words) > 0.3)) or restarts
        if row == heading or (same_corner and fresh and coded_share(words) < 0.5):
            blocks.append([])
        blocks[-1].append(n)
    return [block for block in blocks if len(block) > 1] or [used]
