"""Pair scores that only our own method uses."""

from __future__ import annotations

from typing import Any

import numpy as np

from stammbaum.kernels.alignment import GLOBAL, align, language_pair, tally, trace, workspace
from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints

REGULARITY = 7


@kernel
def score_regularity(
    strings: Any,
    layout: Any,
    language: Ints,
    concept: Ints,
    table: Floats,
    frequency: Floats,
    belief: Floats,
    first: int,
    last: int,
    scores: Any,
) -> None:
    """How regular each pair's sound correspondences are in the *other* concepts of its languages.

    Pairs count by the `belief` that they are cognate, on top of what `table` expects. The rows of
    `scores` are the alignment's score, the summed log-odds, its parts for consonants and for the
    first sounds, the worst column, the number of well-attested ones, and the length.
    """
    starts, symbols, positions, weights = strings
    space, size = workspace(starts), len(table)
    columns, gap, odds = space[2], size - 1, np.exp(table)
    for number in range(first, last):
        pairs = language_pair(layout, number)
        if not len(pairs):
            continue
        ours, theirs = frequency[language[pairs[0, 0]]], frequency[language[pairs[0, 1]]]
        counts, ends, room = np.zeros((size, size)), np.zeros(len(pairs) + 1, np.int64), 0
        for k in range(len(pairs)):
            room += (
                starts[pairs[k, 0] + 1]
                - starts[pairs[k, 0]]
                + starts[pairs[k, 1] + 1]
                - starts[pairs[k, 1]]
            )
        kept = np.empty((room, 4), np.int64)
        row_sums, column_sums = np.zeros(size), np.zeros(size)
        for k in range(len(pairs)):
            a, b, place = pairs[k, 0], pairs[k, 1], pairs[k, 2]
            scores[0, place] = align(strings, a, b, table, GLOBAL, False, space)
            count = trace(starts[a], starts[b], space)
            tally(symbols, space, count, belief[place], counts)
            for c in range(count):
                i, j, at = columns[c, 0], columns[c, 1], ends[k] + c
                kept[at, 0], kept[at, 1] = (
                    symbols[i] if i >= 0 else gap,
                    symbols[j] if j >= 0 else gap,
                )
                kept[at, 2], kept[at, 3] = i, j
                row_sums[kept[at, 0]] += belief[place]
                column_sums[kept[at, 1]] += belief[place]
            ends[k + 1] = ends[k] + count
        begin = 0
        while begin < len(pairs):
            end = begin
            while end < len(pairs) and concept[pairs[end, 0]] == concept[pairs[begin, 0]]:
                end += 1
            for sign in (-1.0, 1.0):
                for k in range(begin, end):
                    for at in range(ends[k], ends[k + 1]):
                        change = sign * belief[pairs[k, 2]]
                        counts[kept[at, 0], kept[at, 1]] += change
                        row_sums[kept[at, 0]] += change
                        column_sums[kept[at, 1]] += change
                for k in range(begin, end if sign < 0 else begin):
                    total = consonants = opening = worst = attested = 0.0
                    for at in range(ends[k], ends[k + 1]):
                        x, y, i, j = kept[at, 0], kept[at, 1], kept[at, 2], kept[at, 3]
                        chance = (row_sums[x] * theirs[y] + column_sums[y] * ours[x]) / 2
                        prior = 1.5 * (ours[x] + theirs[y])
                        weight = (
                            weights[max(i, j)] if min(i, j) < 0 else (weights[i] + weights[j]) / 2
                        )
                        value = np.log(
                            (max(counts[x, y], 0.0) + prior * odds[x, y])
                            / (max(chance, 0.0) + prior)
                        )
                        value = weight * max(value, table[x, y] - 2.5)
                        total, worst = total + value, min(worst, value)
                        consonants += value * (positions[max(i, j)] < 84)
                        opening += value * (at >= ends[k + 1] - 2)
                        attested += weight * (counts[x, y] > 1.5 and value > 0.7)
                    place = pairs[k, 2]
                    scores[1, place], scores[2, place], scores[3, place] = (
                        total,
                        consonants,
                        opening,
                    )
                    scores[4, place], scores[5, place], scores[6, place] = (
                        worst,
                        attested,
                        ends[k + 1] - ends[k],
                    )
            begin = end


@kernel
def best_pieces(strings: Any, piece_starts: Ints, left: Ints, right: Ints, table: Floats) -> Floats:
    """The best score between a morpheme of each word. Here `strings` are morphemes."""
    space, scores = workspace(strings[0]), np.empty(len(left))
    for k in range(len(left)):
        scores[k] = -10.0
        for a in range(piece_starts[left[k]], piece_starts[left[k] + 1]):
            for b in range(piece_starts[right[k]], piece_starts[right[k] + 1]):
                scores[k] = max(scores[k], align(strings, a, b, table, GLOBAL, False, space))
    return scores
