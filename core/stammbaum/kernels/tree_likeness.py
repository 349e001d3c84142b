"""What the three pairings of four languages say: delta scores and isolation indices."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Bools, Floats


@kernel
def add_quartets(d: Floats, last: int, deltas: Floats, residuals: Floats) -> None:
    """Add the quartets whose last language is `last` to the sums of their four languages."""
    # Sums that differ only by rounding are equal.
    tiny = 1e-12
    for c in range(last):
        for b in range(c):
            bc, bd, cd = d[b, c], d[b, last], d[c, last]
            from_b, from_c, from_d = d[b], d[c], d[last]
            delta_sum = residual_sum = 0.0
            for a in range(b):
                x, y, z = from_b[a] + cd, from_c[a] + bd, from_d[a] + bc
                upper, lower = (x if x > y else y), (y if x > y else x)
                most, least = (upper if upper > z else z), (lower if lower < z else z)
                gap = 2 * most + least - x - y - z
                delta = gap / (most - least) if most - least > tiny else 0.0
                deltas[a] += delta
                residuals[a] += gap * gap
                delta_sum += delta
                residual_sum += gap * gap
            for language in (b, c, last):
                deltas[language] += delta_sum
                residuals[language] += residual_sum


@kernel
def isolation_with(d: Floats, sides: Bools, indices: Floats, new: int, least: float) -> Floats:
    """For splits of the languages before `new`: their indices with it inside, and outside."""
    found = np.zeros((len(sides), 2))
    near, far = np.empty(new + 1, np.int64), np.empty(new + 1, np.int64)
    for split in range(len(sides)):
        for outside in range(2):
            near[0], nears, fars = new, 1, 0
            for language in range(new - 1, -1, -1):
                if sides[split, language] != (outside == 1):
                    near[nears] = language
                    nears += 1
                else:
                    far[fars] = language
                    fars += 1
            index = indices[split]
            for i in range(fars):
                for j in range(i + 1):
                    if index <= least:
                        break
                    b, c = far[i], far[j]
                    for a in near[:nears]:
                        across = max(d[new, b] + d[c, a], d[new, c] + d[b, a])
                        index = min(index, (across - d[new, a] - d[b, c]) / 2)
            found[split, outside] = index
    return found
