"""Estimates with their intervals, in panels that share a legend."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.figures import furniture
from stammbaum.figures.drawing import Axes, Key
from stammbaum.figures.frames import Frame, Lettering, round_places
from stammbaum.figures.marks import (
    LINE_HEIGHT,
    Dot,
    Mark,
    Measure,
    Sheet,
    Strokes,
    Text,
    heights,
    segments,
)
from stammbaum.figures.style import PageStyle

_PANEL_HEIGHT, _TEXT = 165.0, 7.0


class Panel(NamedTuple):
    title: str
    across: str
    up: str
    #: A text for each place along x. Empty ones get no tick.
    places: Sequence[str]
    #: For each series and place: the value and the ends of its interval.
    series: Mapping[str, Sequence[Sequence[float]]]
    joined: bool = True


class Plot(NamedTuple):
    panels: Sequence[Panel]
    columns: int = 2
    style: PageStyle = PageStyle()

    def sheet(self, measure: Measure) -> Sheet:
        lettering = Lettering(np.empty(0), LINE_HEIGHT * (self.style.font_size or _TEXT), measure)
        width, columns = self.style.points_wide, min(self.columns, len(self.panels))
        names, marks = (
            list(dict.fromkeys(n for panel in self.panels for n in panel.series)),
            list[Mark](),
        )
        for place, panel in enumerate(self.panels):
            row, column = divmod(place, columns)
            corner = np.array([column * width / columns, row * _PANEL_HEIGHT])
            marks += _marks(panel, names, corner, width / columns, lettering)
        keys = [Key("dot", name, n) for n, name in enumerate(names) if name]
        marks += furniture.legend(
            keys, lettering, width, (row + 1) * _PANEL_HEIGHT + lettering.height / 2
        )
        bottom = max(heights(mark, measure).max(initial=0) for mark in marks)
        return Sheet((width, bottom + 3), marks)


def _marks(
    panel: Panel, names: list[str], corner: np.ndarray, width: float, lettering: Lettering
) -> Iterator[Mark]:
    line, values = lettering.height, np.array(list(panel.series.values()), float)
    low, high = min(np.nanmin(values), 0), max(np.nanmax(values), 1e-9)
    high += 0.05 * (high - low)
    start, count = corner + np.array([3.9, 1.6]) * line, len(panel.places)
    extent = np.array([width - 4.6 * line, _PANEL_HEIGHT - 4.9 * line])
    scale = extent / (count, high - low)
    frame = Frame((corner[0] + width, 0), scale, start + scale * (0.5, high))
    ticks = (
        {float(n): text for n, text in enumerate(panel.places) if text},
        {-y: f"{y:g}" for y in round_places(low, high, (high - low) / 3)},
    )
    yield from furniture.framed(
        Axes((-0.5, -high, count - 0.5, -low), ticks, (panel.across, panel.up)), frame, lettering
    )
    yield Text(panel.title, start[0], start[1] - 0.7 * line, lettering.size)
    apart = min((0.4 if panel.joined else 0.7) / len(values), 0.8 * line / scale[0])
    for place, (name, own) in enumerate(zip(panel.series, values, strict=True)):
        known, colour = ~np.isnan(own[:, 0]), names.index(name)
        x = np.flatnonzero(known) + apart * (place - (len(values) - 1) / 2)
        middle, bottom, top = (frame.place(np.column_stack([x, -y])) for y in own[known].T)
        if panel.joined:
            yield Strokes(segments(middle), colour, 0.8)
        yield Strokes(np.hstack([bottom, top]), colour, 1.2)
        radius = lettering.size * (0.26 if count < 30 else 0.15)
        yield from (Dot(a, b, radius, colour, colour) for a, b in middle.tolist())
