"""The one routine that paints marks, on the screen and into files."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from stammbaum.figures.marks import Colour, Dot, Mark, Measure, Shape, Strokes, Text, xy
from stammbaum.figures.style import PageStyle
from stammbaum_app.render.fonts import figure_font
from stammbaum_app.render.theme import LIGHT, Theme

# Text is set at this size and then scaled, since Qt's font sizes are whole numbers.
_SET_AT = 48
# Qt keeps Python's lock while it paints, so other threads get a turn after this many lines.
_BATCH = 1000
_PAPER = LIGHT._replace(line="#000000", text="#000000", muted="#8c8c8c", hover="#ecece6")
_GREYS = ("#000000", "#707070", "#383838", "#999999")
# XML cannot hold control characters at all.
_plain = partial(re.compile(r"[\x00-\x1f\ufffe\uffff]").sub, " ")


class Ink(NamedTuple):
    theme: Theme
    line_width: float = 1.0
    font: str = ""
    grey: bool = False
    outlines: bool = False

    @classmethod
    def for_print(cls, style: PageStyle) -> Ink:
        return cls(_PAPER, style.line_width, style.font, style.palette == "grey", style.outlines)

    @property
    def measure(self) -> Measure:
        return partial(_width, self.font)

    def colour(self, colour: Colour, strength: float = 1.0) -> QColor:
        theme = self.theme
        if isinstance(colour, int):
            series = _GREYS if self.grey else theme.series
            colour = series[colour % len(series)]
        named = {"line": theme.line, "text": theme.text, "faint": theme.muted, "land": theme.hover}
        found = QColor({**named, "paper": theme.base}.get(colour, colour))
        if self.grey:
            level = (11 * found.red() + 16 * found.green() + 5 * found.blue()) // 32
            found = QColor(level, level, level)
        found.setAlphaF(strength)
        return found


@lru_cache(50_000)
def _width(font: str, text: str) -> float:
    return QFontMetricsF(figure_font(_SET_AT, font)).horizontalAdvance(_plain(text)) / _SET_AT


def paint(painter: QPainter, marks: Iterable[Mark], ink: Ink) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        if isinstance(mark, Text):
            _write(painter, mark, ink)
        elif isinstance(mark, Dot):
            _dot(painter, mark, ink)
        elif isinstance(mark, Strokes):
            _stroke(painter, mark, ink)
        elif len(mark.rings):
            _fill(painter, mark, ink)


def _stroke(painter: QPainter, mark: Strokes, ink: Ink) -> None:
    pen = QPen(ink.colour(mark.colour, mark.strength), mark.width * ink.line_width)
    if mark.dashes:
        pen.setDashPattern(mark.dashes)
    if ink.theme is _PAPER or mark.width > 1:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    lines = mark.lines[(mark.lines[:, :2] != mark.lines[:, 2:]).any(axis=1)]
    for start in range(0, len(lines), _BATCH):
        painter.setPen(pen)
        painter.drawLines([QLineF(*line) for line in lines[start : start + _BATCH].tolist()])


def _polygon(ring: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in ring.tolist()])


def _fill(painter: QPainter, mark: Shape, ink: Ink) -> None:
    path = QPainterPath()
    # Rings with an edge are coasts and their lakes. The others add up to one area.
    path.setFillRule(Qt.FillRule.WindingFill if mark.edge is None else Qt.FillRule.OddEvenFill)
    for ring in mark.rings:
        path.addPolygon(_polygon(ring))
        path.closeSubpath()
    painter.setPen(Qt.PenStyle.NoPen)
    if mark.edge is not None:
        pen = QPen(ink.colour(mark.edge), ink.line_width * (1 if mark.edge == "line" else 0.45))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
    painter.setBrush(ink.colour(mark.fill, mark.strength))
    painter.drawPath(path)
    painter.setBrush(Qt.BrushStyle.NoBrush)


@cache
def _symbol(number: int) -> QPainterPath:
    """A circle, square, triangle, diamond, upturned triangle, star and cross, alike in weight."""
    path = QPainterPath()
    corners, turn, radii = (
        (0, 0, (1,)),
        (4, 0.25, (1.25,)),
        (3, 0, (1.4,)),
        (4, 0, (1.3,)),
        (3, 1, (1.4,)),
        (10, 0, (1.5, 0.7)),
        (8, 0.25, (1.5, 0.55)),
    )[number]
    if corners:
        angles = np.pi * (2 * np.arange(corners) / corners + turn - 0.5)
        path.addPolygon(_polygon(xy(np.resize(radii, corners) * np.exp(1j * angles))))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), 1, 1)
    return path


def _dot(painter: QPainter, mark: Dot, ink: Ink) -> None:
    before, (lap, number) = painter.transform(), divmod(mark.symbol, 7)
    painter.translate(mark.x, mark.y)
    painter.scale(*[mark.radius * (0.85 if lap % 2 else 1)] * 2)
    edge = ink.colour("faint" if mark.colour == "paper" else mark.colour)
    painter.setPen(QPen(edge, 0.45) if lap % 2 else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(ink.colour("paper" if lap % 2 else mark.colour))
    painter.drawPath(_symbol(number))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setTransform(before)


def _write(painter: QPainter, mark: Text, ink: Ink) -> None:
    whole = abs(mark.size - round(mark.size)) < 1e-6 and mark.size >= 10
    set_at, before = round(mark.size) if whole else _SET_AT, painter.transform()
    font, start = figure_font(set_at, ink.font), QPointF(0, 0.34 * set_at)
    painter.translate(mark.x, mark.y)
    painter.rotate(mark.angle)
    painter.scale(*[1 if whole else mark.size / set_at] * 2)
    if ink.outlines:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addText(start, font, _plain(mark.text))
        painter.fillPath(path, ink.colour(mark.colour))
    else:
        painter.setPen(ink.colour(mark.colour))
        painter.setFont(font)
        painter.drawText(start, _plain(mark.text))
    painter.setTransform(before)
