"""One Markov chain: its plan of moves, its tuning and its sweeps."""

from __future__ import annotations

import math

import numpy as np

from stammbaum.kernels import sampling as moves
from stammbaum.kernels.priors import FIXED, FOSSILS, UNDATED, Priors
from stammbaum.kernels.pruning import Engine
from stammbaum.kernels.shapes import LENGTH, Guide, State, has_groups
from stammbaum.kernels.transitions import RATE
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic import states

#: Sweeps during which the moves are tuned. They are never part of the posterior.
TUNING = 200
_SLICE, _GAPS = 400, 25


def plan_of(priors: Priors, guide: Guide) -> Ints:
    """What one sweep does, as `Sampler.plan` has it."""
    leaves = len(priors.ancient)
    nodes, forks = range(2 * leaves - 1), range(leaves, 2 * leaves - 1)
    free = np.flatnonzero(priors.parameters[:, 0] != FIXED).tolist()
    holds = (0, 1) if priors.relaxed else (0,)
    rows = [(moves.EXCHANGE, node, hold) for node in forks for hold in holds] * (2 // len(holds))
    rows += [(moves.REGRAFT, node, 0) for node in nodes] * 5
    rows += [(moves.REROOT, node, 0) for node in forks] * 16
    rows += [(moves.JOINT, 0, 0)] * 12
    rows += [
        (moves.PARAMETER, p, holds[-1] * (p == RATE))
        for p in free
        for _ in range(1 if p < RATE else 6)
    ]
    if priors.tree == UNDATED:
        rows += [(moves.BRANCH, node, 0) for node in nodes] * 2
    else:
        rows += [(moves.SLIDE, node, hold) for node in forks for hold in (*holds, holds[-1])]
        rows += (
            [(moves.HAND_OVER, node, holds[-1]) for node in forks] * 4 * int(guide.members.any())
        )
        rows += [(moves.STRETCH, node, holds[-1]) for node in forks]
        rows += [
            (move, 0, hold)
            for move in (moves.AGES, moves.PINNED)
            for hold in holds
            for _ in range(2 + 18 * hold)
        ]
        dated = [
            n
            for n, law in zip(guide.found.tolist(), priors.calibrations[:, 0], strict=True)
            if law and n < leaves
        ]
        rows += [(moves.LEAF, leaf, hold) for leaf in dated for hold in holds]
        rows += [(moves.ANCESTOR, leaf, 0) for leaf in np.flatnonzero(priors.ancient).tolist()] * 2
        rows += [(moves.SLIDE, len(nodes), 0)] * 6 * (priors.tree == FOSSILS)
        rows += (
            [(moves.OWN_PACE, node, 0) for node in nodes] + [(moves.PACES, 0, 0)] * 3
        ) * priors.relaxed
    steps: dict[tuple[int, ...], int] = {}
    own = (moves.PARAMETER, moves.LEAF)
    plan = [
        (
            move,
            node,
            hold,
            steps.setdefault((move, node if move in own else node == len(nodes), hold), len(steps)),
        )
        for move, node, hold in rows
    ]
    return np.random.default_rng(0).permutation(plan)


class Chain:
    def __init__(
        self, state: State, engine: Engine, priors: Priors, guide: Guide, seed: int
    ) -> None:
        has_groups(state.link, guide)
        self.state, self._trial, self._engine = state, states.copied(state), engine
        self._priors, self._guide = priors._replace(by_age=priors.by_age.copy()), guide
        plan = plan_of(priors, guide)
        steps = np.full(plan[:, 3].max() + 1, 0.1)
        steps[plan[np.isin(plan[:, 0], (moves.BRANCH, moves.OWN_PACE)), 3]] = 0.02
        self._joint = np.append(priors.parameters[:RATE, 0] != FIXED, True)
        screen = np.zeros((3, _GAPS))
        screen[0] = np.maximum(0.8 ** np.arange(_GAPS), 0.02)
        self.sampler = moves.Sampler(
            plan,
            steps,
            np.diag(0.3 * self._joint),
            screen,
            np.array([seed], np.uint64),
        )
        self._seen = np.zeros((TUNING, RATE + 1))

    def arrays(self) -> list[np.ndarray]:
        """All that changes as it runs."""
        return [*self.state, *self.sampler[1:], self._seen]

    def sweep(self, number: int | None, power: float, run: Run) -> tuple[float, float]:
        """The log-likelihood and the log prior after it. Without a number, nothing is tuned."""
        number, rows = TUNING if number is None else number, len(self.sampler.plan)
        tuning = 0.5 / math.sqrt(1 + number) if number < TUNING else 0.0
        step = _SLICE * (1 + 40 // len(self._priors.ancient)) * 2
        for first in range(0, rows, step):
            run.stop_if_cancelled()
            found = moves.advance(
                self.state,
                self._trial,
                self._engine,
                self._priors,
                self._guide,
                self.sampler,
                first,
                min(first + step, rows),
                float(power),
                tuning,
            )
        if tuning:
            self._seen[number] = np.append(
                self.state.theta[:RATE], math.log(self.state.real[LENGTH].sum())
            )
            if number % 40 == 39:
                self._learn(self._seen[number // 3 : number + 1][:, self._joint], number)
        return found

    def _learn(self, seen: Floats, number: int) -> None:
        sampler = self.sampler
        if number < TUNING - 1:
            spread = np.atleast_2d(np.cov(seen.T)) + 1e-6 * np.eye(seen.shape[1])
            sampler.directions[np.ix_(self._joint, self._joint)] = np.linalg.cholesky(spread)
            sampler.steps[sampler.plan[sampler.plan[:, 0] == moves.JOINT, 3]] = 1.0
        chance, tries, accepted = sampler.screen
        rates = np.maximum.accumulate(((accepted + 0.02) / (tries + 20))[::-1])[::-1]
        chance[:] = np.clip((rates / rates[0]) ** 0.7, 0.01, 1)
        sampler.screen[1:] *= 0.5
