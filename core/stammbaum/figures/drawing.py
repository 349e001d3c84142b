"""A tree or network laid out in units of branch length."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays

NO_SPLIT = -1


@dataclass(frozen=True, eq=False)
class Drawing(ReadOnlyArrays):
    """Every branch or band of parallel edges is a split, and every split a run of `languages`."""

    languages: tuple[str, ...]
    #: For each split: (start, stop) in `languages`, its length, and its support or NaN.
    arcs: Ints
    weights: Floats
    support: Floats
    #: Rows of (x1, y1, x2, y2), and the split that each belongs to.
    lines: Floats
    line_split: Ints
    #: The lines along the outside, which labels keep clear of.
    outline: Floats
    tips: Floats
    #: The angle in which each tip points; None in a rectangular tree, where y counts rows.
    directions: Floats | None
    to_scale: bool = True
    #: What a reader should know about this picture.
    note: str = ""
    #: Contact edges, and the 95% intervals of ages, as lines.
    contacts: Floats = field(default_factory=lambda: np.empty((0, 4)))
    bars: Floats = field(default_factory=lambda: np.empty((0, 4)))
    #: The branches of sampled trees, and a warning that is part of the picture.
    overlay: Floats = field(default_factory=lambda: np.empty((0, 4)))
    stamp: str = ""
    #: The x of the present, in a tree whose lengths are times.
    present: float | None = None
    #: For each line, its place in the series of colours, or -1. Empty if nothing is painted.
    tones: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    #: Text for the top of some splits' branches, in place of support, and after some names.
    remarks: Mapping[int, str] = field(default_factory=dict)
    suffixes: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def captions(self) -> tuple[str, ...]:
        return tuple(name + self.suffixes.get(name, "") for name in self.languages)

    def side(self, split: int) -> tuple[str, ...]:
        """The languages below a branch, or on the smaller side of an unrooted split."""
        start, stop = self.arcs[split]
        if self.directions is not None and 2 * (stop - start) > len(self.languages):
            return self.languages[:start] + self.languages[stop:]
        return self.languages[start:stop]

    def split_of(self, side: frozenset[str]) -> int:
        """The split that has exactly these languages on one side, or NO_SPLIT."""
        marked = np.cumsum([0, *(name in side for name in self.languages)])
        start, stop = self.arcs.T
        within, size = marked[stop] - marked[start], stop - start
        same = (within == size) & (size == marked[-1])
        opposite = (within == 0) & (size == len(self.languages) - marked[-1])
        found = [*np.flatnonzero(same), *np.flatnonzero(opposite)]
        return int(found[0]) if found and 0 < marked[-1] < len(self.languages) else NO_SPLIT

    def bounds(self) -> tuple[float, float, float, float]:
        points = np.vstack(
            [self.tips, *(a.reshape(-1, 2) for a in (self.outline, self.bars, self.overlay))]
        )
        return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
