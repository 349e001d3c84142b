"""Text, tags and sound boxes for table cells. Setting text is slow, so each is set only once."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPixmap, QStaticText
from PySide6.QtWidgets import QApplication

from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font

SOUND_WIDTH = 23
_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_KEPT = 8192


class Type(NamedTuple):
    """A font. Without `pixels`, it is the application's."""

    pixels: int = 0
    for_words: bool = False
    bold: bool = False
    struck: bool = False


PLAIN, SMALL, WORD, SMALL_WORD = Type(), Type(11), Type(15, True), Type(14, True)
colour_of = cache(QColor)


@cache
def _font(kind: Type) -> tuple[QFont, QFontMetricsF]:
    font = QFont(word_font(kind.pixels) if kind.for_words else QApplication.font())
    if kind.pixels:
        font.setPixelSize(kind.pixels)
    font.setBold(kind.bold)
    font.setStrikeOut(kind.struck)
    return font, QFontMetricsF(font)


@lru_cache(_KEPT)
def _set(text: str, kind: Type, room: int) -> tuple[QStaticText, float, float]:
    metrics, text = _font(kind)[1], " ".join(text[:300].split("\n"))
    if (width := metrics.horizontalAdvance(text)) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        width = metrics.horizontalAdvance(text)
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(font=_font(kind)[0])
    return line, width, line.size().height()


def write(painter: QPainter, area: QRectF, text: str, kind: Type, colour: str) -> float:
    """Draw at the left of `area`, cut short if need be, and return the width used."""
    if not text:
        return 0
    line, width, tall = _set(text, kind, int(area.width()))
    painter.setFont(_font(kind)[0])
    painter.setPen(colour_of(colour))
    painter.drawStaticText(QPointF(area.left(), area.center().y() - tall / 2), line)
    return width


def _blank(width: int, height: int, ratio: float) -> QPixmap:
    picture = QPixmap(round(width * ratio), round(height * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


@lru_cache(_KEPT)
def _badge(text: str, fill: str | None, edge: str, ink: str, ratio: float) -> tuple[QPixmap, int]:
    font, metrics = _font(SMALL._replace(bold=bool(fill)))
    width = int(max(18.0, metrics.horizontalAdvance(text) + 9))
    picture, box = _blank(width + 1, 18, ratio), QRectF(0.5, 0.5, width, 17)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(fill or edge))
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 4, 4)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.drawText(box, _CENTRE, text)
    return picture, width


def badge(painter: QPainter, area: QRectF, text: str, ink: str, fill: str | None = None) -> None:
    """A filled or outlined tag at the left of `area`, which then begins after it."""
    ratio = painter.device().devicePixelRatioF()
    picture, width = _badge(text, fill, theme.current().edge, ink, ratio)
    painter.drawPixmap(int(area.left()), int(area.center().y()) - 9, picture)
    area.setLeft(area.left() + width + 4)


@lru_cache(_KEPT)
def sound_box(text: str, fill: str | None, ink: str, height: int, ratio: float) -> QPixmap:
    """All have one width, which keeps aligned sounds in their columns."""
    font, metrics = _font(SMALL_WORD)
    picture = _blank(SOUND_WIDTH, height, ratio)
    with QPainter(picture) as painter:
        if fill:
            painter.fillRect(0, 3, SOUND_WIDTH - 1, height - 6, theme.tint(fill, 0.13))
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.translate((SOUND_WIDTH - 1) / 2, height / 2)
        painter.scale(min(1.0, 21 / max(metrics.horizontalAdvance(text), 1)), 1)
        painter.drawText(QRectF(-100, -20, 200, 40), _CENTRE, text)
    return picture
