"""Painting sets, words and sounds."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QWidget

from stammbaum.model.wordlist import Word
from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state.concept_model import FORM, SET, SOUNDS, ConceptModel, marks
from stammbaum_app.state.set_names import Slot
from stammbaum_app.state.table_model import Index

KEYS = 9
SOUND_WIDTH = 23
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter) | int(
    Qt.TextFlag.TextSingleLine
)
_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
SELECTED = QStyle.StateFlag.State_Selected


def write(painter: QPainter, area: QRectF, text: str, font: QFont, colour: str) -> float:
    """Draw at the left of `area`, cut short if need be, and return the width used."""
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, _LEFT, text)
    return metrics.horizontalAdvance(text)


def small(font: QFont, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPixelSize(11)
    font.setBold(bold)
    return font


def badge(
    painter: QPainter, area: QRectF, text: str, font: QFont, fill: str | None, ink: str
) -> float:
    """A filled or outlined tag at the left of `area`. Returns its width and a gap."""
    width = max(18.0, QFontMetricsF(font).horizontalAdvance(text) + 9)
    box = QRectF(int(area.left()) + 0.5, int(area.center().y()) - 8.5, int(width), 17)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(fill or theme.current().edge)))
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 4, 4)
    painter.setFont(font)
    painter.setPen(QColor(ink))
    painter.drawText(box, _CENTRE, text)
    return width + 4


def set_badge(painter: QPainter, area: QRectF, slot: Slot, font: QFont) -> float:
    return badge(
        painter,
        area,
        slot.letter,
        small(font, bold=True),
        theme.series(slot.place),
        theme.current().base,
    )


class WordCells(QStyledItemDelegate):
    def __init__(self, model: ConceptModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)
        if index.column() in (FORM, SOUNDS):
            editor.setFont(word_font())
        return editor

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, row, column = theme.current(), index.row(), index.column()
        model, word, rect = self._model, self._model.word(row), QRectF(option.rect)
        area = rect.adjusted(6, 0, -4, 0)
        painter.save()
        painter.setClipRect(rect)
        if option.state & SELECTED:
            painter.fillRect(rect, QColor(colours.selection))
        above = model.word(row - 1) if row else word
        if (above and (above.all_sets, bool(above.sets))) != (
            word and (word.all_sets, bool(word.sets))
        ):
            painter.fillRect(
                QRectF(rect.left(), rect.top(), rect.width(), 1), QColor(colours.border)
            )
        if column == SET:
            self._paint_set(painter, area, word, option.font)
        elif column == FORM and word:
            font = QFont(word_font())
            font.setStrikeOut(word.excluded)
            write(painter, area, word.form, font, colours.muted if word.excluded else colours.text)
        elif column == FORM and option.state & SELECTED:
            write(painter, area, "F2 types a word", small(option.font), colours.muted)
        elif column == SOUNDS and word:
            self._paint_sounds(painter, area, word)
        else:
            ink = colours.text if word and column < FORM else colours.muted
            write(painter, area, model.text(row, column), option.font, ink)
        painter.restore()

    def _paint_set(self, painter: QPainter, area: QRectF, word: Word | None, font: QFont) -> None:
        colours = theme.current()
        slots = self._model.session.set_names.of(word) if word else []
        for slot in slots:
            area.setLeft(area.left() + set_badge(painter, area, slot, font))
        offer = self._model.suggestion(word) if word else ""
        if offer:
            area.setLeft(
                area.left() + badge(painter, area, offer + "?", small(font), None, colours.warning)
            )
        elif word and not slots and not word.loan:
            ink = colours.text if word.unrelated else colours.warning
            area.setLeft(
                area.left() + badge(painter, area, word.status.value, small(font), None, ink)
            )
        for mark in marks(word) if word else ():
            area.setLeft(area.left() + badge(painter, area, mark, small(font), None, colours.text))
        if word is None:
            write(painter, area, "unknown", small(font), colours.muted)
        elif slots and area.width() > 24:
            write(painter, area.adjusted(2, 0, 0, 0), slots[0].name, word_font(14), colours.muted)

    def _paint_sounds(self, painter: QPainter, area: QRectF, word: Word) -> None:
        colours, font = theme.current(), word_font(14)
        metrics, left = QFontMetricsF(font), area.left()
        slots = self._model.session.set_names.of(word)
        fill = theme.tint(theme.series(slots[0].place) if slots else colours.muted, 0.13)
        painter.setFont(font)
        for sound in self._model.alignments.sounds(word):
            # Boxes of one width keep aligned sounds in their columns.
            box = QRectF(left, area.top() + 3, SOUND_WIDTH - 1, area.height() - 6)
            if box.right() > area.right() + 4:
                write(
                    painter, QRectF(left, area.top(), 14, area.height()), "…", font, colours.muted
                )
                return
            is_sound = sound not in "-+_()"
            if is_sound:
                painter.fillRect(box, fill)
            painter.setPen(QColor(colours.text if is_sound else colours.muted))
            squeeze = min(1.0, 21 / max(metrics.horizontalAdvance(sound), 1))
            painter.save()
            painter.translate(box.center())
            painter.scale(squeeze, 1)
            painter.drawText(QRectF(-60, -20, 120, 40), _CENTRE, sound)
            painter.restore()
            left += SOUND_WIDTH


class SetChips(QStyledItemDelegate):
    """A set with its key, letter, name and size. The model's rows are slots."""

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(142, 26)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, slot = theme.current(), index.model().rows[index.row()]  # type: ignore[attr-defined]
        area = QRectF(option.rect).adjusted(2, 1, -8, -1)
        painter.save()
        if option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        if slot.place < KEYS:
            badge(painter, area, str(slot.place + 1), small(option.font), None, colours.muted)
        area.setLeft(area.left() + 21)
        area.setLeft(area.left() + set_badge(painter, area, slot, option.font))
        used = write(painter, area.adjusted(0, 0, -22, 0), slot.name, word_font(14), colours.text)
        write(
            painter,
            area.adjusted(used + 5, 0, 8, 0),
            str(len(slot.members)),
            small(option.font),
            colours.muted,
        )
        painter.restore()
