"""The views of one open project, and how they are arranged."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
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
from stammbaum_app.state import preferences
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session, touches
from stammbaum_app.views.coding.character_table import CharacterTable
from stammbaum_app.views.coding.checks_view import ChecksView
from stammbaum_app.views.coding.concept_view import ConceptView
from stammbaum_app.views.coding.grid import Grid
from stammbaum_app.views.coding.language_table import LanguageTable
from stammbaum_app.views.coding.names import ConceptList
from stammbaum_app.views.coding.patterns_view import PatternsView
from stammbaum_app.views.coding.sets_page import SetsPage
from stammbaum_app.views.coding.stability_view import StabilityView
from stammbaum_app.views.coding.word_table import WordTable
from stammbaum_app.views.figure_dock import FigureDock
from stammbaum_app.views.figures.results_tabs import ResultsTabs
from stammbaum_app.views.monitors import Monitors
from stammbaum_app.views.review.impact_view import ImpactView
from stammbaum_app.views.widgets import action, button, column, label, panel, row

View = TypeVar("View")
TABS = (
    "Concept",
    "Grid",
    "Words",
    "Languages",
    "Checks",
    "Sets",
    "Correspondences",
    "Characters",
    "Impact",
    "Stability",
)
#: The others get a tab when they are first asked for, which keeps a newcomer's window calm.
_ALWAYS_SHOWN = 5
_VIEWS: tuple[Any, ...] = (
    Grid,
    WordTable,
    LanguageTable,
    ChecksView,
    SetsPage,
    PatternsView,
    CharacterTable,
    ImpactView,
    StabilityView,
)


class _Lazy(QWidget):
    """Holds a view that is built when it is first needed, so that a project opens at once."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make

    @cached_property
    def view(self) -> Any:
        self.setLayout(column(view := self._make()))
        view.show()
        return view

    def build_for(self, session: Session) -> None:
        if not session.is_closed:
            self.view.update()


def _view(kind: Callable[[Session], View]) -> cached_property[View]:
    return cached_property(lambda workspace: workspace._lazy[kind].view)


class Workspace(QMainWindow):
    """A main window of its own, so that its docks come and go with the project."""

    grid, words, languages = _view(Grid), _view(WordTable), _view(LanguageTable)
    checks, sets, patterns = _view(ChecksView), _view(SetsPage), _view(PatternsView)
    characters, impact, stability = _view(CharacterTable), _view(ImpactView), _view(StabilityView)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.session, self.analyses = session, Analyses(session)
        self.concepts, self.concept_view = ConceptList(session), ConceptView(session)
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
        self._lazy = {kind: _Lazy(partial(kind, session)) for kind in _VIEWS}
        more = button("More", lambda: None, "tab")
        more.setMenu(QMenu(self))
        for place, (page, name) in enumerate(
            zip((self._concept_tab, *self._lazy.values()), TABS, strict=True)
        ):
            self.tabs.addTab(page, name)
            if place >= _ALWAYS_SHOWN:
                self.tabs.setTabVisible(place, name in preferences.text("views").split())
                more.menu().addAction(action(self, name, partial(self.show_tab, place)))
        more.menu().addSeparator()
        more.menu().addAction(action(self, "Hide These Tabs", self._hide_more))
        self.tabs.setCornerWidget(more)
        self.tabs.tabBar().setAccessibleName("Views")
        self.setCentralWidget(self.tabs)

        self.monitors = Monitors(self, session, self.analyses)
        self.results = ResultsTabs(session, self.analyses)
        self.dock = FigureDock(self, self.results)

        self.results.wants_attention.connect(self.dock.appear)
        session.set_requested.connect(self._show_set)
        session.character_requested.connect(self._show_character)
        session.pattern_requested.connect(self._show_pattern)
        self.tabs.currentChanged.connect(self._on_tab)
        session.revealed.connect(self._show_concept)
        session.languages_requested.connect(self._show_words)
        session.changed.connect(self._on_change)
        self._match_content()
        if session.project.characters and not session.wordlist:
            self.show_tab(TABS.index("Characters"))
        # The words come first; figures follow as soon as the window has been painted.
        QTimer.singleShot(0, self, self.results.match_project)
        # The command palette lists the commands of every view, so all are built before long.
        for turn, lazy in enumerate(self._lazy.values()):
            QTimer.singleShot(150 + 60 * turn, self, partial(lazy.build_for, session))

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
                button("Add Languages…", lambda: self.languages.add.trigger()),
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
        for place in range(1, _ALWAYS_SHOWN):
            self.tabs.setTabVisible(place, not other)
        self.tabs.setTabText(0, "Overview" if other else TABS[0])
        if data.characters:
            self.tabs.setTabVisible(TABS.index("Characters"), True)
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
        if touches(changes, "language", "concept", "matrix", "character"):
            self._match_content()
        if not self.results.count():
            self.dock.hide()
            self.tabs.show()

    def _on_tab(self, place: int) -> None:
        if place == 0:
            words = self.session.selected_words()
            self.session.concept = words[0].concept if words else self.session.concept
            self.session.moved.emit()
        self.focus_view()

    def focus_view(self) -> None:
        self.current_view.setFocus()

    @property
    def current_view(self) -> QWidget:
        shown = self.tabs.currentWidget()
        return shown.view if isinstance(shown, _Lazy) else self.concept_view

    def _show_set(self, number: int) -> None:
        self.show_tab(TABS.index("Sets"))
        self.sets.show_set(number)

    def _show_character(self, name: str) -> None:
        self.show_tab(TABS.index("Characters"))
        self.characters.show_character(name)

    def _show_pattern(self, site: Callable[[], int | None]) -> None:
        self.show_tab(TABS.index("Correspondences"))
        self.patterns.show_site(site)

    def _hide_more(self) -> None:
        self.show_tab(0)
        for place in range(_ALWAYS_SHOWN, len(TABS)):
            self.tabs.setTabVisible(place, False)

    def remember_layout(self) -> None:
        self.dock.remember()
        shown = (name for place, name in enumerate(TABS) if self.tabs.isTabVisible(place))
        preferences.store("views", " ".join(shown))

    def switch_focus(self) -> None:
        """Between the tables and the figure."""
        in_figure = self.results.isAncestorOf(QApplication.focusWidget() or self)
        if self.results.page and (self.tabs.isHidden() or not in_figure):
            self.dock.activateWindow()
            self.results.page.setFocus()
        else:
            self.activateWindow()
            self.focus_view()

    def replace(self) -> None:
        self.show_tab(TABS.index("Words"))
        self.words.replace()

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

    def edit_figure(self) -> None:
        if editing := getattr(self.results.page, "edit_figure", None):
            editing.trigger()

    def rename_concept(self) -> None:
        self.show_tab(0)
        self.concepts.rename.trigger()

    def toggle_large_figures(self) -> None:
        if self.results.count():
            self.dock.show()
            self.tabs.setVisible(self.tabs.isHidden() or self.dock.isFloating())
            self.switch_focus()

    def toggle_floating_figures(self) -> None:
        if self.results.count():
            self.tabs.show()
            self.dock.setFloating(not self.dock.isFloating())
            self.dock.show()

    def show_tab(self, place: int) -> None:
        self.tabs.show()
        self.tabs.setTabVisible(place, True)
        self.tabs.setCurrentIndex(place)

    def _show_concept(self) -> None:
        self.show_tab(0)
        self.concept_view.setFocus()

    def _show_words(self, languages: frozenset[str]) -> None:
        self.words.show_languages(languages)
        self.show_tab(TABS.index("Words"))

    def search(self) -> None:
        page = self.current_view if self.tabs.currentIndex() else self.concepts
        if not isinstance(page, ConceptList | SetsPage | PatternsView):
            self.show_tab(TABS.index("Words"))
            page = self.words
        box = page.search
        box.setFocus()
        box.selectAll()
