"""Assembling a wordlist, for every reader."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

from stammbaum.model import limits
from stammbaum.model.wordlist import CognateSet, Concept, Language, Word, Wordlist, name_key, tidy


class Builder:
    def __init__(self) -> None:
        self.languages: dict[int, Language] = {}
        self.concepts: dict[int, Concept] = {}
        self.words: dict[int, Word] = {}
        self.sets: dict[int, CognateSet] = {}
        self._language_named: dict[str, int] = {}
        self._concepts_named: dict[str, list[int]] = defaultdict(list)
        self._set_known_as: dict[Hashable, int] = {}
        self._next_set = 1

    def language(self, name: str, **fields: Any) -> int:
        """The language of this name, made if it is new."""
        known = self._language_named.get(name_key(name))
        return known or self.new_language(name, **fields)

    def new_language(self, name: str, **fields: Any) -> int:
        number = len(self.languages) + 1
        self.languages[number] = Language(number, tidy(name), **fields)
        self._language_named.setdefault(name_key(name), number)
        return number

    def concepts_named(self, name: str) -> list[int]:
        return self._concepts_named[name_key(name)]

    def concept(self, name: str, key: str = "", taken: Collection[int] = ()) -> int:
        """A concept of this name that is not `taken`, by preference the one with this key."""
        free = [number for number in self.concepts_named(name) if number not in taken]
        same = [number for number in free if self.concepts[number].key == key]
        return (same or free or [self.new_concept(name, key=key)])[0]

    def new_concept(self, name: str, **fields: Any) -> int:
        number = len(self.concepts) + 1
        self.concepts[number] = Concept(number, tidy(name), **fields)
        self._concepts_named[name_key(name)].append(number)
        return number

    def reserve_sets(self, codes: Iterable[tuple[Hashable, str]]) -> None:
        """Let sets keep their numbers as ids, so that exports show the numbers people know."""
        for identity, code in codes:
            number = int(code) if code.isascii() and code.isdigit() and len(code) < 10 else 0
            if number and number not in self.sets and identity not in self._set_known_as:
                self.sets[number] = CognateSet(number, code)
                self._set_known_as[identity] = number

    def cognate_set(self, identity: Hashable, code: str) -> int:
        if identity not in self._set_known_as:
            while self._next_set in self.sets:
                self._next_set += 1
            self.sets[self._next_set] = CognateSet(self._next_set, code)
            self._set_known_as[identity] = self._next_set
        return self._set_known_as[identity]

    def word(self, language: int, concept: int, form: str, **fields: Any) -> Word:
        number = len(self.words) + 1
        limits.require_within(number, limits.WORDS, "words")
        self.words[number] = word = Word(number, language, concept, tidy(form), **fields)
        return word

    def cell(
        self, language: int, concept: int, text: str, forms: Iterable[str], **fields: Any
    ) -> None:
        """The synonyms of one cell."""
        for place, form in enumerate(forms):
            original = "" if text == tidy(form) else text
            self.word(language, concept, form, original=original, split_off=place > 0, **fields)

    def finish(self) -> Wordlist:
        languages, concepts = self.languages.values(), self.concepts.values()
        return Wordlist(
            {
                row.id: row._replace(name=name)
                for row, name in zip(languages, distinct_names(languages), strict=True)
            },
            {
                row.id: row._replace(name=name)
                for row, name in zip(concepts, distinct_names(concepts), strict=True)
            },
            self.words,
            dict(sorted(self.sets.items())),
        )


def distinct_names(rows: Collection[Language] | Collection[Concept]) -> list[str]:
    """Namesakes are told apart by their keys, such as item numbers, or else by counting."""
    counts = Counter(name_key(row.name) for row in rows)
    used, seen = set(counts), Counter[str]()
    names = []
    for row in rows:
        name, plain = row.name, name_key(row.name)
        if counts[plain] > 1:
            seen[plain] += 1
            name = f"{row.name} ({row.key or seen[plain]})"
            while name_key(name) in used:
                seen[plain] += 1
                name = f"{row.name} ({seen[plain]})"
            used.add(name_key(name))
        names.append(name)
    return names


def described(row: Any, fields: Mapping[str, Any], extra: Mapping[str, str]) -> Any:
    """`row` with its empty fields filled in, and with more extra columns."""
    news = {name: value for name, value in fields.items() if value and not getattr(row, name)}
    return row._replace(**news, extra={**extra, **row.extra} if extra else row.extra)
