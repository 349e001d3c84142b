"""The contact edges of a tree, and what crosses each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stammbaum.model.errors import listing
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.figures.fit_panel import open_words
from stammbaum_app.views.widgets import Table, row


class ContactPanel(QFrame):
    chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._contacts: Sequence[Mapping[str, Any]] = ()
        self.edges = TableModel(["Edge", "Between", "And"], self)
        self.crossing = TableModel(["Crosses it", "State", "Into"], self)
        self.crossing.word_columns, self.crossing.word_pixels = (1,), 14
        self.edge_table = Table(self.edges, "Contact edges", (44, 125), 24)
        self.crossing_table = Table(self.crossing, "What crosses the edge", (96, 84), 24)
        for table in (self.edge_table, self.crossing_table):
            table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setLayout(row(self.edge_table, self.crossing_table, margins=(6, 0), spacing=12))
        self.edge_table.selectionModel().selectionChanged.connect(self._list)
        for signal in (self.crossing_table.clicked, self.crossing_table.activated):
            signal.connect(lambda index: open_words(session, self.crossing.rows[index.row()][-1]))

    def show_contacts(self, contacts: Sequence[Mapping[str, Any]]) -> None:
        if contacts is self._contacts:
            return
        self._contacts = contacts
        self.crossing.replace_rows([])
        self.edges.replace_rows(
            [
                (n, *(listing(side, 5) for side in edge["between"]))
                for n, edge in enumerate(contacts, 1)
            ]
        )

    def _list(self) -> None:
        for place in self.edge_table.selected_rows():
            found = self._contacts[place]["characters"]
            self.crossing.replace_rows(
                [(c["character"], c["state"], listing(c["recipients"], 5), c) for c in found]
            )
            self.chosen.emit(place)
