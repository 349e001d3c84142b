"""The one routine that paints a scene, on the screen and into files."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from stammbaum.figures.scene import Lettering, Scene
from stammbaum.model.arrays import Floats
from stammbaum_app.render.fonts import figure_font
from stammbaum_app.render.theme import LIGHT, tint

# Text is set at this size and then scaled, since Qt's font sizes are whole numbers.
_SET_AT = 48
_LINE_HEIGHT = 1.17


@dataclass(frozen=True)
class Ink:
    text_size: float
    line_width: float
    line: str = "#000000"
    text: str = "#000000"
    faint: str = "#9a9a9a"
    #: Colours of the dots at the tips, by language.
    dots: Mapping[str, str] = field(default_factory=dict)
    #: Languages that are picked out, and their colour.
    marked: Collection[str] = ()
    mark: str = "#d55e00"
    series: Sequence[str] = LIGHT.series


def lettering(names: Sequence[str], text_size: float) -> Lettering:
    metrics = QFontMetricsF(figure_font(_SET_AT))
    widths = np.array([metrics.horizontalAdvance(name) for name in names])
    return Lettering(widths * text_size / _SET_AT, _LINE_HEIGHT * text_size)


def stroke(
    painter: QPainter,
    lines: Floats,
    colour: str | QColor,
    width: float,
    dashes: Sequence[float] = (),
) -> None:
    pen = QPen(QColor(colour), width)
    if dashes:
        pen.setDashPattern(dashes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.drawLines([QLineF(*line) for line in lines.tolist()])


def paint_lines(painter: QPainter, scene: Scene, ink: Ink) -> None:
    """Everything that does not depend on the selection."""
    leaders = [
        (*scene.tips[label.language], *label.leader) for label in scene.labels if label.leader
    ]
    if leaders:
        stroke(painter, np.array(leaders), ink.faint, 0.7 * ink.line_width, (1, 3))
    crowded = len(scene.lines) > 3 * len(scene.tips) + 400
    drawing, size = scene.drawing, 0.78 * ink.text_size
    stroke(
        painter,
        scene.frame.place(drawing.overlay),
        tint(ink.series[0], 0.08),
        min(ink.line_width, 1),
    )
    bar = min(0.4 * ink.text_size, 0.6 * scene.frame.scale[1])
    for left, y, right, _ in scene.frame.place(drawing.bars).tolist():
        painter.fillRect(QRectF(left, y - bar / 2, right - left, bar), tint(ink.series[0], 0.3))
    stroke(painter, scene.lines, ink.line, ink.line_width * (0.45 if crowded else 1))
    for tone in np.unique(scene.tones[scene.tones >= 0]).tolist():
        colour = ink.series[tone % len(ink.series)]
        stroke(painter, scene.lines[scene.tones == tone], colour, 2.6 * ink.line_width)
    contacts = scene.frame.place(drawing.contacts)
    stroke(painter, contacts, ink.series[1], 1.3 * ink.line_width, (4, 3))
    for number, (x1, y1, x2, y2) in enumerate(contacts.tolist(), 1):
        painter.setBrush(QColor(ink.series[1]))
        for end in ((x1, y1), (x2, y2)):
            painter.drawEllipse(QPointF(*end), *[1.5 * ink.line_width] * 2)
        _write(painter, str(number), (x1 + x2) / 2 + 0.4 * size, (y1 + y2) / 2 - 0.5 * size, size)
    painter.setPen(QColor(ink.text))
    for text, right, y in scene.numbers:
        _write(painter, text, right - lettering([text], size).widths[0], y - 0.36 * size, size)


def paint_names(painter: QPainter, scene: Scene, ink: Ink) -> None:
    names, radius = scene.drawing.languages, 0.24 * ink.text_size
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    in_view = np.flatnonzero(((scene.tips >= 0) & (scene.tips <= scene.frame.size)).all(axis=1))
    for language in in_view.tolist() if ink.dots or ink.marked else ():
        # Marked dots are larger too, so that colour is not the only cue.
        marked = names[language] in ink.marked
        colour = ink.mark if marked else None if ink.marked else ink.dots.get(names[language])
        if colour:
            painter.setBrush(QColor(colour))
            painter.drawEllipse(
                QPointF(*scene.tips[language]), *[radius * (1.45 if marked else 1)] * 2
            )
    for label in scene.labels:
        name = names[label.language]
        painter.setPen(QColor(ink.mark if name in ink.marked else ink.text))
        _write(
            painter,
            scene.drawing.captions[label.language],
            label.x,
            label.y,
            ink.text_size,
            label.angle,
        )


def paint_scale(painter: QPainter, scene: Scene, ink: Ink) -> None:
    if stamp := scene.drawing.stamp:
        painter.setPen(QColor(ink.series[1]))
        _write(painter, stamp, 2, scene.frame.size[1] - 2.4 * scene.lettering.height, ink.text_size)
    if scene.drawing.present is not None:
        _paint_time_axis(painter, scene, ink)
    elif scene.drawing.to_scale:
        length, extent = scene.scale_bar()
        x, tick = scene.lettering.height, 0.2 * ink.text_size
        y = scene.frame.size[1] - x
        bar = [(x, y, x + extent, y), *((end, y - tick, end, y + tick) for end in (x, x + extent))]
        stroke(painter, np.array(bar), ink.line, ink.line_width)
        painter.setPen(QColor(ink.text))
        _write(painter, f"{length:g}", x + extent + 2 * tick, y, ink.text_size)


def _paint_time_axis(painter: QPainter, scene: Scene, ink: Ink) -> None:
    ticks, size = scene.ticks(), 0.85 * ink.text_size
    y, oldest = (
        scene.frame.size[1] - 1.6 * scene.lettering.height,
        scene.frame.place(np.array(scene.drawing.bounds()))[0],
    )
    lines = [(oldest, y, ticks[0][1], y), *((x, y, x, y + 0.3 * size) for _, x in ticks)]
    stroke(painter, np.array(lines), ink.line, ink.line_width)
    painter.setPen(QColor(ink.text))
    for age, x in ticks:
        text = f"{age:,.10g}"
        left = max(x - lettering([text], size).widths[0] / 2, 1)
        unit = " years ago" if not age and (scene.drawing.present or 0) > 100 else ""
        _write(painter, text + unit, left, y + size, size)


def _write(painter: QPainter, text: str, x: float, y: float, size: float, angle: float = 0) -> None:
    """`y` is the middle of the line."""
    whole = size == int(size) and size >= 10
    set_at = int(size) if whole else _SET_AT
    before = painter.transform()
    painter.translate(x, y)
    painter.rotate(angle)
    painter.scale(size / set_at, size / set_at)
    painter.setFont(figure_font(set_at))
    painter.drawText(QPointF(0, 0.34 * set_at), text)
    painter.setTransform(before)
