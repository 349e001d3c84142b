"""The study `nj-upgma` (Bayrasheva, Faskhutdinov & Solovyev)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.model.arrays import Floats
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo import arrange
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.joining import neighbor_joining, upgma
from stammbaum.simulation.histories import random_tree
from stammbaum.studies.catalogue import JoiningStudy
from stammbaum.studies.findings import Cell, Findings, Table, among, mean_of
from stammbaum.studies.tasks import Tasks, chance_for

_BATCH = 50
_ROOTED = ("UPGMA", "NJ, random root", "NJ, midpoint root")
_UNROOTED = ("UPGMA, unrooted", "NJ, unrooted")
_COMPARED = _ROOTED + _UNROOTED


def distortion(tree: Tree) -> int:
    """The sum of the levels of the forks."""
    levels = replace(tree, length=np.ones(len(tree.parent))).depths()
    return round(levels.sum() - levels[tree.leaves].sum())


def _batch(
    leaves: int, edge_noise: float, distance_noise: float, run: Run, numbers: range
) -> list[list[int]]:
    """For each tree its distortion, and the distances to it without noise and with."""
    rows, run = [], run.quiet()
    for number in numbers:
        chance = chance_for(run, number)
        tree = random_tree(leaves, 0, chance)
        tree = replace(tree, length=1 + chance.uniform(-edge_noise, edge_noise, len(tree.parent)))
        bits, exact = Bits(tree.languages), arrange.leaf_distances(tree)[tree.leaves]
        clades, splits, row = set(bits.clades(tree)), bits.splits(tree).keys(), [distortion(tree)]
        error = np.triu(chance.normal(0, distance_noise, exact.shape), 1)
        for values in (exact, exact * np.exp(error + error.T)):
            matrix = DistanceMatrix(tree.languages, values)
            clustered, joined = upgma(matrix, run), neighbor_joining(matrix, run)
            anywhere = arrange.reroot(joined, int(chance.integers(1, len(joined.parent))))
            row += [
                len(clades ^ set(bits.clades(t)))
                for t in (clustered, anywhere, arrange.midpoint(joined))
            ]
            row += [len(splits ^ bits.splits(t).keys()) for t in (clustered, joined)]
        rows.append(row)
    return rows


def _spread(lengths: Floats) -> tuple[float, float, float, float]:
    """Without outlying long edges: the least, the greatest, the mean, and the noise they imply."""
    lower, upper = np.quantile(lengths, (0.25, 0.75))
    kept = lengths[lengths <= upper + 1.5 * (upper - lower)]
    return kept.min(), kept.max(), kept.mean(), np.ptp(kept) / (kept.min() + kept.max())


def _edges(datasets: Sequence[Dataset], run: Run) -> tuple[Findings, float | None]:
    values = (result.value for data in datasets for result in data.results)
    trees = [v.trees[-1] for v in values if isinstance(v, Tree | TreeSample) and v.rooted]
    lengths = np.sort(trees[-1].length[trees[-1].length > 0]) if trees else np.empty(0)
    if len(lengths) < 4:
        return Findings([], [], {}), None
    draws = np.array(
        [_spread(chance_for(run, 0, n).choice(lengths, len(lengths))) for n in range(1, 500)]
    )
    found = [among(value, own) for value, own in zip(_spread(lengths), draws.T, strict=True)]
    kept = lengths[lengths <= found[1].value]
    straight = np.corrcoef(kept, np.arange(len(kept)))[0, 1] ** 2 if np.ptp(kept) else 1.0
    sentence = (
        f"The given tree has {len(lengths)} edges, of which {len(lengths) - len(kept)} are "
        "outliers. The "
        f"others imply an edge noise of {found[3]}; a uniform spread explains {straight:.0%} of "
        "their variance."
    )
    table = Table(
        "edges",
        "The given tree's edges, without outliers",
        ["Shortest", "Longest", "Mean", "Edge noise"],
        [found],
    )
    step = max(len(lengths) // 8, 1)
    places = [str(n) * (n % step == 0) for n in range(1, len(lengths) + 1)]
    panel = Panel(
        "Edges, from the shortest",
        "Rank",
        "Length",
        places,
        {"": [(n, n, n) for n in lengths]},
        False,
    )
    return Findings([sentence], [table], {"edges": Plot([panel])}), found[3].value


def study(settings: JoiningStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    edges, own_noise = _edges(datasets, tasks.run)
    if own_noise is None and any(data.files for data in datasets):
        raise StammbaumError("To analyse edge lengths, this needs a rooted tree with lengths.")
    noise = next(n for n in (settings.edge_noise, own_noise, 0.75) if n is not None)
    given = (settings.leaves, noise, settings.distance_noise)
    batches = [range(n, min(n + _BATCH, settings.trees)) for n in range(0, settings.trees, _BATCH)]
    rows = np.vstack(
        tasks.answers("Drawing trees", partial(_batch, *given, tasks.run), batches, given)
    )
    bounds = (36, 40, 45) if settings.leaves == 15 else np.quantile(rows[:, 0], (0.25, 0.5, 0.75))
    kind = np.searchsorted(bounds, rows[:, 0])
    classes = {
        f"{own[:, 0].min()}–{own[:, 0].max()}": own for n in range(4) if len(own := rows[kind == n])
    }
    cases = {
        "Exact distances": 1,
        f"Distances with {settings.distance_noise:.0%} noise": 1 + len(_COMPARED),
    }
    table, panels = list[list[Cell]](), []
    sentences = [f"{len(rows):,} trees of {settings.leaves} leaves, with edge noise {noise:.2f}."]
    for case, start in cases.items():
        means = {
            n: [mean_of(own[:, start + p], 0) for own in classes.values()]
            for p, n in enumerate(_COMPARED)
        }
        table += [
            [case, name, len(own), *(means[n][row] for n in _COMPARED)]
            for row, (name, own) in enumerate(classes.items())
        ]
        for title, names in ((f"{case}, rooted", _ROOTED), (f"{case}, unrooted", _UNROOTED)):
            panels.append(
                Panel(
                    title,
                    "Distortion",
                    "Robinson–Foulds distance",
                    list(classes),
                    {n: means[n] for n in names},
                )
            )
        balanced = next(iter(classes.values()))[:, start:]
        leads = [
            mean_of(balanced[:, nj] - balanced[:, own]) for nj, own in ((1, 0), (2, 0), (4, 3))
        ]
        verdicts = [
            "ahead" if lead.low > 0 else "behind" if lead.high < 0 else "level" for lead in leads
        ]
        sentences.append(
            f"{case}: ‘UPGMA is better on balanced trees.’ There it is {verdicts[0]} if NJ is "
            "rooted at random, "
            f"with a lead of {leads[0]}; {verdicts[1]} if NJ is rooted at its midpoint, "
            f"{leads[1]}; and "
            f"{verdicts[2]} without roots, {leads[2]}."
        )
    distances = Table(
        "distances",
        "Robinson–Foulds distance to the true tree",
        ["Case", "Distortion", "Trees", *_COMPARED],
        table,
    )
    return Findings(
        sentences + edges.sentences,
        [distances, *edges.tables],
        {"distances": Plot(panels), **edges.plots},
    )
