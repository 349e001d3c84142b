"""A tree's annotations as labels, colours and bars."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from stammbaum.figures.drawing import Drawing, Key
from stammbaum.figures.tree_marks import node_places
from stammbaum.model import node_notes
from stammbaum.model.naming import place_of
from stammbaum.model.tree import Tree

_GRADES = ("#8fb8d8", "#4f93c4", "#1b6aa5", "#08306b")
_MOST_KINDS = 24


def annotations_of(tree: Tree) -> dict[str, list[str]]:
    """Under each name, every node's value or nothing."""
    notes = [node_notes.parse(note) for note in tree.annotations]
    found = {key: [note.get(key, "") for note in notes] for key in {k for n in notes for k in n}}
    inner = list(tree.labels)
    for leaf in tree.leaves:
        inner[leaf] = ""
    own = {"name": inner}
    for key, values in (("length", tree.length), ("support", tree.support)):
        own[key] = ["" if np.isnan(value) else str(value) for value in values]
    return dict(sorted(({k: v for k, v in own.items() if any(v)} | found).items()))


def _values(tree: Tree, key: str) -> list[str]:
    known = annotations_of(tree)
    return list(known.values())[place_of(key, known, "annotation")]


def _short(value: str) -> str:
    numbers = node_notes.numbers(value)
    return "–".join(f"{n:,.0f}" if abs(n) >= 100 else f"{n:.3g}" for n in numbers) or value[:40]


def with_labels(drawing: Drawing, tree: Tree, key: str) -> Drawing:
    texts, leaves = list(map(_short, _values(tree, key))), set(tree.leaves.tolist())
    captions = {
        name: f"{caption}  {texts[leaf]}".strip()
        for name, caption, leaf in zip(tree.languages, drawing.captions, tree.leaves, strict=True)
        if caption == name
    }
    remarks = {node - 1: t for node, t in enumerate(texts) if node and t and node not in leaves}
    return replace(
        drawing,
        remarks=remarks,
        renamed={**drawing.renamed, **captions},
        legend=(*drawing.legend, Key("title", f"Labels: {key}")),
    )


def with_colours(drawing: Drawing, tree: Tree, key: str) -> Drawing:
    """Numbers fall into four classes, which differ in width too."""
    texts = _values(tree, key)
    numbers = [node_notes.numbers(text) for text in texts]
    if all(bool(text) == bool(found) for text, found in zip(texts, numbers, strict=True)):
        values = np.array([np.mean(found) if found else np.nan for found in numbers])
        cuts = np.unique(np.nanquantile(values, np.linspace(0, 1, len(_GRADES) + 1)))
        cuts = cuts if len(cuts) > 2 else np.linspace(cuts[0], cuts[-1], 2 * len(cuts))
        tone = np.where(np.isnan(values), -1, np.searchsorted(cuts[1:-1], values, "right"))
        pens = tuple(
            Key("line", _short(node_notes.listed(cuts[n : n + 2])), _GRADES[n], 1.4 + 1.2 * n)
            for n in range(len(cuts) - 1)
        )
    else:
        kinds = sorted(set(texts) - {""})[:_MOST_KINDS]
        tone = np.array([kinds.index(text) if text in kinds else -1 for text in texts])
        pens = tuple(Key("dashes", kind[:40], n) for n, kind in enumerate(kinds))
    legend = (*drawing.legend, Key("title", f"{key}:"), *pens)
    return replace(drawing, tones=tone[drawing.line_split + 1], pens=pens, legend=legend)


def with_bars(drawing: Drawing, tree: Tree, key: str) -> Drawing:
    """Ranges of ages lie where they belong. Other values are centred on their nodes."""
    legend = tuple(entry for entry in drawing.legend if entry.kind != "area")
    if key.lower() == "none":
        return replace(drawing, bars=drawing.bars[:0], legend=legend)
    found = {n: v for n, text in enumerate(_values(tree, key)) if (v := node_notes.numbers(text))}
    places = node_places(drawing)[list(found)]
    ends = np.array([(0, v[0]) if len(v) == 1 else (v[0], v[-1]) for v in found.values()])
    if not found:
        return replace(drawing, bars=drawing.bars[:0], legend=legend)
    if drawing.to_scale and key.lower().startswith(("height", "age")) and ends[:, 0].any():
        ends = (drawing.present or drawing.tips[:, 0].max()) - ends
    else:
        sizes = np.abs(np.diff(ends))
        key += f" (the longest is {sizes.max():.3g})"
        half = 0.06 * np.ptp(drawing.lines[:, ::2]) * sizes / (sizes.max() or 1)
        ends = places[:, :1] + half * (-1, 1)
    bars = np.column_stack([ends[:, 0], places[:, 1], ends[:, 1], places[:, 1]])
    return replace(drawing, bars=bars, legend=(*legend, Key("area", key, 0)))
