"""Networks that show conflicting signal without saying what caused it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.of_trees import SampleSettings
from stammbaum.methods.settings import CODED, DataSettings, DistanceSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.network import Network
from stammbaum.model.posterior import Posterior
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import TreeSample

_REPLICATES, _SAMPLED = 500, 2000


class _Bootstrap(Settings):
    bootstrap: int = Field(
        default=0,
        ge=0,
        le=100_000,
        title="Bootstrap replicates",
        description="How often to draw the meanings anew. Each split then shows the percentage of "
        "replicates that have it.",
    )


class SplitSettings(_Bootstrap, DistanceSettings):
    pass


def _from_distances(
    data: Dataset,
    settings: SplitSettings,
    run: Run,
    infer: Callable[[DistanceMatrix, Run], SplitSystem],
) -> SplitSystem:
    from stammbaum.methods.measure import measure
    from stammbaum.phylo.split_systems import split_masks, with_support

    found = measure(data, settings.distance, settings, run, least=3, informative=True)
    splits = infer(found.matrix, run)
    run.facts.update(splits=len(splits.weights), fit=splits.fit)
    run.sentences.append(f"{len(splits.weights):,} splits, fit {splits.fit:.2%}.")
    _score_quartets(found.matrix, run)

    def again(matrix: DistanceMatrix) -> list[int]:
        own = run.quiet()
        own.previous = splits
        return split_masks(infer(matrix, own)) if matrix.values.any() else []

    if replicates := found.resampled(again, settings.bootstrap, run):
        run.sentences.append(
            f"Support: percent of {counted(len(replicates), 'bootstrap replicate')}."
        )
        return with_support(splits, replicates)
    return splits


def _score_quartets(matrix: DistanceMatrix, run: Run) -> None:
    from stammbaum.phylo.tree_likeness import EXACT_UP_TO, tree_likeness

    if len(matrix.languages) < 4:
        return
    matrix = matrix.sorted_by_name()
    scores = tree_likeness(matrix, run)
    delta, residual = scores.mean(axis=1).tolist()
    each = {
        name: {"delta": own[0], "q_residual": own[1]}
        for name, own in zip(matrix.languages, scores.T.tolist(), strict=True)
    }
    run.facts.update(delta=delta, q_residual=residual, by_language=each)
    sampled = ", from a sample of quartets" * (len(matrix.languages) > EXACT_UP_TO)
    run.sentences.append(f"Delta {delta:.3f}, Q-residual {residual:.4f}{sampled}.")


_SCORES = ("Holland et al. 2002", "Gray et al. 2010")


@method(
    "neighbornet",
    command="network",
    title="NeighborNet",
    cites=("Bryant & Moulton 2004", *_SCORES),
    quick=True,
)
def neighbornet(data: Dataset, settings: SplitSettings, run: Run) -> SplitSystem:
    """A split network, which shows conflicting groupings as boxes."""
    from stammbaum.phylo.neighbornet import neighbor_net

    return _from_distances(data, settings, run, neighbor_net)


@method(
    "split-decomposition",
    command="network",
    title="Split decomposition",
    cites=("Bandelt & Dress 1992", *_SCORES),
    quick=True,
)
def split_decomposition(data: Dataset, settings: SplitSettings, run: Run) -> SplitSystem:
    """Only the splits that no four languages contradict. With many languages, few are left."""
    from stammbaum.phylo.split_systems import split_decomposition

    return _from_distances(data, settings, run, split_decomposition)


class _ConsensusNetwork(Settings):
    threshold: float = Field(
        default=20,
        ge=0,
        lt=100,
        title="Threshold (%)",
        description="Show the splits that are in more than this share of the trees.",
    )
    lengths: Literal["mean", "frequency"] = Field(
        default="mean",
        title="Lengths",
        description="A split's mean length over all the trees, or the share of them that have it.",
    )
    bootstrap: int = Field(
        default=0,
        ge=0,
        le=100_000,
        title="Bootstrap replicates",
        description="Use this many neighbor-joining trees of resampled meanings. With 0, the "
        f"newest sample of trees or Bayesian run is used, or else {_REPLICATES} such trees.",
    )


class ConsensusNetworkSettings(DistanceSettings, SampleSettings, _ConsensusNetwork):
    pass


@method(
    "consensus-network",
    command="network",
    title="Consensus network",
    takes=(*CODED, "samples"),
    cites=("Holland & Moulton 2003",),
)
def consensus_network(data: Dataset, settings: ConsensusNetworkSettings, run: Run) -> SplitSystem:
    """The groups that are common in a bootstrap or a posterior sample, even where they conflict."""
    from stammbaum.methods.measure import measure
    from stammbaum.phylo.joining import neighbor_joining
    from stammbaum.phylo.split_systems import consensus_network

    source = None if settings.bootstrap else settings.result(data, run, TreeSample, Posterior)
    if source is None:
        found = measure(
            data, settings.distance, settings, run, additive=True, least=3, informative=True
        )
        count = run.settled["bootstrap"] = settings.bootstrap or _REPLICATES
        trees = found.resampled(lambda matrix: neighbor_joining(matrix, run.quiet()), count, run)
        origin = " from a neighbor-joining bootstrap"
    elif isinstance(source.value, Posterior):
        trees, origin = source.value.some_trees(_SAMPLED), " from the posterior"
        run.warnings += source.warnings
    else:
        trees, origin = list(settings.trees(data, run)), ""
    if len(trees[0].languages) < 3:
        raise StammbaumError("At least 3 languages are needed.")
    by_length = settings.lengths == "mean" and all(tree.has_lengths for tree in trees)
    splits = consensus_network(trees, settings.threshold, by_length, run)
    run.facts.update(splits=len(splits.weights), trees=len(trees))
    run.sentences.append(
        f"{len(splits.weights):,} splits that are in more than {settings.threshold:g}% of "
        f"{counted(len(trees), 'tree')}{origin}. Lengths are {'means' if by_length else 'shares'}."
    )
    return splits


class MedianSettings(DataSettings):
    epsilon: float = Field(
        default=0,
        ge=0,
        le=1000,
        title="Epsilon",
        description="Also follow links that are this many changes longer than the shortest. It "
        "shows more of the conflict, and takes longer.",
    )


@method(
    "median-joining",
    command="network",
    title="Median joining",
    takes=CODED,
    cites=("Bandelt, Forster & Röhl 1999",),
)
def median_joining(data: Dataset, settings: MedianSettings, run: Run) -> Network:
    """Close relatives linked by the fewest changes, through medians where that saves some."""
    from stammbaum.methods.encoding import plain_characters
    from stammbaum.phylo.median_joining import median_joining
    from stammbaum.phylo.recoding import without_polymorphism

    matrix = plain_characters(data, settings, run, 3)
    if matrix.is_polymorphic:
        run.sentences.append("Of several states, a language has the commonest.")
    if gaps := int((~matrix.known()).sum()):
        run.sentences.append(f"Filled from the nearest language: {counted(gaps, 'gap')}.")
    found = median_joining(without_polymorphism(matrix, "commonest"), settings.epsilon, run)
    medians = found.size - int(found.node_of.max()) - 1
    run.facts.update(nodes=found.size, medians=medians, links=len(found.edges))
    run.sentences.append(f"{counted(medians, 'median')} and {counted(len(found.edges), 'link')}.")
    return found
