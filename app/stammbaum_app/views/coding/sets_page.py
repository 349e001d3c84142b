"""All sets, with one of them in full."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from stammbaum.phonetics.segments import searchable
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.coding.set_finder import Found, entries
from stammbaum_app.views.coding.set_view import SetView
from stammbaum_app.views.widgets import Table, column, panel, row, search_box, taking_ipa


class SetsPage(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self.session, self.view = session, SetView(session)
        self.view.setProperty("role", "sheet")
        self.model = TableModel(["Set", "Meaning"], self)
        self.model.word_columns, self.model.word_pixels = (0,), 14
        self.table = Table(self.model, "All sets", (105, 80), 26)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.search = taking_ipa(search_box("Root, form or meaning", self._filter))
        self.addWidget(
            panel(column(row(self.search, margins=(8, 6, 8, 0)), self.table, spacing=2), "sheet")
        )
        self.addWidget(self.view)
        self.setStretchFactor(1, 1)
        self.setSizes([220, 900])
        self.setFocusProxy(self.view)
        self._all: list[Found] = []
        self._is_stale = True
        self.table.selectionModel().selectionChanged.connect(self._choose)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        own = [number for word in self.session.selected_words()[:1] for number in word.all_sets]
        self.show_set(self.view.number if self.view.number in own or not own else own[0])
        self._reload()

    def show_set(self, number: int) -> None:
        self.view.show_set(number)
        self._follow()

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "word", "cognate_set", "concept", "language"):
            self._is_stale = True
            if self.isVisible():
                self.view.show_set(self.view.number)
                self._reload()

    def _reload(self) -> None:
        if self._is_stale:
            wordlist = self.session.project.snapshot().wordlist
            self.session.jobs.start(
                self, "", lambda run: entries(wordlist, wordlist.words.values(), run), self._keep
            )

    def _keep(self, found: list[Found]) -> None:
        self._all, self._is_stale = found, False
        self._filter(self.search.text())
        if not self.view.about and found:
            self.show_set(found[0].number)

    def _filter(self, text: str) -> None:
        wanted = searchable(text.strip())
        self.model.replace_rows([found for found in self._all if wanted in found.haystack])
        self._follow()

    def _follow(self) -> None:
        rows = [n for n, found in enumerate(self.model.rows) if found.number == self.view.number]
        self.table.select_rows(rows)

    def _choose(self) -> None:
        for place in self.table.selected_rows():
            if self.model.rows[place].number != self.view.number:
                self.view.show_set(self.model.rows[place].number)
