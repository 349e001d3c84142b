"""Painting sets, words and sounds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QWidget

from stammbaum.phonetics.alignment import Unit, is_stale
from stammbaum.phonetics.segments import morphemes
from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state import keymap
from stammbaum_app.state.alignments import Aligned
from stammbaum_app.state.concept_model import FORM, SET, SOUNDS, ConceptModel, marks
from stammbaum_app.state.set_names import Slot
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.widgets import WordEditors

KEYS = 9
SOUND_WIDTH, SOUND_MARGIN = 23, 6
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


def paint_sounds(
    painter: QPainter, area: QRectF, aligned: Aligned, colour: str, cursor: int | None = None
) -> float:
    """Boxes of one width keep aligned sounds in their columns. Returns the width used."""
    colours, font = theme.current(), word_font(14)
    metrics, fill = QFontMetricsF(font), theme.tint(colour, 0.13)
    row, ignored = aligned.alignment.rows[aligned.place], aligned.alignment.ignored
    painter.setFont(font)
    for column, sound in enumerate(row):
        box = QRectF(
            area.left() + column * SOUND_WIDTH, area.top() + 3, SOUND_WIDTH - 1, area.height() - 6
        )
        if box.right() > area.right() + 4:
            write(painter, box, "…", font, colours.muted)
            break
        is_sound = sound not in "-+_" and not ignored[column]
        if is_sound:
            painter.fillRect(box, fill)
        painter.setPen(QColor(colours.text if is_sound else colours.muted))
        text = f"({sound})" if ignored[column] and sound != "-" else sound
        if (width := metrics.horizontalAdvance(text)) <= 21:
            painter.drawText(box.adjusted(0, -9, 0, 9), _CENTRE, text)
        else:
            painter.save()
            painter.translate(box.center())
            painter.scale(21 / width, 1)
            painter.drawText(QRectF(-60, -20, 120, 40), _CENTRE, text)
            painter.restore()
        if cursor is not None and column == min(cursor, len(row) - 1):
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
    return len(row) * SOUND_WIDTH


class SoundCells(QStyledItemDelegate):
    def __init__(self, aligned: Callable[[int], Aligned], parent: QWidget) -> None:
        super().__init__(parent)
        self._aligned = aligned

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        painter.save()
        if option.state & SELECTED:
            painter.fillRect(option.rect, QColor(theme.current().selection))
        area = QRectF(option.rect).adjusted(SOUND_MARGIN, 0, -4, 0)
        paint_sounds(painter, area, self._aligned(index.row()), theme.series(0))
        painter.restore()


class WordCells(WordEditors):
    def __init__(self, model: ConceptModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, row, column = theme.current(), index.row(), index.column()
        model, unit, rect = self._model, self._model.unit(row), QRectF(option.rect)
        word, area = unit and unit.word, rect.adjusted(SOUND_MARGIN, 0, -4, 0)
        slots = model.names.of(*unit) if unit else []
        painter.save()
        painter.setClipRect(rect)
        if option.state & SELECTED:
            painter.fillRect(rect, QColor(colours.selection))
        above = model.unit(row - 1) if row else unit
        if (above and model.names.of(*above)) != (unit and slots):
            painter.fillRect(
                QRectF(rect.left(), rect.top(), rect.width(), 1), QColor(colours.border)
            )
        if column == SET:
            self._paint_set(painter, area, unit, slots, option.font)
        elif column == FORM and unit and unit.part is not None:
            for part, piece in enumerate(morphemes(unit.word)):
                ink = colours.text if part == unit.part else colours.muted
                text = (
                    f"[{''.join(piece)}]"
                    if part == unit.part and "+" in unit.word.segments
                    else "".join(piece)
                )
                area.setLeft(area.left() + write(painter, area, text, word_font(), ink) + 2)
        elif column == FORM and word:
            font = QFont(word_font())
            font.setStrikeOut(word.excluded)
            write(painter, area, word.form, font, colours.muted if word.excluded else colours.text)
        elif column == FORM and option.state & SELECTED:
            write(painter, area, "F2 types a word", small(option.font), colours.muted)
        elif column == SOUNDS and unit:
            colour = theme.series(slots[0].place) if slots else colours.muted
            cursor = model.cursor if option.state & SELECTED else None
            paint_sounds(painter, area, model.alignments.of(unit), colour, cursor)
        else:
            ink = colours.text if word and column < FORM else colours.muted
            write(painter, area, model.text(row, column), option.font, ink)
        painter.restore()

    def _paint_set(
        self, painter: QPainter, area: QRectF, unit: Unit | None, slots: list[Slot], font: QFont
    ) -> None:
        colours, word = theme.current(), unit and unit.word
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
                area.left()
                + badge(
                    painter,
                    area,
                    "unrelated" if word.unrelated else "uncoded",
                    small(font),
                    None,
                    ink,
                )
            )
        for mark in marks(word) if word else ():
            area.setLeft(area.left() + badge(painter, area, mark, small(font), None, colours.text))
        if unit and (is_stale(unit.word) or self._model.session.correspondences.irregular(unit)):
            flag = "realigned" if is_stale(unit.word) else "irregular"
            area.setLeft(
                area.left() + badge(painter, area, flag, small(font), None, colours.warning)
            )
        if word is None:
            write(painter, area, "unknown", small(font), colours.muted)
        elif slots and area.width() > 24:
            write(painter, area.adjusted(2, 0, 0, 0), slots[0].name, word_font(14), colours.muted)


class SetChips(QStyledItemDelegate):
    """A set with its key, letter, name and size. The model's rows are slots."""

    keys: Sequence[QAction] = ()

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(142, 26)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, slot = theme.current(), index.model().rows[index.row()]  # type: ignore[attr-defined]
        area = QRectF(option.rect).adjusted(2, 1, -8, -1)
        painter.save()
        if option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        if slot.place < len(self.keys) and (key := keymap.shown(self.keys[slot.place])):
            badge(painter, area, key[-1], small(option.font), None, colours.muted)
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
