"""How characters fit a tree: their changes, and their states at the ancestors (Sankoff 1975)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import MISSING, CharacterMatrix
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.packing import least_changes, most_changes, ranks

_IMPOSSIBLE = np.float32(1e6)
_CHUNK_CELLS = 4_000_000


class Change(NamedTuple):
    character: int
    old: int
    new: int
    #: Whether every most parsimonious history has a change here.
    certain: bool


@dataclass(frozen=True, eq=False)
class History:
    """One most parsimonious history, in which each change comes as late as it can."""

    tree: Tree
    matrix: CharacterMatrix
    steps: Ints
    #: Nodes by characters: the state, whether another would do as well, and whether it must differ
    #: from the parent's.
    state: Ints
    uncertain: Bools
    must_change: Bools

    @cached_property
    def weights(self) -> Floats:
        return np.array([character.weight for character in self.matrix.characters], float)

    @cached_property
    def least(self) -> Ints:
        # Where the fewest states are only estimated, a tree can do better.
        return np.minimum(least_changes(self.matrix), self.steps)

    @property
    def length(self) -> float:
        return float(self.weights @ self.steps)

    @property
    def incompatible(self) -> Ints:
        return np.flatnonzero((self.steps > self.least) & (self.weights > 0))

    @property
    def compatible_weight(self) -> float:
        return float(self.weights.sum() - self.weights[self.incompatible].sum())

    @property
    def consistency(self) -> float:
        return float(self.weights @ self.least / self.length) if self.length else 1.0

    @property
    def retention(self) -> float | None:
        most = self.weights @ np.maximum(most_changes(self.matrix), self.steps)
        room = most - self.weights @ self.least
        return float((most - self.length) / room) if room > 0 else None

    def changes(self, node: int) -> list[Change]:
        new, old = self.state[node], self.state[max(self.tree.parent[node], 0)]
        return [
            Change(c, int(old[c]), int(new[c]), bool(self.must_change[node, c]))
            for c in np.flatnonzero(new != old).tolist()
        ]

    def with_lengths(self) -> Tree:
        """Each branch as long as its number of changes."""
        changed = (self.state != self.state[self.tree.parent])[:, self.weights > 0]
        return replace(self.tree, length=np.append(np.nan, changed.sum(axis=1)[1:]))


class _Chunk(NamedTuple):
    characters: Ints
    states: Ints
    #: The cost of a subtree for each state of its parent, and the other way round.
    up: Callable[[np.ndarray], np.ndarray]
    down: Callable[[np.ndarray], np.ndarray]
    #: The cost of reaching each state from the parent's, which is given for each character.
    moving: Callable[[Ints], np.ndarray]


def _chunks(matrix: CharacterMatrix, nodes: int) -> Iterator[_Chunk]:
    sizes = np.bincount(matrix.state_character, minlength=len(matrix.characters))
    directed = np.array([bool(character.direction) for character in matrix.characters], bool)
    free = np.flatnonzero(~directed & (sizes > 0))
    part = np.cumsum(sizes[free]) * nodes // _CHUNK_CELLS
    for characters in np.split(free, np.flatnonzero(np.diff(part)) + 1) if len(free) else ():
        states = np.flatnonzero(np.isin(matrix.state_character, characters))
        yield _unordered(characters, states, sizes[characters])
    for character in np.flatnonzero(directed & (sizes > 0)).tolist():
        yield _directed(character, *ranks(matrix, character))


def _unordered(characters: Ints, states: Ints, sizes: Ints) -> _Chunk:
    starts, places = np.cumsum(sizes) - sizes, np.arange(len(states))

    def either_way(cost: np.ndarray) -> np.ndarray:
        return np.minimum(cost, np.repeat(np.minimum.reduceat(cost, starts) + 1, sizes))

    return _Chunk(
        characters, states, either_way, either_way, lambda old: np.repeat(old, sizes) != places
    )


def _directed(character: int, states: Ints, moves: Floats) -> _Chunk:
    return _Chunk(
        np.array([character]),
        states,
        lambda cost: (moves + cost).min(axis=1),
        lambda cost: (moves.T + cost).min(axis=1),
        lambda old: moves[old[0]],
    )


def reconstruct(tree: Tree, matrix: CharacterMatrix, run: Run) -> History:
    """A leaf without data is missing. A fork with more than two branches is taken as it is."""
    leaf = dict(zip(tree.languages, tree.leaves.tolist(), strict=True))
    if not leaf.keys() >= set(matrix.languages):
        matrix = matrix.of_languages(np.flatnonzero([name in leaf for name in matrix.languages]))
    nodes, parent = len(tree.parent), tree.parent.tolist()
    shape = nodes, len(matrix.characters)
    limits.require_within(nodes * shape[1], 2 * limits.MATRIX_CELLS, "nodes times characters")
    steps, state = np.zeros(shape[1], np.int64), np.full(shape, MISSING, np.int32)
    uncertain, must_change = np.zeros(shape, bool), np.zeros(shape, bool)
    at, known = np.array([leaf[name] for name in matrix.languages], np.int64), matrix.known()
    holders = np.bincount(matrix.state, minlength=len(matrix.state_names))
    for characters, states, up, down, moving in _chunks(matrix, nodes):
        run.progress("Placing the changes", characters[0] / shape[1])
        owner = matrix.state_character[states]
        starts = np.searchsorted(owner, characters)
        sizes = np.diff(starts, append=len(states))
        below = np.zeros((nodes, len(states)), np.float32)
        below[at] = known[:, owner] * _IMPOSSIBLE
        seen = np.isin(matrix.state, states)
        below[at[matrix.language[seen]], np.searchsorted(states, matrix.state[seen])] = 0
        sent = np.zeros_like(below)
        for node in range(nodes - 1, 0, -1):
            sent[node] = up(below[node])
            below[parent[node]] += sent[node]
        steps[characters] = best = np.minimum.reduceat(below[0], starts)
        # Among equally good states, the commonest is taken.
        by_rank = np.lexsort((-holders[states], owner))
        rank, total = np.argsort(by_rank), below.copy()
        chosen = np.zeros((nodes, len(characters)), np.int64)
        for node in range(nodes):
            cost = below[node].astype(np.int64) * 2
            if node:
                total[node] += down(total[parent[node]] - sent[node])
                step = moving(chosen[parent[node]]).astype(np.int64)
                cost += 2 * step + (step > 0)
            chosen[node] = by_rank[np.minimum.reduceat(cost * len(rank) + rank, starts) % len(rank)]
        possible = total == np.repeat(best, sizes)
        state[:, characters] = states[chosen]
        uncertain[:, characters] = np.add.reduceat(possible, starts, axis=1, dtype=np.int32) > 1
        must_change[:, characters] = ~np.logical_or.reduceat(
            possible & possible[parent], starts, axis=1
        )
    must_change[0] = False
    return History(tree, matrix, steps, state, uncertain, must_change)  # type: ignore[arg-type]
