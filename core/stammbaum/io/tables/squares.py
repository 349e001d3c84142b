"""Tables of distances, brought into one form: the same names down the left and along the top."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from stammbaum.io.tables.sheets import Sheet
from stammbaum.io.tables.vocabulary import plain
from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import name_key

_SUMS = {"total", "totals", "sum", "mean", "average"}


def number(text: str) -> float:
    try:
        return float(text.replace(",", ".").rstrip("% "))
    except ValueError:
        return np.nan


def with_headings(sheet: Sheet) -> Sheet:
    if any(map(any, sheet.rows[sheet.width + 20 :])):
        return sheet
    rows = [row for row in sheet.rows[: sheet.width + 20] if any(row)]
    if not (table := _triangle(rows[-sheet.width :], sheet.width) or _square(rows)):
        return sheet
    return replace(
        Sheet.padded(sheet.file, sheet.name, table),
        separator=sheet.separator,
        encoding=sheet.encoding,
    )


def _triangle(rows: list[list[str]], width: int) -> list[list[str]] | None:
    """Survey reports print a triangle of percentages with the names down its diagonal."""
    if len(rows) != width or width < 3:
        return None
    for place, row in enumerate(rows):
        is_text = [np.isnan(number(cell)) for cell in row[: place + 1]]
        if any(row[place + 1 :]) or not row[place] or is_text != [False] * place + [True]:
            return None
    names = [row[place] for place, row in enumerate(rows)]
    return [["", *names], *([row[place], *row[:place]] for place, row in enumerate(rows))]


def _square(rows: list[list[str]]) -> list[list[str]] | None:
    """A full matrix with sums, or whose rows' names are missing, moved or spelt another way."""
    rows = [row for row in rows if sum(map(bool, row)) >= 3]
    body = [row for row in rows[1:] if not {plain(row[0]), plain(row[-1])} & _SUMS]
    if len(body) < 3:
        return None
    used = [n for n, cell in enumerate(body[0]) if cell]
    texts = [n for n in used if np.isnan(number(body[0][n]))]
    places = [n for n in used if n not in texts and plain(rows[0][n]) not in _SUMS]
    across, down = [rows[0][n] for n in places], [row[n] for n in texts for row in body]
    is_whole = len(body) == len(rows) - 1 and len(used) == len(places) + 1
    if len(places) != len(body) or len(texts) > 1 or not all(across):
        return None
    if is_whole and down == across and texts[0] == used[0]:
        return None
    cells, spelt = [[row[n] for n in places] for row in body], {name_key(n): n for n in down}
    if set(spelt) != set(map(name_key, across)):
        if not _mirrors(cells):
            return None
        for ours, theirs in zip(down, across, strict=False):
            if name_key(ours) != name_key(theirs):
                raise StammbaumError(
                    f"This is a table of distances, but the row of ‘{theirs}’ is called ‘{ours}’. "
                    "Give rows and columns the same names."
                )
    return [
        ["", *(spelt.get(name_key(name), name) for name in across)],
        *([name, *row] for name, row in zip(down or across, cells, strict=True)),
    ]


def _mirrors(cells: list[list[str]]) -> bool:
    """Symmetric, with one extreme value on the diagonal, and more than a few coded states."""
    values = np.array([list(map(number, row)) for row in cells])
    return (
        set(values.diagonal()) in ({0}, {1}, {100})
        and np.array_equal(values, values.T)
        and bool((values % 1).any() or values.max() > 2 * len(values))
    )
