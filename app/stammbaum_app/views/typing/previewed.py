"""Dialogs that change many words, and show each change first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.language_facts import SPELLING
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Language, Word
from stammbaum.phonetics.search import Query
from stammbaum.project import respelling
from stammbaum.project.respelling import Rewrite
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.widgets import Table, column, label, row, taking_ipa

SEARCH_OPTIONS = {
    "sounds": "Sound classes",
    "ignore_tone": "Ignore tone",
    "ignore_diacritics": "Ignore diacritics",
}
SOUND_HELP = "C, V, [nasal], [voiced stop] or [e i]; # is a word’s edge; k / V_V gives a context."


class _Rewrites(TableModel):
    word_columns = (2, 3)

    def __init__(self, session: Session, headings: Sequence[str]) -> None:
        super().__init__(["Language", "Concept", *headings], session)
        self._wordlist = session.wordlist

    def text(self, row: int, column: int) -> str:
        word, old, new, _ = self.rows[row]
        language, concept = (
            self._wordlist.languages[word.language],
            self._wordlist.concepts[word.concept],
        )
        return str((language.name, concept.name, old, new)[column])


class _Previewed(QDialog):
    def __init__(self, parent: QWidget, session: Session, title: str, *headings: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self.model = session, _Rewrites(session, headings)
        self.table = Table(self.model, "Preview", (130, 120, 160))
        self.table.setProperty("role", "framed")
        self.outcome = label(wrap=True)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.apply = self._buttons.addButton("Apply", QDialogButtonBox.ButtonRole.AcceptRole)
        self.apply.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(lambda _: session.jobs.cancel(self))
        self.resize(800, 560)

    def lay_out(self, body: QLayout) -> None:
        self.setLayout(
            column(body, 1, row(self.outcome, 1, self._buttons), margins=(16,), spacing=10)
        )

    def preview(self, work: Callable[[Run], list[Rewrite]]) -> None:
        def show(found: list[Rewrite], error: StammbaumError | None = None) -> None:
            changed = sum(item.after != item.word for item in found)
            self.model.replace_rows(found)
            self.outcome.setText(str(error or f"{counted(changed, 'word')} will change."))
            self.apply.setEnabled(error is None)

        self.apply.setEnabled(False)
        self.session.jobs.start(self, "", work, show, lambda error: show([], error))


class Replace(_Previewed):
    def __init__(self, parent: QWidget, session: Session, words: list[Word], query: Query) -> None:
        super().__init__(parent, session, "Replace", "Now", "Will be")
        self._words = words
        self.sought, self.by = taking_ipa(QLineEdit(query.text)), taking_ipa(QLineEdit())
        self.field = QComboBox()
        for name in ("form", "segments", "comment"):
            self.field.addItem(name.title(), name)
        self.options = {name: QCheckBox(text) for name, text in SEARCH_OPTIONS.items()}
        form = QFormLayout()
        for text, widget in (("Find", self.sought), ("Replace with", self.by), ("In", self.field)):
            form.addRow(text, widget)
            widget.setAccessibleName(text)
        form.addRow("", row(*self.options.values(), None, spacing=16))
        self._help = label(SOUND_HELP, "muted")
        form.addRow("", self._help)
        self.lay_out(column(form, self.table, 1))
        for name, box in self.options.items():
            box.setChecked(getattr(query, name))
            box.toggled.connect(self._update)
        for signal in (
            self.sought.textChanged,
            self.by.textChanged,
            self.field.currentIndexChanged,
        ):
            signal.connect(self._update)
        self.accepted.connect(
            lambda: session.edit(respelling.rewrite, session.wordlist, self.model.rows)
        )
        self._update()

    def _update(self, *_: Any) -> None:
        query = Query(self.sought.text(), *(box.isChecked() for box in self.options.values()))
        self._help.setEnabled(query.sounds)
        self.field.setEnabled(not query.sounds)
        if query.sounds:
            self.field.setCurrentText("Segments")
        words = self._words if query.text else []
        arguments = self.session.wordlist, words, query, self.by.text(), self.field.currentData()
        self.preview(lambda run: respelling.replacements(*arguments, run))


class SpellingRules(_Previewed):
    def __init__(self, parent: QWidget, session: Session, language: Language) -> None:
        super().__init__(parent, session, f"Spelling of {language.name}", "Spelled", "Sounds")
        self._language = language
        self._words = [w for w in session.wordlist.words.values() if w.language == language.id]
        self.rules = QPlainTextEdit(language.extra.get(SPELLING, ""), tabChangesFocus=True)
        self.rules.setFont(word_font())
        self.rules.setAccessibleName("Rules")
        self.rules.setPlaceholderText("sch > ʃ")
        self.overwrite = QCheckBox("Also replace segments made otherwise")
        self.table.hideColumn(0)
        advice = label(
            "One rule on each line. The longest spelling wins, and other letters stay.\n\n"
            "sch > ʃ\nc > tʃ / _[e i]\ns > z / V_V\nh > 0 / #_",
            "muted",
            wrap=True,
        )
        self.lay_out(
            row(column(advice, self.rules, 1, self.overwrite), 2, self.table, 3, spacing=14)
        )
        self.rules.textChanged.connect(self._update)
        self.overwrite.toggled.connect(self._update)
        self.accepted.connect(
            lambda: session.edit(respelling.set_rules, session.wordlist, language, *self._chosen())
        )
        self._update()

    def _chosen(self) -> tuple[str, bool]:
        return self.rules.toPlainText(), self.overwrite.isChecked()

    def _update(self, *_: Any) -> None:
        chosen = self._chosen()
        self.preview(lambda _: respelling.transcriptions(self._language, self._words, *chosen))
