"""Characters as the bit rows of `kernels.fitch`, and the fewest changes that each can have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import CharacterMatrix

# Up to this many states that only polymorphic cells have, the fewest needed are found exactly.
_EXACT_COVER = 16


def observations(matrix: CharacterMatrix) -> tuple[Ints, Ints, Ints]:
    """The state and language of each different observation, and how many its cell has."""
    size = len(matrix.languages)
    if not matrix.is_polymorphic:
        return matrix.state, matrix.language, np.ones_like(matrix.state)
    state, language = np.divmod(np.unique(matrix.state * size + matrix.language), size)
    cell = matrix.state_character[state] * size + language
    _, inverse, counts = np.unique(cell, return_inverse=True, return_counts=True)
    return state, language, counts[inverse]


def least_changes(matrix: CharacterMatrix) -> Ints:
    """One less than the fewest states that leave every language one of its own."""
    state, language, in_cell = observations(matrix)
    forced = np.bincount(state[in_cell == 1], minlength=len(matrix.state_names)) > 0
    needed = np.bincount(matrix.state_character[forced], minlength=len(matrix.characters))
    cells: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for one, speaker in zip(
        state[in_cell > 1].tolist(), language[in_cell > 1].tolist(), strict=True
    ):
        cells[matrix.state_character[one]][speaker].add(one)
    for character, found in cells.items():
        needed[character] += _cover([c for c in found.values() if not forced[list(c)].any()])
    return np.maximum(needed - 1, 0)


def _cover(cells: list[set[int]]) -> int:
    if not cells:
        return 0
    states = [s for s in set().union(*cells) if sum(s in cell for cell in cells) > 1]
    alone = [cell for cell in cells if cell.isdisjoint(states)]
    cells = [cell for cell in cells if cell not in alone]
    if len(states) > _EXACT_COVER:
        best = max(sorted(states), key=lambda s: sum(s in cell for cell in cells))
        return len(alone) + 1 + _cover([cell for cell in cells if best not in cell])
    choices = (c for size in range(len(states) + 1) for c in combinations(states, size))
    return len(alone) + next(len(c) for c in choices if all(not x.isdisjoint(c) for x in cells))


def most_changes(matrix: CharacterMatrix) -> Ints:
    """As on a tree without any group."""
    holders = np.bincount(observations(matrix)[0], minlength=len(matrix.state_names))
    commonest = np.zeros(len(matrix.characters), np.int64)
    np.maximum.at(commonest, matrix.state_character, holders)
    return matrix.known().sum(axis=0) - commonest


def ranks(matrix: CharacterMatrix, character: int) -> tuple[Ints, Floats]:
    """A directed character's states, and the cost of a change from each to each."""
    states = np.flatnonzero(matrix.state_character == character)
    order = matrix.characters[character].direction.split(">")
    names = (matrix.state_names[state] for state in states)
    rank = np.array([order.index(name) if name in order else len(order) for name in names])
    moves = np.where(rank[:, None] <= rank, 1.0, 1e6)
    np.fill_diagonal(moves, 0)
    return states, moves


class Packed(NamedTuple):
    """Only states that two languages share can tell trees apart, so the others are left out."""

    rows: np.ndarray
    starts: Ints
    #: The character at each bit, or -1, and the changes that it has on every tree.
    character: Ints
    fixed: Ints

    def bits(self, chosen: Bools) -> np.ndarray:
        """A word for each block, from a flag for each bit."""
        return np.packbits(chosen, bitorder="little").view(np.uint64)

    def at_bits(self, values: np.ndarray, empty: float = 0) -> np.ndarray:
        return np.where(self.character >= 0, values[self.character], empty)


def pack(matrix: CharacterMatrix, chosen: Bools, kinds: Sequence[float] | Floats) -> Packed:
    """Characters of different `kinds` never share a block."""
    state, language, _ = observations(matrix)
    owner, size = matrix.state_character, len(matrix.characters)
    shared = np.bincount(state, minlength=len(owner)) > 1
    counts = np.bincount(owner[shared], minlength=size)
    places = np.flatnonzero(chosen & (counts > 1))
    kind = np.asarray(kinds)[places]
    places = places[np.lexsort((counts[places], -kind))]
    blocks = [
        run[first : first + 64]
        for run in np.split(places, np.flatnonzero(np.diff(np.asarray(kinds)[places])) + 1)
        for first in range(0, len(run), 64)
    ]
    character = np.full(64 * len(blocks), -1)
    for number, block in enumerate(blocks):
        character[64 * number : 64 * number + len(block)] = block
    starts = np.cumsum([0, *(counts[block].max() for block in blocks)])
    limits.require_within(
        int(starts[-1]) * len(matrix.languages), limits.MATRIX_CELLS // 10, "states"
    )
    bit = np.full(size, -1)
    bit[character[character >= 0]] = np.flatnonzero(character >= 0)
    rank = np.cumsum(shared) - 1 - (np.cumsum(counts) - counts)[owner]
    kept = shared[state] & (bit[owner[state]] >= 0)
    state, language = state[kept], language[kept]
    block, flag = (
        bit[owner[state]] // 64,
        np.uint64(1) << (bit[owner[state]] % 64).astype(np.uint64),
    )
    rows = np.zeros((len(matrix.languages), starts[-1]), np.uint64)
    np.bitwise_or.at(rows, (language, starts[block] + rank[state]), flag)
    sharing = np.zeros((len(matrix.languages), size), bool)
    sharing[language, owner[state]] = True
    if blocks:
        rows |= np.repeat(
            ~np.bitwise_or.reduceat(rows, starts[:-1], axis=1), np.diff(starts), axis=1
        )
    fixed = (matrix.known() & ~sharing).sum(axis=0)
    return Packed(rows, starts, character, np.where(character >= 0, fixed[character], 0))
