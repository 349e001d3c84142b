"""Which characters fit some tree that a network of contact edges displays.

The tree is `parent`, with node 0 as its root. An edge is (a, b, i, j): it joins the branch above
`a`, below `i` of that branch's earlier contacts, to that above `b`, below `j` of its own.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.kernels.fitch import NONE, Words, join
from stammbaum.model.arrays import Ints


@inner_kernel
def subdivide(parent: Ints, edges: Ints, above: Ints) -> None:
    """Fill `above` with the parents of the nodes and, after them, of each edge's two ends."""
    size = len(parent)
    for node in range(size):
        above[node] = parent[node]
    for end in range(2 * len(edges)):
        lower, earlier = edges[end // 2, end % 2], 0
        for other in range(end):
            earlier += edges[other // 2, other % 2] == lower
        for _ in range(earlier - edges[end // 2, 2 + end % 2]):
            lower = above[lower]
        above[size + end], above[lower] = above[lower], size + end


@inner_kernel
def _sort(above: Ints, size: int, waiting: Ints, order: Ints, merged: bool) -> int:
    """List nodes after their children, and return how many. `merged` makes an edge's ends one."""
    waiting[:] = 0
    for node in range(1, len(above)):
        up = above[node]
        waiting[up - (up - size) % 2 * (merged and up >= size)] += 1
    count = 0
    for node in range(len(above)):
        if not waiting[node] and not (merged and node >= size):
            order[count] = node
            count += 1
    done = 0
    while done < count:
        up = above[order[done]]
        done += 1
        if up >= 0:
            pair = merged and up >= size
            up -= (up - size) % 2 * pair
            waiting[up] -= 1
            for end in range(up, up + 1 + pair if not waiting[up] else up):
                order[count] = end
                count += 1
    return count


@kernel
def fitting(
    parent: Ints,
    leaves: Words,
    starts: Ints,
    slack: Words,
    known: Ints,
    candidates: Ints,
    fits: Words,
) -> None:
    """For each candidate edge beside the `known` ones, the characters that fit when it is used.

    `leaves` has a row for each node, all ones for a fork. `slack[k]` is bit `k` of a counter for
    each character, which overflows at one change too many. No character fits a network in which
    time would run backwards.
    """
    size, count = len(parent), len(known) + 1
    total, blocks = size + 2 * count, len(starts) - 1
    edges, work = np.empty((count, 4), np.int64), np.empty((4, total), np.int64)
    above, shown, waiting, order = work[0], work[1], work[2], work[3]
    rows, counter = np.empty((total, leaves.shape[1]), np.uint64), np.empty_like(slack)
    changed, over, filled = (
        np.empty(blocks, np.uint64),
        np.empty(blocks, np.uint64),
        np.empty(total, np.int64),
    )
    for edge in range(count - 1):
        for field in range(4):
            edges[edge, field] = known[edge, field]
    for node in range(size):
        for word in range(leaves.shape[1]):
            rows[node, word] = leaves[node, word]
    is_leaf = np.ones(total, np.bool_)
    is_leaf[size:] = False
    for node in range(1, size):
        is_leaf[parent[node]] = False
    for candidate in range(len(candidates)):
        for field in range(4):
            edges[count - 1, field] = candidates[candidate, field]
        subdivide(parent, edges, above)
        if _sort(above, size, waiting, order, True) < total:
            continue
        for display in range(3 ** (count - 1), 3**count):
            for node in range(total):
                shown[node], filled[node] = above[node], node if is_leaf[node] else -1
            for edge in range(count):
                way = display // 3**edge % 3
                if way:
                    shown[size + 2 * edge + 2 - way] = size + 2 * edge + way - 1
            _sort(shown, size, waiting, order, False)
            for block in range(blocks):
                over[block] = NONE
                for place in range(len(slack)):
                    counter[place, block] = slack[place, block]
            for step in range(total - 1):
                node = order[step]
                up = shown[node]
                if filled[node] < 0 or filled[up] < 0:
                    filled[up] = max(filled[up], filled[node])
                    continue
                join(rows, starts, filled[up], filled[node], up, changed)
                filled[up] = up
                for block in range(blocks):
                    carry = changed[block]
                    for place in range(len(slack)):
                        counter[place, block], carry = (
                            counter[place, block] ^ carry,
                            counter[place, block] & carry,
                        )
                    over[block] |= carry
            for block in range(blocks):
                fits[candidate, block] |= ~over[block]
