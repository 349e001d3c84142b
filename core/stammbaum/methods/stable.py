"""The stability of a project's own meanings and characters."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from stammbaum.model.arrays import Floats
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset, Place
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.fingerprint import GROUPS
from stammbaum.model.run import Run
from stammbaum.phylo import distances, recoding
from stammbaum.phylo.coding import settled
from stammbaum.phylo.joining import upgma
from stammbaum.phylo.stability import MEASURES, Stability


def _clusters(matrix: CharacterMatrix, run: Run) -> dict[str, Place]:
    """The UPGMA tree, cut into about as many groups as a group has languages."""
    apart = distances.unshared(matrix, run)
    tree = upgma(replace(apart, values=np.nan_to_num(apart.values, nan=1)), run)
    depths, forks = tree.depths(), np.unique(tree.parent[1:])
    cut = forks[np.argsort(depths[forks], kind="stable")][
        : max(round(len(tree.leaves) ** 0.5) - 1, 1)
    ]
    tops = np.setdiff1d(np.flatnonzero(np.isin(tree.parent, cut)), cut)
    return {
        name: Place(("", "", str(top)))
        for top in tops
        for name in tree.languages[slice(*tree.spans[top])]
    }


def stabilities(data: Dataset, matrix: CharacterMatrix, run: Run) -> tuple[dict[str, Floats], str]:
    """The measures for each character, and the groups that they rest on, in words."""
    run.aspects.add(GROUPS)
    matrix = settled(matrix, "missing")
    if len(matrix.languages) < 3:
        raise StammbaumError("Stability needs at least 3 languages.")
    places = {
        name: place for name, place in data.classification.items() if name in matrix.languages
    }
    basis = "the languages’ subgroups"
    if not 1 < len({place.path for place in places.values()}) < len(places):
        places, basis = _clusters(matrix, run.quiet()), "UPGMA clusters, for lack of subgroups"
    return Stability(matrix, places, run).measures(), basis


def by_stability(
    data: Dataset, matrix: CharacterMatrix, measure: str, percent: float, weigh: bool, run: Run
) -> CharacterMatrix:
    """The most stable `percent` of them, with weights from near 0 to 2 by rank if asked."""
    found, basis = stabilities(data, matrix, run)
    values = np.sort(own := np.nan_to_num(found[measure].round(12), nan=-np.inf))
    ranks = (np.searchsorted(values, own) + np.searchsorted(values, own, "right")) / len(own)
    kept = np.sort(np.argsort(-own, kind="stable")[: max(round(len(own) * percent / 100), 1)])
    uses = [f"kept the {counted(len(kept), 'most stable character')}"] * (percent < 100) + [
        "gave the weights"
    ] * weigh
    run.sentences.append(f"{MEASURES[measure]}’s stability, within {basis}, {' and '.join(uses)}.")
    run.warnings.append(
        "Stability favours the groups that it was measured in, so those are no finding."
    )
    return (recoding.reweighted(matrix, ranks) if weigh else matrix).select(kept)
