"""Painting sets, words and sounds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QWidget

from stammbaum.model.wordlist import Word
from stammbaum.phonetics.alignment import Unit, is_stale
from stammbaum.phonetics.segments import morphemes
from stammbaum_app.render import theme
from stammbaum_app.render.stamps import (
    PLAIN,
    SMALL,
    SMALL_WORD,
    SOUND_WIDTH,
    WORD,
    badge,
    colour_of,
    sound_box,
    write,
)
from stammbaum_app.state import keymap
from stammbaum_app.state.alignments import Aligned
from stammbaum_app.state.concept_model import FORM, SET, SOUNDS, ConceptModel, marks
from stammbaum_app.state.set_names import Slot
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.widgets import WordEditors

SOUND_MARGIN = 6
_SELECTED = QStyle.StateFlag.State_Selected


def is_selected(option: Any) -> bool:
    return _SELECTED in option.state


def set_badge(painter: QPainter, area: QRectF, slot: Slot) -> None:
    badge(painter, area, slot.letter, theme.current().base, theme.series(slot.place))


def write_form(painter: QPainter, area: QRectF, word: Word) -> float:
    if word.excluded:
        return write(painter, area, word.form, WORD._replace(struck=True), theme.current().muted)
    return write(painter, area, word.form, WORD, theme.current().text)


def paint_sounds(
    painter: QPainter, area: QRectF, aligned: Aligned, colour: str, cursor: int | None = None
) -> None:
    colours, ratio = theme.current(), painter.device().devicePixelRatioF()
    row, ignored = aligned.alignment.rows[aligned.place], aligned.alignment.ignored
    left, top, width, height = map(int, area.getRect())  # type: ignore[call-overload]
    room = (width + 5) // SOUND_WIDTH
    for column, sound in enumerate(row if len(row) <= room else [*row[: room - 1], "…"]):
        if sound in "-+_…" or ignored[column]:
            text = f"({sound})" if sound not in "-+_…" else sound
            box = sound_box(text, None, colours.muted, height, ratio)
        else:
            box = sound_box(sound, colour, colours.text, height, ratio)
        painter.drawPixmap(left + column * SOUND_WIDTH, top, box)
    if cursor is not None and row:
        painter.setPen(QPen(colour_of(colours.accent), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        start = left + min(cursor, len(row) - 1) * SOUND_WIDTH
        painter.drawRect(start, top + 3, SOUND_WIDTH - 1, height - 6)


class SoundCells(QStyledItemDelegate):
    def __init__(self, aligned: Callable[[int], Aligned], parent: QWidget) -> None:
        super().__init__(parent)
        self._aligned = aligned

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        if is_selected(option):
            painter.fillRect(option.rect, colour_of(theme.current().selection))
        area = QRectF(option.rect).adjusted(SOUND_MARGIN, 0, -4, 0)
        paint_sounds(painter, area, self._aligned(index.row()), theme.series(0))


class WordCells(WordEditors):
    def __init__(self, model: ConceptModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, row, column = theme.current(), index.row(), index.column()
        model, unit, rect = self._model, self._model.unit(row), QRectF(option.rect)
        area, selected = rect.adjusted(SOUND_MARGIN, 0, -4, 0), is_selected(option)
        slots = model.names.of(*unit) if unit else []
        painter.save()
        painter.setClipRect(rect)
        if selected:
            painter.fillRect(rect, colour_of(colours.selection))
        above = model.unit(row - 1) if row else unit
        if (above and model.names.of(*above)) != (unit and slots):
            rect.setHeight(1)
            painter.fillRect(rect, colour_of(colours.border))
        if column == SET and unit:
            self._paint_set(painter, area, unit, slots)
        elif column == FORM and unit:
            self._paint_form(painter, area, unit)
        elif column == SOUNDS and unit:
            colour = theme.series(slots[0].place) if slots else colours.muted
            cursor = model.cursor if selected else None
            paint_sounds(painter, area, model.alignments.of(unit), colour, cursor)
        elif column == FORM and selected:
            write(painter, area, "F2 types a word", SMALL, colours.muted)
        else:
            ink = colours.text if unit and column < FORM else colours.muted
            write(painter, area, model.text(row, column), SMALL if column == SET else PLAIN, ink)
        painter.restore()

    @staticmethod
    def _paint_form(painter: QPainter, area: QRectF, unit: Unit) -> None:
        colours = theme.current()
        pieces = [] if unit.part is None else list(map("".join, morphemes(unit.word)))
        if len(pieces) < 2:
            write_form(painter, area, unit.word)
            return
        for part, piece in enumerate(pieces):
            text, ink = (
                (f"[{piece}]", colours.text) if part == unit.part else (piece, colours.muted)
            )
            area.setLeft(area.left() + write(painter, area, text, WORD, ink) + 2)

    def _paint_set(self, painter: QPainter, area: QRectF, unit: Unit, slots: list[Slot]) -> None:
        colours, word = theme.current(), unit.word
        for slot in slots:
            set_badge(painter, area, slot)
        if offer := self._model.suggestion(word):
            badge(painter, area, offer + "?", colours.warning)
        elif word.unrelated and not slots and not word.loan:
            badge(painter, area, "unrelated", colours.text)
        elif not slots and not word.loan:
            badge(painter, area, "uncoded", colours.warning)
        for mark in marks(word):
            badge(painter, area, mark, colours.text)
        if is_stale(word):
            badge(painter, area, "realigned", colours.warning)
        elif self._model.session.correspondences.irregular(unit):
            badge(painter, area, "irregular", colours.warning)
        if slots and area.width() > 24:
            write(painter, area.adjusted(2, 0, 0, 0), slots[0].name, SMALL_WORD, colours.muted)


class SetChips(QStyledItemDelegate):
    """A set with its key, letter, name and size. The model's rows are slots."""

    keys: Sequence[QAction] = ()

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(142, 26)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, slot = theme.current(), index.model().rows[index.row()]  # type: ignore[attr-defined]
        area = QRectF(option.rect).adjusted(2, 1, -8, -1)
        if QStyle.StateFlag.State_MouseOver in option.state:
            painter.fillRect(option.rect, colour_of(colours.hover))
        if slot.place < len(self.keys) and (key := keymap.shown(self.keys[slot.place])):
            badge(painter, QRectF(area), key[-1], colours.muted)
        area.setLeft(area.left() + 21)
        set_badge(painter, area, slot)
        used = write(painter, area.adjusted(0, 0, -22, 0), slot.name, SMALL_WORD, colours.text)
        write(
            painter, area.adjusted(used + 5, 0, 8, 0), str(len(slot.members)), SMALL, colours.muted
        )
