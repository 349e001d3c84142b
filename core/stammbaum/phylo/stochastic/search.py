"""The search for the most likely tree: climbs from parsimony trees, then from shaken ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

import networkx as nx
import numpy as np

from stammbaum.kernels.shapes import LENGTH, State
from stammbaum.kernels.transitions import RATE
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import from_groups, keys
from stammbaum.phylo.stochastic import states
from stammbaum.phylo.stochastic.chain import Chain
from stammbaum.phylo.stochastic.maximum import Climber
from stammbaum.phylo.stochastic.patterns import Patterns
from stammbaum.phylo.stochastic.timing import Group, Timing, priors_of

# The likelihood's powers for successive sweeps of a shake.
_COOLING = (0.3, 0.3, 0.4, 0.4, 0.5, 0.5, 0.7, 0.7, 1.0, 1.0, 1.0, 1.5, 1.5, 2.0, 3.0, 5.0)
_GAIN = 0.05


class Best(NamedTuple):
    value: float
    state: State


def _fused(climber: Climber, best: Best, other: State) -> Best:
    """Take over each region in which the other tree differs, if that is a gain (Goloboff 1999)."""
    bits = Bits(climber.patterns.languages)

    def lengths(state: State) -> dict[int, float]:
        tree = states.to_tree(state, bits.languages)
        return dict(zip(keys(bits, tree, False)[1:], tree.length[1:].tolist(), strict=True))

    ours, theirs = lengths(best.state), lengths(other)
    conflicts = nx.Graph(
        (a, b)
        for a in sorted(ours.keys() - theirs.keys())
        for b in sorted(theirs.keys() - ours.keys())
        if a & b not in (0, a, b)
    )
    for region in nx.connected_components(conflicts):
        mixed = {s: v for s, v in ours.items() if s not in region}
        mixed |= {s: v for s, v in theirs.items() if s in region}
        tree = from_groups(bits, dict.fromkeys(filter(bits.is_group, mixed), 0.0), mixed, False)
        state, branches = states.from_tree(tree, bits.languages, best.state.theta)
        if (value := climber.polish(state, branches, 0.1)) > best.value:
            best = Best(value, state)
            ours = lengths(state)
    return best


def most_likely(
    patterns: Patterns,
    groups: Sequence[Collection[str]],
    start: Callable[[np.random.Generator], Tree],
    starts: int,
    patience: int,
    run: Run,
) -> Best:
    """It ends when `patience` rounds, of two shakes of the best tree, have gained nothing."""
    chances, climbers = np.random.default_rng([run.seed, 3]).spawn(starts), dict[int, Climber]()
    priors = priors_of(patterns, Timing(groups=[Group(tuple(group)) for group in groups]))

    def shaken(number: int, state: State) -> Best:
        climber, chance, state = climbers[number], chances[number], states.copied(state)
        branches = states.unrooted_branches(state)
        state.real[LENGTH, branches] = np.maximum(state.real[LENGTH, branches], climber.unit**2)
        state.theta[RATE] = np.log(state.real[LENGTH, branches].mean())
        only_trees = priors._replace(parameters=0 * priors.parameters)
        chain = Chain(state, climber.engine, only_trees, climber.guide, int(chance.integers(2**63)))
        chain.sampler.steps[:] = 3 * climber.unit
        for power in _COOLING:
            chain.sweep(None, power, run)
        return Best(*climber.climb(state, chance))

    def first(number: int) -> Best:
        climber = climbers[number] = Climber(patterns, run, groups)
        state, branches = climber.start(start(chances[number]))
        climber.polish(state, branches, 1.0)
        return shaken(number, state)

    def combined(found: list[Best]) -> Best:
        best, *others = sorted(found, key=lambda one: -one.value)
        for other in others:
            best = _fused(climbers[0], best, other.state)
        return best

    best, waited = combined(run.map("Searching", first, range(starts))), 0
    while waited < patience:
        stage, before = f"Log-likelihood {best.value:,.2f}", best.value
        best = combined(
            [best, *run.map(stage, partial(shaken, state=best.state), range(starts)[:2])]
        )
        waited = 0 if best.value > before + _GAIN else waited + 1
    state = climbers[0].climb(best.state, chances[0], tries=12)[1]
    return Best(climbers[0].polish(state, states.unrooted_branches(state), 1e-4), state)
