"""Trees from characters: parsimony, compatibility and the consistent estimators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import CODED, CharacterSettings, TreeSettings
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample

_WARNOW = ("Warnow, Evans, Ringe & Nakhleh 2006",)


class SearchSettings(TreeSettings, CharacterSettings):
    report: Literal["best", "strict", "majority", "all"] = Field(
        default="best",
        title="Show",
        description="One of the best trees, their strict or majority consensus, or all of them.",
    )
    constrain: tuple[str, ...] = Field(
        default=(),
        title="Required groups",
        description="Languages or subgroups, with commas between, that must form a group.",
    )
    starts: int = Field(
        default=4, ge=1, le=10_000, title="Random starts", description="Independent searches."
    )
    patience: int = Field(
        default=20,
        ge=0,
        le=100_000,
        title="Patience",
        description="A search ends after this many rounds of the ratchet without a gain.",
    )
    keep: int = Field(
        default=100,
        ge=1,
        le=100_000,
        title="Trees to keep",
        description="Of the equally good ones.",
    )


def _search(
    data: Dataset, settings: SearchSettings, run: Run, compatibility: bool
) -> Tree | TreeSample:
    from stammbaum.methods import finishing, groups
    from stammbaum.methods.encoding import encoded
    from stammbaum.methods.fit import describe
    from stammbaum.phylo.ancestral import reconstruct
    from stammbaum.phylo.consensus import consensus
    from stammbaum.phylo.parsimony import Search

    matrix = encoded(data, settings, run)
    required = groups.clades(settings.constrain, matrix.languages, data)
    search = Search(matrix, compatibility, required)
    if search.rooted and (settings.outgroup or settings.root != "none"):
        raise StammbaumError("Characters with a direction decide the root, so it cannot be chosen.")
    found = search.best(settings.starts, settings.patience, settings.keep, run)
    history = reconstruct(found.trees[0], matrix, run)
    describe(history, run)
    score = history.compatible_weight if compatibility else history.length
    run.facts.update(
        score=int(score) if score.is_integer() else score,
        trees=len(found.trees),
        proven=found.proven,
    )
    how = (
        "proven best"
        if found.proven
        else f"found by {found.hits} of {counted(settings.starts, 'search')}"
    )
    at_least = "At least " * (not found.proven or found.truncated)
    ties = f"{at_least}{len(found.trees):,} equally good trees"
    run.sentences.append(f"{ties if found.trees[1:] else 'One best tree'}, {how}.")

    def again(resampled: CharacterMatrix, own: Run) -> Tree:
        # Only what all of a replicate's best trees have counts as supported.
        trees = Search(resampled, compatibility, required).best(1, 1, 1, own, prove=False).trees
        return consensus(trees, "strict", own)

    replicates = finishing.resampled_trees(matrix, again, settings.bootstrap, run)
    if settings.report == "best":
        return finishing.finished(history.with_lengths(), replicates, data, settings, run)
    trees = [reconstruct(tree, matrix, run).with_lengths() for tree in found.trees]
    if settings.report == "all":
        first = finishing.finished(trees[0], replicates, data, settings, run)
        others = (
            finishing.finished(tree, replicates, data, settings, run.quiet()) for tree in trees[1:]
        )
        return TreeSample((first, *others))
    run.sentences.append(f"This is their {settings.report} consensus.")
    return finishing.finished(
        consensus(trees, settings.report, run), replicates, data, settings, run
    )


@method(
    "parsimony",
    command="tree",
    title="Maximum parsimony",
    takes=CODED,
    cites=("Fitch 1971", "Nixon 1999"),
)
def parsimony(data: Dataset, settings: SearchSettings, run: Run) -> Tree | TreeSample:
    """The tree that needs the fewest changes, counted by the characters' weights."""
    return _search(data, settings, run, compatibility=False)


@method(
    "compatibility",
    command="tree",
    title="Maximum compatibility",
    takes=CODED,
    cites=("Ringe, Warnow & Taylor 2002",),
)
def compatibility(data: Dataset, settings: SearchSettings, run: Run) -> Tree | TreeSample:
    """The tree on which the most characters, by weight, evolve without any state arising twice."""
    return _search(data, settings, run, compatibility=True)


class EstimatorSettings(TreeSettings, CharacterSettings):
    recurring: str = Field(
        default="h",
        title="State that can recur",
        description="The name of the one state that may arise more than once. It proves nothing.",
    )


class QuartetSettings(EstimatorSettings):
    nearby: bool = Field(
        default=False,
        title="Only nearby quartets",
        description="Trust only quartets of similar languages. The others break ties.",
    )


def _estimate(
    data: Dataset,
    settings: EstimatorSettings,
    run: Run,
    infer: Callable[[CharacterMatrix, Run], Tree],
) -> Tree:
    from stammbaum.methods import finishing
    from stammbaum.methods.encoding import encoded
    from stammbaum.phylo.ancestral import reconstruct

    matrix = encoded(data, settings, run)
    if all(name in ("0", "1") for name in matrix.state_names):
        raise StammbaumError(
            "This method needs states that arise only once, and absence is not one. For "
            "presence/absence columns, use neighbor joining on the log-det distance."
        )
    tree = reconstruct(infer(matrix, run), matrix, run).with_lengths()
    replicates = finishing.resampled_trees(matrix, infer, settings.bootstrap, run)
    return finishing.finished(tree, replicates, data, settings, run)


@method("bipartitions", command="tree", title="Bipartitions", takes=CODED, cites=_WARNOW)
def bipartitions(data: Dataset, settings: EstimatorSettings, run: Run) -> Tree:
    """Only the groups that some character with just two states proves. The rest is left open."""
    from stammbaum.phylo.estimators import from_bipartitions

    return _estimate(
        data, settings, run, lambda matrix, _: from_bipartitions(matrix, settings.recurring)
    )


@method("quartets", command="tree", title="Quartets", takes=CODED, cites=_WARNOW)
def quartets(data: Dataset, settings: QuartetSettings, run: Run) -> Tree:
    """The tree that agrees with what the characters prove about the most sets of four languages."""
    from stammbaum.phylo.estimators import from_quartets

    return _estimate(
        data,
        settings,
        run,
        lambda matrix, own: from_quartets(matrix, settings.recurring, settings.nearby, own),
    )
