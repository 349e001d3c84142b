"""Trees as arrays. Nothing here recurses, so a ladder of any depth is safe."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class Tree(ReadOnlyArrays):
    """Nodes are in preorder, so node 0 is the root and each clade's leaves are consecutive."""

    parent: Ints
    #: Length and support belong to the branch above a node, and are NaN where not given.
    length: Floats
    support: Floats
    labels: tuple[str, ...]
    #: Each node's `[&key=value,...]` comment without its brackets, as another program wrote it.
    annotations: tuple[str, ...]
    rooted: bool = True
    name: str = ""

    @classmethod
    def from_children(
        cls,
        root: int,
        children: Sequence[Sequence[int]],
        length: Floats,
        labels: Sequence[str],
        *,
        rooted: bool,
        support: Floats | None = None,
        annotations: Sequence[str] | None = None,
        name: str = "",
    ) -> Tree:
        """Build from nodes numbered in any way; those not below `root` are dropped."""
        nodes: list[int] = []
        parent: list[int] = []
        stack = [(root, -1)]
        while stack:
            node, above = stack.pop()
            stack.extend((child, len(nodes)) for child in reversed(children[node]))
            nodes.append(node)
            parent.append(above)
        return cls(
            np.array(parent),
            length[nodes],
            np.full(len(nodes), np.nan) if support is None else support[nodes],
            tuple(labels[node] for node in nodes),
            tuple(annotations[node] if annotations else "" for node in nodes),
            rooted,
            name,
        )

    def __repr__(self) -> str:
        return f"<Tree: {len(self.languages)} languages>"

    @property
    def trees(self) -> tuple[Tree]:
        """So that one tree can stand where a sample can."""
        return (self,)

    def ancestor_of(self, languages: Collection[str]) -> int:
        marked = np.cumsum([0, *(name in languages for name in self.languages)])[self.spans]
        return int(np.flatnonzero(marked[:, 1] - marked[:, 0] == marked[0, 1])[-1])

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.labels]
        for node, above in enumerate(self.parent.tolist()[1:], 1):
            children[above].append(node)
        return children

    @cached_property
    def leaves(self) -> Ints:
        return np.flatnonzero(np.bincount(self.parent[1:], minlength=len(self.parent)) == 0)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.labels[leaf] for leaf in self.leaves)

    @cached_property
    def spans(self) -> Ints:
        """For each node, its leaves as `languages[start:stop]`."""
        start = np.searchsorted(self.leaves, np.arange(len(self.parent)))
        stop = (start + 1).tolist()
        parent = self.parent.tolist()
        for node in range(len(parent) - 1, 0, -1):
            stop[parent[node]] = max(stop[parent[node]], stop[node])
        return np.column_stack([start, stop])

    @property
    def has_lengths(self) -> bool:
        return bool((self.length[1:] > 0).any())

    def drawn_lengths(self) -> Floats:
        """Negative lengths are drawn as zero, and a tree without lengths has branches of 1."""
        lengths = np.fmax(self.length, 0.0) if self.has_lengths else np.ones(len(self.length))
        lengths[0] = 0.0
        return lengths

    def depths(self) -> Floats:
        """Each node's drawn distance from the root."""
        depths = self.drawn_lengths().tolist()
        for node, above in enumerate(self.parent.tolist()[1:], 1):
            depths[node] += depths[above]
        return np.array(depths)


@dataclass(frozen=True, eq=False)
class TreeSample:
    """Several trees from one file, such as a posterior sample."""

    trees: tuple[Tree, ...]

    def __repr__(self) -> str:
        return f"<TreeSample: {len(self.trees)} trees>"

    @property
    def rooted(self) -> bool:
        return self.trees[0].rooted

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for tree in self.trees for name in tree.languages))
