"""Lexical, morphological and phonological characters on a tree with contact edges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.kernels.lineages import EMPTY, RECURRING, evolve
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.tree import Tree
from stammbaum.simulation.histories import Contact

_SYNONYMS = 4


class Traits(NamedTuple):
    """For each character. A character with a direction is irreversible."""

    characters: tuple[Character, ...]
    rates: Floats
    homoplasy: Floats
    #: The chance of the recurring state at the root.
    at_root: Floats
    #: Times a contact's strength, the chance to cross it.
    borrowing: Floats
    #: How often a synonym is born, for each replacement.
    births: Floats


def evolved(
    tree: Tree,
    contacts: Sequence[Contact],
    traits: Traits,
    paces: Floats,
    heterotachy: float,
    chance: np.random.Generator,
) -> tuple[Ints, Ints]:
    """Characters by leaves by synonyms; and for each contact, how many crossed there and back.

    `paces` has each branch's departure from the clock.
    """
    ends = tree.depths().tolist()
    events = [(end, 0, node) for node, end in enumerate(ends)][1:]
    events += [(contact.time, 1, number) for number, contact in enumerate(contacts)]
    steps, branches, durations, strengths = [(0, -1)], [0], [0.0], [0.0]
    #: For each branch, its last step so far and the time of that.
    reached, arrivals = {0: (0, 0.0)}, []

    def step(branch: int, time: float, donor: int = -1, strength: float = 0) -> int:
        last, then = reached.get(branch) or reached[tree.parent[branch]]
        reached[branch] = len(steps), time
        steps.append((last, donor))
        branches.append(branch)
        durations.append(time - then)
        strengths.append(strength)
        return len(steps) - 1

    for time, is_contact, number in sorted(events):
        if is_contact:
            (a, b), (there, back), _ = contacts[number]
            at_a, at_b = step(a, time), step(b, time)
            arrivals.append((step(b, time, at_a, there), step(a, time, at_b, back)))
        else:
            step(number, time)
    size = len(traits.characters)
    own = np.exp(heterotachy * chance.standard_normal((size, len(ends))) - heterotachy**2 / 2)
    times = traits.rates[:, None] * (own * paces)[:, branches] * durations
    directed = [bool(character.direction) for character in traits.characters]
    about = np.column_stack([traits.homoplasy, traits.at_root, traits.births, directed])
    states = np.full((size, len(steps), _SYNONYMS if traits.births.any() else 1), EMPTY)
    crossed, crossings = np.zeros(len(steps), np.int64), np.outer(traits.borrowing, strengths)
    evolve(np.array(steps), np.ascontiguousarray(times), crossings, about, states, crossed, chance)
    leaves = [reached[leaf][0] for leaf in tree.leaves.tolist()]
    return states[:, leaves], crossed[np.array(arrivals, np.int64).reshape(-1, 2)]


def off_the_clock(tree: Tree, deviation: float, chance: np.random.Generator) -> Floats:
    return np.exp(deviation * chance.standard_normal(len(tree.parent)) - deviation**2 / 2)


def as_matrix(
    languages: tuple[str, ...], characters: tuple[Character, ...], states: Ints, known: Bools
) -> CharacterMatrix:
    """The recurring state is called `h`, and the others are numbered. Languages are sorted."""
    by_name = np.argsort(languages)
    states, base = np.where(known[..., None], states, EMPTY)[:, by_name], states.max() + 1
    character, language, slot = np.nonzero(states != EMPTY)
    seen = np.unique(
        (character * base + states[character, language, slot]) * len(languages) + language
    )
    keys, state = np.unique(seen // len(languages), return_inverse=True)
    owner, ordinary = keys // base, keys % base != RECURRING
    counted = np.cumsum(ordinary)
    ranks = counted - (counted - ordinary)[np.searchsorted(owner, owner)]
    names = np.array(["h", *map(str, range(1, ranks.max(initial=0) + 1))], object)[ranks * ordinary]
    return CharacterMatrix.observed(
        tuple(sorted(languages)), characters, tuple(names), owner, seen % len(languages), state
    )
