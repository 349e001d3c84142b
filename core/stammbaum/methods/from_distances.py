"""Distances, and the trees built from them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from stammbaum.methods.declare import method
from stammbaum.methods.settings import CODED, ComparisonSettings, DistanceSettings, TreeSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree

if TYPE_CHECKING:
    from stammbaum.methods.measure import Measured


def _measure(
    data: Dataset, distance: str, settings: ComparisonSettings, run: Run, **needs: Any
) -> Measured:
    from stammbaum.methods.measure import measure

    return measure(data, distance, settings, run, **needs)


@method("default", command="distances", title="Distances", quick=True)
def suitable(data: Dataset, settings: DistanceSettings, run: Run) -> DistanceMatrix:
    """The distance that suits the data."""
    return _measure(data, settings.distance, settings, run).matrix


@method("similarity", command="distances", title="Similarity table", takes=CODED, quick=True)
def similarity(data: Dataset, settings: DistanceSettings, run: Run) -> DistanceMatrix:
    """The percentage alike, with similar languages side by side, as survey reports print it."""
    from stammbaum.phylo.joining import in_tree_order

    if settings.correction == "log" or settings.distance == "logdet":
        raise StammbaumError("A similarity table is never corrected.")
    run.facts["similarity"] = True
    return in_tree_order(_measure(data, settings.distance, settings, run).matrix, run)


def _declare(name: str, title: str, takes: tuple[str, ...], about: str, *cites: str) -> None:
    def one_kind(data: Dataset, settings: ComparisonSettings, run: Run) -> DistanceMatrix:
        return _measure(data, name, settings, run).matrix

    one_kind.__doc__ = about
    method(name, command="distances", title=title, takes=takes, cites=cites, quick=name != "ldnd")(
        one_kind
    )


_declare(
    "cognate",
    "Shared-cognate distances",
    CODED,
    "The share of meanings that are not cognate, among those coded in both languages.",
    "Swadesh 1952",
)
_declare(
    "hamming",
    "Hamming distances",
    CODED,
    "The share of characters that differ. Each cognate set of a wordlist is one character.",
)
_declare(
    "logdet",
    "Log-det distances",
    CODED,
    "For presence and absence. It adds up along branches even where gains and losses are uneven.",
    "Steel 1994",
    "Lake 1994",
)
_declare(
    "levenshtein",
    "Levenshtein distances",
    ("wordlist",),
    "LDN: how different the words look, sound by sound. It needs no cognate coding.",
    "Serva & Petroni 2008",
)
_declare(
    "ldnd",
    "LDND distances",
    ("wordlist",),
    "LDN, divided by that between words of different meanings, which discounts chance likeness.",
    "Wichmann et al. 2010",
)


class JoiningSettings(TreeSettings, DistanceSettings):
    pass


def _joined(data: Dataset, settings: JoiningSettings, run: Run, *, neighbors: bool) -> Tree:
    from stammbaum.methods.finishing import finished
    from stammbaum.phylo.joining import neighbor_joining, upgma

    join = neighbor_joining if neighbors else upgma
    found = _measure(
        data,
        settings.distance,
        settings,
        run,
        additive=neighbors,
        least=2 + neighbors,
        informative=True,
    )
    tree = join(found.matrix, run)
    replicates = found.resampled(lambda matrix: join(matrix, run.quiet()), settings.bootstrap, run)
    return finished(tree, replicates, data, settings, run)


@method("nj", command="tree", title="Neighbor joining", cites=("Saitou & Nei 1987",), quick=True)
def nj(data: Dataset, settings: JoiningSettings, run: Run) -> Tree:
    """An unrooted tree that lets languages change at different rates."""
    return _joined(data, settings, run, neighbors=True)


@method("upgma", command="tree", title="UPGMA", cites=("Sokal & Michener 1958",), quick=True)
def upgma(data: Dataset, settings: JoiningSettings, run: Run) -> Tree:
    """A rooted tree that assumes that all languages change at the same rate."""
    return _joined(data, settings, run, neighbors=False)
