"""Perfect phylogenetic networks (Nakhleh, Ringe & Warnow 2005), and ranked contact edges."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from stammbaum.kernels.contact import fitting, subdivide
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.ancestral import History, reconstruct
from stammbaum.phylo.packing import pack

#: As `kernels.contact` has it.
Edge = tuple[int, int, int, int]
Network = tuple[Edge, ...]
# Words of state sets that one level of the search may go through, which takes some seconds.
_WORK = 6e9
# For each edge to be ranked, this many of the most promising are looked at closely.
_RIVALS = 30


class Crossing(NamedTuple):
    """A state that crosses an edge, to the languages that then have it."""

    character: int
    state: int
    recipients: tuple[str, ...]


class Perfect(NamedTuple):
    networks: list[Network]
    #: Up to this many edges, every network was tried.
    exhausted: int


class Contacts:
    def __init__(self, history: History, allowed: Bools, run: Run) -> None:
        """The tree is rooted and binary. `allowed[a, b]` is about the branches above two nodes."""
        self.tree, self._run = history.tree, run
        self.places = history.incompatible
        matrix = history.matrix.select(self.places)
        self.matrix = replace(
            matrix, characters=tuple(c._replace(direction="") for c in matrix.characters)
        )
        self._steps = reconstruct(self.tree, self.matrix, run).steps
        self._least, self._weights = history.least[self.places], history.weights[self.places]
        self._packed = pack(
            self.matrix, np.ones(len(self.places), bool), np.zeros(len(self.places))
        )
        row = {name: place for place, name in enumerate(self.matrix.languages)}
        self._leaves = np.zeros((len(self.tree.parent), self._packed.rows.shape[1]), np.uint64)
        self._leaves[self.tree.leaves] = self._packed.rows[
            [row[name] for name in self.tree.languages]
        ]
        start, stop = self.tree.spans.T
        # A branch cannot meet its own ancestors, and has no need to meet its sister.
        apart = (stop[:, None] <= start) & (self.tree.parent[:, None] != self.tree.parent)
        self._pairs = np.argwhere(apart & allowed & allowed.T)

    def _slack(self, most: Ints) -> np.ndarray:
        most = self._packed.at_bits(most).astype(np.int64) - self._packed.fixed
        size = max(int(most.max(initial=0)).bit_length(), 1)
        return np.array(
            [self._packed.bits(((1 << size) - 1 - most) >> k & 1 > 0) for k in range(size)]
        )

    def _candidates(self, network: Network) -> Ints:
        ends = np.bincount(
            [node for edge in network for node in edge[:2]], minlength=len(self.tree.parent)
        )
        found = [
            np.column_stack([pairs, np.tile(order, (len(pairs), 1))])
            for order in product(range(ends.max() + 1), repeat=2)
            for pairs in [self._pairs[(ends[self._pairs] >= order).all(axis=1)]]
        ]
        return np.vstack(found)

    def _fits(self, network: Network, candidates: Ints, slack: np.ndarray) -> Bools:
        """Candidates by characters."""
        self._run.stop_if_cancelled()
        words = np.zeros((len(candidates), slack.shape[1]), np.uint64)
        known = np.array(network, np.int64).reshape(-1, 4)
        fitting(
            self.tree.parent.copy(),
            self._leaves,
            self._packed.starts,
            slack,
            known,
            candidates,
            words,
        )
        bit = self._packed.character
        fits = np.zeros((len(candidates), len(self.places)), bool)
        fits[:, bit[bit >= 0]] = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")[
            :, bit >= 0
        ]
        return fits

    def perfect(self, most_edges: int, beam: int) -> Perfect:
        """The networks with the fewest edges that leave no character incompatible, if any."""
        excess, slack = self._steps - self._least, self._slack(self._least)
        # An edge saves a character one change at most.
        if excess.max(initial=0) > most_edges or not len(self._pairs) or not excess.any():
            return Perfect([()] * (not excess.any()), most_edges)
        level: dict[Network, Bools] = {(): excess == 0}
        exhausted, whole = 0, True
        for size in range(1, most_edges + 1):
            cost = (
                len(self._pairs)
                * 2
                * 3 ** (size - 1)
                * len(self._leaves)
                * (self._leaves.shape[1] + 6)
            )
            width = max(int(_WORK // cost), 1)
            width = min(width, beam) if size > 2 else width
            whole &= len(level) <= width
            chosen = sorted(level, key=lambda network: -level[network].sum())[:width]
            keep = len(self._pairs) if size == 1 else beam + 1

            def extend(
                network: Network, known: dict[Network, Bools] = level, keep: int = keep
            ) -> list[tuple[Network, Bools]]:
                candidates = self._candidates(network)
                fits = self._fits(network, candidates, slack) | known[network]
                best = np.argsort(-fits.sum(axis=1), kind="stable")[:keep]
                return [((*network, tuple(candidates[n].tolist())), fits[n]) for n in best]

            found = self._run.map(f"Trying {size} edges", extend, chosen)
            exhausted = size if whole else exhausted
            flat = [entry for part in found for entry in part]
            scores = np.array([fits for _, fits in flat]).sum(axis=1)
            level, seen = {}, set()
            for place in np.argsort(-scores, kind="stable").tolist():
                network, fits = flat[place]
                if len(level) > max(keep, beam):
                    break
                if (shape := self._shape(network)) not in seen and self._is_timely(network):
                    seen.add(shape)
                    level[network] = fits
            if solutions := [network for network, fits in level.items() if fits.all()]:
                return Perfect(solutions, exhausted)
            whole &= size == 1 or len(flat) <= beam
        return Perfect([], exhausted)

    def _above(self, network: Network) -> Ints:
        above = np.empty(len(self.tree.parent) + 2 * len(network), np.int64)
        subdivide(self.tree.parent.copy(), np.array(network, np.int64).reshape(-1, 4), above)
        return above

    def ends_by_branch(self, network: Network) -> dict[int, list[int]]:
        """The edges that touch each branch, oldest first."""
        above, size, found = self._above(network).tolist(), len(self.tree.parent), {}
        for branch in {node for edge in network for node in edge[:2]}:
            ends = [above[branch]]
            while above[ends[-1]] >= size:
                ends.append(above[ends[-1]])
            found[branch] = [(end - size) // 2 for end in reversed(ends)]
        return found

    def _shape(self, network: Network) -> frozenset[object]:
        """The same in whatever order the edges were added."""
        ends = self.ends_by_branch(network).items()
        return frozenset((branch, tuple(network[n][:2] for n in edges)) for branch, edges in ends)

    def _is_timely(self, network: Network) -> bool:
        roomy = np.zeros((16, len(self._packed.starts) - 1), np.uint64)
        return bool(self._fits(network[:-1], np.array(network[-1:]), roomy).any())

    def _displayed(self, network: Network, ways: Sequence[int]) -> tuple[Tree, list[int]]:
        """With each edge unused (0) or used from one of its ends; and where each arrives."""
        above, size = self._above(network).tolist(), len(self.tree.parent)
        for edge, way in enumerate(ways):
            if way:
                above[size + 2 * edge + 2 - way] = size + 2 * edge + way - 1
        children: list[list[int]] = [[] for _ in above]
        for node, up in list(enumerate(above))[1:]:
            children[up].append(node)
        labels = (*self.tree.labels, *[""] * (len(above) - size))
        tree = Tree.from_children(
            0, children, np.arange(len(above), dtype=float), labels, rooted=True
        )
        place = np.argsort(tree.length).tolist()
        return tree, [
            place[size + 2 * edge + 2 - way] if way else 0 for edge, way in enumerate(ways)
        ]

    def crossings(self, network: Network, chosen: Ints | None = None) -> list[list[Crossing]]:
        """For each edge. A character takes the best tree that has the fewest borrowers."""
        chosen = np.arange(len(self.places)) if chosen is None else chosen
        matrix = self.matrix.select(chosen)
        best: dict[int, tuple[tuple[int, int, int], list[tuple[int, Crossing]]]] = {}
        first_state = np.searchsorted(self.matrix.state_character, chosen)
        shift = first_state - np.searchsorted(matrix.state_character, np.arange(len(chosen)))
        for ways in product(range(3), repeat=len(network)):
            tree, arrivals = self._displayed(network, ways)
            history = reconstruct(tree, matrix, self._run.quiet())
            for place, steps in enumerate(history.steps.tolist()):
                used = [(edge, node) for edge, node in enumerate(arrivals) if node]
                if place not in best or (steps, len(used)) <= best[place][0][:2]:
                    crossing = [
                        (e, self._crossing(history, place, node, chosen, shift)) for e, node in used
                    ]
                    key = steps, len(used), sum(len(found.recipients) for _, found in crossing)
                    best[place] = min(best.get(place, (key, crossing)), (key, crossing))
        found = [entry for _, crossing in best.values() for entry in crossing]
        return [[crossing for e, crossing in found if e == edge] for edge in range(len(network))]

    @staticmethod
    def _crossing(history: History, place: int, node: int, chosen: Ints, shift: Ints) -> Crossing:
        tree, matrix, state = history.tree, history.matrix, int(history.state[node, place])
        holders = {matrix.languages[n] for n in matrix.language[matrix.state == state]}
        recipients = tuple(
            name for name in tree.languages[slice(*tree.spans[node])] if name in holders
        )
        return Crossing(int(chosen[place]), state + int(shift[place]), recipients)

    def ranked(self, most_edges: int) -> Iterator[tuple[Edge, list[Crossing]]]:
        """Single edges by the weight of the characters whose changes they reduce.

        A state that one edge has explained for some language no longer counts for others.
        """
        candidates, slack = self._candidates(()), self._slack(self._steps - 1)
        parts = np.array_split(candidates, 1 + len(candidates) * self._leaves.size // 20_000_000)
        fits = np.vstack(
            self._run.map("Trying edges", lambda part: self._fits((), part, slack), parts)
        )
        scores: Floats = fits @ self._weights
        waiting = [(-scores[n], n) for n in np.argsort(-scores)[: _RIVALS * most_edges].tolist()]
        heapq.heapify(waiting)
        explained: set[tuple[int, str]] = set()
        spent = np.zeros(len(self.places), np.int64)
        known: dict[int, list[Crossing]] = {}
        while waiting and most_edges:
            self._run.progress("Ranking edges")
            place = heapq.heappop(waiting)[1]
            edge: Edge = tuple(candidates[place].tolist())
            unspent = np.flatnonzero(fits[place] & (spent < self._steps - self._least))
            if place not in known and len(unspent):
                known[place] = self.crossings((edge,), unspent)[0]
            fresh = [
                found
                for found in known.get(place, ())
                if found.character in unspent
                and explained.isdisjoint((found.state, name) for name in found.recipients)
            ]
            score = sum(self._weights[found.character] for found in fresh)
            if score and waiting and score < -waiting[0][0]:
                heapq.heappush(waiting, (-score, place))
            elif score:
                for found in fresh:
                    spent[found.character] += 1
                    explained |= {(found.state, name) for name in found.recipients}
                most_edges -= 1
                yield edge, fresh
