"""A network as it is drawn, in the NETWORK block that SplitsTree and phangorn read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.errors import StammbaumError
from stammbaum.model.network import Network
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem

_MOST_LANGUAGES = 250


class Graph(NamedTuple):
    languages: tuple[str, ...]
    #: Vertices and splits count from 1.
    vertex_of: Ints
    points: Floats
    edges: Ints
    splits: Ints
    weights: Floats

    def commands(self, taxa: Sequence[str], name: Callable[[str], str]) -> Iterator[str]:
        holders: dict[int, list[str]] = defaultdict(list)
        for vertex, language in sorted(zip(self.vertex_of.tolist(), self.languages, strict=True)):
            holders[vertex].append(language)
        yield f"DIMENSIONS ntax={len(taxa)} nvertices={len(self.points)} nedges={len(self.edges)};"
        yield "DRAW to_scale;"
        edges = zip(self.edges.tolist(), self.splits.tolist(), self.weights.tolist(), strict=True)
        for command, rows in (
            ("TRANSLATE", (f"{v} {' '.join(map(name, own))}" for v, own in holders.items())),
            (
                "VERTICES",
                (f"{v} {x:.9g} {y:.9g}" for v, (x, y) in enumerate(self.points.tolist(), 1)),
            ),
            ("VLABELS", (f"{v} {name(', '.join(own))}" for v, own in holders.items())),
            (
                "EDGES",
                (f"{n} {a} {b} s={s} w={w:.9g}" for n, ((a, b), s, w) in enumerate(edges, 1)),
            ),
        ):
            yield from (command, *(f"{row}," for row in rows), ";")


def of(result: Result, view: View | None) -> Graph | None:
    """With all its splits. Of a very large one, only the outline is drawn."""
    from stammbaum.figures import network_layout
    from stammbaum.figures.layout import first_view
    from stammbaum.figures.style import Style

    value, view = result.value, view or first_view(result)
    style = Style.checked({**view.style, "least_weight": 0, "lengths": True}, "Figure")
    if isinstance(value, Network):
        drawing, drawn = network_layout.of_medians(value, style), np.arange(len(value.edges))
    else:
        assert isinstance(value, SplitSystem)
        outline = style.model_copy(update={"shape": "outline"})
        try:
            large = len(value.languages) > _MOST_LANGUAGES
            drawing, drawn = network_layout.of_splits(value, view, outline if large else style)
        except StammbaumError:
            drawing, drawn = network_layout.of_splits(value, view, outline)
        if len(drawn) < len(value.weights):
            return None
    drawing = drawing.turned(style.rotate, style.flip)
    ends = np.vstack([drawing.lines.reshape(-1, 2), drawing.tips]) @ (1, 1j)
    vertex, first = _merged(ends, 1e-12 * np.abs(ends).max())
    pairs = np.sort(vertex[: 2 * len(drawing.lines)].reshape(-1, 2), axis=1)
    lines = np.sort(np.unique(pairs @ (len(first), 1), return_index=True)[1])
    splits = drawing.line_split[lines]
    return Graph(
        drawing.languages,
        vertex[-len(drawing.tips) :] + 1,
        np.column_stack([ends.real, ends.imag])[first],
        pairs[lines] + 1,
        drawn[splits] + 1,
        drawing.weights[splits],
    )


def _merged(points: np.ndarray, within: float) -> tuple[Ints, Ints]:
    """A number for each point, shared by those that differ by rounding; and one point of each."""
    numbers = np.zeros(len(points), np.int64)
    for axis in (points.real, points.imag):
        order = np.lexsort((axis, numbers))
        numbers[order] = np.cumsum(
            [0, *(np.diff(axis[order]) > within) | (np.diff(numbers[order]) > 0)]
        )
    return numbers, np.unique(numbers, return_index=True)[1]
