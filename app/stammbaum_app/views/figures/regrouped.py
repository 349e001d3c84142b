"""The groups that the last edit made appear in a figure, or vanish from it."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stammbaum.model.errors import listing
from stammbaum.phylo.bipartitions import Regrouping
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Table, action, column, row, tool

_LINE = 22


class Regrouped(QFrame):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.hide()
        self.model = TableModel(["Change", "Languages"], self)
        self.table = Table(self.model, "Groups that appeared or vanished", (130,), _LINE)
        self.table.horizontalHeader().hide()
        self.table.setProperty("role", "notice")
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: self.chosen.emit(self.model.rows[index.row()][2]))
        dismiss = tool(action(self, "Hide the Changes", self.hide, icon="close"))
        self.setLayout(row(self.table, 1, column(dismiss, None), margins=(6, 2)))

    def show_groups(self, groups: Regrouping) -> None:
        changes = (("+ New group", groups.appeared), ("− No longer a group", groups.vanished))
        rows = [(verb, listing(side, 12), side) for verb, sides in changes for side in sides]
        self.model.replace_rows(sorted(rows, key=lambda change: len(change[2])))
        self.setFixedHeight(_LINE * min(len(rows), 4) + 8)
        self.setVisible(bool(rows))
