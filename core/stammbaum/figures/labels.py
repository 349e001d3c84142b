"""Placing languages' names so that none overlaps another. All sizes are in points or pixels."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from stammbaum.figures.marks import Text, xy
from stammbaum.model.arrays import Bools, Floats

_MOST_TRIED = 400


def _moves(outs: Iterable[float], turns: Iterable[float]) -> Floats:
    """Ways to move a label from its tip, nearest first: lines of text outward, and a turn."""
    moves = product(outs, sorted({*turns, *(-turn for turn in turns)}, reverse=True))
    return np.array(sorted(moves, key=lambda move: move[0] + min(1.4 * abs(move[1]), 1.5)))


_NEAR = _moves((0.45, 1.0, 1.7, 2.5, 3.4, 4.4, 5.5), (0, 0.3, 0.65, 1.05))
_FAR = _moves(
    (0.45, 1.0, 1.6, 2.3, 3, 4, 5, 6.5, 8, 10, 12, 15, 19), np.linspace(0, 3, 13).tolist()
)


class Label(NamedTuple):
    language: int
    #: The middle of the text's left edge, and its turn about that point in degrees.
    x: float
    y: float
    angle: float = 0.0
    #: Where a thin line from the tip ends, if the label stands away from it.
    leader: tuple[float, float] | None = None


def in_rows(tips: Floats, height: float, wanted: Iterable[int]) -> list[Label]:
    """To the right of each tip, leaving out those for which there is no room."""
    taken: dict[int, float] = {}
    labels = []
    points = tips.tolist()
    for language in wanted:
        x, y = points[language]
        slot = int(y // height)
        if all(
            abs(taken.get(near, math.inf) - y) > 0.85 * height for near in (slot - 1, slot + 1)
        ) and (abs(taken.get(slot, math.inf) - y) > 0.85 * height):
            taken[slot] = y
            labels.append(Label(language, x + 0.45 * height, y))
    return labels


def covers(label: Label | Text, width: float, height: float, x: float, y: float) -> bool:
    at = complex(x - label.x, y - label.y) * cmath.rect(1, -math.radians(label.angle))
    return bool(0 <= at.real <= width and abs(at.imag) <= height / 2)


class Room:
    """The free part of a picture. Boxes are rows of (left, top, right, bottom)."""

    def __init__(self, size: tuple[float, float], lines: Floats) -> None:
        self._low, self._high = np.zeros(2), np.array(size)
        self._lines = lines
        self._spans = _spans(lines)
        self._boxes, self._dots, self._leaders = np.empty((3, 0, 4))

    def confine(self, corners: Floats) -> None:
        self._low, self._high = (
            np.fmax(self._low, corners[0] + 1),
            np.fmin(self._high, corners[1] - 1),
        )

    def keep_free(self, points: Floats, radius: float) -> None:
        self._dots = np.hstack([points - radius, points + radius])

    def take(self, tried: Floats, leaders: Floats | None = None) -> int | None:
        """The first of these boxes that is free, and whose leader crosses no text."""
        free = ((tried[:, :2] >= self._low) & (tried[:, 2:] <= self._high)).all(axis=1)
        reach = tried if leaders is None else np.vstack([tried, np.tile(leaders[0, :2], 2)])
        around = np.append(reach[:, :2].min(axis=0), reach[:, 2:].max(axis=0))[None]
        boxes, dots = (b[_overlap(b, around)] for b in (self._boxes, self._dots))
        free &= ~_overlap(tried, np.vstack([boxes, dots]))
        if not free.any():
            return None
        near = _overlap(_spans(self._leaders), around)
        lines = np.vstack([self._lines[_overlap(self._spans, around)], self._leaders[near]])
        free[free] = ~_cross(tried[free], lines).any(axis=1)
        if leaders is not None:
            free[free] = ~_cross(boxes, leaders[free]).any(axis=0)
        if not free.any():
            return None
        best = int(free.argmax())
        self._boxes = np.vstack([self._boxes, tried[best] + (-1, 0, 1, 0)])
        return best

    def by_hand(
        self, language: int, tip: Floats, offset: Floats, width: float, height: float
    ) -> Label:
        x, y = tip + offset
        corners = np.array([x, y - height / 2, x + width, y + height / 2])
        end = tip.clip(corners[:2] - 1, corners[2:] + 1)
        self._boxes = np.vstack([self._boxes, corners])
        self._leaders = np.vstack([self._leaders, [*tip, *end]])
        away = np.hypot(*(end - tip)) > 0.7 * height
        return Label(language, x, y, 0, (end[0], end[1]) if away else None)

    def beside(
        self, tip: Floats, direction: float, width: float, height: float, far: bool
    ) -> Label | None:
        """Level, at the first free place near the tip."""
        outs, turns = (_FAR if far else _NEAR).T
        cos, sin = np.cos(direction + turns), np.sin(direction + turns)
        ends = tip + np.column_stack([cos, sin]) * (outs * height)[:, None]
        x = ends[:, 0] + (np.clip(3 * cos, -1, 1) - 1) * width / 2
        y = ends[:, 1] + (np.clip(3 * sin, -1, 1) * (abs(cos) < 0.45) - 1) * height / 2
        leaders = np.hstack([np.tile(tip, (len(ends), 1)), ends])
        tried = np.column_stack([x, y, x + width, y + height])
        # Most find a place nearby, where few things can be in the way.
        for start, stop in ((0, 50), (50, 120), (120, len(tried))):
            if (
                start < len(tried)
                and (best := self.take(tried[start:stop], leaders[start:stop])) is not None
            ):
                best += start
                break
        else:
            return None
        if outs[best] < 0.9:
            return Label(0, x[best], y[best] + height / 2)
        self._leaders = np.vstack([self._leaders, leaders[best]])
        return Label(0, x[best], y[best] + height / 2, 0, (ends[best, 0], ends[best, 1]))

    def beside_tips(
        self,
        tips: Floats,
        directions: Floats,
        widths: Floats,
        height: float,
        wanted: Sequence[int],
        far: bool,
    ) -> list[Label]:
        """Those that find no place are left out."""
        return [
            label._replace(language=n)
            for n in wanted[:_MOST_TRIED]
            if (label := self.beside(tips[n], directions[n], widths[n], height, far))
        ]


def parted(points: Floats, gap: float) -> Floats:
    """Dots that would hide each other are pushed just apart."""
    if len(points) > _MOST_TRIED:
        return points
    z = points @ (1, 1j) + 1e-3 * np.exp(2.4j * np.arange(len(points)))
    for _ in range(30):
        apart = z[:, None] - z
        first, second = np.nonzero((abs(apart) < 0.98 * gap) & (apart != 0))
        if not len(first):
            break
        near = apart[first, second]
        np.add.at(z, first, 0.4 * near * (gap / abs(near) - 1))
    return xy(z)


def _spans(lines: Floats) -> Floats:
    return np.hstack([np.fmin(lines[:, :2], lines[:, 2:]), np.fmax(lines[:, :2], lines[:, 2:])])


def _overlap(a: Floats, b: Floats) -> Bools:
    left, top, right, bottom = a.T[:, :, None]
    return ((left < b[:, 2]) & (top < b[:, 3]) & (right > b[:, 0]) & (bottom > b[:, 1])).any(axis=1)


def _cross(boxes: Floats, lines: Floats) -> Bools:
    """Boxes by lines: whether they meet, by the separating-axis test."""
    left, top, right, bottom = boxes.T[:, :, None]
    wide, tall = (right - left) / 2, (bottom - top) / 2
    across, down = (lines[:, 2:] - lines[:, :2]).T / 2
    x, y = lines[:, 0] + across - left - wide, lines[:, 1] + down - top - tall
    return (
        (abs(x) < wide + abs(across))
        & (abs(y) < tall + abs(down))
        & (abs(x * down - y * across) <= wide * abs(down) + tall * abs(across))
    )


def ring_radius(languages: float, height: float) -> float:
    """The smallest ring with room for every name, and a little to spare."""
    return 1.03 * languages * height / (2 * math.pi)


def _spoke(language: int, angle: float, width: float, centre: Floats, radius: float) -> Label:
    outward = np.array([math.cos(angle), math.sin(angle)])
    flipped = outward[0] < 0
    (x, y), end = centre + outward * (radius + 2 + width * flipped), centre + outward * radius
    return Label(language, x, y, math.degrees(angle) + 180 * flipped, (end[0], end[1]))


def on_spokes(
    directions: Floats,
    widths: Floats,
    height: float,
    centre: Floats,
    radius: float,
    wanted: Sequence[int],
) -> list[Label]:
    """Round a circular tree, leaving out those for which there is no room."""
    along = np.column_stack([directions, directions * radius])
    kept = (label.language for label in in_rows(along, height, wanted))
    return [_spoke(n, directions[n], widths[n], centre, radius) for n in kept]


def on_ring(
    tips: Floats,
    directions: Floats,
    widths: Floats,
    height: float,
    centre: Floats,
    radius: float,
    wanted: Sequence[int],
) -> list[Label]:
    """Like spokes on a ring around a crowded figure, each as near its tip's line as it can be."""
    order = sorted(wanted, key=directions.__getitem__)
    offset, ray = (tips[order] - centre) @ (1, 1j), np.exp(1j * directions[order])
    ahead = (offset * ray.conj()).real
    hit = offset + ray * (np.sqrt(np.fmax(ahead**2 + radius**2 - abs(offset) ** 2, 0)) - ahead)
    angles = directions[order] + np.angle(hit * ray.conj())
    # Many laps, so that the middle one has no seam.
    laps = np.concatenate([angles + 2 * np.pi * lap for lap in range(-2, 3)])
    angles = _spread(laps, height / radius)[2 * len(order) : 3 * len(order)]
    return [_spoke(n, a, widths[n], centre, radius) for n, a in zip(order, angles, strict=True)]


def _spread(values: Floats, gap: float) -> Floats:
    """The nearest values that ascend by at least `gap`, by pooling adjacent violators."""
    steps = gap * np.arange(len(values))
    means: list[float] = []
    sizes: list[int] = []
    for mean in (values - steps).tolist():
        size = 1
        while means and means[-1] > mean:
            mean = (mean * size + means.pop() * sizes[-1]) / (size + sizes[-1])
            size += sizes.pop()
        means.append(mean)
        sizes.append(size)
    return np.repeat(means, sizes) + steps
