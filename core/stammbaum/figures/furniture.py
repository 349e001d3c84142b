"""What explains a figure: its scale, axes, legend and notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from stammbaum.figures.drawing import Axes, Drawing, Key
from stammbaum.figures.frames import Frame, Lettering, round_number, round_places
from stammbaum.figures.marks import (
    Colour,
    Dot,
    Mark,
    Shape,
    Strokes,
    Text,
    box,
    segments,
    strokes,
    xy,
)
from stammbaum.figures.scene import DOT, SMALL, Scene
from stammbaum.model.arrays import Floats, Ints

_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 3), (0.1, 2), (5, 2, 0.1, 2), (1.5, 2))


def symbol(colour: Colour) -> int:
    """Each place in the series has its own. A dot in the paper's colour is a hollow circle."""
    return colour if isinstance(colour, int) else 7 * (colour == "paper")


def dashes(colour: Colour) -> Sequence[float]:
    return _DASHES[symbol(colour) % len(_DASHES)]


def drawn_with(pen: Key, lines: Floats) -> Strokes:
    return Strokes(lines, pen.colour, pen.width, dashes(pen.colour) if pen.kind == "dashes" else ())


def toned(drawing: Drawing, lines: Floats, tones: Ints) -> Iterator[Mark]:
    for tone in np.unique(tones[tones >= 0]).tolist():
        yield drawn_with(drawing.pens[tone], lines[tones == tone])


def centred(text: str, x: float, y: float, lettering: Lettering, share: float = 1) -> Text:
    return Text(text, x - lettering.width(text, share) / 2, y, share * lettering.size)


def framed(about: Axes, frame: Frame, lettering: Lettering) -> Iterator[Mark]:
    left, top, right, bottom = frame.place(np.array(about.box)).tolist()
    line, share = lettering.height, 0.88
    across = {frame.scale[0] * x + frame.shift[0]: text for x, text in about.ticks[0].items()}
    down = {frame.scale[1] * y + frame.shift[1]: text for y, text in about.ticks[1].items()}
    yield Strokes(segments(box(left, top, right, bottom)[[0, 1, 2, 3, 0]]))
    yield strokes([(x, bottom, x, bottom + line / 4) for x in across])
    yield strokes([(left - line / 4, y, left, y) for y in down])
    for x, text in across.items():
        if x + lettering.width(text, share) / 2 < frame.size[0]:
            yield centred(text, x, bottom + 0.85 * line, lettering, share)
    starts = [left - 0.45 * line - lettering.width(text, share) for text in down.values()]
    for x, (y, text) in zip(starts, down.items(), strict=True):
        yield Text(text, x, y, share * lettering.size)
    if about.titles:
        yield centred(about.titles[0], (left + right) / 2, bottom + 2.1 * line, lettering)
        y = (top + bottom + lettering.width(about.titles[1])) / 2
        x = max(min(starts, default=left) - 0.8 * line, 0.55 * line)
        yield Text(about.titles[1], x, y, lettering.size, -90)


def axes(scene: Scene) -> Iterator[Mark]:
    """Round a map or plot, or as rings of equal age in a circular tree."""
    drawing, frame, lettering = scene.drawing, scene.frame, scene.lettering
    if drawing.axes:
        yield from framed(drawing.axes, frame, lettering)
    elif drawing.spokes and drawing.present is not None and drawing.style.scale_bar:
        circle, scale = np.exp(1j * np.linspace(0.11, 2 * np.pi - 0.11, 180)), frame.scale[0]
        for age in round_places(0, 0.9 * drawing.present, 9 * lettering.height / scale):
            radius = drawing.present - age
            yield Strokes(segments(frame.place(xy(circle * radius))), "faint", 0.4)
            x, y = frame.place(np.array([radius, 0]))
            if 0.22 * radius * scale > SMALL * lettering.size:
                text = _age(age, drawing)
                yield centred(text.split()[0], x, y, lettering, SMALL)._replace(text=text)


def _age(age: float, drawing: Drawing) -> str:
    return f"{age:,.10g}" + " years ago" * bool(not age and (drawing.present or 0) > 100)


def scale(drawing: Drawing, frame: Frame, lettering: Lettering, y: float) -> Iterator[Mark]:
    """A bar or a time axis, whose line is at `y`."""
    line, size = lettering.height, lettering.size
    if not (drawing.style.scale_bar and drawing.to_scale) or (drawing.spokes and drawing.present):
        return
    if drawing.present is None:
        length = round_number(0.14 * frame.size[0] / frame.scale[0])
        end, tick, y = line + length * frame.scale[0], 0.2 * size, y + 0.5 * line
        yield strokes([(line, y, end, y), *((x, y - tick, x, y + tick) for x in (line, end))])
        yield Text(f"{length:,.10g}{drawing.unit}", end + 2 * tick, y, size)
        return
    oldest = drawing.bounds[0, 0]
    apart = max(0.2 * frame.size[0], 9 * line) / frame.scale[0]
    ticks = {
        age: (drawing.present - age) * frame.scale[0] + frame.shift[0]
        for age in round_places(0, drawing.present - oldest, apart)
    }
    axis = (oldest * frame.scale[0] + frame.shift[0], y, ticks[0], y)
    yield strokes([axis, *((x, y, x, y + 0.25 * size) for x in ticks.values())])
    for age, x in ticks.items():
        left = max(x - lettering.width(f"{age:,.10g}", 0.88) / 2, 1)
        text = _age(age, drawing)
        left = min(left, frame.size[0] - lettering.width(text, 0.88) - 1)
        yield Text(text, left, y + 0.85 * size, 0.88 * size)


def legend(keys: Sequence[Key], lettering: Lettering, width: float, y: float) -> list[Mark]:
    """In rows that start at `y`."""
    line, x, marks = lettering.height, lettering.height, list[Mark]()
    for key in keys:
        sample = {"title": 0, "dot": 0.8, "area": 1.7}.get(key.kind, 2.2) * line
        if x > line and x + sample + lettering.width(key.text) > width - line / 2:
            x, y = line, y + 1.15 * line
        if key.kind == "dot":
            marks.append(
                Dot(x + 0.25 * line, y, DOT * lettering.size, key.colour, symbol(key.colour))
            )
        elif key.kind == "area":
            marks.append(
                Shape([box(x, y - line / 4, x + 1.3 * line, y + line / 4)], key.colour, 0.3)
            )
        elif sample:
            marks.append(drawn_with(key, np.array([(x, y, x + 1.7 * line, y)])))
        marks.append(Text(key.text, x + sample, y, lettering.size))
        x += sample + lettering.width(key.text) + 0.9 * line
    return marks


def paragraph(
    text: str, lettering: Lettering, width: float, y: float, colour: Colour
) -> list[Mark]:
    rows, line = [""], lettering.height
    for word in text.split():
        longer = f"{rows[-1]} {word}".strip()
        rows[-1:] = (
            [longer] if lettering.width(longer, 0.9) < width - 2 * line else [rows[-1], word]
        )
    size = 0.9 * lettering.size
    return [Text(row, line, y + n * line, size, 0, colour) for n, row in enumerate(rows) if row]


def numbered(names: Sequence[str], lettering: Lettering, width: float, y: float) -> list[Mark]:
    """The key to a figure whose languages have numbers, in columns."""
    line, digits = lettering.height, lettering.width("0" * len(str(len(names))))
    widths = np.array([lettering.width(name) for name in names]) + digits + 0.9 * line
    for rows in range(1, len(names) + 1):
        wide = np.maximum.reduceat(widths, np.arange(0, len(names), rows))
        if wide.sum() < width - line:
            break
    starts, marks = line + np.cumsum([0, *wide]) * ((width - line) / wide.sum()), list[Mark]()
    for place, name in enumerate(names):
        x, down, number = starts[place // rows] + digits, y + place % rows * line, str(place + 1)
        marks.append(Text(number, x - lettering.width(number), down, lettering.size))
        marks.append(Text(name, x + 0.3 * line, down, lettering.size))
    return marks
