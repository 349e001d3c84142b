"""The doubtful and disputed judgements, with those that move the tree most on top."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from stammbaum.methods.settings import ComparisonSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.run import Run
from stammbaum.project.store import Change
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Line, Table, button, column, label, row

if TYPE_CHECKING:
    from stammbaum.methods.impact import Impact

_CHANGES = {
    "move": "move to another set",
    "merge": "merge two sets",
    "split": "split off",
    "loan": "mark as a loan",
    "inherited": "mark as inherited",
}
_NOTHING = "Nothing is open. Mark words as doubtful, get a second opinion or load a colleague’s."


def weigh(data: Dataset, run: Run) -> list[Impact]:
    from stammbaum.methods.impact import impacts

    return impacts(data, ComparisonSettings(), run)


class ImpactView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session = session
        headings = ["Groups", "Lengths", "Meaning", "Words", "Question", "Raised by"]
        self.model = TableModel(headings, self)
        self.model.word_columns = (3,)
        self.table = Table(self.model, "Open judgements", (62, 66, 110, 200, 150))
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.summary, self.effect = Line("muted"), label(wrap=True)
        self._again = button("Weigh Again", self._weigh, "small")
        top = row(self.summary, 1, self._again, margins=(12, 8, 12, 2))
        self.setLayout(column(top, self.table, 1, row(self.effect, margins=(12, 2, 12, 8))))
        self.setFocusProxy(self.table)
        self._is_stale = True
        self.table.activated.connect(self._reveal)
        self.table.selectionModel().selectionChanged.connect(self._describe)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale and not self.session.jobs.is_running(self):
            self._weigh()

    def _on_change(self, changes: list[Change]) -> None:
        layers = any(c.table == "result" and not (c.after or c.before).is_drawable for c in changes)
        if layers or touches(changes, "word", "language", "cognate_set", "option"):
            self._is_stale = True
            self.session.jobs.cancel(self)
            self.summary.setText("Out of date. The data have changed.")

    def _weigh(self) -> None:
        self.summary.setText("Not weighed yet")
        work = partial(weigh, self.session.project.snapshot())
        self.session.jobs.start(self, "Weighing judgements", work, self._show, self._explain)

    def _explain(self, error: StammbaumError) -> None:
        self._show([])
        self.summary.setText(str(error))

    def _show(self, ranked: list[Impact]) -> None:
        wordlist, place = self.session.wordlist, max(self.table.currentIndex().row(), 0)
        self._is_stale = False
        self.effect.clear()
        self.model.replace_rows(
            [
                (
                    len(found.groups.vanished),
                    f"{found.shift:.2%}",
                    wordlist.concepts[words[0].concept].name,
                    listing([f"{wordlist.languages[w.language].name} {w.form}" for w in words], 3),
                    _CHANGES.get(change, change) + "?",
                    source,
                    found,
                )
                for found in ranked
                for source, change, words, *_ in [found.question]
            ]
        )
        deciding = sum(bool(found.groups.vanished) for found in ranked)
        self.summary.setText(
            f"{deciding:,} of {counted(len(ranked), 'open judgement')} would regroup the "
            "neighbor-joining tree · Enter opens the words"
            if ranked
            else _NOTHING
        )
        self.table.select_rows([min(place, len(ranked) - 1)] if ranked else [])

    def _describe(self) -> None:
        for place in self.table.selected_rows():
            groups = self.model.rows[place][-1].groups
            lines = [
                f"{verb}: {listing(side, 7)}"
                for verb, sides in (
                    ("If yes, a group", groups.appeared),
                    ("If no, a group", groups.vanished),
                )
                for side in sides[:2]
            ]
            self.effect.setText(
                "\n".join(lines) or "Either way the groups are the same; only lengths change."
            )
            names = frozenset(groups.appeared[0] if groups.appeared else ())
            self.session.set_highlight(Highlight(names, 1, "A group if the answer is yes"))

    def _reveal(self) -> None:
        for place in self.table.selected_rows():
            words = self.model.rows[place][-1].question.words
            self.session.reveal(words[0].concept, [word.id for word in words])
