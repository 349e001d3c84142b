"""A tree or network, with its tools and the evidence on the selected split."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QSpinBox, QSplitter, QToolTip, QWidget

from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.layout import first_view, lay_out, shown_tree
from stammbaum.model.errors import counted, listing
from stammbaum.model.language_facts import colour
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phonetics.segments import searchable
from stammbaum.phylo.arrange import ladderise
from stammbaum.phylo.bipartitions import regrouping
from stammbaum.phylo.linking import link_names
from stammbaum.project import edits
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
    column,
    label,
    panel,
    row,
    search_box,
    table_action,
    tool,
)


class FigurePage(ResultPage):
    def __init__(self, session: Session, analyses: Analyses, number: int) -> None:
        super().__init__(session, analyses, number)
        is_tree = isinstance(self.result.value, Tree | TreeSample)
        self.formats = saving.TREE if is_tree else saving.NETWORK
        self.canvas, self.evidence = Canvas(session.jobs), EvidencePanel(session)
        self.evidence.hide()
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
        self.unrooted = add("Draw Unrooted", self._toggle_unrooted, "U", icon="unrooted")
        self.unrooted.setCheckable(True)
        self.reroot = add("Root on the Selected Branch", self._reroot, "R", icon="root")
        self.ladderise = add("Ladderise", self._ladderise, "L", icon="ladder")
        tree_tools = (self.unrooted, self.reroot, self.ladderise)
        for only_for_trees in tree_tools:
            only_for_trees.setVisible(is_tree)
        self.canvas.addAction(self.export)
        self.regrouped = Regrouped()
        self.regrouped.chosen.connect(self._show_group)
        self.setFocusProxy(self.canvas)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tools = [
            *map(tool, (*zooms, *tree_tools * is_tree)),
            *self._sample_chooser(),
            None,
            self.freshness,
        ]
        bar = row(self.search, 2, *tools, *self.common_tools(), margins=(8, 5), spacing=2)
        captions = row(self._caption, 1, self._crowding, margins=(10, 0), spacing=10)
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._parts.addWidget(panel(column(self.canvas, 1, captions, self.footer(), spacing=0)))
        self._parts.addWidget(self.evidence)
        self._parts.setStretchFactor(0, 1)
        self._parts.setSizes([500, 200])
        self.setLayout(column(bar, self.notice, self.regrouped, self._parts, 1, spacing=0))
        self.canvas.split_clicked.connect(self.select_split)
        self.evidence.dismiss.triggered.connect(lambda: self.select_split(NO_SPLIT))
        self.canvas.hovered.connect(self._describe)
        self.canvas.composed.connect(self._count_unnamed)
        session.highlighted.connect(self._follow_highlight)
        self.show_result()

    @property
    def view(self) -> View:
        return self.session.project.tables["view"].get(self.number) or first_view(self.result)

    def _sample_chooser(self) -> list[QWidget]:
        if not isinstance(self.result.value, TreeSample):
            return []
        count = len(self.result.value.trees)
        box = QSpinBox(minimum=1, maximum=count, prefix="Tree ", suffix=f" of {count}")
        box.setAccessibleName("Tree of the sample")
        box.setKeyboardTracking(False)
        box.setValue(self.view.tree + 1)
        box.valueChanged.connect(
            lambda n: self._set_view("Show another tree", self.view._replace(tree=n - 1))
        )
        return [box]

    def show_result(self) -> None:
        super().show_result()
        result, view = self.result, self.view
        self.unrooted.setChecked(view.unrooted)
        self.session.jobs.start(self, "", lambda _: lay_out(result, view), self._show_drawing)

    def follow(self, changes: list[Change]) -> None:
        if any(change.table == "view" and change.id == self.number for change in changes):
            self.show_result()
        elif touches(changes, "language"):
            self._link()
        if self.side and not self.result.inputs and touches(changes, "word", "matrix", "character"):
            self._show_evidence()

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

    def _show_drawing(self, drawing: Drawing) -> None:
        self.canvas.show_drawing(drawing)
        self.canvas.select(drawing.split_of(frozenset(self.side)))
        self._link()
        self._show_evidence()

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
        self._mark(highlight._replace(languages=frozenset(marked)))

    def _mark(self, highlight: Highlight) -> None:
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
        self._mark(Highlight(frozenset(self.side), 1, "One side of the selected split"))
        self._show_evidence()

    def _show_evidence(self) -> None:
        drawing, split = self.canvas.drawing, self.canvas.selected
        self.reroot.setEnabled(split != NO_SPLIT)
        self.evidence.setVisible(bool(self.side))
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
        self._mark(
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

    def _set_view(self, name: str, view: View) -> None:
        self.session.edit(edits.set_view, self.session.project, name, view._replace(id=self.number))

    def _tree(self, view: View) -> Tree:
        assert isinstance(self.result.value, Tree | TreeSample)
        return shown_tree(self.result.value, view)

    def _toggle_unrooted(self) -> None:
        self._set_view("Change the layout", self.view._replace(unrooted=not self.view.unrooted))

    def _reroot(self) -> None:
        view = self.view._replace(outgroup=self.side, order=(), unrooted=False)
        self._set_view("Reroot the tree", view._replace(order=self._tree(view).languages))

    def _ladderise(self) -> None:
        """Small groups first or, if they already are, last."""
        tree = self._tree(self.view)
        order = ladderise(tree).languages
        order = ladderise(tree, small_first=False).languages if order == tree.languages else order
        self._set_view("Ladderise the tree", self.view._replace(order=order))

    def export_to(self, path: Path, chosen: saving.Format | None = None) -> None:
        result, view = self.result, self.view
        if path.suffix.lower() in PICTURES:
            saving.in_background(self.session, path, lambda _: export(lay_out(result, view), path))
        elif (
            isinstance(result.value, Tree)
            and view.outgroup != first_view(result).outgroup
            and view.outgroup
        ):
            saving.export(self.session, replace(result, value=self._tree(view)), path, chosen)
        else:
            super().export_to(path, chosen)
