"""Asking which results go into a report, and showing how one was made."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from stammbaum.api.report import report
from stammbaum.methods import recipes
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from stammbaum.model.suggestions import Suggestions
from stammbaum.project import drafts
from stammbaum_app.state.session import Session
from stammbaum_app.views import saving
from stammbaum_app.views.widgets import button, column, label, row


def _as_saved(session: Session) -> Dataset:
    """Commands name the project's file, which a draft has yet to be given."""
    path = session.project.path
    return replace(session.project.snapshot(), files=() if drafts.is_draft(path) else (path,))


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Write a Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._data = session, _as_saved(session)
        self.choices = QListWidget()
        self.choices.setAccessibleName("Results")
        for result in self._data.results:
            wanted = not isinstance(result.value, Suggestions)
            item = QListWidgetItem(result.title, self.choices)
            item.setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)
        about = "Each result gets its figure, a methods paragraph and the command that repeats it."
        write = button("Write…", self._ask)
        write.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), write)
        self.setLayout(
            column(label(about, wrap=True), self.choices, buttons, margins=(16,), spacing=10)
        )

    def _ask(self) -> None:
        if chosen := saving.ask_where(
            self, "Write a Report", f"{self._data.title} report", saving.REPORT
        ):
            self.write(chosen[0])

    def write(self, path: Path) -> None:
        items, data = map(self.choices.item, range(self.choices.count())), self._data
        numbers = [
            n for n, item in enumerate(items, 1) if item.checkState() == Qt.CheckState.Checked
        ]
        saving.in_background(
            self._session, path, lambda run: report(data, path, results=numbers, run=run)
        )
        self.accept()


class Recipe(QDialog):
    def __init__(self, parent: QWidget, session: Session, result: Result) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"How ‘{result.title}’ Was Made")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        paragraph = "\n\n".join([recipes.methods_paragraph(result), *recipes.references(result)])
        self.command = recipes.command_line(_as_saved(session), result)
        layout = column(margins=(16,), spacing=8)
        for title, text, share in (
            ("For a paper", paragraph, 3),
            ("The command that repeats it", self.command, 1),
        ):
            if text:
                shown = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
                shown.setAccessibleName(title)
                copy = button("Copy", partial(QApplication.clipboard().setText, text), "small")
                layout.addLayout(row(label(title, "strong"), None, copy))
                layout.addWidget(shown, share)
        layout.addLayout(row(None, button("Close", self.accept)))
        self.setLayout(layout)
        self.resize(640, 460)
