"""Neighbor joining and UPGMA."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints


@kernel
def join_clusters(
    d: Floats,
    neighbors: bool,
    left: int,
    until: int,
    node: Ints,
    size: Floats,
    height: Floats,
    sums: Floats,
    parent: Ints,
    length: Floats,
) -> None:
    """Join pairs until `until` of the `left` clusters remain.

    Clusters occupy the first rows of `d`. Row `i` is tree node `node[i]`, has `size[i]` leaves
    and the row total `sums[i]`. `neighbors` chooses neighbor joining; otherwise it is UPGMA.
    """
    n = len(d)
    # `floor[i]` is never above the least `d[i, j] - offset[j]`, which spares most rows a search.
    offset, floor, fresh = np.zeros(n), np.full(n, -np.inf), -1
    for m in range(left, until, -1):
        risen = 0.0
        for i in range(m if neighbors else 0):
            risen = max(risen, sums[i] / (m - 2) - offset[i])
            offset[i] = sums[i] / (m - 2)
        start = 0
        for i in range(m):
            floor[i] -= risen
            if m < left:
                floor[i] = min(floor[i], d[fresh, i] - offset[fresh]) if i != fresh else -np.inf
            if floor[i] - offset[i] < floor[start] - offset[start] or start == fresh:
                start = i
        cap, best, a, b = np.inf, np.inf, 0, 1
        for turn in range(-1, m):
            i = start if turn < 0 else turn
            if floor[i] - offset[i] > cap + 1e-9 * (1 + abs(cap)):
                continue
            row, least = d[i], np.inf
            for j in range(m):
                if row[j] - offset[j] < least and j != i:
                    least = row[j] - offset[j]
            floor[i], cap = least, min(cap, least - offset[i])
            for j in range(
                i if turn >= 0 and least - offset[i] <= cap + 1e-9 * (1 + abs(cap)) else 0
            ):
                value = row[j] - offset[j] - offset[i]
                # The margin keeps rounding from deciding ties.
                if value + 1e-12 * abs(value) < best:
                    best, a, b = value, j, i
        gap, joined = d[a, b], 2 * n - m
        if neighbors:
            length[node[a]] = (gap + offset[a] - offset[b]) / 2
            length[node[b]] = gap - length[node[a]]
        else:
            length[node[a]] = gap / 2 - height[a]
            length[node[b]] = gap / 2 - height[b]
        parent[node[a]] = parent[node[b]] = joined
        total = 0.0
        for k in range(m):
            if k != a and k != b:
                if neighbors:
                    value = (d[a, k] + d[b, k] - gap) / 2
                else:
                    value = (size[a] * d[a, k] + size[b] * d[b, k]) / (size[a] + size[b])
                sums[k] += value - d[a, k] - d[b, k]
                d[a, k] = d[k, a] = value
                total += value
        node[a], size[a], height[a], sums[a] = joined, size[a] + size[b], gap / 2, total
        end, fresh, offset[a] = m - 1, a, np.inf if neighbors else 0.0
        offset[b], floor[b] = offset[end], floor[end]
        for k in range(end):
            d[b, k] = d[k, b] = d[end, k]
        d[b, b] = 0.0
        node[b], size[b], height[b], sums[b] = node[end], size[end], height[end], sums[end]
