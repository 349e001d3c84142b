"""Distances between languages."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class DistanceMatrix(ReadOnlyArrays):
    languages: tuple[str, ...]
    #: Square and symmetric, with a zero diagonal.
    values: Floats
    #: How many meanings or characters each value rests on; None for a loaded matrix.
    denominators: Ints | None = None

    def __repr__(self) -> str:
        return f"<DistanceMatrix: {len(self.languages)} languages>"

    def select(self, rows: Ints) -> DistanceMatrix:
        block = np.ix_(rows, rows)
        return DistanceMatrix(
            tuple(self.languages[row] for row in rows),
            self.values[block],
            None if self.denominators is None else self.denominators[block],
        )

    def sorted_by_name(self) -> DistanceMatrix:
        """Methods break ties by position, so this makes them independent of the file's order."""
        rows = sorted(range(len(self.languages)), key=self.languages.__getitem__)
        return self.select(np.array(rows))
