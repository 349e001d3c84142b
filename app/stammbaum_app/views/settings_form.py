"""A method's form, generated from its declaration."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from stammbaum.cli.options import choices_of
from stammbaum.methods import Method
from stammbaum.model.run import DEFAULT_SEED
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.views.widgets import column, label, panel

_PAGES = (
    "Method",
    "Dates",
    "Priors",
    "Parameters",
    "Run",
    "Support and Root",
    "Words",
    "Characters",
)
_HELP = 520


def _editor(field: FieldInfo, value: Any) -> tuple[QWidget, Callable[[], Any]]:
    if choices := choices_of(field):
        box = QComboBox()
        box.addItems(choices)
        box.setCurrentText(value)
        return box, box.currentText
    if field.annotation is bool:
        check = QCheckBox()
        check.setChecked(value)
        return check, check.isChecked
    if field.default == ():
        lines = QPlainTextEdit(
            value if isinstance(value, str) else "\n".join(value),
            tabChangesFocus=True,
            placeholderText="one on each line",
        )
        lines.setFixedHeight(96 if field.title == "Calibrations" else 50)
        return lines, lines.toPlainText
    text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    line = QLineEdit(text, placeholderText="automatic" if field.default is None else "")
    if field.annotation is str:
        return line, lambda: line.text().strip() or field.default
    return line, lambda: line.text().strip().replace(",", ".") or field.default


class SettingsForm(QDialog):
    def __init__(
        self,
        parent: QWidget,
        analyses: Analyses,
        method: Method,
        settings: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(method.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        forms = {name: QFormLayout(verticalSpacing=2, horizontalSpacing=14) for name in _PAGES}
        values = {}
        self.editors: dict[str, QWidget] = {}
        fields = method.settings.model_fields
        hidden = {
            n: v
            for n, v in (settings or {}).items()
            if n in fields and not method.settings.page_of(n)
        }
        settings = settings or analyses.typed.get(method.name, {})
        for name, field in fields.items():
            if not method.settings.page_of(name):
                continue
            value = settings.get(name, field.default)
            self.editors[name], values[name] = _editor(field, value)
            self.editors[name].setAccessibleName(field.title or name)
            page = forms[method.settings.page_of(name)]
            page.addRow(f"{field.title}", self.editors[name])
            help_text = label(field.description or "", "muted", wrap=True)
            help_text.setFixedWidth(_HELP)
            help_text.setFixedHeight(help_text.heightForWidth(_HELP) + 8)
            help_text.setAlignment(Qt.AlignmentFlag.AlignTop)
            page.addRow("", help_text)
        seeds = QSpinBox(minimum=0, maximum=2**31 - 1)
        seeds.setValue(DEFAULT_SEED if seed is None else min(seed, seeds.maximum()))
        if not method.quick or "bootstrap" in fields:
            chance = next((name for name in ("bootstrap", "runs", "beam") if name in fields), "")
            forms[method.settings.page_of(chance) if chance else "Method"].addRow("Seed", seeds)
        seeds.setAccessibleName("Seed")
        pages = QTabWidget(documentMode=True, tabBarAutoHide=True)
        pages.tabBar().setAccessibleName("Groups of settings")
        for name, page in forms.items():
            if page.rowCount():
                page.setContentsMargins(0, 12, 0, 0)
                pages.addTab(panel(page), name)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Run", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        about = " ".join([method.description, *(f"({cite})" for cite in method.cites)])
        self.setLayout(
            column(
                label(method.title, "heading"),
                label(about, wrap=True),
                pages,
                buttons,
                margins=(20,),
                spacing=12,
            )
        )

        def run() -> None:
            typed = analyses.typed[method.name] = {name: get() for name, get in values.items()}
            analyses.run(method, hidden | typed, seeds.value())

        self.accepted.connect(run)
