"""A network or tree, with its tools and the evidence on the selected split."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QSplitter, QTabWidget, QToolTip, QWidget

from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.layout import Painter, first_view, lay_out
from stammbaum.model.errors import counted, listing
from stammbaum.model.language_facts import colour
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree
from stammbaum.phonetics.segments import searchable
from stammbaum.phylo.bipartitions import regrouping
from stammbaum.phylo.linking import link_names
from stammbaum.project import results
from stammbaum.project.store import Change
from stammbaum_app.render.export import PICTURES, export
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.state.table_model import plain_tip
from stammbaum_app.views import saving
from stammbaum_app.views.figures.canvas import Canvas
from stammbaum_app.views.figures.evidence_panel import EvidencePanel
from stammbaum_app.views.figures.regrouped import Regrouped
from stammbaum_app.views.figures.result_page import ResultPage
from stammbaum_app.views.widgets import (
    Line,
    action,
    column,
    label,
    panel,
    row,
    search_box,
    table_action,
    tool,
)


class FigurePage(ResultPage):
    formats: tuple[saving.Format, ...] = saving.NETWORK

    def __init__(self, session: Session, analyses: Analyses, number: int) -> None:
        super().__init__(session, analyses, number)
        self.canvas, self.evidence = Canvas(session.jobs), EvidencePanel(session)
        self.details = QTabWidget(documentMode=True)
        self.details.tabBar().setAccessibleName("Details")
        self.details.addTab(self.evidence, "For and Against")
        self.details.setCornerWidget(
            tool(action(self, "Close the Details", self.close_details, icon="close"))
        )
        self.details.hide()
        self.side: tuple[str, ...] = ()
        self.marked: frozenset[str] = frozenset()
        self._links: dict[str, list[str]] = {}
        self._groups: dict[str, str] = {}
        self._dots: dict[str, int | str] = {}
        self._caption, self._crowding = Line("muted"), label(role="muted")
        self.search = search_box("Find a language", self._find)
        self.search.setMaximumWidth(190)
        self.search.returnPressed.connect(self._select_found)
        add = partial(table_action, self.canvas)
        zooms = (
            add("Zoom Out", lambda: self.canvas.zoom(1 / 1.4), "-", icon="minus"),
            add("Zoom In", lambda: self.canvas.zoom(1.4), "+", "=", icon="plus"),
            add("Show All", lambda: self.canvas.go_home(whole=True), "0", icon="fit"),
        )
        add("Next Branch", partial(self._step, 1), "N")
        add("Previous Branch", partial(self._step, -1), "Shift+N")
        add("Clear the Selection", self.close_details, "Esc")
        own = self.own_tools()
        self.canvas.addAction(self.export)
        self.regrouped = Regrouped()
        self.regrouped.chosen.connect(self._show_group)
        self.setFocusProxy(self.canvas)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tools = [*map(tool, zooms), *own, None, self.freshness]
        bar = row(self.search, 2, *tools, *self.common_tools(), margins=(8, 5), spacing=2)
        captions = row(self._caption, 1, self._crowding, margins=(10, 0), spacing=10)
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._parts.addWidget(panel(column(self.canvas, 1, captions, self.footer(), spacing=0)))
        self._parts.addWidget(self.details)
        self._parts.setStretchFactor(0, 1)
        self._parts.setSizes([480, 230])
        self.setLayout(column(bar, self.notice, self.regrouped, self._parts, 1, spacing=0))
        self.canvas.split_clicked.connect(self.select_split)
        self.canvas.hovered.connect(self._describe)
        self.canvas.composed.connect(self._count_unnamed)
        session.highlighted.connect(self._follow_highlight)
        self.show_result()

    @property
    def view(self) -> View:
        return self.session.project.tables["view"].get(self.number) or first_view(self.result)

    def own_tools(self) -> list[QWidget]:
        return []

    def painter(self) -> Painter | None:
        return None

    def show_result(self) -> None:
        super().show_result()
        work = partial(lay_out, self.result, self.view, self.painter())
        self.session.jobs.start(self, "", lambda _: work(), self.show_drawing)

    def close_details(self) -> None:
        self.select_split(NO_SPLIT)
        self.details.hide()

    def follow(self, changes: list[Change]) -> None:
        if any(change.table == "view" and change.id == self.number for change in changes):
            self.show_result()
        elif touches(changes, "language"):
            self._link()
        if self.side and not self.result.inputs and touches(changes, "word", "matrix", "character"):
            self.show_evidence()

    def compare_with(self, earlier: Result) -> None:
        before, after = earlier.value, self.result.value
        if isinstance(before, Tree | SplitSystem) and isinstance(after, Tree | SplitSystem):
            self.session.jobs.start(
                self.regrouped, "", lambda _: regrouping(before, after), self.regrouped.show_groups
            )

    def _show_group(self, side: tuple[str, ...]) -> None:
        if drawing := self.canvas.drawing:
            self.select_split(drawing.split_of(frozenset(side)), side)

    def _step(self, step: int) -> None:
        """Through a tree from the top, and through a network from its heaviest split."""
        if drawing := self.canvas.drawing:
            order = list(range(len(drawing.arcs)))
            if isinstance(self.result.value, SplitSystem):
                order.sort(key=lambda n: (len(drawing.side(n)) == 1, -drawing.weights[n]))
            now = (
                order.index(self.canvas.selected) if self.canvas.selected in order else -(step > 0)
            )
            self.select_split(order[(now + step) % len(order)])
            self.canvas.bring_into_view(drawing.languages.index(self.side[0]))

    def show_drawing(self, drawing: Drawing) -> None:
        self.canvas.show_drawing(drawing)
        self.canvas.select(drawing.split_of(frozenset(self.side)))
        self._link()
        self.show_evidence()

    def _link(self) -> None:
        if drawing := self.canvas.drawing:
            data = self.session.project.data
            self._links = link_names(drawing.languages, data)
            groups = {
                language.name: language.group for language in data.wordlist.languages.values()
            }
            self._groups = {
                name: groups[found[0]]
                for name, found in self._links.items()
                if found and groups.get(found[0])
            }
            own = {row.name: colour(row) for row in data.wordlist.languages.values()}
            places = {group: n for n, group in enumerate(sorted(set(self._groups.values())))}
            self._dots = {name: places[g] for name, g in self._groups.items() if len(places) > 1}
            self._dots |= {
                n: own[found[0]] for n, found in self._links.items() if found and own.get(found[0])
            }
            self._follow_highlight()

    def _follow_highlight(self) -> None:
        highlight = self.session.highlight
        marked = (
            name for name, found in self._links.items() if not highlight.languages.isdisjoint(found)
        )
        self.mark(highlight._replace(languages=frozenset(marked)))

    def mark(self, highlight: Highlight) -> None:
        self.marked = highlight.languages
        self.canvas.decorate(self.marked, highlight.colour, self._dots)
        note = self.canvas.drawing.note if self.canvas.drawing else ""
        self._caption.setText(
            f"● {highlight.caption}"
            if self.marked
            else note or "Click a branch to see the words behind it."
        )
        self._caption.setToolTip(plain_tip(note) or "")

    def _count_unnamed(self) -> None:
        unnamed = self.canvas.shown.unnamed if self.canvas.shown else 0
        self._crowding.setText(f"Zoom in for {counted(unnamed, 'more name')}" if unnamed else "")

    def select_split(self, split: int, side: tuple[str, ...] = ()) -> None:
        drawing = self.canvas.drawing
        self.side = side or (drawing.side(split) if drawing and split != NO_SPLIT else ())
        self.canvas.select(split)
        self.session.set_highlight(Highlight())
        self.mark(Highlight(frozenset(self.side), 1, "One side of the selected split"))
        self.show_evidence()

    def show_evidence(self) -> None:
        drawing, split = self.canvas.drawing, self.canvas.selected
        if self.side or not self.details.currentIndex():
            self.details.setVisible(bool(self.side))
        if drawing and self.side:
            side = [name for name in self.side if name in self._links]
            length = ", no longer a group" if split == NO_SPLIT else self._length(drawing, split)
            self.evidence.show_split(side, drawing.languages, length, self.result.settings)

    @staticmethod
    def _length(drawing: Drawing, split: int) -> str:
        known = drawing.to_scale and not np.isnan(drawing.weights[split])
        support = (
            "" if np.isnan(drawing.support[split]) else f", support {drawing.support[split]:.3g}"
        )
        return f", length {drawing.weights[split]:.3g}" * known + support

    def _describe(self, split: int, language: int | None) -> None:
        drawing, text = self.canvas.drawing, ""
        if drawing and language is not None:
            name = drawing.languages[language]
            text = f"{name}\n{self._groups.get(name, '')}".strip()
        elif drawing and split != NO_SPLIT:
            side = drawing.side(split)
            text = (
                f"{counted(len(side), 'language')}{self._length(drawing, split)}\n{listing(side)}"
            )
        QToolTip.showText(QCursor.pos(), plain_tip(text) or "", self.canvas)

    def _find(self, text: str) -> None:
        drawing, wanted = self.canvas.drawing, searchable(text.strip())
        if not drawing or not wanted:
            return self._follow_highlight()
        found = [
            place for place, name in enumerate(drawing.languages) if wanted in searchable(name)
        ]
        self.mark(
            Highlight(
                frozenset(drawing.languages[place] for place in found), 1, f"{len(found)} found"
            )
        )
        return (
            self.canvas.bring_into_view(found[0])
            if found
            else self._caption.setText("No language has that name.")
        )

    def _select_found(self) -> None:
        if self.canvas.drawing and (split := self.canvas.drawing.split_of(self.marked)) != NO_SPLIT:
            self.select_split(split)

    def set_view(self, name: str, view: View) -> None:
        self.session.edit(
            results.set_view, self.session.project, name, view._replace(id=self.number)
        )

    def export_to(self, path: Path, chosen: saving.Format | None = None) -> None:
        if path.suffix.lower() in PICTURES:
            work = partial(lay_out, self.result, self.view, self.painter())
            saving.in_background(self.session, path, lambda _: export(work(), path))
        else:
            super().export_to(path, chosen)
