"""A scene as marks."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from stammbaum.figures import asides, furniture, shading
from stammbaum.figures.marks import Colour, Dot, Mark, Shape, Strokes, Text, strokes, thick, xy
from stammbaum.figures.scene import DOT, SMALL, Scene


def body(scene: Scene) -> Iterator[Mark]:
    """Everything that does not depend on the selection."""
    drawing, frame, size = scene.drawing, scene.frame, scene.lettering.size
    yield from shading.marks(scene)
    for area in drawing.areas:
        yield area._replace(rings=[frame.place(ring) for ring in area.rings])
    yield from furniture.axes(scene)
    leaders = ((*scene.tips[at.language], *at.leader) for at in scene.labels if at.leader)
    yield strokes(leaders, "faint", 0.6)._replace(dashes=() if drawing.axes else (1, 2.5))
    yield Strokes(frame.place(drawing.overlay), 0, 0.9, strength=0.08)
    row = frame.scale[1] if drawing.directions is None else size
    yield Shape(thick(frame.place(drawing.bars), min(0.4 * size, 0.6 * row)), 0, 0.3)
    crowded = len(scene.lines) > 3 * len(scene.tips) + 400 and not drawing.spokes
    tones = drawing.tones[scene.shown] if len(drawing.tones) else np.full(len(scene.lines), -1)
    yield Strokes(scene.lines[tones < 0], width=0.45 if crowded else 1)
    yield from furniture.toned(drawing, scene.lines, tones)
    start, end = (frame.place(drawing.arrows).reshape(-1, 2, 2) @ (1, 1j)).T
    head = (
        size
        * np.exp(1j * np.angle(end - start))[:, None]
        * np.array([0.27, 0.87 + 0.2j, 0.87 - 0.2j])
    )
    yield Shape(list(xy(end[:, None] - head)), "line")
    contacts = frame.place(drawing.contacts)
    yield Strokes(contacts, 1, 1.3, furniture.dashes(1))
    for number, (x1, y1, x2, y2) in enumerate(contacts.tolist(), 1):
        yield from (Dot(*end, 0.13 * size, 1) for end in ((x1, y1), (x2, y2)))
        x, y = (x1 + x2) / 2 + 0.3 * size, (y1 + y2) / 2 - 0.4 * size
        yield Text(str(number), x, y, SMALL * size, colour=1)
    yield from (Dot(x, y, 0.14 * size, "faint") for x, y in frame.place(drawing.points).tolist())
    yield from scene.numbers
    if drawing.directions is None:
        yield from asides.marks(scene)


def names(scene: Scene, marked: Collection[str] = (), colour: Colour = 1) -> Iterator[Mark]:
    """With the dots at the tips. Marked ones are larger too, so colour is not the only cue."""
    drawing, size = scene.drawing, scene.lettering.size
    in_view = np.flatnonzero(((scene.tips >= 0) & (scene.tips <= scene.frame.size)).all(axis=1))
    dots = [(drawing.languages[n], scene.tips[n, 0], scene.tips[n, 1]) for n in in_view.tolist()]
    for name, x, y in dots:
        if name in drawing.dots and name not in marked and (drawing.axes or not marked):
            own = drawing.dots[name]
            yield Dot(x, y, DOT * size, "faint" if marked else own, furniture.symbol(own))
    yield from (Dot(x, y, 1.45 * DOT * size, colour) for name, x, y in dots if name in marked)
    for language, x, y, angle, _ in scene.labels:
        ink = colour if drawing.languages[language] in marked else "text"
        yield Text(drawing.captions[language], x, y, size, angle, ink)
