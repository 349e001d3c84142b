"""The most likely tree, and what the likelihood says about a given one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from stammbaum.kernels.shapes import LEFT, LENGTH, PARENT, State
from stammbaum.methods import finishing, groups, prepare
from stammbaum.methods.fit import for_leaves, state_names
from stammbaum.methods.modelling import modelled, patterns_of, starter
from stammbaum.methods.stochastic import LikelihoodSettings, ModelSettings
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.naming import place_of
from stammbaum.model.posterior import clades_of
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import recoding
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.stochastic import ancestors, states
from stammbaum.phylo.stochastic.likelihood import Details
from stammbaum.phylo.stochastic.maximum import Climber
from stammbaum.phylo.stochastic.patterns import PARAMETERS, Patterns, natural
from stammbaum.phylo.stochastic.search import most_likely


def meaning_names(matrix: CharacterMatrix) -> list[str]:
    first = np.unique(recoding.meanings(matrix), return_index=True)[1]
    return [
        c.name if c.concept else c.group or c.name for c in (matrix.characters[n] for n in first)
    ]


def _fitted(climber: Climber, tree: Tree, lengths: bool, rooted: bool = False) -> tuple[State, int]:
    """On the given tree, with the number of lengths that were estimated."""
    if lengths:
        state, branches = climber.start(tree, rooted)
    elif not tree.has_lengths or np.isnan(tree.length[1:]).any():
        raise StammbaumError("This tree lacks branch lengths, so they must be estimated too.")
    else:
        state, branches = (
            states.from_tree(tree, climber.patterns.languages, climber.theta, rooted)[0],
            np.empty(0, np.int64),
        )
    if not math.isfinite(climber.polish(state, branches, 1e-4)):
        raise StammbaumError("Under this model, the data are impossible on this tree.")
    return state, len(branches)


def most_likely_tree(data: Dataset, settings: LikelihoodSettings, run: Run) -> Tree:
    matrix, model = modelled(data, settings, run)
    given = None if settings.search == "tree" else settings.result(data, run, Tree)
    if settings.search != "tree":
        if given is None or not isinstance(given.value, Tree):
            raise StammbaumError("To estimate only lengths or parameters, give a tree as well.")
        matrix = for_leaves(matrix, given.value, data, run)
        matrix = matrix.of_languages(
            np.flatnonzero(np.isin(matrix.languages, given.value.languages))
        )
    patterns, required = (
        patterns_of(matrix, model, run),
        groups.clades(settings.constrain, matrix.languages, data),
    )
    climber = Climber(patterns, run)
    if given and isinstance(given.value, Tree):
        state, lengths = _fitted(climber, given.value, settings.search == "lengths")
    else:
        start = starter(matrix, required, 2, run)
        state = most_likely(
            patterns, required, start, settings.starts, settings.patience, run
        ).state
        lengths = 2 * len(matrix.languages) - 3
    _describe(matrix, climber, state, lengths, run)
    counts = finishing.draws(np.arange(len(meaning_names(matrix))), settings.bootstrap, run)

    def replicate(number: int) -> Tree:
        own, weights = run.quiet(), counts[number].astype(float)
        again, chance = (
            Climber(patterns, own, required, weights),
            np.random.default_rng([run.seed, 4, number]),
        )
        again.theta = state.theta
        try:
            start = starter(
                recoding.reweighted(matrix, weights[recoding.meanings(matrix)]), required, 0, own
            )
        except StammbaumError:
            start = starter(matrix, required, 0, own)
        return states.to_tree(
            again.climb(again.start(start(chance))[0], chance, 0.5)[1], matrix.languages, True
        )

    replicates = (
        run.map("Bootstrapping", replicate, range(settings.bootstrap)) if settings.bootstrap else []
    )
    return finishing.finished(
        states.to_tree(state, matrix.languages, given is not None), replicates, data, settings, run
    )


def _describe(
    matrix: CharacterMatrix, climber: Climber, state: State, lengths: int, run: Run
) -> None:
    details, count = Details(climber.patterns, state), lengths + len(climber.free)
    if not math.isfinite(details.value):
        raise StammbaumError(
            "Under this model, the data are impossible on every tree that was tried."
        )
    aic, bic = (
        cost * count - 2 * details.value for cost in (2, math.log(len(climber.patterns.pattern)))
    )
    estimates = {PARAMETERS[n][0]: float(natural(state.theta)[n]) for n in climber.free}
    run.facts.update(
        score=details.value,
        aic=aic,
        bic=bic,
        free_parameters=count,
        parameters=estimates | {"tree_length": float(state.real[LENGTH].sum())},
    )
    if climber.patterns.model.by_meaning:
        names = meaning_names(matrix)
        run.facts["meaning_rates"] = dict(
            zip((names[n] for n in details.meanings), details.meaning_rates().tolist(), strict=True)
        )
    shown = "".join(f", {name.replace('_', ' ')} {value:.3g}" for name, value in estimates.items())
    run.sentences.append(
        f"Log-likelihood {details.value:,.2f}, AIC {aic:,.1f}, BIC {bic:,.1f}{shown}."
    )


def _on(
    data: Dataset, settings: Mapping[str, Any], run: Run, *trees: Tree
) -> tuple[CharacterMatrix, Patterns]:
    """The data of the languages that all the trees have, under the first one's names."""
    matrix, model = modelled(data, ModelSettings.among(settings), run)
    matrix = for_leaves(matrix, trees[0], data, run)
    shared = np.flatnonzero(
        np.all([np.isin(matrix.languages, tree.languages) for tree in trees], axis=0)
    )
    if len(shared) < 4:
        raise StammbaumError("The trees and the data must share at least 4 languages.")
    matrix = matrix.of_languages(shared)
    return matrix, patterns_of(matrix, model, run)


def weighed(
    data: Dataset, tree: Tree, other: Tree, settings: Mapping[str, Any], run: Run
) -> dict[str, Any]:
    """By how much each meaning prefers the first tree, each tree having its best lengths."""
    matrix, patterns = _on(data, settings, run, tree, other)
    first, second = (
        Details(patterns, _fitted(Climber(patterns, run), one, True)[0]) for one in (tree, other)
    )
    gaps, names = first.by_meaning - second.by_meaning, meaning_names(matrix)
    return {
        "log_likelihood": first.value,
        "reference_log_likelihood": second.value,
        "difference": float(gaps.sum()),
        "standard_error": float(gaps.std() * math.sqrt(len(gaps))),
        "meanings": [
            {"meaning": names[first.meanings[n]], "difference": float(gaps[n])}
            for n in np.argsort(-gaps)
        ],
    }


def ancestral(
    data: Dataset, tree: Tree, settings: Mapping[str, Any], character: str, run: Run
) -> list[dict[str, float]]:
    """For each node of the tree, its states' probabilities, the likeliest first."""
    matrix, patterns = _on(data, settings, run, tree)
    state = _fitted(Climber(patterns, run), tree, True, rooted=True)[0]
    # The likelihood does not say where the root is on its branch, but the tree does.
    ends = state.link[LEFT:, state.link[LEFT, -1]]
    given = (
        states.from_tree(tree, matrix.languages, state.theta, True)[0].real[LENGTH, ends] + 1e-12
    )
    state.real[LENGTH, ends] = state.real[LENGTH, ends].sum() * given / given.sum()
    place, meanings = (
        place_of(character, (c.name for c in matrix.characters), "character"),
        recoding.meanings(matrix),
    )
    binary = matrix.is_binary and patterns.model.is_binary
    chosen = np.flatnonzero(meanings == meanings[place]) if binary else np.array([place])
    own, wordlist = (
        matrix.select(chosen),
        prepare.prepared(data, ModelSettings.among(settings), run.quiet()).wordlist,
    )
    rows = ancestors.probabilities(own, patterns.model, state, run)
    if binary:
        present, names = rows[:, chosen == place], ["0", "1"]
        rows = np.hstack([1 - present, present])
    else:
        names = list(state_names(own, wordlist, range(len(own.state_names))).values())
    masks = clades_of(state.link[PARENT, :-1])
    found = {
        mask: {names[n]: float(row[n]) for n in np.argsort(-row)}
        for mask, row in zip(masks, rows, strict=True)
    }
    return [found.get(mask, {}) for mask in Bits(matrix.languages).clades(tree)]
