"""Rooting and ordering a tree. Neither changes its splits, their lengths or their support."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Floats
from stammbaum.model.errors import StammbaumError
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


def turned_round(tree: Tree, node: int) -> Tree:
    """With the branches of one fork in the opposite order."""
    return _sorted(tree, np.where(tree.parent == node, -1.0, 1.0) * np.arange(len(tree.parent)))


def relabelled(tree: Tree, names: Mapping[str, Sequence[str]]) -> Tree:
    """A leaf without a new name is pruned, and one with several becomes a fork."""
    children, labels, length = tree.children(), list(tree.labels), tree.length.tolist()
    for leaf in tree.leaves.tolist():
        new = names.get(labels[leaf], ())
        children[leaf] = list(range(len(labels), len(labels) + len(new)))
        labels[leaf] = ""
        labels += new
        length += [0] * len(new)
        children += [[] for _ in new]
    stand_in: list[int | None] = list(range(len(labels)))
    for node in reversed(range(len(tree.parent))):
        below = children[node] = [n for c in children[node] if (n := stand_in[c]) is not None]
        if len(below) == 1:
            length[below[0]] += length[node]
        stand_in[node] = node if below[1:] else below[0] if below else None
    if (root := stand_in[0]) is None or not children[root]:
        raise StammbaumError("The tree has fewer than two of these languages.")
    length[root] = np.nan
    return Tree.from_children(root, children, np.array(length), labels, rooted=tree.rooted)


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


def leaf_distances(tree: Tree) -> Floats:
    """From every node to every leaf, along the drawn branches."""
    limits.require_within(len(tree.languages), limits.DISTANCE_LANGUAGES // 2, "languages")
    lengths, found = tree.drawn_lengths(), np.empty((len(tree.parent), len(tree.languages)))
    found[0] = tree.depths()[tree.leaves]
    for node, (start, stop) in list(enumerate(tree.spans.tolist()))[1:]:
        found[node] = found[tree.parent[node]] + lengths[node]
        found[node, start:stop] -= 2 * lengths[node]
    return found.clip(0)


def least_deviation(tree: Tree) -> tuple[Tree, float]:
    """Root by minimal ancestor deviation (Tria et al. 2017).

    Also returns the ambiguity: the best branch's deviation over that of the next best.
    """
    reach, lengths, parent = leaf_distances(tree), tree.drawn_lengths(), tree.parent.tolist()
    between = reach[tree.leaves]
    weight = np.divide(
        1, between**2, out=np.zeros_like(between), where=between > 1e-9 * between.max()
    )
    # A pair's deviation is (its two distances from the root, subtracted) over its own distance.
    # Summed over pairs that is a quadratic form, and along a branch a parabola.
    form = np.diag(weight.sum(axis=1)) - weight
    pulled = reach @ form
    at_node, before = (
        (pulled * reach).sum(axis=1),
        np.pad(form.cumsum(axis=0).cumsum(axis=1), (1, 0)),
    )
    best: dict[int, tuple[float, int, float]] = {}
    halves = [node for node in range(1, len(parent)) if not parent[node]]
    for node, (start, stop) in list(enumerate(tree.spans.tolist()))[1:]:
        slope = 2 * pulled[node, start:stop].sum()
        curve = 4 * (before[stop, stop] - 2 * before[start, stop] + before[start, start])
        offset = float(np.clip(-slope / curve, 0, lengths[node])) if curve > 0 else 0.0
        found = max(at_node[node] + 2 * offset * slope + offset**2 * curve, 0), node, offset
        branch = 0 if len(halves) == 2 and node in halves else node
        best[branch] = min(found, best.get(branch, found))
    (least, node, offset), *others = sorted(best.values())
    ambiguity = float(np.sqrt(least / others[0][0])) if others and others[0][0] > 0 else 1.0
    return reroot(tree, node, offset / lengths[node] if lengths[node] else 0.5), ambiguity


def regraft(tree: Tree, node: int, target: int) -> Tree:
    """Move the branch above `node` onto the one above `target`. Lengths and support are dropped."""
    start, stop = tree.spans[node]
    if not node or (target >= node and start <= tree.spans[target, 0] < stop):
        raise StammbaumError("A branch cannot be moved onto itself or into its own group.")
    children, parent = tree.children(), tree.parent.tolist()
    joint = len(children)
    children[parent[node]].remove(node)
    children.append([target, node])
    if target:
        siblings = children[parent[target]]
        siblings[siblings.index(target)] = joint
    labels = [
        label if not below else ""
        for label, below in zip((*tree.labels, ""), children, strict=True)
    ]

    def skipping(found: int) -> int:
        while len(children[found]) == 1:
            found = children[found][0]
        return found

    return Tree.from_children(
        skipping(0 if target else joint),
        [list(map(skipping, below)) for below in children],
        np.full(joint + 1, np.nan),
        labels,
        rooted=tree.rooted,
    )
