"""Editors for declared settings, on a tab for each of their pages."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from stammbaum.cli.options import choices_of
from stammbaum.model.declared import Settings
from stammbaum_app.views.widgets import label, panel

_PAGES = (
    "Page,Layout,Marks,Text,Method,Model,Dates,Priors,Parameters,Run,"
    "Support and Root,Words,Characters"
)
#: For some fields, what can be chosen: each value with its text.
Offers = Mapping[str, Sequence[tuple[Any, str]]]


class Fields(QTabWidget):
    edited = Signal()

    def __init__(
        self,
        kind: type[Settings],
        values: Mapping[str, Any],
        help_width: int = 520,
        without: Collection[str] = (),
        offers: Offers | None = None,
    ) -> None:
        super().__init__(documentMode=True, tabBarAutoHide=True)
        self.tabBar().setAccessibleName("Groups of settings")
        self.editors: dict[str, QWidget] = {}
        self._getters: dict[str, Callable[[], Any]] = {}
        self.forms: dict[str, QFormLayout] = {}
        shown = [name for name in kind.model_fields if kind.page_of(name) and name not in without]
        for name in sorted(shown, key=lambda name: _PAGES.split(",").index(kind.page_of(name))):
            field, form = kind.model_fields[name], self.form(kind.page_of(name))
            editor, self._getters[name] = self._editor(
                field, values.get(name, field.default), (offers or {}).get(name)
            )
            editor.setAccessibleName(field.title or name)
            self.editors[name] = editor
            form.addRow(f"{field.title}", editor)
            help_text = label(field.description or "", "muted", wrap=True)
            help_text.setFixedWidth(help_width)
            help_text.setFixedHeight(help_text.heightForWidth(help_width) + 8)
            help_text.setAlignment(Qt.AlignmentFlag.AlignTop)
            form.addRow("", help_text)

    def form(self, page: str) -> QFormLayout:
        if page not in self.forms:
            form = self.forms[page] = QFormLayout(verticalSpacing=2, horizontalSpacing=14)
            form.setContentsMargins(0, 12, 0, 0)
            self.addTab(panel(form), page)
        return self.forms[page]

    def values(self) -> dict[str, Any]:
        return {name: get() for name, get in self._getters.items()}

    def _editor(
        self, field: FieldInfo, value: Any, offered: Sequence[tuple[Any, str]] | None
    ) -> tuple[QWidget, Callable[[], Any]]:
        if options := list(offered or [(choice, choice) for choice in choices_of(field)]):
            options += [(value, str(value))] * (value not in dict(options))
            box = QComboBox(minimumContentsLength=8)
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.addItems([text for _, text in options])
            box.setCurrentIndex([found for found, _ in options].index(value))
            box.currentIndexChanged.connect(self.edited)
            return box, lambda: options[box.currentIndex()][0]
        if field.annotation is bool:
            check = QCheckBox()
            check.setChecked(value)
            check.toggled.connect(self.edited)
            return check, check.isChecked
        if field.default == ():
            lines = QPlainTextEdit(
                value if isinstance(value, str) else "\n".join(value),
                tabChangesFocus=True,
                placeholderText="one on each line",
            )
            lines.setFixedHeight(96 if field.title == "Calibrations" else 50)
            lines.textChanged.connect(self.edited)
            return lines, lines.toPlainText
        text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
        line = QLineEdit(text, placeholderText="automatic" if field.default is None else "")
        line.textChanged.connect(self.edited)
        if field.annotation is str:
            return line, lambda: line.text().strip() or field.default
        return line, lambda: line.text().strip().replace(",", ".") or field.default
