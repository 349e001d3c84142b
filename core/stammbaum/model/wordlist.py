"""Languages, concepts, words and cognate sets.

Rows are immutable and keyed by stable ids, so a snapshot for another thread is a shallow copy.
`key` is a row's identifier in the file it came from; `extra` holds that file's other columns.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from types import MappingProxyType
from typing import Literal, NamedTuple

NO_EXTRA: Mapping[str, str] = MappingProxyType({})
#: Extra columns that a first correction fills, so that importing the file again does not undo it.
FIRST_FORM, FIRST_NAME = "Form as imported", "Name as imported"
#: Extra columns of a word or set.
DONOR, SOURCE = "Donor", "Source"
WholeWords = Literal["all", "any", "commonest"]
WHOLE_WORDS: Mapping[WholeWords, str] = {
    "all": "they share all their morphemes",
    "any": "they share any morpheme",
    "commonest": "they share their commonest morpheme",
}
_PHONEMIC = tuple(
    spelling
    for name in ("Phonemic_Segments", "IPA", "Phonemic", "Phonetic", "phon_form", "Transcription")
    for spelling in (name, name.lower(), name.upper())
)


class Status(StrEnum):
    """What is known of a word. A meaning with no word at all is unknown, and has no row."""

    UNCODED = "uncoded"
    CODED = "coded"
    UNRELATED = "unrelated"
    BORROWED = "borrowed"


class Language(NamedTuple):
    id: int
    name: str
    key: str = ""
    glottocode: str = ""
    group: str = ""
    extra: Mapping[str, str] = NO_EXTRA


class Concept(NamedTuple):
    id: int
    name: str
    key: str = ""
    reviewed: bool = False
    extra: Mapping[str, str] = NO_EXTRA


class CognateSet(NamedTuple):
    id: int
    key: str = ""
    root: str = ""
    #: Where the set's ancestor was borrowed from. Its members still count as cognate.
    donor: str = ""
    note: str = ""
    #: Other sets judged cognate with this one, or doubtfully so. Neither link is transitive.
    related: tuple[int, ...] = ()
    possibly_related: tuple[int, ...] = ()
    extra: Mapping[str, str] = NO_EXTRA


class Word(NamedTuple):
    id: int
    language: int
    concept: int
    form: str
    #: Sounds separated by spaces; empty when they are simply the letters of `form`.
    segments: str = ""
    #: The cell's text as it was saved, where that differs from `form`.
    original: str = ""
    #: Whether it came from the same cell as the word before it.
    split_off: bool = False
    key: str = ""
    #: Usually one set; a compound can belong to several.
    sets: tuple[int, ...] = ()
    #: A set for each morpheme, or None where that morpheme is not coded.
    parts: tuple[int | None, ...] = ()
    alignment: str = ""
    unrelated: bool = False
    #: Borrowed by this language itself. It keeps its set, but is no evidence of descent.
    loan: bool = False
    doubt: bool = False
    excluded: bool = False
    #: Coded by a method, and not yet looked at by a person.
    machine: bool = False
    #: Rejected suggestions: words that it does not belong with, and signatures of groups.
    not_with: tuple[int, ...] = ()
    declined: tuple[str, ...] = ()
    comment: str = ""
    extra: Mapping[str, str] = NO_EXTRA

    @property
    def all_sets(self) -> tuple[int, ...]:
        """The whole-word sets or, failing those, the sets of the morphemes."""
        return self.sets or tuple(part for part in self.parts if part is not None)

    @property
    def combined_sets(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.all_sets)))

    @property
    def transcription(self) -> str:
        """The sounds, from `segments` or else a phonemic column. Empty if there is only `form`."""
        if self.segments or not self.extra:
            return self.segments
        return next((self.extra[name] for name in _PHONEMIC if name in self.extra), "")

    @property
    def status(self) -> Status:
        if self.loan:
            return Status.BORROWED
        if self.sets or (self.parts and self.all_sets):
            return Status.CODED
        return Status.UNRELATED if self.unrelated else Status.UNCODED


class Options(NamedTuple):
    """A project has this row only while it differs from the defaults."""

    id: int
    whole_words: WholeWords = "all"


@dataclass(frozen=True, eq=False)
class Wordlist:
    """Each mapping is keyed by id, in the order of the ids."""

    languages: Mapping[int, Language] = field(default_factory=dict)
    concepts: Mapping[int, Concept] = field(default_factory=dict)
    words: Mapping[int, Word] = field(default_factory=dict)
    sets: Mapping[int, CognateSet] = field(default_factory=dict)
    #: When words that are coded only by morpheme are cognate.
    whole_words: WholeWords = "all"

    @property
    def options(self) -> dict[int, Options]:
        return {} if self.whole_words == "all" else {1: Options(1, self.whole_words)}

    def __bool__(self) -> bool:
        return bool(self.languages or self.concepts)

    def __repr__(self) -> str:
        return (
            f"<Wordlist: {len(self.languages)} languages, {len(self.concepts)} concepts, "
            f"{len(self.words)} words>"
        )

    def by_concept(self) -> dict[int, list[Word]]:
        found: dict[int, list[Word]] = {}
        for word in self.words.values():
            found.setdefault(word.concept, []).append(word)
        return found

    def whole_word_sets(self) -> set[int]:
        """Those with a member. Emptied sets are kept, for their notes, but do not count."""
        return {cognate_set for word in self.words.values() for cognate_set in word.sets}

    def morpheme_sets(self) -> set[int]:
        return {part for word in self.words.values() for part in word.parts if part is not None}


def tidy(text: str) -> str:
    """Composed letters, single spaces, and nothing invisible at the ends."""
    return unicodedata.normalize("NFC", " ".join(text.split())).strip("\u200b\ufeff ")


def name_key(name: str) -> str:
    """Two languages, or two concepts, are the same if their names have the same key."""
    return tidy(name).casefold()
