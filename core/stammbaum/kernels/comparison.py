"""Meaning-by-meaning comparison of languages.

Words are sorted by language and then meaning. `cells[i, m]:cells[i, m + 1]` are the words of
language `i` for meaning `m`. Each call fills the rows `first:last` left of the diagonal.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.kernels.fitch import NONE, ONE, Words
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


@inner_kernel
def _edit_distance(places: Words, size: int, sounds: Ints, start: int, stop: int) -> int:
    """Myers (1999). `places[s]` has a bit for each place at which the other word has sound `s`."""
    blocks, distance = (size + 63) // 64, size
    rising, falling = len(places) - 2, len(places) - 1
    for block in range(blocks):
        places[rising, block], places[falling, block] = ~NONE, NONE
    for place in range(start, stop):
        up, down = ONE, NONE
        for block in range(blocks):
            plus, minus, same = (
                places[rising, block],
                places[falling, block],
                places[sounds[place], block],
            )
            across = (((same | down) & plus) + plus ^ plus) | same | down
            more, less = minus | ~(across | plus), plus & across
            top = np.uint64(63 if block + 1 < blocks else (size - 1) % 64)
            more, less, up, down = (
                more << ONE | up,
                less << ONE | down,
                more >> top & ONE,
                less >> top & ONE,
            )
            places[rising, block], places[falling, block] = (
                less | ~(same | minus | more),
                more & (same | minus),
            )
        distance += (up != NONE) - (down != NONE)
    return distance


@kernel
def mean_edit_distance(
    cells: Ints,
    starts: Ints,
    sounds: Ints,
    longest: int,
    across: bool,
    first: int,
    last: int,
    differing: Floats,
    compared: Ints,
) -> None:
    """Between words of one meaning or, `across` meanings, of different ones.

    Word `w` is `sounds[starts[w]:starts[w + 1]]`, and is not empty.
    """
    places, meanings = (
        np.zeros((sounds.max() + 3, longest // 64 + 1), np.uint64),
        cells.shape[1] - 1,
    )
    for i in range(first, last):
        for m in range(meanings):
            for a in range(cells[i, m], cells[i, m + 1]):
                size = starts[a + 1] - starts[a]
                for x in range(size):
                    places[sounds[starts[a] + x], x // 64] |= ONE << np.uint64(x % 64)
                for j in range(i):
                    for other in range(0 if across else m, meanings if across else m + 1):
                        synonyms = (cells[j, other + 1] - cells[j, other]) * (
                            cells[i, m + 1] - cells[i, m]
                        )
                        if synonyms and (other != m or not across):
                            compared[i, j] += a == cells[i, m]
                            for b in range(cells[j, other], cells[j, other + 1]):
                                found = _edit_distance(
                                    places, size, sounds, starts[b], starts[b + 1]
                                )
                                differing[i, j] += found / (
                                    synonyms * max(size, starts[b + 1] - starts[b])
                                )
                for x in range(size):
                    places[sounds[starts[a] + x], x // 64] = NONE
        for j in range(i):
            differing[i, j] /= max(compared[i, j], 1)
