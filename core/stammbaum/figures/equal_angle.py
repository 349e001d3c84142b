"""The equal-angle layout (Dress & Huson 2004) of splits that are runs of a circular order."""

from __future__ import annotations

import numpy as np

from stammbaum.figures.drawing import Drawing
from stammbaum.model import limits
from stammbaum.model.arrays import Floats, Ints


def equal_angle(
    languages: tuple[str, ...], arcs: Ints, weights: Floats, support: Floats
) -> Drawing:
    """Walk round the circle, keeping the path from the origin to the current language.

    The path has one edge per open arc. An arc that ends under others is lifted over them, and
    each arc that it passes makes one box.
    """
    n = len(languages)
    start, stop = arcs.T
    steps = (weights * np.exp(1j * np.pi * (start + stop - 1) / n)).tolist()
    opening: list[list[int]] = [[] for _ in range(n)]
    closing: list[list[int]] = [[] for _ in range(n)]
    for split in np.lexsort((-stop, start)).tolist():
        opening[start[split]].append(split)
        closing[stop[split] - 1].append(split)
    path, open_arcs = [0j], []
    tips: list[complex] = []
    ends: list[complex] = []
    splits: list[int] = []
    outline: list[complex] = []
    for language in range(n):
        for split in opening[language]:
            path.append(path[-1] + steps[split])
            open_arcs.append(split)
            ends += path[-2:]
            outline += path[-2:]
            splits.append(split)
        tips.append(path[-1])
        for split in reversed(closing[language]):
            depth = len(open_arcs) - 1
            while open_arcs[depth] != split:
                depth -= 1
            outline += (path[-1], path[-1] - steps[split])
            del open_arcs[depth], path[depth + 1]
            for place in range(depth + 1, len(path)):
                corner = path[place] - steps[split]
                ends += (path[place - 1], corner, corner, path[place])
                splits += (open_arcs[place - 1], split)
                path[place] = corner
            limits.require_within(len(splits) // 2, limits.NETWORK_BOXES, "boxes to draw")
    lines, outside, points = (np.array(z, complex).view(float) for z in (ends, outline, tips))
    return Drawing(
        languages,
        arcs,
        weights,
        support,
        lines.reshape(-1, 4),
        np.array(splits, np.int64),
        outside.reshape(-1, 4),
        points.reshape(-1, 2),
        2 * np.pi * np.arange(n) / n,
    )
