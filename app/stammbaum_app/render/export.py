"""Figures as PDF, SVG, PNG and TIFF."""

from __future__ import annotations

import math
import sys

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QImageWriter,
    QPainter,
)
from PySide6.QtSvg import QSvgGenerator

from stammbaum.api.painting import Document, Order, Painted
from stammbaum.figures.marks import Figure, Sheet
from stammbaum.model.errors import StammbaumError
from stammbaum_app.render.paint import Ink, paint
from stammbaum_app.render.report import write_report
from stammbaum_app.render.sheets import cuts, paint_band, pdf_pages, sheet_of

_MOST_PIXELS, _LONGEST_SIDE = 200_000_000, 32_000
# PDF allows 14,400 points. A taller tree is cut into pages that can be printed.
_TALLEST_PAGE, _PRINTED_PAGE = 14_400, 800


def platform_arguments() -> list[str]:
    """Only Linux may lack a screen, and only there does the offscreen platform find the fonts."""
    return ["stammbaum", *["-platform", "offscreen"] * (sys.platform == "linux")]


def render(order: Order) -> list[Painted]:
    if not QGuiApplication.instance():
        QGuiApplication(platform_arguments())
    return [_rendered(*item) for item in order]


def _rendered(figure: Figure | Document, extension: str) -> Painted:
    buffer, note = QBuffer(), ""
    buffer.open(QBuffer.OpenModeFlag.ReadWrite)
    if isinstance(figure, Document):
        write_report(figure, buffer)
    else:
        sheet, ink = sheet_of(figure)
        note = sheet.note
        if extension in (".pdf", ".svg"):
            (_pdf if extension == ".pdf" else _svg)(sheet, ink, buffer)
        else:
            note += _pixels(sheet, ink, buffer, extension[1:], figure.style.dpi)
    return Painted(bytes(buffer.data().data()), note.strip())


def _pdf(sheet: Sheet, ink: Ink, buffer: QBuffer) -> None:
    if sheet.size[0] > _TALLEST_PAGE:
        raise StammbaumError(
            "This figure is too wide for PDF. Write SVG, or draw the tree with a root."
        )
    if sheet.size[1] <= _TALLEST_PAGE:
        with pdf_pages(buffer, sheet.size) as (_, painter):
            paint(painter, sheet.marks, ink)
        return
    with pdf_pages(buffer, (sheet.size[0], _PRINTED_PAGE)) as (writer, painter):
        for top, bottom in cuts(sheet, _PRINTED_PAGE):
            if top:
                writer.newPage()
            paint_band(painter, sheet, ink, top, bottom)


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
