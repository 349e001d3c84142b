"""A figure as it will be printed. Its names can be dragged."""

from __future__ import annotations

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from stammbaum.figures.labels import covers
from stammbaum.figures.marks import LINE_HEIGHT, Figure, Handle, Sheet
from stammbaum_app.render.export import largest_scale, picture
from stammbaum_app.render.paint import Ink, paint
from stammbaum_app.render.sheets import sheet_of


def pictured(figure: Figure, width: float, ratio: float) -> tuple[Sheet, Ink, QImage]:
    """For a worker thread."""
    sheet, ink = sheet_of(figure)
    scale = min(width * ratio / sheet.size[0], largest_scale(sheet) / 2)
    image = picture(sheet, ink, scale)
    image.setDevicePixelRatio(ratio)
    return sheet, ink, image


class Paper(QWidget):
    #: A name, and where it now is from its tip, in lines of text. No place gives it back.
    name_moved = Signal(str, object)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.setAccessibleName("Preview")
        self.sheet: Sheet | None = None
        self.image = QImage()
        self._held: Handle | None = None
        self._press = self._now = QPointF()

    def scrolled(self) -> QScrollArea:
        area = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        area.setAccessibleName("Preview")
        area.setWidget(self)
        return area

    def show_picture(self, made: tuple[Sheet, Ink, QImage]) -> None:
        self.sheet, self._ink, self.image = made
        self.setFixedSize(self.image.deviceIndependentSize().toSize())
        self.update()

    @property
    def scale(self) -> float:
        return self.width() / self.sheet.size[0] if self.sheet else 1.0

    def _handle_at(self, event: QMouseEvent) -> Handle | None:
        at = event.position() / self.scale
        handles = self.sheet.handles if self.sheet else ()
        return next(
            (h for h in handles if covers(h.text, h.width, h.text.size, at.x(), at.y())), None
        )

    def _dropped(self, held: Handle) -> tuple[float, float]:
        """A slanted name is laid level round its middle."""
        moved, turn = (self._now - self._press) / self.scale, math.radians(held.text.angle)
        return (
            held.text.x + moved.x() + (math.cos(turn) - 1) * held.width / 2,
            held.text.y + moved.y() + math.sin(turn) * held.width / 2,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(QRectF(self.rect()), self.image)
            if self._held and self._now != self._press:
                painter.scale(self.scale, self.scale)
                x, y = self._dropped(self._held)
                paint(painter, [self._held.text._replace(x=x, y=y, angle=0, colour=1)], self._ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._handle_at(event)
        self._press = self._now = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = Qt.CursorShape
        self.setCursor(shape.OpenHandCursor if self._handle_at(event) else shape.ArrowCursor)
        if self._held:
            self._now = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held, self._now = self._held, None, event.position()
        if held and self.sheet and (self._now - self._press).manhattanLength() > 3:
            (x, y), line = self._dropped(held), LINE_HEIGHT * held.text.size
            x = min(max(x, 1), self.sheet.size[0] - held.width - 1)
            self.name_moved.emit(held.name, ((x - held.tip[0]) / line, (y - held.tip[1]) / line))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if handle := self._handle_at(event):
            self.name_moved.emit(handle.name, None)
