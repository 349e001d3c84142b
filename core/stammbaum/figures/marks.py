"""All that a painter must know how to draw. Sizes are in points or pixels, and y runs down."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stammbaum.figures.style import PageStyle
from stammbaum.model.arrays import Floats

#: A place in the series of colours, `#rrggbb`, or `line`, `text`, `faint`, `paper` or `land`.
Colour = int | str
#: The width of a text at size 1.
Measure = Callable[[str], float]
LINE_HEIGHT = 1.17


class Strokes(NamedTuple):
    #: Rows of (x1, y1, x2, y2).
    lines: Floats
    colour: Colour = "line"
    #: As a multiple of the figure's line width.
    width: float = 1.0
    dashes: Sequence[float] = ()
    strength: float = 1.0


class Shape(NamedTuple):
    rings: Sequence[Floats]
    fill: Colour
    strength: float = 1.0
    edge: Colour | None = None


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    colour: Colour
    symbol: int = 0


class Text(NamedTuple):
    text: str
    #: The middle of the text's left edge, and its turn about that point in degrees.
    x: float
    y: float
    size: float
    angle: float = 0.0
    colour: Colour = "text"


Mark = Strokes | Shape | Dot | Text


class Handle(NamedTuple):
    """A name that can be dragged: where it is, and the tip that it belongs to."""

    name: str
    text: Text
    width: float
    tip: tuple[float, float]


class Sheet(NamedTuple):
    size: tuple[float, float]
    marks: list[Mark]
    handles: Sequence[Handle] = ()
    #: What had to give way.
    note: str = ""
    #: Where a page may end: at the first of these heights plus any multiple of the second.
    breaks: tuple[float, float] | None = None


class Figure(Protocol):
    @property
    def style(self) -> PageStyle: ...

    def sheet(self, measure: Measure) -> Sheet: ...


def strokes(lines: Iterable[Sequence[float]], colour: Colour = "line", width: float = 1) -> Strokes:
    return Strokes(np.array(list(lines), float).reshape(-1, 4), colour, width)


def box(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def thick(lines: Floats, width: float) -> list[Floats]:
    """A rectangle around each line."""
    start, end = lines[:, :2] @ (1, 1j), lines[:, 2:] @ (1, 1j)
    side = 0.5j * width * np.exp(1j * np.angle(end - start))
    return list(xy(np.column_stack([start + side, end + side, end - side, start - side])))


def xy(z: np.ndarray) -> Floats:
    """Complex numbers as points."""
    return np.stack([z.real, z.imag], axis=-1)


def segments(points: Floats) -> Floats:
    return np.hstack([points[:-1], points[1:]])


def lowered(marks: Iterable[Mark], down: float) -> Iterator[Mark]:
    for mark in marks:
        if isinstance(mark, Strokes):
            yield mark._replace(lines=mark.lines + np.array([0, down, 0, down]))
        elif isinstance(mark, Shape):
            yield mark._replace(rings=[ring + np.array([0, down]) for ring in mark.rings])
        else:
            yield mark._replace(y=mark.y + down)


def heights(mark: Mark, measure: Measure) -> Floats:
    """Those of its extreme points."""
    if isinstance(mark, Strokes):
        return mark.lines[:, 1::2].ravel()
    if isinstance(mark, Shape):
        return np.concatenate([np.empty(0), *(ring[:, 1] for ring in mark.rings)])
    if isinstance(mark, Dot):
        return np.array([mark.y - mark.radius, mark.y + mark.radius])
    rise = measure(mark.text) * mark.size * np.sin(np.radians(mark.angle))
    return mark.y + np.array([min(rise, 0) - 0.6 * mark.size, max(rise, 0) + 0.6 * mark.size])


def band(marks: Iterable[Mark], top: float, bottom: float) -> Iterator[Mark]:
    """What lies between two heights, for one page of several."""
    for mark in marks:
        if isinstance(mark, Strokes):
            ends = mark.lines[:, 1::2]
            within = (ends.max(axis=1) >= top) & (ends.min(axis=1) <= bottom)
            yield mark._replace(lines=mark.lines[within])
        elif isinstance(mark, Shape) or top <= mark.y < bottom:
            yield mark
