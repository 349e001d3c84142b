"""A computed or imported value, with all that is needed to repeat and describe it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.network import Network
from stammbaum.model.points import Points
from stammbaum.model.splits import SplitSystem
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.model.version import VERSION

Drawable = Tree | TreeSample | SplitSystem | Network | Points
Value = Drawable | DistanceMatrix | Suggestions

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
        return isinstance(self.value, Drawable)

    def __repr__(self) -> str:
        return f"<Result: {self.title}, {self.value!r}>"


class View(NamedTuple):
    """How a result is drawn. It names languages, so it outlives recomputation."""

    id: int = 0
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
    #: The settings of `figures.style.Style` that differ from their defaults.
    style: Mapping[str, Any] = {}
    #: Rows of a name and how far right and down of its tip it was put by hand, in lines of text.
    placed: tuple[Sequence[Any], ...] = ()
    #: Rows of a split's languages and the degrees by which it was turned by hand.
    turned: tuple[Sequence[Any], ...] = ()

    def styled(self, **changes: Any) -> View:
        return self._replace(style={**self.style, **changes})


def imported_trees(trees: Sequence[Tree]) -> Result:
    if len(trees) == 1:
        return Result(trees[0], "Imported tree")
    return Result(TreeSample(tuple(trees)), "Imported trees")
