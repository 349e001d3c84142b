"""A drawing on the screen. pyqtgraph pans and zooms; `render.paint` draws."""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import takewhile

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar

from stammbaum.figures import frames, furniture, inking
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.frames import Frame, Lettering
from stammbaum.figures.marks import Mark, Strokes, Text, lowered
from stammbaum.figures.scene import Scene, compose
from stammbaum.model.arrays import Floats
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.render import theme
from stammbaum_app.render.paint import Ink, paint

_REACH = 6
_ARROWS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}

_BAR_WIDTH = 11


def _kind(drawing: Drawing) -> tuple[object, ...]:
    style = drawing.style
    return drawing.directions is None, drawing.spokes, style.lengths, style.beside


def _composed(
    drawing: Drawing,
    lettering: Lettering,
    frame: Frame,
    first: Sequence[int],
    ink: Ink,
    ratio: float,
) -> tuple[Scene, QImage]:
    scene = compose(drawing, lettering, frame, first)
    width, height = (math.ceil(side * ratio) for side in frame.size)
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(ratio)
    picture.fill(ink.colour("paper"))
    with QPainter(picture) as painter:
        paint(painter, inking.body(scene), ink)
    return scene, picture


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    split_clicked = Signal(int)
    contact_clicked = Signal(int)
    #: A split, or NO_SPLIT, and a language's place in the drawing, or None.
    hovered = Signal(int, object)
    language_clicked = Signal(int)
    #: The degrees by which the selected split has been dragged round, and whether it was let go.
    split_turned = Signal(float, bool)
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
        self.turns_splits = False
        self._pivot: complex | None = None
        self._marked: Collection[str] = ()
        self._colour = 0
        self._picture, self._footer, self._foot = QImage(), list[Mark](), 0.0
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
        same_kind = self.drawing and _kind(self.drawing) == _kind(drawing)
        self.drawing, self.selected, self._hovered = drawing, NO_SPLIT, NO_SPLIT
        size = 13 if len(drawing.languages) < 25 else 11
        self._lettering = Lettering.of(drawing, size, self._ink().measure)
        self._write_footer()
        self.box.setMouseEnabled(x=drawing.directions is not None, y=True)
        self._compose() if same_kind and not self._is_home else self.go_home()

    def _write_footer(self) -> None:
        """The legend, where it leaves the drawing enough room, and any warning."""
        assert self.drawing
        lettering, width, line = self._lettering, self._size()[0], self._lettering.height
        keys = [k for k in self.drawing.legend if k.kind != "dot" or self.drawing.axes]
        legend = furniture.legend(keys * self.drawing.style.legend, lettering, width, 0.7 * line)
        used = max((mark.y for mark in legend if isinstance(mark, Text)), default=-0.5 * line)
        if used > self.viewport().height() / 5:
            legend, used = [], -0.5 * line
        self._footer = legend + furniture.paragraph(
            self.drawing.stamp, lettering, width, used + 1.1 * line, 1
        )
        self._foot = max(
            (m.y + 0.7 * line for m in self._footer if isinstance(m, Text)), default=0.0
        )

    def decorate(self, marked: Collection[str], colour: int) -> None:
        self._marked, self._colour = marked, colour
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
        scale = self._whole(size) / (high - low)
        return Frame(size, scale, -low * scale)

    def _size(self) -> tuple[float, float]:
        whole = self.viewport().size()
        return max(whole.width() - _BAR_WIDTH, 100), max(whole.height() - self._foot, 100)

    def _whole(self, size: tuple[float, float]) -> Floats:
        return np.array([size[0] + _BAR_WIDTH, size[1] + self._foot])

    def _set_frame(self, frame: Frame) -> None:
        low, high = (
            -frame.shift / frame.scale,
            (self._whole(frame.size) - frame.shift) / frame.scale,
        )
        self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)

    def go_home(self, *, whole: bool = False) -> None:
        """Show it all or, for a tall tree unless `whole`, its top at a size that can be read."""
        if self.drawing:
            frame, line = (
                frames.fitted(self.drawing, self._lettering, self._size()),
                self._lettering.height,
            )
            if self.drawing.directions is None and frame.scale[1] < line and not whole:
                frame = Frame(
                    frame.size,
                    np.array([frame.scale[0], 1.15 * line]),
                    np.array([frame.shift[0], 1e9]),
                )
                frame = frames.kept_in_sight(self.drawing, self._lettering, frame)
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
            self._set_frame(frames.kept_in_sight(self.drawing, self._lettering, self.frame()))
        if self._is_light():
            self._compose()
        else:
            # A large drawing moves as a picture, and is painted afresh when it comes to rest.
            self._settle.start(70)
            self.viewport().update()

    def _ink(self) -> Ink:
        return Ink(theme.current())

    def _compose(self) -> None:
        if not self.drawing:
            return
        first = [place for place, name in enumerate(self.drawing.languages) if name in self._marked]
        work = partial(
            _composed,
            self.drawing,
            self._lettering,
            self.frame(),
            first,
            self._ink(),
            self.devicePixelRatioF(),
        )
        if self._is_light():
            self._jobs.cancel(self)
            self._adopt(work())
        else:
            self._jobs.start(self, "", lambda _: work(), self._adopt)

    def _is_light(self) -> bool:
        """Whether the labels can be placed between two frames."""
        drawing = self.drawing
        if not drawing or drawing.axes or len(drawing.overlay):
            return not drawing
        if drawing.directions is None:
            return self._size()[1] / self.frame().scale[1] < 120 and len(drawing.lines) < 20_000
        return len(drawing.languages) < 25 and len(drawing.lines) < 1000

    def _adopt(self, made: tuple[Scene, QImage]) -> None:
        self.shown, self._picture = made
        frame, drawing = self.shown.frame, self.shown.drawing
        line = self._lettering.height
        top = line + frames.margins(drawing, self.shown.lettering, frame.size[0]).head
        hidden = round((drawing.rows - 1) * frame.scale[1] + top + 3 * line - frame.size[1])
        self._scroll.setGeometry(self.width() - _BAR_WIDTH, 0, _BAR_WIDTH, self.height())
        self._scroll.setVisible(drawing.directions is None and hidden > 1)
        self._scroll.setRange(0, min(max(hidden, 0), 2**30))
        self._scroll.setPageStep(int(frame.size[1]))
        self._scroll.setValue(int(np.clip(top - frame.shift[1], 0, 2**30)))
        self.viewport().update()
        self.composed.emit()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        colours, scene = theme.current(), self.shown
        painter.fillRect(self.viewport().rect(), QColor(colours.base))
        if scene:
            frame, ink, line = self.frame(), self._ink(), self._lettering.height
            stretch = frame.scale / scene.frame.scale
            painter.translate(*(frame.shift - stretch * scene.frame.shift).round(3))
            painter.scale(*stretch.round(6))
            painter.drawImage(0, 0, self._picture)
            paint(painter, self._picked_out(scene), ink)
            paint(painter, inking.names(scene, self._marked, self._colour), ink)
            painter.resetTransform()
            top = frame.size[1] - 1.9 * line * (scene.drawing.directions is None)
            painter.fillRect(QRectF(0, top, frame.size[0], self.height()), QColor(colours.base))
            y = frame.size[1] - (1.1 if scene.drawing.present is None else 1.6) * line
            paint(painter, furniture.scale(scene.drawing, frame, self._lettering, y), ink)
            paint(painter, lowered(self._footer, frame.size[1]), ink)
        painter.restore()

    def _picked_out(self, scene: Scene) -> Iterator[Mark]:
        for split, width, strength in ((self._hovered, 2.5, 0.55), (self.selected, 3, 1.0)):
            if split != NO_SPLIT and scene.drawing is self.drawing:
                lines = scene.lines[scene.line_split == split]
                thin = len(lines) > 12 and not scene.drawing.spokes
                yield Strokes(lines, 1, 1.5 if thin else width, strength=strength)
        if self._contact is not None:
            yield Strokes(scene.frame.place(scene.drawing.contacts[self._contact :][:1]), 1, 3)

    def _under(self, event: QMouseEvent) -> tuple[int, int | None]:
        if not self.shown or self.shown.drawing is not self.drawing:
            return NO_SPLIT, None
        x, y = event.position().x(), event.position().y()
        language = self.shown.language_at(x, y, _REACH - 2)
        if language is None:
            return self.shown.split_at(x, y, _REACH), None
        drawing = self.shown.drawing
        # The name of a collapsed group stands for the hidden ones after it too.
        hidden = takewhile(
            lambda n: not drawing.captions[n], range(language + 1, len(drawing.tips))
        )
        others = list(hidden) if drawing.captions[language] else []
        return drawing.split_of(
            frozenset(drawing.languages[n] for n in (language, *others))
        ), language

    def _turn(self, event: QMouseEvent) -> float:
        assert self._pivot is not None
        start, now = (complex(p.x(), p.y()) - self._pivot for p in (self._press, event.position()))
        return math.degrees(cmath.phase(now * start.conjugate()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press, scene = event.position(), self.shown
        if (
            scene
            and self.turns_splits
            and self._under(event) == (self.selected, None) != (NO_SPLIT, None)
        ):
            # The selected split turns about the end of this edge that is nearer the middle.
            line = scene.line_at(self._press.x(), self._press.y(), _REACH)
            ends, middle = (
                scene.lines[line].reshape(2, 2) @ (1, 1j),
                scene.tips.mean(axis=0) @ (1, 1j),
            )
            self._pivot = complex(ends[abs(ends - middle).argmin()])
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged = (event.position() - self._press).manhattanLength() >= 5
        if self._pivot is None:
            super().mouseReleaseEvent(event)
        elif dragged:
            self.split_turned.emit(self._turn(event), True)
        self._pivot = None
        if dragged or event.button() != Qt.MouseButton.LeftButton:
            return
        x, y = event.position().x(), event.position().y()
        contact = self.shown.contact_at(x, y, _REACH) if self.shown else None
        split, language = self._under(event)
        if contact is not None:
            self.contact_clicked.emit(contact)
        elif language is not None and split == NO_SPLIT:
            self.language_clicked.emit(language)
        else:
            self.split_clicked.emit(split)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pivot is not None:
            self._is_home = False
            return self.split_turned.emit(self._turn(event), False)
        super().mouseMoveEvent(event)
        return None if event.buttons() else self._hover(*self._under(event))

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
            self._write_footer()
            fitted = frames.fitted(self.drawing, self._lettering, self._size())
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
