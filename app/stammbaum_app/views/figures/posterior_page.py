"""A Bayesian tree, with its traces, its sampled trees and the probability of any group."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from stammbaum.api import stochastic
from stammbaum.methods.groups import group
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.posterior import Live, Posterior
from stammbaum.model.run import Run
from stammbaum_app.views import saving
from stammbaum_app.views.figures.traces import Traces
from stammbaum_app.views.figures.tree_page import TreePage
from stammbaum_app.views.widgets import column, label, panel, table_action

_SAMPLES = saving.Format("Logs and trees of each run, for Tracer", ".log")
_BEAST = saving.Format("The same analysis, for BEAST 2", ".xml")


class PosteriorPage(TreePage):
    formats = (*saving.TREE, _SAMPLES, _BEAST)

    @property
    def posterior(self) -> Posterior:
        assert isinstance(self.result.value, Posterior)
        return self.result.value

    def own_tools(self) -> list[QWidget]:
        tools = super().own_tools()
        self.traces, self.answer = Traces(), label(wrap=True)
        self.asked = QLineEdit(
            placeholderText="Click a branch, or type languages or subgroups with commas between"
        )
        self.asked.setAccessibleName("Group")
        self.asked.returnPressed.connect(self._ask_typed)
        self._group_page = panel(column(self.asked, self.answer, None, margins=(10,)), "sheet")
        self.details.addTab(self._group_page, "Group")
        self.details.addTab(self.traces, "Traces")
        self.overlay = table_action(
            self.canvas, "Overlay the Sampled Trees", self._toggle_overlay, "O"
        )
        self.overlay.setCheckable(True)
        self.more.addSeparator()
        self.more.addAction(self.overlay)
        self.more.addAction(
            table_action(self.canvas, "Probability and Age of a Group", self._show_group_page, "G")
        )
        self.more.addAction(
            table_action(
                self.canvas, "Show the Traces", lambda: self.open_details(self.traces), "T"
            )
        )
        return tools

    def _show_group_page(self) -> None:
        self.open_details(self._group_page)
        self.asked.setFocus()

    def _toggle_overlay(self) -> None:
        shape = {"shape": "auto"} if self.unrooted.isChecked() else {}
        self.restyle("Overlay the sampled trees", overlay=self.overlay.isChecked(), **shape)

    def show_result(self) -> None:
        super().show_result()
        posterior, facts = self.posterior, self.result.facts
        self.overlay.setChecked(bool(self.view.style.get("overlay")))
        words = (
            f"Effective samples: {facts['min_ess']:,.0f} or more. R-hat {facts['r_hat']:.3f}. "
            f"The runs differ on the groups by {facts['split_spread']:.1%}."
        )
        log = posterior.log[:, :: 1 + posterior.log.shape[1] // 500]
        self.traces.show_run(
            Live(posterior.columns, log, int(posterior.log[0, posterior.burn_in, 0]), words, None)
        )

    def show_evidence(self) -> None:
        super().show_evidence()
        if self.side:
            self.asked.setText(", ".join(self.side))
            self._ask_typed()

    def _ask_typed(self) -> None:
        posterior, text, data = self.posterior, self.asked.text(), self.session.project.snapshot()

        def work(_: Run) -> tuple[int, dict[str, Any]]:
            names = group(text, posterior.leaf_names, data)
            return len(names), posterior.group(names)

        self.session.jobs.start(
            self.answer, "", work, self._tell, lambda error: self.answer.setText(str(error))
        )

    def _tell(self, found: tuple[int, dict[str, Any]]) -> None:
        size, facts = found
        text = f"{counted(size, 'language')}: a group in {facts['probability']:.1%} of the sample."
        if "age" in facts:
            form, unit = (",.0f", " years") if "root_age" in self.result.facts else (".3g", "")
            median, low, high = (
                format(facts["age"][key], form) for key in ("median", "low", "high")
            )
            text += f" Age of the last common ancestor: {median}{unit} (95%: {low} to {high})."
        self.answer.setText(
            text + " The run is unconverged." * (not self.result.facts["converged"])
        )

    def export_to(self, path: Path, chosen: saving.Format | None = None) -> None:
        result, data = self.result, self.session.project.snapshot()
        if path.suffix.lower() == _SAMPLES.extension:
            prefix = path.with_suffix("")
            taken = [
                found
                for found in stochastic.sample_paths(prefix, len(self.posterior.log))
                if found.exists()
            ]
            if taken:
                # The file dialog has asked only about the name that was typed.
                return self.session.failed.emit(
                    StammbaumError(f"{taken[0].name} exists. Choose another name.")
                )
            return saving.in_background(
                self.session,
                Path(f"{prefix}.1.log"),
                lambda run: stochastic.write_samples(result, prefix, run=run),
            )
        if path.suffix.lower() == _BEAST.extension:
            return saving.in_background(
                self.session,
                path,
                lambda run: stochastic.beast(data, path, run=run, **result.settings),
            )
        return super().export_to(path, chosen)
