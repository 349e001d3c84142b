"""Languages that are each other's parents, one to a row and indented by generation."""

from __future__ import annotations

from itertools import pairwise

import networkx as nx
import numpy as np

from stammbaum.figures.drawing import Column, Drawing, Key
from stammbaum.model.network import Descent

WARNING = "An arc between attested languages shows relatedness, not descent."
# With more generations, the arcs are too short for their numbers.
_LABELLED_DEPTH = 5


def of_descent(value: Descent) -> Drawing:
    edges, main = value.edges.tolist(), dict[int, int]()
    for edge, (_, child) in enumerate(edges):
        main.setdefault(child, edge)
    graph = nx.DiGraph(edges[edge] for edge in main.values())
    graph.add_edges_from((-1, node) for node in range(value.size) if node not in main)
    sizes, depth = (
        {n: len(nx.descendants(graph, n)) for n in graph},
        nx.shortest_path_length(graph, -1),
    )
    order = list(
        nx.dfs_preorder_nodes(graph, -1, sort_neighbors=lambda n: sorted(n, key=sizes.__getitem__))
    )[1:]
    at = {node: (depth[node] - 1.0, float(row)) for row, node in enumerate(order)}
    deepest, lanes = max(max(depth.values()) - 1, 1), list[list[tuple[float, float]]]()
    arriving, others = [], []
    for edge, (parent, child) in enumerate(edges):
        (x1, y1), (x2, y2) = at[parent], at[child]
        if main[child] == edge:
            arriving.append((x1, y2, x2, y2))
            others.append((edge, x1, y1, x1, y2))
            continue
        # A second parent's arc goes round by a lane on the left, where no name is.
        span = min(y1, y2), max(y1, y2)
        free = [lane for lane in lanes if all(span[0] > b or span[1] < a for a, b in lane)]
        lanes += [] if free else [[]]
        lane = free[0] if free else lanes[-1]
        lane.append(span)
        x, step = -deepest * 0.02 * (2 + lanes.index(lane)), 0.035 * deepest
        path = [
            (x1, y1),
            (x1 - step, y1 + 0.3),
            (x, y1 + 0.3),
            (x, y2 + 0.45),
            (x2 - step, y2 + 0.45),
        ]
        arriving.append((*path[-1], x2, y2))
        others += [(edge, *a, *b) for a, b in pairwise(path)]
    lines = np.array([*arriving, *(line[1:] for line in others)]).reshape(-1, 4)
    splits = np.array([*range(len(edges)), *(line[0] for line in others)], np.int64)
    is_second = ~np.isin(np.arange(len(edges)), list(main.values()))
    deep = deepest > (_LABELLED_DEPTH // 2 if lanes else _LABELLED_DEPTH)
    used = 4 if value.operations[:, 2:].any() else 2
    texts = ["/".join(f"{100 * p:.0f}" for p in row[:used]) for row in value.operations]
    names, pen = tuple(value.names[node] for node in order), Key("dashes", "Second parent", 1, 1.3)
    keys = [
        Key("title", "Percent " + "/".join(("copy", "change", "insert", "delete")[:used]) + ".")
    ]
    keys += [Key("title", "An arc without an arrow has no clear direction.")] * bool(
        value.tied.any()
    )
    return Drawing(
        names,
        np.array([at[node] for node in order]),
        None,
        sides=value.edges[:, 1:] == np.array(order),
        weights=value.lengths,
        support=np.full(len(edges), np.nan),
        lines=lines,
        line_split=splits,
        arrows=lines[: len(edges)][~value.tied],
        to_scale=False,
        stamp=WARNING,
        tones=is_second[splits] - 1,
        pens=(pen,),
        remarks={e: texts[e] for e in main.values() if not deep},
        dots={name: "line" if name in value.languages else "paper" for name in names},
        columns=_columns(value, is_second, texts, deep),
        legend=(*[pen] * bool(lanes), *keys * bool(edges)),
    )


def _columns(
    value: Descent, is_second: np.ndarray, texts: list[str], deep: bool
) -> tuple[Column, ...]:
    def column(heading: str, second: bool, cells: list[str]) -> Column:
        rows = np.flatnonzero(is_second == second)
        return Column(heading, {value.names[value.edges[e, 1]]: (cells[e], None) for e in rows})

    bits = [f"{support:,.0f}" if support < np.inf else "" for support in value.lengths]
    found = (
        *[column("Edits", False, texts)] * deep,
        column("Bits", False, bits),
        column("Also from", True, [value.names[parent] for parent in value.edges[:, 0]]),
        column("Words", True, [f"{share:.0%}" for share in value.shares]),
        column("Edits", True, texts),
        column("Bits", True, bits),
    )
    return tuple(one for one in found if any(text for text, _ in one.cells.values()))
