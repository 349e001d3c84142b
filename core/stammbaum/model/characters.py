"""Characters and their states, stored as a list of observations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Ints, ReadOnlyArrays

MISSING = -1


class Character(NamedTuple):
    name: str
    #: The wordlist concept behind it, if any.
    concept: int | None = None
    weight: float = 1.0
    kind: str = ""
    #: The meaning that a presence/absence column belongs to, where a file says so.
    group: str = ""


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
