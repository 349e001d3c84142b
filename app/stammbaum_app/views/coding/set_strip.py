"""The current concept's sets, above its words. Words can be dropped on them."""

from __future__ import annotations

import math
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QListView

from stammbaum.model.errors import counted
from stammbaum_app.state.concept_model import WORDS_MIME
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TOOLTIP, TableModel, plain_tip
from stammbaum_app.views.coding.cells import SetChips

_MOST_LINES = 3


class _SlotModel(TableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(["Set"], session)
        self._session = session

    def text(self, row: int, column: int) -> str:
        slot = self.rows[row]
        return f"{slot.letter} {slot.name}, {counted(len(slot.members), 'word')}"

    def look(self, row: int, column: int, role: int) -> Any:
        if role != TOOLTIP:
            return None
        about = self._session.wordlist.sets.get(self.rows[row].group[0])
        donor = f"Borrowed from {about.donor}" if about and about.donor else ""
        return plain_tip(
            "\n".join(filter(None, (self.text(row, column), donor, about and about.note)))
        )


class SetStrip(QListView):
    #: The slot that words were dropped on, or None for the empty space.
    dropped_on = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, isWrapping=True, uniformItemSizes=True)
        self.slots = _SlotModel(session)
        self.setModel(self.slots)
        self.chips = SetChips(self)
        self.setItemDelegate(self.chips)
        self.setAccessibleName("Cognate sets of this concept")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.slots.modelReset.connect(self._fit)

    def _fit(self) -> None:
        chip = self.sizeHintForIndex(self.slots.index(0, 0))
        per_line = max(1, (self.width() - 14) // max(chip.width(), 1))
        self.setFixedHeight(
            26 * min(max(math.ceil(len(self.slots.rows) / per_line), 1), _MOST_LINES) + 2
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(WORDS_MIME))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        self.dropped_on.emit(self.slots.rows[index.row()] if index.isValid() else None)
