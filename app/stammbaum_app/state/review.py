"""The suggestions that are on offer: those of one layer, kept in step with the coding."""

from __future__ import annotations

from stammbaum.cognacy.review import Item, Review
from stammbaum.model.suggestions import Suggestions
from stammbaum.project.project import Project
from stammbaum.project.store import Change


class OpenSuggestions:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.number: int | None = None
        self.review: Review | None = None
        self._items: dict[int, list[Item]] = {}

    def use(self, number: int | None, threshold: float | None = None) -> None:
        result = self._project.tables["result"].get(number or 0)
        layer = result.value if result and isinstance(result.value, Suggestions) else None
        self.number, self.review = (number, Review(layer, threshold)) if layer else (None, None)
        self._items.clear()

    def follow(self, changes: list[Change]) -> None:
        for change in changes:
            if change.table == "word":
                self._items.pop((change.after or change.before).concept, None)
            elif change.table == "result" and change.id == self.number and change.after is None:
                self.use(None)

    def of(self, concept: int) -> list[Item]:
        if concept not in self._items:
            self._items[concept] = (
                self.review.items(self._project.words_of(concept)) if self.review else []
            )
        return self._items[concept]

    def catch_up(self, most_words: int = 6000) -> bool:
        """Work out some more concepts, few enough not to hold up the window. Are all done?"""
        for concept in self._project.wordlist.concepts:
            if concept not in self._items:
                if most_words <= 0:
                    return False
                most_words -= len(self._project.words_of(concept))
                self.of(concept)
        return True

    def everything(self) -> list[Item]:
        return [item for concept in self._project.wordlist.concepts for item in self.of(concept)]

    def about(self, concept: int, word: int) -> tuple[int, Item] | None:
        """The suggestion for a word, and which of its concept's new sets that is, from 1."""
        fresh = 0
        for item in self.of(concept):
            fresh += item.target is None
            if any(found.id == word for found in item.words):
                return fresh, item
        return None
