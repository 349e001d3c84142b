"""A report as a PDF."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QRectF, QSizeF
from PySide6.QtGui import (
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from stammbaum.api.painting import Document
from stammbaum.figures.marks import Figure
from stammbaum_app.render.fonts import figure_font
from stammbaum_app.render.sheets import cuts, paint_band, pdf_pages, sheet_of

_A4, _MARGIN = (595, 842), 56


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
            for top, bottom in [(0, sheet.size[1])] if whole else cuts(sheet, self.height / scale):
                with self._placed((bottom - top) * scale) as painter:
                    painter.scale(scale, scale)
                    paint_band(painter, sheet, ink, top, bottom)


def write_report(document: Document, buffer: QBuffer) -> None:
    with pdf_pages(buffer, _A4) as (writer, painter):
        flow = _Flow(writer, painter)
        for html, figure in document.parts:
            flow.add(html, figure)
