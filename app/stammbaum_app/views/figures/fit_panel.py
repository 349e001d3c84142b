"""Below a tree: the changes on the selected branch, and how each character fits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Line, Table, column, label, panel, row

if TYPE_CHECKING:
    from stammbaum.methods.fit import Fit


def open_words(session: Session, found: Mapping[str, Any]) -> None:
    """`found` names a `character`, and has its `concept` and some `words` if it is lexical."""
    if found["concept"] is None:
        session.character_requested.emit(found["character"])
    else:
        session.reveal(found["concept"], found["words"])


class FitPanels(QObject):
    #: The character whose states are painted on the tree has changed.
    painted = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.fit: Fit | None = None
        self.character = ""
        self._side: frozenset[str] = frozenset()
        self.changes = TableModel(["Meaning or character", "From", "To", "Certain"], self)
        self.changes.word_columns, self.changes.word_pixels = (1, 2), 14
        self.change_table = Table(self.changes, "Changes on the branch", (170, 140, 140), 24)
        self.characters = TableModel(["Meaning or character", "Changes", "Extra", "Weight"], self)
        self.character_table = Table(self.characters, "Fit of the characters", (220, 80, 70), 24)
        for table in (self.change_table, self.character_table):
            table.setSelectionMode(Table.SelectionMode.SingleSelection)
            table.selectionModel().selectionChanged.connect(lambda *_, t=table: self._paint(t))
            table.activated.connect(lambda i: open_words(session, i.model().rows[i.row()][-1]))
        self._about_changes, self.summary = Line("muted"), label(role="muted", wrap=True)
        self.change_page = panel(
            column(row(self._about_changes, margins=(10, 4, 10, 0)), self.change_table, spacing=0),
            "sheet",
        )
        self.character_page = panel(
            column(row(self.summary, margins=(10, 4, 10, 0)), self.character_table, 1, spacing=0),
            "sheet",
        )

    def weigh(self, tree: Tree, settings: Mapping[str, Any]) -> None:
        data = self._session.project.snapshot()

        def work(run: Run) -> Fit:
            from stammbaum.methods.fit import Fit

            return Fit(data, tree, settings, run)

        self._session.jobs.start(self.character_page, "", work, self._show, self._explain)

    def _explain(self, error: StammbaumError) -> None:
        self.fit = None
        for model, line in ((self.changes, self._about_changes), (self.characters, self.summary)):
            model.replace_rows([])
            line.setText(str(error))

    def _show(self, fit: Fit) -> None:
        self.fit, history = fit, fit.history
        extra = (history.steps - history.least).tolist()
        rows: list[tuple[Any, ...]] = [
            (
                c.name,
                steps,
                more or "",
                f"{c.weight:g}",
                {"character": c.name, "concept": c.concept, "words": []},
            )
            for c, steps, more in zip(
                fit.matrix.characters, history.steps.tolist(), extra, strict=True
            )
        ]
        self.characters.replace_rows(sorted(rows, key=lambda found: -(found[2] or 0)))
        self.summary.setText(f"{fit.scores} Choose one to paint its states; Enter opens it.")
        self.show_side(self._side)
        if self.character:
            self.painted.emit()

    def show_side(self, side: frozenset[str]) -> None:
        self._side = side
        if self.fit is None:
            return
        tree = self.fit.history.tree
        node = tree.ancestor_of(side) if side else 0
        is_branch = node and frozenset(tree.languages[slice(*tree.spans[node])]) == side
        found = self.fit.changes(node) if is_branch else []
        self.changes.replace_rows(
            [(c["character"], c["from"], c["to"], "yes" if c["certain"] else "", c) for c in found]
        )
        self._about_changes.setText(
            "Innovations of this group. One is certain if every simplest history has it here."
            if is_branch
            else "Click a branch of the rooted tree to see what changed on it."
        )

    def _paint(self, table: Table) -> None:
        rows, model = table.selected_rows(), table.model()
        if rows and isinstance(model, TableModel):
            self.paint(model.rows[rows[0]][0])

    def paint(self, character: str) -> None:
        if character != self.character:
            self.character = character
            self.painted.emit()
