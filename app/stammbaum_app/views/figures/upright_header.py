"""Column headings that read upwards, so that columns can be as narrow as their numbers."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from stammbaum_app.render import theme
from stammbaum_app.render.stamps import PLAIN, write


class UprightHeader(QHeaderView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setMinimumSectionSize(10)
        self._names: Sequence[str] = ()

    def fit(self, names: Sequence[str], width: int) -> None:
        self._names = names
        self.setDefaultSectionSize(width)
        longest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
        self.setFixedHeight(min(longest, 120) + 14)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.fillRect(rect, QColor(theme.current().base))
        painter.translate(rect.bottomLeft())
        painter.rotate(-90)
        area = QRectF(4, 0, rect.height() - 8, rect.width())
        for name in self._names[logicalIndex : logicalIndex + 1]:
            write(painter, area, name, PLAIN, theme.current().muted)
