"""Every word with every field. Rows are ids, sorted and filtered here rather than by a proxy."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt

from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.search import Query, SoundPattern, TextPattern
from stammbaum.project import edits
from stammbaum.project.store import Change
from stammbaum_app.state.concept_model import marks
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel

_COLUMNS = {
    "Language": "language",
    "Concept": "concept",
    "Form": "form",
    "Set": "sets",
    "State": "status",
    "Segments": "segments",
    "Comment": "comment",
    "As saved": "original",
    "ID": "key",
}
_TRANSCRIBED = {"form", "sets", "segments", "original"}
_FIXED = {"language", "concept", "sets", "status", "original", "key"}
_RUN = 20_000


def _getter(field: str, wordlist: Wordlist) -> Callable[[Word], Any]:
    special: dict[str, Callable[[Word], Any]] = {
        "language": lambda word: wordlist.languages[word.language].name,
        "concept": lambda word: wordlist.concepts[word.concept].name,
        "sets": lambda word: (word.concept, word.all_sets),
        "status": lambda word: ", ".join(dict.fromkeys([word.status.value, *marks(word)])),
    }
    if field.startswith("extra:"):
        return lambda word: word.extra.get(field.removeprefix("extra:"), "")
    return special.get(field) or attrgetter(field)


class WordModel(TableModel):
    word_columns = tuple(n for n, field in enumerate(_COLUMNS.values()) if field in _TRANSCRIBED)

    def __init__(self, session: Session) -> None:
        super().__init__(list(_COLUMNS), session)
        self.session = session
        self.fields = list(_COLUMNS.values())
        self.query, self.state, self.problem = Query(""), "", ""
        self.languages: frozenset[str] = frozenset()
        self._sorting: tuple[str, bool] | None = None
        self.is_stale = True

    def word(self, row: int) -> Word | None:
        return self.session.project.tables["word"].get(self.rows[row])

    def note(self, changes: list[Change]) -> None:
        """An edited word keeps its row, even if it no longer matches the filter."""
        self.is_stale |= any(c.table == "word" and not (c.before and c.after) for c in changes)
        self.repaint_all()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        descending = order == Qt.SortOrder.DescendingOrder
        self._sorting = (
            (self.fields[column], descending) if 0 <= column < len(self.fields) else None
        )
        if not self.is_stale:
            self.reload()

    def chosen(self, wordlist: Wordlist) -> list[Word]:
        words, state, names = list(wordlist.words.values()), self.state, self.languages
        if names:
            words = [word for word in words if wordlist.languages[word.language].name in names]
        return [w for w in words if w.status == state or state in marks(w)] if state else words

    def reload(self) -> None:
        wordlist = self.session.project.snapshot().wordlist
        query, sorting = self.query, self._sorting

        def work(run: Run) -> tuple[list[int], list[str]]:
            everything = wordlist.words.values()
            extras = list(
                dict.fromkeys(name for w in paced(everything) if w.extra for name in w.extra)
            )
            words = self.chosen(wordlist)
            if query.text:
                words = _matching(words, query, wordlist, run)
            run.progress("Sorting")
            if sorting:
                value = _getter(sorting[0], wordlist)
                key = value if sorting[0] == "sets" else lambda word: value(word).casefold()
                # One sort of them all would hold the interpreter, and so the window.
                runs = (words[n : n + _RUN] for n in range(0, len(words), _RUN))
                ordered = [sorted(run, key=key, reverse=sorting[1]) for run in runs]
                words = list(paced(heapq.merge(*ordered, key=key, reverse=sorting[1])))
            return [word.id for word in paced(words)], extras

        self.is_stale = False
        self.session.jobs.start(self, "", work, self._show, self._explain)

    def _explain(self, error: StammbaumError) -> None:
        self._show(([], self.headings[len(_COLUMNS) :]), str(error))

    def _show(self, found: tuple[list[int], list[str]], problem: str = "") -> None:
        self.problem = problem
        self.beginResetModel()
        self.rows, extras = found
        self.headings = [*_COLUMNS, *extras]
        self.fields = [*_COLUMNS.values(), *(f"extra:{name}" for name in extras)]
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        word, field = self.word(row), self.fields[column]
        if word is None:
            return ""
        if field == "sets":
            return ", ".join(
                f"{slot.letter} {slot.name}" for slot in self.session.set_names.of(word)
            )
        return _getter(field, self.session.wordlist)(word)

    def can_edit(self, row: int, column: int) -> bool:
        return self.fields[column] not in _FIXED

    def edit(self, row: int, column: int, text: str) -> bool:
        word, field = self.word(row), self.fields[column]
        if word is None:
            return False
        if field == "form":
            return self.session.edit(
                edits.set_form, word, text, self.session.wordlist.languages[word.language]
            )
        return self.session.edit(edits.set_text, "word", word, field, text)


def _matching(words: list[Word], query: Query, wordlist: Wordlist, run: Run) -> list[Word]:
    if query.sounds:
        return SoundPattern(query).matching(words, run)
    pattern = TextPattern(query)
    languages = {row.id for row in wordlist.languages.values() if pattern.found_in(row.name)}
    concepts = {row.id for row in wordlist.concepts.values() if pattern.found_in(row.name)}
    found = {word.id for word in pattern.matching(words, run)}
    return [
        w for w in paced(words) if w.id in found or w.language in languages or w.concept in concepts
    ]
