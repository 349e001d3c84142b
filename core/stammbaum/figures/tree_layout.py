"""Trees as drawings. In rows and round a root, line `i` is the branch above node `i + 1`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stammbaum.figures.drawing import NO_SPLIT, Drawing, Group, Key
from stammbaum.figures.marks import Shape, segments
from stammbaum.figures.split_graph import equal_angle
from stammbaum.model.arrays import Bools, Ints
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange
from stammbaum.phylo.bipartitions import shared_languages


def clades_within(tree: Tree, members: frozenset[str]) -> list[int]:
    """The largest clades that hold nothing else."""
    marked = np.cumsum([0, *(name in members for name in tree.languages)])
    pure = np.diff(marked[tree.spans])[:, 0] == np.diff(tree.spans)[:, 0]
    return (np.flatnonzero(pure[1:] & ~pure[tree.parent[1:]]) + 1).tolist()


def _collapsed(tree: Tree, groups: Sequence[Group]) -> tuple[Ints, dict[str, str]]:
    """For each node the collapsed clade that it lies in, or itself; and the tips' captions."""
    names = {node: g.name for g in groups for node in clades_within(tree, g.members)}
    owner, captions = list(range(len(tree.parent))), dict[str, str]()
    for node, above in enumerate(tree.parent.tolist()[1:], 1) if names else ():
        first, *others = tree.languages[slice(*tree.spans[node])]
        if owner[above] in names:
            owner[node] = owner[above]
        elif node in names and others:
            whole = f"{names[node]} ({len(others) + 1})"
            captions |= dict.fromkeys(others, "")
            captions[first] = whole if names[node] else f"{first} and {len(others)} more"
    return np.array(owner), captions


def rectangular(tree: Tree, to_scale: bool, collapse: Sequence[Group] = ()) -> Drawing:
    children, x = tree.children(), tree.depths()
    owner, captions = _collapsed(tree, collapse)
    hidden = owner != np.arange(len(owner))
    row = np.cumsum(np.diff(owner[tree.leaves], prepend=-1) != 0) - 1
    y = row[tree.spans[:, 0]].astype(float)
    forks = [node for node, below in enumerate(children) if below]
    for node in reversed(forks):
        y[node] = (y[children[node][0]] + y[children[node][-1]]) / 2
    if not to_scale:
        # A cladogram lines up its leaves.
        x = np.zeros(len(y))
        for node in reversed(forks):
            x[node] = x[children[node]].min() - 1
    far = x.copy()
    np.maximum.at(far, owner, x)
    x = x[owner]
    first, last = ([children[node][end] for node in forks] for end in (0, -1))
    branches = np.column_stack([x[tree.parent], y, x, y])[1:]
    joins = np.column_stack([x[forks], y[first], x[forks], y[last]])
    lines = np.vstack([branches, joins])
    # Split i is the branch above node i + 1, which makes the root's join NO_SPLIT.
    splits = np.concatenate([np.arange(len(branches)), np.array(forks) + NO_SPLIT])
    wedges = [
        np.array([(x[n], y[n]), (far[n], y[n] - 0.4), (far[n], y[n] + 0.4)])
        for n in np.unique(owner[hidden])
    ]
    return Drawing(
        tree.languages,
        np.column_stack([far[owner], y])[tree.leaves],
        None,
        tree.spans[1:],
        weights=tree.length[1:],
        support=tree.support[1:],
        lines=lines,
        line_split=splits,
        to_scale=to_scale,
        renamed=captions,
        areas=(Shape(wedges, "land", 1, "line"),) * bool(wedges),
    )


def circular(drawing: Drawing) -> Drawing:
    """A rectangular tree, bent round its root. A time axis gets a gap of its own."""
    left, gap = drawing.bounds[0, 0], 0.0 if drawing.present is None else 0.22
    hub, step = 0.04 * np.ptp(drawing.bounds[:, 0]), (2 * np.pi - gap) / drawing.rows
    branches, pieces, origins = len(drawing.arcs), [], []
    for place, line in enumerate(drawing.lines[branches:], branches):
        count = 1 + int(abs(line[3] - line[1]) * step / 0.04)
        pieces.append(segments(np.linspace(line[:2], line[2:], count + 1)))
        origins += [place] * count
    lines, kept = np.vstack([drawing.lines[:branches], *pieces]), [*range(branches), *origins]
    splits = drawing.line_split[kept]
    return replace(
        drawing,
        lines=lines,
        line_split=splits,
        tones=drawing.tones[kept] if len(drawing.tones) else drawing.tones,
        outline=lines,
        outline_split=np.where(np.arange(len(lines)) < branches, splits, NO_SPLIT),
        directions=gap / 2 + step * (drawing.tips[:, 1] + 0.5),
        in_circle=True,
        spokes=True,
        present=None if drawing.present is None else drawing.present - left + hub,
    ).moved(lambda z: (z.real - left + hub) * np.exp(1j * (gap / 2 + step * (z.imag + 0.5))))


def unrooted(tree: Tree, to_scale: bool, collapse: Sequence[Group] = ()) -> Drawing:
    """A root with two branches is no node, so one of them has all the length."""
    lengths = tree.drawn_lengths() if to_scale else np.ones(len(tree.parent))
    owner, captions = _collapsed(tree, collapse)
    if len(halves := np.flatnonzero(tree.parent == 0)) == 2:
        lengths[halves] = lengths[halves].sum() if to_scale else 1, 0
    drawn = (lengths * (owner == np.arange(len(owner))))[1:]
    drawing = equal_angle(tree.languages, tree.spans[1:], drawn, np.zeros(len(drawn)))
    weights = lengths[1:].copy()
    weights[halves[1:2] - 1] += lengths[halves[0]] * (len(halves) == 2)
    return replace(
        drawing, weights=weights, support=tree.support[1:], to_scale=to_scale, renamed=captions
    )


def untangled(tree: Tree, other: Tree) -> Tree:
    """Each follows the other's order in turn."""
    for _ in range(6):
        other = arrange.follow_order(other, tree.languages)
        tree = arrange.follow_order(tree, other.languages)
    return tree


def _contradicted(tree: Tree, other: Tree) -> Bools:
    bits = shared_languages(tree.languages, other.languages)
    theirs = bits.splits(other)
    return np.array(
        [
            bits.is_group(split)
            and split not in theirs
            and any(split & found not in (0, found, split) for found in theirs)
            for split in map(bits.split, bits.clades(tree))
        ]
    )


def with_beside(drawing: Drawing, tree: Tree, other: Tree, titles: tuple[str, str]) -> Drawing:
    pen = Key("line", "Contradicted by the other tree", 1, 2.2)

    def marked(drawn: Drawing, own: Tree, against: Tree) -> Drawing:
        wrong = _contradicted(own, against)[drawn.line_split + 1]
        return replace(drawn, tones=wrong - 1, pens=(pen,))

    beside = marked(rectangular(other, other.has_lengths and drawing.style.lengths), other, tree)
    drawing = drawing if len(drawing.tones) else marked(drawing, tree, other)
    return replace(drawing, beside=beside, titles=titles, legend=(*drawing.legend, pen))
