"""A summary tree, together with the Bayesian sample behind it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.errors import counted
from stammbaum.model.tree import Tree


def tree_of(parents: Ints, lengths: Floats, languages: Sequence[str], rooted: bool) -> Tree:
    """From a binary tree with its leaves first. An unrooted one has its root beside a leaf."""
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for node, above in enumerate(parents.tolist()):
        children[above].append(node)
    (root,), lengths = children[-1], lengths.astype(float)
    if not rooted:
        leaf, root = children[root]
        children[root].append(leaf)
        lengths[leaf] = lengths[root]
    lengths[root] = np.nan
    labels = (*languages, *[""] * (len(parents) - len(languages)))
    return Tree.from_children(root, children, lengths, labels, rooted=rooted)


def interval(values: Floats) -> dict[str, float]:
    """The median, and the shortest interval that holds 95%."""
    ordered, inside = np.sort(values), int(np.ceil(0.95 * len(values))) - 1
    start = int((ordered[inside:] - ordered[: len(values) - inside]).argmin())
    return {
        "median": float(np.median(values)),
        "low": float(ordered[start]),
        "high": float(ordered[start + inside]),
    }


class Live(NamedTuple):
    """A run as it stands."""

    columns: tuple[str, ...]
    #: Runs by some of the samples by `columns`, of which the first is the sweep.
    log: Floats
    burn_in: int
    words: str
    seconds_left: float | None

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return "too early to tell the time left"
        minutes = round(self.seconds_left / 60)
        span = counted(round(minutes / 60), "hour") if minutes > 100 else counted(minutes, "minute")
        return f"about {span} left" if minutes else "less than a minute left"


@dataclass(frozen=True, eq=False, kw_only=True)
class Posterior(Tree):
    leaf_names: tuple[str, ...]
    #: Runs by samples by nodes, as `tree_of` takes them. Sizes are ages if rooted, or else lengths.
    parents: Ints
    sizes: Floats
    #: Runs by samples by `columns`.
    log: Floats
    columns: tuple[str, ...]
    #: How many samples at the start of each run do not count.
    burn_in: int

    def sampled(self, run: int, place: int) -> Tree:
        parents, sizes = self.parents[run, place], self.sizes[run, place]
        lengths = np.append(sizes, 0)[parents] - sizes if self.rooted else sizes
        return tree_of(parents, lengths, self.leaf_names, self.rooted)

    def kept(self, array: Any) -> Any:
        """The samples that count, of all runs."""
        return array[:, self.burn_in :].reshape(-1, array.shape[2])

    def some_trees(self, most: int) -> list[Tree]:
        runs, each = self.parents.shape[0], self.parents.shape[1] - self.burn_in
        places = np.unique(np.linspace(0, runs * each - 1, most).astype(int)).tolist()
        return [self.sampled(n // each, self.burn_in + n % each) for n in places]

    def group(self, languages: Collection[str]) -> dict[str, Any]:
        """How probable it is that they form a group, and how old their last common ancestor is."""
        chosen = np.array([name in languages for name in self.leaf_names])
        counts = sums_below(
            self.kept(self.parents),
            np.column_stack([chosen, np.ones_like(chosen)]).astype(np.int32),
        )
        inside, leaves, size = counts[..., 0], counts[..., 1], chosen.sum()
        exact = (inside == size) & (leaves == size)
        if not self.rooted:
            exact |= (inside == 0) & (leaves == len(chosen) - size)
        found: dict[str, Any] = {"probability": float(exact.any(axis=1).mean())}
        if self.rooted:
            found["age"] = interval(
                np.where(inside == size, self.kept(self.sizes), np.inf).min(axis=1)
            )
        return found


def sums_below(parents: Ints, values: Any) -> Any:
    """For many trees at once: at each node, the sum of its leaves' values."""
    (trees, nodes), rows = parents.shape, np.arange(len(parents))
    parents = np.column_stack([parents, np.full(trees, nodes)])
    depth, above = (parents != nodes).astype(np.int64), parents
    for _ in range(nodes.bit_length()):
        depth, above = (
            depth + np.take_along_axis(depth, above, 1),
            np.take_along_axis(above, above, 1),
        )
    sums = np.zeros((trees, nodes + 1, *values.shape[1:]), values.dtype)
    sums[:, : len(values)] = values
    for node in np.argsort(-depth[:, :-1], axis=1).T:
        sums[rows, parents[rows, node]] += sums[rows, node]
    return sums[:, :-1]


def clades_of(parents: Ints) -> list[int]:
    """For each node of one tree, as `tree_of` takes it, a bit for each leaf below."""
    bits = np.array([1 << leaf for leaf in range((len(parents) + 1) // 2)], object)
    return list(sums_below(parents[None], bits)[0])
