"""From one concept's pair scores to sets, at every threshold at once."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.infomap import infomap
from stammbaum.kernels.joining import join_clusters
from stammbaum.model.arrays import Bools, Floats, Ints

NEVER = -1.0
_APART = 1e12


def average_linkage(
    similar: Floats, fixed: Ints | None = None, apart: Bools | None = None
) -> tuple[Ints, Floats]:
    """An order of the units, and the similarity at which each joins the one before it.

    The sets at any threshold are then runs of that order. Units with the same `fixed` label, from
    0, start as one set and never meet another label. Units that are `apart` never meet.
    """
    n = len(similar)
    distance = 1.0 - similar.astype(float)
    members = [[unit] for unit in range(n)]
    if apart is not None:
        distance[apart] = _APART
    if fixed is not None and (fixed >= 0).any():
        labels, group = np.unique(
            np.where(fixed >= 0, fixed, -1 - np.arange(n)), return_inverse=True
        )
        members = [np.flatnonzero(group == g).tolist() for g in range(len(labels))]
        share = (group == np.arange(len(labels))[:, None]) / np.bincount(group)[:, None]
        distance = share @ distance @ share.T
        distance[np.outer(labels >= 0, labels >= 0)] = _APART
    m = len(members)
    parent, length = np.full(2 * m - 1, -1), np.zeros(2 * m - 1)
    size = np.array([len(group) for group in members], float)
    join_clusters(
        distance, False, m, 1, np.arange(m), size, np.zeros(m), np.zeros(m), parent, length
    )
    joins = [[np.inf] * (len(group) - 1) for group in members]
    heights = [0.0] * m
    first: dict[int, int] = {}
    members, joins, heights = (
        members + [[]] * (m - 1),
        joins + [[]] * (m - 1),
        heights + [0.0] * (m - 1),
    )
    for node, (above, rise) in enumerate(zip(parent[:-1].tolist(), length.tolist(), strict=False)):
        if (other := first.setdefault(above, node)) != node:
            heights[above] = heights[node] + rise
            members[above] = members[other] + members[node]
            joins[above] = [*joins[other], max(1 - 2 * heights[above], NEVER), *joins[node]]
    return np.array(members[-1]), np.array([NEVER, *joins[-1]]).round(9)


def joined_at(order: Ints, joins: Floats) -> Floats:
    """For each two units, the similarity at which they fall into one set."""
    n = len(order)
    running = np.minimum.accumulate(
        np.where(np.arange(n) > np.arange(n)[:, None], joins, np.inf), axis=1
    )
    place = np.argsort(order)
    return np.minimum(running, running.T)[np.ix_(place, place)]


def around_modules(similar: Floats, threshold: float, seed: int) -> Floats:
    """Scores whose average linkage at `threshold` gives the Infomap modules of the graph at it."""
    linked = (similar >= threshold) & ~np.eye(len(similar), dtype=bool)
    module = infomap(linked / max(linked.sum(), 1), 10, seed)
    return np.where(
        module[:, None] == module,
        np.fmax(similar, threshold + 1e-6),
        np.fmin(similar, threshold - 1e-6),
    )
