"""What many trees have in common, and how often they have the groups of one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.bipartitions import Bits

Rule = Literal["strict", "majority", "greedy"]


def keys(bits: Bits, tree: Tree, rooted: bool) -> list[int]:
    """For each node its clade or, if the root means nothing, its split."""
    return bits.clades(tree) if rooted else list(map(bits.split, bits.clades(tree)))


def tally(
    trees: Sequence[Tree], rooted: bool, run: Run
) -> tuple[Bits, Counter[int], dict[int, float]]:
    """How many trees have each clade or split, and its mean length in those."""
    bits, counts = Bits(sorted(trees[0].languages)), Counter[int]()
    lengths: dict[int, float] = defaultdict(float)
    for done, tree in enumerate(trees):
        run.progress("Counting groups", done / len(trees))
        if bits.bit.keys() != set(tree.languages):
            raise StammbaumError(f"Tree {done + 1} has other languages than the first.")
        found = keys(bits, tree, rooted)
        counts.update(set(found))
        for key, length in zip(found[1:], tree.length[1:].tolist(), strict=True):
            lengths[key] += length
    return bits, counts, {key: total / counts[key] for key, total in lengths.items()}


def compatible(candidates: Iterable[int], most: int) -> list[int]:
    """Each in turn, if it is nested in, around or apart from all that were taken before."""
    taken: list[int] = []
    for mask in candidates:
        if len(taken) < most and all(mask & other in (0, mask, other) for other in taken):
            taken.append(mask)
    return taken


def from_groups(
    bits: Bits, support: Mapping[int, float], lengths: Mapping[int, float], rooted: bool
) -> Tree:
    """The tree that has just the groups in `support`, which must be compatible."""
    masks = [*bits.bit.values(), *sorted(support, key=int.bit_count), bits.everyone]
    size, children = len(bits.languages), [list[int]() for _ in masks]
    tops = set(range(size))
    for node in range(size, len(masks)):
        children[node] = sorted(top for top in tops if masks[top] & masks[node])
        tops = tops.difference(children[node]) | {node}
    return Tree.from_children(
        len(masks) - 1,
        children,
        np.array(
            [lengths.get(m if rooted else bits.split(m), np.nan) for m in masks[:-1]] + [np.nan]
        ),
        bits.languages + ("",) * (len(masks) - size),
        rooted=rooted,
        support=np.array([support.get(mask, np.nan) for mask in masks]),
    )


def consensus(trees: Sequence[Tree], rule: Rule, run: Run) -> Tree:
    """Support is a percentage, and lengths are means over the trees that have the branch."""
    rooted = all(tree.rooted for tree in trees)
    bits, counts, lengths = tally(trees, rooted, run)
    least = {"strict": len(trees), "majority": len(trees) // 2 + 1, "greedy": 1}[rule]
    size = len(bits.languages) - (not rooted)
    common = sorted(
        (key for key, count in counts.items() if count >= least and 1 < key.bit_count() < size),
        key=lambda key: (-counts[key], key),
    )
    chosen = compatible(common, size - 2) if rule == "greedy" else common
    return from_groups(
        bits, {key: 100 * counts[key] / len(trees) for key in chosen}, lengths, rooted
    )


def with_support(tree: Tree, replicates: Sequence[Tree], run: Run) -> Tree:
    bits, counts, _ = tally(replicates, tree.rooted, run)
    size = len(bits.languages) - (not tree.rooted)
    support = [
        100 * counts[key] / len(replicates) if 1 < key.bit_count() < size else np.nan
        for key in keys(bits, tree, tree.rooted)
    ]
    return replace(tree, support=np.array(support))
