"""Distances, and the trees and networks built from them."""

import numpy as np

from stammbaum.methods.declare import method
from stammbaum.methods.settings import ComparisonSettings, Distance, DistanceSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree

_CODED = ("wordlist", "characters")


def _measure(
    data: Dataset, distance: Distance, settings: ComparisonSettings, run: Run
) -> DistanceMatrix:
    from stammbaum.methods.measure import measure

    return measure(data, distance, settings, run)


def _informative(
    data: Dataset, settings: DistanceSettings, run: Run, least: int, *, additive: bool = False
) -> DistanceMatrix:
    from stammbaum.methods.measure import measure

    matrix = measure(data, settings.distance, settings, run, additive=additive, least=least)
    between = matrix.values[~np.eye(len(matrix.values), dtype=bool)]
    if not between.any():
        advice = " Code more concepts, or use the Levenshtein distance."
        raise StammbaumError(
            "The languages do not differ in these data, so nothing groups them."
            + advice * bool(data.wordlist and run.facts["distance"] != "levenshtein")
        )
    if len(matrix.values) > 3 and np.ptp(between) == 0:
        run.warnings.append("All pairs are equally distant, so any grouping shown is arbitrary.")
    return matrix


@method("default", command="distances", title="Distances", quick=True)
def suitable(data: Dataset, settings: DistanceSettings, run: Run) -> DistanceMatrix:
    """The distance that suits the data."""
    return _measure(data, settings.distance, settings, run)


@method("similarity", command="distances", title="Similarity table", takes=_CODED, quick=True)
def similarity(data: Dataset, settings: DistanceSettings, run: Run) -> DistanceMatrix:
    """The percentage alike, with similar languages side by side, as survey reports print it."""
    from stammbaum.phylo.joining import in_tree_order

    if settings.correction == "log":
        raise StammbaumError("A similarity table is never corrected.")
    matrix = _measure(data, settings.distance, settings, run)
    run.facts["similarity"] = True
    return in_tree_order(matrix, run)


@method(
    "cognate",
    command="distances",
    title="Shared-cognate distances",
    takes=_CODED,
    cites=("Swadesh 1952",),
    quick=True,
)
def cognate(data: Dataset, settings: ComparisonSettings, run: Run) -> DistanceMatrix:
    """The share of meanings that are not cognate, among those coded in both languages."""
    return _measure(data, "cognate", settings, run)


@method("hamming", command="distances", title="Hamming distances", takes=_CODED, quick=True)
def hamming(data: Dataset, settings: ComparisonSettings, run: Run) -> DistanceMatrix:
    """The share of characters that differ. Each cognate set of a wordlist is one character."""
    return _measure(data, "hamming", settings, run)


@method(
    "levenshtein",
    command="distances",
    title="Levenshtein distances",
    takes=("wordlist",),
    cites=("Serva & Petroni 2008",),
    quick=True,
)
def levenshtein(data: Dataset, settings: ComparisonSettings, run: Run) -> DistanceMatrix:
    """How different the words look, sound by sound. It needs no cognate coding."""
    return _measure(data, "levenshtein", settings, run)


@method("nj", command="tree", title="Neighbor joining", cites=("Saitou & Nei 1987",), quick=True)
def nj(data: Dataset, settings: DistanceSettings, run: Run) -> Tree:
    """An unrooted tree that lets languages change at different rates."""
    from stammbaum.phylo.joining import neighbor_joining

    return neighbor_joining(_informative(data, settings, run, 3, additive=True), run)


@method("upgma", command="tree", title="UPGMA", cites=("Sokal & Michener 1958",), quick=True)
def upgma(data: Dataset, settings: DistanceSettings, run: Run) -> Tree:
    """A rooted tree that assumes that all languages change at the same rate."""
    from stammbaum.phylo.joining import upgma

    return upgma(_informative(data, settings, run, 2), run)


@method(
    "neighbornet",
    command="network",
    title="NeighborNet",
    cites=("Bryant & Moulton 2004",),
    quick=True,
)
def neighbornet(data: Dataset, settings: DistanceSettings, run: Run) -> SplitSystem:
    """A split network, which shows conflicting groupings as boxes."""
    from stammbaum.phylo.neighbornet import neighbor_net

    splits = neighbor_net(_informative(data, settings, run, 3), run)
    run.facts.update(splits=len(splits.weights), fit=splits.fit)
    run.sentences.append(f"{len(splits.weights):,} splits, fit {splits.fit:.2%}.")
    return splits
