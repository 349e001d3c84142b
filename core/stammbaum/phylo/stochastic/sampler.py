"""Independent chains that run until they agree. Only the seed decides what they draw."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stammbaum.kernels.priors import FIXED, log_prior
from stammbaum.kernels.shapes import AGE, LEFT, LENGTH, PARENT, Guide, has_groups
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Answer, Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.stochastic import states
from stammbaum.phylo.stochastic.chain import TUNING, Chain
from stammbaum.phylo.stochastic.diagnostics import Diagnosis, diagnose
from stammbaum.phylo.stochastic.maximum import Climber
from stammbaum.phylo.stochastic.patterns import PARAMETERS, Patterns, natural
from stammbaum.phylo.stochastic.timing import Timing, dated_start, priors_of

#: When a run has this many samples, every other one is dropped.
KEPT = 4000
_RENAMED = {
    ("rate", "none"): "branch_mean",
    ("growth", "yule"): "birth_rate",
    ("growth", "coalescent"): "population",
}


def _samples(
    numbers: range,
    every: int,
    power: float,
    guide: Guide,
    dated: bool,
    free: Ints,
    run: Run,
    chain: Chain,
) -> list[tuple[Any, ...]]:
    """Do these sweeps. A sample has the log's values, its groups' keys, its parents and sizes."""
    (link, real, theta), guide, found = chain.state, deepcopy(guide), []
    leaves = link.shape[1] // 2
    for sweep in numbers:
        likelihood, prior = chain.sweep(sweep, power, run)
        if sweep % every:
            continue
        values = (
            likelihood * power + prior if power else prior,
            likelihood,
            prior,
            real[LENGTH].sum(),
        )
        root = [real[AGE, link[LEFT, -1]]] * dated
        has_groups(link, guide)
        keys = guide.keys[leaves:-1].copy()
        if not dated:
            # Chains may have their roots beside different leaves.
            keys = np.minimum(guide.keys[link[LEFT, -1]] - keys, keys)
        sizes = real[AGE if dated else LENGTH, :-1].copy()
        found.append(
            ((sweep, *values, *root, *natural(theta)[free]), keys, link[PARENT, :-1].copy(), sizes)
        )
    return found


class Runs:
    def __init__(
        self, patterns: Patterns, timing: Timing, starts: Sequence[Tree], power: float, run: Run
    ) -> None:
        self.patterns, self.timing, self.power, self._run = patterns, timing, power, run
        self._priors = priors_of(patterns, timing)
        self._free = np.flatnonzero(self._priors.parameters[:, 0] != FIXED)
        seeds = np.random.default_rng([run.seed, 2]).integers(2**63, size=len(starts)).tolist()
        self.chains = run.map(
            "Starting", lambda n: self._chain(starts[n], seeds[n]), range(len(starts))
        )
        prior = timing.tree_prior if timing.dated else "none"
        names = (_RENAMED.get((PARAMETERS[n][0], prior), PARAMETERS[n][0]) for n in self._free)
        self.columns = (
            "state",
            "posterior",
            "likelihood",
            "prior",
            "tree_length",
            *["root_age"] * timing.dated,
            *names,
        )
        shape, leaves = (len(starts), KEPT), len(patterns.languages)
        #: Sweeps done, and sweeps for each sample.
        self.counts = np.array([0, 1])
        self.log, self.keys = (
            np.zeros((*shape, len(self.columns))),
            np.zeros((*shape, leaves - 1), np.uint64),
        )
        self.parents = np.zeros((*shape, 2 * leaves - 1), np.int32)
        #: Ages on a dated tree, and otherwise lengths.
        self.sizes = np.zeros(self.parents.shape, np.float32)
        self._guide = states.new_guide(patterns, (), timing.dated)

    def _chain(self, tree: Tree, seed: int) -> Chain:
        patterns, timing = self.patterns, self.timing
        climber = Climber(patterns, self._run)
        state, branches = climber.start(tree)
        # The parameters stay at their first values: their optimum may lie far out in the prior.
        climber.free = []
        climber.polish(state, branches, 5.0)
        state.real[LENGTH, branches] = np.clip(state.real[LENGTH, branches], climber.unit**2, 1.0)
        guide = states.new_guide(
            patterns,
            [group.languages for group in timing.groups],
            timing.dated,
            [group.is_loose for group in timing.groups],
        )
        if timing.dated:
            state = dated_start(
                states.to_tree(state, patterns.languages), state.theta, patterns, timing, guide
            )
        if not has_groups(state.link, guide) or not math.isfinite(
            log_prior(state, self._priors, guide)
        ):
            raise StammbaumError("No tree has all of these groups, ancestors and dates.")
        return Chain(state, climber.engine, self._priors, guide, seed)

    @property
    def sweeps(self) -> int:
        return int(self.counts[0])

    @property
    def samples(self) -> int:
        return -(-self.sweeps // int(self.counts[1]))

    @property
    def burn_in(self) -> int:
        """A quarter, and all of the tuning unless little else is there."""
        return min(max(self.samples // 4, -(-TUNING // int(self.counts[1]))), self.samples * 3 // 4)

    def log_in(self, years: float, step: int = 1) -> Floats:
        """A copy of every `step`-th sample's values, with the root's age multiplied by `years`."""
        log = self.log[:, : self.samples : step].copy()
        log[..., np.array(self.columns) == "root_age"] *= years
        return log

    def arrays(self) -> list[np.ndarray]:
        """What a checkpoint holds. `counts` decides the sizes of those after it."""
        drawn = (
            array[:, : self.samples] for array in (self.log, self.keys, self.parents, self.sizes)
        )
        return [self.counts, *drawn, *(array for chain in self.chains for array in chain.arrays())]

    def _on_each_chain(self, work: Callable[[Chain], Answer]) -> list[Answer]:
        """On a cluster the chains travel, and so their new state is copied back."""

        def moved(chain: Chain) -> tuple[Answer, list[np.ndarray]]:
            return work(chain), chain.arrays()

        found = replace(self._run, on_progress=None).spread("", moved, self.chains)
        for chain, (_, arrays) in zip(self.chains, found, strict=True):
            for array, new in zip(chain.arrays(), arrays, strict=True):
                array[:] = new
        return [answer for answer, _ in found]

    def advance(self, sweeps: int) -> None:
        """If it is interrupted, nothing has changed."""
        if self.sweeps == KEPT * self.counts[1]:
            for array in (self.log, self.keys, self.parents, self.sizes):
                array[:, : KEPT // 2] = array[:, ::2]
            self.counts[1] *= 2
        stop = min(self.sweeps + sweeps, KEPT * int(self.counts[1]))
        before = [(array, array.copy()) for chain in self.chains for array in chain.arrays()]
        numbers, every = range(self.sweeps, stop), int(self.counts[1])
        work = partial(
            _samples,
            numbers,
            every,
            self.power,
            self._guide,
            self.timing.dated,
            self._free,
            self._run,
        )
        try:
            drawn = self._on_each_chain(work)
        except BaseException:
            for array, earlier in before:
                array[:] = earlier
            raise
        for number, samples in enumerate(drawn):
            for place, sample in enumerate(samples, self.samples):
                arrays: tuple[Any, ...] = (self.log, self.keys, self.parents, self.sizes)
                for array, row in zip(arrays, sample, strict=True):
                    array[number, place] = row
        self.counts[0] = stop

    def diagnosis(self) -> Diagnosis:
        span, leaves = slice(self.burn_in, self.samples), len(self.patterns.languages)
        # Without data, the likelihood is only watched.
        idle = ("state", "posterior", *["likelihood"] * (not self.power))
        traces = {
            name: self.log[:, span, n] for n, name in enumerate(self.columns) if name not in idle
        }
        keys, own = self.keys[:, span], self._guide.keys[:leaves]
        whole = own.sum(keepdims=True)
        trivial = (
            whole if self.timing.dated else np.append(np.minimum(own, whole - own), np.uint64(0))
        )
        return diagnose(traces, keys[~np.isin(keys, trivial)].reshape(*keys.shape[:2], -1))

    def stone(self, number: int, stones: int, sweeps: int) -> Floats:
        """Each chain's step in the log marginal likelihood (Xie et al. 2011), from the top down."""
        high, low = (((stones - n) / stones) ** (1 / 0.3) for n in (number, number + 1))

        run = self._run

        def step(chain: Chain) -> float:
            numbers = range(TUNING - 40, TUNING + sweeps)
            drawn = np.array([chain.sweep(n, low, run)[0] for n in numbers][40:])
            return float(np.logaddexp.reduce((high - low) * drawn) - math.log(sweeps))

        return np.array(self._on_each_chain(step))
