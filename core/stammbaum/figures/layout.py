"""From a result and its view to a drawing."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from stammbaum.figures import annotated, network_layout, tree_layout, tree_marks
from stammbaum.figures.drawing import Column, Drawing, Group, Key
from stammbaum.figures.marks import Colour
from stammbaum.figures.point_layout import of_points
from stammbaum.figures.style import Style
from stammbaum.model import node_notes
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.network import Descent, Network
from stammbaum.model.points import Points
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import IMPORTED, Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo import arrange

# Branches in an overlay, beyond which painting it would be slow.
_OVERLAID = 8000


class Dress(NamedTuple):
    """What a style's names for groups, characters and other trees mean in the data."""

    dots: Mapping[str, Colour] = {}
    legend: tuple[Key, ...] = ()
    shade: tuple[Group, ...] = ()
    collapse: tuple[Group, ...] = ()
    swap: tuple[Group, ...] = ()
    columns: tuple[Column, ...] = ()
    beside: tuple[str, Tree] | None = None
    #: Gives a name for the state of each node.
    painter: Callable[[Tree], list[str]] | None = None


def first_view(result: Result) -> View:
    """Fix the root and the order, so that the picture holds still when it is recomputed."""
    value = result.value
    if isinstance(value, SplitSystem):
        return View(result.id, order=network_layout.lying_flat(value))
    if not isinstance(value, Tree | TreeSample):
        return View(result.id)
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


def lay_out(result: Result, view: View, dress: Dress | None = None) -> Drawing:
    value, style, dress = result.value, Style.checked(view.style, "Figure"), dress or Dress()
    if isinstance(value, SplitSystem):
        drawing = network_layout.of_splits(value, view, style)[0]
    elif isinstance(value, Descent):
        from stammbaum.figures.descent_layout import of_descent

        drawing = of_descent(value)
    elif isinstance(value, Network):
        drawing = network_layout.of_medians(value, style)
    elif isinstance(value, Points):
        drawing = of_points(value)
    elif isinstance(value, Tree | TreeSample):
        drawing = _of_tree(value, result.title, view, style, dress)
    else:
        raise StammbaumError("Only trees, networks, maps and plots can be drawn.")
    if drawing.directions is not None and not (drawing.axes or drawing.spokes):
        drawing = drawing.turned(style.rotate, style.flip)
    used = {dress.dots.get(name) for name in drawing.languages}
    return replace(
        drawing,
        renamed=dict.fromkeys(drawing.languages, "") if style.names == "none" else drawing.renamed,
        dots={**drawing.dots, **dress.dots},
        legend=(*(k for k in dress.legend if k.kind != "dot" or k.colour in used), *drawing.legend),
        groups=dress.shade,
        columns=(*drawing.columns, *dress.columns) if drawing.directions is None else (),
        placed={name: (right, down) for name, right, down in view.placed},
        style=style,
    )


def _of_tree(
    value: Tree | TreeSample, title: str, view: View, style: Style, dress: Dress
) -> Drawing:
    tree, in_rows = shown_tree(value, view), style.shape not in ("circular", "unrooted")
    other = dress.beside[1] if dress.beside and in_rows else None
    left_out = len(tree.languages) - len((other or tree).languages)
    if other:
        shared = {name: [name] for name in other.languages}
        tree = tree_layout.untangled(arrange.relabelled(tree, shared) if left_out else tree, other)
    for group in dress.swap:
        tree = arrange.turned_round(tree, tree.ancestor_of(group.members))
    if style.flip and style.shape != "unrooted":
        tree = arrange.follow_order(tree, tree.languages[::-1])
    shape = tree_layout.unrooted if style.shape == "unrooted" else tree_layout.rectangular
    drawing = shape(tree, tree.has_lengths and style.lengths, dress.collapse)
    drawing = replace(drawing, style=style, stamp=node_notes.caveat(value.trees[0].annotations[0]))
    if style.shape != "unrooted":
        if not (value.rooted or view.root):
            drawing = replace(
                drawing, note="The tree is unrooted; its root here is only for display."
            )
        drawing = tree_marks.with_contacts(tree_marks.with_ages(drawing, tree), tree)
        if style.bar_by:
            drawing = annotated.with_bars(drawing, tree, style.bar_by)
        if style.overlay and isinstance(value, Posterior) and drawing.to_scale:
            side = tree.languages[: tree.spans[1, 1]]
            moved = not value.rooted or view.root or view.outgroup
            sampled = value.some_trees(min(100, _OVERLAID // len(tree.parent)))
            drawing = tree_marks.with_overlay(
                drawing, tree, [arrange.root_on(one, side) if moved else one for one in sampled]
            )
    if dress.painter:
        drawing = tree_marks.with_states(drawing, tree, dress.painter(tree))
    elif style.colour_by:
        drawing = annotated.with_colours(drawing, tree, style.colour_by)
    if style.label_by:
        drawing = annotated.with_labels(drawing, tree, style.label_by)
    if other and dress.beside:
        other = arrange.follow_order(other, tree.languages)
        drawing = tree_layout.with_beside(drawing, tree, other, (title, dress.beside[0]))
        footnote = f"Left out, being in one tree only: {counted(left_out, 'language')}."
        drawing = replace(drawing, footnote=footnote * bool(left_out))
    return tree_layout.circular(drawing) if style.shape == "circular" else drawing
