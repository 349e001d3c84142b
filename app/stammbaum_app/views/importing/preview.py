"""The import preview: the sheet on the left, its reading on the right."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from stammbaum.api.describe import counts
from stammbaum.cli.options import choices_of
from stammbaum.io.read import read
from stammbaum.io.source import Source
from stammbaum.io.tables.read import Seen
from stammbaum.io.tables.reading import SENTENCES, Reading
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.render import theme
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.importing.question import Question
from stammbaum_app.views.importing.sheet_view import TINTS, SheetView, role_name
from stammbaum_app.views.widgets import Table, button, column, label, panel, row

_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1254",
    "mac-roman",
    "gb18030",
    "shift_jis",
)
_MARKS = ("missing_marks", "uncoded_marks", "loan_marks", "synonym_marks")
_CHOICES = ("sheet", "layout", "content", "codes", "scope", "zero", "separator", "encoding")
_COUNTS = {
    "languages": "language",
    "concepts": "concept",
    "words": "word",
    "cognate_sets": "set",
    "characters": "character",
}


class Attempt(NamedTuple):
    seen: Seen
    data: Dataset | None
    error: StammbaumError | None
    counts: dict[str, int]


def attempt(inputs: Sequence[Path | Source], choices: Mapping[str, Any], run: Run) -> Attempt:
    seen = Seen()
    try:
        data = read(inputs, Reading.checked(choices), run, seen)
    except StammbaumError as error:
        return Attempt(seen, None, error, {})
    return Attempt(seen, data, None, counts(data))


class Preview(QDialog):
    confirmed = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        inputs: Sequence[Path | Source],
        choices: Mapping[str, Any],
        first: Attempt,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {Path(inputs[0].name).name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._inputs, self.choices, self.latest = inputs, dict(choices), first
        self.jobs = Jobs(self)
        self.sheet, self.question = SheetView(), Question()
        self.counts, self._detail = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self._form = QFormLayout(verticalSpacing=5, horizontalSpacing=10)
        self.boxes = {name: self._add_choice(name) for name in _CHOICES}
        self.marks = {name: self._add_marks(name) for name in _MARKS}
        self._words = TableModel(["Language", "Concept", "Form", "Set"], self)
        self.skipped = TableModel(["Where", "Text", "Why"], self)
        self._tabs = QTabWidget(documentMode=True)
        self._tabs.addTab(
            Table(self._words, "Words as read", (110, 90, 110, 60), 22), "Words as read"
        )
        self._tabs.addTab(Table(self.skipped, "Skipped cells", (110, 130), 22), "Skipped")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.accept_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.accept_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        legend = [label(f" {role_name(role)} ") for role in TINTS]
        for chip, place in zip(legend, TINTS.values(), strict=True):
            tint = theme.tint(theme.series(place), 0.22).name(QColor.NameFormat.HexArgb)
            chip.setStyleSheet(f"background: {tint}; padding: 2px")
        hint = label("Click a column’s letter or a row’s number to change its role.", "muted")
        right = panel(column(self.counts, self._detail, self.question, self._form, self._tabs, 1))
        right.setFixedWidth(430)
        bottom = row(*legend, hint, None, button("Guess Again", self._start_over), buttons)
        self.setLayout(
            column(row(self.sheet, 1, right, spacing=16), 1, bottom, margins=(14,), spacing=10)
        )
        self.resize(min(1180, parent.screen().availableSize().width() - 40), 680)
        self.sheet.role_chosen.connect(self._set_role)
        self.question.answered.connect(self._answer)
        self.finished.connect(self.jobs.shut_down)
        self.accepted.connect(lambda: self.confirmed.emit(self.latest.data))
        self._show(first)

    def _add_choice(self, name: str) -> QComboBox:
        field, box = Reading.model_fields[name], QComboBox(placeholderText="Not known yet")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value in _ENCODINGS if name == "encoding" else choices_of(field):
            box.addItem(SENTENCES.get(name, {}).get(value, value), value)
        box.activated.connect(lambda: self.choose(name, box.currentData()))
        self._form.addRow(f"{field.title}", box)
        return box

    def _add_marks(self, name: str) -> QLineEdit:
        field, line = Reading.model_fields[name], QLineEdit(placeholderText="none")
        line.setToolTip(f'{field.description} Separate them with spaces, as in: ? "no data"')
        line.textEdited.connect(lambda text: self.choose(name, _marks_in(text)))
        self._form.addRow(f"{field.title}", line)
        return line

    def choose(self, name: str, value: object) -> None:
        if name in ("sheet", "layout", "separator"):
            # Roles belong to one view of one sheet.
            self.choices = {
                key: old for key, old in self.choices.items() if key not in ("rows", "columns")
            }
        self.choices[name] = value
        self._read()

    def _set_role(self, axis: str, place: object, role: str) -> None:
        self.choose(axis, {**self.choices.get(axis, {}), str(place): role})

    def _answer(self, option: str, value: str) -> None:
        self._set_role(option, *value.split("=")) if option == "columns" else self.choose(
            option, value
        )

    def _start_over(self) -> None:
        self.choices = {}
        self._read()

    def _read(self) -> None:
        self.accept_button.setEnabled(False)
        self.counts.setText("Reading…")
        self.jobs.start("read", "", partial(attempt, self._inputs, dict(self.choices)), self._show)

    def _show(self, latest: Attempt) -> None:
        self.latest, (seen, data, error, found) = latest, latest
        self.accept_button.setEnabled(data is not None)
        self.question.ask(error) if error else self.question.hide()
        if seen.sheets:
            named = next(
                (sheet for sheet in seen.sheets if sheet.name == self.choices.get("sheet")),
                seen.sheets[0],
            )
            self.sheet.cells.show(
                *((seen.shapes[0].sheet, seen.shapes[0]) if seen.shapes else (named, None))
            )
        self.counts.setText(
            " · ".join(counted(found[key], noun) for key, noun in _COUNTS.items() if key in found)
            or "Not read yet"
        )
        states = [
            f"{found[key]:,} {key}"
            for key in ("uncoded", "unrelated", "borrowed", "unknown")
            if found.get(key)
        ]
        cells = (
            [f"from {counted(found['cells'], 'cell')}"]
            if found.get("cells") != found.get("words")
            else []
        )
        self._detail.setText(", ".join(cells + states).capitalize())
        self._show_reading(
            self.choices | dict(data.origins[0].reading or {}) if data else self.choices, seen
        )
        self._words.replace_rows(_sample(data) if data else [])
        self.skipped.replace_rows(
            [cell for origin in data.origins for cell in origin.skipped] if data else []
        )
        self._tabs.setTabText(1, f"Skipped ({len(self.skipped.rows):,})")

    def _show_reading(self, reading: Mapping[str, Any], seen: Seen) -> None:
        self.boxes["sheet"].clear()
        for sheet in seen.sheets:
            self.boxes["sheet"].addItem(sheet.name, sheet.name)
        for name, box in self.boxes.items():
            if name == "encoding" and reading.get(name) and box.findData(reading[name]) < 0:
                box.addItem(reading[name], reading[name])
            box.setCurrentIndex(box.findData(reading.get(name)))
        for name, line in self.marks.items():
            if not line.hasFocus():
                marks = (f'"{mark}"' if " " in mark else mark for mark in reading.get(name, ()))
                line.setText("  ".join(marks))
        words = reading.get("content", "words") == "words"
        coded, is_text = (
            words and reading.get("codes") != "none",
            all(s.separator for s in seen.sheets),
        )
        relevant = dict.fromkeys(("scope", "zero", "uncoded_marks", "loan_marks"), coded)
        relevant |= {
            "sheet": len(seen.sheets) > 1 and not is_text,
            "content": reading.get("layout") != "long",
        }
        relevant |= {
            "separator": is_text,
            "encoding": is_text,
            "codes": words,
            "synonym_marks": words,
        }
        for name, editor in (self.boxes | self.marks).items():
            self._form.setRowVisible(editor, relevant.get(name, True))


def _sample(data: Dataset) -> list[tuple[str, ...]]:
    wordlist = data.wordlist
    return [
        (
            wordlist.languages[word.language].name,
            wordlist.concepts[word.concept].name,
            word.form,
            " & ".join(wordlist.sets[n].key for n in word.all_sets)
            if word.all_sets and not word.loan
            else word.status,
        )
        for word in islice(wordlist.words.values(), 5000)
    ]


def _marks_in(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', text)]
