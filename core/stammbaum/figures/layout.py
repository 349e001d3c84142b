"""From a result and its view to a drawing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stammbaum.figures import tree_marks
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.equal_angle import equal_angle
from stammbaum.model import node_notes
from stammbaum.model.arrays import Ints
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import IMPORTED, Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo import arrange

#: Gives a name for the state of each node.
Painter = Callable[[Tree], list[str]]
# Branches in an overlay, beyond which painting it would be slow.
_OVERLAID = 8000


def first_view(result: Result) -> View:
    """Fix the root and the order, so that the picture holds still when it is recomputed."""
    value = result.value
    if not isinstance(value, Tree | TreeSample | SplitSystem):
        return View(result.id)
    if isinstance(value, SplitSystem):
        return View(result.id, order=_lying_flat(value))
    tree = shown_tree(value, View())
    if isinstance(value, TreeSample):
        return View(result.id, order=tree.languages)
    order = value.languages if result.method == IMPORTED else tree.languages
    outgroup = () if value.rooted else tree.languages[: tree.spans[1, 1]]
    return View(result.id, outgroup=outgroup, order=order)


def shown_tree(value: Tree | TreeSample, view: View) -> Tree:
    tree = value if isinstance(value, Tree) else value.trees[min(view.tree, len(value.trees) - 1)]
    if view.root:
        tree = arrange.least_deviation(tree)[0] if view.root == "mad" else arrange.midpoint(tree)
    elif 0 < len(set(view.outgroup) & set(tree.languages)) < len(tree.languages):
        tree = arrange.root_on(tree, view.outgroup)
    elif not tree.rooted:
        tree = arrange.midpoint(tree)
    return arrange.follow_order(tree, view.order) if view.order else arrange.ladderise(tree)


def lay_out(result: Result, view: View, painter: Painter | None = None) -> Drawing:
    value = result.value
    if not isinstance(value, Tree | TreeSample | SplitSystem):
        raise StammbaumError("Only trees and networks can be drawn.")
    if isinstance(value, SplitSystem):
        return _network(value, view.order)
    tree = shown_tree(value, view)
    drawing = _unrooted(tree) if view.unrooted else _rectangular(tree)
    unrooted = not (value.rooted or view.root or view.unrooted)
    note = "The tree is unrooted; its root here is only for display." * unrooted
    drawing = replace(
        drawing,
        to_scale=tree.has_lengths,
        note=note,
        stamp=node_notes.caveat(value.trees[0].annotations[0]),
    )
    if view.unrooted:
        return drawing
    drawing = tree_marks.with_contacts(tree_marks.with_ages(drawing, tree), tree)
    if view.overlay and isinstance(value, Posterior):
        side = tree.languages[: tree.spans[1, 1]]
        moved = not value.rooted or view.root or view.outgroup
        sampled = value.some_trees(min(100, _OVERLAID // len(tree.parent)))
        drawing = tree_marks.with_overlay(
            drawing, tree, [arrange.root_on(one, side) if moved else one for one in sampled]
        )
    return tree_marks.with_states(drawing, tree, painter(tree)) if painter else drawing


def _rectangular(tree: Tree) -> Drawing:
    children, x = tree.children(), tree.depths()
    y = tree.spans[:, 0].astype(float)
    forks = [node for node, below in enumerate(children) if below]
    for node in reversed(forks):
        y[node] = (y[children[node][0]] + y[children[node][-1]]) / 2
    if not tree.has_lengths:
        # A cladogram lines up its leaves.
        x = np.zeros(len(y))
        for node in reversed(forks):
            x[node] = x[children[node]].min() - 1
    first, last = ([children[node][end] for node in forks] for end in (0, -1))
    branches = np.column_stack([x[tree.parent], y, x, y])[1:]
    joins = np.column_stack([x[forks], y[first], x[forks], y[last]])
    lines = np.vstack([branches, joins])
    # Split i is the branch above node i + 1, which makes the root's join NO_SPLIT.
    splits = np.concatenate([np.arange(len(branches)), np.array(forks) + NO_SPLIT])
    tips = np.column_stack([x, y])[tree.leaves]
    return Drawing(
        tree.languages,
        tree.spans[1:],
        tree.length[1:],
        tree.support[1:],
        lines,
        splits,
        lines,
        tips,
        None,
    )


def _unrooted(tree: Tree) -> Drawing:
    lengths, nodes = tree.drawn_lengths(), np.arange(1, len(tree.parent))
    if len(halves := np.flatnonzero(tree.parent == 0)) == 2:
        lengths[halves[0]] += lengths[halves[1]] * tree.has_lengths
        nodes = nodes[nodes != halves[1]]
    return equal_angle(tree.languages, tree.spans[nodes], lengths[nodes], tree.support[nodes])


def _network(splits: SplitSystem, like: tuple[str, ...]) -> Drawing:
    order = _turned_like(splits.languages, like)
    drawn, arcs = splits.arcs(order)
    support = np.full(len(drawn), np.nan) if splits.support is None else splits.support[drawn]
    drawing = equal_angle(
        tuple(splits.languages[n] for n in order), arcs, splits.weights[drawn], support
    )
    note = "Boxes show conflicting signal. Inner points are not ancestors."
    if missed := len(splits.weights) - len(drawn):
        note += f" Not drawn, because they do not fit one circle: {counted(missed, 'split')}."
    return replace(drawing, note=note)


def _turned_like(cycle: tuple[str, ...], like: tuple[str, ...]) -> Ints:
    """The rotation or mirror image of `cycle` that moves the languages least."""
    was = {name: np.exp(2j * np.pi * place / len(like)) for place, name in enumerate(like)}
    old, n = np.array([was.get(name, 0) for name in cycle], complex), len(cycle)
    turn = np.exp(-2j * np.pi * np.arange(n) / n)
    order = max(np.arange(n), np.arange(n)[::-1], key=lambda order: abs(old[order] @ turn))
    return np.roll(order, round(np.angle(old[order] @ turn) * n / (2 * np.pi)))


def _lying_flat(splits: SplitSystem) -> tuple[str, ...]:
    """The order that puts the network's long axis across the page."""
    n = len(splits.languages)
    drawn, arcs = splits.arcs(np.arange(n))
    steps = splits.weights[drawn] * np.exp(1j * np.pi * (arcs.sum(axis=1) - 1) / n)
    tips = steps @ (splits.sides[drawn] ^ splits.sides[drawn, :1])
    shift = round(np.angle(np.square(tips - tips.mean()).sum()) * n / (4 * np.pi)) % n
    return splits.languages[shift:] + splits.languages[:shift]
