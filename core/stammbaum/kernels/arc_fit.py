"""Least squares on the arcs of a circle of `n` languages.

An arc `(start, stop)` with `1 <= start < stop <= n` is the split that cuts off those positions.
The arcs in use have the Gram matrix `RᵀR`, with `R` upper triangular in `factor`; `half` solves
`Rᵀ half = Aᵀd`. Both are updated as arcs come and go, never recomputed.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints


@kernel
def arc_distances(arcs: Ints, weights: Floats, n: int) -> Floats:
    """The distances that weighted arcs imply, in O(n²)."""
    # covering[i, j] becomes the weight of the arcs that hold both i and j, for i <= j.
    covering = np.zeros((n, n))
    for k in range(len(weights)):
        covering[arcs[k, 0], arcs[k, 1] - 1] += weights[k]
    for i in range(1, n):
        running = 0.0
        for j in range(n - 1, i - 1, -1):
            running += covering[i, j]
            covering[i, j] = covering[i - 1, j] + running
    d = np.zeros((n, n))
    for i in range(n):
        for j in range(i + 1, n):
            d[i, j] = d[j, i] = covering[i, i] + covering[j, j] - 2 * covering[i, j]
    return d


@kernel
def arc_sums(d: Floats) -> Floats:
    """`[start, stop]` is the sum of `d` over the pairs that this arc separates, in O(n²)."""
    n = len(d)
    sums = np.zeros((n + 1, n + 1))
    for start in range(n - 1, 0, -1):
        total, inside = 0.0, 0.0
        for j in range(n):
            total += d[start, j]
        for stop in range(start + 1, n + 1):
            inside += d[start, stop - 1]
            sums[start, stop] = sums[start + 1, stop] + total - 2 * inside
    return sums


@kernel
def _pairs_cut_by_both(arcs: Ints, a: int, b: int, n: int) -> float:
    both = max(0, min(arcs[a, 1], arcs[b, 1]) - max(arcs[a, 0], arcs[b, 0]))
    only_a, only_b = arcs[a, 1] - arcs[a, 0] - both, arcs[b, 1] - arcs[b, 0] - both
    return float(both * (n - both - only_a - only_b) + only_a * only_b)


@kernel
def _subtract(target: Floats, scale: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] -= scale * source[i]


@kernel
def append_arcs(
    factor: Floats, half: Floats, arcs: Ints, sums: Floats, old: int, new: int, n: int
) -> None:
    """Extend the factor by `arcs[old:new]`. Doing several at once reads it only once."""
    columns = np.empty((new - old, new))
    for c in range(old, new):
        half[c] = sums[arcs[c, 0], arcs[c, 1]]
        for r in range(c + 1):
            columns[c - old, r] = _pairs_cut_by_both(arcs, r, c, n)
    for r in range(new):
        if r >= old:
            factor[r, r] = np.sqrt(columns[r - old, r])
            half[r] /= factor[r, r]
        for c in range(max(old, r + 1), new):
            value = columns[c - old, r] / factor[r, r]
            factor[r, c] = value
            half[c] -= value * half[r]
            _subtract(columns[c - old, r + 1 : c + 1], value, factor[r, r + 1 : c + 1])


@kernel
def _rotate(upper: Floats, lower: Floats, cosine: float, sine: float) -> None:
    for i in range(len(upper)):
        a, b = upper[i], lower[i]
        upper[i], lower[i] = cosine * a + sine * b, cosine * b - sine * a


@kernel
def keep_arcs(factor: Floats, half: Floats, kept: Ints) -> None:
    """Shrink the factor to the columns `kept`, which ascend, by Givens rotations."""
    size, first = len(kept), 0
    while first < size and kept[first] == first:
        first += 1
    if first == size:
        return
    begin = first
    for r in range(kept[size - 1] + 1):
        while kept[begin] < r:
            begin += 1
        row = factor[r]
        for c in range(begin, size):
            row[c] = row[kept[c]]
    for c in range(first, size):
        # Column c now reaches down to row kept[c]; fold those rows into row c.
        for r in range(kept[c], c, -1):
            norm = np.hypot(factor[r - 1, c], factor[r, c])
            if norm > 0:
                cosine, sine = factor[r - 1, c] / norm, factor[r, c] / norm
                _rotate(factor[r - 1, c:size], factor[r, c:size], cosine, sine)
                _rotate(half[r - 1 : r], half[r : r + 1], cosine, sine)


@kernel
def solve_upper(factor: Floats, right: Floats, first: int, size: int) -> Floats:
    """Entries `first:size` of the solution of `R x = right`; those before are left zero."""
    x = np.zeros(size)
    for r in range(size - 1, first - 1, -1):
        row, later, total = factor[r, r + 1 : size], x[r + 1 : size], 0.0
        for i in range(len(row)):
            total += row[i] * later[i]
        x[r] = (right[r] - total) / factor[r, r]
    return x


@kernel
def solve_lower(factor: Floats, right: Floats) -> None:
    """Solve `Rᵀ x = right` in place."""
    size = len(right)
    for r in range(size):
        right[r] /= factor[r, r]
        _subtract(right[r + 1 : size], right[r], factor[r, r + 1 : size])
