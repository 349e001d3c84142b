"""The study `my-data`: the methods, tried on replicates from a simulator that is fitted."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.methods.encoding import plain_characters
from stammbaum.methods.finishing import draws
from stammbaum.methods.settings import DataSettings
from stammbaum.model import limits
from stammbaum.model.arrays import Floats
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange, distances, recoding
from stammbaum.phylo.ancestral import reconstruct
from stammbaum.phylo.tree_likeness import tree_likeness
from stammbaum.simulation.characters import Traits, as_matrix, evolved
from stammbaum.simulation.histories import random_contacts
from stammbaum.studies import inference
from stammbaum.studies.catalogue import OwnStudy
from stammbaum.studies.findings import Cell, Findings, Table, among, mean_of
from stammbaum.studies.tasks import Tasks, chance_for

_FEATURES = (
    "States per character",
    "Missing cells (%)",
    "Extra steps per character",
    "Delta score",
)
#: Tried in every combination: the share of homoplastic characters, and contacts for each language.
_HOMOPLASY, _CONTACTS = (0, 0.1, 0.25, 0.5, 1), (0, 0.1, 0.25, 0.5, 1)
_BORROWING, _HETEROTACHY, _TRIALS = 0.25, 0.6, 3
_RATES = np.geomspace(0.01, 30, 24)


def _features(matrix: CharacterMatrix, run: Run) -> list[float]:
    history = reconstruct(inference.inferred("nj", matrix, 0, run), matrix, run)
    apart = distances.unshared(matrix, run)
    return [
        len(matrix.state_names) / len(matrix.characters),
        100 * float(1 - matrix.known().mean()),
        float((history.steps - history.least).mean()),
        float(tree_likeness(apart, run)[0].mean()),
    ]


class _Simulator:
    """Its trees are NJ trees of resampled characters, so they have the data's short branches."""

    def __init__(self, weighted: CharacterMatrix, run: Run) -> None:
        self.weights = np.array([character.weight for character in weighted.characters])
        self.matrix = recoding.without_polymorphism(inference.unweighted(weighted), "commonest")
        self._run, self._states = (
            run,
            np.bincount(self.matrix.state_character, minlength=len(self.weights)),
        )
        self._characters = tuple(Character(c.name, kind=c.type) for c in weighted.characters)

    def tree(self, number: int) -> Tree:
        run = self._run.quiet(self._run.seed + number)
        drawn = recoding.reweighted(self.matrix, draws(recoding.meanings(self.matrix), 1, run)[0])
        tree = arrange.midpoint(inference.inferred("nj", drawn, 0, run))
        return replace(tree, length=np.fmax(tree.length, 1e-4))

    def replicate(
        self, tree: Tree, homoplasy: float, contacts: float, chance: np.random.Generator
    ) -> CharacterMatrix:
        """Each character gets the rate at which it is expected to have as many states as it has."""
        size, paces = len(self.weights), np.ones(len(tree.parent))
        known = self.matrix.known()[
            [self.matrix.languages.index(name) for name in tree.languages]
        ].T
        own = np.where(chance.random(size) < homoplasy, 0.2, 0.0)
        edges = random_contacts(
            tree, round(contacts * len(tree.languages)), 0, chance, at_most=True
        )
        lexical = np.array([c.kind != "morphological" for c in self._characters])

        def drawn(rates: Floats) -> CharacterMatrix:
            traits = Traits(self._characters, rates, own, own, _BORROWING * lexical, np.zeros(size))
            states = evolved(tree, edges, traits, paces, _HETEROTACHY, chance)[0]
            return as_matrix(tree.languages, self._characters, states, known)

        tried = [
            np.bincount(drawn(np.full(size, rate)).state_character, minlength=size)
            for rate in _RATES
        ]
        # Languages without the character show no states, so the count is taken for each language.
        each = np.fmax(known.sum(axis=1) - 1, 1)
        expected = np.maximum.accumulate(((np.array(tried) - 1) / each).mean(axis=1))
        return drawn(np.interp((self._states - 1) / each, expected, _RATES))


def _trial(simulator: _Simulator, run: Run, task: tuple[float, float]) -> list[float]:
    chances = (chance_for(run, 1, n) for n in range(_TRIALS))
    matrices = (
        simulator.replicate(simulator.tree(n), *task, chance) for n, chance in enumerate(chances)
    )
    return list(np.mean([_features(matrix, run.quiet()) for matrix in matrices], axis=0).tolist())


def _replicate(
    simulator: _Simulator,
    fitted: tuple[float, float],
    methods: list[str],
    sweeps: int,
    run: Run,
    number: int,
) -> dict[str, Any]:
    tree = simulator.tree(_TRIALS + number)
    plain = simulator.replicate(tree, *fitted, chance_for(run, 2, number))
    weighted = recoding.reweighted(plain, simulator.weights)
    trees = (
        inference.inferred(
            name, weighted if name.startswith("weighted") else plain, sweeps, run.quiet()
        )
        for name in methods
    )
    return {
        "errors": [inference.errors(t, tree)[2:] for t in trees],
        "features": _features(plain, run.quiet()),
    }


def study(settings: OwnStudy, data: Dataset, tasks: Tasks) -> Findings:
    run, methods = tasks.run, inference.chosen(settings.methods)
    matrix = plain_characters(data, DataSettings(), run.quiet(), 6)
    limits.require_within(len(matrix.languages), limits.CONTACT_LANGUAGES, "languages")
    if matrix.is_binary:
        raise StammbaumError(
            "This needs cognate sets or multistate characters, not presence/absence columns."
        )
    simulator, given = _Simulator(matrix, run), inference.digest(matrix)
    own, grid = (
        np.array(_features(simulator.matrix, run.quiet())),
        list(product(_HOMOPLASY, _CONTACTS)),
    )
    trials = np.array(
        tasks.answers("Fitting the simulator", partial(_trial, simulator, run), grid, given)
    )
    fitted = grid[
        int(np.square(np.log((trials[:, 2:] + 0.01) / (own[2:] + 0.01))).sum(axis=1).argmin())
    ]
    chosen = (fitted, methods, settings.sweeps)
    work = partial(_replicate, simulator, *chosen, run)
    answers = tasks.answers("Trying the methods", work, range(settings.replicates), (given, chosen))
    errors, features = (
        np.array([answer[key] for answer in answers]) for key in ("errors", "features")
    )
    titles, total, branches = (
        list(map(inference.title, methods)),
        errors.sum(axis=2),
        len(matrix.languages) - 3,
    )
    best = int(total.mean(axis=0).argmin())
    behind = [mean_of(total[:, n] - total[:, best]) for n in range(len(methods))]
    level = [title for n, title in enumerate(titles) if n != best and behind[n].low <= 0]
    wrong, missed = errors[:, best, 1], errors[:, best, 0]
    likely = among(wrong.mean(), wrong)
    sentences = [
        f"On data like yours, {titles[best]} recovers the history best"
        + (f", though {' and '.join(level)} cannot be told apart from it." if level else "."),
        f"Expect about {likely.value:.0f} of its branches to be wrong (usually {likely.low:.0f} to "
        f"{likely.high:.0f}), and about {missed.mean():.0f} of the {branches} true ones to be "
        "missing.",
        f"The closest fit has homoplasy in {fitted[0]:.0%} of the characters, and up to "
        f"{round(fitted[1] * len(matrix.languages))} contact edges. Synonyms and coding errors "
        "are not simulated, "
        "so real errors are likely to be more.",
    ]
    fit: list[list[Cell]] = [
        [n, float(o), among(f.mean(), f)]
        for n, o, f in zip(_FEATURES, own, features.T, strict=True)
    ]
    if off := [
        n.lower()
        for n, o, f in zip(_FEATURES, own, features.mean(axis=0), strict=True)
        if abs(f - o) > 0.2 * o + 0.01
    ]:
        sentences.append(
            f"The replicates differ from your data by over a fifth in: {', '.join(off)}."
        )
    means = [[mean_of(errors[:, n, kind], 0) for n in range(len(methods))] for kind in (1, 0)]
    rows: list[list[Cell]] = [list(row) for row in zip(titles, *means, behind, strict=True)]
    panel = Panel(
        f"Of {branches} branches",
        "Method",
        "Branches",
        titles,
        {"Wrong": means[0], "Missing": means[1]},
        False,
    )
    return Findings(
        sentences,
        [
            Table(
                "methods",
                "Errors on data like yours",
                ["Method", "Wrong branches", "Missing branches", "Both, more than the best"],
                rows,
            ),
            Table(
                "fit",
                "Your data, and the middle 95% of the replicates",
                ["Feature", "Yours", "Simulated"],
                fit,
            ),
        ],
        {"methods": Plot([panel])},
    )
