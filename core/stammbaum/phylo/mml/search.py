"""The cheapest choice of parents in which no language descends from itself."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from stammbaum.kernels.parent_sets import best_order
from stammbaum.model.arrays import Floats, Ints

#: Each node's parents, ascending.
Parents = tuple[tuple[int, ...], ...]
MOST_ENUMERATED, MOST_EXACT = 5, 20


class Costs(NamedTuple):
    """Bits, which are infinite for what is forbidden."""

    #: By child and parent. The diagonal has the cost of a root.
    single: Floats
    #: By child and its two parents.
    double: dict[tuple[int, int, int], float]

    def of(self, child: int, parents: tuple[int, ...]) -> float:
        if len(parents) == 2:
            return self.double.get((child, *parents), math.inf)
        return float(self.single[child, (*parents, child)[0]])

    def total(self, parents: Parents) -> float:
        return sum(self.of(child, own) for child, own in enumerate(parents))

    def unlinked(self, a: int, b: int) -> Costs:
        single = self.single.copy()
        single[a, b] = single[b, a] = math.inf
        double = {
            k: v for k, v in self.double.items() if not (k[0] in (a, b) and a in k and b in k)
        }
        return Costs(single, double)

    def forced(self, parent: int, child: int) -> Costs:
        single = self.single.copy()
        single[child, np.arange(len(single)) != parent] = math.inf
        return Costs(single, {k: v for k, v in self.double.items() if k[0] != child or parent in k})


class Search(NamedTuple):
    best: Callable[[Costs], Parents | None]
    #: The bits that state a graph.
    topology: Callable[[Parents], float]
    is_exact: bool


def arborescence(single: Floats) -> Ints | None:
    """Each node's parent, or itself for a root (Chu & Liu 1965; Edmonds 1967).

    Cycles of cheapest arcs are merged one by one. Each merged node keeps, for every node outside,
    the cheapest way in and the member at which that arrives.
    """
    n = len(single)
    ways = list(np.column_stack([single, single.diagonal()]))
    arrives, group = [np.full(n + 1, node) for node in range(n)], np.arange(n + 1)
    group[n], merged_into, entry = -1, dict[int, int](), dict[int, tuple[int, int, float]]()
    rooted = {-1}
    for start in range(n):
        path = [int(group[start])]
        while (node := path[-1]) not in rooted:
            ways[node][group == node] = math.inf
            source = int(ways[node].argmin())
            if ways[node][source] == math.inf:
                return None
            entry[node] = source, int(arrives[node][source]), ways[node][source]
            if (above := int(group[source])) not in path:
                path.append(above)
                continue
            cycle, new = path[path.index(above) :], len(ways)
            extra = np.array([ways[member] - entry[member][2] for member in cycle])
            ways.append(extra.min(axis=0))
            arrives.append(
                np.array([arrives[m] for m in cycle])[extra.argmin(axis=0), np.arange(n + 1)]
            )
            group[np.isin(group, cycle)] = new
            merged_into |= dict.fromkeys(cycle, new)
            path[-len(cycle) :] = [new]
        rooted.update(path)
    parents, replaced = np.arange(n), set[int]()
    for node in sorted(entry, reverse=True):
        if node not in replaced:
            source, inner, _ = entry[node]
            parents[inner] = inner if source == n else source
            while inner != node:
                replaced.add(inner)
                inner = merged_into[inner]
    return parents


def best_forest(costs: Costs) -> Parents | None:
    found = arborescence(costs.single)
    return None if found is None else tuple((p,) * (p != c) for c, p in enumerate(found.tolist()))


def _charge(n: int, parents: int) -> float:
    return math.log2(3 * math.comb(n - 1, parents))


def _charged(costs: Costs) -> Costs:
    n = len(costs.single)
    single = costs.single + np.where(np.eye(n, dtype=bool), _charge(n, 0), _charge(n, 1))
    return Costs(single, {key: bits + _charge(n, 2) for key, bits in costs.double.items()})


def best_graph(costs: Costs) -> Parents | None:
    single, double = _charged(costs)
    options = [
        (c, single[c, p], (p,) * (p != c)) for c, p in np.argwhere(single < math.inf).tolist()
    ]
    options = sorted(options + [(c, bits, (p, q)) for (c, p, q), bits in double.items()])
    chosen = best_order(
        np.array([sum(1 << p for p in own) for *_, own in options]),
        np.array([bits for _, bits, _ in options]),
        np.searchsorted([child for child, *_ in options], np.arange(len(single) + 1)),
    )
    return None if chosen.min() < 0 else tuple(options[n][2] for n in chosen)


def ancestors(parents: Parents | list[tuple[int, ...]], nodes: tuple[int, ...]) -> set[int]:
    """With the nodes themselves."""
    found, waiting = set(nodes), list(nodes)
    while waiting:
        new = set(parents[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def climbed(costs: Costs) -> Parents | None:
    """The best forest, with second parents added wherever they save bits, the most first."""
    costs = _charged(costs)
    if (forest := best_forest(costs)) is None:
        return None
    parents = list(forest)
    gains = ((bits - costs.of(key[0], forest[key[0]]), key) for key, bits in costs.double.items())
    for _, (child, *own) in sorted(gain for gain in gains if gain[0] < 0):
        if len(parents[child]) < 2 and child not in ancestors(parents, tuple(own)):
            parents[child] = tuple(own)
    return tuple(parents)


def all_graphs(n: int, most: int) -> Iterator[Parents]:
    def extended(earlier: Parents) -> Iterator[Parents]:
        node = len(earlier)
        if node == n:
            yield earlier
            return
        for count in range(most + 1):
            for own in combinations(range(n), count):
                if node not in ancestors([*earlier, *[()] * (n - node)], own):
                    yield from extended((*earlier, own))

    return extended(())


@cache
def shape_bits(n: int, most: int) -> dict[Parents, float]:
    """The published prior: one of the shapes, and then one of that shape's labellings."""
    shapes, seen = list[set[Parents]](), set[Parents]()
    for graph in all_graphs(n, most):
        if graph not in seen:
            shapes.append(
                {
                    tuple(tuple(sorted(map(order.index, graph[old]))) for old in order)
                    for order in permutations(range(n))
                }
            )
            seen |= shapes[-1]
    return {graph: math.log2(len(shapes) * len(same)) for same in shapes for graph in sorted(same)}


def search_for(n: int, most: int, by_shape: bool) -> Search:
    if by_shape:
        graphs = shape_bits(n, most)

        def enumerated(costs: Costs) -> Parents | None:
            bits = {
                key: costs.of(*key) for key in product(range(n), {o for g in graphs for o in g})
            }
            totals = (
                (round(sum(map(bits.__getitem__, enumerate(g))) + own, 6), g)
                for g, own in graphs.items()
            )
            total, best = min(totals)
            return best if total < math.inf else None

        return Search(enumerated, graphs.__getitem__, True)
    if most == 1:
        return Search(best_forest, lambda _: (n - 1) * math.log2(n + 1), True)
    return Search(
        best_graph if n <= MOST_EXACT else climbed,
        lambda parents: sum(_charge(n, len(own)) for own in parents),
        n <= MOST_EXACT,
    )
