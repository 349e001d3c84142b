"""Distances between languages."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays
from stammbaum.model.errors import StammbaumError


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


def checked_distances(languages: tuple[str, ...], values: Floats) -> DistanceMatrix:
    """A matrix from a file, in which NaN marks the cells that a triangle leaves out."""
    values = np.where(np.isnan(values), values.T, values)
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    faults = (
        (~np.isfinite(values), "is missing"),
        (values < 0, "is negative"),
        (values > 1e100, "is too large"),
        (np.diag(values.diagonal() > 1e-9), "is not zero"),
        (~np.isclose(values, values.T, rtol=1e-4, atol=1e-6), "differs from the distance back"),
    )
    for wrong, cause in faults:
        if wrong.any():
            a, b = np.argwhere(wrong)[0]
            raise StammbaumError(f"The distance from {languages[a]} to {languages[b]} {cause}.")
    np.fill_diagonal(values, 0)
    return DistanceMatrix(languages, (values + values.T) / 2)
