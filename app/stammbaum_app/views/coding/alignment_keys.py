"""Editing alignments in the concept view. A cursor stands in one column of the selected rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QCursor

from stammbaum.model.errors import counted
from stammbaum.phonetics.alignment import Alignment, Unit
from stammbaum.project import aligning
from stammbaum.project.store import Edit
from stammbaum_app.render.stamps import SOUND_WIDTH
from stammbaum_app.state.alignments import Aligned
from stammbaum_app.state.concept_model import SOUNDS, ConceptModel
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.coding.cells import SOUND_MARGIN
from stammbaum_app.views.widgets import Table, table_action

_STEPS: tuple[tuple[str, str, aligning.Step], ...] = (
    ("Insert a Gap", "Space", Alignment.insert_gap),
    ("Remove a Gap", "Backspace", Alignment.remove_gap),
    ("Slide Left", "Alt+Left", Alignment.slide_left),
    ("Slide Right", "Alt+Right", Alignment.slide_right),
    ("Join Two Sounds", "J", Alignment.join),
    ("Split a Sound", "Shift+J", Alignment.split),
    ("Cut or Join Morphemes", "+", Alignment.cut),
    ("Leave the Column Out", "B", Alignment.leave_out),
)


class AlignmentKeys(QObject):
    moved = Signal()

    def __init__(self, table: Table, model: ConceptModel) -> None:
        super().__init__(table)
        self._table, self._model, self._session = table, model, model.session
        add = partial(table_action, table)
        self.actions: dict[str, QAction] = {
            made.text(): made
            for made in (
                add("Next Sound", partial(self._move, 1), "Right"),
                add("Previous Sound", partial(self._move, -1), "Left"),
                *(add(text, partial(self._step, text, do), key) for text, key, do in _STEPS),
                add("Keep This Alignment", self._keep, "Shift+A"),
                add("Show the Correspondence", self._show_pattern, "K"),
                add("Stop Aligning", partial(self.place, None), "Esc"),
            )
        }
        table.pressed.connect(self._on_click)

    def _current(self) -> Unit | None:
        row = self._table.currentIndex().row()
        return self._model.unit(row) if 0 <= row < len(self._model.rows) else None

    def place(self, column: int | None) -> None:
        self._model.cursor = column
        if column is not None:
            self._session.correspondences.find_when_idle()
            table, bar = self._table, self._table.horizontalScrollBar()
            left = table.horizontalHeader().sectionPosition(SOUNDS) + column * SOUND_WIDTH
            least = left + 3 * SOUND_WIDTH - table.viewport().width()
            bar.setValue(min(max(bar.value(), least), left))
        self._table.viewport().update()
        self.moved.emit()

    def _on_click(self, index: Index) -> None:
        x = (
            self._table.viewport().mapFromGlobal(QCursor.pos()).x()
            - self._table.visualRect(index).left()
        )
        self.place(max(x - SOUND_MARGIN, 0) // SOUND_WIDTH if index.column() == SOUNDS else None)

    def _column(self, aligned: Aligned) -> int:
        return min(self._model.cursor or 0, len(aligned.alignment.ignored) - 1)

    def _move(self, step: int) -> None:
        if unit := self._current():
            aligned = self._model.alignments.of(unit)
            column = -1 if self._model.cursor is None else self._column(aligned)
            column = min(column + step, len(aligned.alignment.ignored) - 1)
            self.place(column if column >= 0 else None)

    def _step(self, name: str, do: aligning.Step) -> None:
        unit = self._current()
        if unit is None or self._model.cursor is None:
            return self._move(1)
        aligned = self._model.alignments.ready(unit)
        units, alignment, _ = aligned
        if not alignment.ignored:
            return None
        selected = {
            found.key for found in map(self._model.unit, self._table.selected_rows()) if found
        }
        chosen = [n for n, other in enumerate(units) if other.key in selected] or [aligned.place]
        if (
            do is Alignment.cut
            and unit.part
            and not "".join(alignment.rows[aligned.place][: self._column(aligned)]).strip("-")
        ):
            edit, cursor = aligning.join_morphemes(unit), 0
        else:
            edit, cursor = aligning.step(
                name.capitalize(), units, alignment, do, chosen, self._column(aligned)
            )
        return self._apply(edit, cursor)

    def _apply(self, edit: Edit, cursor: int | None) -> None:
        if self._session.edit(lambda: edit):
            self.place(cursor)

    def _keep(self) -> None:
        """An automatic alignment becomes the user's own, and a corrected word's row is mended."""
        if unit := self._current():
            units, alignment, _ = self._model.alignments.ready(unit)
            self._apply(aligning.stored("Keep an alignment", units, alignment), self._model.cursor)

    def site(self) -> int | None:
        """Of the cursor's column, in the correspondences, if they are known."""
        unit = self._current()
        if unit is None or self._model.cursor is None:
            return None
        aligned, find = self._model.alignments.of(unit), self._session.correspondences.site
        rows = zip(aligned.units, aligned.alignment.rows, strict=True)
        sites = (find(other, row, self._column(aligned)) for other, row in rows)
        return next((site for site in sites if site is not None), None)

    def about_column(self) -> str:
        patterns, site = self._session.correspondences.patterns, self.site()
        if patterns is None or site is None:
            return ""
        if (number := int(patterns.pattern[site])) < 0:
            return "This correspondence occurs nowhere else"
        others = counted(int(patterns.sizes[number]) - 1, "other column")
        return f"{patterns.name(number)} also in {others}"

    def _show_pattern(self) -> None:
        self._session.pattern_requested.emit(self.site)
