"""The likelihood of a tree (Felsenstein 1981), computing only what differs from the last one.

Each node has two places for its rows, stamped with all that they depend on. One belongs to the
tree that was last kept, so a rejected change costs nothing to undo.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.lanes import WIDTH
from stammbaum.kernels.messages import Ids, Rows, classify, join, join_binary
from stammbaum.kernels.shapes import LEFT, LENGTH, RIGHT, State, Words, descend
from stammbaum.kernels.totals import Totals, add_up, add_up_directly
from stammbaum.kernels.transitions import DOLLO, RATE, SHAPE, gamma_rates, transitions
from stammbaum.model.arrays import Floats, Ints

_CLASSES, _ROWS = range(2)


class Engine(NamedTuple):
    rows: Rows
    totals: Totals
    #: By place, each pattern's row; then each leaf's code for it, and the code for ‘missing’.
    classes: Ids
    #: By place, the first pattern of each row, and the number of rows.
    first: Ids
    counts: Ints
    table: NDArray[np.int32]
    #: Where each place's rows start; last, those of the codes.
    starts: Ints
    #: For classes and for rows: each place's stamp, and each node's place as kept and as last used.
    stamps: Words
    kept: Ints
    used: Ints
    #: The tree as it is evaluated.
    link: Ints
    length: Floats
    order: Ints
    leaves: Ints
    rates: Floats
    #: The log-likelihood at each place that was a root, and last the shape that `rates` are for.
    known: Floats


@inner_kernel
def mixed(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inner_kernel
def _centre(state: State, engine: Engine) -> int:
    """Every model is reversible, so the root can go to the middle, where paths are short."""
    link, length, order, leaves = engine.link, engine.length, engine.order, engine.leaves
    root = state.link[LEFT, -1]
    for place in range(descend(state.link, root, order) - 1, -1, -1):
        node = order[place]
        left, right = state.link[LEFT, node], state.link[RIGHT, node]
        link[LEFT, node], link[RIGHT, node], length[node] = left, right, state.real[LENGTH, node]
        leaves[node] = 1 if left < 0 else leaves[left] + leaves[right]
    heavy, light = link[LEFT, root], link[RIGHT, root]
    heavy, light = (heavy, light) if leaves[heavy] > leaves[light] else (light, heavy)
    while link[LEFT, heavy] >= 0:
        side = LEFT if leaves[link[LEFT, heavy]] > leaves[link[RIGHT, heavy]] else RIGHT
        below = link[side, heavy]
        if leaves[below] <= leaves[root] - leaves[heavy]:
            break
        length[light] += length[heavy]
        link[side, heavy], length[heavy] = light, 0.0
        heavy, light = below, heavy
    link[LEFT, root], link[RIGHT, root], length[root] = heavy, light, math.inf
    return descend(link, root, order)


@inner_kernel
def _is_stale(engine: Engine, what: int, node: int, stamp: np.uint64) -> bool:
    place = engine.kept[what, node]
    place ^= engine.stamps[what, place] != stamp
    stale = engine.stamps[what, place] != stamp
    engine.used[what, node], engine.stamps[what, place] = place, stamp
    return bool(stale)


@inner_kernel
def log_likelihood(state: State, engine: Engine) -> float:
    rows, stamps, used, classes = engine.rows, engine.stamps, engine.used, engine.classes
    if engine.known[-1] != state.theta[SHAPE]:
        engine.known[-1] = state.theta[SHAPE]
        gamma_rates(math.exp(state.theta[SHAPE]), engine.totals.categories, engine.rates)
    model, count = np.uint64(1), _centre(state, engine)
    for place in range(RATE):
        model = mixed(model + np.float64(state.theta[place]).view(np.uint64))
    for place in range(count - 1, -1, -1):
        node = engine.order[place]
        left, right = engine.link[LEFT, node], engine.link[RIGHT, node]
        if left < 0:
            group, below = mixed(np.uint64(node + 1)), model + np.uint64(node)
            of_a, of_b, a, b = 2 * count + node, len(classes) - 1, 2 * count, 2 * count
        else:
            of_a, of_b, a, b = (
                used[_CLASSES, left],
                used[_CLASSES, right],
                used[_ROWS, left],
                used[_ROWS, right],
            )
            group = stamps[_CLASSES, of_a] + stamps[_CLASSES, of_b]
            below = stamps[_ROWS, a] + stamps[_ROWS, b]
        if _is_stale(engine, _CLASSES, node, group):
            own = used[_CLASSES, node]
            engine.counts[own] = classify(
                classes[of_a], classes[of_b], classes[own], engine.first[own], engine.table
            )
        length = engine.length[node]
        stamp = mixed(mixed(below) + np.float64(length).view(np.uint64))
        if not _is_stale(engine, _ROWS, node, stamp):
            continue
        size = engine.counts[used[_CLASSES, node]]
        direct = place == 0 and engine.totals.direct
        first = engine.first[used[_CLASSES, node]][: rows.dummies if direct else size]
        for part in range(len(engine.rates) // WIDTH):
            transitions(
                rows.kind,
                rows.states,
                state.theta,
                length,
                engine.rates[part * WIDTH :],
                rows.matrix,
            )
            out, at_a, at_b = (
                engine.starts[used[_ROWS, node]] + part * size,
                engine.starts[a],
                engine.starts[b],
            )
            if left >= 0:
                at_a, at_b = at_a + part * engine.counts[of_a], at_b + part * engine.counts[of_b]
            if rows.kind <= DOLLO:
                join_binary(rows, out, at_a, at_b, classes[of_a], classes[of_b], first)
            else:
                join(rows, out, at_a, at_b, classes[of_a], classes[of_b], first)
        if place == 0:
            root = engine.starts[used[_ROWS, node]]
            engine.known[used[_ROWS, node]] = (
                add_up_directly(
                    rows,
                    root,
                    engine.starts[a],
                    engine.starts[b],
                    classes[of_a],
                    classes[of_b],
                    engine.totals,
                )
                if direct
                else add_up(rows, root, engine.totals)
            )
    return float(engine.known[used[_ROWS, engine.order[0]]])


@inner_kernel
def keep(engine: Engine) -> None:
    """The tree that was evaluated last is the one that later changes start from."""
    for what in range(2):
        for node in range(engine.kept.shape[1]):
            engine.kept[what, node] = engine.used[what, node]
