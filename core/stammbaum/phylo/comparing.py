"""How far a tree is from a reference, on the languages that both have."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Ints
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.bipartitions import Bits, shared_languages


class Comparison(NamedTuple):
    languages: int
    robinson_foulds: int
    false_negatives: int
    false_positives: int
    #: As shares of the reference's splits, and of the tree's.
    false_negative_rate: float
    false_positive_rate: float
    #: Of the quartets that the reference resolves, the share not resolved alike.
    quartet_distance: float


def compare(tree: Tree, reference: Tree, run: Run) -> Comparison:
    bits = shared_languages(tree.languages, reference.languages)
    if len(bits.languages) < 4:
        raise StammbaumError(
            f"The trees have {len(bits.languages)} languages in common, and 4 are needed."
        )
    limits.require_within(len(bits.languages), limits.DISTANCE_LANGUAGES, "languages")
    found, wanted = bits.splits(tree).keys(), bits.splits(reference).keys()
    missed, extra = len(wanted - found), len(found - wanted)
    resolved = shared_quartets(reference, reference, bits, run)
    return Comparison(
        len(bits.languages),
        missed + extra,
        missed,
        extra,
        missed / max(len(wanted), 1),
        extra / max(len(found), 1),
        1 - shared_quartets(reference, tree, bits, run) / resolved if resolved else 0.0,
    )


def verdicts(tree: Tree, reference: Tree) -> list[tuple[tuple[str, ...], str]]:
    """Each group of the reference: recovered, unresolved or contradicted."""
    bits = shared_languages(tree.languages, reference.languages)
    found = bits.splits(tree)

    def verdict(split: int) -> str:
        if split in found:
            return "recovered"
        return "unresolved" if all(split & s in (0, s, split) for s in found) else "contradicted"

    groups = {bits.split(mask): mask for mask in bits.clades(reference) if bits.is_group(mask)}
    side = bits.names if reference.rooted else bits.smaller_side
    return [(side(mask), verdict(split)) for split, mask in groups.items()]


def _branches(tree: Tree) -> tuple[Ints, Ints, Ints]:
    """Around each fork in turn: the runs of leaves, whether each is inverted, and the starts."""
    runs = [
        [(*tree.spans[child], 0) for child in below] + [(*tree.spans[node], 1)]
        for node, below in enumerate(tree.children())
        if below
    ]
    flat, sizes = np.array([run for fork in runs for run in fork]), [len(fork) for fork in runs]
    return flat[:, :2], flat[:, 2], np.cumsum([0, *sizes])


def shared_quartets(first: Tree, second: Tree, bits: Bits, run: Run) -> int:
    """Those that both resolve in the same way, in time that grows with the square of the size.

    At a fork of each tree, ab|cd is counted where a and b go down one branch of both, and c and d
    down other, different branches of both. Every shared quartet is so counted twice.
    """

    def pairs(count: Ints) -> Ints:
        return count * (count - 1) // 2

    (runs, inverted, forks), (spans, outside, starts) = _branches(first), _branches(second)
    place = {name: number for number, name in enumerate(first.languages) if name in bits.bit}
    position, size = np.array([place.get(name, -1) for name in second.languages]), len(place)
    fork_of, total = np.repeat(np.arange(len(starts) - 1), np.diff(starts)), 0

    def over_fork(values: Ints) -> Ints:
        return np.add.reduceat(values, starts[:-1], axis=-1)[..., fork_of]

    for number in range(len(forks) - 1):
        run.progress("Counting quartets", number / len(forks))
        own = slice(*forks[number : number + 2])
        inside = (runs[own, :1] <= position) & (position < runs[own, 1:])
        inside = (inside ^ (inverted[own, None] > 0)) & (position >= 0)
        before = np.pad(inside.cumsum(axis=1), ((0, 0), (1, 0)))
        rows = before[:, -1:]
        both = before[:, spans[:, 1]] - before[:, spans[:, 0]]
        both = np.where(outside, rows - both, both)
        columns, within = both.sum(axis=0), pairs(both)
        in_row, in_column = pairs(rows - both), pairs(columns - both)
        apart = (
            pairs(size - rows - columns + both)
            - (in_row.sum(axis=0) - in_row)
            - (over_fork(in_column) - in_column)
            + (over_fork(within.sum(axis=0)) - over_fork(within) - within.sum(axis=0) + within)
        )
        total += int((within * apart).sum())
    return total // 2
