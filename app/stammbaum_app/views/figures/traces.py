"""The traces of a Bayesian run: while it goes on, and below its tree."""

from __future__ import annotations

import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from stammbaum.model.posterior import Live
from stammbaum.model.run import Run
from stammbaum_app.render import theme
from stammbaum_app.views.widgets import button, column, label, row


class Traces(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.live: Live | None = None
        self.quantity, self.words = QComboBox(), label(role="muted", wrap=True)
        self.quantity.setAccessibleName("Quantity to trace")
        self.quantity.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setAccessibleName("Trace of each run")
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setLabel("bottom", "Sweep; the burn-in is shaded")
        self.plot.getAxis("bottom").enableAutoSIPrefix(False)
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTextPen(self.palette().text().color())
        self.setLayout(
            column(row(self.quantity, self.words, 1, spacing=10), self.plot, 1, margins=(10, 4))
        )
        self.quantity.currentIndexChanged.connect(self._draw)

    def show_run(self, live: Live) -> None:
        self.live = live
        self.words.setText(live.words)
        if not self.quantity.count():
            self.quantity.addItems(
                [name.replace("_", " ").capitalize() for name in live.columns[1:]]
            )
            self.quantity.setCurrentText("Likelihood")
        self._draw()

    def _draw(self) -> None:
        self.plot.clear()
        if self.live is None or self.live.log.shape[1] < 2:
            return
        sweeps, values = (
            self.live.log[0, :, 0],
            self.live.log[..., self.quantity.currentIndex() + 1],
        )
        self.plot.addItem(
            pg.LinearRegionItem(
                (0, self.live.burn_in), brush=(128, 128, 128, 40), pen=pg.mkPen(None), movable=False
            )
        )
        for number, trace in enumerate(values):
            self.plot.plot(sweeps, trace, pen=theme.LIGHT.series[number % len(theme.LIGHT.series)])
        # The first climb would flatten all the rest.
        later = values[:, len(sweeps) // 8 :]
        self.plot.setRange(xRange=(0, sweeps[-1]), yRange=(later.min(), later.max()))


class Monitor(QDialog):
    """It does not block the window, and closing it leaves the run going."""

    def __init__(self, parent: QWidget, title: str, run: Run) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        # It appears a moment after the start, when the user may be typing again.
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._run, self.traces, self.time_left = run, Traces(), label()
        self.stop = button("Stop and Show", run.enough.set)
        self.stop.setToolTip("Summarise what there is. The tree is labelled unconverged.")
        self.cancel = button("Cancel", run.cancel)
        self.cancel.setToolTip("The run is kept. Analyse ▸ Resume goes on with it.")
        buttons = row(
            self.time_left,
            None,
            button("Hide", self.hide),
            self.stop,
            self.cancel,
            margins=(10, 0, 10, 6),
        )
        self.setLayout(column(self.traces, 1, buttons, margins=(6,)))
        self.resize(640, 360)
        timer = QTimer(self, interval=700)
        timer.timeout.connect(self._follow)
        timer.start()
        self._follow()

    def _follow(self) -> None:
        if isinstance(live := self._run.live, Live) and live is not self.traces.live:
            self.traces.show_run(live)
            self.time_left.setText(live.time_left.capitalize())
