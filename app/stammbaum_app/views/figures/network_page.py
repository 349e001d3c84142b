"""A split network, with its weight slider and each language's share in the conflict."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from stammbaum.model.result import View
from stammbaum.model.splits import SplitSystem
from stammbaum_app.state.session import Highlight
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views import saving
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.figures.figure_page import FigurePage
from stammbaum_app.views.widgets import Table, table_action, tool


class NetworkPage(FigurePage):
    formats = saving.NETWORK

    def own_tools(self) -> list[QWidget]:
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setTracking(False)
        self.slider.setMaximumWidth(110)
        self.slider.setAccessibleName("Least weight")
        self.slider.setToolTip("Leave out the lightest splits")
        self.slider.sliderMoved.connect(lambda place: self.try_view(self._thinned(place)))
        self.slider.valueChanged.connect(
            lambda place: self.set_view("Leave out light splits", self._thinned(place))
        )
        self.canvas.turns_splits = True
        self.canvas.split_turned.connect(self._turn)
        add = partial(table_action, self.canvas)
        self.outline = add("Draw Only the Outline", self._toggle_outline, "O", icon="outline")
        self.outline.setCheckable(True)
        add(
            "Undo All Turning of Splits",
            lambda: self.set_view("Unturn", self.view._replace(turned=())),
        )
        self.scores = TableModel(["Language", "Delta score", "Q-residual"], self)
        self._table = Table(self.scores, "Conflict by language", (200, 110), 24)
        self._table.selectionModel().selectionChanged.connect(self._highlight)
        clipboard.add_copying(self._table, self.session.said.emit, self.scores.texts)
        if "by_language" in self.result.facts:
            self.details.addTab(self._table, "Tree-likeness")
            add("Show the Delta Scores", lambda: self.open_details(self._table), "D")
        return [*super().own_tools(), tool(self.outline), self.slider]

    def _weights(self) -> np.ndarray:
        """Those of the splits that the slider can leave out, ascending, after a zero."""
        splits = self.result.value
        assert isinstance(splits, SplitSystem)
        sizes = splits.sides.sum(axis=1)
        return np.unique([0, *splits.weights[(sizes > 1) & (sizes < len(splits.languages) - 1)]])

    def _thinned(self, place: int) -> View:
        return self.view.styled(least_weight=float(self._weights()[place]))

    def show_result(self) -> None:
        super().show_result()
        weights, style = self._weights(), self.view.style
        self.slider.blockSignals(True)
        self.slider.setRange(0, len(weights) - 1)
        self.slider.setValue(int(np.searchsorted(weights, style.get("least_weight", 0))))
        self.slider.blockSignals(False)
        self.outline.setChecked(style.get("shape") == "outline")
        scores = self.result.facts.get("by_language", {})
        rows = [(n, f"{s['delta']:.3f}", f"{s['q_residual']:.4f}") for n, s in scores.items()]
        self.scores.replace_rows(sorted(rows, key=lambda found: found[1], reverse=True))

    def _toggle_outline(self) -> None:
        shape = "outline" if self.outline.isChecked() else "auto"
        self.set_view("Change the layout", self.view.styled(shape=shape))

    def _turn(self, degrees: float, final: bool) -> None:
        view, side = self.view, sorted(self.side)
        before = sum(turn for members, turn in view.turned if list(members) == side)
        others = (found for found in view.turned if list(found[0]) != side)
        turn = round(before + degrees * (-1 if view.style.get("flip") else 1), 1)
        view = view._replace(turned=(*others, [side, turn]))
        self.set_view("Turn a split", view) if final else self.try_view(view)

    def _highlight(self) -> None:
        names = frozenset(self.scores.rows[place][0] for place in self._table.selected_rows())
        self.session.set_highlight(Highlight(names, 1, "Chosen in the table"))
