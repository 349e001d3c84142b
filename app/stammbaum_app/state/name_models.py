"""The lists of concepts and of languages."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import Any

from PySide6.QtGui import QColor

from stammbaum.model import language_facts
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Language, Status, Wordlist
from stammbaum.phonetics.segments import searchable
from stammbaum.project import edits
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import DECORATION, SheetModel, TableModel

_FIELDS = edits.LANGUAGE_FIELDS


class ConceptListModel(TableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(["Concept"], session)
        self.session = session
        self.search = ""
        self._judged: dict[int, float] = {}
        self.reload()

    def reload(self) -> None:
        search = searchable(self.search)
        rows = [
            row.id
            for row in self.session.wordlist.concepts.values()
            if search in searchable(row.name)
        ]
        self.replace_rows(rows) if rows != self.rows else self.repaint_all()

    def text(self, row: int, column: int) -> str:
        concept = self.session.wordlist.concepts.get(self.rows[row])
        return concept.name if concept else ""

    def progress(self, row: int) -> tuple[float, bool]:
        """The share of the words that are judged, and whether the concept is reviewed."""
        concept = self.session.wordlist.concepts.get(self.rows[row])
        if (number := self.rows[row]) not in self._judged:
            words = self.session.project.words_of(number)
            judged = sum(bool(word.sets) or word.status is not Status.UNCODED for word in words)
            self._judged[number] = judged / max(len(words), 1)
        return self._judged[number], bool(concept and concept.reviewed)

    def follow(self, changes: list[Change]) -> None:
        touched = {(c.after or c.before).concept for c in changes if c.table == "word"}
        for concept in touched:
            self._judged.pop(concept, None)
        if len(touched) > 1 or touches(changes, "concept"):
            self.reload()
        elif touched <= set(self.rows):
            self.repaint_cell(self.rows.index(touched.pop()), 0)

    def can_edit(self, row: int, column: int) -> bool:
        return True

    def edit(self, row: int, column: int, text: str) -> bool:
        return self.session.edit(
            edits.rename, self.session.project, "concept", self.rows[row], text
        )


class LanguageModel(SheetModel):
    def __init__(self, session: Session) -> None:
        facts = ["Subgroup", "Glottocode", "Colour", "Latitude", "Longitude", "Date"]
        super().__init__([*facts, "Words", "Uncoded", "Unknown"], session)
        self.session = session
        self._counts: list[Counter[int]] = []
        self._counted_at = -1

    def reload(self) -> None:
        project, rows = self.session.project, list(self.session.wordlist.languages)
        self.replace_rows(rows) if rows != self.rows else self.repaint_all()
        if self._counted_at != project.revision:
            self._counted_at = project.revision
            work = partial(_counts, project.snapshot().wordlist)
            self.session.jobs.start(self, "", work, self._keep)

    def _keep(self, counts: list[Counter[int]]) -> None:
        self._counts = counts
        self.repaint_all()

    def language(self, row: int) -> Language:
        return self.session.wordlist.languages.get(self.rows[row]) or Language(0, "")

    def row_heading(self, row: int) -> str:
        return self.language(row).name

    def text(self, row: int, column: int) -> str:
        language = self.language(row)
        if not self.can_edit(row, column):
            return f"{self._counts[column - len(_FIELDS)][language.id]:,}" if self._counts else ""
        field = _FIELDS[column]
        return getattr(language, field) if column < 2 else language_facts.shown(language, field)

    def look(self, row: int, column: int, role: int) -> Any:
        if role == DECORATION and self.headings[column] == "Colour":
            return QColor(colour) if (colour := language_facts.colour(self.language(row))) else None
        return super().look(row, column, role)

    def can_edit(self, row: int, column: int) -> bool:
        return column < len(_FIELDS)

    def fill(self, texts: dict[tuple[int, int], str]) -> bool:
        by_row: dict[int, dict[str, str]] = {}
        for (row, column), text in texts.items():
            by_row.setdefault(row, {})[_FIELDS[column]] = text
        described = [(self.language(row), fields) for row, fields in by_row.items()]
        return self.session.edit(edits.describe_languages, described)


def _counts(wordlist: Wordlist, run: Run) -> list[Counter[int]]:
    """By language: its words, its uncoded words, and the concepts for which it has none."""
    words = wordlist.words.values()
    unknown = Counter(dict.fromkeys(wordlist.languages, len(wordlist.concepts)))
    unknown.subtract(language for language, _ in {word[1:3] for word in paced(words)})
    uncoded = Counter(w.language for w in paced(words) if not w.sets and w.status is Status.UNCODED)
    return [Counter(word.language for word in paced(words)), uncoded, unknown]
