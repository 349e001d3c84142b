"""From settings to a model of change and its data."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from stammbaum.methods.encoding import plain_characters
from stammbaum.methods.stochastic import ModelSettings
from stammbaum.model import limits
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import recoding
from stammbaum.phylo.parsimony import Search
from stammbaum.phylo.stochastic.patterns import Model, Patterns

_CORRECTIONS = {
    "none": ("binary", "covarion", "multistate", "unbounded"),
    "absent": ("binary", "covarion", "dollo"),
    "meaning": ("binary", "covarion", "dollo"),
    "variable": ("binary", "covarion", "multistate"),
}
# With this many features, it is no accident if none is constant.
_CHOSEN_TO_VARY = 20


def _default_correction(matrix: CharacterMatrix, name: str) -> str:
    if name == "multistate":
        varied = np.bincount(matrix.state_character) > 1
        lexical = any(character.type == "lexical" for character in matrix.characters)
        return (
            "variable"
            if varied.all() and len(varied) >= _CHOSEN_TO_VARY and not lexical
            else "none"
        )
    # Empty columns are mostly dummies, or left over from other languages. Leaving them out and
    # allowing for that is right even where they are real.
    return "none" if name == "unbounded" else "meaning"


def modelled(data: Dataset, settings: ModelSettings, run: Run) -> tuple[CharacterMatrix, Model]:
    """Weights say nothing about probability, so only a weight of 0 counts."""
    matrix = plain_characters(data, settings.model_copy(update={"weights": "equal"}), run, 4)
    used = np.flatnonzero([character.weight for character in matrix.characters])
    matrix = matrix.select(used)
    limits.require_within(
        len(matrix.languages), limits.LIKELIHOOD_LANGUAGES, "languages for a likelihood"
    )
    matrix = matrix.of_languages(np.argsort(matrix.languages)) if len(used) else matrix
    if not len(matrix.state):
        raise StammbaumError("With these settings no character is left.")
    types = {character.type for character in matrix.characters}
    cognates = "lexical" in types or (matrix.is_binary and "typological" not in types)
    name = run.settled["model"] = (
        settings.model if settings.model != "auto" else "binary" if cognates else "multistate"
    )
    if name == "unbounded" and matrix.is_binary:
        raise StammbaumError(
            "The unbounded model needs states that arise only once, and absence is not one."
        )
    how = (
        _default_correction(matrix, name)
        if settings.ascertainment == "auto"
        else settings.ascertainment
    )
    if name not in _CORRECTIONS[how]:
        offered = [key for key, names in _CORRECTIONS.items() if name in names]
        raise StammbaumError(
            f"With the {name} model, the ascertainment can be: {', '.join(offered)}."
        )
    run.settled["ascertainment"] = how
    given = {"frequency": settings.frequency, "shape": settings.shape}
    values = {key: value for key, value in given.items() if value is not None}
    return matrix, Model(
        name,
        settings.gamma,
        how,
        settings.rates == "meaning",
        values,
        settings.recurring,
        settings.noise,
    )


def patterns_of(matrix: CharacterMatrix, model: Model, run: Run) -> Patterns:
    patterns = Patterns(matrix, model)
    rates = f", gamma rates by {'meaning' if model.by_meaning else 'column'}" * (
        model.categories > 1
    )
    run.sentences.append(
        f"{model.name.title()} model on {counted(len(patterns.pattern), 'column')}{rates}, "
        f"ascertainment ‘{model.ascertainment}’."
    )
    if patterns.left_out:
        run.sentences.append(
            f"Left out, as it could not have been recorded: {counted(patterns.left_out, 'column')}."
        )
    run.facts["columns"] = len(patterns.pattern)
    return patterns


def starter(
    matrix: CharacterMatrix, groups: Sequence[Collection[str]], patience: int, run: Run
) -> Callable[[np.random.Generator], Tree]:
    """Gives parsimony trees that have the groups."""
    plain = replace(matrix, characters=tuple(c._replace(direction="") for c in matrix.characters))
    search = Search(recoding.as_binary(plain), False, groups)
    return lambda chance: search.tree(search.ratchet(chance, patience, run)[1])
