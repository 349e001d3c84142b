"""From cognate judgements to characters: one per concept, with a state per set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from stammbaum.model.characters import MISSING, Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import paced
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phylo.linking import link_names
from stammbaum.phylo.morphemes import whole_word_groups

Loans = Literal["unrelated", "missing", "cognate"]
Doubt = Literal["missing", "cognate", "unrelated"]

# A state is its sets, or (OWN, word id) for a word that matches no other.
_State = tuple[int, ...]
_OWN = 1 << 62


def cognate_characters(wordlist: Wordlist, loans: Loans = "unrelated") -> CharacterMatrix:
    """Uncoded and excluded words are left out, so they count as missing."""
    row = {language: place for place, language in enumerate(wordlist.languages)}
    groups = whole_word_groups(wordlist.words.values(), wordlist.whole_words)
    observations = [
        ((word.concept, state), row[word.language], word.doubt, word.id)
        for word in paced(wordlist.words.values())
        for state in _states(word, loans, groups)
    ]
    states = sorted({found[0] for found in paced(observations)})
    number = {state: place for place, state in enumerate(states)}
    concepts, state_character = np.unique([concept for concept, _ in states], return_inverse=True)
    return CharacterMatrix.observed(
        tuple(language.name for language in wordlist.languages.values()),
        tuple(Character(wordlist.concepts[concept].name, concept) for concept in concepts.tolist()),
        tuple(_state_name(state) for _, state in states),
        state_character,
        np.array([found[1] for found in paced(observations)], np.int64),
        np.array([number[found[0]] for found in paced(observations)], np.int64),
        np.array([MISSING if state[0] == _OWN else state[0] for _, state in states], np.int64),
        np.array([found[2] for found in paced(observations)], bool),
        np.array(list(_links(wordlist, number)), np.int64).reshape(-1, 3),
        np.array([found[3] for found in paced(observations)], np.int64),
    )


def all_characters(data: Dataset, loans: Loans = "unrelated") -> CharacterMatrix | None:
    """The cognate characters followed by those of the character table, for the words' languages."""
    if not data.wordlist.words:
        return data.characters
    lexical = cognate_characters(data.wordlist, loans)
    if not data.characters:
        return lexical
    linked = link_names(data.characters.languages, data)
    rows = {name: place for place, found in enumerate(linked.values()) for name in found}
    rows |= {name: place for place, name in enumerate(linked) if linked[name] == [name]}
    shared = data.characters.of_languages(np.array(list(rows.values()), np.int64))
    return lexical.joined(replace(shared, languages=tuple(rows)))


def settled(matrix: CharacterMatrix, doubt: Doubt) -> CharacterMatrix:
    """For methods that need a plain state: doubt is decided, and linked sets become one."""
    if not matrix.doubtful.any() and not len(matrix.links):
        return matrix
    import networkx as nx

    same = np.arange(len(matrix.state_names))
    links = matrix.links if doubt == "cognate" else matrix.links[matrix.links[:, 2] == 0]
    for component in nx.connected_components(nx.Graph(links[:, :2].tolist())):
        same[list(component)] = min(component)
    state, unsure = same[matrix.state], np.flatnonzero(matrix.doubtful)
    # Doubt about a word that is alone in its set changes nothing.
    unsure = unsure[np.bincount(state, minlength=len(same))[state[unsure]] > 1]
    origin, kept = np.arange(len(same)), np.ones(len(state), bool)
    names = matrix.state_names
    if doubt == "unrelated":
        origin = np.append(origin, state[unsure])
        state[unsure] = len(same) + np.arange(len(unsure))
        names += tuple(f"doubt{place}" for place in range(len(unsure)))
    elif doubt == "missing":
        kept[unsure] = False
    plain = CharacterMatrix.observed(
        matrix.languages,
        matrix.characters,
        names,
        matrix.state_character[origin],
        matrix.language[kept],
        state[kept],
        matrix.state_set[origin],
        word=matrix.word[kept] if len(matrix.word) else None,
    )
    return plain.select(np.arange(len(matrix.characters)))


def _states(word: Word, loans: Loans, groups: dict[int, _State]) -> Iterator[_State]:
    if word.excluded or (word.loan and loans == "missing"):
        return
    if word.loan and loans == "unrelated":
        yield (_OWN, word.id)
    elif word.sets:
        yield from ((cognate_set,) for cognate_set in word.sets)
    elif word.id in groups:
        yield groups[word.id]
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
