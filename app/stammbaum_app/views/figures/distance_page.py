"""A table of distances and, for the chosen cell, the words behind it."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from stammbaum.methods.pair import Pair, compare
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum_app.render import theme
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import BACKGROUND, TableModel
from stammbaum_app.views import saving
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.figures.result_page import ResultPage
from stammbaum_app.views.figures.upright_header import UprightHeader
from stammbaum_app.views.widgets import Line, Table, column, label, panel, row

_ALIGNMENT, _CENTRE = int(Qt.ItemDataRole.TextAlignmentRole), int(Qt.AlignmentFlag.AlignCenter)


class _DistanceModel(TableModel):
    """A heat map: the more alike, the darker."""

    def show(self, matrix: DistanceMatrix, as_similarity: bool) -> None:
        self.headings, self._as_similarity = list(matrix.languages), as_similarity
        between = matrix.values[~np.eye(len(matrix.values), dtype=bool)]
        self._range = float(between.min(initial=np.inf)), float(between.max(initial=0))
        self.replace_rows(matrix.values)  # type: ignore[arg-type]

    def text(self, row: int, column: int) -> str:
        value = self.rows[row][column]
        return str(int(100.5 + 1e-9 - 100 * value)) if self._as_similarity else f"{value:.3f}"

    def look(self, row: int, column: int, role: int) -> Any:
        if role == BACKGROUND and row != column:
            low, high = self._range
            return theme.tint(
                theme.series(0), 0.55 * (high - self.rows[row][column]) / (high - low or 1)
            )
        return _CENTRE if role == _ALIGNMENT else None

    def row_heading(self, row: int) -> str:
        return self.headings[row]


class _PairModel(TableModel):
    word_columns = (1, 2)

    def show(self, pair: Pair) -> None:
        headings = ["Meaning", *pair.languages, "Counts as"]
        rows = [(m.name, *map("; ".join, m.texts), pair.verdict(m), m) for m in pair.meanings]
        if headings == self.headings and len(rows) == len(self.rows):
            # After an edit, the reader keeps their place in the list.
            self.rows = rows
            self.repaint_all()
        else:
            self.headings = headings
            self.replace_rows(rows)


class DistancePage(ResultPage):
    formats = saving.DISTANCES

    def __init__(self, session: Session, analyses: Analyses, number: int) -> None:
        super().__init__(session, analyses, number)
        self.model, self.pair = _DistanceModel(parent=self), _PairModel(parent=self)
        self._names: tuple[str, ...] = ()
        self.table = table = Table(self.model, "Distances", row_height=24)
        table.verticalHeader().show()
        self._header = UprightHeader(table)
        table.setHorizontalHeader(self._header)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        clipboard.add_copying(table, session.said.emit, self._texts)
        self.setFocusProxy(table)
        table.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        table.setShowGrid(True)
        table.selectionModel().currentChanged.connect(self._choose)
        self.pair_summary = label(role="strong", wrap=True)
        self.words = Table(self.pair, "The two languages' words", row_height=26)
        self.words.horizontalHeader().setDefaultSectionSize(150)
        self.words.clicked.connect(self._reveal)
        self.words.activated.connect(self._reveal)
        self._dates = label(role="muted", wrap=True)
        title = column(self.pair_summary, self._dates, margins=(10, 8, 10, 0), spacing=0)
        self._panel = panel(column(title, self.words, 1, spacing=2), "sheet")
        self._panel.hide()
        both = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        both.addWidget(table)
        both.addWidget(self._panel)
        self._hint = Line("muted")
        tools = row(self._hint, 1, self.freshness, *self.common_tools(), margins=(10, 4, 8, 4))
        self.setLayout(column(tools, self.notice, both, 1, self.footer(), spacing=0))
        self.show_result()

    def show_result(self) -> None:
        super().show_result()
        matrix = self.result.value
        assert isinstance(matrix, DistanceMatrix)

        def ordered(run: Run) -> DistanceMatrix:
            from stammbaum.phylo.joining import in_tree_order

            return in_tree_order(matrix, run)

        self.session.jobs.start(self.table, "", ordered, self._show_matrix)

    def _show_matrix(self, matrix: DistanceMatrix) -> None:
        as_similarity = bool(self.result.facts.get("similarity"))
        self.model.show(matrix, as_similarity)
        self._header.fit(self.model.headings, 34 if as_similarity else 50)
        basis = self.result.facts.get("distance", "given")
        self._has_words = basis != "given"
        self._hint.setText(
            "Percent alike. " * as_similarity
            + "Click a cell to see what is behind it." * self._has_words
        )
        places = [self.model.headings.index(n) for n in self._names if n in self.model.headings]
        if len(places) == 2:
            self.table.setCurrentIndex(self.model.index(places[0], places[1]))
        else:
            self._panel.hide()

    def _texts(self) -> list[list[str]]:
        names = self.model.headings
        rows = (
            [name, *(self.model.text(r, c) for c in range(len(names)))]
            for r, name in enumerate(names)
        )
        return [["", *names], *rows]

    def _choose(self, index: Any) -> None:
        if not self._has_words or not index.isValid():
            return
        self._names = first, second = tuple(
            self.model.headings[place] for place in (index.row(), index.column())
        )
        if first == second:
            self.session.jobs.cancel(self)
            self._names = ()
            self._panel.hide()
            return
        settings = DistanceSettings.among(
            {**self.result.settings, "distance": self.result.facts["distance"]}
        )
        data = self.session.project.snapshot()
        self.session.jobs.start(
            self,
            "",
            lambda run: compare(data, (first, second), settings, run),
            self._show_pair,
        )

    def _show_pair(self, pair: Pair) -> None:
        self.pair.show(pair)
        self.pair_summary.setText(pair.summary)
        self._dates.setText(pair.dated)
        self._panel.show()

    def _reveal(self, index: Any) -> None:
        meaning = self.pair.rows[index.row()][-1]
        if meaning.concept is None:
            self.session.character_requested.emit(meaning.name)
        else:
            self.session.reveal(meaning.concept, [word.id for word in meaning.words])
