"""The table of all words, with search and filters."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QMenu

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Status
from stammbaum.phonetics.search import Query
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.word_model import WordModel
from stammbaum_app.views.coding.keys import judgement_actions
from stammbaum_app.views.typing.previewed import SEARCH_OPTIONS, SOUND_HELP, Replace
from stammbaum_app.views.widgets import (
    Line,
    Table,
    action,
    button,
    column,
    label,
    row,
    search_box,
    table_action,
    taking_ipa,
)


class WordTable(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, WordModel(session)
        self.table = Table(self.model, "All words", (150, 110, 130, 130, 90, 140, 200))
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table_action(self.table, "Show in Concept View", self._reveal, "Return", "Enter")
        judgement_actions(self.table, session)
        table_action(self.table, "Sort by This Column", self._sort, "S")
        self.options = {
            name: action(self, text, self._filter, place="All words")
            for name, text in SEARCH_OPTIONS.items()
        }
        how = button("Search Options", lambda: None, "small")
        how.setMenu(QMenu(self))
        for option in self.options.values():
            option.setCheckable(True)
            how.menu().addAction(option)
        replace = button("Replace…", self.replace, "small")
        self._advice = Line("muted")
        self._advice.hide()
        self.search = taking_ipa(search_box("Form, language, concept or comment", self._filter))
        self.state = QComboBox()
        self.state.setAccessibleName("State")
        self.state.addItem("All words", "")
        for state in (*Status, "doubtful", "excluded", "machine"):
            self.state.addItem(state.capitalize(), str(state))
        self.state.currentIndexChanged.connect(self._filter)
        self._only = button("All Languages", lambda: self.show_languages(frozenset()), "small")
        self._only.hide()
        self._count = label(role="muted")
        filters = row(
            self.search,
            1,
            how,
            self.state,
            self._only,
            replace,
            self._count,
            margins=(10, 8, 12, 2),
            spacing=8,
        )
        self.setLayout(column(filters, row(self._advice, margins=(12, 0)), self.table))
        self.setFocusProxy(self.table)
        self.table.doubleClicked.connect(
            lambda i: None if self.model.can_edit(i.row(), i.column()) else self._reveal()
        )
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self.model.modelReset.connect(self._after_reload)
        session.changed.connect(self._on_change)

    def show_languages(self, names: frozenset[str]) -> None:
        self.model.languages = names
        self._only.setText(f"{counted(len(names), 'language')}  ✕")
        self._only.setVisible(bool(names))
        self.model.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self.model.reload() if self.model.is_stale or self.model.state else self._take_selection()

    def _filter(self, *_: object) -> None:
        options = (option.isChecked() for option in self.options.values())
        self.model.query = Query(self.search.text().strip(), *options)
        self.model.state = self.state.currentData()
        self.model.reload()

    def replace(self) -> None:
        """In the languages and the state that are chosen here."""
        words = self.model.chosen(self.session.wordlist)
        Replace(self, self.session, words, self.model.query).open()

    def _sort(self) -> None:
        header, place = self.table.horizontalHeader(), max(self.table.currentIndex().column(), 0)
        up = Qt.SortOrder.AscendingOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (place, up)
        self.table.sortByColumn(place, Qt.SortOrder.DescendingOrder if again else up)

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "word", "language", "concept", "cognate_set"):
            self.model.note(changes)
            if self.model.is_stale and self.isVisible():
                self.model.reload()

    def _after_reload(self) -> None:
        self._count.setText(counted(len(self.model.rows), "word"))
        self._advice.setText(self.model.problem or SOUND_HELP)
        self._advice.setVisible(self.model.query.sounds)
        if self.isVisible():
            self._take_selection()

    def _take_selection(self) -> None:
        """Keys must only ever act on words that are seen to be selected."""
        wanted = set(self.session.selection)
        self.table.select_rows(
            [place for place, number in enumerate(self.model.rows) if number in wanted]
        )
        self._share_selection()

    def _share_selection(self) -> None:
        self.session.selection = [self.model.rows[place] for place in self.table.selected_rows()]

    def _reveal(self) -> None:
        if words := self.session.selected_words():
            self.session.reveal(words[0].concept, self.session.selection)
