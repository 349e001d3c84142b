"""A layer's review queue: most uncertain first, one key for each decision."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSlider, QSplitter

from stammbaum.api.coding import coded
from stammbaum.cognacy.colleague import COLLEAGUE, concord, sentence
from stammbaum.cognacy.layers import agreement_with_reviewed
from stammbaum.cognacy.review import Item, Review
from stammbaum.methods import METHODS
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import counted
from stammbaum.model.result import View
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.project import results, reviewing
from stammbaum.project.store import Change
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views import saving
from stammbaum_app.views.figures.result_page import ResultPage
from stammbaum_app.views.review.detail import Detail
from stammbaum_app.views.review.impact_view import weigh
from stammbaum_app.views.widgets import (
    Line,
    Table,
    action,
    button,
    column,
    key_button,
    label,
    panel,
    row,
    table_action,
    tool,
)

_VERBS = {
    "new": "New set",
    "add": "Add to",
    "move": "Move to",
    "merge": "Merge with",
    "split": "Split off",
    "loan": "Loan",
    "inherited": "No loan",
}
_STEPS = 200


def _unranked(data: Dataset, number: int, run: Run) -> dict[str, int]:
    return {}


def _by_effect(data: Dataset, number: int, run: Run) -> dict[str, int]:
    """By signature. Lower ranks come first, and what has none counts as 0."""
    ranked = weigh(replace(data, results=tuple(r for r in data.results if r.id == number)), run)
    items = enumerate((found.question.item for found in ranked), -len(ranked))
    return {item.signature: place for place, item in items if item}


def _by_support(data: Dataset, number: int, run: Run) -> dict[str, int]:
    """What fewest other layers suggest too comes first."""
    others = [r.value for r in data.results if r.id != number and isinstance(r.value, Suggestions)]
    concepts = data.wordlist.by_concept().values()
    return Counter(
        i.signature
        for review in map(Review, others)
        for words in concepts
        for i in review.items(words)
    )


class _QueueModel(TableModel):
    word_columns, word_pixels = (3,), 14

    def __init__(self, session: Session) -> None:
        super().__init__(["Meaning", "Suggestion", "Margin", "Words"], session)
        self._session = session

    def text(self, row: int, column: int) -> str:
        item: Item = self.rows[row]
        concept = self._session.wordlist.concepts.get(item.concept)
        if column == 1:
            slot = self._session.set_names.slots(item.concept).get((item.target or 0,))
            alone = item.kind == "new" and len(item.words) == 1
            return "Own set" if alone else f"{_VERBS[item.kind]} {slot.letter if slot else ''}"
        forms = ", ".join(dict.fromkeys(word.form for word in item.words))
        return (concept.name if concept else "", "", f"{item.margin:.2f}", forms)[column]


class ReviewPage(ResultPage):
    formats = saving.WORDS
    stale_text = "Your words or coding have changed since this run."
    update_text = "Run Again"

    def __init__(self, session: Session, analyses: Analyses, number: int) -> None:
        super().__init__(session, analyses, number)
        self.queue = _QueueModel(session)
        self.detail = Detail(session, scored=self.result.method not in (COLLEAGUE, "loans"))
        self._deferred: dict[str, int] = {}
        self._is_colleague = self.result.method == COLLEAGUE
        self._is_scored = len(self.layer.words) > 0 and not self._is_colleague
        self._ranks: dict[str, int] = {}
        self.order = QComboBox()
        self.order.setAccessibleName("Order of the queue")
        first = "Most uncertain first" if self._is_scored else "By concept"
        self.order.addItems([first, "By effect on the tree", "By other layers’ support"])
        self.order.activated.connect(self._rank)
        self.table = Table(self.queue, "Review queue", (130, 110, 60), 26)
        self.table.setColumnHidden(2, not self._is_scored)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        decisions = [
            key_button(table_action(self.table, text, decide, *keys))
            for text, decide, keys in (
                ("Accept", self._accept, ("A", "Return", "Enter")),
                ("Reject", self._reject, ("R",)),
                ("Defer", self._defer, ("D",)),
            )
        ]
        self.accept_all = button("Accept All", self._accept_all, "small")
        self.accept_all.setToolTip(
            "Codes every uncoded word as suggested, and marks it as machine-coded"
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(_STEPS // 20, _STEPS - _STEPS // 20)
        self.slider.setAccessibleName("Threshold")
        self.counts, self._left = label(wrap=True), Line("muted")
        self.figures = {
            name: action(
                self, f"{name.title()} from These Suggestions", partial(self._draw, key), icon=name
            )
            for name, key in (("tree", "nj"), ("network", "neighbornet"))
        }
        tools = [*map(tool, self.figures.values()), *self.common_tools()]
        cut = (None,) if not self._is_scored else (label(" Threshold"), self.slider, 1)
        bar = row(
            self.order,
            *cut,
            self.freshness,
            *tools,
            margins=(10, 5, 8, 0),
            spacing=4,
        )
        buttons = row(*decisions, self._left, 1, self.accept_all, margins=(10, 4))
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        parts.addWidget(panel(column(buttons, self.table, spacing=0)))
        parts.addWidget(self.detail)
        parts.setSizes([300, 260])
        self.setLayout(
            column(
                bar,
                row(self.counts, margins=(10, 0, 10, 4)),
                self.notice,
                parts,
                1,
                self.footer(),
                spacing=0,
            )
        )
        self.setFocusProxy(self.table)
        # The count follows the slider at once, and the queue when it rests.
        self._rest = QTimer(self, singleShot=True, interval=200)
        self._rest.timeout.connect(self._commit_threshold)
        self.slider.valueChanged.connect(self._slide)
        self.table.selectionModel().selectionChanged.connect(self._show_item)
        self.show_result()

    @property
    def layer(self) -> Suggestions:
        assert isinstance(self.result.value, Suggestions)
        return self.result.value

    @property
    def threshold(self) -> float:
        view = self.session.project.tables["view"].get(self.number)
        return (view and view.threshold) or self.layer.threshold

    @property
    def item(self) -> Item | None:
        return next((self.queue.rows[place] for place in self.table.selected_rows()), None)

    def showEvent(self, event: QShowEvent) -> None:
        if self.session.suggestions.number != self.number:
            self.show_result()
        else:
            self._fill()

    def show_result(self) -> None:
        super().show_result()
        self.slider.blockSignals(True)
        self.slider.setValue(round(self.threshold * _STEPS))
        self.slider.blockSignals(False)
        self.session.suggestions.use(self.number, self.threshold)
        self.session.suggested.emit()
        self._count(self.threshold)
        self._fill()

    def follow(self, changes: list[Change]) -> None:
        if any(change.table == "view" and change.id == self.number for change in changes):
            self.show_result()
        elif self.isVisible() and touches(changes, "word", "concept"):
            self._fill()
            if self._is_colleague or touches(changes, "concept"):
                self._count(self.threshold)

    def _fill(self) -> None:
        if not self.session.suggestions.catch_up():
            self.queue.replace_rows([])
            self.accept_all.setEnabled(False)
            QTimer.singleShot(10, self, self._fill)
            return
        place = max(self.table.currentIndex().row(), 0)
        items = self.session.suggestions.everything()
        deferred = self._deferred
        items.sort(key=lambda item: item.margin if self._is_scored else 0)
        if deferred or self._ranks:
            items.sort(
                key=lambda i: (deferred.get(i.signature, 0), self._ranks.get(i.signature, 0))
            )
        self.queue.replace_rows(items)
        self.table.select_rows([min(place, len(items) - 1)] if items else [])
        self._left.setText(
            "Morphemes are accepted all at once." if self.layer.partial else f"{len(items):,} left"
        )
        self.accept_all.setEnabled(self.layer.partial or any(item.fills_gap for item in items))
        if not items:
            self._show_item()

    def _rank(self, order: int) -> None:
        def keep(ranks: dict[str, int]) -> None:
            self._ranks = ranks
            self._fill()
            self.table.select_rows([0][: len(self.queue.rows)])

        data = self.session.project.snapshot()
        work = partial((_unranked, _by_effect, _by_support)[order], data, self.number)
        self.session.jobs.start(self.order, "Ordering the queue", work, keep)

    def _count(self, threshold: float) -> None:
        if self._is_colleague:
            ours, layer = self.session.project.snapshot().wordlist, self.layer
            self.session.jobs.start(
                self.counts, "", lambda _: sentence(concord(ours, layer)), self.counts.setText
            )
            return
        if not self._is_scored:
            return
        text = f"{threshold:.2f} gives {counted(int(self.layer.labels(threshold)[-1]) + 1, 'set')}"
        found = (
            None
            if self.layer.complete
            else agreement_with_reviewed(
                self.session.project.words_of, self.session.wordlist, self.layer, threshold
            )
        )
        self.counts.setText(
            text + (f"; agreement with your reviewed concepts: F = {found.f:.2f}" if found else "")
        )

    def _slide(self, value: int) -> None:
        self._count(value / _STEPS)
        self._rest.start()

    def _commit_threshold(self) -> None:
        if self.slider.isSliderDown():
            return self._rest.start()
        view = View(self.number, threshold=self.slider.value() / _STEPS)
        self.session.edit(results.set_view, self.session.project, "Change the threshold", view)
        return None

    def _show_item(self) -> None:
        self.detail.show_item(item := self.item)
        if item and self.table.hasFocus():
            self.session.concept, self.session.selection = (
                item.concept,
                [word.id for word in item.words],
            )
            self.session.moved.emit()

    def _accept(self) -> None:
        if self.item:
            self.session.edit(reviewing.accept, self.session.project, self.item)

    def _reject(self) -> None:
        if self.item:
            self.session.edit(reviewing.reject, self.item)

    def _defer(self) -> None:
        if self.item:
            self._deferred[self.item.signature] = max(self._deferred.values(), default=0) + 1
            self._fill()

    def _accept_all(self) -> None:
        project = self.session.project
        if self.layer.partial:
            self.session.edit(reviewing.accept_morphemes, project, self.layer, self.threshold)
        else:
            self.session.edit(
                reviewing.accept_all, project, self.queue.rows, not self._is_colleague
            )

    def _draw(self, method: str) -> None:
        self.analyses.run(METHODS[method], {"coding": self.result.method})

    def export_to(self, path: Any, chosen: saving.Format | None = None) -> None:
        saving.export(
            self.session, coded(self.session.project.snapshot(), self.result), path, chosen
        )
