"""NeighborNet (Bryant & Moulton 2004): a circular order, then weights for its splits."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.arc_fit import arc_distances
from stammbaum.kernels.circular_order import link_clusters
from stammbaum.model import limits
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.phylo.arc_weights import fit_arcs


def neighbor_net(distances: DistanceMatrix, run: Run) -> SplitSystem:
    size = len(distances.languages)
    limits.require_within(size, limits.NETWORK_LANGUAGES, "languages for NeighborNet")
    distances = distances.sorted_by_name()
    first, second = (circular_order(distances.values, run, mirrored) for mirrored in (False, True))
    best = weigh_splits(distances.select(first), run, run.previous)
    if (first != second).any():
        # The published method leaves this choice open, so both are tried.
        other = weigh_splits(distances.select(second), run, best)
        best = other if (other.fit or 0) > (best.fit or 0) + 1e-12 else best
    return best


def circular_order(values: Floats, run: Run, mirrored: bool) -> Ints:
    n = len(values)
    d = np.array(values)
    ends = np.repeat(np.arange(n), 2).reshape(n, 2)
    links = np.empty((n, 2), np.int64)
    left = n
    while left > 1:
        run.progress("Ordering the languages", 1 - (left / n) ** 3)
        until = max(1, left - 1 - 10_000_000 // left**2)
        link_clusters(d, ends, left, until, links, mirrored)
        left = until
    links[-1] = ends[0]
    beside: list[list[int]] = [[] for _ in range(n)]
    for a, b in links.tolist():
        beside[a].append(b)
        beside[b].append(a)
    order = [0, min(beside[0])]
    while len(order) < n:
        order.append(sum(beside[order[-1]]) - order[-2])
    return np.array(order)


def weigh_splits(distances: DistanceMatrix, run: Run, start: object = None) -> SplitSystem:
    """The best non-negative weights for languages that are already in circular order."""
    d, n = distances.values, len(distances.languages)
    arcs, weights = fit_arcs(d, run, _previous_arcs(distances.languages, start))
    error = np.square(d - arc_distances(arcs, weights, n)).sum()
    positions = np.arange(n)
    sides = (arcs[:, :1] <= positions) & (positions < arcs[:, 1:])
    return SplitSystem(distances.languages, sides, weights, float(1 - error / np.square(d).sum()))


def _previous_arcs(languages: tuple[str, ...], previous: object) -> Ints | None:
    if not isinstance(previous, SplitSystem) or set(previous.languages) != set(languages):
        return None
    position = {name: place for place, name in enumerate(previous.languages)}
    _, arcs = previous.arcs(np.array([position[name] for name in languages]))
    return np.unique(arcs, axis=0)
