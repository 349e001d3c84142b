"""A drawing for print: as wide as asked, with every language named and no name on another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stammbaum.figures import furniture, inking, labels
from stammbaum.figures.drawing import Drawing
from stammbaum.figures.frames import Frame, Lettering, fitted, margins, rim
from stammbaum.figures.marks import Handle, Mark, Measure, Sheet, Text, heights, lowered
from stammbaum.figures.scene import Scene, compose
from stammbaum.figures.style import POINTS_PER_MM, Style
from stammbaum.model.errors import counted

_TALLEST = 235 * POINTS_PER_MM
_EDGE = 2.0
# Beyond these, no search would find every name or number a place beside its tip.
_MOST_BESIDE, _MOST_NUMBERED = 90, 400


class Printed(NamedTuple):
    drawing: Drawing

    @property
    def style(self) -> Style:
        return self.drawing.style

    def sheet(self, measure: Measure) -> Sheet:
        drawing, style = self.drawing, self.style
        count = sum(map(bool, drawing.captions))
        largest = 9 if count < 25 and style.points_wide > 300 else 8 if count < 50 else 7
        sizes = [style.font_size] if style.font_size else [*range(largest, 5, -1), 5.5, 5]
        page = _Page(drawing, measure, sizes)
        if style.names == "numbers":
            return page.with_numbers()
        if drawing.directions is None:
            return page.finished(page.in_rows())
        scene = None if drawing.spokes or count > _MOST_BESIDE else page.beside_tips()
        if drawing.in_circle and (not scene or scene.unnamed):
            scene = page.on_ring()
        if count > _MOST_NUMBERED and not scene:
            scene = page.beside_tips()
        return (
            page.finished(scene)
            if scene and (count > _MOST_NUMBERED or not scene.unnamed)
            else page.with_numbers()
        )


class _Page:
    def __init__(
        self, drawing: Drawing, measure: Measure, sizes: Sequence[float], key: Sequence[str] = ()
    ) -> None:
        self.drawing, self.measure, self.sizes, self.key = drawing, measure, sizes, key
        self.width = drawing.style.points_wide
        self.height = (drawing.style.height or 0) * POINTS_PER_MM

    def _letterings(self, least: float = 0) -> Iterator[tuple[Lettering, float]]:
        """From the largest, each with the height that it leaves for the drawing, or 0 for any."""
        for size in (
            self.sizes[:1] if len(self.sizes) == 1 else (s for s in self.sizes if s >= least)
        ):
            lettering = Lettering.of(self.drawing, size, self.measure)
            frame = fitted(self.drawing, lettering, (self.width, self.width))
            left = self.height - self._footer(frame, lettering, 0)[1] - 2 * _EDGE
            yield lettering, max(left, 6 * size) if self.height else 0

    def with_numbers(self) -> Sheet:
        """Languages are numbered in the order of the drawing, or else of their names."""
        old = self.drawing
        order = [n for n, caption in enumerate(old.captions) if caption]
        if not old.in_circle and old.directions is not None:
            order.sort(key=old.captions.__getitem__)
        numbers = {old.languages[n]: str(place) for place, n in enumerate(order, 1)}
        drawing = replace(old, renamed={**old.renamed, **numbers})
        sizes = [size for size in self.sizes if size <= 6 or len(order) < 60] or self.sizes
        page = _Page(drawing, self.measure, sizes, [old.captions[n] for n in order])
        if drawing.directions is None:
            return page.finished(page.in_rows())
        scene = page.on_ring() if drawing.spokes else page.beside_tips(0)
        return page.finished(page.on_ring() if scene.unnamed and drawing.in_circle else scene)

    def in_rows(self) -> Scene:
        drawing = self.drawing
        for lettering, height in self._letterings(0 if self.height else 6):
            line, kept = lettering.height, margins(drawing, lettering, self.width)
            rows = max(drawing.rows, drawing.beside.rows if drawing.beside else 0) - 1
            least = (rows + 4) * line + kept.head
            wide = kept.right + 1.5 * lettering.widths.max() + 3 * line
            if (
                least <= (height + 2 * line if height else _TALLEST - 6 * line)
                and wide <= self.width
            ):
                break
        airy = (rows * (1.45 if rows < 40 else 1.15) + 4) * line + kept.head
        tall = max(least, height + 2 * line if height else min(airy, _TALLEST - 6 * line))
        self.width = max(self.width, wide)
        return compose(drawing, lettering, fitted(drawing, lettering, (self.width, tall)))

    def beside_tips(self, least: float = 6) -> Scene:
        drawing, extent = self.drawing, np.fmax(np.diff(self.drawing.bounds, axis=0)[0], 1e-9)
        for lettering, height in self._letterings(least):
            tall = self.width * min(extent[1] / extent[0] + 0.25, 1.2)
            frame = fitted(drawing, lettering, (self.width, height or tall))
            first = list[int]()
            for _ in range(1 if len(drawing.tips) > _MOST_NUMBERED else 2 if least else 5):
                scene = compose(drawing, lettering, frame, first, far=not drawing.in_circle)
                # Those that were crowded out get the first choice next time.
                first += set(np.flatnonzero(lettering.widths).tolist()) - {
                    at.language for at in scene.labels
                }
                if not scene.unnamed:
                    return scene
                if scene.unnamed > 2 and lettering.size > self.sizes[-1] + 0.01:
                    break
            if len(scene.tips) > _MOST_NUMBERED:
                break
        return scene

    def on_ring(self) -> Scene:
        drawing = self.drawing
        count = sum(map(bool, drawing.captions)) * (1.04 if drawing.present else 1)
        for lettering, height in self._letterings():
            edge, least = rim(drawing, lettering), labels.ring_radius(count, lettering.height)
            radius = min(self.width, height or self.width) / 2 - edge
            if radius >= max(least, 0.6 * edge):
                break
        radius = max(radius, least, 0.6 * edge)
        self.width = max(self.width, 2 * (radius + edge))
        centre = np.array([self.width / 2, radius + edge])
        middle = drawing.bounds.mean(axis=0)
        points = np.vstack([drawing.outline.reshape(-1, 2), drawing.tips]) - middle
        reach = drawing.bounds[1, 0] if drawing.spokes else np.hypot(*points.T).max() / 0.97
        scale = np.full(2, radius / max(reach, 1e-9))
        frame = Frame((self.width, 2 * centre[1]), scale, centre - middle * scale)
        return compose(drawing, lettering, frame, ring=(centre, radius))

    def _footer(self, frame: Frame, lettering: Lettering, y: float) -> tuple[list[Mark], float]:
        """What stands below the drawing, and where it ends."""
        drawing, marks, line = self.drawing, list[Mark](), lettering.height
        explained = drawing.style.legend

        def add(part: list[Mark]) -> float:
            marks.extend(part)
            return max([y, *(heights(mark, self.measure).max(initial=y) for mark in part)])

        y = add(
            list(
                furniture.scale(
                    drawing, frame, lettering, y + (0.7 if drawing.axes else 0.4) * line
                )
            )
        )
        y = add(furniture.legend(drawing.legend * explained, lettering, self.width, y + line))
        if self.key:
            y = add(furniture.numbered(self.key, lettering, self.width, y + line))
        y = add(
            furniture.paragraph(
                drawing.footnote * explained, lettering, self.width, y + 0.8 * line, "text"
            )
        )
        y = add(furniture.paragraph(drawing.stamp, lettering, self.width, y + 0.8 * line, 1))
        return marks, y

    def finished(self, scene: Scene) -> Sheet:
        drawing, style = scene.drawing, scene.drawing.style
        marks = [*inking.body(scene), *inking.names(scene)]
        reached = np.concatenate([heights(mark, self.measure) for mark in marks])
        footer, bottom = self._footer(scene.frame, scene.lettering, reached.max())
        needed = bottom - reached.min() + 2 * _EDGE
        height = max(needed, self.height)
        down = _EDGE - reached.min() + (height - needed) / 2
        handles = [
            Handle(
                drawing.languages[n],
                Text(drawing.captions[n], x, y + down, scene.lettering.size, angle),
                scene.lettering.widths[n],
                (scene.tips[n, 0], scene.tips[n, 1] + down),
            )
            for n, x, y, angle, _ in scene.labels
        ]
        note = ""
        if self.width > style.points_wide + 0.5 or (self.height and height > self.height + 0.5):
            size = f"{self.width / POINTS_PER_MM:.0f} × {height / POINTS_PER_MM:.0f} mm"
            note = f"To keep its names apart, the figure is larger than asked: {size}."
        if scene.unnamed:
            note += f" There is no room for {counted(scene.unnamed, 'name')}."
        row = scene.frame.scale[1]
        breaks = (
            ((scene.tips[0, 1] + down + row / 2) % row, row) if drawing.directions is None else None
        )
        return Sheet(
            (self.width, height), list(lowered(marks + footer, down)), handles, note.strip(), breaks
        )
