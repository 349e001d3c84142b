"""Adding a file to data that already exist. Nothing is removed and no judgement is changed."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, NamedTuple, TypeVar

from stammbaum.io.builder import described
from stammbaum.io.tables.reading import SENTENCES
from stammbaum.model.character_rows import BETWEEN, from_rows, row_of
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import Ambiguous
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import (
    FIRST_FORM,
    FIRST_NAME,
    Concept,
    Language,
    Status,
    Word,
    Wordlist,
    name_key,
)

Named = TypeVar("Named", Language, Concept)
_CODING = ("sets", "parts", "unrelated", "loan", "doubt", "machine")


class Difference(NamedTuple):
    kind: str
    where: str
    old: str = ""
    new: str = ""


class Merged(NamedTuple):
    data: Dataset
    differences: list[Difference]


def merge(old: Dataset, new: Dataset, across_files: str | None = None) -> Merged:
    merger = _Merger(old.wordlist, new.wordlist, across_files)
    differences = merger.differences
    characters = old.characters or new.characters
    if old.characters and new.characters:
        characters = _merged_characters(old.characters, new.characters, differences)
    elif new.characters:
        differences.append(Difference("Character matrix added", ""))
    if new.distances:
        verb = "replaced" if old.distances else "added"
        differences.append(Difference(f"Distance matrix {verb}", ""))
    # A layer names words by their ids, which do not carry over.
    brought = [result for result in new.results if not isinstance(result.value, Suggestions)]
    differences += [Difference(result.title, "") for result in brought]
    data = replace(
        old,
        wordlist=Wordlist(
            merger.languages, merger.concepts, merger.words, merger.sets, old.wordlist.whole_words
        ),
        characters=characters,
        distances=new.distances or old.distances,
        results=old.results + tuple(replace(result, id=0) for result in brought),
        origins=old.origins + new.origins,
        fingerprints={},
    )
    return Merged(data, differences)


def _merged_characters(
    old: CharacterMatrix, new: CharacterMatrix, differences: list[Difference]
) -> CharacterMatrix:
    """Characters and languages are matched by name, and only missing cells are filled."""
    rows = [row_of(old, place) for place in range(len(old.characters))]
    unmatched: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        # A bare number is only a position, which says nothing about what another file has there.
        if not row.name.isdecimal() or old.characters == new.characters:
            unmatched[name_key(row.name)].append(place)
    known = {name_key(name): name for name in old.languages}
    new = replace(new, languages=tuple(known.get(name_key(n), n) for n in new.languages))
    for theirs in (row_of(new, place) for place in range(len(new.characters))):
        if not (places := unmatched[name_key(theirs.name)]):
            rows.append(theirs)
            differences.append(Difference("Character added", theirs.name))
            continue
        ours = rows[place := places.pop(0)]
        rows[place] = ours._replace(cells={**theirs.cells, **ours.cells})
        for language, states in theirs.cells.items():
            if (had := ours.cells.get(language, "")) != states:
                kind = "Coded differently; ours is kept" if had else "State added"
                texts = (text.replace(BETWEEN, "/") for text in (had, states))
                differences.append(Difference(kind, f"{language}, ‘{ours.name}’", *texts))
    return from_rows(rows, old.languages + new.languages)


def _add(table: dict[int, Any], row: Any) -> int:
    number = next(reversed(table), 0) + 1
    table[number] = row._replace(id=number)
    return number


class _Merger:
    def __init__(self, old: Wordlist, new: Wordlist, across_files: str | None) -> None:
        self.languages, self.concepts = dict(old.languages), dict(old.concepts)
        self.words, self.sets = dict(old.words), dict(old.sets)
        self.old, self.new = old, new
        self.differences: list[Difference] = []
        languages = self._match_names(self.languages, new.languages, "Language added")
        concepts = self._match_names(self.concepts, new.concepts, "Concept added")
        incoming = [
            word._replace(language=languages[word.language], concept=concepts[word.concept])
            for word in new.words.values()
        ]
        pairs = list(self._match_words(incoming))
        self._same_set = self._match_sets(pairs, across_files)
        self._fresh_sets: dict[int, int] = {}
        for word, known in sorted(pairs, key=lambda pair: pair[0].id):
            self._update(known, word) if known else self._insert(word)
        self._carry_links()

    def _match_names(
        self, table: dict[int, Named], new: Mapping[int, Named], kind: str
    ) -> dict[int, int]:
        # A row that was renamed here is still known by the name it had in the file.
        named = {name_key(row.extra.get(FIRST_NAME, "")): row.id for row in table.values()}
        named |= {name_key(row.name): row.id for row in table.values()}
        numbers = {}
        for row in new.values():
            if known := named.get(name_key(row.name)):
                table[known] = described(table[known], row._asdict() | {"extra": None}, row.extra)
            else:
                known = _add(table, row)
                self.differences.append(Difference(kind, row.name))
            numbers[row.id] = known
        return numbers

    def _match_words(self, incoming: list[Word]) -> Iterator[tuple[Word, Word | None]]:
        cells: dict[tuple[int, int], list[Word]] = defaultdict(list)
        for word in self.old.words.values():
            cells[word.language, word.concept].append(word)
        for same in (_same_form, _same_source, _corrected):
            unmatched = []
            for word in incoming:
                cell = cells.get((word.language, word.concept), [])
                matches = [other for other in cell if same(other, word)]
                if matches:
                    known = next((other for other in matches if other.key == word.key), matches[0])
                    cell.remove(known)
                    yield word, known
                else:
                    unmatched.append(word)
            incoming = unmatched
        yield from ((word, None) for word in incoming)

    def _match_sets(
        self, pairs: list[tuple[Word, Word | None]], across_files: str | None
    ) -> dict[int, int]:
        """A set of the file is the set here that most of its known words are in."""
        votes: Counter[tuple[int, int]] = Counter()
        for word, known in pairs:
            for ours, theirs in (
                ((known.sets, word.sets), (known.parts, word.parts)) if known else ()
            ):
                votes.update((b, a) for a, b in zip(ours, theirs, strict=False) if a and b)
        same = {theirs: ours for (theirs, ours), _ in reversed(votes.most_common())}
        # Where several of the file's sets are one set here, the smaller ones disagree with us.
        principal = {ours: theirs for (theirs, ours), _ in reversed(votes.most_common())}
        self._agreeing = {
            theirs: ours for theirs, ours in same.items() if principal[ours] == theirs
        }
        if votes:
            return same
        # With no word in common, only the codes themselves could link the two.
        coded = {
            (word.concept, self.sets[number].key or str(number)): number
            for word in self.old.words.values()
            for number in word.all_sets
        }
        same = {
            number: coded[key]
            for word, _ in pairs
            for number in word.all_sets
            if (key := (word.concept, self.new.sets[number].key)) in coded
        }
        if same and not across_files:
            question = (
                "The file has no coded word in common with the data, but uses the same codes."
            )
            raise Ambiguous(question, "across_files", SENTENCES["across_files"])
        return same if across_files == "shared" else {}

    def _set(self, number: int) -> int:
        if number not in self._same_set:
            row = self.new.sets[number]._replace(related=(), possibly_related=())
            self._same_set[number] = self._fresh_sets[number] = _add(self.sets, row)
        return self._same_set[number]

    def _carry_links(self) -> None:
        for theirs, ours in self._fresh_sets.items():
            links: dict[str, Any] = {
                kind: tuple(
                    self._same_set[n]
                    for n in getattr(self.new.sets[theirs], kind)
                    if n in self._same_set
                )
                for kind in ("related", "possibly_related")
            }
            self.sets[ours] = self.sets[ours]._replace(**links)

    def _recoded(self, word: Word) -> Word:
        parts = tuple(part and self._set(part) for part in word.parts)
        return word._replace(
            sets=tuple(map(self._set, word.sets)), parts=parts, not_with=(), declined=()
        )

    def _where(self, word: Word) -> str:
        return f"{self.languages[word.language].name}, ‘{self.concepts[word.concept].name}’"

    def _insert(self, word: Word) -> None:
        _add(self.words, self._recoded(word))
        self.differences.append(Difference("Word added", self._where(word), "", word.form))

    def _update(self, known: Word, word: Word) -> None:
        where, row = self._where(word), known
        if not _same_form(known, word) and not _same_source(known, word):
            row = row._replace(form=word.form, original=word.original, segments=word.segments)
            self.differences.append(Difference("Form changed", where, known.form, word.form))
        if known.status is Status.UNCODED and word.status is not Status.UNCODED:
            coded = self._recoded(word)
            row = row._replace(**{name: getattr(coded, name) for name in _CODING})
            self.differences.append(Difference("Coding added", where, "", word.form))
        elif word.status is not Status.UNCODED and (
            word.status is not known.status
            or set(known.sets) != {self._agreeing.get(n) for n in word.sets}
        ):
            self.differences.append(
                Difference("Coded differently; ours is kept", where, known.form)
            )
        filled_in = {"comment": word.comment}
        if row.form == word.form:
            filled_in |= {"segments": word.segments, "alignment": word.alignment}
        if (detailed := described(row, filled_in, word.extra)) != row:
            self.differences.append(Difference("Details added", where, "", word.form))
        self.words[known.id] = detailed if detailed != known else known


def _same_form(known: Word, word: Word) -> bool:
    return known.form == word.form


def _same_source(known: Word, word: Word) -> bool:
    """The file still has what it had, and the form was corrected here."""
    return known.extra.get(FIRST_FORM) == word.form


def _corrected(known: Word, word: Word) -> bool:
    return is_respelling(known.form, word.form, lenient=bool(word.key) and word.key == known.key)


def is_respelling(old: str, new: str, *, lenient: bool = False) -> bool:
    """A new spelling of the same word keeps its coding; another word must not inherit it."""
    a, b = (unicodedata.normalize("NFD", form).casefold() for form in (old, new))
    return SequenceMatcher(None, a, b).ratio() >= (0.3 if lenient else 0.6)
