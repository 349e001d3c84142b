"""A graph whose nodes are languages, attested or not."""

from __future__ import annotations

from dataclasses import dataclass

from stammbaum.model.arrays import Bools, Floats, Ints, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class Network(ReadOnlyArrays):
    languages: tuple[str, ...]
    #: Each language's node. Identical languages may share one, and some nodes have none.
    node_of: Ints
    size: int
    #: Rows of two nodes.
    edges: Ints
    lengths: Floats

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.size} nodes, {len(self.edges)} edges>"


@dataclass(frozen=True, eq=False, kw_only=True)
class Descent(Network):
    """Edges run from parent to child, and a child's main parent comes first.

    The languages are the first nodes. An edge's length is its support in bits.
    """

    names: tuple[str, ...]
    #: For each edge: whether the reverse is about as good; the share of the child's words that it
    #: explains; and its chances to copy, change, insert and delete.
    tied: Bools
    shares: Floats
    operations: Floats

    def parents(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = [()] * self.size
        for parent, child in self.edges.tolist():
            found[child] += (parent,)
        return found
