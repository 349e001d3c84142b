"""A drawing at a given size, with its labels placed: all that a painter needs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from stammbaum.figures import labels
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.labels import Label
from stammbaum.model.arrays import Floats, Ints

POINTS_PER_MM = 72 / 25.4
_PAGE_WIDTH = 170 * POINTS_PER_MM


class Lettering(NamedTuple):
    """The width of each language's name, and the height of a line, as the painter measures them."""

    widths: Floats
    height: float


class Frame(NamedTuple):
    """A drawing's point `p` appears at `p * scale + shift`, in a picture of this size."""

    size: tuple[float, float]
    scale: Floats
    shift: Floats

    def place(self, points: Floats) -> Floats:
        return (points.reshape(-1, 2) * self.scale + self.shift).reshape(points.shape)


@dataclass(frozen=True, eq=False)
class Scene:
    drawing: Drawing
    frame: Frame
    lettering: Lettering
    #: The lines in view, and their splits.
    lines: Floats
    line_split: Ints
    tips: Floats
    labels: list[Label]
    #: Support values: the text, and the right end of its baseline.
    numbers: list[tuple[str, float, float]]
    #: How many languages in view have no room for their name.
    unnamed: int
    #: The tone of each of `lines`, if any are painted.
    tones: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def scale_bar(self) -> tuple[float, float]:
        """A round length, and how long it is in the picture."""
        length = _round(0.14 * self.frame.size[0] / self.frame.scale[0])
        return length, length * self.frame.scale[0]

    def ticks(self) -> list[tuple[float, float]]:
        """Round ages on the time axis, and where they are."""
        present, (scale, _), (shift, _) = (
            self.drawing.present or 0,
            self.frame.scale,
            self.frame.shift,
        )
        step = _round(max(0.2 * self.frame.size[0], 9 * self.lettering.height) / scale)
        ages = step * np.arange(int((present - self.drawing.bounds()[0]) / step) + 1)
        return [(age, (present - age) * scale + shift) for age in ages.tolist()]

    def band(self, top: float, bottom: float) -> Scene:
        """What lies between two heights, for one page of several."""
        heights = self.lines[:, 1::2]
        within = (heights.max(axis=1) >= top) & (heights.min(axis=1) <= bottom)
        return replace(
            self,
            lines=self.lines[within],
            line_split=self.line_split[within],
            tones=self.tones[within] if len(self.tones) else self.tones,
            labels=[label for label in self.labels if top <= label.y < bottom],
            numbers=[number for number in self.numbers if top <= number[2] < bottom],
        )

    def split_at(self, x: float, y: float, within: float) -> int:
        line = _nearest(self.lines, x, y, within)
        return NO_SPLIT if line is None else int(self.line_split[line])

    def contact_at(self, x: float, y: float, within: float) -> int | None:
        return _nearest(self.frame.place(self.drawing.contacts), x, y, within)

    def language_at(self, x: float, y: float, within: float) -> int | None:
        for label in self.labels:
            if (
                0 <= x - label.x <= self.lettering.widths[label.language]
                and abs(y - label.y) <= self.lettering.height / 2
            ):
                return label.language
        distance = np.hypot(*(self.tips - (x, y)).T)
        return int(distance.argmin()) if distance.min() <= within else None


def _round(most: float) -> float:
    unit = 10.0 ** math.floor(math.log10(most))
    return max(step * unit for step in (1, 2, 5) if step * unit <= most * 1.001)


def _nearest(lines: Floats, x: float, y: float, within: float) -> int | None:
    if not len(lines):
        return None
    start, along = lines[:, :2] - (x, y), lines[:, 2:] - lines[:, :2]
    share = -(start * along).sum(axis=1) / np.fmax(np.square(along).sum(axis=1), 1e-12)
    distance = np.hypot(*(start + share.clip(0, 1)[:, None] * along).T)
    return int(distance.argmin()) if distance.min() <= within else None


def fitted(drawing: Drawing, lettering: Lettering, size: tuple[float, float]) -> Frame:
    """The largest frame that shows the whole drawing and leaves room for its names."""
    low, high = np.reshape(drawing.bounds(), (2, 2))
    extent, line = np.fmax(high - low, 1e-9), lettering.height
    if drawing.directions is None:
        names = np.minimum(lettering.widths, size[0] / 2)
        room = (size[0] - 2.5 * line - names) / np.fmax(drawing.tips[:, 0] - low[0], 1e-9)
        row = min(max(size[1] - 4 * line, line) / extent[1], 2.4 * line)
        scale = np.array([max(room.min(), 1e-9), row])
        return Frame(size, scale, (line, (size[1] - 2 * line - row * extent[1]) / 2) - low * scale)
    margin = (
        min(np.quantile(lettering.widths, 0.9) + 2 * line, size[0] / 5),
        min(3 * line, size[1] / 6),
    )
    scale = np.full(2, ((np.array(size) - 2 * np.array(margin)) / extent).min())
    return Frame(size, scale, np.array(size) / 2 - (low + high) / 2 * scale)


def kept_in_sight(drawing: Drawing, lettering: Lettering, frame: Frame) -> Frame:
    """The nearest frame in which the drawing is neither tiny, nor huge, nor off the picture."""
    whole, size = fitted(drawing, lettering, frame.size), np.array(frame.size)
    if drawing.directions is None:
        line = lettering.height
        row = np.clip(frame.scale[1], whole.scale[1], max(4 * line, whole.scale[1]))
        spare = size[1] - 3 * line - row * (len(drawing.languages) - 1)
        top = (
            np.clip(frame.shift[1], min(spare, line), line) if spare < line else (spare + line) / 2
        )
        return Frame(frame.size, np.array([whole.scale[0], row]), np.array([whole.shift[0], top]))
    scale = np.full(2, np.clip(frame.scale[0], whole.scale[0] / 2, whole.scale[0] * 500))
    low, high = np.reshape(drawing.bounds(), (2, 2))
    middle = np.clip((size / 2 - frame.shift) / frame.scale, low, high)
    return Frame(frame.size, scale, size / 2 - middle * scale)


def compose(
    drawing: Drawing, lettering: Lettering, frame: Frame, first: Sequence[int] = ()
) -> Scene:
    """Where names compete for room, the languages in `first` win."""
    tips, lines = frame.place(drawing.tips), frame.place(drawing.lines)
    shown = _in_view(lines, frame)
    left = -lettering.widths if drawing.directions is None else 0
    visible = np.flatnonzero(
        (tips[:, 0] >= left) & (tips[:, 1] >= 0) & (tips <= frame.size).all(axis=1)
    )
    if drawing.directions is not None:
        # Outer tips first: they have the fewest places, and their names hide no others.
        middle = frame.place(drawing.tips.mean(axis=0))
        visible = visible[np.argsort(-np.hypot(*(tips[visible] - middle).T), kind="stable")]
    preferred = set(first)
    wanted = sorted(visible.tolist(), key=lambda language: language not in preferred)
    if drawing.directions is None:
        placed = labels.in_rows(tips, lettering.height, wanted)
    else:
        outline = frame.place(drawing.outline)
        obstacles = outline[_in_view(outline, frame)]
        placed = labels.beside_tips(
            tips, drawing.directions, *lettering, obstacles, frame.size, wanted
        )
    numbers = _support(drawing, lines, frame, lettering.height)
    unnamed = len(wanted) - len(placed)
    return Scene(
        drawing,
        frame,
        lettering,
        lines[shown],
        drawing.line_split[shown],
        tips,
        placed,
        numbers,
        unnamed,
        drawing.tones[shown] if len(drawing.tones) else drawing.tones,
    )


def page(drawing: Drawing, lettering: Lettering) -> Scene:
    """A scene for print, as large as it must be to name every language."""
    count, line = len(drawing.languages), lettering.height
    low, high = np.reshape(drawing.bounds(), (2, 2))
    if drawing.directions is None:
        size = (
            max(_PAGE_WIDTH, 2.2 * lettering.widths.max()),
            (count * (1.5 if count < 40 else 1.05) + 4) * line,
        )
        return compose(drawing, lettering, fitted(drawing, lettering, size))
    extent = np.fmax(high - low, 1e-9)
    size = (
        _PAGE_WIDTH,
        _PAGE_WIDTH * float(np.clip(0.72 * extent[1] / extent[0] + 0.12, 0.35, 1.25)),
    )
    scene = compose(drawing, lettering, fitted(drawing, lettering, size))
    if not scene.unnamed:
        return scene
    rim = lettering.widths.max() + line
    radius = max(labels.ring_radius(count, line), _PAGE_WIDTH / 2 - rim, 8 * line)
    centre, middle = np.full(2, radius + rim), (low + high) / 2
    scale = np.full(2, 0.96 * radius / np.hypot(*(drawing.outline.reshape(-1, 2) - middle).T).max())
    frame = Frame((2 * centre[0], 2 * centre[1] + line), scale, centre - middle * scale)
    tips = frame.place(drawing.tips)
    placed = labels.on_ring(tips, drawing.directions, *lettering, centre, radius)
    return Scene(
        drawing,
        frame,
        lettering,
        frame.place(drawing.lines),
        drawing.line_split,
        tips,
        placed,
        [],
        0,
    )


def _in_view(lines: Floats, frame: Frame) -> Ints:
    low, high = np.minimum(lines[:, :2], lines[:, 2:]), np.maximum(lines[:, :2], lines[:, 2:])
    return np.flatnonzero(((high >= 0) & (low <= frame.size)).all(axis=1))


def _support(
    drawing: Drawing, lines: Floats, frame: Frame, height: float
) -> list[tuple[str, float, float]]:
    """Above each branch of a rectangular tree, where there is room."""
    if drawing.directions is not None or frame.scale[1] < height:
        return []
    found, percentages = [], (drawing.support > 1.001).any()
    known = np.flatnonzero(~np.isnan(drawing.support) & (not len(drawing.tones))).tolist()
    texts = {split: f"{drawing.support[split]:.{0 if percentages else 2}f}" for split in known}
    for split, text in (drawing.remarks or texts).items():
        start, y, end, _ = lines[split]
        if end - start > 0.38 * height * len(text) and 0 <= y <= frame.size[1]:
            found.append((text, end - 0.15 * height, y - 0.2 * height))
    return found
