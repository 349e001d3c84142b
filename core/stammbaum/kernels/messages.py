"""One step of pruning: from what two children send up to what their parent does.

A node has a row for each different pattern below it (site repeats). The first patterns are for
ascertainment. They hold the chance that *some* leaf shows a state, which is exact even when tiny.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.lanes import load, spread, store, total
from stammbaum.kernels.transitions import MULTISTATE, UNBOUNDED
from stammbaum.model.arrays import Floats, Ints

Ids = NDArray[np.uint32]
#: A row that falls below this is divided by it, and counts how often.
TINY = 1e-100


class Rows(NamedTuple):
    kind: int
    states: int
    dummies: int
    #: Each pattern's number of states.
    sizes: Ints
    values: Floats
    scale: NDArray[np.int32]
    #: For the unbounded model: a state that also occurs elsewhere, and in how many leaves here.
    open_state: Ints
    holders: Ints
    matrix: Floats
    product: Floats


@inner_kernel
def join_binary(rows: Rows, out: int, a: int, b: int, of_a: Ids, of_b: Ids, first: Ids) -> None:
    values, scale, dummies = rows.values, rows.scale, rows.dummies
    p00, p01 = load(rows.matrix, 0), load(rows.matrix, 1)
    p10, p11 = load(rows.matrix, 2), load(rows.matrix, 3)
    for place in range(len(first)):
        pattern = first[place]
        left, right = a + of_a[pattern], b + of_b[pattern]
        a0, a1 = load(values, 2 * left), load(values, 2 * left + 1)
        b0, b1 = load(values, 2 * right), load(values, 2 * right + 1)
        x0, x1, count = a0 * b0, a1 * b1, scale[np.uint64(left)] + scale[np.uint64(right)]
        if pattern < dummies:
            x0, x1 = a0 + b0 - x0, a1 + b1 - x1
        elif total(x0 + x1) < TINY:
            x0, x1, count = x0 * spread(1 / TINY), x1 * spread(1 / TINY), count + 1
        store(values, 2 * (out + place), p00 * x0 + p01 * x1)
        store(values, 2 * (out + place) + 1, p10 * x0 + p11 * x1)
        scale[np.uint64(out + place)] = count


@inner_kernel
def _meet_unbounded(rows: Rows, out: int, left: int, right: int) -> None:
    """Warnow et al. 2006: at most one ordinary state can pass through a node."""
    values, product, opened = rows.values, rows.product, rows.open_state
    unseen_a, unseen_b = load(values, 3 * left + 1), load(values, 3 * right + 1)
    seen_a, seen_b = load(values, 3 * left + 2), load(values, 3 * right + 2)
    one, other = opened[left, 0], opened[right, 0]
    if one and other:
        seen = seen_a * seen_b * spread(one == other)
    else:
        seen = seen_a * unseen_b * spread(other == 0) + unseen_a * seen_b * spread(one == 0)
    state, count = max(one, other), opened[left, 1] + opened[right, 1]
    store(product, 0, load(product, 0) * spread(state == 0))
    store(product, 1, load(product, 1) * spread(state == 0))
    store(product, 2, seen)
    goes_on = count < rows.holders[state]
    opened[out, 0], opened[out, 1] = state * goes_on, count * goes_on


@inner_kernel
def join(rows: Rows, out: int, a: int, b: int, of_a: Ids, of_b: Ids, first: Ids) -> None:
    values, product, matrix, width = rows.values, rows.product, rows.matrix, rows.states
    for place in range(len(first)):
        pattern, row = first[place], out + place
        left, right, size = a + of_a[pattern], b + of_b[pattern], rows.sizes[pattern]
        whole = spread(0.0)
        for state in range(size):
            x, y = load(values, width * left + state), load(values, width * right + state)
            store(product, state, x + y - x * y if pattern < rows.dummies else x * y)
        if rows.kind == UNBOUNDED:
            _meet_unbounded(rows, row, left, right)
        for state in range(size):
            whole = whole + load(product, state)
        small = pattern >= rows.dummies and total(whole) < TINY
        rows.scale[row] = rows.scale[left] + rows.scale[right] + small
        factor = spread(1 / TINY if small else 1.0)
        for state in range(size):
            if rows.kind == MULTISTATE:
                drawn = load(matrix, size)
                sent = (spread(1.0) - drawn) * load(product, state) + drawn * whole * spread(
                    1 / size
                )
            else:
                sent = spread(0.0)
                for new in range(size):
                    sent = sent + load(matrix, size * state + new) * load(product, new)
            store(values, width * row + state, sent * factor)


@inner_kernel
def classify(of_a: Ids, of_b: Ids, of: Ids, first: Ids, table: NDArray[np.int32]) -> int:
    """Number the different pairs in the order in which they first occur."""
    table[:], mask, count = -1, np.uint64(len(table) - 1), 0
    for pattern in range(len(of)):
        left, right = of_a[pattern], of_b[pattern]
        slot = (
            np.uint64(left) * np.uint64(2654435761) + np.uint64(right) * np.uint64(40507)
        ) & mask
        seen = table[slot]
        while seen >= 0:
            if of_a[np.uint32(seen)] == left and of_b[np.uint32(seen)] == right:
                break
            slot = (slot + np.uint64(1)) & mask
            seen = table[slot]
        if seen < 0:
            table[slot], of[pattern], first[count] = pattern, count, pattern
            count += 1
        else:
            of[pattern] = of[np.uint32(seen)]
    return count
