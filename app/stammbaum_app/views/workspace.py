"""The views of one open project, and how they are arranged."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from stammbaum.api.describe import counts
from stammbaum.methods import Method
from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Status
from stammbaum.project import edits
from stammbaum.project.store import Change
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session, touches
from stammbaum_app.views.coding.checks_view import ChecksView
from stammbaum_app.views.coding.concept_view import ConceptView
from stammbaum_app.views.coding.grid import Grid
from stammbaum_app.views.coding.names import ConceptList, LanguageTable
from stammbaum_app.views.coding.word_table import WordTable
from stammbaum_app.views.figures.results_tabs import ResultsTabs
from stammbaum_app.views.widgets import action, button, column, label, panel, row

TABS = ("Concept", "Grid", "Words", "Languages", "Checks")


class Workspace(QMainWindow):
    """A main window of its own, so that its docks come and go with the project."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.session, self.analyses = session, Analyses(session)
        self.concepts, self.concept_view = ConceptList(session), ConceptView(session)
        self.words, self.languages = WordTable(session), LanguageTable(session)
        self.grid, self.checks = Grid(session), ChecksView(session)
        self._coding = QSplitter(childrenCollapsible=False)
        self._coding.addWidget(self.concepts)
        self._coding.addWidget(self.concept_view)
        self._coding.setStretchFactor(1, 1)
        self._coding.setSizes([165, 900])
        self._coding.setFocusProxy(self.concept_view)
        self._concept_tab = QStackedWidget()
        self._concept_tab.addWidget(self._coding)
        self._concept_tab.addWidget(self._empty_page())
        self.tabs = QTabWidget(documentMode=True)
        pages = (self._concept_tab, self.grid, self.words, self.languages, self.checks)
        for page, name in zip(pages, TABS, strict=True):
            self.tabs.addTab(page, name)
        self.setCentralWidget(self.tabs)

        self.results = ResultsTabs(session, self.analyses)
        self.dock = QDockWidget("Figures", self)
        self.dock.setWidget(self.results)
        self.dock.setTitleBarWidget(QWidget())
        self.dock.topLevelChanged.connect(self._show_dock_title)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.dock.hide()

        self.results.wants_attention.connect(self._show_figures)
        self.tabs.currentChanged.connect(self._on_tab)
        session.revealed.connect(self._show_concept)
        session.languages_requested.connect(self._show_words)
        session.changed.connect(self._on_change)
        self._match_content()
        # The words come first; figures follow as soon as the window has been painted.
        QTimer.singleShot(0, self, self.results.match_project)

    def _empty_page(self) -> QWidget:
        self._empty_title, self._empty_text = label(role="heading"), label(role="muted", wrap=True)
        self._empty_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lists = button("Add a Standard List", lambda: None)
        lists.setMenu(QMenu(self))
        for title in edits.STANDARD_LISTS:
            lists.menu().addAction(action(self, title, partial(self.add_standard_list, title)))
        self._adders = panel(
            row(
                None,
                button("Add Languages…", self.languages.add.trigger),
                button("Add Concepts…", self.concepts.add.trigger),
                lists,
                None,
            )
        )
        parts = (row(None, self._empty_title, None), self._empty_text, self._adders)
        return panel(column(None, *parts, None, None, margins=(40,), spacing=12), "sheet")

    def _match_content(self) -> None:
        data = self.session.project.data
        ready = bool(data.wordlist.languages and data.wordlist.concepts)
        was_ready = self._concept_tab.currentIndex() == 0
        self._concept_tab.setCurrentIndex(0 if ready else 1)
        other = not data.wordlist and bool(data.characters or data.distances or data.results)
        self.tabs.tabBar().setVisible(not other)
        self._adders.setVisible(not other)
        if other:
            found = counts(data)
            sizes = [
                counted(found[key], key[:-1])
                for key in ("languages", "characters", "trees", "splits")
                if key in found
            ]
            self._empty_title.setText(data.title[:40])
            advice = (
                "Choose Tree or Network above."
                if data.characters or data.distances
                else "Import a wordlist to see the words behind each branch."
            )
            self._empty_text.setText(f"{', '.join(sizes)}, and no words.\n{advice}")
        elif not ready:
            self._empty_title.setText("Start with languages and concepts")
            self._empty_text.setText(
                "Add both, and then type the words. Or use File ▸ Import to bring in a wordlist."
            )
        elif not was_ready and not data.wordlist.words and self.isVisible():
            self.show_tab(TABS.index("Grid"))
        elif not was_ready:
            self.concept_view.setFocus()

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "language", "concept", "matrix"):
            self._match_content()
        if not self.results.count():
            self.dock.hide()
            self.tabs.show()

    def _on_tab(self, place: int) -> None:
        if place == 0:
            words = self.session.selected_words()
            self.session.concept = words[0].concept if words else self.session.concept
            self.session.moved.emit()
        (self.tabs.currentWidget() if place else self.concept_view).setFocus()

    def _show_figures(self) -> None:
        if self.dock.isHidden():
            self.dock.show()
            share = 0.47 if self.session.wordlist else 0.75
            self.resizeDocks([self.dock], [round(share * self.width())], Qt.Orientation.Horizontal)

    def _show_dock_title(self, floating: bool) -> None:
        self.dock.setTitleBarWidget(None if floating else QWidget())  # type: ignore[arg-type]

    def run_default(self, method: Method) -> None:
        """Detection fills the gaps in the coding or, if there are none, gives a second opinion."""
        words = self.session.wordlist.words.values()
        gaps = method.command == "cognates" and any(word.status is Status.UNCODED for word in words)
        self.analyses.run(method, {"complete": True} if gaps else {})

    def add_standard_list(self, title: str) -> None:
        self.session.edit(edits.add_standard_list, self.session.project, title)

    def export_figure(self) -> None:
        if self.results.page:
            self.results.page.export.trigger()

    def rename_concept(self) -> None:
        self.show_tab(0)
        self.concepts.rename.trigger()

    def toggle_large_figures(self) -> None:
        if self.results.count():
            self.dock.show()
            self.tabs.setVisible(self.tabs.isHidden() or self.dock.isFloating())

    def toggle_floating_figures(self) -> None:
        if self.results.count():
            self.tabs.show()
            self.dock.setFloating(not self.dock.isFloating())
            self.dock.show()

    def show_tab(self, place: int) -> None:
        self.tabs.show()
        self.tabs.setCurrentIndex(place)

    def _show_concept(self) -> None:
        self.show_tab(0)
        self.concept_view.setFocus()

    def _show_words(self, languages: frozenset[str]) -> None:
        self.words.show_languages(languages)
        self.show_tab(TABS.index("Words"))

    def search(self) -> None:
        if self.tabs.currentIndex():
            self.show_tab(TABS.index("Words"))
        box = self.words.search if self.tabs.currentIndex() else self.concepts.search
        box.setFocus()
        box.selectAll()
