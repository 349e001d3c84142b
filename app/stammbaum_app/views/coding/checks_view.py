"""The list of slips in the wordlist, each linked to its word."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from stammbaum.model.errors import counted
from stammbaum.phonetics.checks import Finding, check
from stammbaum.project.repairs import repair
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Line, Table, button, column, row, table_action


class _Findings(TableModel):
    word_columns = (3, 4)

    def __init__(self, session: Session) -> None:
        super().__init__(("Kind", "Language", "Concept", "Word", "Repair", "Problem"), session)
        self._session = session

    def text(self, row: int, column: int) -> str:
        found, wordlist = self.rows[row], self._session.wordlist
        named = (wordlist.languages.get(found.language), wordlist.concepts.get(found.concept))
        names = (known.name if known else "" for known in named)
        suggestion = "" if found.repair is None else found.repair or "(remove)"
        return str((found.kind, *names, found.text, suggestion, found.problem)[column])


class ChecksView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, _Findings(session)
        self.table = Table(self.model, "Findings", (130, 150, 120, 150, 150))
        table_action(self.table, "Show the Word", self._reveal, "Return", "Enter")
        table_action(self.table, "Repair", self._repair, "R")
        self.summary = Line("muted")
        self._repairer = button("Repair Selected", self._repair, "small")
        top = row(self.summary, 1, self._repairer, margins=(12, 8, 12, 2))
        self.setLayout(column(top, self.table))
        self.setFocusProxy(self.table)
        self._is_stale, self._place = True, 0
        self.table.doubleClicked.connect(self._reveal)
        self.table.selectionModel().selectionChanged.connect(self._offer)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._check()

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "word", "language", "concept"):
            self._is_stale = True
            self.session.jobs.cancel(self)
            if self.isVisible():
                self._check()

    def _check(self) -> None:
        self._place = max(self.table.currentIndex().row(), 0)
        self.model.replace_rows([])
        self._offer()
        self.summary.setText("Not checked yet")
        work = partial(check, self.session.project.snapshot().wordlist)
        self.session.jobs.start(self, "Checking the words", work, self._show)

    def _show(self, findings: list[Finding]) -> None:
        self._is_stale = False
        self.model.replace_rows(findings)
        self.summary.setText(
            f"{counted(len(findings), 'finding')} · Enter shows the word · R repairs it"
            if findings
            else "No look-alike letters, duplicates, unknown symbols or thin coverage were found."
        )
        if findings:
            self.table.select_rows([min(self._place, len(findings) - 1)])

    def _selected(self) -> list[Finding]:
        return [self.model.rows[place] for place in self.table.selected_rows()]

    def _offer(self, *_: object) -> None:
        self._repairer.setEnabled(any(found.repair is not None for found in self._selected()))

    def _repair(self) -> None:
        self.session.edit(repair, self.session.wordlist, self._selected())

    def _reveal(self, *_: object) -> None:
        for found in self._selected()[:1]:
            if found.concept:
                self.session.reveal(found.concept, [found.word] if found.word else [])
            elif found.language:
                name = self.session.wordlist.languages[found.language].name
                self.session.languages_requested.emit(frozenset([name]))
