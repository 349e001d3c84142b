"""LexStat's scores for each pair of languages (List 2012)."""

from __future__ import annotations

from typing import Any

import numpy as np

from stammbaum.kernels.alignment import (
    GLOBAL,
    LOCAL,
    OVERLAP,
    Space,
    align,
    language_pair,
    next_random,
    tally,
    trace,
    workspace,
)
from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.model.arrays import Floats, Ints


@inner_kernel
def _count(
    strings: Any,
    a: int,
    b: int,
    tables: Floats,
    least: float,
    weight: float,
    counts: Floats,
    space: Space,
) -> bool:
    """Tally the global and the local alignment if they score `least`. True if the local did."""
    accepted = False
    for mode in (GLOBAL, LOCAL):
        accepted = align(strings, a, b, tables[mode // 2], mode, True, space) >= least
        if accepted:
            tally(strings[1], space, trace(strings[0][a], strings[0][b], space), weight / 2, counts)
    return accepted


@kernel
def scorer(
    strings: Any,
    pairs: Ints,
    tables: Floats,
    selves: Floats,
    runs: int,
    seed: int,
    same: bool,
    space: Space,
) -> Floats:
    """`tables` hold the SCA scores with the global and the local gap penalty."""
    size, count = tables.shape[1], len(pairs)
    attested, expected, accepted = np.zeros((size, size)), np.zeros((size, size)), 0
    for k in range(count):
        a, b = pairs[k, 0], pairs[k, 1]
        # A distance of at most 0.7.
        accepted += _count(
            strings, a, b, tables, 0.15 * (selves[a] + selves[b]), 1.0, attested, space
        )
    runs, state = min(runs, count * count), next_random(seed)
    # Stepping through all recombinations by a stride with no common factor repeats none.
    stride = int(0.618 * count * count) + state % (count + 1)
    while count > 1 and np.gcd(stride, count) != 1:
        stride += 1
    for run in range(runs):
        place = (state + run * stride) % (count * count)
        _count(
            strings,
            pairs[place // count, 0],
            pairs[place % count, 1],
            tables,
            -np.inf,
            accepted / runs,
            expected,
            space,
        )
    blended = np.empty((size, size))
    for x in range(size):
        for y in range(size):
            seen, chance = attested[x, y] if same or attested[x, y] > 1 else 0.0, expected[x, y]
            if seen:
                odds = np.log2(seen * seen / (chance * chance if chance else 0.00001))
            else:
                odds = -5.0 if chance else -90.0
            blended[x, y] = (2 * odds + (-1.5 if max(x, y) == size - 1 else tables[0, x, y])) / 3
    return blended


@kernel
def score_languages(
    strings: Any,
    unweighted: Any,
    layout: Any,
    tables: Floats,
    selves: Floats,
    runs: int,
    seeds: Ints,
    own_gaps: bool,
    first: int,
    last: int,
    own: Floats,
    scores: Floats,
) -> None:
    """Score the word pairs of these language pairs, given each language's `own` table."""
    space = workspace(strings[0])
    for number in range(first, last):
        pairs = language_pair(layout, number)
        one = int((np.sqrt(8.0 * number + 1) - 1) / 2)
        other = number - one * (one + 1) // 2
        if not len(pairs):
            continue
        if one == other:
            table = own[one].copy()
        else:
            table = scorer(strings, pairs, tables, selves, runs, seeds[number], False, space)
        for x in range(len(table) * own_gaps):
            table[x, -1], table[-1, x] = 2 * own[one, x, -1], 2 * own[other, -1, x]
        for k in range(len(pairs)):
            scores[pairs[k, 2]] = align(
                unweighted, pairs[k, 0], pairs[k, 1], table, OVERLAP, True, space
            )
