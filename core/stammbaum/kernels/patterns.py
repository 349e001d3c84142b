"""Grouping alignment columns into sound correspondence patterns."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Ints


@kernel
def place_sites(
    sites: Ints,
    starts: Ints,
    language: Ints,
    sound: Ints,
    reflex: NDArray[np.int16],
    count: int,
    pattern: Ints,
    may_start: bool,
) -> int:
    """Give each site the pattern that suits it best, and return how many patterns there are.

    Site `s` has the cells `starts[s]:starts[s + 1]`. `reflex[l, p]` is language `l`'s sound in
    pattern `p`, or 0 if that is not known yet. Sound 1 is the gap.
    """
    tallies = np.zeros((3, reflex.shape[1]), np.int32)
    for site in sites:
        tallies[:, :count] = 0
        for cell in range(starts[site], starts[site + 1]):
            row, own = reflex[language[cell]], np.int16(sound[cell])
            same, clashes = tallies[int(own == 1)], tallies[2]
            for p in range(count):
                same[p] += np.int32(row[p] == own)
                clashes[p] += np.int32((row[p] != own) & (row[p] != 0))
        best, most = -1, 0
        for p in range(count):
            # Two columns are not alike merely for being empty in the same languages.
            score = 4 * tallies[0, p] + min(tallies[1, p], 4 * tallies[0, p])
            if score >= 8 and score - 8 * tallies[2, p] > most:
                best, most = p, score - 8 * tallies[2, p]
        if best < 0 and may_start and count < reflex.shape[1]:
            best, count = count, count + 1
        pattern[site] = best
        for cell in range(starts[site], starts[site + 1] if may_start and best >= 0 else 0):
            if reflex[language[cell], best] == 0:
                reflex[language[cell], best] = sound[cell]
    return count
