"""Metropolis–Hastings steps, in the order of a plan."""

from __future__ import annotations

import math
from typing import NamedTuple

from stammbaum.kernels import moves
from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.priors import FIXED, UNDATED, Priors, log_prior
from stammbaum.kernels.pruning import Engine, keep, log_likelihood
from stammbaum.kernels.shapes import (
    AGE,
    LEFT,
    LENGTH,
    PACE,
    PARENT,
    Guide,
    State,
    Words,
    changes,
    copy,
    has_groups,
)
from stammbaum.kernels.transitions import RATE, SPREAD
from stammbaum.model.arrays import Floats, Ints

(
    EXCHANGE,
    HAND_OVER,
    REROOT,
    REGRAFT,
    BRANCH,
    JOINT,
    PARAMETER,
    SLIDE,
    LEAF,
    STRETCH,
    AGES,
    PINNED,
    PACES,
    OWN_PACE,
    ANCESTOR,
) = range(15)
_ACCEPTANCE = 0.3


class Sampler(NamedTuple):
    #: Rows of: the move; its node or parameter; whether it holds the lengths; its place in `steps`.
    plan: Ints
    steps: Floats
    #: The joint move's directions, over the model's parameters and the tree's length.
    directions: Floats
    #: By change in parsimony length: the chance to go on, the tries and the summed acceptance.
    screen: Floats
    chance: Words


@inner_kernel
def _joint(
    old: State, new: State, priors: Priors, guide: Guide, sampler: Sampler, size: float
) -> float:
    longer = 0.0
    for column in range(RATE + 1):
        step = size * moves.jump(sampler.chance)
        longer += step * sampler.directions[RATE, column]
        for place in range(RATE):
            new.theta[place] += step * sampler.directions[place, column]
    is_free = priors.parameters[RATE, 0] != FIXED
    new.theta[RATE] += longer * is_free
    if priors.tree == UNDATED:
        for node in range(new.real.shape[1]):
            new.real[LENGTH, node] *= math.exp(longer)
        return float((new.link.shape[1] - 3) * longer)
    return (
        0.0
        if is_free
        else moves.stretch(new, new.link[LEFT, -1], longer, False, priors, guide, old)
    )


@inner_kernel
def _propose(
    old: State, new: State, priors: Priors, guide: Guide, sampler: Sampler, row: int
) -> float:
    move, node, size = (
        sampler.plan[row, 0],
        sampler.plan[row, 1],
        sampler.steps[sampler.plan[row, 3]],
    )
    chance, dated, root = sampler.chance, priors.tree != UNDATED, new.link[LEFT, -1]
    step = size * moves.jump(chance)
    if move == EXCHANGE:
        return moves.exchange(new, node, dated, dated and moves.uniform(chance) < 0.5, chance)
    if move == HAND_OVER:
        if moves.exchange(new, node, dated, not dated, chance) == moves.NEVER:
            return moves.NEVER
        return moves.scale_clade(new, new.link[PARENT, node], 0.25 * step / size, guide.order)
    if move == REROOT:
        return moves.reroot(new, node, dated, chance, guide.order)
    if move == REGRAFT:
        return moves.regraft(new, node, dated, chance)
    if move == BRANCH:
        return moves.branch(new, node, step)
    if move == JOINT:
        return _joint(old, new, priors, guide, sampler, size)
    if move == SLIDE:
        return moves.slide(new, node, step * math.exp(2 * moves.uniform(chance) - 1))
    if move == LEAF:
        return moves.slide_leaf(new, node, step)
    if move == ANCESTOR:
        return moves.toggle_ancestor(new, node, chance)
    if move == PACES:
        return moves.spread_paces(new, step)
    if move == PARAMETER:
        new.theta[node] += step
    elif move == OWN_PACE:
        time = 0.0 if node == root else new.real[AGE, new.link[PARENT, node]] - new.real[AGE, node]
        certainty = math.exp(-2 * new.theta[SPREAD]) + time * math.exp(new.theta[RATE]) / size**2
        new.real[PACE, node] += 2.2 * step / size / math.sqrt(certainty)
    else:
        if move != STRETCH and priors.parameters[RATE, 0] != FIXED:
            new.theta[RATE] -= step
        return moves.stretch(
            new, node if move == STRETCH else root, step, move != AGES, priors, guide, old
        )
    return 0.0


@inner_kernel
def advance(
    state: State,
    trial: State,
    engine: Engine,
    priors: Priors,
    guide: Guide,
    sampler: Sampler,
    first: int,
    last: int,
    power: float,
    tuning: float,
) -> tuple[float, float]:
    """Take the plan's rows `first` to `last`, and give the log-likelihood and the log prior.

    A change of topology is evaluated with a chance that falls with its difference in parsimony
    length. That chance is the same in both directions, so it needs no correction.
    """
    has_groups(state.link, guide)
    length, prior = changes(state.link, guide), log_prior(state, priors, guide)
    likelihood, screen, reshaped = log_likelihood(state, engine), sampler.screen, False
    keep(engine)
    for row in range(first, last):
        move, new_length, gap = sampler.plan[row, 0], length, 0
        if reshaped and move > REGRAFT and len(guide.groups):
            reshaped = not has_groups(state.link, guide)
        copy(state, trial)
        ratio = _propose(state, trial, priors, guide, sampler, row)
        if move <= REGRAFT and ratio > moves.NEVER:
            reshaped = True
            if not has_groups(trial.link, guide):
                continue
            new_length = changes(trial.link, guide)
            gap = min(abs(new_length - length), screen.shape[1] - 1)
            if moves.uniform(sampler.chance) > screen[0, gap]:
                continue
        accepted = 0.0
        if ratio > moves.NEVER:
            if priors.tree != UNDATED:
                moves.follow_clock(state, trial, sampler.plan[row, 2] > 0)
            new_prior = log_prior(trial, priors, guide)
            ratio += new_prior - prior
            if ratio > moves.NEVER:
                value = log_likelihood(trial, engine) if power else likelihood
                ratio += power * (value - likelihood) if power else 0.0
                accepted = math.exp(min(ratio, 0.0)) if ratio > moves.NEVER else 0.0
                if moves.uniform(sampler.chance) < accepted:
                    copy(trial, state)
                    likelihood, prior, length = value, new_prior, new_length
                    keep(engine)
                if tuning and move <= REGRAFT:
                    screen[1, gap] += 1
                    screen[2, gap] += accepted
        elif move != SLIDE:
            continue
        if tuning:
            place = sampler.plan[row, 3]
            size = sampler.steps[place] * math.exp(tuning * (accepted - _ACCEPTANCE))
            sampler.steps[place] = min(max(size, 1e-6), 5.0)
    return log_likelihood(state, engine), prior
