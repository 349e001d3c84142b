"""A figure, with its tools and the evidence on the selected split."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QInputDialog, QSplitter, QTabWidget, QToolTip, QWidget

from stammbaum.api.dressing import drawing_of
from stammbaum.api.painting import PICTURES, write_figure
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.layout import first_view
from stammbaum.figures.page import Printed
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree
from stammbaum.phonetics.segments import searchable
from stammbaum.phylo.bipartitions import regrouping
from stammbaum.phylo.linking import link_names
from stammbaum.project import results
from stammbaum.project.store import Change
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.state.table_model import plain_tip
from stammbaum_app.views import saving
from stammbaum_app.views.figures.canvas import Canvas
from stammbaum_app.views.figures.editor import FigureEditor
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
    hint = "Click a branch to see the words behind it."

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
        self._tried: View | None = None
        self._caption, self._crowding = Line("muted"), label(role="muted")
        self._footnote = label(role="muted", wrap=True)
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
        self.shade = add("Shade and Name the Selected Group…", self._ask_shade, "S")
        self.edit_figure = add(
            "Edit the Figure…", lambda: FigureEditor(self).open(), "E", icon="edit"
        )
        self.edit_figure.setIconText("Edit")
        self.canvas.addAction(self.export)
        self.regrouped = Regrouped()
        self.regrouped.chosen.connect(self._show_group)
        self.setFocusProxy(self.canvas)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tools = [*map(tool, zooms), *own, None, self.freshness, tool(self.edit_figure)]
        bar = row(self.search, 2, *tools, *self.common_tools(), margins=(8, 5), spacing=2)
        captions = row(self._caption, 1, self._crowding, margins=(10, 0), spacing=10)
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._parts.addWidget(
            panel(
                column(
                    self.canvas,
                    1,
                    row(self._footnote, margins=(10, 0)),
                    captions,
                    self.footer(),
                    spacing=0,
                )
            )
        )
        self._parts.addWidget(self.details)
        self._parts.setStretchFactor(0, 1)
        self._parts.setSizes([480, 230])
        self.setLayout(column(bar, self.notice, self.regrouped, self._parts, 1, spacing=0))
        self.canvas.split_clicked.connect(self.select_split)
        self.canvas.language_clicked.connect(self._select_language)
        self.canvas.hovered.connect(self._describe)
        self.canvas.composed.connect(self._count_unnamed)
        session.highlighted.connect(self._follow_highlight)
        self.show_result()

    @property
    def view(self) -> View:
        return self.session.project.tables["view"].get(self.number) or first_view(self.result)

    def own_tools(self) -> list[QWidget]:
        self.add_turning()
        return [tool(self.rotate)]

    def add_turning(self) -> None:
        add = partial(table_action, self.canvas)
        self.rotate = add("Rotate Clockwise", partial(self._rotate, 15), "]", icon="rotate")
        add("Rotate Anticlockwise", partial(self._rotate, -15), "[")
        self.flip = add(
            "Flip", lambda: self.restyle("Flip", flip=not self.view.style.get("flip")), "F"
        )

    def _rotate(self, degrees: float) -> None:
        self.restyle("Rotate", rotate=(self.view.style.get("rotate", 0) + degrees) % 360)

    def restyle(self, name: str, **changes: Any) -> None:
        self.set_view(name, self.view.styled(**changes))

    def toggle_group(self, name: str, setting: str, title: str = "") -> None:
        """Add the selected languages to a list of groups in the style, or take them off it."""
        if not self.side:
            return self.session.said.emit("Select a branch first.")
        subgroup = self._subgroup()
        members, texts = subgroup or ",".join(sorted(self.side)), self.view.style.get(setting, ())
        others = [text for text in texts if members not in (text, text.partition("=")[2])]
        new = f"{title.replace('=', ' ')}={members}" if title and title != subgroup else members
        return self.restyle(
            name, **{setting: others + [new] * (len(others) == len(texts) or bool(title))}
        )

    def _subgroup(self) -> str:
        """The one that is just the selected languages, if any."""
        name = self._groups.get(self.side[0], "") if self.side else ""
        return name * ({n for n, group in self._groups.items() if group == name} == set(self.side))

    def _ask_shade(self) -> None:
        if not self.side:
            return self.session.said.emit("Select a branch first.")
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Shade the Group")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLabelText("Its name. With none, its shade is switched on or off.")
        dialog.setTextValue(self._subgroup())
        dialog.textValueSelected.connect(
            lambda text: self.toggle_group("Shade a group", "shade", text.strip())
        )
        return dialog.open()

    def shown_view(self) -> View:
        return self.view

    def show_result(self) -> None:
        super().show_result()
        self._tried = None
        self._draw(self.shown_view())

    def _draw(self, view: View) -> None:
        work = partial(drawing_of, self.session.project.snapshot(), self.result, view)
        self.session.jobs.start(self, "", lambda _: work(), self.show_drawing, self._cannot_draw)

    def _cannot_draw(self, error: StammbaumError) -> None:
        self._footnote.setText(str(error))
        self._footnote.show()

    def try_view(self, view: View) -> None:
        """Show it without keeping it, as during a drag. Only the newest waits its turn."""
        self._tried = view if self.session.jobs.is_running(self) else None
        if not self._tried:
            self._draw(view)

    def open_details(self, page: QWidget) -> None:
        self.details.show()
        self.details.setCurrentWidget(page)

    def close_details(self) -> None:
        self.select_split(NO_SPLIT)
        self.details.hide()

    def follow(self, changes: list[Change]) -> None:
        if any(change.table == "view" and change.id == self.number for change in changes):
            self.show_result()
        elif touches(changes, "language", *self._shown_tables()):
            self._draw(self.shown_view())
        if self.side and not self.result.inputs and touches(changes, "word", "matrix", "character"):
            self.show_evidence()

    def _shown_tables(self) -> tuple[str, ...]:
        style = self.view.style
        shows_words = style.get("matrix") or style.get("character") or "dots" in style
        words = ("word", "cognate_set", "concept", "matrix", "character")
        return words * bool(shows_words) + ("result",) * bool(style.get("beside"))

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
        if (drawing := self.canvas.drawing) and len(drawing.weights):
            order = list(range(len(drawing.weights)))
            if isinstance(self.result.value, SplitSystem):
                order.sort(key=lambda n: (len(drawing.side(n)) == 1, -drawing.weights[n]))
            now = (
                order.index(self.canvas.selected) if self.canvas.selected in order else -(step > 0)
            )
            self.select_split(order[(now + step) % len(order)])
            self.canvas.bring_into_view(drawing.languages.index(self.side[0]))

    def show_drawing(self, drawing: Drawing) -> None:
        selected = self.canvas.selected
        self.canvas.show_drawing(drawing)
        kept = selected if 0 <= selected < len(drawing.weights) else NO_SPLIT
        same = kept != NO_SPLIT and drawing.side(kept) == self.side
        self.canvas.select(kept if same else drawing.split_of(frozenset(self.side)))
        self._footnote.setText(drawing.footnote)
        self._footnote.setVisible(bool(drawing.footnote))
        self._link()
        self.show_evidence()
        if self._tried:
            self.try_view(self._tried)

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
            self._follow_highlight()

    def _follow_highlight(self) -> None:
        highlight = self.session.highlight
        marked = (
            name
            for name, found in self._links.items()
            if not highlight.languages.isdisjoint([name, *found])
        )
        self.mark(highlight._replace(languages=frozenset(marked)))

    def mark(self, highlight: Highlight) -> None:
        self.marked = highlight.languages
        self.canvas.decorate(self.marked, highlight.colour)
        note = self.canvas.drawing.note if self.canvas.drawing else ""
        self._caption.setText(f"● {highlight.caption}" if self.marked else note or self.hint)
        self._caption.setToolTip(plain_tip(note) or "")

    def _count_unnamed(self) -> None:
        unnamed = self.canvas.shown.unnamed if self.canvas.shown else 0
        self._crowding.setText(f"Zoom in for {counted(unnamed, 'more name')}" if unnamed else "")

    def select_split(self, split: int, side: tuple[str, ...] = ()) -> None:
        drawing = self.canvas.drawing
        self.side = side or (drawing.side(split) if drawing and split != NO_SPLIT else ())
        self.canvas.select(split)
        linked = (name for own in self.side for name in (own, *self._links.get(own, ())))
        caption = "One side of the selected split" if split != NO_SPLIT else listing(self.side)
        self.session.set_highlight(Highlight(frozenset(linked), 1, caption, of_figure=True))
        self._follow_highlight()
        self.show_evidence()

    def _select_language(self, place: int) -> None:
        assert self.canvas.drawing
        self.select_split(NO_SPLIT, self.canvas.drawing.languages[place : place + 1])

    def show_evidence(self) -> None:
        drawing, split = self.canvas.drawing, self.canvas.selected
        if self.side or not self.details.currentIndex():
            self.details.setVisible(bool(self.side))
        if drawing and self.side:
            side = [name for name in self.side if name in self._links]
            length = (
                ", no longer a group" * bool(side[1:])
                if split == NO_SPLIT
                else self._length(drawing, split)
            )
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
            work = partial(
                drawing_of, self.session.project.snapshot(), self.result, self.shown_view()
            )
            saving.in_background(self.session, path, lambda _: write_figure(Printed(work()), path))
        else:
            alone = Dataset(
                self.result.title, results=(self.result,), views={self.number: self.view}
            )
            saving.export(self.session, alone, path, chosen)
