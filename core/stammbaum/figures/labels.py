"""Placing languages' names so that none overlaps another. All sizes are in points or pixels."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Bools, Floats

_MOST_TRIED = 400
# Ways to move a label from its tip, nearest first: (lines of text outward, turn in radians).
_MOVES = np.array(
    sorted(
        (
            (out, turn)
            for out in (0.45, 1.0, 1.7, 2.5, 3.4, 4.4, 5.5)
            for turn in (0, 0.3, -0.3, 0.65, -0.65, 1.05, -1.05)
        ),
        key=lambda move: move[0] + 1.4 * abs(move[1]),
    )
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


def beside_tips(
    tips: Floats,
    directions: Floats,
    widths: Floats,
    height: float,
    obstacles: Floats,
    frame: tuple[float, float],
    wanted: Iterable[int],
) -> list[Label]:
    """Level, at the first free place near each tip, leaving out those that find none."""
    labels: list[Label] = []
    boxes, leaders = np.empty((0, 4)), np.empty((0, 4))
    left, right = np.sort(obstacles[:, ::2]).T
    top, bottom = np.sort(obstacles[:, 1::2]).T
    reach = _MOVES[:, 0] * height
    for language, _ in zip(wanted, range(_MOST_TRIED), strict=False):
        (x, y), width = tips[language], widths[language]
        cos, sin = (
            np.cos(directions[language] + _MOVES[:, 1]),
            np.sin(directions[language] + _MOVES[:, 1]),
        )
        end_x, end_y = x + reach * cos, y + reach * sin
        x0 = end_x + (np.clip(3 * cos, -1, 1) - 1) * width / 2
        y0 = end_y + (np.clip(3 * sin, -1, 1) * (abs(cos) < 0.45) - 1) * height / 2
        tried = np.column_stack([x0, y0, x0 + width, y0 + height])
        free = (x0 >= 0) & (y0 >= 0) & (tried[:, 2] <= frame[0]) & (tried[:, 3] <= frame[1])
        free &= ~_overlap(tried, boxes)
        if not free.any():
            continue
        low, high = tried[free, :2].min(axis=0), tried[free, 2:].max(axis=0)
        near = (right > low[0]) & (left < high[0]) & (bottom > low[1]) & (top < high[1])
        free[free] = ~_cross(tried[free], np.vstack([obstacles[near], leaders])).any(axis=1)
        paths = np.column_stack([np.full(len(cos), x), np.full(len(cos), y), end_x, end_y])
        free[free] = ~_cross(boxes, paths[free]).any(axis=0)
        if free.any():
            best = free.argmax()
            away = reach[best] > 0.9 * height
            boxes = np.vstack([boxes, tried[best] + (-1.5, 0, 1.5, 0)])
            leaders = np.vstack([leaders, paths[best]]) if away else leaders
            leader = (end_x[best], end_y[best]) if away else None
            labels.append(Label(language, x0[best], y0[best] + height / 2, 0, leader))
    return labels


def _overlap(a: Floats, b: Floats) -> Bools:
    return np.any(np.all((a[:, None, :2] < b[:, 2:]) & (a[:, None, 2:] > b[:, :2]), axis=2), axis=1)


def _cross(boxes: Floats, lines: Floats) -> Bools:
    """Boxes by lines: whether they meet, by the separating-axis test."""
    half, middle = (
        (boxes[:, None, 2:] - boxes[:, None, :2]) / 2,
        (boxes[:, None, 2:] + boxes[:, None, :2]) / 2,
    )
    along = (lines[:, 2:] - lines[:, :2]) / 2
    gap = lines[:, :2] + along - middle
    sideways = abs(gap[..., 0] * along[:, 1] - gap[..., 1] * along[:, 0])
    return (abs(gap) < half + abs(along)).all(axis=2) & (
        sideways <= (half * abs(along[:, ::-1])).sum(axis=2)
    )


def ring_radius(languages: int, height: float) -> float:
    """The smallest ring with room for every name, and a little to spare."""
    return 1.12 * languages * height / (2 * math.pi)


def on_ring(
    tips: Floats, directions: Floats, widths: Floats, height: float, centre: Floats, radius: float
) -> list[Label]:
    """Like spokes on a ring around a crowded figure, each as near its tip's line as it can be."""
    offset = (tips - centre) @ (1, 1j)
    ray = np.exp(1j * directions)
    ahead = (offset * ray.conj()).real
    hit = offset + ray * (np.sqrt(np.fmax(ahead**2 + radius**2 - abs(offset) ** 2, 0)) - ahead)
    angles = directions + np.angle(hit * ray.conj())
    # Three laps, so that the middle one has no seam.
    laps = np.concatenate([angles - 2 * np.pi, angles, angles + 2 * np.pi])
    angles = _spread(laps, height / radius)[len(tips) : 2 * len(tips)]
    labels = []
    for language, angle in enumerate(angles.tolist()):
        outward = np.array([math.cos(angle), math.sin(angle)])
        flipped = outward[0] < 0
        x, y = centre + outward * (radius + 2 + widths[language] * flipped)
        end = centre + outward * radius
        labels.append(Label(language, x, y, math.degrees(angle) + 180 * flipped, (end[0], end[1])))
    return labels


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
