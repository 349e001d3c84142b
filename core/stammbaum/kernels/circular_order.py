"""NeighborNet's agglomeration (Bryant & Moulton 2004)."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints


@kernel
def _reduce(d: Floats, x: int, y: int, z: int) -> None:
    """Replace the chain x-y-z by two nodes, kept in the rows of x and z."""
    across = (d[x, y] + d[x, z] + d[y, z]) / 3
    for k in range(len(d)):
        if k != x and k != y and k != z:
            d[x, k] = d[k, x] = (2 * d[x, k] + d[y, k]) / 3
            d[z, k] = d[k, z] = (2 * d[z, k] + d[y, k]) / 3
    d[x, z] = d[z, x] = across


@kernel
def _to_cluster(d: Floats, x: int, ends: Ints, cluster: int) -> float:
    return (d[x, ends[cluster, 0]] + d[x, ends[cluster, 1]]) / 2


@kernel
def link_clusters(
    d: Floats, ends: Ints, left: int, until: int, links: Ints, mirrored: bool
) -> None:
    """Link chains of languages until `until` of the `left` remain.

    A chain is represented by its two `ends`, which coincide for a single language. Each step
    writes the two languages that became neighbours to `links`. A chain of four can be shortened
    from either end, and `mirrored` chooses the other one.
    """
    n = len(d)
    between, sums = np.empty((left, left)), np.empty(left)
    for m in range(left, until, -1):
        for i in range(m):
            sums[i] = 0.0
            for j in range(i):
                value = (
                    _to_cluster(d, ends[i, 0], ends, j) + _to_cluster(d, ends[i, 1], ends, j)
                ) / 2
                between[i, j] = value
                sums[i] += value
                sums[j] += value
        best, a, b = np.inf, 0, 1
        for i in range(m):
            for j in range(i):
                value = (m - 2) * between[i, j] - sums[i] - sums[j]
                if value + 1e-12 * abs(value) < best:
                    best, a, b = value, j, i

        # The chosen pair's nodes now count as clusters of their own.
        size_a, size_b = 1 + (ends[a, 0] != ends[a, 1]), 1 + (ends[b, 0] != ends[b, 1])
        best, side_a, side_b = np.inf, 0, 0
        for p in range(size_a):
            for q in range(size_b):
                x, y = ends[a, p], ends[b, q]
                value = (m + size_a + size_b - 4) * d[x, y]
                for k in range(m):
                    nodes = size_a if k == a else size_b if k == b else 1
                    value -= nodes * (_to_cluster(d, x, ends, k) + _to_cluster(d, y, ends, k))
                if value + 1e-12 * abs(value) < best:
                    best, side_a, side_b = value, p, q
        x, y = ends[a, side_a], ends[b, side_b]
        far_a, far_b = ends[a, 1 - side_a], ends[b, 1 - side_b]
        links[n - m, 0], links[n - m, 1] = x, y
        if mirrored and size_a == size_b == 2:
            _reduce(d, x, y, far_b)
            _reduce(d, far_a, x, far_b)
        elif size_a == 2:
            _reduce(d, far_a, x, y)
        if size_b == 2 and not (mirrored and size_a == 2):
            _reduce(d, far_a, y, far_b)
        ends[a, 0], ends[a, 1] = far_a, far_b
        ends[b, 0], ends[b, 1] = ends[m - 1, 0], ends[m - 1, 1]
