"""Fitting a drawing into a picture, with room for its names."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from stammbaum.figures.drawing import Column, Drawing
from stammbaum.figures.marks import LINE_HEIGHT, Measure
from stammbaum.model.arrays import Floats


class Lettering(NamedTuple):
    """The width of each language's caption, and the height of a line."""

    widths: Floats
    height: float
    measure: Measure

    @classmethod
    def of(cls, drawing: Drawing, size: float, measure: Measure) -> Lettering:
        return cls(
            size * np.array(list(map(measure, drawing.captions))), LINE_HEIGHT * size, measure
        )

    @property
    def size(self) -> float:
        return self.height / LINE_HEIGHT

    def width(self, text: str, share: float = 1.0) -> float:
        return self.measure(text) * self.size * share


class Frame(NamedTuple):
    """A drawing's point `p` appears at `p * scale + shift`, in a picture of this size."""

    size: tuple[float, float]
    scale: Floats
    shift: Floats

    def place(self, points: Floats) -> Floats:
        return (points.reshape(-1, 2) * self.scale + self.shift).reshape(points.shape)


def round_number(most: float) -> float:
    unit = 10.0 ** math.floor(math.log10(most))
    return max(step * unit for step in (1, 2, 5) if step * unit <= most * 1.001)


def round_places(low: float, high: float, most_apart: float) -> list[float]:
    step = round_number(most_apart)
    return [round(n * step, 12) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Margins(NamedTuple):
    """Beside and above the rows of a tree: the widths of its matrix, group names and twin."""

    columns: float
    groups: float
    beside: float
    head: float

    @property
    def right(self) -> float:
        return self.columns + self.groups + self.beside


def level_headings(drawing: Drawing) -> bool:
    return sum(len(column.heading) for column in drawing.columns) < 40


def column_width(drawing: Drawing, column: Column, lettering: Lettering) -> float:
    texts = {text for text, _ in column.cells.values()} | {column.heading * level_headings(drawing)}
    return max([0, *(lettering.width(t, 0.9) for t in texts)]) + 0.6 * lettering.height


def nesting(drawing: Drawing) -> list[int]:
    """For each shaded group, how many levels of overlapping ones lie before its name."""
    groups, levels = drawing.groups, dict[int, int]()
    for n in sorted(range(len(groups)), key=lambda n: len(groups[n].members)):
        inner = (level for m, level in levels.items() if groups[m].members & groups[n].members)
        levels[n] = max(inner, default=-1) + 1
    return [levels[n] for n in range(len(groups))]


def margins(drawing: Drawing, lettering: Lettering, width: float) -> Margins:
    line = lettering.height
    names = max([0, *(lettering.width(group.name) for group in drawing.groups)]) + line
    headings = (
        line if level_headings(drawing) else lettering.width(column.heading, 0.9)
        for column in drawing.columns
    )
    return Margins(
        sum(column_width(drawing, column, lettering) for column in drawing.columns),
        names * (max(nesting(drawing), default=-1) + 1),
        0.3 * width + min(lettering.widths.max(), width / 5) if drawing.beside else 0,
        max([1.4 * line * bool(drawing.titles), *headings]),
    )


def rim(drawing: Drawing, lettering: Lettering) -> float:
    """The width of a ring of names, and of the groups' names round it."""
    tiers = 2 + max(nesting(drawing)) if drawing.groups else 0
    return lettering.widths.max() + (0.9 + 1.1 * tiers) * lettering.height


def fitted(drawing: Drawing, lettering: Lettering, size: tuple[float, float]) -> Frame:
    """The largest frame that shows the whole drawing and leaves room for its names."""
    low, high = drawing.bounds
    extent, line, room = np.fmax(high - low, 1e-9), lettering.height, np.array(size)
    if drawing.directions is None:
        kept = margins(drawing, lettering, size[0])
        width, height = max(size[0] - kept.right, size[0] / 4), size[1] - kept.head
        names = np.minimum(lettering.widths, 0.7 * width)
        across = (width - 2.2 * line - names) / np.fmax(drawing.name_starts[:, 0] - low[0], 1e-9)
        row = min(max(height - 4 * line, line) / max(drawing.rows - 1, 1), 2.4 * line)
        scale = np.array([max(across.min(), 1e-9), row])
        top = kept.head + (height - 2 * line - row * (drawing.rows - 1)) / 2
        return Frame(size, scale, np.array([line - low[0] * scale[0], top]))
    middle = room / 2
    if drawing.axes:
        before = np.array([(4 if drawing.axes.titles else 2.8) * line, 0.5 * line])
        after = np.array([0.4 * line, (3 if drawing.axes.titles else 1.8) * line])
        room, middle = room - before - after, (room + before - after) / 2
    elif drawing.spokes:
        room = room - 2 * min(rim(drawing, lettering), room.min() / 3)
    else:
        wide = np.quantile(lettering.widths, 0.9) + 2 * line
        room = room - 2 * np.minimum((wide, (3 + 2 * bool(drawing.groups)) * line), room / (5, 6))
    scale = np.full(2, max((room / extent).min(), 1e-12))
    return Frame(size, scale, middle - (low + high) / 2 * scale)


def kept_in_sight(drawing: Drawing, lettering: Lettering, frame: Frame) -> Frame:
    """The nearest frame in which the drawing is neither tiny, nor huge, nor off the picture."""
    whole, size = fitted(drawing, lettering, frame.size), np.array(frame.size)
    if drawing.directions is None:
        line = lettering.height
        first = line + margins(drawing, lettering, size[0]).head
        row = np.clip(frame.scale[1], whole.scale[1], max(4 * line, whole.scale[1]))
        spare = size[1] - 3 * line - row * (drawing.rows - 1)
        top = np.clip(frame.shift[1], spare, first) if spare < first else (spare + first) / 2
        return Frame(frame.size, np.array([whole.scale[0], row]), np.array([whole.shift[0], top]))
    scale = np.full(2, np.clip(frame.scale[0], whole.scale[0] / 2, whole.scale[0] * 500))
    middle = np.clip((size / 2 - frame.shift) / frame.scale, *drawing.bounds)
    return Frame(frame.size, scale, size / 2 - middle * scale)
