"""A tree against another of the project, group by group."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from stammbaum.api.trees import compare
from stammbaum.model.errors import listing
from stammbaum.model.result import Result
from stammbaum.model.tree import Tree
from stammbaum_app.state.session import Highlight, Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Table, button, column, label, row


class Comparison(QDialog):
    def __init__(self, parent: QWidget, session: Session, result: Result) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Compare {result.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._result = session, result
        self._others = [
            r
            for r in session.project.data.results
            if isinstance(r.value, Tree) and r.id != result.id
        ]
        self.reference = QComboBox()
        self.reference.setAccessibleName("Reference")
        self.reference.addItems([other.title for other in self._others])
        self.figures = label("Make or import a second tree first.", wrap=True)
        self.model = TableModel(["In this tree", "Group of the reference"], self)
        self.table = Table(self.model, "Groups of the reference", (110,), 24)
        self.table.setProperty("role", "framed")
        self.table.selectionModel().selectionChanged.connect(self._highlight)
        top = row(label("Reference"), self.reference, 1)
        bottom = row(None, button("Close", self.accept))
        self.setLayout(column(top, self.figures, self.table, 1, bottom, margins=(16,), spacing=10))
        self.resize(620, 520)
        self.finished.connect(lambda _: session.jobs.cancel(self))
        self.reference.currentIndexChanged.connect(self._compare)
        if self._others:
            self._compare(0)

    def _compare(self, place: int) -> None:
        self.model.replace_rows([])
        ours, theirs = self._result, self._others[place]
        self._session.jobs.start(
            self,
            "Comparing",
            lambda _: compare(ours, theirs),
            self._show,
            lambda e: self.figures.setText(str(e)),
        )

    def _show(self, facts: dict[str, Any]) -> None:
        mean = f"Means over {facts['trees']:,} trees. " if "trees" in facts else ""
        self.figures.setText(
            f"{mean}On {facts['languages']:g} languages, it lacks {facts['false_negatives']:.4g} "
            "of the "
            f"reference’s groups and has {facts['false_positives']:.4g} others: Robinson–Foulds "
            "distance "
            f"{facts['robinson_foulds']:.4g}. Generalised quartet distance "
            f"{facts['quartet_distance']:.4f}."
        )
        rows = [
            (g["verdict"], listing(g["languages"]), g["languages"]) for g in facts.get("groups", ())
        ]
        self.model.replace_rows(sorted(rows, key=lambda found: found[0] == "recovered"))

    def _highlight(self) -> None:
        for place in self.table.selected_rows():
            self._session.set_highlight(
                Highlight(frozenset(self.model.rows[place][2]), 1, "A group of the reference")
            )
