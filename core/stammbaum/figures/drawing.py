"""A figure in the units of its data, before it has a size."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stammbaum.figures.marks import Colour, Shape, xy
from stammbaum.figures.style import Style
from stammbaum.model.arrays import Bools, Floats, Ints, ReadOnlyArrays

NO_SPLIT = -1


class Group(NamedTuple):
    name: str
    members: frozenset[str]


class Column(NamedTuple):
    """Beside the leaves: for some languages, a text and perhaps a colour behind it."""

    heading: str
    cells: Mapping[str, tuple[str, Colour | None]]


class Key(NamedTuple):
    """In a legend: a `dot`, `line`, `dashes`, `area`, or a `title` for those after it."""

    kind: str
    text: str
    colour: Colour = "line"
    width: float = 2.6


class Axes(NamedTuple):
    box: tuple[float, float, float, float]
    #: Along x and along y: places with their texts, and a title.
    ticks: tuple[Mapping[float, str], Mapping[float, str]]
    titles: tuple[str, ...]


def _no_lines() -> Floats:
    return np.empty((0, 4))


def _no_numbers() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Drawing(ReadOnlyArrays):
    """Every branch or band of parallel edges is a split."""

    languages: tuple[str, ...]
    tips: Floats
    #: The angle in which each tip points; None where y counts rows.
    directions: Floats | None
    #: For each split: (start, stop) in `languages` or else a row of `sides`; length; support.
    arcs: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    sides: Bools | None = None
    weights: Floats = field(default_factory=lambda: np.empty(0))
    support: Floats = field(default_factory=lambda: np.empty(0))
    #: Rows of (x1, y1, x2, y2), and the split that each belongs to.
    lines: Floats = field(default_factory=_no_lines)
    line_split: Ints = field(default_factory=_no_numbers)
    #: The lines along the outside, which labels keep clear of, and their splits.
    outline: Floats = field(default_factory=_no_lines)
    outline_split: Ints = field(default_factory=_no_numbers)
    #: Whether the tips go round in order, and whether that is round a root at the origin.
    in_circle: bool = False
    spokes: bool = False
    to_scale: bool = True
    unit: str = ""
    #: What a reader should know: on the screen, with the legend, and on every copy.
    note: str = ""
    footnote: str = ""
    stamp: str = ""
    #: Contact edges, intervals and the branches of sampled trees, as lines.
    contacts: Floats = field(default_factory=_no_lines)
    bars: Floats = field(default_factory=_no_lines)
    overlay: Floats = field(default_factory=_no_lines)
    #: The lines that end in an arrowhead.
    arrows: Floats = field(default_factory=_no_lines)
    #: The x or the radius of the present, in a tree whose lengths are times.
    present: float | None = None
    #: For each line, the entry of `pens` that draws it again, or -1. Empty if none does.
    tones: Ints = field(default_factory=_no_numbers)
    pens: tuple[Key, ...] = ()
    #: Text for some splits, in place of support, and for some tips. An empty one hides a name.
    remarks: Mapping[int, str] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)
    dots: Mapping[str, Colour] = field(default_factory=dict)
    #: Nodes that are no language.
    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    areas: tuple[Shape, ...] = ()
    axes: Axes | None = None
    groups: tuple[Group, ...] = ()
    columns: tuple[Column, ...] = ()
    #: The other tree of a tanglegram, and the titles of both.
    beside: Drawing | None = None
    titles: tuple[str, ...] = ()
    legend: tuple[Key, ...] = ()
    #: Names put by hand, in lines of text from their tips.
    placed: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    style: Style = field(default_factory=Style)

    @cached_property
    def captions(self) -> tuple[str, ...]:
        return tuple(self.renamed.get(name, name) for name in self.languages)

    @cached_property
    def rows(self) -> int:
        return round(self.tips[:, 1].max()) + 1

    @cached_property
    def name_starts(self) -> Floats:
        """In rows: the tips, or the ends of the bars that run on past them."""
        ends = np.full(self.rows, -np.inf)
        for x1, y, x2, _ in self.bars[self.bars[:, 1] % 1 == 0].tolist():
            ends[int(y)] = max(ends[int(y)], x1, x2)
        x, y = self.tips.T
        return np.column_stack([np.fmax(x, ends[y.astype(int)]), y])

    def side(self, split: int) -> tuple[str, ...]:
        """The languages below a branch, or on the smaller side of an unrooted split."""
        if self.sides is None:
            inside = np.zeros(len(self.languages), bool)
            inside[slice(*self.arcs[split])] = True
        else:
            inside = self.sides[split]
        if self.directions is not None and not self.spokes and 2 * inside.sum() > len(inside):
            inside = ~inside
        return tuple(self.languages[place] for place in np.flatnonzero(inside))

    def split_of(self, side: frozenset[str]) -> int:
        """The split that has exactly these languages on one side, or NO_SPLIT."""
        marked = np.array([name in side for name in self.languages])
        if self.sides is None:
            within, size = (
                np.diff(a)[:, 0] for a in (np.cumsum([0, *marked])[self.arcs], self.arcs)
            )
        else:
            within, size = self.sides[:, marked].sum(axis=1), self.sides.sum(axis=1)
        same = (within == size) & (size == marked.sum())
        opposite = (within == 0) & (size == (~marked).sum())
        found = [*np.flatnonzero(same), *np.flatnonzero(opposite)]
        return int(found[0]) if found and marked.any() and not marked.all() else NO_SPLIT

    @cached_property
    def bounds(self) -> Floats:
        """The least x and y, and in a second row the greatest."""
        if self.axes:
            return np.reshape(self.axes.box, (2, 2))
        parts = (self.tips, self.lines, self.bars, self.overlay)
        rings = (ring for area in self.areas for ring in area.rings)
        points = np.vstack([*(part.reshape(-1, 2) for part in parts), *rings])
        if self.spokes:
            return np.hypot(*points.T).max() * np.array([(-1.0, -1.0), (1.0, 1.0)])
        return np.array([points.min(axis=0), points.max(axis=0)])

    def moved(self, move: Callable[[np.ndarray], np.ndarray]) -> Drawing:
        """With every point, as a complex number, put where `move` says."""

        def put(points: Floats) -> Floats:
            return xy(move(points.reshape(-1, 2) @ (1, 1j))).reshape(points.shape)

        names = ("tips", "lines", "outline", "contacts", "bars", "overlay", "points")
        areas = tuple(area._replace(rings=list(map(put, area.rings))) for area in self.areas)
        moved = {name: put(getattr(self, name)) for name in names}
        return replace(self, areas=areas, **moved)  # type: ignore[arg-type]

    def turned(self, degrees: float, flip: bool) -> Drawing:
        assert self.directions is not None
        turn = np.radians(degrees)
        moved = self.moved(lambda z: (z.conj() if flip else z) * np.exp(1j * turn))
        return replace(moved, directions=(-1 if flip else 1) * self.directions + turn)
