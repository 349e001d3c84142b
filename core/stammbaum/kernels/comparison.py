"""Meaning-by-meaning comparison of languages.

Words are sorted by language and then meaning. `cells[i, m]:cells[i, m + 1]` are the words of
language `i` for meaning `m`. Each call fills the rows `first:last` left of the diagonal.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Bools, Floats, Ints

DOUBT_OMITTED, DOUBT_COGNATE, DOUBT_UNRELATED = 0, 1, 2


@kernel
def count_shared(
    cells: Ints,
    state: Ints,
    doubtful: Bools,
    link_starts: Ints,
    links: Ints,
    weights: Floats,
    doubt: int,
    average: bool,
    first: int,
    last: int,
    differing: Floats,
    compared: Ints,
) -> None:
    for i in range(first, last):
        for j in range(i):
            shared, total, meanings = 0.0, 0.0, 0
            for m in range(cells.shape[1] - 1):
                pairs, sure, unsure = 0, 0, 0
                for a in range(cells[i, m], cells[i, m + 1]):
                    for b in range(cells[j, m], cells[j, m + 1]):
                        pairs += 1
                        match, weak = state[a] == state[b], doubtful[a] or doubtful[b]
                        for k in range(link_starts[state[a]], link_starts[state[a] + 1]):
                            if links[k, 1] == state[b]:
                                match, weak = True, weak or links[k, 2] != 0
                        if match:
                            if doubt == DOUBT_COGNATE or not weak:
                                sure += 1
                            elif doubt == DOUBT_OMITTED:
                                unsure += 1
                # Without a sure match, one doubtful match leaves the whole meaning open.
                if pairs == unsure or (unsure > 0 and sure == 0 and not average):
                    continue
                meanings += 1
                total += weights[m]
                shared += weights[m] * (sure / (pairs - unsure) if average else min(sure, 1))
            differing[i, j] = 1.0 - shared / total if total > 0 else 0.0
            compared[i, j] = meanings


@kernel
def mean_edit_distance(
    cells: Ints,
    starts: Ints,
    sounds: Ints,
    longest: int,
    first: int,
    last: int,
    differing: Floats,
    compared: Ints,
) -> None:
    """Word `w` is `sounds[starts[w]:starts[w + 1]]`, and is not empty."""
    row = np.empty(longest + 1, np.int64)
    for i in range(first, last):
        for j in range(i):
            total, meanings = 0.0, 0
            for m in range(cells.shape[1] - 1):
                summed, pairs = 0.0, 0
                for a in range(cells[i, m], cells[i, m + 1]):
                    for b in range(cells[j, m], cells[j, m + 1]):
                        size_a, size_b = starts[a + 1] - starts[a], starts[b + 1] - starts[b]
                        for y in range(size_b + 1):
                            row[y] = y
                        for x in range(size_a):
                            sound, diagonal, left = sounds[starts[a] + x], x, x + 1
                            for y in range(size_b):
                                change = diagonal + (sound != sounds[starts[b] + y])
                                diagonal = row[y + 1]
                                left = min(change, min(left, diagonal) + 1)
                                row[y + 1] = left
                        summed += row[size_b] / max(size_a, size_b)
                        pairs += 1
                if pairs:
                    total += summed / pairs
                    meanings += 1
            differing[i, j] = total / meanings if meanings else 0.0
            compared[i, j] = meanings
