"""What stands beside the rows of a tree: a matrix, and the other tree of a tanglegram."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from stammbaum.figures import furniture, labels
from stammbaum.figures.drawing import Drawing
from stammbaum.figures.frames import Frame, column_width, level_headings, margins
from stammbaum.figures.marks import Colour, Mark, Shape, Strokes, Text, box, strokes
from stammbaum.figures.scene import Scene
from stammbaum.model.arrays import Floats


def marks(scene: Scene) -> Iterator[Mark]:
    drawing, lettering, width = scene.drawing, scene.lettering, scene.frame.size[0]
    kept, line = margins(drawing, lettering, width), lettering.height
    if drawing.columns or drawing.beside:
        right = width - kept.right - 0.2 * line
        ends = ((at.x + lettering.widths[at.language] + 0.3 * line, at.y) for at in scene.labels)
        guides = strokes(((x, y, right, y) for x, y in ends if x < right), "faint", 0.6)
        yield guides._replace(dashes=(1, 2.5))
    yield from _matrix(scene, width - kept.right)
    if drawing.beside:
        yield from _twin(scene, drawing.beside, width - kept.beside)


def _matrix(scene: Scene, left: float) -> Iterator[Mark]:
    drawing, lettering, half = scene.drawing, scene.lettering, 0.47 * scene.frame.scale[1]
    top = scene.frame.shift[1] - half - 0.2 * lettering.height
    for column in drawing.columns:
        width, texts = column_width(drawing, column, lettering), []
        cells: dict[Colour, list[Floats]] = defaultdict(list)
        for at in scene.labels:
            name, y = drawing.languages[at.language], scene.tips[at.language, 1]
            if name in column.cells and drawing.captions[at.language].startswith(name):
                text, colour = column.cells[name]
                texts.append(furniture.centred(text, left + width / 2, y, lettering, 0.9))
                if colour is not None:
                    cells[colour].append(box(left + 0.3, y - half, left + width - 0.3, y + half))
        yield Shape([ring for rings in cells.values() for ring in rings], "paper")
        yield from (Shape(rings, colour, 0.3) for colour, rings in cells.items())
        yield from texts
        if level_headings(drawing):
            yield furniture.centred(
                column.heading, left + width / 2, top - lettering.height / 3, lettering, 0.9
            )
        else:
            yield Text(column.heading, left + width / 2, top, 0.9 * lettering.size, -90)
        left += width


def _twin(scene: Scene, other: Drawing, left: float) -> Iterator[Mark]:
    """Mirrored, with its rows spread over the same height."""
    drawing, frame, lettering = scene.drawing, scene.frame, scene.lettering
    line, width = lettering.height, frame.size[0]
    widths = np.array([lettering.width(name) for name in other.languages])
    names, root = left + 0.1 * width, width - 0.6 * line
    (low, _), _ = other.bounds
    across = (root - names - widths - 0.7 * line) / np.fmax(other.tips[:, 0] - low, 1e-9)
    row = frame.scale[1] * (drawing.rows - 1) / (other.rows - 1)
    scale = np.array([-max(across.min(), 1e-9), row])
    own = Frame(frame.size, scale, np.array([root - low * scale[0], frame.shift[1]]))
    tips, lines = own.place(other.tips), own.place(other.lines)
    ours = dict(zip(drawing.languages, scene.tips[:, 1].tolist(), strict=True))
    links = ((left, ours[n], names, y) for n, y in zip(other.languages, tips[:, 1], strict=True))
    yield strokes(links, "faint", 0.8)
    yield Strokes(lines[other.tones < 0])
    yield from furniture.toned(other, lines, other.tones)
    in_view = np.flatnonzero((tips[:, 1] >= 0) & (tips[:, 1] <= frame.size[1]))
    guides = []
    for at in labels.in_rows(tips, line, in_view.tolist()):
        x = tips[at.language, 0] - 0.3 * line - widths[at.language]
        guides += [(names, at.y, x - 0.3 * line, at.y)] * bool(x - names > line)
        yield Text(other.languages[at.language], x, at.y, lettering.size)
    yield strokes(guides, "faint", 0.6)._replace(dashes=(1, 2.5))
    y, size = frame.shift[1] - 1.5 * line, 1.15 * lettering.size
    yield Text(drawing.titles[0], line, y, size)
    yield Text(drawing.titles[1], root - lettering.width(drawing.titles[1], 1.15), y, size)
