"""PHYLIP distance matrices, square or triangular, and sequential character matrices."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from stammbaum.io.names import require_distinct, unescaped
from stammbaum.io.nexus.matrix import character_matrix, split_cells
from stammbaum.model import limits
from stammbaum.model.arrays import Floats
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.distances import DistanceMatrix, checked_distances
from stammbaum.model.errors import StammbaumError

_HEAD = re.compile(r"\s*(\d{1,9})(?: +(\d{1,9}))?[ \t]*\n")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def looks_like(text: str) -> bool:
    return bool(_HEAD.match(text))


def read(text: str) -> DistanceMatrix | CharacterMatrix:
    head = _HEAD.match(text)
    assert head
    size = int(head[1])
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()][1:]
    if head[2] and not (lines and "." in lines[0][1].split()[-1]):
        return _characters(lines, size, int(head[2]))
    limits.require_within(size, limits.DISTANCE_LANGUAGES, "languages")
    rows: list[tuple[int, str]] = []
    for number, line in lines:
        # A row may go on over several lines, which then hold only numbers.
        if rows and len(lines) > size and all(map(_NUMBER.fullmatch, line.split())):
            rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line}")
        else:
            rows.append((number, line))
    if len(rows) != size or size < 2:
        raise StammbaumError(f"The first line promises {size} languages, but {len(rows)} follow.")
    rows = [(number, _parted(line)) for number, line in rows]
    first, last = _trailing_numbers(rows[0][1]), _trailing_numbers(rows[-1][1])
    values = np.full((size, size), np.nan)
    # A name can end in a number, so the shape is told from the diagonal's zeros.
    diagonal = bool(last) and float(last[-1].replace(",", ".")) == 0 and len(last) >= size
    square = diagonal and len(first) >= size and not float(first[-size].replace(",", "."))
    square = square or all(len(_trailing_numbers(line)) >= size for _, line in rows)
    upper = len(first) > len(last) + 1 or (len(first) == size - 1 and not last)
    names = []
    for row, (number, line) in enumerate(rows):
        if upper:
            columns = range(row + (len(first) < size), size)
        else:
            columns = range(size if square else row + diagonal)
        names.append(_row(line, values[row], columns, f"line {number}"))
    require_distinct(names)
    return checked_distances(tuple(names), values)


def _parted(line: str) -> str:
    """The strict format gives a name ten characters, with no space after them."""
    touching = re.match(r"[^\d\s.,+-]\d+\.\d+(\s|$)", line[9:])
    return f"{line[:10]} {line[10:]}" if touching else line


def _trailing_numbers(line: str) -> list[str]:
    tokens = line.split()[1:]
    count = next((n for n, t in enumerate(reversed(tokens)) if not _NUMBER.fullmatch(t)), None)
    return tokens if count is None else tokens[len(tokens) - count :]


def _row(line: str, values: Floats, columns: range, place: str) -> str:
    name, *numbers = line.strip().rsplit(None, len(columns))
    if len(numbers) < len(columns):
        name, numbers = line[:10].strip(), line[10:].split()
    try:
        values[columns] = [float(number.replace(",", ".")) for number in numbers]
        if len(numbers) < len(columns) or not np.isfinite(values[columns]).all():
            raise ValueError
    except ValueError as error:
        cause = f"Expected a name and {len(columns)} distances."
        raise StammbaumError(cause, place=place) from error
    return unescaped(name.strip())


def _characters(lines: list[tuple[int, str]], size: int, width: int) -> CharacterMatrix:
    limits.require_within(size * width, limits.MATRIX_CELLS, "cells in the matrix")
    if not 0 < size <= len(lines):
        raise StammbaumError(f"The first line promises {size} languages, but {len(lines)} follow.")
    names, rows = [], []
    for _, line in lines[:size]:
        name, *cells = line.split()
        names.append(unescaped(name))
        rows.append("".join(cells))
    for place, (_, line) in enumerate(lines[size:]):
        rows[place % size] += "".join(line.split())
    cells_by_row = [split_cells(row) for row in rows]
    for (number, _), name, found in zip(lines, names, cells_by_row, strict=False):
        if len(found) != width:
            cause = f"{name} has {len(found)} characters, not {width}."
            raise StammbaumError(cause, place=f"line {number}")
    require_distinct(names)
    characters = tuple(Character(str(number + 1)) for number in range(width))
    return character_matrix(tuple(names), characters, cells_by_row, "?-")


def write(matrix: DistanceMatrix, name: Callable[[str], str]) -> str:
    rows = [" ".join(f"{value:.12f}" for value in row) for row in matrix.values.tolist()]
    return _table(str(len(rows)), [name(language) for language in matrix.languages], rows)


def write_characters(names: Sequence[str], rows: Sequence[str]) -> str:
    return _table(f"{len(rows)} {len(rows[0])}", names, rows)


def whole_name(name: str) -> str:
    """A name as it is, quoted only if reading it back would change it."""
    return name if unescaped(name) == name else "'" + name.replace("'", "''") + "'"


def _table(head: str, names: Sequence[str], rows: Sequence[str]) -> str:
    width = max(10, *map(len, names))
    lines = (f"{name:<{width}}  {row}" for name, row in zip(names, rows, strict=True))
    return "\n".join([head, *lines, ""])
