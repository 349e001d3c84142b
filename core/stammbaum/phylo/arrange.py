"""Rooting and ordering a tree. Neither changes its splits, their lengths or their support."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from stammbaum.model.arrays import Floats
from stammbaum.model.tree import Tree


def reroot(tree: Tree, node: int, share: float = 0.5) -> Tree:
    """Put the root on the branch above `node`, that share of the way up."""
    children, parent = tree.children(), tree.parent.tolist()
    root = len(parent)
    length, support = np.append(tree.length, np.nan), np.append(tree.support, np.nan)
    labels, annotations = [*tree.labels, ""], [*tree.annotations, ""]
    path = [node]
    while path[-1]:
        path.append(parent[path[-1]])
    children.append(path[:2])
    for step in range(1, len(path)):
        below, above = path[step - 1], path[step]
        children[above].remove(below)
        children[above].extend(path[step + 1 : step + 2])
        length[above], support[above] = tree.length[below], tree.support[below]
        # These described a clade that no longer exists.
        labels[above] = annotations[above] = ""
    length[node] = share * tree.length[node]
    length[path[1]] = tree.length[node] - length[node]
    # An old root with two branches was only a point on one branch.
    holder = path[-2] if len(path) > 2 else root
    if len(children[0]) < 2:
        children[holder].remove(0)
        for only in children[0]:
            children[holder].append(only)
            length[only] += length[0]
            support[only] = np.fmax(support[only], support[0])
    return Tree.from_children(
        root,
        children,
        length,
        labels,
        rooted=True,
        support=support,
        annotations=annotations,
        name=tree.name,
    )


def midpoint(tree: Tree) -> Tree:
    """Root halfway along the longest path between two languages."""
    depths, parent = tree.depths(), tree.parent.tolist()
    deepest = int(tree.leaves[depths[tree.leaves].argmax()])
    on_path = {deepest}
    for node in range(deepest, 0, -1):
        if node in on_path:
            on_path.add(parent[node])
    meeting = list(range(len(parent)))
    for node in range(1, len(parent)):
        if node not in on_path:
            meeting[node] = meeting[parent[node]]
    middle = (depths[deepest] - (depths - 2 * depths[meeting])[tree.leaves].max()) / 2
    node = deepest
    while parent[node] and depths[parent[node]] > middle:
        node = parent[node]
    span = depths[node] - depths[parent[node]]
    return reroot(tree, node, float(np.clip((depths[node] - middle) / span, 0, 1)) if span else 0.5)


def root_on(tree: Tree, outgroup: Collection[str]) -> Tree:
    """Root on the branch that best separates `outgroup`, balancing the two sides' depths."""
    wanted = set(outgroup)
    marked = np.cumsum([0, *(name in wanted for name in tree.languages)])
    start, stop = tree.spans.T
    misplaced = (stop - start) + marked[-1] - 2 * (marked[stop] - marked[start])
    misplaced = np.minimum(misplaced, len(tree.languages) - misplaced)
    misplaced[stop - start == len(tree.languages)] = len(tree.languages)
    node = int(misplaced.argmin())
    if tree.rooted and tree.parent[node] == 0 and (tree.parent == 0).sum() == 2:
        return tree
    rooted = reroot(tree, node)
    first, second = np.flatnonzero(rooted.parent == 0)
    depths, whole = rooted.depths(), rooted.length[first] + rooted.length[second]
    if not whole > 0:
        return rooted
    shift = (depths[second:].max() - depths[:second].max()) / 2
    length = rooted.length.copy()
    length[first] = np.clip(length[first] + shift, 0.1 * whole, 0.9 * whole)
    length[second] = whole - length[first]
    return Tree(
        rooted.parent, length, rooted.support, rooted.labels, rooted.annotations, True, tree.name
    )


def ladderise(tree: Tree, *, small_first: bool = True) -> Tree:
    sizes = (tree.spans[:, 1] - tree.spans[:, 0]).astype(float)
    return _sorted(tree, sizes if small_first else -sizes)


def follow_order(tree: Tree, order: Sequence[str]) -> Tree:
    """Turn each fork so that the leaves come as close to `order` as the tree allows."""
    rank = {name: place for place, name in enumerate(order)}
    ranks = np.cumsum([0, *(rank.get(name, 0) for name in tree.languages)])
    known = np.cumsum([0, *(name in rank for name in tree.languages)])
    start, stop = tree.spans.T
    return _sorted(tree, (ranks[stop] - ranks[start]) / np.fmax(known[stop] - known[start], 1))


def _sorted(tree: Tree, keys: Floats) -> Tree:
    children = [sorted(nodes, key=keys.__getitem__) for nodes in tree.children()]
    return Tree.from_children(
        0,
        children,
        tree.length,
        tree.labels,
        rooted=tree.rooted,
        support=tree.support,
        annotations=tree.annotations,
        name=tree.name,
    )
