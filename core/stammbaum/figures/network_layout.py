"""Split networks and median networks as drawings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stammbaum.figures.drawing import Drawing, Key
from stammbaum.figures.split_graph import arc_angles, convex_hull, equal_angle
from stammbaum.figures.style import Style
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.errors import counted
from stammbaum.model.network import Network
from stammbaum.model.result import View
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.phylo.scaling import least_stress

_BOXES = "Boxes show conflicting signal. Inner points are not ancestors."


def of_splits(splits: SplitSystem, view: View, style: Style) -> tuple[Drawing, Ints]:
    """Also returns the place in `splits` of each split that is drawn."""
    order = _turned_like(splits.languages, view.order)
    names, sides = tuple(splits.languages[n] for n in order), splits.sides[:, order]
    sides, note = sides ^ sides[:, :1], ""
    kept = (splits.weights >= style.least_weight) | np.isin(sides.sum(axis=1), (1, len(names) - 1))
    circular, arcs = splits.arcs(order)
    arcs, circular = arcs[kept[circular]], circular[kept[circular]]
    weights = splits.weights if style.lengths else np.ones(len(kept))
    turns, drawn = _turns(names, sides, view.turned), np.flatnonzero(kept)
    if style.shape == "outline" or (len(circular) == len(drawn) and style.shape != "convex-hull"):
        if missed := len(drawn) - len(circular):
            note = f" The outline lacks {counted(missed, 'split')} that fit no circle."
        drawn = circular
        drawing = equal_angle(names, arcs, weights[drawn], turns[drawn], style.shape != "outline")
    else:
        count = 0 if style.shape == "convex-hull" else len(circular)
        flat = np.searchsorted(drawn, circular[:count]), arcs[:count]
        drawing = convex_hull(names, sides[drawn], weights[drawn], turns[drawn], flat)
    if not kept.all():
        note += f" Splits lighter than {style.least_weight:.3g} are left out."
    support = np.full(len(kept), np.nan) if splits.support is None else splits.support
    return replace(
        drawing, support=support[drawn], to_scale=style.lengths, footnote=_BOXES + note
    ), drawn


def _turns(languages: tuple[str, ...], sides: Bools, turned: Sequence[Sequence[Any]]) -> Floats:
    turns = np.zeros(len(sides))
    for members, degrees in turned:
        side = np.isin(languages, members)
        turns[(sides == side ^ side[0]).all(axis=1)] = np.radians(degrees)
    return turns


def _turned_like(cycle: tuple[str, ...], like: tuple[str, ...]) -> Ints:
    """The rotation or mirror image of `cycle` that moves the languages least."""
    was = {name: np.exp(2j * np.pi * place / len(like)) for place, name in enumerate(like)}
    old, n = np.array([was.get(name, 0) for name in cycle], complex), len(cycle)
    turn = np.exp(-2j * np.pi * np.arange(n) / n)
    order = max(np.arange(n), np.arange(n)[::-1], key=lambda order: abs(old[order] @ turn))
    return np.roll(order, round(np.angle(old[order] @ turn) * n / (2 * np.pi)))


def lying_flat(splits: SplitSystem) -> tuple[str, ...]:
    """The order that puts the network's long axis across the page."""
    n = len(splits.languages)
    drawn, arcs = splits.arcs(np.arange(n))
    steps = splits.weights[drawn] * np.exp(1j * arc_angles(arcs, n))
    tips = steps @ (splits.sides[drawn] ^ splits.sides[drawn, :1])
    shift = round(np.angle(np.square(tips - tips.mean()).sum()) * n / (4 * np.pi)) % n
    return splits.languages[shift:] + splits.languages[:shift]


def of_medians(network: Network, style: Style) -> Drawing:
    """An edge's split parts the languages by which of its ends they are nearer to."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(*network.edges.T.tolist(), network.lengths, strict=True))
    paths = nx.floyd_warshall_numpy(graph, range(network.size))
    drawn = paths if style.lengths else nx.floyd_warshall_numpy(graph, range(network.size), None)
    points = least_stress(drawn, 1 / np.square(drawn + np.eye(len(drawn))), Run())
    lines, numbers = points[network.edges].reshape(-1, 4), np.arange(len(network.edges))
    z = points @ (1, 1j)
    away = [sum(np.exp(1j * np.angle(z[n] - z[list(graph[n])]))) for n in network.node_of.tolist()]
    first, second = (paths[end][:, network.node_of] for end in network.edges.T)
    medians = np.delete(points, network.node_of, axis=0)
    return Drawing(
        network.languages,
        points[network.node_of],
        np.angle(away),
        sides=first < second,
        weights=network.lengths,
        support=np.full(len(lines), np.nan),
        lines=lines,
        line_split=numbers,
        outline=lines,
        outline_split=numbers,
        to_scale=False,
        footnote="Numbers count changes. Medians show conflicting signal, and are not ancestors.",
        remarks={n: f"{length:g}" for n, length in enumerate(network.lengths) if style.support},
        dots=dict.fromkeys(network.languages, "line"),
        points=medians,
        legend=(Key("dot", "Median", "faint"),) * bool(len(medians)),
    )
