"""Maximum parsimony and maximum compatibility: the ratchet (Nixon 1999), and branch and bound."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.kernels import parsimony as kernels
from stammbaum.kernels.parsimony import TIE, Bounding, Scoring, Space
from stammbaum.model.arrays import Ints
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.packing import least_changes, pack, ranks

EXACT_LANGUAGES = 12
# How far a branch is tried while ratcheting, and the share of characters that a ratchet hides.
_RADIUS, _HIDDEN = 7, 0.3
# Words of state sets that a slice of about 50 ms gets through, and slices before giving up a proof.
_SLICE, _PROOF_SLICES = 15_000_000, 60


class Found(NamedTuple):
    #: Equally good trees, without lengths.
    trees: list[Tree]
    #: How many starts reached their score, and whether no tree can be better.
    hits: int
    proven: bool
    #: Whether there are more of them than were kept.
    truncated: bool


class Search:
    def __init__(
        self, matrix: CharacterMatrix, compatibility: bool, groups: Sequence[Collection[str]] = ()
    ) -> None:
        """Every tree will have the `groups`."""
        self.rooted = any(c.direction and c.weight for c in matrix.characters)
        self.names = ("",) * self.rooted + tuple(sorted(matrix.languages))
        # Each group is a character too heavy to be contradicted.
        cells = [
            (n, g, str(name in group))
            for g, group in enumerate(groups)
            for n, name in enumerate(self.names)
        ]
        own = len(matrix.characters)
        both = CharacterMatrix.from_cells(self.names, (Character(""),) * len(groups), cells).joined(
            matrix
        )
        weights = np.array([character.weight for character in matrix.characters], float)
        weights /= weights[weights > 0].min(initial=np.inf)
        per_conflict = compatibility * (np.ceil(weights.sum()) * len(self.names) + 1)
        heavy = np.ceil(weights.sum()) * (per_conflict + len(self.names)) + 1
        weights = np.append(np.full(len(groups), heavy), weights)
        directed = np.array([bool(c.direction and c.weight) for c in both.characters])
        self._packed = packed = pack(both, ~directed & (weights > 0), weights)
        if not (packed.character >= len(groups)).any() and not directed.any():
            raise StammbaumError(
                f"None of the {own:,} characters has two states that are each in two languages, so "
                "all trees are equally good."
            )
        least, first = least_changes(both), packed.character[::64]
        self._allowed = packed.at_bits(least).astype(np.int64) - packed.fixed
        self._in_use, self._is_group = packed.character >= 0, packed.at_bits(weights == heavy) > 0
        self._moves, self._messages = _directed(both, np.flatnonzero(directed))
        costs = np.column_stack([weights, weights * per_conflict, least])[directed]
        self.scoring = Scoring(
            len(self.names),
            packed.starts,
            weights[first],
            weights[first] * per_conflict * (first >= len(groups)),
            packed.bits(self._in_use),
            self._moves,
            costs,
        )
        self._budget = _SLICE // (packed.rows.shape[1] + 3 * self._moves.size + 20)

    def space(self) -> Space:
        leaves, blocks = len(self.names), len(self.scoring.active)
        views = 4 * (2 * leaves - 2) + 2
        rows = np.zeros((views, self._packed.rows.shape[1]), np.uint64)
        messages = np.zeros((views, *self._messages.shape[1:]))
        rows[: 3 * leaves : 3], messages[: 3 * leaves : 3] = self._packed.rows, self._messages
        return Space(
            rows,
            messages,
            np.zeros(64 * blocks, np.int64),
            self._allowed.copy(),
            np.zeros((4, blocks), np.uint64),
            np.zeros(leaves, np.int64),
            np.zeros((2 * leaves + 2, 4), np.int64),
            np.zeros(2 * leaves, np.int64),
            np.zeros(2 * leaves),
        )

    def _pair(self, second: int) -> Ints:
        near = np.full((2 * len(self.names) - 2, 3), -1)
        near[0, 0], near[second, 0] = second, 0
        return near

    def _climb(self, scoring: Scoring, space: Space, near: Ints, radius: int, run: Run) -> float:
        state = np.zeros(2, np.int64)
        while True:
            run.stop_if_cancelled()
            cost = kernels.climb(scoring, space, near, radius, state, self._budget)
            if state[1] >= near.size:
                return cost

    def ratchet(self, chance: np.random.Generator, patience: int, run: Run) -> tuple[float, Ints]:
        """From a random order of addition, until `patience` rounds have brought nothing."""
        scoring, space, size = self.scoring, self.space(), len(self.names)
        order = np.append(0, 1 + chance.permutation(size - 1))
        near, plain = self._pair(order[1]), scoring._replace(per_conflict=0 * scoring.per_conflict)
        step = max(self._budget // (4 * size), 1)
        for first in range(2, size, step):
            run.stop_if_cancelled()
            kernels.add_leaves(plain, space, near, order, first, min(first + step, size))
        cost, waited = self._climb(scoring, space, near, len(near), run), 0
        while waited < patience:
            shown = self._is_group | (self._in_use & (chance.random(len(self._in_use)) > _HIDDEN))
            directed = scoring.directed.copy()
            directed[chance.random(len(directed)) < _HIDDEN, :2] = 0
            shaken, trial = (
                scoring._replace(active=self._packed.bits(shown), directed=directed),
                near.copy(),
            )
            self._climb(shaken, space, trial, _RADIUS, run)
            reached = self._climb(scoring, space, trial, _RADIUS, run)
            waited = 0 if reached < cost - TIE else waited + 1
            if reached <= cost + TIE:
                cost, near = reached, trial
        return self._climb(scoring, space, near, len(near), run), near

    def best(self, starts: int, patience: int, keep: int, run: Run, *, prove: bool = True) -> Found:
        chances = np.random.default_rng(run.seed).spawn(starts)
        ends = run.map("Searching", lambda chance: self.ratchet(chance, patience, run), chances)
        least = min(cost for cost, _ in ends)
        trees = [near for cost, near in ends if cost <= least + TIE]
        hits, proven = len(trees), False
        if prove and len(self.names) - self.rooted <= EXACT_LANGUAGES:
            exact, cost, proven = self._bound(least, keep, run)
            trees, hits = (exact, 0) if cost < least - TIE else (trees + exact, hits)
        kept, truncated = self._plateau(trees, keep, run)
        return Found([self.tree(near) for near in kept], hits, proven, truncated)

    def _bound(self, least: float, keep: int, run: Run) -> tuple[list[Ints], float, bool]:
        rows, starts, size = self._packed.rows, self._packed.starts, len(self.names)
        block = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        has = (
            np.unpackbits(rows.view(np.uint8), bitorder="little")
            .reshape(*rows.shape, 64)
            .astype(int)
        )
        held = np.add.reduceat(has, starts[:-1], axis=1) if len(block) else has
        known = held < np.diff(starts)[:, None]
        has *= known[:, block]
        # The most different languages first, so that poor trees show early.
        order, apart = [0], np.einsum("awb,cwb->ac", has, 1 - has)
        while len(order) < size:
            order.append(max(set(range(size)) - set(order), key=lambda n: apart[n, order].min()))
        forced, to_come = has * (held == 1)[:, block], np.zeros((size + 1, *held.shape[1:]), int)
        for level in range(2, size if len(block) else 0):
            new = forced[order[level:]].any(axis=0) & ~has[order[:level]].any(axis=0)
            unseen = np.add.reduceat(new, starts[:-1], dtype=int)
            to_come[level] = np.maximum(unseen - ~known[order[:level]].any(axis=0), 0)
        nodes = 2 * size - 2
        search = Bounding(
            np.array(order),
            to_come.sum(axis=2) @ self.scoring.per_change,
            self._allowed - to_come.reshape(size + 1, -1),
            np.tile(self._pair(order[1]), (size, 1, 1)),
            np.zeros((size, nodes), np.int64),
            np.zeros((size, nodes)),
            np.full(size, -1),
            np.zeros((keep + 1, nodes, 3), np.int64),
        )
        space, level, found = self.space(), 2, 0
        for done in range(_PROOF_SLICES):
            run.progress("Proving", done / _PROOF_SLICES)
            budget = self._budget // (4 * size)
            level, least, found = kernels.bound(
                self.scoring, space, search, level, least, found, budget
            )
            if level == 1:
                break
        return list(search.best[:found]), least, level == 1

    def _plateau(self, trees: list[Ints], keep: int, run: Run) -> tuple[list[Ints], bool]:
        """Beyond `keep`, a tree is still taken if it lacks a group that all others have."""
        space, moves = self.space(), np.zeros((20 * len(self.names), 2), np.int64)
        keys = np.random.default_rng(0).integers(1 << 62, size=len(self.names))
        seen: set[frozenset[int]] = set()
        kept: list[Ints] = []
        strict: set[int] = set()

        def consider(near: Ints) -> None:
            splits = frozenset(kernels.split_keys(near, keys, space.order).tolist())
            if splits not in seen and (len(kept) < keep or not strict <= splits):
                strict.intersection_update(splits) if kept else strict.update(splits)
                kept.append(near)
            seen.add(splits)

        for near in trees:
            consider(near)
        for done, near in enumerate(kept):
            run.progress("Finding equally good trees", done / len(kept))
            radius = len(near) if len(self.names) < 50 or not done else 3
            count = kernels.level_moves(self.scoring, space, near, radius, moves)
            for graft, target in moves[:count].tolist():
                kernels.move(other := near.copy(), graft, target)
                consider(other)

        def conflicts(near: Ints) -> int:
            kernels.refresh(self.scoring, space, near)
            return int((space.steps > space.allowed).sum())

        return sorted(kept, key=conflicts), len(seen) > len(kept)

    def tree(self, near: Ints) -> Tree:
        leaves, top = len(self.names), int(near[0, 0])
        kernels.orient(near, leaves, np.zeros(leaves, np.int64))
        children: list[list[int]] = [
            [] if node < leaves else row[1:] for node, row in enumerate(near.tolist())
        ]
        children[top] += [0] * (not self.rooted)
        labels = self.names + ("",) * (leaves - 2)
        return Tree.from_children(
            top, children, np.full(len(near), np.nan), labels, rooted=self.rooted
        )


def _directed(matrix: CharacterMatrix, characters: Ints) -> tuple[np.ndarray, np.ndarray]:
    """Their costs of change, padded to one size, and the message of each leaf."""
    ordered = [ranks(matrix, character) for character in characters]
    size = max((len(states) for states, _ in ordered), default=0)
    moves = np.full((len(characters), size, size), 1e6)
    messages = np.zeros((len(matrix.languages), len(characters), size))
    for place, (character, (states, costs)) in enumerate(zip(characters, ordered, strict=True)):
        moves[place, : len(states), : len(states)] = costs
        span = slice(*matrix.starts[character : character + 2])
        messages[matrix.language[span], place] = 1e6
        for language, state in zip(
            matrix.language[span], matrix.state[span] - states[0], strict=True
        ):
            np.minimum(
                messages[language, place], moves[place, :, state], out=messages[language, place]
            )
    return moves, messages
