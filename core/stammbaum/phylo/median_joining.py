"""The median-joining network (Bandelt, Forster & Röhl 1999)."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import MISSING, CharacterMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.network import Network
from stammbaum.model.run import Run

_TINY = 1e-9
_Triple = tuple[int, ...]


def completed(matrix: CharacterMatrix) -> Ints:
    """Languages by characters. A gap takes the state of the nearest language that has one."""
    known = matrix.known()
    rows = np.full(known.shape, MISSING)
    rows[matrix.language, matrix.state_character[matrix.state]] = matrix.state
    filled, by_name = rows.copy(), np.argsort(matrix.languages)
    for language in np.flatnonzero(~known.all(axis=1)):
        both = known & known[language]
        alike = (both & (rows == rows[language])).sum(axis=1) / np.fmax(both.sum(axis=1), 1)
        nearest, gaps = by_name[np.argsort(-alike[by_name], kind="stable")], ~known[language]
        filled[language, gaps] = rows[nearest[known[nearest][:, gaps].argmax(axis=0)], gaps]
    return filled


def _links(d: Floats, epsilon: float) -> Bools:
    """Those within `epsilon` of the longest step on the easiest path between their ends."""
    n = len(d)
    steps, inside = np.zeros((n, n)), np.zeros(n, bool)
    reach, via, node = np.full(n, np.inf), np.zeros(n, np.int64), 0
    for _ in range(n - 1):
        inside[node] = True
        closer = ~inside & (d[node] < reach)
        reach[closer], via[closer], reach[node] = d[node, closer], node, np.inf
        node = int(reach.argmin())
        steps[node] = steps[:, node] = np.fmax(steps[via[node]], reach[node]) * inside
    return (d <= steps + epsilon + _TINY) & ~np.eye(n, dtype=bool)


class _Growth:
    def __init__(self, observed: Ints, weights: Floats, run: Run) -> None:
        self.rows, self.weights, self.run = observed[:0], weights, run
        self.observed, self.d = len(observed), np.empty((0, 0))
        #: Every row that there has ever been. None comes back, so the search ends.
        self.seen: dict[bytes, int] = {}
        self.numbers: list[int] = []
        self.spent: set[_Triple] = set()
        self.add(observed)

    def add(self, rows: Ints) -> None:
        if len(self.seen) + len(rows) > limits.MEDIAN_NODES:
            raise StammbaumError(
                f"Median joining stops at {limits.MEDIAN_NODES:,} nodes, and these data need more. "
                "It suits close relatives. Use fewer languages, a smaller epsilon, or NeighborNet."
            )
        self.numbers += [self.seen.setdefault(row.tobytes(), len(self.seen)) for row in rows]
        self.rows, self.d = np.vstack([self.rows, rows]), np.pad(self.d, (0, len(rows)))
        for place in range(len(self.rows) - len(rows), len(self.rows)):
            self.d[place] = self.d[:, place] = (self.rows != self.rows[place]) @ self.weights

    def pruned_links(self, epsilon: float) -> Bools:
        """Drop the unobserved nodes that have two links or fewer, until there are none."""
        while True:
            self.run.progress("Adding medians")
            links = _links(self.d, epsilon)
            kept = (links.sum(axis=1) > 2) | (np.arange(len(links)) < self.observed)
            if kept.all():
                return links
            self.rows, self.d = self.rows[kept], self.d[np.ix_(kept, kept)]
            self.numbers = [n for n, keep in zip(self.numbers, kept, strict=True) if keep]

    def medians(self, links: Bools, epsilon: float) -> list[Ints]:
        """The new ones that connect their triples most cheaply."""
        triples = {
            tuple(sorted((middle, *ends)))
            for middle in range(len(links))
            for ends in combinations(np.flatnonzero(links[middle]).tolist(), 2)
        }
        limits.require_within(len(triples), limits.MEDIAN_TRIPLES, "triples for median joining")
        places = np.array([t for t in sorted(triples) if self._key(t) not in self.spent], np.int64)
        costs = np.empty(len(places))
        for start in range(0, len(places), 2000):
            self.run.stop_if_cancelled()
            u, v, w = self.rows[places[start : start + 2000].T]
            costs[start : start + 2000] = ((u != v) + ((w != u) & (w != v)) * 1.0) @ self.weights
        found, least = dict[bytes, Ints](), np.inf
        for place in np.argsort(costs, kind="stable"):
            if costs[place] > least + epsilon + _TINY:
                break
            u, v, w = self.rows[places[place]]
            # Where all three differ, each in turn gives its state.
            for a, b, c in ((u, v, w), (v, w, u), (w, u, v)):
                if (median := np.where(b == c, b, a)).tobytes() not in self.seen:
                    found[median.tobytes()], least = median, min(least, costs[place])
            self.spent.add(self._key(tuple(places[place])))
        return list(found.values())

    def _key(self, triple: _Triple) -> _Triple:
        return tuple(self.numbers[place] for place in triple)


def median_joining(matrix: CharacterMatrix, epsilon: float, run: Run) -> Network:
    limits.require_within(len(matrix.languages), limits.MEDIAN_LANGUAGES, "languages")
    rows, weights = completed(matrix), np.array([c.weight for c in matrix.characters])
    varying = (rows != rows[0]).any(axis=0) & (weights > 0)
    if not varying.any():
        raise StammbaumError("The languages do not differ in these data, so nothing groups them.")
    observed, node_of = np.unique(rows[:, varying], axis=0, return_inverse=True)
    growth = _Growth(np.ascontiguousarray(observed), weights[varying], run)
    while medians := growth.medians(growth.pruned_links(epsilon), epsilon):
        growth.add(np.array(medians))
    edges = np.argwhere(np.triu(growth.pruned_links(0)))
    lengths = growth.d[edges[:, 0], edges[:, 1]]
    return Network(matrix.languages, node_of.ravel(), len(growth.rows), edges, lengths)
