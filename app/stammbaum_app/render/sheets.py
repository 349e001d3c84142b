"""Laying a figure out for print, and cutting it into pages."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import (
    QPageSize,
    QPainter,
    QPdfWriter,
)

from stammbaum.figures.marks import Figure, Sheet, band
from stammbaum_app.render.fonts import installed_as
from stammbaum_app.render.paint import Ink, paint


def sheet_of(figure: Figure) -> tuple[Sheet, Ink]:
    ink = Ink.for_print(figure.style)
    ink = ink._replace(font=ink.font and installed_as(ink.font))
    return figure.sheet(ink.measure), ink


@contextmanager
def pdf_pages(buffer: QBuffer, size: tuple[float, float]) -> Iterator[tuple[QPdfWriter, QPainter]]:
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


def cuts(sheet: Sheet, tallest: float) -> list[tuple[float, float]]:
    """The top and bottom of each page. Pages break between two rows."""
    first, row = sheet.breaks or (0, 1)
    step = max(tallest // row - 1, 1) * row
    ends = [0, *(first + n * step for n in range(1, math.ceil((sheet.size[1] - first) / step)))]
    return list(zip(ends, [*ends[1:], sheet.size[1]], strict=True))


def paint_band(painter: QPainter, sheet: Sheet, ink: Ink, top: float, bottom: float) -> None:
    painter.save()
    painter.setClipRect(QRectF(0, 0, sheet.size[0], bottom - top))
    painter.translate(0, -top)
    paint(painter, band(sheet.marks, top, bottom), ink)
    painter.restore()
