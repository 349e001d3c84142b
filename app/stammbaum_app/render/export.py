"""Figures as PDF, SVG, PNG and TIFF, and reports as PDF."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator

from stammbaum.api.painting import Document, Order, Painted
from stammbaum.figures.marks import Figure, Sheet, band
from stammbaum.model.errors import StammbaumError
from stammbaum_app.render.fonts import figure_font, installed_as
from stammbaum_app.render.paint import Ink, paint

_MOST_PIXELS, _LONGEST_SIDE = 200_000_000, 32_000
# PDF allows 14,400 points. A taller tree is cut into pages that can be printed.
_TALLEST_PAGE, _PRINTED_PAGE = 14_400, 800
_A4, _MARGIN = (595, 842), 56


def platform_arguments() -> list[str]:
    """Only Linux may lack a screen, and only there does the offscreen platform find the fonts."""
    return ["stammbaum", *["-platform", "offscreen"] * (sys.platform == "linux")]


def render(order: Order) -> list[Painted]:
    if not QGuiApplication.instance():
        QGuiApplication(platform_arguments())
    return [_rendered(*item) for item in order]


def sheet_of(figure: Figure) -> tuple[Sheet, Ink]:
    ink = Ink.for_print(figure.style)
    ink = ink._replace(font=ink.font and installed_as(ink.font))
    return figure.sheet(ink.measure), ink


def _rendered(figure: Figure | Document, extension: str) -> Painted:
    buffer, note = QBuffer(), ""
    buffer.open(QBuffer.OpenModeFlag.ReadWrite)
    if isinstance(figure, Document):
        _report(figure, buffer)
    else:
        sheet, ink = sheet_of(figure)
        note = sheet.note
        if extension in (".pdf", ".svg"):
            (_pdf if extension == ".pdf" else _svg)(sheet, ink, buffer)
        else:
            note += _pixels(sheet, ink, buffer, extension[1:], figure.style.dpi)
    return Painted(bytes(buffer.data().data()), note.strip())


@contextmanager
def _pages(buffer: QBuffer, size: tuple[float, float]) -> Iterator[tuple[QPdfWriter, QPainter]]:
    writer = QPdfWriter(buffer)
    writer.setCreator("Stammbaum")
    # Qt makes pages of whole points.
    whole = QSizeF(round(size[0]), math.ceil(size[1]))
    writer.setPageSize(
        QPageSize(whole, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.scale(writer.resolution() / 72, writer.resolution() / 72)
        yield writer, painter


def _cuts(sheet: Sheet, tallest: float) -> list[tuple[float, float]]:
    """The top and bottom of each page. Pages break between two rows."""
    first, row = sheet.breaks or (0, 1)
    step = max(tallest // row - 1, 1) * row
    ends = [0, *(first + n * step for n in range(1, math.ceil((sheet.size[1] - first) / step)))]
    return list(zip(ends, [*ends[1:], sheet.size[1]], strict=True))


def _paint_band(painter: QPainter, sheet: Sheet, ink: Ink, top: float, bottom: float) -> None:
    painter.save()
    painter.setClipRect(QRectF(0, 0, sheet.size[0], bottom - top))
    painter.translate(0, -top)
    paint(painter, band(sheet.marks, top, bottom), ink)
    painter.restore()


def _pdf(sheet: Sheet, ink: Ink, buffer: QBuffer) -> None:
    if sheet.size[0] > _TALLEST_PAGE:
        raise StammbaumError(
            "This figure is too wide for PDF. Write SVG, or draw the tree with a root."
        )
    if sheet.size[1] <= _TALLEST_PAGE:
        with _pages(buffer, sheet.size) as (_, painter):
            paint(painter, sheet.marks, ink)
        return
    with _pages(buffer, (sheet.size[0], _PRINTED_PAGE)) as (writer, painter):
        for top, bottom in _cuts(sheet, _PRINTED_PAGE):
            if top:
                writer.newPage()
            _paint_band(painter, sheet, ink, top, bottom)


def _svg(sheet: Sheet, ink: Ink, buffer: QBuffer) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(72)
    size = round(sheet.size[0]), math.ceil(sheet.size[1])
    generator.setSize(QSize(*size))
    generator.setViewBox(QRectF(0, 0, *size))
    generator.setTitle("Figure")
    generator.setDescription("Drawn by Stammbaum")
    with QPainter(generator) as painter:
        paint(painter, sheet.marks, ink)


def picture(sheet: Sheet, ink: Ink, scale: float) -> QImage:
    width, height = sheet.size
    image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint(painter, sheet.marks, ink)
    return image


def largest_scale(sheet: Sheet) -> float:
    return min(math.sqrt(_MOST_PIXELS / math.prod(sheet.size)), _LONGEST_SIDE / max(sheet.size))


def _pixels(sheet: Sheet, ink: Ink, buffer: QBuffer, kind: str, dpi: int) -> str:
    scale = min(dpi / 72, largest_scale(sheet))
    if scale < 1:
        raise StammbaumError("This figure is too large to be readable as pixels. Write PDF or SVG.")
    image = picture(sheet, ink, scale)
    image.setDotsPerMeterX(round(scale * 72 / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    writer = QImageWriter(buffer, kind.encode())
    writer.setCompression(30 if kind == "png" else 1)
    if not writer.write(image):
        raise StammbaumError(f"The picture could not be made: {writer.errorString()}.")
    return f" At this size it can have only {72 * scale:.0f} dpi." * (scale < dpi / 72)


class _Flow:
    """Text and figures, one below the other on A4 pages."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter, self._y = writer, painter, 0.0
        self.width, self.height = (side - 2 * _MARGIN for side in _A4)

    def make_room(self, tall: float) -> None:
        if self._y and self._y + tall > self.height + 1:
            self._writer.newPage()
            self._y = 0

    @contextmanager
    def _placed(self, tall: float) -> Iterator[QPainter]:
        self.make_room(tall)
        self._painter.save()
        self._painter.translate(_MARGIN, _MARGIN + self._y)
        yield self._painter
        self._painter.restore()
        self._y += tall + 12

    def add(self, html: str, figure: Figure | None) -> None:
        text = QTextDocument(documentMargin=0, useDesignMetrics=True)
        text.setDefaultFont(figure_font(10))
        text.setDefaultStyleSheet("pre{font-size:8px} .small{font-size:6px}")
        text.setHtml(html)
        text.setTextWidth(self.width)
        tall = min(text.size().height(), self.height)
        text.setPageSize(QSizeF(self.width, self.height))
        if figure:
            sheet, ink = sheet_of(figure)
            scale, beneath = min(self.width / sheet.size[0], 1), self.height - tall - 12
            # A figure shrinks a little to stay with its text.
            if 0.8 * scale * sheet.size[1] < beneath:
                scale = min(scale, beneath / sheet.size[1])
            if (both := tall + 12 + scale * sheet.size[1]) <= self.height + 1:
                self.make_room(both)
        for page in range(text.pageCount()):
            with self._placed(tall) as painter:
                painter.translate(0, -page * self.height)
                text.drawContents(painter, QRectF(0, page * self.height, self.width, self.height))
        if figure:
            scale = scale if sheet.breaks else min(scale, self.height / sheet.size[1])
            whole = sheet.size[1] * scale <= self.height + 1
            for top, bottom in [(0, sheet.size[1])] if whole else _cuts(sheet, self.height / scale):
                with self._placed((bottom - top) * scale) as painter:
                    painter.scale(scale, scale)
                    _paint_band(painter, sheet, ink, top, bottom)


def _report(document: Document, buffer: QBuffer) -> None:
    with _pages(buffer, _A4) as (writer, painter):
        flow = _Flow(writer, painter)
        for html, figure in document.parts:
            flow.add(html, figure)
