"""One concept's words, a row each, and a row for each language that has none."""

from __future__ import annotations

from itertools import chain
from typing import Any, NamedTuple

from PySide6.QtCore import QMimeData, Qt

from stammbaum.model.wordlist import Status, Word
from stammbaum.phonetics.alignment import Unit, is_stale, morphemes_of
from stammbaum.phonetics.segments import tokens
from stammbaum.project import edits
from stammbaum.project.aligning import set_segments, units_in
from stammbaum.project.store import Change
from stammbaum_app.state.alignments import Alignments
from stammbaum_app.state.session import Session
from stammbaum_app.state.set_names import SetNames
from stammbaum_app.state.table_model import TOOLTIP, Index, TableModel, plain_tip

SET, LANGUAGE, FORM, SOUNDS, COMMENT = range(5)
WORDS_MIME = "application/x-stammbaum-selection"
_DRAG_AND_DROP = Qt.ItemFlag.ItemIsDragEnabled | Qt.ItemFlag.ItemIsDropEnabled


class Row(NamedTuple):
    language: int
    word: int | None
    part: int | None = None


def marks(word: Word) -> list[str]:
    flags = (
        ("borrowed", word.loan),
        ("doubtful", word.doubt),
        ("excluded", word.excluded),
        ("machine", word.machine),
    )
    return [name for name, is_set in flags if is_set]


class ConceptModel(TableModel):
    word_columns = (FORM, SOUNDS)

    def __init__(self, session: Session) -> None:
        super().__init__(["Set", "Language", "Form", "Sounds", "Comment"], session)
        self.session = session
        self.alignments = Alignments(session, self._aligned_together, self.repaint_all)
        #: Whether each morpheme has a row, and the column of the alignment that is being edited.
        self.by_morpheme = False
        self.cursor: int | None = None
        self.concept: int | None = None
        self.rows: list[Row] = []

    def word(self, row: int) -> Word | None:
        return self.session.project.tables["word"].get(self.rows[row].word or 0)

    def unit(self, row: int) -> Unit | None:
        return Unit(word, self.rows[row].part) if (word := self.word(row)) else None

    @property
    def names(self) -> SetNames:
        return self.session.morpheme_names if self.by_morpheme else self.session.set_names

    def _aligned_together(self) -> list[list[Unit]]:
        """A set is aligned as a whole, with its members in other concepts."""
        if self.concept is None or self.concept not in self.session.wordlist.concepts:
            return []
        groups = [
            units_in(
                self.session.project.members(slot.group[0]), slot.group[0], not self.by_morpheme
            )
            if slot.group[0]
            else slot.units
            for slot in self.names.slots(self.concept).values()
        ]
        offers = () if self.by_morpheme else self.session.suggestions.of(self.concept)
        groups += [list(map(Unit, item.words)) for item in offers if item.kind == "new"]
        return [units for units in groups if units]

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

        names, ranks = self.names, {n: first_of_group[row.group] for n, row in languages.items()}

        words = sorted(words, key=lambda word: (ranks[word.language], word.language))
        units = (
            [u for w in words for u in morphemes_of(w)] if self.by_morpheme else map(Unit, words)
        )
        coded: list[list[Row]] = [[] for _ in names.slots(self.concept)]
        loose = []
        for word, part in units:
            row = Row(word.language, word.id, part)
            if slots := names.of(word, part):
                coded[slots[0].place].append(row)
            else:
                tier = {Status.UNRELATED: 2, Status.BORROWED: 3}.get(word.status, 0)
                loose.append((tier, suggested.get(word.id, 0), row))
        loose.sort(key=lambda found: found[:2])
        rows = [row for tier, _, row in loose if not tier]
        rows += [*chain.from_iterable(coded), *(row for tier, _, row in loose if tier)]
        attested = {word.language for word in words}
        return rows + [Row(language, None) for language in languages if language not in attested]

    def show(self, concept: int | None) -> None:
        self.concept, self.cursor = concept, None
        self.alignments.forget()
        self.replace_rows(self._current_rows())

    def follow_edit(self, changes: list[Change]) -> None:
        """Rows stay put. A new word takes its language's gap, or goes below its synonym."""
        comes_or_goes = any(
            c.table != "cognate_set" and not (c.before and c.after) for c in changes
        )
        if not comes_or_goes and not self.by_morpheme:
            return self.repaint_all()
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
            # A new morpheme goes below the one that it was cut from.
            coming = arriving.get(row.language, [])
            waits = coming and coming[0].part and (row.word, (row.part or 0) + 1) != coming[0][1:]
            rows += [row] * (row in present) + ([] if waits else arriving.pop(row.language, []))
        rows += [row for found in arriving.values() for row in found]
        if len(rows) != len(self.rows):
            return self.replace_rows(rows)
        # A reset would destroy the open editor before it can hand the focus back.
        self.rows[:] = rows
        return self.repaint_all()

    def longest_loose_word(self) -> int:
        """In sounds, among those that are in no alignment."""
        words = self.session.project.words_of(self.concept or 0)
        return max((len(tokens(word)) for word in words if not word.all_sets), default=0)

    def suggestion(self, word: Word) -> str:
        """What Enter would do with this word."""
        found = not self.by_morpheme and self.session.suggestions.about(word.concept, word.id)
        fresh, item = found or (0, None)
        if item and item.kind in ("loan", "inherited"):
            return item.kind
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
            names = [
                f"{slot.letter} {slot.name}" for slot in self.names.of(word, self.rows[row].part)
            ]
            return ", ".join(dict.fromkeys([*(names or [word.status.value]), *marks(word)]))
        return {FORM: word.form, SOUNDS: " ".join(tokens(word)), COMMENT: word.comment}[column]

    def look(self, row: int, column: int, role: int) -> Any:
        word = self.word(row)
        if role == TOOLTIP and column == FORM and word:
            about = {"As saved": word.original, "Comment": word.comment, **word.extra}
            return plain_tip("\n".join([word.form, *(f"{k}: {v}" for k, v in about.items() if v)]))
        if role == TOOLTIP and column == SOUNDS and (unit := self.unit(row)):
            odd = self.session.correspondences.irregular(unit)
            stale = "The word was corrected after it was aligned." * is_stale(unit.word)
            return plain_tip(f"Irregular: {odd.problem}" if odd else stale)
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
            return session.edit(
                edits.set_form, word, text, session.wordlist.languages[word.language]
            )
        if column == SOUNDS:
            return session.edit(set_segments, word, text)
        return session.edit(edits.set_text, "word", word, "comment", text)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | _DRAG_AND_DROP

    def mimeTypes(self) -> list[str]:
        return [WORDS_MIME]

    def mimeData(self, indexes: Any) -> QMimeData:
        """What is dragged is always the selection, so the data only say that."""
        data = QMimeData()
        data.setData(WORDS_MIME, b"selection")
        return data
