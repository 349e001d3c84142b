"""A tree against another of the project, group by group."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from stammbaum.api.trees import compare, weigh
from stammbaum.model.errors import listing
from stammbaum.model.result import Result
from stammbaum.model.tree import Tree
from stammbaum_app.state.session import Highlight, Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.figures.fit_panel import open_words
from stammbaum_app.views.widgets import Table, button, column, label, row


class Comparison(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, result: Result, put_beside: Callable[[int], None]
    ) -> None:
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
        self.meanings = TableModel(["Meaning", "Log-likelihood for this tree"], self)
        self._meaning_table = Table(self.meanings, "Support of each meaning", (220,), 24)
        self._meaning_table.setProperty("role", "framed")
        self._meaning_table.activated.connect(lambda index: self._open(index.row()))
        self._meaning_table.hide()
        self.weigh = button("Weigh the Meanings", self._weigh)
        self.weigh.setEnabled(bool(self._others))
        self.side_by_side = button(
            "Show Side by Side", lambda: put_beside(self._others[self.reference.currentIndex()].id)
        )
        self.side_by_side.clicked.connect(self.accept)
        self.side_by_side.setEnabled(bool(self._others))
        bottom = row(self.side_by_side, self.weigh, None, button("Close", self.accept))
        self.setLayout(
            column(
                top,
                self.figures,
                self.table,
                1,
                self._meaning_table,
                1,
                bottom,
                margins=(16,),
                spacing=10,
            )
        )
        self.resize(620, 520)
        self.finished.connect(lambda _: session.jobs.cancel(self))
        self.reference.currentIndexChanged.connect(self._compare)
        if self._others:
            self._compare(0)

    def _compare(self, place: int) -> None:
        self.model.replace_rows([])
        self._meaning_table.hide()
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
            f"of the reference’s groups and has {facts['false_positives']:.4g} others: "
            f"Robinson–Foulds distance {facts['robinson_foulds']:.4g}. "
            f"Generalised quartet distance {facts['quartet_distance']:.4f}."
        )
        rows = [
            (g["verdict"], listing(g["languages"]), g["languages"]) for g in facts.get("groups", ())
        ]
        self.model.replace_rows(sorted(rows, key=lambda found: found[0] == "recovered"))

    def _weigh(self) -> None:
        data, other = self._session.project.snapshot(), self._others[self.reference.currentIndex()]
        self._session.jobs.start(
            self,
            "Weighing the meanings",
            lambda run: weigh(data, self._result, other, run=run),
            self._show_meanings,
            lambda e: self.figures.setText(str(e)),
        )

    def _show_meanings(self, facts: dict[str, Any]) -> None:
        side = "ahead" if facts["difference"] >= 0 else "behind"
        self.figures.setText(
            f"In log-likelihood this tree is {side} by {abs(facts['difference']):.1f}, with "
            "standard "
            f"error {facts['standard_error']:.1f}. The meanings at the end speak for the reference."
        )
        self.meanings.replace_rows(
            [(m["meaning"], f"{m['difference']:+.2f}") for m in facts["meanings"]]
        )
        self._meaning_table.show()

    def _open(self, place: int) -> None:
        name = self.meanings.rows[place][0]
        concept = next(
            (c.id for c in self._session.wordlist.concepts.values() if c.name == name), None
        )
        open_words(self._session, {"character": name, "concept": concept, "words": []})

    def _highlight(self) -> None:
        for place in self.table.selected_rows():
            self._session.set_highlight(
                Highlight(frozenset(self.model.rows[place][2]), 1, "A group of the reference")
            )
