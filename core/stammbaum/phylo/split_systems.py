"""Split decomposition, consensus networks, and support for any system of splits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stammbaum.kernels.tree_likeness import isolation_with
from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import tally
from stammbaum.phylo.neighbornet import circular_order


def split_distances(sides: Bools, weights: Floats) -> Floats:
    apart = (sides.T * weights) @ ~sides
    return apart + apart.T


def _in_a_circle(splits: SplitSystem, run: Run) -> SplitSystem:
    """With the languages in an order that makes as many of the splits arcs as can be."""
    order = circular_order(split_distances(splits.sides, splits.weights), run, False)
    return replace(
        splits, languages=tuple(splits.languages[n] for n in order), sides=splits.sides[:, order]
    )


def split_decomposition(distances: DistanceMatrix, run: Run) -> SplitSystem:
    """The splits with a positive isolation index (Bandelt & Dress 1992)."""
    distances, n = distances.sorted_by_name(), len(distances.languages)
    limits.require_within(n, limits.DECOMPOSED_LANGUAGES, "languages for split decomposition")
    d = np.array(distances.values)
    least, sides, weights = 1e-9 * d.max(), np.zeros((0, n), bool), np.empty(0)
    for new in range(1, n):
        run.progress("Decomposing", (new / n) ** 4)
        # All the earlier languages against none: only the new one's own branch can come of it.
        sides, weights = np.vstack([sides, np.zeros(n, bool)]), np.append(weights, 2 * d.max())
        found = isolation_with(d, sides, weights, new, least)
        found[-1, 1] = 0
        split, outside = np.nonzero(found > least)
        sides, weights = sides[split], found[split, outside]
        sides[:, new] = outside == 0
    fit = 1 - np.square(d - split_distances(sides, weights)).sum() / np.square(d).sum()
    return _in_a_circle(SplitSystem(distances.languages, sides, weights, float(fit)), run)


def consensus_network(
    trees: Sequence[Tree], threshold: float, by_length: bool, run: Run
) -> SplitSystem:
    """The splits in more than that percentage of the trees (Holland & Moulton 2003)."""
    limits.require_within(len(trees[0].languages), limits.NETWORK_LANGUAGES, "languages")
    bits, counts, lengths = tally(trees, False, run)
    masks = sorted(m for m, count in counts.items() if m and 100 * count > threshold * len(trees))
    limits.require_within(len(masks), limits.NETWORK_SPLITS, "splits in the network")
    sides = np.array([[mask & bit > 0 for bit in bits.bit.values()] for mask in masks])
    shares = np.array([counts[mask] for mask in masks]) / len(trees)
    # A tree that lacks a split counts as having it with length 0.
    weights = shares * np.fmax([lengths[mask] for mask in masks], 0) if by_length else shares
    kept = weights > 0
    found = SplitSystem(bits.languages, sides[kept], weights[kept], None, 100 * shares[kept])
    return _in_a_circle(found, run)


def with_support(splits: SplitSystem, replicates: Sequence[Sequence[int]]) -> SplitSystem:
    """Each replicate is given by its `split_masks`."""
    counts = Counter(mask for masks in replicates for mask in masks)
    found = np.array([counts[mask] for mask in split_masks(splits)])
    return replace(splits, support=100 * found / len(replicates))


def split_masks(splits: SplitSystem) -> list[int]:
    """Numbers that name the splits, whatever the order of the languages."""
    bits = Bits(sorted(splits.languages))
    by_name = splits.sides[:, [splits.languages.index(name) for name in bits.languages]]
    packed = np.packbits(by_name, axis=1, bitorder="little")
    return [bits.split(int.from_bytes(row.tobytes(), "little")) for row in packed]
