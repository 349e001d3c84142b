"""A tab for each result in the project."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QTabWidget

from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.network import Descent
from stammbaum.model.points import Points
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.project import results
from stammbaum.project.store import Change
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session, touches
from stammbaum_app.views.figures.distance_page import DistancePage
from stammbaum_app.views.figures.result_page import ResultPage
from stammbaum_app.views.review.review_page import ReviewPage
from stammbaum_app.views.widgets import no_mnemonic


def _page_for(result: Result) -> type[ResultPage]:
    if not result.is_drawable:
        return DistancePage if isinstance(result.value, DistanceMatrix) else ReviewPage
    # pyqtgraph is slow to load, and only figures need it.
    from stammbaum_app.views.figures.descent_page import DescentPage
    from stammbaum_app.views.figures.figure_page import FigurePage
    from stammbaum_app.views.figures.network_page import NetworkPage
    from stammbaum_app.views.figures.points_page import PointsPage
    from stammbaum_app.views.figures.posterior_page import PosteriorPage
    from stammbaum_app.views.figures.tree_page import TreePage

    pages: dict[Any, type[ResultPage]] = {
        Posterior: PosteriorPage,
        Tree | TreeSample: TreePage,
        SplitSystem: NetworkPage,
        Descent: DescentPage,
        Points: PointsPage,
    }
    return next(
        (page for kind, page in pages.items() if isinstance(result.value, kind)), FigurePage
    )


class ResultsTabs(QTabWidget):
    #: There is something new to look at.
    wants_attention = Signal()

    def __init__(self, session: Session, analyses: Analyses) -> None:
        super().__init__(tabsClosable=True, documentMode=True)
        self._session, self._analyses = session, analyses
        self.tabBar().setAccessibleName("Results")
        self.pages: dict[int, ResultPage] = {}
        self.tabCloseRequested.connect(self._remove)
        self.currentChanged.connect(lambda: analyses.watch(self.page.number if self.page else None))
        session.changed.connect(self._on_change)
        analyses.arrived.connect(self._bring_forward)

    @property
    def page(self) -> ResultPage | None:
        page = self.currentWidget()
        return page if isinstance(page, ResultPage) else None

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "result"):
            self.match_project()

    def match_project(self) -> None:
        stored = self._session.project.tables["result"]
        for number in self.pages.keys() - stored.keys():
            page = self.pages.pop(number)
            for part in (page, *page.findChildren(QObject)):
                self._session.jobs.cancel(part)
            self.removeTab(self.indexOf(page))
            page.deleteLater()
        for number in [number for number in stored if number not in self.pages]:
            self.pages[number] = _page_for(stored[number])(self._session, self._analyses, number)
            titles = [page.result.title for page in self.pages.values()]
            count = titles.count(titles[-1])
            self.addTab(self.pages[number], no_mnemonic(titles[-1]) + f" {count}" * (count > 1))
            self._bring_forward(number)

    def _bring_forward(self, number: int) -> None:
        self.setCurrentWidget(self.pages[number])
        self.wants_attention.emit()

    def show_next(self) -> None:
        self.setCurrentIndex((self.currentIndex() + 1) % max(self.count(), 1))

    def remove_current(self) -> None:
        if self.page:
            self._remove(self.currentIndex())

    def _remove(self, place: int) -> None:
        page = self.widget(place)
        assert isinstance(page, ResultPage)
        if self._session.edit(results.remove, self._session.project, page.number):
            self._session.said.emit("The result is removed. Undo brings it back.")
