"""A map or a scaling plot."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QWidget

from stammbaum_app.views import saving
from stammbaum_app.views.figures.figure_page import FigurePage


class PointsPage(FigurePage):
    formats = saving.POINTS
    hint = "Click a language, or select a set or a branch to see it here."

    def own_tools(self) -> list[QWidget]:
        self.dots = QComboBox()
        self.dots.setMaximumWidth(150)
        self.dots.setAccessibleName("Dots show")
        self.dots.setToolTip("Colour the dots by subgroup, or by the sets of a meaning")
        self.dots.textActivated.connect(
            lambda text: self.set_view("Colour the dots", self.view.styled(dots=text))
        )
        return [self.dots]

    def show_result(self) -> None:
        super().show_result()
        self.dots.clear()
        self.dots.addItems(
            ["subgroup", *(row.name for row in self.session.wordlist.concepts.values())]
        )
        self.dots.setCurrentText(self.view.style.get("dots", "subgroup"))

    def show_evidence(self) -> None:
        """A point is no split."""
