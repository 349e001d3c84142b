"""Characters and their states, stored as a list of observations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Ints, ReadOnlyArrays

MISSING = -1
KINDS = ("lexical", "morphological", "phonological", "typological")


def kind_named(text: str) -> str:
    """`morph`, `M` and `Morphology` alike; empty if it is none of `KINDS`."""
    start = text.strip().lower()[:4]
    return next((kind for kind in KINDS if start and kind.startswith(start)), "")


def direction_of(text: str) -> str:
    """`1 -> 2` and `1→2` as `1>2`. Words for no direction give an empty text."""
    if text.strip().lower() in ("none", "no", "unordered", "reversible", "standard", "any", "-"):
        return ""
    states = (state.strip() for state in re.split(r"-*>|→", text))
    return ">".join(dict.fromkeys(filter(None, states)))


class Character(NamedTuple):
    name: str
    #: The wordlist concept behind it, if any.
    concept: int | None = None
    weight: float = 1.0
    kind: str = ""
    #: The meaning that a presence/absence column belongs to, where a file says so.
    group: str = ""
    #: Such as `1>2`: states in the only order in which they arise. Unlisted ones come last.
    direction: str = ""
    #: Why it is screened out, if it is.
    excluded: str = ""

    @property
    def type(self) -> str:
        return "lexical" if self.concept is not None else kind_named(self.kind)

    def __repr__(self) -> str:
        # Saved fingerprints hash this text, so unused optional fields stay out of it.
        shown = (n for n, value in enumerate(self) if n < 5 or value)
        return f"Character({', '.join(f'{self._fields[n]}={self[n]!r}' for n in shown)})"


@dataclass(frozen=True, eq=False)
class CharacterMatrix(ReadOnlyArrays):
    """Observation `i` says that `language[i]` shows `state[i]`.

    States are numbered through the whole matrix, grouped by character, and observations are
    sorted by character and then language. A language with no observation in a character is
    missing there; one with several is polymorphic.
    """

    languages: tuple[str, ...]
    characters: tuple[Character, ...]
    state_names: tuple[str, ...]
    state_character: Ints
    #: The cognate set behind each state, or MISSING.
    state_set: Ints
    language: Ints
    state: Ints
    doubtful: Bools
    #: Rows of (state, state, doubtful): different states that are judged cognate all the same.
    links: Ints
    #: The id of the word behind each observation, or 0; empty if none comes from a word.
    word: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def observed(
        cls,
        languages: tuple[str, ...],
        characters: tuple[Character, ...],
        state_names: tuple[str, ...],
        state_character: Ints,
        language: Ints,
        state: Ints,
        state_set: Ints | None = None,
        doubtful: Bools | None = None,
        links: Ints | None = None,
        word: Ints | None = None,
    ) -> CharacterMatrix:
        """Build from observations in any order."""
        order = np.argsort(state_character[state] * len(languages) + language, kind="stable")
        return cls(
            languages,
            characters,
            state_names,
            state_character,
            np.full(len(state_names), MISSING) if state_set is None else state_set,
            language[order],
            state[order],
            np.zeros(len(order), bool) if doubtful is None else doubtful[order],
            np.empty((0, 3), np.int64) if links is None else links,
            np.empty(0, np.int64) if word is None else word[order],
        )

    @classmethod
    def from_cells(
        cls,
        languages: tuple[str, ...],
        characters: tuple[Character, ...],
        cells: Sequence[tuple[int, int, str]],
    ) -> CharacterMatrix:
        """Build from (language, character, name of a state) in any order."""
        states = sorted({cell[1:] for cell in cells}, key=lambda s: (s[0], len(s[1]), s[1]))
        number = {state: place for place, state in enumerate(states)}
        return cls.observed(
            languages,
            characters,
            tuple(name for _, name in states),
            np.array([character for character, _ in states], np.int64),
            np.array([cell[0] for cell in cells], np.int64),
            np.array([number[cell[1:]] for cell in cells], np.int64),
        )

    def __repr__(self) -> str:
        return f"<CharacterMatrix: {len(self.languages)} × {len(self.characters)}>"

    @cached_property
    def starts(self) -> Ints:
        """Character `c` has the observations `starts[c]:starts[c + 1]`."""
        every = np.arange(len(self.characters) + 1)
        return np.searchsorted(self.state_character[self.state], every)

    @cached_property
    def is_polymorphic(self) -> bool:
        cells = self.state_character[self.state] * len(self.languages) + self.language
        return not np.diff(cells).all()

    def select(self, characters: Ints) -> CharacterMatrix:
        """These characters in this order, without the states that no language has."""
        place = np.full(len(self.characters), MISSING)
        place[characters] = np.arange(len(characters))
        owner = place[self.state_character]
        states = np.flatnonzero((owner >= 0) & (np.bincount(self.state, minlength=len(owner)) > 0))
        states = states[np.argsort(owner[states], kind="stable")]
        number = np.full(len(owner), MISSING)
        number[states] = np.arange(len(states))
        kept = number[self.state] >= 0
        links = np.column_stack([number[self.links[:, :2]], self.links[:, 2]])
        return self.observed(
            self.languages,
            tuple(self.characters[n] for n in characters.tolist()),
            tuple(self.state_names[n] for n in states.tolist()),
            owner[states],
            self.language[kept],
            number[self.state[kept]],
            self.state_set[states],
            self.doubtful[kept],
            links[(links >= 0).all(axis=1)],
            self.word[kept] if len(self.word) else None,
        )

    def of_languages(self, rows: Ints) -> CharacterMatrix:
        """These languages in this order. One may be taken several times."""
        by_language = np.argsort(self.language, kind="stable")
        bounds = np.searchsorted(self.language[by_language], np.arange(len(self.languages) + 1))
        taken = np.concatenate(
            [by_language[:0], *(by_language[bounds[row] : bounds[row + 1]] for row in rows)]
        )
        return replace(
            self,
            languages=tuple(self.languages[row] for row in rows),
            language=np.repeat(np.arange(len(rows)), np.diff(bounds)[rows]),
            state=self.state[taken],
            doubtful=self.doubtful[taken],
            word=self.word[taken] if len(self.word) else self.word,
        ).select(np.arange(len(self.characters)))

    def joined(self, other: CharacterMatrix) -> CharacterMatrix:
        """Our characters and then the other's, for the languages of both."""
        names = tuple(dict.fromkeys(self.languages + other.languages))
        place = {name: number for number, name in enumerate(names)}
        rows = np.array([place[name] for name in other.languages], np.int64)
        shift = len(self.state_names)
        words = [m.word if len(m.word) else np.zeros_like(m.state) for m in (self, other)]
        return self.observed(
            names,
            self.characters + other.characters,
            self.state_names + other.state_names,
            np.append(self.state_character, other.state_character + len(self.characters)),
            np.append(self.language, rows[other.language]),
            np.append(self.state, other.state + shift),
            np.append(self.state_set, other.state_set),
            np.append(self.doubtful, other.doubtful),
            np.vstack([self.links, other.links + np.array([shift, shift, 0])]),
            np.concatenate(words) if len(self.word) or len(other.word) else None,
        )

    @property
    def is_binary(self) -> bool:
        """Whether each character records the presence (1) or absence (0) of one thing."""
        return set(self.state_names) <= {"0", "1"} and all(
            character.concept is None for character in self.characters
        )

    def known(self) -> Bools:
        """Languages by characters: where there is an observation."""
        cells = len(self.languages) * len(self.characters)
        limits.require_within(cells, limits.MATRIX_CELLS, "cells in the character matrix")
        known = np.zeros((len(self.languages), len(self.characters)), bool)
        known[self.language, self.state_character[self.state]] = True
        return known

    def column_characters(self) -> Ints:
        """The character behind each column of `presence`."""
        return np.arange(len(self.characters)) if self.is_binary else self.state_character

    def presence(self) -> NDArray[np.int8]:
        """1, 0 or MISSING, in one column per state (per character if already binary)."""
        characters = self.column_characters()
        cells = len(self.languages) * len(characters)
        limits.require_within(cells, limits.MATRIX_CELLS, "cells in the binary matrix")
        table = self.known()[:, characters].astype(np.int8) - np.int8(1)
        if self.is_binary:
            present = np.array([name == "1" for name in self.state_names], bool)[self.state]
            table[self.language[present], self.state_character[self.state[present]]] = 1
        else:
            table[self.language, self.state] = 1
        return table
