"""One concept's words, a row each, and a row for each language that has none."""

from __future__ import annotations

from typing import Any, NamedTuple

from PySide6.QtCore import QMimeData, Qt

from stammbaum.model.wordlist import Status, Word
from stammbaum.phonetics.segments import tokens
from stammbaum.project import edits
from stammbaum_app.state.alignments import Alignments
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TOOLTIP, Index, TableModel, plain_tip

SET, LANGUAGE, FORM, SOUNDS, COMMENT = range(5)
WORDS_MIME = "application/x-stammbaum-selection"
_DRAG_AND_DROP = Qt.ItemFlag.ItemIsDragEnabled | Qt.ItemFlag.ItemIsDropEnabled


class Row(NamedTuple):
    language: int
    word: int | None


def marks(word: Word) -> list[str]:
    flags = (
        ("borrowed", word.loan),
        ("doubtful", word.doubt),
        ("excluded", word.excluded),
        ("machine", word.machine),
    )
    return [name for name, is_set in flags if is_set]


class ConceptModel(TableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(["Set", "Language", "Form", "Sounds", "Comment"], session)
        self.session = session
        self.alignments = Alignments(session, self.repaint_all)
        self.concept: int | None = None
        self.rows: list[Row] = []

    def word(self, row: int) -> Word | None:
        return self.session.project.tables["word"].get(self.rows[row].word or 0)

    def _current_rows(self) -> list[Row]:
        """Uncoded words first, then set by set, then unrelated and borrowed words, then gaps."""
        if self.concept is None or self.concept not in self.session.wordlist.concepts:
            return []
        words, languages = (
            self.session.project.words_of(self.concept),
            self.session.wordlist.languages,
        )

        first_of_group = {row.group: row.id for row in reversed(list(languages.values()))}

        offers = enumerate(self.session.suggestions.of(self.concept))
        suggested = {word.id: place for place, item in offers for word in item.words}

        def order(word: Word) -> tuple[int, ...]:
            slots = self.session.set_names.of(word)
            tier = 1 if slots else {Status.UNCODED: 0, Status.UNRELATED: 2}.get(word.status, 3)
            return (
                tier,
                slots[0].place if slots else suggested.get(word.id, 0),
                first_of_group[languages[word.language].group],
                word.language,
            )

        attested = {word.language for word in words}
        rows = [Row(word.language, word.id) for word in sorted(words, key=order)]
        return rows + [Row(language, None) for language in languages if language not in attested]

    def show(self, concept: int | None) -> None:
        self.concept = concept
        self.replace_rows(self._current_rows())

    def follow_edit(self) -> None:
        """Rows stay put. A new word takes its language's gap, or goes below its synonym."""
        wanted = self._current_rows()
        if set(wanted) == set(self.rows):
            return self.repaint_all()
        present, old = set(wanted), set(self.rows)
        arriving: dict[int, list[Row]] = {}
        for row in wanted:
            if row not in old:
                arriving.setdefault(row.language, []).append(row)
        rows = []
        for row in self.rows:
            rows += [row] * (row in present) + arriving.pop(row.language, [])
        rows += [row for found in arriving.values() for row in found]
        if len(rows) != len(self.rows):
            return self.replace_rows(rows)
        # A reset would destroy the open editor before it can hand the focus back.
        self.rows[:] = rows
        return self.repaint_all()

    def suggestion(self, word: Word) -> str:
        """What Enter would do with this word."""
        fresh, item = self.session.suggestions.about(word.concept, word.id) or (0, None)
        slot = self.session.set_names.slots(word.concept).get((item.target or 0,)) if item else None
        return f"→ {slot.letter}" if slot else f"→ new {fresh}" if item else ""

    def text(self, row: int, column: int) -> str:
        word = self.word(row)
        if column == LANGUAGE:
            language = self.session.wordlist.languages.get(self.rows[row].language)
            return language.name if language else ""
        if word is None:
            return "unknown" if column == SET else ""
        if column == SET:
            names = [f"{slot.letter} {slot.name}" for slot in self.session.set_names.of(word)]
            return ", ".join(dict.fromkeys([*(names or [word.status.value]), *marks(word)]))
        return {FORM: word.form, SOUNDS: " ".join(tokens(word)), COMMENT: word.comment}[column]

    def look(self, row: int, column: int, role: int) -> Any:
        word = self.word(row)
        if role == TOOLTIP and column == FORM and word:
            about = {"As saved": word.original, "Comment": word.comment, **word.extra}
            return plain_tip("\n".join([word.form, *(f"{k}: {v}" for k, v in about.items() if v)]))
        return super().look(row, column, role)

    def can_edit(self, row: int, column: int) -> bool:
        return column == FORM or (column > FORM and self.rows[row].word is not None)

    def edit(self, row: int, column: int, text: str) -> bool:
        word, session = self.word(row), self.session
        if word is None:
            return session.edit(
                edits.add_word, session.project, self.rows[row].language, self.concept, text
            )
        if column == FORM:
            return session.edit(edits.set_form, word, text)
        return session.edit(
            edits.set_text, "word", word, "segments" if column == SOUNDS else "comment", text
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | _DRAG_AND_DROP

    def mimeTypes(self) -> list[str]:
        return [WORDS_MIME]

    def mimeData(self, indexes: Any) -> QMimeData:
        """What is dragged is always the selection, so the data only say that."""
        data = QMimeData()
        data.setData(WORDS_MIME, b"selection")
        return data
