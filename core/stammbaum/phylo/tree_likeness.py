"""Delta scores (Holland et al. 2002) and Q-residuals (Gray et al. 2010)."""

from __future__ import annotations

from math import comb

import numpy as np

from stammbaum.kernels.tree_likeness import add_quartets
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run

#: With more languages, quartets come from random subsets.
EXACT_UP_TO = 250
_SUBSET, _SHUFFLES = 60, 40


def tree_likeness(distances: DistanceMatrix, run: Run) -> Floats:
    """Two rows, delta and the Q-residual, with each language's mean over its quartets."""
    n = len(distances.languages)
    d = distances.values * (n * (n - 1) / (distances.values.sum() or 1))
    chance = np.random.default_rng([run.seed, 2])
    subsets = [np.arange(n)]
    if n > EXACT_UP_TO:
        shuffles = (chance.permutation(n) for _ in range(_SHUFFLES))
        subsets = [part for order in shuffles for part in np.array_split(order, n // _SUBSET)]

    def means(rows: Ints) -> Floats:
        part, sums = d[np.ix_(rows, rows)], np.zeros((2, len(rows)))
        for last in range(3, len(rows)):
            run.stop_if_cancelled()
            add_quartets(part, last, sums[0], sums[1])
        return sums / max(comb(len(rows) - 1, 3), 1)

    totals = np.zeros((2, n))
    for rows, found in zip(subsets, run.map("Scoring quartets", means, subsets), strict=True):
        totals[:, rows] += found
    return totals.clip(0) * (n / sum(map(len, subsets)))
