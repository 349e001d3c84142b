"""The figure editor: a style's settings beside the figure as it will be printed."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QImage, QResizeEvent
from PySide6.QtWidgets import QComboBox, QDialog

from stammbaum.api.drawing import layouts, unsuited
from stammbaum.api.dressing import drawing_of
from stammbaum.figures.annotated import annotations_of
from stammbaum.figures.marks import Sheet
from stammbaum.figures.page import Printed
from stammbaum.figures.style import POINTS_PER_MM, Style
from stammbaum.model.errors import StammbaumError
from stammbaum.model.result import View
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample
from stammbaum_app.render.paint import Ink
from stammbaum_app.views.fields import Fields, Offers
from stammbaum_app.views.figures.preview import Paper, pictured
from stammbaum_app.views.widgets import button, column, label, row

if TYPE_CHECKING:
    from stammbaum_app.views.figures.figure_page import FigurePage

_ZOOMS = ("Fit the width", "Print size", "200%", "400%")


class FigureEditor(QDialog):
    """Each change that can be drawn is kept at once, as a step that can be undone."""

    def __init__(self, page: FigurePage) -> None:
        super().__init__(page)
        self.setWindowTitle(f"Figure: {page.result.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._page, self._placed = page, page.view.placed
        self.fields = Fields(
            Style, page.shown_view().style, 250, unsuited(page.result), self._offers()
        )
        self.fields.setFixedWidth(self.fields.sizeHint().width())
        self.paper, self.size_text = Paper(), label(role="muted")
        self._area, self.fault = self.paper.scrolled(), label(role="warning", wrap=True)
        self._zoom = QComboBox()
        self._zoom.setAccessibleName("Zoom")
        self._zoom.addItems(_ZOOMS)
        hint = label("Drag a name to place it. Double-click it to let go.", "muted")
        export = button("Export…", self._export, icon="export")
        bottom = row(
            self._zoom, self.size_text, None, hint, export, button("Close", self.accept), spacing=12
        )
        self.setLayout(
            row(
                self.fields, column(self._area, 1, self.fault, bottom), 1, margins=(14,), spacing=14
            )
        )
        self.resize(page.window().size() * 0.94)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self.redraw)
        for signal in (self.fields.edited, self._zoom.currentIndexChanged):
            signal.connect(lambda: self._pause.start())
        self.paper.name_moved.connect(self._place)
        self.finished.connect(self._leave)

    def _offers(self) -> Offers:
        result, data = self._page.result, self._page.session.project.data
        names = [concept.name for concept in data.wordlist.concepts.values()]
        names += [c.name for c in data.characters.characters] if data.characters else []
        value = result.value
        keys = list(annotations_of(value.trees[0])) if isinstance(value, Tree | TreeSample) else []

        def plain(*texts: str) -> list[tuple[Any, str]]:
            return [(text, text or "—") for text in texts]

        trees = (r for r in data.results if isinstance(r.value, Tree) and r.id != result.id)
        return {
            "font": [("", "standard"), *plain(*QFontDatabase.families())],
            "shape": plain(*layouts(result)),
            "beside": [(None, "—"), *((r.id, r.title) for r in trees)],
            "dots": plain("subgroup", "colours", "none", *names),
            "character": plain("", *names),
            "label_by": plain("", *keys),
            "colour_by": plain("", *keys),
            "bar_by": [("", "ages, if any"), *plain("none", *keys)],
        }

    def _view(self) -> View:
        style = Style.checked(self.fields.values(), "Figure")
        chosen = style.model_dump(mode="json", exclude_defaults=True)
        return self._page.view._replace(style=chosen, placed=self._placed)

    def _place(self, name: str, offset: tuple[float, float] | None) -> None:
        others = tuple(found for found in self._placed if found[0] != name)
        self._placed = (
            (*others, [name, *(round(float(v), 2) for v in offset)]) if offset else others
        )
        self.redraw()

    def redraw(self) -> None:
        page, zoom, ratio = self._page, self._zoom.currentIndex(), self.devicePixelRatioF()
        self._pause.stop()
        try:
            view = self._view()
        except StammbaumError as error:
            return self.fault.setText(str(error))
        data, result, room = page.session.project.snapshot(), page.result, self._area.width() - 24
        per_point = self.physicalDpiX() / 72 * 2.0 ** (zoom - 1)

        def work(_: Run) -> tuple[Sheet, Ink, QImage]:
            figure = Printed(drawing_of(data, result, view, strict=True))
            width = figure.style.points_wide
            return pictured(figure, per_point * width if zoom else min(room, 2.4 * width), ratio)

        def show(made: tuple[Sheet, Ink, QImage]) -> None:
            self.paper.show_picture(made)
            width, height = (side / POINTS_PER_MM for side in made[0].size)
            size = f", text {made[0].handles[0].text.size:.3g} pt" if made[0].handles else ""
            self.size_text.setText(f"{width:.0f} × {height:.0f} mm{size}")
            self.fault.setText(made[0].note)
            self._keep(view)

        return page.session.jobs.start(self, "", work, show, lambda e: self.fault.setText(str(e)))

    def _keep(self, view: View) -> None:
        old = self._page.view
        if Style(**view.style) != Style(**old.style) or view.placed != old.placed:
            self._page.set_view("Edit the figure", view)

    def _keep_typed(self) -> None:
        """What was typed too recently to have been drawn."""
        if self._pause.isActive() or self._page.session.jobs.is_running(self):
            with suppress(StammbaumError):
                self._keep(self._view())

    def _export(self) -> None:
        self._keep_typed()
        self._page.export.trigger()

    def _leave(self) -> None:
        self._keep_typed()
        self._page.session.jobs.cancel(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()
