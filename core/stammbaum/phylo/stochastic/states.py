"""Between trees and the arrays that the kernels change."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from stammbaum.kernels.shapes import LEFT, LENGTH, PARENT, Guide, State
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.posterior import tree_of
from stammbaum.model.tree import Tree
from stammbaum.phylo.arrange import reroot
from stammbaum.phylo.stochastic.patterns import Patterns


def copied(state: State) -> State:
    return State(state.link.copy(), state.real.copy(), state.theta.copy())


def from_tree(
    tree: Tree, languages: Sequence[str], theta: Floats, rooted: bool = False
) -> tuple[State, Ints]:
    """Also gives the nodes that are branches of the tree, and do not just resolve a polytomy.

    Leaves that are not among `languages` are dropped.
    """
    number, size = {name: place for place, name in enumerate(languages)}, 2 * len(languages)
    if not rooted:
        tree = reroot(
            tree, next(leaf for leaf in tree.leaves.tolist() if tree.labels[leaf] in number)
        )
    link, real = np.full((3, size), -1), np.zeros((3, size))
    lengths, made, branches, free = (
        np.fmax(tree.length, 0.0),
        dict[int, int](),
        set(),
        len(languages),
    )
    for node, children in reversed(list(enumerate(tree.children()))):
        tops = [made[child] for child in children if child in made]
        tops += [number[tree.labels[node]]] if not children and tree.labels[node] in number else []
        while len(tops) > 1:
            link[LEFT:, free] = pair = tops[:2]
            link[PARENT, pair], tops, free = free, [*tops[2:], free], free + 1
        if tops:
            made[node] = tops[0]
            real[LENGTH, tops[0]] += lengths[node]
            branches.add(tops[0])
    root = made[0]
    link[LEFT, -1], link[PARENT, root], real[LENGTH, root] = root, size - 1, 0.0
    if not rooted:
        link[LEFT:, root] = leaf, rest = sorted(link[LEFT:, root])
        real[LENGTH, [leaf, rest]] = 0.0, real[LENGTH, [leaf, rest]].sum()
        branches.remove(leaf)
    return State(link, real, theta.copy()), np.array(sorted(branches - {root}))


def unrooted_branches(state: State) -> Ints:
    root = state.link[LEFT, -1]
    return np.setdiff1d(np.arange(state.link.shape[1] - 1), [root, state.link[LEFT, root]])


def to_tree(state: State, languages: Sequence[str], collapsed: bool = False) -> Tree:
    """`collapsed` leaves out the groups whose branches have no length."""
    tree = tree_of(state.link[PARENT, :-1], state.real[LENGTH, :-1], languages, rooted=False)
    if not collapsed:
        return tree
    children = tree.children()
    for node in reversed(range(1, len(children))):
        if children[node] and tree.length[node] < 1e-7:
            children[tree.parent[node]].remove(node)
            children[tree.parent[node]] += children[node]
    return Tree.from_children(0, children, tree.length, tree.labels, rooted=False)


def leaf_keys(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 2**64, count, np.uint64)


def new_guide(
    patterns: Patterns, groups: Sequence[Collection[str]], rooted: bool, loose: Sequence[bool] = ()
) -> Guide:
    """The `loose` groups need not be clades."""
    names = patterns.languages
    keys, bits = (
        leaf_keys(2 * len(names)),
        np.zeros((2 * len(names), patterns.bits.shape[1]), np.uint64),
    )
    bits[: len(names)] = patterns.bits
    sums = [keys[: len(names)][[name in group for name in names]].sum() for group in groups]
    members = np.zeros((len(groups), len(keys)), np.int64)
    for place in np.flatnonzero(loose).tolist():
        members[place, : len(names)] = [name in groups[place] for name in names]
        members[place, -1] = members[place].sum()
    return Guide(
        rooted,
        keys,
        np.array(sums, np.uint64),
        np.zeros(len(sums), np.int64),
        members,
        bits,
        np.zeros(len(keys), np.int64),
    )
