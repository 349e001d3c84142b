"""Weighted splits, the content of a split network."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from stammbaum.model.arrays import Bools, Floats, Ints, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class SplitSystem(ReadOnlyArrays):
    #: In circular order.
    languages: tuple[str, ...]
    #: Splits by languages: one side of each split.
    sides: Bools
    weights: Floats
    #: Share of the distances' sum of squares that the splits explain.
    fit: float | None = None
    support: Floats | None = None

    def __repr__(self) -> str:
        return f"<SplitSystem: {len(self.languages)} languages, {len(self.weights)} splits>"

    def arcs(self, order: Ints) -> tuple[Ints, Ints]:
        """The splits that are runs of `order`, and those runs as (start, stop).

        Each run is the side without `order[0]`.
        """
        sides = self.sides[:, order]
        sides = sides ^ sides[:, :1]
        start = sides.argmax(axis=1)
        stop = len(order) - sides[:, ::-1].argmax(axis=1)
        circular = np.flatnonzero(sides.sum(axis=1) == stop - start)
        return circular, np.column_stack([start, stop])[circular]
