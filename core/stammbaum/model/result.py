"""A computed or imported value, with all that is needed to repeat and describe it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.splits import SplitSystem
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.model.version import VERSION

Value = DistanceMatrix | Tree | TreeSample | SplitSystem | Suggestions

IMPORTED, EDITED = "imported", "edited"


@dataclass(frozen=True, eq=False)
class Result:
    value: Value
    title: str
    method: str = IMPORTED
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    #: Fingerprints of the aspects of the data that the method read.
    inputs: Mapping[str, int] = field(default_factory=dict)
    #: Plain sentences: which distance, and how many meanings it rests on.
    summary: str = ""
    warnings: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    version: str = VERSION
    id: int = 0

    @property
    def is_drawable(self) -> bool:
        return isinstance(self.value, Tree | TreeSample | SplitSystem)

    def __repr__(self) -> str:
        return f"<Result: {self.title}, {self.value!r}>"


class View(NamedTuple):
    """How a result is drawn. It names languages, so it outlives recomputation."""

    id: int = 0
    unrooted: bool = False
    #: The languages on one side of the root. Empty means the tree's own root, or its midpoint.
    outgroup: tuple[str, ...] = ()
    #: The order to keep, as far as the tree or network allows. Empty means ladderised.
    order: tuple[str, ...] = ()
    #: Which tree of a sample.
    tree: int = 0
    #: Where a layer of suggestions is cut, if not at its own threshold.
    threshold: float | None = None
    #: `midpoint` or `mad`, in place of an outgroup.
    root: str = ""
    #: Whether a posterior's sampled trees are drawn behind its summary.
    overlay: bool = False


def imported_trees(trees: Sequence[Tree]) -> Result:
    if len(trees) == 1:
        return Result(trees[0], "Imported tree")
    return Result(TreeSample(tuple(trees)), "Imported trees")
