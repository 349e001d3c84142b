"""A word as edits of another.

`table[a, b]` is the chance that the parent's symbol `a` becomes `b`. Its last column is for
deletions, its last row for insertions, and its last cell for the end of the word.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.model.arrays import Floats, Ints

#: Longer words would underflow.
LONGEST = 40
# Alignments that differ by less than this are tied.
_TIE = 1 - 1e-9


@inner_kernel
def forward(table: Floats, old: Ints, new: Ints, summed: bool, chances: Floats) -> float:
    """The chance of `new`, over all alignments or by the best."""
    none, gone = table.shape[0] - 1, table.shape[1] - 1
    chances[0, 0] = 1.0
    for j in range(len(new)):
        chances[0, j + 1] = chances[0, j] * table[none, new[j]]
    for i in range(len(old)):
        a = old[i]
        left = chances[i + 1, 0] = chances[i, 0] * table[a, gone]
        for j in range(len(new)):
            both, down = chances[i, j] * table[a, new[j]], chances[i, j + 1] * table[a, gone]
            left *= table[none, new[j]]
            left = both + down + left if summed else max(both, down, left)
            chances[i + 1, j + 1] = left
    return max(chances[len(old), len(new)] * table[none, gone], 1e-300)


@inner_kernel
def count_all(
    table: Floats,
    old: Ints,
    new: Ints,
    chances: Floats,
    weight: float,
    back: Floats,
    counts: Floats,
) -> None:
    """Add the edits of all alignments, each by its chance, to `counts`."""
    none, gone = table.shape[0] - 1, table.shape[1] - 1
    counts[none, gone] += weight
    back[: len(old) + 1, : len(new) + 1] = 0.0
    back[len(old), len(new)] = weight / max(chances[len(old), len(new)], 1e-300)
    for i in range(len(old), -1, -1):
        for j in range(len(new), -1, -1):
            here = back[i, j]
            for up, left in ((1, 1), (1, 0), (0, 1)):
                if i >= up and j >= left:
                    a, b = old[i - 1] if up else none, new[j - 1] if left else gone
                    back[i - up, j - left] += here * table[a, b]
                    counts[a, b] += here * table[a, b] * chances[i - up, j - left]


@kernel
def best_path(table: Floats, old: Ints, new: Ints, chances: Floats, cells: Ints) -> int:
    """Write the cells of `table` that the best alignment uses, from its end, and say how many."""
    none, gone = table.shape[0] - 1, table.shape[1] - 1
    i, j, count = len(old), len(new), 0
    while i or j:
        least = chances[i, j] * _TIE
        if i and j and chances[i - 1, j - 1] * table[old[i - 1], new[j - 1]] >= least:
            i, j, a, b = i - 1, j - 1, old[i - 1], new[j - 1]
        elif i and (not j or chances[i - 1, j] * table[old[i - 1], gone] >= least):
            i, a, b = i - 1, old[i - 1], gone
        else:
            j, a, b = j - 1, none, new[j - 1]
        cells[count, 0], cells[count, 1] = a, b
        count += 1
    return count


@kernel
def median_word(x: Ints, y: Ints, z: Ints) -> Ints:
    """The word with the fewest edits to all three. Where they all differ, it follows `x`."""
    costs = np.zeros((len(x) + 1, len(y) + 1, len(z) + 1), np.int64)
    moves, symbols = np.zeros_like(costs), np.zeros_like(costs)
    for i, j, k in np.ndindex(costs.shape):
        costs[i, j, k] = 1 << 30 if i or j or k else 0
        for move in range(7, 0, -1):
            u, v, w = move >> 2, move >> 1 & 1, move & 1
            if i >= u and j >= v and k >= w:
                a, b, c = x[i - 1] if u else -1, y[j - 1] if v else -1, z[k - 1] if w else -1
                own = b if b == c else a
                cost = costs[i - u, j - v, k - w] + (own != a) + (own != b) + (own != c)
                if cost < costs[i, j, k]:
                    costs[i, j, k], moves[i, j, k], symbols[i, j, k] = cost, move, own
    found, start = np.empty(len(x) + len(y) + len(z), np.int64), len(x) + len(y) + len(z)
    i, j, k = len(x), len(y), len(z)
    while i or j or k:
        if symbols[i, j, k] >= 0:
            start -= 1
            found[start] = symbols[i, j, k]
        move = int(moves[i, j, k])
        i, j, k = i - (move >> 2), j - (move >> 1 & 1), k - (move & 1)
    return found[start:]
