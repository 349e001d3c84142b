"""Choosing parents so that no language descends from itself."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints


@kernel
def best_order(masks: Ints, costs: Floats, starts: Ints) -> Ints:
    """The cheapest acyclic choice of an option for each node (Silander & Myllymäki 2006).

    Node v has the options `starts[v]:starts[v + 1]`, cheapest first, as masks of their parents.
    The answer is -1 everywhere if there is none.
    """
    n = len(starts) - 1
    best, taken = np.full(1 << n, np.inf), np.full(1 << n, -1, np.int32)
    best[0] = 0.0
    for subset in range(1, 1 << n):
        for node in range(n):
            if subset >> node & 1:
                rest = subset ^ 1 << node
                for option in range(starts[node], starts[node + 1]):
                    if best[rest] + costs[option] >= best[subset]:
                        break
                    if not masks[option] & ~rest:
                        best[subset], taken[subset] = best[rest] + costs[option], option
    chosen, subset = np.full(n, -1), (1 << n) - 1
    while taken[subset] >= 0:
        node = np.searchsorted(starts, taken[subset], "right") - 1
        chosen[node], subset = taken[subset], subset ^ 1 << node
    return chosen
