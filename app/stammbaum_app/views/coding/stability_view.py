"""How slowly each meaning and character changes."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from stammbaum.api.studying import stability
from stammbaum.model.errors import StammbaumError
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.widgets import Table, column, label, row

_COLUMNS = {
    "character": "Meaning or character",
    "wichmann-holman": "Wichmann–Holman",
    "maslova": "Maslova",
    "nichols": "Nichols",
    "solovyev": "Solovyev",
    "changes per language": "Changes",
}
_ADVICE = (
    " Higher is more stable, except for the changes per language. To use only the stable ones, see "
    "Characters in a method’s form."
)


class _Measures(TableModel):
    def text(self, row: int, column: int) -> str:
        value = self.rows[row][list(_COLUMNS)[column]]
        return (
            value if isinstance(value, str) else "" if value is None else f"{round(value, 2) + 0:g}"
        )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        key, descending = list(_COLUMNS)[column], order == Qt.SortOrder.DescendingOrder
        known = sorted(
            (r for r in self.rows if r[key] is not None), key=lambda r: r[key], reverse=descending
        )
        self.replace_rows(known + [r for r in self.rows if r[key] is None])


class StabilityView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, _Measures(list(_COLUMNS.values()), self)
        self.table = Table(self.model, "Stability", (170, 150, 90, 90, 90))
        self.table.setSortingEnabled(True)
        self.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
        self.table.activated.connect(lambda index: self._reveal(self.model.rows[index.row()]))
        clipboard.add_copying(self.table, session.said.emit, self.model.texts)
        self.summary = label(role="muted", wrap=True)
        self.setLayout(column(row(self.summary, margins=(12, 8, 12, 2)), self.table, 1))
        self.setFocusProxy(self.table)
        self._is_stale = True
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def _on_change(self, changes: list[Change]) -> None:
        self._is_stale |= touches(
            changes, "word", "language", "concept", "cognate_set", "character", "matrix", "option"
        )
        if self.isVisible():
            self._measure()

    def _measure(self) -> None:
        if self._is_stale:
            data = self.session.project.snapshot()
            self.session.jobs.start(
                self,
                "Measuring stability",
                lambda run: stability(data, run=run),
                self._show,
                self._explain,
            )

    def _explain(self, error: StammbaumError) -> None:
        self.model.replace_rows([])
        self.summary.setText(str(error))

    def _show(self, facts: dict[str, Any]) -> None:
        header, self._is_stale = self.table.horizontalHeader(), False
        self.summary.setText(facts["summary"] + _ADVICE)
        self.model.rows = facts["characters"]
        self.model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _reveal(self, found: dict[str, Any]) -> None:
        if found["concept"] is None:
            self.session.character_requested.emit(found["character"])
        else:
            self.session.reveal(found["concept"])
