"""Sound correspondences: each pattern with its examples and exceptions, and the irregular words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QCheckBox, QSplitter, QTabWidget

from stammbaum.cognacy.patterns import Cell, Patterns
from stammbaum.model.errors import counted
from stammbaum.phonetics.segments import searchable
from stammbaum.project.store import Change
from stammbaum_app.render import theme
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import BACKGROUND, FOREGROUND, TableModel
from stammbaum_app.views.widgets import Line, Table, column, panel, row, search_box, taking_ipa


class _PatternList(TableModel):
    word_columns = (0,)
    patterns: Patterns

    def text(self, row: int, column: int) -> str:
        found, number = self.patterns, self.rows[row]
        return (
            str((found.sizes, found.exception_counts)[column - 1][number])
            if column
            else found.name(number)
        )


class _Examples(TableModel):
    """A row for each language: its regular sound, and then its word in each example."""

    def __init__(self, session: Session) -> None:
        super().__init__(parent=session)
        self._session = session
        self._sites: list[int] = []
        self._cells: dict[int, dict[int, Cell]] = {}

    def show(self, patterns: Patterns, number: int, sites: list[int]) -> None:
        wordlist = self._session.wordlist
        self._patterns, self._sites, self._cells = patterns, sites, {}
        reflexes = patterns.reflexes(number) if number >= 0 else [""] * len(patterns.languages)
        first = (patterns.sets[patterns.sites[site].cognate_set][0][0].word for site in sites)
        meanings = (wordlist.concepts.get(word.concept) for word in first)
        self.headings = ["Regular", *(concept.name if concept else "" for concept in meanings)]
        self.word_columns = range(len(self.headings))
        self.replace_rows(
            [
                (language, sound, wordlist.languages[language].name)
                for language, sound in zip(patterns.languages, reflexes, strict=True)
                if language in wordlist.languages and (sound or language in self._of(1))
            ]
        )

    def _of(self, column: int) -> dict[int, Cell]:
        if column not in self._cells and 0 < column <= len(self._sites):
            cells = sorted(self._patterns.cells(self._sites[column - 1]), key=lambda c: c.expected)
            self._cells[column] = {cell.unit.word.language: cell for cell in cells}
        return self._cells.get(column, {})

    def cell(self, row: int, column: int) -> Cell | None:
        return self._of(column).get(self.rows[row][0])

    def text(self, row: int, column: int) -> str:
        if cell := self.cell(row, column):
            sound = f"[{cell.sound}] " * (cell.sound != self.rows[row][1])
            return f"{'≠ ' * bool(cell.expected)}{sound}{cell.unit.as_word().form}"
        return "" if column else str(self.rows[row][1])

    def look(self, row: int, column: int, role: int) -> Any:
        if role == BACKGROUND and not column:
            return QColor(theme.current().window)
        if role in (BACKGROUND, FOREGROUND) and (cell := self.cell(row, column)) and cell.expected:
            return QColor(theme.current().notice if role == BACKGROUND else theme.current().warning)
        return super().look(row, column, role)

    def row_heading(self, row: int) -> str:
        return str(self.rows[row][2])


class PatternsView(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(documentMode=True)
        self.session, self._found = session, session.correspondences
        self.tabBar().setAccessibleName("Patterns or irregular words")
        self.model = _PatternList(["Sounds", "Uses", "Exceptions"], self)
        self.table = Table(self.model, "Patterns", (100, 46, 76))
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.search = taking_ipa(search_box("Sounds, such as t d", self._filter))
        self.examples = _Examples(session)
        self.example_table = examples = Table(
            self.examples, "Examples of the pattern", row_height=26
        )
        examples.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        examples.setShowGrid(True)
        examples.verticalHeader().setFixedWidth(130)
        examples.verticalHeader().show()
        examples.horizontalHeader().setStretchLastSection(False)
        examples.horizontalHeader().setDefaultSectionSize(124)
        examples.activated.connect(self._open_example)
        self.summary, self.only_odd = Line("strong"), QCheckBox("Only with exceptions")
        hint = Line("muted")
        hint.setText("[x] another sound than the commonest · ≠ an exception · Enter opens the word")
        top = row(self.summary, 1, self.only_odd, margins=(12, 8, 12, 0))
        both = QSplitter(childrenCollapsible=False)
        both.addWidget(
            panel(column(row(self.search, margins=(8, 6, 8, 0)), self.table, spacing=2), "sheet")
        )
        both.addWidget(
            panel(column(top, examples, row(hint, margins=(12, 0, 8, 4)), spacing=4), "sheet")
        )
        both.setStretchFactor(1, 1)
        both.setSizes([250, 900])
        self.irregular = TableModel(
            ["Language", "Meaning", "Word", "Has", "Others in its set"], self
        )
        self.irregular.word_columns = (2, 3, 4)
        self.irregular_table = Table(self.irregular, "Irregular words", (140, 130, 130, 240))
        self.irregular_table.activated.connect(self._open_irregular)
        self.addTab(both, "Patterns")
        self.addTab(self.irregular_table, "Irregular Words")
        self.setFocusProxy(self.table)
        self._asked: Callable[[], int | None] | None = None
        self._site: int | None = None
        self.table.selectionModel().selectionChanged.connect(self._show_examples)
        self.only_odd.toggled.connect(self._show_examples)
        self._found.arrived.connect(self._fill)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_change(self, changes: list[Change]) -> None:
        if self.isVisible() and self._found.is_stale:
            self._refresh()

    def _refresh(self) -> None:
        if self._found.is_stale:
            self.summary.setText("Finding the correspondences…")
            self._found.find()
        elif self._asked or getattr(self.model, "patterns", None) is not self._found.patterns:
            self._fill()

    def show_site(self, site: Callable[[], int | None]) -> None:
        """The site can only be told once the patterns are there."""
        self._asked = site
        self.setCurrentIndex(0)
        self.search.clear()
        self._refresh()

    def _fill(self) -> None:
        patterns, wordlist = self._found.patterns, self.session.wordlist
        if not self.isVisible():
            return
        self._site, self._asked = self._asked() if self._asked else None, None
        place = max(self.table.currentIndex().row(), 0)
        for model in (self.model, self.examples, self.irregular):
            model.replace_rows([])
        self.summary.setText(self._found.problem or "No correspondence recurs yet.")
        if patterns is None:
            return
        self.model.patterns = patterns
        self.irregular.replace_rows(
            [
                (
                    wordlist.languages[w.language].name,
                    wordlist.concepts[w.concept].name,
                    w.form,
                    item.problem,
                    ", ".join(others),
                    w,
                )
                for item in patterns.irregular
                for w in [item.unit.word]
                for units in [patterns.sets[item.unit.cognate_set or 0][0][:9]]
                for others in [dict.fromkeys(u.as_word().form for u in units if u != item.unit)]
            ]
        )
        self.setTabText(1, f"Irregular Words ({len(self.irregular.rows):,})")
        self._filter(
            self.search.text(), place if self._site is None else int(patterns.pattern[self._site])
        )

    def _filter(self, text: str, place: int = 0) -> None:
        if (patterns := self._found.patterns) is not None:
            wanted = set(searchable(text).replace(":", " ").split())
            self.model.patterns = patterns
            self.model.replace_rows(
                [
                    n
                    for n in range(len(patterns))
                    if not wanted or wanted <= set(patterns.reflexes(n))
                ]
            )
            rows = self.model.rows
            self.table.select_rows([min(place, len(rows) - 1)] if rows and place >= 0 else [])
            self._show_examples()

    def _show_examples(self) -> None:
        patterns, rows = self._found.patterns, self.table.selected_rows()
        if patterns is None or not (rows or self._site is not None):
            return self.examples.replace_rows([])
        number = self.model.rows[rows[0]] if rows else -1
        sites = patterns.examples(number) if rows else [self._site or 0]
        uses, odd = (
            counted(len(sites), "column"),
            counted(int(patterns.exception_counts[number]) if rows else 0, "exception"),
        )
        self.summary.setText(
            f"{patterns.name(number)} in {uses}, with {odd}"
            if rows
            else "This correspondence occurs nowhere else."
        )
        if self.only_odd.isChecked():
            sites = [site for site in sites if patterns.cells(site, odd=True)]
        sites.sort(
            key=lambda site: (site != self._site, patterns.starts[site] - patterns.starts[site + 1])
        )
        self.examples.show(patterns, number, sites)
        return self.example_table.setColumnWidth(0, 62)

    def _open_example(self, index: Any) -> None:
        if cell := self.examples.cell(index.row(), index.column()):
            self.session.reveal(cell.unit.word.concept, [cell.unit.word.id])

    def _open_irregular(self, index: Any) -> None:
        word = self.irregular.rows[index.row()][-1]
        self.session.reveal(word.concept, [word.id])
