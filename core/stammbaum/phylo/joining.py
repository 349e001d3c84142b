"""Trees from distances: neighbor joining (Saitou & Nei 1987) and UPGMA."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.joining import join_clusters
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.arrange import follow_order


def neighbor_joining(distances: DistanceMatrix, run: Run) -> Tree:
    """An unrooted tree. Lengths can be negative, and are drawn as zero."""
    return _join(distances, run, neighbors=True)


def upgma(distances: DistanceMatrix, run: Run) -> Tree:
    return _join(distances, run, neighbors=False)


def in_tree_order(distances: DistanceMatrix, run: Run) -> DistanceMatrix:
    """Similar languages side by side, and otherwise as near the given order as that allows."""
    row = {name: place for place, name in enumerate(distances.languages)}
    tree = follow_order(upgma(distances, run), distances.languages)
    return distances.select(np.array([row[name] for name in tree.languages]))


def _join(distances: DistanceMatrix, run: Run, *, neighbors: bool) -> Tree:
    distances = distances.sorted_by_name()
    n = len(distances.languages)
    d = np.array(distances.values)
    remaining = 3 if neighbors else 1
    root = 2 * n - 3 if neighbors else 2 * n - 2
    node, size, height, sums = np.arange(n), np.ones(n), np.zeros(n), d.sum(axis=1)
    parent, length = np.full(root + 1, root), np.full(root + 1, np.nan)
    left = n
    while left > remaining:
        run.progress("Joining languages", 1 - (left / n) ** 3)
        until = max(remaining, left - 1 - 2_000_000_000 // left**2)
        join_clusters(d, neighbors, left, until, node, size, height, sums, parent, length)
        left = until
    if neighbors:
        length[node[:3]] = d[:3, :3].sum(axis=1) - d[:3, :3].sum() / 4
    children: list[list[int]] = [[] for _ in parent]
    for child in range(root):
        children[parent[child]].append(child)
    labels = distances.languages + ("",) * (root + 1 - n)
    return Tree.from_children(root, children, length, labels, rooted=not neighbors)
