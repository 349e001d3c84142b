"""A method's form, generated from its declaration."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSpinBox, QWidget

from stammbaum.methods import Method
from stammbaum.model.declared import Settings
from stammbaum.model.run import DEFAULT_SEED
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.views.fields import Fields
from stammbaum_app.views.widgets import column, label


class Form(QDialog):
    """`run` gets the typed values and the seed. Without a `seed`, none is asked for."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        about: str,
        kind: type[Settings],
        values: Mapping[str, Any],
        seed: int | None,
        run: Callable[[dict[str, Any], int], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fields = Fields(kind, values)
        self.editors = fields.editors
        seeds = QSpinBox(minimum=0, maximum=2**31 - 1)
        seeds.setValue(DEFAULT_SEED if seed is None else min(seed, seeds.maximum()))
        seeds.setAccessibleName("Seed")
        if seed is not None:
            chance = next((n for n in ("bootstrap", "runs", "beam") if n in self.editors), "")
            page = kind.page_of(chance) if chance else next(iter(fields.forms), "Method")
            fields.form(page).addRow("Seed", seeds)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Run", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        parts = (label(title, "heading"), label(about, wrap=True), fields, buttons)
        self.setLayout(column(*parts, margins=(20,), spacing=12))
        self.accepted.connect(lambda: run(fields.values(), seeds.value()))


class SettingsForm(Form):
    def __init__(
        self,
        parent: QWidget,
        analyses: Analyses,
        method: Method,
        settings: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> None:
        kind, fields = method.settings, method.settings.model_fields
        hidden = {n: v for n, v in (settings or {}).items() if n in fields and not kind.page_of(n)}

        def run(typed: dict[str, Any], chosen_seed: int) -> None:
            analyses.typed[method.name] = typed
            analyses.run(method, hidden | typed, chosen_seed)

        by_chance = not method.quick or "bootstrap" in fields
        super().__init__(
            parent,
            method.title,
            method.description + f" ({'; '.join(method.cites)})" * bool(method.cites),
            kind,
            settings or analyses.typed.get(method.name, {}),
            (DEFAULT_SEED if seed is None else seed) if by_chance else None,
            run,
        )
