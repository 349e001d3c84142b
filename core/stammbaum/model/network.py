"""A graph whose nodes are languages, attested or not."""

from __future__ import annotations

from dataclasses import dataclass

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays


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
