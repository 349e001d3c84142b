"""Other codings of the same characters. Each observation keeps the word behind it."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import MISSING, CharacterMatrix

Polymorphism = Literal["any", "commonest", "split", "binary", "drop"]


def meanings(matrix: CharacterMatrix) -> Ints:
    """A number for each character, shared by the columns of one meaning."""
    numbers: dict[object, int] = {}
    keys = (c.concept or c.group or -1 - place for place, c in enumerate(matrix.characters))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def reweighted(matrix: CharacterMatrix, factors: Floats | Ints) -> CharacterMatrix:
    pairs = zip(matrix.characters, factors.tolist(), strict=True)
    return replace(matrix, characters=tuple(c._replace(weight=c.weight * f) for c, f in pairs))


def _words(matrix: CharacterMatrix) -> Ints:
    return matrix.word if len(matrix.word) else np.zeros_like(matrix.state)


def _ranked(matrix: CharacterMatrix) -> tuple[Ints, Ints, Ints]:
    """The different observations, each cell's commonest first; their ranks; their cells' sizes."""
    cell = matrix.state_character[matrix.state] * len(matrix.languages) + matrix.language
    first = np.unique(matrix.state * len(matrix.languages) + matrix.language, return_index=True)[1]
    holders = np.bincount(matrix.state[first], minlength=len(matrix.state_names))
    order = first[np.lexsort((-holders[matrix.state[first]], cell[first]))]
    _, starts, sizes = np.unique(cell[order], return_index=True, return_counts=True)
    return order, np.arange(len(order)) - np.repeat(starts, sizes), np.repeat(sizes, sizes)


def widest_cells(matrix: CharacterMatrix) -> Ints:
    widest = np.ones(len(matrix.characters), np.int64)
    if matrix.is_polymorphic:
        order, _, sizes = _ranked(matrix)
        np.maximum.at(widest, matrix.state_character[matrix.state[order]], sizes)
    return widest


def _keeping(matrix: CharacterMatrix, kept: Ints, characters: Ints) -> CharacterMatrix:
    fields = {name: getattr(matrix, name)[kept] for name in ("language", "state", "doubtful")}
    return replace(matrix, **fields, word=_words(matrix)[kept]).select(characters)


def without_polymorphism(matrix: CharacterMatrix, how: Polymorphism) -> CharacterMatrix:
    widest = widest_cells(matrix)
    plain, mixed = np.flatnonzero(widest == 1), np.flatnonzero(widest > 1)
    if how == "any" or not len(mixed):
        return matrix
    if how == "drop":
        return matrix.select(plain)
    if how == "binary":
        return matrix.select(plain).joined(as_binary(matrix.select(mixed)))
    order, rank, sizes = _ranked(matrix)
    if how == "commonest":
        return _keeping(matrix, order[rank == 0], np.arange(len(widest)))
    # Copy k has each language's k-th commonest state, or its last. The copies share the weight.
    whole = matrix.select(plain)
    for copy in range(widest.max()):
        chosen = mixed[widest[mixed] > copy]
        part = _keeping(matrix, order[rank == np.minimum(copy, sizes - 1)], chosen)
        named = (
            c._replace(name=f"{c.name} {copy + 1}", group=c.group or c.name)
            for c in part.characters
        )
        whole = whole.joined(reweighted(replace(part, characters=tuple(named)), 1 / widest[chosen]))
    return whole


def as_binary(matrix: CharacterMatrix) -> CharacterMatrix:
    """A presence/absence character for each state. Presence keeps the state's set."""
    if matrix.is_binary:
        return matrix
    table = matrix.presence()
    language, column = np.nonzero(table != MISSING)
    word = np.zeros(table.shape, np.int64)
    word[matrix.language, matrix.state] = _words(matrix)
    characters = tuple(
        c._replace(name=f"{c.name}_{name}", group=c.group or c.name, direction="")
        for owner, name in zip(matrix.state_character.tolist(), matrix.state_names, strict=True)
        for c in [matrix.characters[owner]]
    )
    return CharacterMatrix.observed(
        matrix.languages,
        characters,
        ("0", "1") * len(characters),
        np.repeat(np.arange(len(characters)), 2),
        language,
        2 * column + table[language, column],
        np.column_stack([np.full(len(characters), MISSING), matrix.state_set]).ravel(),
        word=word[language, column],
    ).select(np.arange(len(characters)))


def with_own_states(matrix: CharacterMatrix, lacking: Bools) -> CharacterMatrix:
    """Give each missing cell a state that no other language has."""
    language, character = np.nonzero(lacking)
    return CharacterMatrix.observed(
        matrix.languages,
        matrix.characters,
        matrix.state_names + ("none",) * len(language),
        np.append(matrix.state_character, character),
        np.append(matrix.language, language),
        np.append(matrix.state, len(matrix.state_names) + np.arange(len(language))),
        np.append(matrix.state_set, np.full(len(language), MISSING)),
        word=np.append(_words(matrix), np.zeros_like(language)),
    ).select(np.arange(len(matrix.characters)))
