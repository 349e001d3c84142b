"""Maximum likelihood: lengths and parameters for one tree, and the search among trees."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Sequence

import numpy as np

from stammbaum.kernels import climbing, pruning
from stammbaum.kernels.priors import SHAPES
from stammbaum.kernels.shapes import LENGTH, State
from stammbaum.kernels.transitions import SHAPE
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.arrange import reroot
from stammbaum.phylo.stochastic import states
from stammbaum.phylo.stochastic.likelihood import first_parameters, new_engine
from stammbaum.phylo.stochastic.patterns import Patterns

_PROBE, _LIMIT = 2e-3, 12.0


class Climber:
    def __init__(
        self,
        patterns: Patterns,
        run: Run,
        groups: Sequence[Collection[str]] = (),
        weights: Floats | None = None,
    ) -> None:
        self.patterns, self._run = patterns, run
        self.engine, self.guide = (
            new_engine(patterns, weights),
            states.new_guide(patterns, groups, False),
        )
        self.theta, self.free = first_parameters(patterns)
        #: About the standard error of a length's square root.
        self.unit = 0.5 / math.sqrt(len(patterns.pattern))

    def start(self, tree: Tree, rooted: bool = False) -> tuple[State, Ints]:
        """With the tree's shape and rough lengths."""
        state, branches = states.from_tree(tree, self.patterns.languages, self.theta, rooted)
        state.real[LENGTH, branches] = (
            0.02 if self.patterns.model.name in ("binary", "covarion") else 0.1
        )
        return state, branches

    def value(self, state: State) -> float:
        self._run.stop_if_cancelled()
        return pruning.log_likelihood(state, self.engine)

    def _stretch(self, state: State, branches: Ints) -> float:
        for first in range(0, len(branches), 32):
            self._run.stop_if_cancelled()
            value = climbing.stretch_all(
                state, self.engine, branches[first : first + 32], self.unit
            )
        return value

    def _newton(self, state: State, free: list[int], value: float, scale: bool) -> float:
        """One step on the parameters and the tree's length, which trades off with them."""

        def moved(step: Floats) -> State:
            trial = states.copied(state)
            trial.theta[free] = np.clip(trial.theta[free] + step[scale:], -_LIMIT, _LIMIT)
            if SHAPE in free:
                trial.theta[SHAPE] = np.clip(trial.theta[SHAPE], SHAPES[0] + 0.1, SHAPES[1] - 0.1)
            trial.real[LENGTH] = np.minimum(
                trial.real[LENGTH] * math.exp(step[0] * scale), climbing.LONGEST
            )
            return trial

        probes = _PROBE * np.eye(len(free) + scale)
        up, down = (
            np.array([self.value(moved(sign * p)) - value for p in probes]) for sign in (1, -1)
        )
        bend = np.diag(up + down)
        for a, b in itertools.combinations(range(len(probes)), 2):
            bend[a, b] = bend[b, a] = (
                self.value(moved(probes[a] + probes[b])) - value - up[a] - up[b]
            )
        if not len(probes) or not np.isfinite(bend).all():
            return value
        # A parameter at its bound looks the same on one side, and stays.
        slope = (up - down) / (2 * _PROBE) * ~(((up == 0) & (down < 0)) | ((down == 0) & (up < 0)))
        sizes, axes = np.linalg.eigh(bend / _PROBE**2)
        step = axes @ np.clip(axes.T @ slope / (abs(sizes) + 1e-6), -1, 1)
        for shrink in (1, 0.3, 0.1):
            if (reached := self.value(trial := moved(shrink * step))) > value:
                state.real[:], state.theta[:] = trial.real, trial.theta
                return reached
        return value

    def polish(self, state: State, branches: Ints, precision: float = 0.002) -> float:
        """Fit the parameters, and the lengths of `branches`."""
        value = self.value(state)
        for _ in range(300):
            before, value = value, self._stretch(state, branches) if len(branches) else value
            value = self._newton(state, self.free, value, bool(len(branches)))
            if not value - before > precision:
                break
        return value

    def climb(
        self, state: State, chance: np.random.Generator, precision: float = 0.02, tries: int = 4
    ) -> tuple[float, State]:
        """Regraft each subtree, at `tries` places, until nothing is gained."""
        trial, places, names = states.copied(state), np.zeros((tries, 2)), self.patterns.languages
        value, gained = self.polish(state, states.unrooted_branches(state), 1.0), math.inf
        while gained > precision:
            # The side with the root's leaf cannot be moved, so that leaf changes.
            tree = states.to_tree(state, names)
            state, branches = states.from_tree(
                reroot(tree, int(chance.choice(tree.leaves))), names, state.theta
            )
            gained = 0.0
            for node in chance.permutation(branches).tolist():
                self._run.stop_if_cancelled()
                gained += climbing.improve(
                    state, trial, self.engine, self.guide, node, places, self.unit
                )
            value = self.polish(state, branches, max(gained / 20, precision))
        return value, state
