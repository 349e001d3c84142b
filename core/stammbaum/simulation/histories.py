"""Random trees, and contacts between their branches. A tree's lengths are durations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stammbaum.model import node_notes
from stammbaum.model.errors import StammbaumError
from stammbaum.model.tree import Tree


class Contact(NamedTuple):
    #: The nodes below its two branches, and the strength with which each lends to the other.
    branches: tuple[int, int]
    strengths: tuple[float, float]
    time: float


def random_tree(leaves: int, extinction: float, chance: np.random.Generator) -> Tree:
    """Of height 1, by births and deaths at that ratio. Extinct languages count as leaves."""
    while True:
        children: list[list[int]] = [[1, 2], [], []]
        born, ended, living, now = [0.0] * 3, {0: 0.0}, [1, 2], 0.0
        while living:
            now += chance.exponential() / len(living)
            if len(children) == 2 * leaves - 1:
                lengths = (
                    np.array([ended.get(n, now) - start for n, start in enumerate(born)]) / now
                )
                lengths[0] = np.nan
                # Names say nothing of the tree, since some methods break ties by name.
                numbers = iter(chance.permutation(leaves).tolist())
                width = len(str(leaves))
                names = ["" if below else f"L{next(numbers) + 1:0{width}}" for below in children]
                return Tree.from_children(0, children, lengths, names, rooted=True)
            node = living.pop(chance.integers(len(living)))
            ended[node] = now
            if chance.random() * (1 + extinction) < 1:
                children[node] = [len(born), len(born) + 1]
                living += children[node]
                children += [[], []]
                born += [now, now]


def random_contacts(
    tree: Tree, count: int, asymmetry: float, chance: np.random.Generator, at_most: bool = False
) -> list[Contact]:
    """Between branches that coexist and are no sisters. Close relatives meet more often."""
    if not count:
        return []
    ends, parent = tree.depths(), tree.parent
    starts, split = ends[parent], np.zeros((len(ends), len(ends)))
    for node in range(1, len(ends)):
        split[node, :node] = split[:node, node] = split[parent[node], :node]
        split[node, node] = ends[node]
    first, second = np.triu_indices(len(ends), 1)
    t0 = split[first, second]
    t1, t2 = np.fmax(starts[first], starts[second]), np.fmin(ends[first], ends[second])
    possible = np.flatnonzero((first > 0) & (t0 + 1e-12 < t1) & (t1 < t2))
    if at_most and not (count := min(count, len(possible))):
        return []
    if len(possible) < count:
        raise StammbaumError(f"This tree has room for only {len(possible)} contact edges.")
    ratio = (t2 - t0)[possible] / (t1 - t0)[possible]
    found = []
    for place in chance.choice(len(possible), count, False, np.log(ratio) / np.log(ratio).sum()):
        pair = possible[place]
        there, back = chance.beta(10, 20, 2) * (1 + asymmetry * chance.permutation([-1, 1]))
        time = t0[pair] + (t1 - t0)[pair] * ratio[place] ** chance.random()
        found.append(Contact((int(first[pair]), int(second[pair])), (there, back), float(time)))
    return sorted(found, key=lambda contact: contact.time)


def with_contacts(tree: Tree, contacts: Sequence[Contact]) -> Tree:
    """Marked on their branches, as the method `contact` marks them."""
    numbers = [
        [n for n, contact in enumerate(contacts, 1) if node in contact.branches]
        for node in range(len(tree.parent))
    ]
    notes = (f"{node_notes.CONTACT}={node_notes.listed(own)}" if own else "" for own in numbers)
    return replace(tree, annotations=tuple(notes))
