"""The states, usually cognate sets, that speak for and against a split."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import CharacterMatrix


class Witness(NamedTuple):
    """A state, and how many languages have it among those attested on each side."""

    state: int
    inside: int
    inside_attested: int
    outside: int
    outside_attested: int


class Evidence(NamedTuple):
    #: Found on one side only, in more than half of the languages attested there.
    supporting: list[Witness]
    #: Present and absent on both sides, so that no tree with this split explains them simply.
    conflicting: list[Witness]


def evidence(matrix: CharacterMatrix, inside: Bools, outside: Bools) -> Evidence:
    """Both lists have the most telling states first."""
    known = matrix.known()
    holders = np.unique(matrix.state * len(matrix.languages) + matrix.language)
    state, language = np.divmod(holders, len(matrix.languages))

    def count(side: Bools) -> tuple[Ints, Ints]:
        having = np.bincount(state[side[language]], minlength=len(matrix.state_names))
        return having, known[side].sum(axis=0)[matrix.state_character]

    (a, all_a), (b, all_b) = count(inside), count(outside)
    # In a presence/absence column, absence is the same evidence over again.
    binary = matrix.is_binary
    counts = np.array([not binary or name == "1" for name in matrix.state_names], bool)
    # One language's word says nothing about a group, only about that language's own branch.
    counts &= a + b >= min(2, inside.sum(), outside.sum())
    only_a = (b == 0) & (all_b > 0) & (2 * a > all_a)
    only_b = (a == 0) & (all_a > 0) & (2 * b > all_b)
    against = np.minimum.reduce([a, all_a - a, b, all_b - b])

    def ranked(chosen: Bools, first: Floats | Ints, second: Floats | Ints) -> list[Witness]:
        states = np.flatnonzero(chosen & counts)
        states = states[np.lexsort((-second[states], -first[states]))]
        return [Witness(int(s), int(a[s]), int(all_a[s]), int(b[s]), int(all_b[s])) for s in states]

    share_a, share_b = a / np.fmax(all_a, 1), b / np.fmax(all_b, 1)
    return Evidence(
        ranked(only_a | only_b, share_a + share_b, a),
        ranked(against > 0, against, np.minimum(share_a, 1 - share_a)),
    )
