"""Quartets of languages: what the characters say about each, and where that puts a branch."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.kernels.fitch import Words, ones
from stammbaum.model.arrays import Bools, Floats, Ints

#: A quartet that is not trusted only breaks ties.
_DISTANT = 1e-6


@inner_kernel
def _place(a: int, b: int, c: int, d: int) -> int:
    """Of the quartet a < b < c < d."""
    return d * (d - 1) * (d - 2) * (d - 3) // 24 + c * (c - 1) * (c - 2) // 6 + b * (b - 1) // 2 + a


@kernel
def vote(same: Words, weights: Floats, close: Bools, d: int, votes: NDArray[np.int8]) -> None:
    """For each a < b < c < d: 1, 2 or 3 if d goes with a, b or c; negative if not all are close."""
    for c in range(d):
        for b in range(c):
            for a in range(b):
                with_a = with_b = with_c = 0.0
                for word in range(len(weights)):
                    ab, ac, ad = same[a, b, word], same[a, c, word], same[d, a, word]
                    bc, bd, cd = same[b, c, word], same[d, b, word], same[d, c, word]
                    with_a += weights[word] * ones(ad & bc & ~(ab | ac | bd | cd))
                    with_b += weights[word] * ones(bd & ac & ~(ab | ad | bc | cd))
                    with_c += weights[word] * ones(cd & ab & ~(ac | ad | bc | bd))
                winner = (with_a > max(with_b, with_c)) + 2 * (with_b > max(with_a, with_c))
                winner += 3 * (with_c > max(with_a, with_b))
                near = (
                    close[a, b]
                    & close[a, c]
                    & close[b, c]
                    & close[d, a]
                    & close[d, b]
                    & close[d, c]
                )
                votes[_place(a, b, c, d)] = winner if near else -winner


@kernel
def pull(
    votes: NDArray[np.int8], moving: int, rest: Ints, meet: Ints, under: Ints, towards: Floats
) -> None:
    """Add the quartets of leaf `moving` and three of the ascending `rest` to `towards`.

    Leaves i and j meet at node `meet[i, j]`, and `under[i, j]` is its child on i's side. Column 0
    counts for the branches below a node and its own, and column 1 for all that are not below it.
    """
    for k in range(len(rest)):
        for j in range(k):
            for i in range(j):
                a, b, c = rest[i], rest[j], rest[k]
                if moving > c:
                    said = votes[_place(a, b, c, moving)]
                    partner = (0, a, b, c)[abs(said)]
                elif moving > b:
                    said = votes[_place(a, b, moving, c)]
                    partner = (0, b, a, c)[abs(said)]
                elif moving > a:
                    said = votes[_place(a, moving, b, c)]
                    partner = (0, b, c, a)[abs(said)]
                else:
                    said = votes[_place(moving, a, b, c)]
                    partner = (0, c, b, a)[abs(said)]
                if said:
                    one = b if partner == a else a
                    other = b if partner == c else c
                    closer = one if meet[partner, one] > meet[partner, other] else other
                    weight = 1.0 if said > 0 else _DISTANT
                    if meet[one, other] > meet[partner, closer]:
                        towards[meet[one, other], 1] += weight
                    else:
                        towards[under[partner, closer], 0] += weight
