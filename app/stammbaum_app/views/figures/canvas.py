"""A drawing on the screen. pyqtgraph pans and zooms; `render.paint` draws."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar

from stammbaum.figures import scene as scenes
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.scene import Frame, Scene
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.render import paint, theme

_REACH = 6
_ARROWS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    split_clicked = Signal(int)
    contact_clicked = Signal(int)
    #: A split, or NO_SPLIT, and a language's place in the drawing, or None.
    hovered = Signal(int, object)
    composed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        self.drawing: Drawing | None = None
        super().__init__(background=None)
        self._scroll = QScrollBar(Qt.Orientation.Vertical, self)
        self.setAccessibleName("Figure")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setMinimumSize(240, 160)
        self.box = pg.ViewBox(enableMenu=False, invertY=True, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.shown: Scene | None = None
        self.selected = self._hovered = NO_SPLIT
        self._contact: int | None = None
        self._ink = paint.Ink(12, 1.0)
        self._marked: Collection[str] = ()
        self._colour = 0
        self._groups: Mapping[str, int | str] = {}
        self._picture = QPixmap()
        self._jobs = jobs
        #: Until the user moves it, the drawing follows the size of the window.
        self._is_home = True
        self._press = QPointF()
        self._settle = QTimer(self, singleShot=True, interval=70)
        self._settle.timeout.connect(self._compose)
        self._scroll.hide()
        self._scroll.actionTriggered.connect(self._on_scroll)
        self.box.sigRangeChangedManually.connect(self._moved)

    def show_drawing(self, drawing: Drawing) -> None:
        """A drawing of the same kind takes the old one's place, so a refresh does not jump."""
        same_kind = self.drawing and (self.drawing.directions is None) == (
            drawing.directions is None
        )
        self.drawing, self.selected, self._hovered = drawing, NO_SPLIT, NO_SPLIT
        self._ink = replace(self._ink, text_size=13 if len(drawing.languages) < 25 else 11)
        self._lettering = paint.lettering(drawing.captions, self._ink.text_size)
        self.box.setMouseEnabled(x=drawing.directions is not None, y=True)
        self._compose() if same_kind and not self._is_home else self.go_home()

    def decorate(
        self, marked: Collection[str], colour: int, groups: Mapping[str, int | str]
    ) -> None:
        """A language's dot has a colour of its own, or a place in the theme's series."""
        self._marked, self._colour, self._groups = marked, colour, groups
        self.viewport().update()
        if self.shown and self.shown.unnamed:
            # Marked languages have first claim to a name, once the keystrokes pause.
            self._settle.start(250)

    def select(self, split: int, contact: int | None = None) -> None:
        self.selected, self._contact = split, contact
        self.viewport().update()

    def frame(self) -> Frame:
        size = self._size()
        low, high = np.array(self.box.viewRange()).T
        scale = np.array(size) / (high - low)
        return Frame(size, scale, -low * scale)

    def _size(self) -> tuple[float, float]:
        return max(self.viewport().width(), 100), max(self.viewport().height(), 100)

    def _set_frame(self, frame: Frame) -> None:
        low, high = -frame.shift / frame.scale, (frame.size - frame.shift) / frame.scale
        self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)

    def go_home(self, *, whole: bool = False) -> None:
        """Show it all or, for a tall tree unless `whole`, its top at a size that can be read."""
        if self.drawing:
            frame, line = (
                scenes.fitted(self.drawing, self._lettering, self._size()),
                self._lettering.height,
            )
            if self.drawing.directions is None and frame.scale[1] < line and not whole:
                frame = Frame(
                    frame.size,
                    np.array([frame.scale[0], 1.15 * line]),
                    np.array([frame.shift[0], line]),
                )
            self._set_frame(frame)
            self._is_home = not whole or self.drawing.directions is not None
            self._compose()

    def zoom(self, factor: float) -> None:
        if self.drawing:
            self.box.scaleBy((1 if self.drawing.directions is None else 1 / factor, 1 / factor))
            self._moved()

    def bring_into_view(self, language: int) -> None:
        assert self.drawing
        frame = self.frame()
        tip = frame.place(self.drawing.tips[language])
        if not ((tip > 0) & (tip < frame.size)).all():
            self._pan(*(np.array(frame.size) / 2 - tip))

    def _pan(self, right: float, down: float) -> None:
        if self.drawing:
            frame = self.frame()
            self._set_frame(
                frame._replace(
                    shift=frame.shift
                    + np.array([right * (self.drawing.directions is not None), down])
                )
            )
            self._moved()

    def _on_scroll(self) -> None:
        self._pan(0, self._scroll.value() - self._scroll.sliderPosition())

    def _moved(self, *_: object) -> None:
        self._is_home = False
        if self.drawing:
            self._set_frame(scenes.kept_in_sight(self.drawing, self._lettering, self.frame()))
        if self._is_light():
            self._compose()
        else:
            # A large drawing moves as a picture, and is painted afresh when it comes to rest.
            self._settle.start(70)
            self.viewport().update()

    def _current_ink(self) -> paint.Ink:
        colours = theme.current()
        dots = {
            name: theme.series(n) if isinstance(n, int) else n for name, n in self._groups.items()
        }
        mark = theme.series(self._colour)
        return replace(
            self._ink,
            line=colours.line,
            text=colours.text,
            faint=colours.muted,
            dots=dots,
            marked=self._marked,
            mark=mark,
            series=colours.series,
        )

    def _compose(self) -> None:
        if not self.drawing:
            return
        first = [place for place, name in enumerate(self.drawing.languages) if name in self._marked]
        compose = partial(scenes.compose, self.drawing, self._lettering, self.frame(), first)
        if self._is_light():
            self._jobs.cancel(self)
            self._adopt(compose())
        else:
            self._jobs.start(self, "", lambda _: compose(), self._adopt)

    def _is_light(self) -> bool:
        """Whether the labels can be placed between two frames."""
        drawing = self.drawing
        return not drawing or len(drawing.languages) < (2000 if drawing.directions is None else 25)

    def _adopt(self, scene: Scene) -> None:
        self.shown, frame, drawing = scene, scene.frame, scene.drawing
        self._picture = QPixmap(self.viewport().size() * self.devicePixelRatioF())
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._picture.fill(QColor(theme.current().base))
        with QPainter(self._picture) as painter:
            paint.paint_lines(painter, self.shown, self._current_ink())
        line = self._lettering.height
        hidden = round((len(drawing.languages) - 1) * frame.scale[1] + 4 * line - frame.size[1])
        self._scroll.setGeometry(self.width() - 11, 0, 11, self.height())
        self._scroll.setVisible(drawing.directions is None and hidden > 1)
        self._scroll.setRange(0, min(max(hidden, 0), 2**30))
        self._scroll.setPageStep(int(frame.size[1]))
        self._scroll.setValue(int(np.clip(line - frame.shift[1], 0, 2**30)))
        self.viewport().update()
        self.composed.emit()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        colours, scene = theme.current(), self.shown
        painter.fillRect(self.viewport().rect(), QColor(colours.base))
        if scene:
            frame, ink = self.frame(), self._current_ink()
            stretch = frame.scale / scene.frame.scale
            painter.translate(*(frame.shift - stretch * scene.frame.shift).round(3))
            painter.scale(*stretch.round(6))
            painter.drawPixmap(0, 0, self._picture)
            for split, width, strength in ((self._hovered, 2.5, 0.55), (self.selected, 3, 1.0)):
                lines = (
                    scene.lines[scene.line_split == split]
                    if split != NO_SPLIT and scene.drawing is self.drawing
                    else scene.lines[:0]
                )
                paint.stroke(
                    painter,
                    lines,
                    theme.tint(colours.series[1], strength),
                    width if len(lines) < 12 else 1.5,
                )
            if self._contact is not None:
                chosen = scene.frame.place(
                    scene.drawing.contacts[self._contact : self._contact + 1]
                )
                paint.stroke(painter, chosen, colours.series[1], 3)
            paint.paint_names(painter, scene, ink)
            painter.resetTransform()
            if scene.drawing.directions is None:
                line = self._lettering.height
                painter.fillRect(
                    QRectF(0, frame.size[1] - 1.8 * line, frame.size[0], 2 * line),
                    QColor(colours.base),
                )
            paint.paint_scale(painter, replace(scene, frame=frame), ink)
        painter.restore()

    def _under(self, event: QMouseEvent) -> tuple[int, int | None]:
        if not self.shown or self.shown.drawing is not self.drawing:
            return NO_SPLIT, None
        x, y = event.position().x(), event.position().y()
        language = self.shown.language_at(x, y, _REACH - 2)
        if language is None:
            return self.shown.split_at(x, y, _REACH), None
        return self.shown.drawing.split_of(
            frozenset([self.shown.drawing.languages[language]])
        ), language

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position() - self._press).manhattanLength() < 5:
            x, y = event.position().x(), event.position().y()
            contact = self.shown.contact_at(x, y, _REACH) if self.shown else None
            if contact is None:
                self.split_clicked.emit(self._under(event)[0])
            else:
                self.contact_clicked.emit(contact)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._hover(*self._under(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(NO_SPLIT, None)

    def _hover(self, split: int, language: int | None) -> None:
        if split != self._hovered:
            self._hovered = split
            self.viewport().setCursor(
                Qt.CursorShape.ArrowCursor
                if split == NO_SPLIT
                else Qt.CursorShape.PointingHandCursor
            )
            self.viewport().update()
        self.hovered.emit(split, language)

    def wheelEvent(self, event: QWheelEvent) -> None:
        zooming = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.drawing and self.drawing.directions is None and not zooming:
            self._pan(0, event.pixelDelta().y() or event.angleDelta().y() / 2)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(event.key()):  # type: ignore[call-overload]
            self._pan(40 * step[0], 40 * step[1])
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.drawing:
            fitted = scenes.fitted(self.drawing, self._lettering, self._size())
            if self._is_home or not self.shown:
                self.go_home()
                return
            kept = self.shown.frame._replace(size=fitted.size)
            if self.drawing.directions is None:
                kept = Frame(
                    kept.size,
                    np.array([fitted.scale[0], kept.scale[1]]),
                    np.array([fitted.shift[0], kept.shift[1]]),
                )
            self._set_frame(kept)
            self._compose()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.drawing:
            self._settle.start(0)
