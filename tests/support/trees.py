"""Plain, slow versions of what the engine does fast."""

import itertools

import networkx as nx
import numpy as np

from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.tree import Tree


def random_tree(size, seed, clock=False):
    random = np.random.default_rng(seed)
    children, height, roots = [[] for _ in range(size)], [0.0] * size, list(range(size))
    length = np.full(2 * size - 1, np.nan)
    while len(roots) > 1:
        pair = [roots.pop(random.integers(len(roots))) for _ in range(2)]
        height.append(max(height) + random.uniform(0.05, 1))
        for node in pair:
            length[node] = height[-1] - height[node] if clock else random.uniform(0.05, 1)
        roots.append(len(children))
        children.append(pair)
    labels = [f"L{n}" for n in range(size)] + [""] * (size - 1)
    return Tree.from_children(roots[0], children, length, labels, rooted=True)


def path_lengths(tree):
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        (n, tree.parent[n], tree.length[n]) for n in range(1, len(tree.parent))
    )
    leaves = sorted(tree.leaves, key=lambda leaf: tree.labels[leaf])
    paths = {leaf: nx.single_source_shortest_path(graph, leaf) for leaf in leaves}
    values = [[nx.path_weight(graph, paths[a][b], "weight") for b in leaves] for a in leaves]
    return DistanceMatrix(tuple(tree.labels[leaf] for leaf in leaves), np.array(values, float))


def bipartition(side, everyone):
    side, everyone = frozenset(side), frozenset(everyone)
    return everyone - side if min(everyone) in side else side


def tree_splits(tree):
    """Each split's length. The two branches at a root are one split."""
    found = {}
    for node, (start, stop) in list(enumerate(tree.spans))[1:]:
        side = bipartition(tree.languages[start:stop], tree.languages)
        found[side] = found.get(side, 0) + tree.length[node]
    return found


def network_splits(splits):
    return {
        bipartition(itertools.compress(splits.languages, side), splits.languages): weight
        for side, weight in zip(splits.sides, splits.weights, strict=True)
    }


def design_matrix(size):
    """Pairs by arcs: whether the arc separates the pair."""
    arcs = list(itertools.combinations(range(1, size + 1), 2))
    pairs = itertools.combinations(range(size), 2)
    return arcs, np.array(
        [[(a <= i < b) != (a <= j < b) for a, b in arcs] for i, j in pairs], float
    )


def edit_distance(a, b):
    if not a or not b:
        return len(a) + len(b)
    changed = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(changed, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


def all_trees(names):
    """Every rooted binary tree, as nested pairs."""

    def insertions(tree, name):
        yield tree, name
        if isinstance(tree, tuple):
            yield from ((left, tree[1]) for left in insertions(tree[0], name))
            yield from ((tree[0], right) for right in insertions(tree[1], name))

    if len(names) == 1:
        return [names[0]]
    return [grown for tree in all_trees(names[:-1]) for grown in insertions(tree, names[-1])]


def nested(tree, node=0):
    below = tree.children()[node]
    return tuple(nested(tree, child) for child in below) if below else tree.labels[node]


def leaves_of(tree):
    return (
        [name for child in tree for name in leaves_of(child)] if isinstance(tree, tuple) else [tree]
    )


def steps(tree, cells, order=None):
    """The fewest changes of one character. `cells` has each language's states; `order` forbids going back."""
    states = sorted({state for found in cells.values() for state in found})

    def cost(node):
        if not isinstance(node, tuple):
            return {s: 0 if s in cells.get(node, states) else 999 for s in states}
        below = list(map(cost, node))
        return {
            s: sum(
                min(
                    c[t] + (s != t) + 999 * bool(order and order.index(t) < order.index(s))
                    for t in states
                )
                for c in below
            )
            for s in states
        }

    return min(cost(tree).values(), default=0)


def from_newick(text):
    from stammbaum.io import newick

    return newick.parse(text, 0, {})[0]
