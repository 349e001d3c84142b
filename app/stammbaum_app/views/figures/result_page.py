"""What every result's page has: its description, its freshness, its settings and export."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QBoxLayout, QFrame, QToolButton

from stammbaum.methods import METHODS
from stammbaum.model.result import Result
from stammbaum.project.store import Change
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session
from stammbaum_app.views import saving
from stammbaum_app.views.reporting import Recipe
from stammbaum_app.views.settings_form import SettingsForm
from stammbaum_app.views.widgets import action, button, column, label, panel, row, tool


class ResultPage(QFrame):
    formats: tuple[saving.Format, ...] = ()
    stale_text, update_text = "Out of date. The data have changed.", "Update"

    def __init__(self, session: Session, analyses: Analyses, number: int) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.analyses, self.number = session, analyses, number
        self.result: Result = session.project.tables["result"][number]
        self.summary, self._warnings = (
            label(role="muted", wrap=True),
            label(role="warning", wrap=True),
        )
        self._stale = label(wrap=True)
        update = button(self.update_text, lambda: analyses.refresh(number), "small")
        self.notice = panel(row(self._stale, 1, update, margins=(10, 5)), "notice")
        self.freshness = label(role="muted")
        self.export = action(self, "Export…", self._ask_export, icon="export", place="Figure")
        self._settings = action(
            self, "Run with Other Settings…", self._edit_settings, icon="settings", place="Figure"
        )
        self.recipe = action(
            self,
            "How It Was Made…",
            lambda: Recipe(self, session, self.result).open(),
            icon="recipe",
            place="Figure",
        )
        session.changed.connect(self._on_change)
        analyses.status_changed.connect(self._show_freshness)

    def common_tools(self) -> list[QToolButton]:
        return [tool(self._settings), tool(self.recipe)] * (self.result.method in METHODS) + [
            tool(self.export, with_text=True)
        ]

    def footer(self) -> QBoxLayout:
        return column(self.summary, self._warnings, margins=(10, 2, 10, 6), spacing=0)

    def show_result(self) -> None:
        """Subclasses show the value too."""
        result = self.result
        self.summary.setText(result.summary)
        self.summary.setVisible(bool(result.summary))
        self._warnings.setText(" ".join(result.warnings))
        self._warnings.setVisible(bool(result.warnings))
        self._show_freshness()

    def follow(self, changes: list[Change]) -> None:
        """Called for changes that leave the result itself as it is."""

    def compare_with(self, earlier: Result) -> None:
        """Called when the result has been recomputed."""

    def _on_change(self, changes: list[Change]) -> None:
        result = self.session.project.tables["result"].get(self.number)
        if result is self.result:
            self.follow(changes)
        elif result:
            earlier, self.result = self.result, result
            self.show_result()
            self.compare_with(earlier)

    def _show_freshness(self) -> None:
        current = self.session.project.data.is_current(self.result)
        updating = self.analyses.is_updating(self.number)
        self.freshness.setText("Updating…" if updating and not current else "")
        error = self.analyses.error(self.number)
        self._stale.setText(f"Out of date. {error}" if error else self.stale_text)
        self.notice.setVisible(not current and not updating)

    def _edit_settings(self) -> None:
        SettingsForm(
            self, self.analyses, METHODS[self.result.method], self.result.settings, self.result.seed
        ).open()

    def _ask_export(self) -> None:
        name = f"{self.session.project.title} {self.result.title}"
        if chosen := saving.ask_where(self, "Export", name, self.formats):
            self.export_to(*chosen)

    def export_to(self, path: Path, chosen: saving.Format | None = None) -> None:
        saving.export(self.session, self.result, path, chosen)
