"""From cognate judgements to characters: one per concept, with a state per set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import numpy as np

from stammbaum.model.characters import MISSING, Character, CharacterMatrix
from stammbaum.model.wordlist import Word, Wordlist

Loans = Literal["unrelated", "missing", "cognate"]

# A state is its sets, or (OWN, word id) for a word that matches no other.
_State = tuple[int, ...]
_OWN = 1 << 62


def cognate_characters(wordlist: Wordlist, loans: Loans = "unrelated") -> CharacterMatrix:
    """Uncoded and excluded words are left out, so they count as missing."""
    row = {language: place for place, language in enumerate(wordlist.languages)}
    observations = [
        ((word.concept, state), row[word.language], word.doubt)
        for word in wordlist.words.values()
        for state in _states(word, loans)
    ]
    states = sorted({state for state, _, _ in observations})
    number = {state: place for place, state in enumerate(states)}
    concepts, state_character = np.unique([concept for concept, _ in states], return_inverse=True)
    return CharacterMatrix.observed(
        tuple(language.name for language in wordlist.languages.values()),
        tuple(Character(wordlist.concepts[concept].name, concept) for concept in concepts.tolist()),
        tuple(_state_name(state) for _, state in states),
        state_character,
        np.array([language for _, language, _ in observations], np.int64),
        np.array([number[state] for state, _, _ in observations], np.int64),
        np.array([MISSING if state[0] == _OWN else state[0] for _, state in states], np.int64),
        np.array([doubt for _, _, doubt in observations], bool),
        np.array(list(_links(wordlist, number)), np.int64).reshape(-1, 3),
    )


def _states(word: Word, loans: Loans) -> Iterator[_State]:
    if word.excluded or (word.loan and loans == "missing"):
        return
    if word.loan and loans == "unrelated":
        yield (_OWN, word.id)
    elif word.sets:
        yield from ((cognate_set,) for cognate_set in word.sets)
    elif word.all_sets:
        yield word.combined_sets
    elif word.unrelated or word.loan:
        yield (_OWN, word.id)


def _links(
    wordlist: Wordlist, number: dict[tuple[int, _State], int]
) -> Iterator[tuple[int, int, bool]]:
    for (concept, state), place in number.items():
        if len(state) == 1 and (source := wordlist.sets.get(state[0])):
            for other in source.related + source.possibly_related:
                if (concept, (other,)) in number:
                    yield place, number[concept, (other,)], other not in source.related


def _state_name(state: _State) -> str:
    return f"word{state[1]}" if state[0] == _OWN else "+".join(map(str, state))
