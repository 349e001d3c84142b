"""Two-level Infomap (Rosvall & Bergstrom 2008) on a small undirected graph."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.alignment import next_random
from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints


@kernel
def _plogp(p: float) -> float:
    return p * np.log2(p) if p > 1e-12 else 0.0


@kernel
def _module_cost(visits: float, exits: float) -> float:
    return _plogp(visits + exits) - 2 * _plogp(exits)


@kernel
def _move_groups(flow: Floats, group: Ints, module: Ints, state: int) -> float:
    """Move groups of nodes between modules while that shortens the code; return its length."""
    n = len(flow)
    between, size, home = np.zeros((n, n)), np.zeros(n), np.zeros(n, np.int64)
    visits, exits, links, order = np.zeros(n), np.zeros(n), np.zeros(n), np.arange(n)
    leaving = 0.0
    for i in range(n):
        home[group[i]] = module[i]
        state = next_random(state)
        order[i], order[state % (i + 1)] = order[state % (i + 1)], order[i]
        for j in range(n):
            size[group[i]] += flow[i, j]
            visits[module[i]] += flow[i, j]
            between[group[i], group[j]] += flow[i, j] * (group[i] != group[j])
            exits[module[i]] += flow[i, j] * (module[i] != module[j])
            leaving += flow[i, j] * (module[i] != module[j])
    moved = True
    while moved:
        moved = False
        for g in order:
            if not size[g]:
                continue
            old, out = home[g], 0.0
            links[:] = 0.0
            for h in range(n):
                links[home[h]] += between[g, h]
                out += between[g, h]
            left_behind = exits[old] - out + 2 * links[old]
            gain = _module_cost(visits[old] - size[g], left_behind) - _module_cost(
                visits[old], exits[old]
            )
            best, target, spare = -1e-10, old, True
            for m in range(n):
                empty = visits[m] < 1e-12
                if m != old and (links[m] > 0 or (empty and spare)):
                    spare = spare and not empty
                    joined = exits[m] + out - 2 * links[m]
                    change = (
                        gain
                        + _module_cost(visits[m] + size[g], joined)
                        - _module_cost(visits[m], exits[m])
                    )
                    change += _plogp(leaving + 2 * links[old] - 2 * links[m]) - _plogp(leaving)
                    if change < best:
                        best, target = change, m
            if target != old:
                leaving += 2 * links[old] - 2 * links[target]
                exits[old], exits[target] = left_behind, exits[target] + out - 2 * links[target]
                visits[old], visits[target] = visits[old] - size[g], visits[target] + size[g]
                home[g], moved = target, True
    length = _plogp(leaving)
    for i in range(n):
        module[i] = home[group[i]]
        length += _module_cost(visits[i], exits[i])
    return length


@kernel
def infomap(flow: Floats, trials: int, seed: int) -> Ints:
    """Each node's module. `flow` is the adjacency matrix divided by its sum."""
    n = len(flow)
    best, shortest, state = np.arange(n), np.inf, seed
    for _ in range(trials):
        module, length = np.arange(n), np.inf
        while True:
            state = next_random(state + 1)
            _move_groups(flow, np.arange(n), module, state)
            now = _move_groups(flow, module.copy(), module, next_random(state))
            if now > length - 1e-10:
                break
            length = now
        if length < shortest - 1e-10:
            best, shortest = module, length
    return best
