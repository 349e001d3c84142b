"""A tree dated by a lexical clock."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import DataSettings, DistanceSettings
from stammbaum.model import node_notes
from stammbaum.model.arrays import Floats
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree


class ClockSettings(DataSettings):
    formula: Literal["swadesh", "starostin", "serva-petroni", "asjp"] = Field(
        default="swadesh",
        title="Formula",
        description="The first two count cognates, Starostin's without loans. The others compare "
        "forms.",
    )
    rate: float | None = Field(
        default=None,
        gt=0,
        lt=1e7,
        title="Rate",
        description="Retention per millennium for Swadesh and ASJP, λ for Starostin, ε for Serva "
        "and Petroni. Leave it out for the published one.",
    )
    calibrate: tuple[str, ...] = Field(
        default=(),
        title="Known splits",
        description="Such as French,Italian=1500-2000, in years ago. The rate is fitted to them.",
    )
    bootstrap: int = Field(
        default=200,
        ge=20,
        le=100_000,
        title="Bootstrap replicates",
        description="They give the intervals and the support.",
    )


@method(
    "glottochronology",
    command="tree",
    title="Glottochronology",
    takes=("wordlist", "characters"),
    cites=("Swadesh 1952", "Starostin 2000", "Serva & Petroni 2008", "Holman et al. 2011"),
)
def glottochronology(data: Dataset, settings: ClockSettings, run: Run) -> Tree:
    """A rooted tree with dates, on the assumption that all languages change at one rate."""
    from stammbaum.methods import groups
    from stammbaum.methods.measure import measure
    from stammbaum.phylo.consensus import with_support
    from stammbaum.phylo.dating import FORMULAS, LEAST_ALIKE, usual_rate
    from stammbaum.phylo.joining import upgma

    formula = FORMULAS[settings.formula]
    if settings.rate and "retention" in formula.rate_name and settings.rate >= 1:
        raise StammbaumError("A retention rate is between 0 and 1, such as 0.86.")
    loans = {"loans": "missing"} if settings.formula == "starostin" else {}
    how = DistanceSettings.among(
        {**dict(settings), **loans, "correction": "none", "weights": "equal"}
    )
    measured = measure(data, formula.distance, how, run, informative=True)
    names = measured.matrix.languages
    dated = {found.languages[0]: found.middle for found in groups.own_ages(data, names, run)}
    attested = np.array([dated.get(name, 0.0) for name in names])
    head_start = (attested[:, None] + attested) / 2
    known = [groups.calibration(text, names, data) for text in settings.calibrate]
    if any(len(found.languages) < 2 for found in known):
        raise StammbaumError("A known split names at least two languages.")
    meanings = run.facts.get("meanings") or run.facts["characters"]
    usual = formula.years(settings.rate or usual_rate(settings.formula, meanings))

    def tree_of(matrix: DistanceMatrix, scale: float) -> Tree:
        years = 2 * (scale * formula.elapsed(matrix.values) + head_start)
        return upgma(DistanceMatrix(names, years * ~np.eye(len(names), dtype=bool)), run.quiet())

    def across(tree: Tree, values: Floats) -> Floats:
        """For each fork, the mean over the pairs that it separates."""
        order = np.array([names.index(name) for name in tree.languages])
        sums = np.pad(values[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1), (1, 0))
        start, stop = tree.spans.T
        middle = stop[np.minimum(np.arange(len(stop)) + 1, len(stop) - 1)]
        middle[tree.leaves] = start[tree.leaves]
        total = sums[middle, stop] - sums[start, stop] - sums[middle, middle] + sums[start, middle]
        return total / np.fmax((middle - start) * (stop - middle), 1)

    def fitted(tree: Tree, matrix: DistanceMatrix) -> float:
        nodes = [tree.ancestor_of(found.languages) for found in known]
        elapsed = formula.elapsed(across(tree, matrix.values))[nodes]
        wanted = np.array([found.middle for found in known]) - across(tree, head_start)[nodes]
        return float(elapsed @ wanted / (elapsed @ elapsed)) if elapsed.any() else usual

    scale = fitted(tree_of(measured.matrix, usual), measured.matrix)
    if scale <= 0:
        raise StammbaumError("A known split is younger than the languages below it.")
    tree = tree_of(measured.matrix, scale)
    own_ages, start_ages = (
        attested[[names.index(n) for n in tree.languages]],
        across(tree, head_start),
    )

    def ages(matrix: DistanceMatrix) -> Floats:
        found = fitted(tree, matrix) * formula.elapsed(across(tree, matrix.values)) + start_ages
        found[tree.leaves] = own_ages
        for node in range(len(found) - 1, 0, -1):
            found[tree.parent[node]] = max(found[tree.parent[node]], found[node])
        return found

    replicates = measured.resampled(lambda m: (ages(m), tree_of(m, scale)), settings.bootstrap, run)
    age, (low, high) = (
        ages(measured.matrix),
        np.quantile([a for a, _ in replicates], [0.025, 0.975], axis=0),
    )
    notes = [
        f"{node_notes.HEIGHT}={age[n]:.6g}"
        + f",{node_notes.HEIGHT}_95%_interval={node_notes.listed((low[n], high[n]))}" * (not label)
        for n, label in enumerate(tree.labels)
    ]
    if (formula.alike(across(tree, measured.matrix.values)) < LEAST_ALIKE).any():
        run.warnings.append("Some splits are beyond the formula's reach, and may be any older.")
    run.facts["rate"] = rate = formula.rate(scale)
    run.facts["root_age"] = {"median": age[0], "low": low[0], "high": high[0]}
    source = f", fitted to {counted(len(known), 'known split')}" * bool(known)
    run.sentences.append(
        f"{formula.title}, {formula.rate_name} {rate:.4g}{source}. Root: {age[0]:,.0f} years ago "
        f"({low[0]:,.0f} to {high[0]:,.0f}). The intervals allow for the choice of meanings, not "
        "for "
        "changes of rate."
    )
    tree = replace(
        tree, length=np.append(np.nan, (age[tree.parent] - age)[1:]), annotations=tuple(notes)
    )
    return with_support(tree, [found for _, found in replicates], run)
