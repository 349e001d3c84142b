"""Characters as a person edits them: one row each, laid over the matrix that was imported.

Keeping the two apart makes an edit as small as its character, however large the matrix is.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.wordlist import NO_EXTRA

#: Between the states of a polymorphic cell, since a state's name may hold any printable sign.
BETWEEN = "\n"


class CharacterRow(NamedTuple):
    """Its id is its place in the imported matrix, from 1, or a higher number if it is new."""

    id: int
    name: str
    weight: float
    kind: str = ""
    group: str = ""
    direction: str = ""
    excluded: str = ""
    #: The states of each language that has any.
    cells: Mapping[str, str] = NO_EXTRA
    removed: bool = False

    @property
    def character(self) -> Character:
        return Character(self.name, None, *self[2:7])


def row_of(matrix: CharacterMatrix, place: int, number: int = 0) -> CharacterRow:
    cells: dict[str, list[str]] = defaultdict(list)
    span = slice(*matrix.starts[place : place + 2])
    for language, state in zip(
        matrix.language[span].tolist(), matrix.state[span].tolist(), strict=True
    ):
        cells[matrix.languages[language]].append(matrix.state_names[state])
    name, _, *about = matrix.characters[place]
    texts = {language: BETWEEN.join(states) for language, states in cells.items()}
    return CharacterRow(number, name, *about, texts)  # type: ignore[arg-type,call-arg]


def from_rows(rows: Sequence[CharacterRow], languages: Sequence[str] = ()) -> CharacterMatrix:
    names = tuple(dict.fromkeys([*languages, *(name for row in rows for name in row.cells)]))
    place = {name: number for number, name in enumerate(names)}
    cells = [
        (place[language], number, state)
        for number, row in enumerate(rows)
        for language, states in row.cells.items()
        for state in states.split(BETWEEN)
    ]
    return CharacterMatrix.from_cells(names, tuple(row.character for row in rows), cells)


def overlaid(
    base: CharacterMatrix | None, rows: Mapping[int, CharacterRow]
) -> tuple[CharacterMatrix | None, list[int]]:
    """The matrix as it is now, and the id of each of its characters."""
    size = len(base.characters) if base else 0
    if not rows:
        return base, list(range(1, size + 1))
    kept = [row for row in rows.values() if not row.removed]
    places = {number: number - 1 for number in range(1, size + 1) if number not in rows}
    places |= {row.id: size + place for place, row in enumerate(kept)}
    ids = sorted(places)
    both = base.joined(from_rows(kept)) if base else from_rows(kept)
    return both.select(np.array([places[n] for n in ids], np.int64)) if ids else None, ids
