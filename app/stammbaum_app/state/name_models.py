"""The lists of concepts and of languages."""

from __future__ import annotations

from collections import Counter

from stammbaum.model.wordlist import Status
from stammbaum.phonetics.segments import searchable
from stammbaum.project import edits
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel


class ConceptListModel(TableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(["Concept"], session)
        self.session = session
        self.search = ""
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
        words = self.session.project.words_of(self.rows[row])
        judged = sum(bool(word.sets) or word.status is not Status.UNCODED for word in words)
        return judged / max(len(words), 1), bool(concept and concept.reviewed)

    def can_edit(self, row: int, column: int) -> bool:
        return True

    def edit(self, row: int, column: int, text: str) -> bool:
        return self.session.edit(
            edits.rename, self.session.project, "concept", self.rows[row], text
        )


class LanguageModel(TableModel):
    _FIELDS = ("name", "group", "glottocode")

    def __init__(self, session: Session) -> None:
        super().__init__(
            ["Language", "Subgroup", "Glottocode", "Words", "Uncoded", "Unknown"], session
        )
        self.session = session
        self._counts: list[Counter[int]] = []

    def reload(self) -> None:
        wordlist = self.session.wordlist
        words = wordlist.words.values()
        unknown = Counter(dict.fromkeys(wordlist.languages, len(wordlist.concepts)))
        unknown.subtract(language for language, _ in {word[1:3] for word in words})
        uncoded = Counter(w.language for w in words if not w.sets and w.status is Status.UNCODED)
        self._counts = [Counter(word.language for word in words), uncoded, unknown]
        rows = list(wordlist.languages)
        self.replace_rows(rows) if rows != self.rows else self.repaint_all()

    def text(self, row: int, column: int) -> str:
        language = self.session.wordlist.languages.get(self.rows[row])
        if language is None:
            return ""
        if column < len(self._FIELDS):
            return getattr(language, self._FIELDS[column])
        return f"{self._counts[column - len(self._FIELDS)][language.id]:,}"

    def can_edit(self, row: int, column: int) -> bool:
        return column < len(self._FIELDS)

    def edit(self, row: int, column: int, text: str) -> bool:
        session, number = self.session, self.rows[row]
        if column == 0:
            return session.edit(edits.rename, session.project, "language", number, text)
        language = session.wordlist.languages[number]
        return session.edit(edits.set_text, "language", language, self._FIELDS[column], text)
