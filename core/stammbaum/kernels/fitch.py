"""Fitch's algorithm on 64 characters at a time.

A row holds a set of states for every character. Block `b` has one word per state, in
`row[starts[b]:starts[b + 1]]`, and bit `i` of each word belongs to the block's character `i`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.model.arrays import Ints

Words = NDArray[np.uint64]
NONE, ONE = np.uint64(0), np.uint64(1)


@intrinsic  # type: ignore[untyped-decorator]
def ones(context: Any, word: Any) -> Any:
    """How many bits are set."""
    import numba

    return numba.int64(numba.uint64), lambda _, builder, __, given: builder.ctpop(given[0])


@inner_kernel
def join(rows: Words, starts: Ints, a: int, b: int, into: int, changed: Words) -> None:
    """Row `into`, which may be `a`, becomes the ancestor of `a` and `b`."""
    for block in range(len(changed)):
        first, last = np.uint64(starts[block]), np.uint64(starts[block + 1] - 1)
        # Every block has two states or more, and most have just two, which need no loop.
        x, y, u, v = rows[a, first], rows[b, first], rows[a, last], rows[b, last]
        shared = (x & y) | (u & v)
        if last - first > ONE:
            for word in range(first + ONE, last):
                shared |= rows[a, word] & rows[b, word]
            for word in range(first + ONE, last):
                p, q = rows[a, word], rows[b, word]
                rows[into, word] = (p & q) | (~shared & (p | q))
        rows[into, first] = (x & y) | (~shared & (x | y))
        rows[into, last] = (u & v) | (~shared & (u | v))
        changed[block] = ~shared


@inner_kernel
def grafted(rows: Words, starts: Ints, block: int, a: int, b: int, graft: int) -> np.uint64:
    """The characters that need one more change if `graft` joins the branch between `a` and `b`."""
    first, last = np.uint64(starts[block]), np.uint64(starts[block + 1] - 1)
    x, y, u, v = rows[a, first], rows[b, first], rows[a, last], rows[b, last]
    shared = (x & y) | (u & v)
    in_both = (x & y & rows[graft, first]) | (u & v & rows[graft, last])
    in_either = ((x | y) & rows[graft, first]) | ((u | v) & rows[graft, last])
    if last - first > ONE:
        for word in range(first + ONE, last):
            x, y, own = rows[a, word], rows[b, word], rows[graft, word]
            shared |= x & y
            in_both |= x & y & own
            in_either |= (x | y) & own
    return ~(in_both | (~shared & in_either))
