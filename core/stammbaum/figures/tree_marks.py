"""What a tree shows besides branches. Line `i` is the branch above node `i + 1`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stammbaum.figures.drawing import Drawing, Key
from stammbaum.model import node_notes
from stammbaum.model.arrays import Floats
from stammbaum.model.tree import Tree


def node_places(drawing: Drawing) -> Floats:
    """In a rectangular tree, whose first join is the root's."""
    branches = len(drawing.arcs)
    root = drawing.lines[branches].reshape(2, 2).mean(axis=0)
    return np.vstack([root, drawing.lines[:branches, 2:]])


def with_ages(drawing: Drawing, tree: Tree) -> Drawing:
    """A time axis and intervals, if the root has one."""
    if not drawing.to_scale or not node_notes.age_range(tree.annotations[0]):
        return drawing
    depths = tree.depths()
    ages = (
        node_notes.numbers(node_notes.parse(tree.annotations[n]).get(node_notes.HEIGHT, ""))
        for n in tree.leaves
    )
    present = float(
        max(depths[leaf] + sum(age[:1]) for leaf, age in zip(tree.leaves, ages, strict=True))
    )
    bars = [
        (present - span[1], y, present - span[0], y)
        for note, (x, y), depth in zip(tree.annotations, node_places(drawing), depths, strict=True)
        # A node in a collapsed group is not where it belongs.
        if (span := node_notes.age_range(note))
        and span[1] - span[0] > 1e-6 * present
        and x == depth
    ]
    return replace(
        drawing,
        present=present,
        bars=np.array(bars).reshape(-1, 4),
        legend=(Key("area", "95% interval of the age", 0),) * bool(bars),
    )


def with_contacts(drawing: Drawing, tree: Tree) -> Drawing:
    ends: dict[float, list[float]] = defaultdict(list)
    for node, note in enumerate(tree.annotations[1:]):
        edges = (
            node_notes.numbers(node_notes.parse(note).get(node_notes.CONTACT, "")) if note else []
        )
        left, y, right, _ = drawing.lines[node]
        for place, edge in enumerate(edges, 1):
            ends[edge] += [left + (right - left) * place / (len(edges) + 1), y]
    lines = [ends[edge] for edge in sorted(ends) if len(ends[edge]) == 4]
    if not lines:
        return drawing
    return replace(
        drawing,
        contacts=np.array(lines),
        note="Click a dashed edge to see what crosses it.",
        legend=(*drawing.legend, Key("dashes", "Contact", 1, 1.3)),
    )


def _is_unsure(state: str) -> bool:
    return int(state.partition(node_notes.CHANCE)[2].rstrip("%") or 100) < 90


def with_states(drawing: Drawing, tree: Tree, states: list[str]) -> Drawing:
    """States that two languages share get a colour. Every change is also named."""
    plain = [state.removesuffix("?").partition(node_notes.CHANCE)[0] for state in states]
    shared = [
        s for s, count in Counter(plain[n] for n in tree.leaves).most_common() if s and count > 1
    ]
    tone = np.array([shared.index(state) if state in shared else -1 for state in plain])
    forks = set(tree.parent.tolist())
    remarks = {
        node - 1: states[node][:24]
        for node, above in enumerate(tree.parent.tolist())
        if node and node in forks and (plain[node] != plain[above] or _is_unsure(states[node]))
    }
    return replace(
        drawing,
        tones=tone[drawing.line_split + 1],
        remarks=remarks,
        pens=tuple(Key("line", state, place) for place, state in enumerate(shared)),
        renamed={
            **{tree.labels[n]: f"{tree.labels[n]}  {states[n][:24] or '?'}" for n in tree.leaves},
            **drawing.renamed,
        },
        note=f"The root has {states[0]}."
        + " A question mark means that another state would do as well."
        * (node_notes.CHANCE not in states[0]),
    )


def with_overlay(drawing: Drawing, tree: Tree, sampled: Sequence[Tree]) -> Drawing:
    """Each as straight lines, with its leaves in the rows of the tree's own."""
    row, lines = dict(zip(drawing.languages, drawing.tips[:, 1], strict=True)), []
    for one in sampled:
        rows, x = np.cumsum([0, *(row[name] for name in one.languages)])[one.spans], one.depths()
        x += tree.depths().max() - x.max() if drawing.present is not None else 0
        y = (rows[:, 1] - rows[:, 0]) / (one.spans[:, 1] - one.spans[:, 0])
        lines.append(np.column_stack([x[one.parent], y[one.parent], x, y])[1:])
    return replace(drawing, overlay=np.vstack(lines), bars=drawing.bars[:0], legend=())
