"""Splits as bands of parallel edges: the equal-angle and convex-hull algorithms.

Both are from Dress & Huson (2004), and the outline is from Bagci et al. (2021).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple

import numpy as np

from stammbaum.figures.drawing import Drawing
from stammbaum.figures.marks import xy
from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.errors import StammbaumError


class _Walk(NamedTuple):
    tips: list[Any]
    #: The two ends of each edge in turn, and its split. Then the same for the outline.
    ends: list[Any]
    splits: list[int]
    outline: list[Any]
    outline_splits: list[int]


def _walk(n: int, arcs: Ints, steps: Sequence[Any], interior: bool = True) -> _Walk:
    """Go round the circle, keeping the path from the origin to the current language.

    The path has one edge per open arc. An arc that ends under others is lifted over them, and
    each arc that it passes makes one box. A step is a complex number, or else a split's own bit.
    """
    start, stop = arcs.T
    opening: list[list[int]] = [[] for _ in range(n)]
    closing: list[list[int]] = [[] for _ in range(n)]
    for split in np.lexsort((-stop, start)).tolist():
        opening[start[split]].append(split)
        closing[stop[split] - 1].append(split)
    path: list[Any] = [0]
    open_arcs, here = list[int](), path[0]
    tips, ends, splits, outline, outline_splits = found = _Walk([], [], [], [], [])
    for language in range(n):
        for split in opening[language]:
            outline += (here, here := here + steps[split])
            outline_splits.append(split)
            path.append(here)
            open_arcs.append(split)
            ends += path[-2:]
            splits.append(split)
        tips.append(here)
        for split in reversed(closing[language]):
            outline += (here, here := here - steps[split])
            outline_splits.append(split)
            if not interior:
                continue
            depth = len(open_arcs) - 1
            while open_arcs[depth] != split:
                depth -= 1
            del open_arcs[depth], path[depth + 1]
            for place in range(depth + 1, len(path)):
                corner = path[place] - steps[split]
                ends += (path[place - 1], corner, corner, path[place])
                splits += (open_arcs[place - 1], split)
                path[place] = corner
            here = path[-1]
            limits.require_within(len(splits) // 2, limits.NETWORK_BOXES, "boxes to draw")
    return found if interior else found._replace(ends=outline, splits=outline_splits)


def _lines(ends: Sequence[complex]) -> Floats:
    return xy(np.array(ends, complex)).reshape(-1, 4)


def arc_angles(arcs: Ints, n: int) -> Floats:
    return np.pi * (arcs.sum(axis=1) - 1) / n


def equal_angle(
    languages: tuple[str, ...], arcs: Ints, weights: Floats, turns: Floats, interior: bool = True
) -> Drawing:
    """For splits that are runs of the languages' circular order."""
    n = len(languages)
    steps = weights * np.exp(1j * (arc_angles(arcs, n) + turns))
    found = _walk(n, arcs, steps.tolist(), interior)
    return Drawing(
        languages,
        xy(np.array(found.tips, complex)),
        2 * np.pi * np.arange(n) / n,
        arcs,
        weights=weights,
        lines=_lines(found.ends),
        line_split=np.array(found.splits, np.int64),
        outline=_lines(found.outline),
        outline_split=np.array(found.outline_splits, np.int64),
        in_circle=True,
    )


def convex_hull(
    languages: tuple[str, ...],
    sides: Bools,
    weights: Floats,
    turns: Floats,
    circular: tuple[Ints, Ints],
) -> Drawing:
    """For any splits, each given by its side without the first language.

    A node is a number with a bit for each split that it lies inside. The `circular` splits are
    drawn flat first. Each other one doubles the part of the graph that both its sides span.
    """
    n, (first, arcs) = len(languages), circular
    tips, ends, *_ = _walk(n, arcs, [1 << split for split in first.tolist()])
    edges = [(a & b, (a ^ b).bit_length() - 1) for a, b in zip(ends[::2], ends[1::2], strict=True)]
    nodes = {0, *ends}
    for split in np.setdiff1d(np.arange(len(weights)), first).tolist():
        bit, hulls = 1 << split, []
        for side in (~sides[split], sides[split]):
            members = [tips[place] for place in np.flatnonzero(side)]
            all_have, some_have = reduce(and_, members), reduce(or_, members)
            hulls.append(
                {v for v in nodes if v & all_have == all_have and v | some_have == some_have}
            )
        edges = [
            (node | lift, along)
            for hull, lift in zip(hulls, (0, bit), strict=True)
            for node, along in edges
            if node in hull and node | 1 << along in hull
        ] + [(node, split) for node in sorted(hulls[0] & hulls[1])]
        nodes = hulls[0] | {node | bit for node in hulls[1]}
        tips = [tip | bit * inside for tip, inside in zip(tips, sides[split].tolist(), strict=True)]
        if len(edges) > limits.HULL_EDGES:
            raise StammbaumError(
                f"These splits need more than {limits.HULL_EDGES:,} edges. Raise the least weight, "
                "or choose the outline."
            )
    angles = np.angle(sides @ np.exp(2j * np.pi * np.arange(n) / n))
    # Two splits with one direction would make a box without area.
    angles += 0.3 * np.cos(2.4 * np.arange(len(weights)))
    angles[first] = arc_angles(arcs, n)
    steps = weights * np.exp(1j * (angles + turns))
    width = (len(weights) + 7) // 8

    def position(node: int) -> complex:
        packed = np.frombuffer(node.to_bytes(width, "little"), np.uint8)
        return complex(np.unpackbits(packed, count=len(steps), bitorder="little") @ steps)

    where = {node: position(node) for node in nodes}
    lines = _lines([where[node | end << split] for node, split in edges for end in (0, 1)])
    splits = np.array([split for _, split in edges], np.int64)
    flat = equal_angle(languages, arcs[:0], weights[:0], turns[:0])
    return replace(
        flat,
        tips=xy(np.array([where[tip] for tip in tips])),
        sides=sides,
        weights=weights,
        lines=lines,
        line_split=splits,
        outline=lines,
        outline_split=splits,
    )
