"""Uphill steps for maximum likelihood: on one branch's length, and on one subtree's place."""

from __future__ import annotations

import math

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.pruning import Engine, keep, log_likelihood
from stammbaum.kernels.shapes import (
    LEFT,
    LENGTH,
    PARENT,
    RIGHT,
    Guide,
    State,
    changes,
    copy,
    graft,
    has_groups,
    sibling,
    walk,
)
from stammbaum.model.arrays import Floats, Ints

SHORTEST, LONGEST = 1e-8, 50.0
_RADIUS = 5
# A place is given up if it needs this many more changes, or is this far behind after each pass.
_MORE_CHANGES, _BEHIND = 30, (60.0, 6.0, 1.0, 0.2)


@inner_kernel
def _stretch(state: State, engine: Engine, node: int, best: float, unit: float) -> float:
    """A parabolic step in the square root, in which the curvature hardly varies."""
    length = state.real[LENGTH]
    chosen, here = length[node], math.sqrt(length[node])
    step, middle = max(min(unit, here / 2), 0.05 * unit), best
    # At the lower bound both probes lie above.
    near = here - step if here - step > math.sqrt(SHORTEST) else here + 2 * step
    slope_up = slope_near = 0.0
    for probe in range(3):
        if probe < 2:
            root = near if probe else here + step
        else:
            bend = (slope_up - slope_near) / (here + step - near)
            slope = slope_up - bend * step
            move = -slope / (2 * bend) if bend < 0 else math.copysign(here + unit, slope)
            root = here + min(max(move, -0.9 * here), 2 * here + 4 * unit)
            if abs(slope * (root - here)) < 1e-5:
                break
        length[node] = min(max(root * root, SHORTEST), LONGEST)
        value = log_likelihood(state, engine)
        if probe == 0:
            slope_up = (value - middle) / step
        elif probe == 1:
            slope_near = (value - middle) / (near - here)
        if value > best:
            best, chosen = value, length[node]
            keep(engine)
        if not math.isfinite(value):
            break
    length[node] = chosen
    return best


@inner_kernel
def stretch_all(state: State, engine: Engine, nodes: Ints, unit: float) -> float:
    best = log_likelihood(state, engine)
    keep(engine)
    for node in nodes:
        best = _stretch(state, engine, node, best, unit)
    return best


@inner_kernel
def _extreme(places: Floats, sign: float) -> int:
    found = 0
    for place in range(len(places)):
        found = place if sign * places[place, 0] > sign * places[found, 0] else found
    return found


@inner_kernel
def improve(
    state: State, trial: State, engine: Engine, guide: Guide, node: int, places: Floats, unit: float
) -> float:
    """Try `node` at the nearby places that parsimony likes best, and give what was gained."""
    link, root = state.link, state.link[LEFT, -1]
    if node == root or link[PARENT, node] == root:
        return 0.0
    has_groups(link, guide)
    places[:, 0], places[:, 1] = changes(link, guide) + _MORE_CHANGES, -1
    for steps in range(1, _RADIUS + 1):
        for turns in range(2 << steps):
            target = walk(link, node, root, steps, turns)
            if target < 0:
                continue
            copy(state, trial)
            graft(trial, node, target, 0.5)
            if has_groups(trial.link, guide):
                cost, worst = changes(trial.link, guide) + 0.9 * steps, _extreme(places, 1.0)
                if cost < places[worst, 0]:
                    places[worst, 0], places[worst, 1] = cost, target
    start = log_likelihood(state, engine)
    keep(engine)
    for _ in range(len(places)):
        place = _extreme(places, -1.0)
        places[place, 0], target = math.inf, int(places[place, 1])
        if target < 0:
            break
        copy(state, trial)
        graft(trial, node, target, 0.6)
        joint, other = link[PARENT, node], sibling(link, node)
        # The fifth branch around a move to a neighbouring place.
        above = trial.link[PARENT, joint]
        fifth = trial.link[PARENT, other] if above == root else sibling(trial.link, joint)
        fifth = above if fifth == other else fifth
        value = log_likelihood(trial, engine)
        for behind in _BEHIND:
            if value < start - behind:
                break
            keep(engine)
            for branch in (
                joint,
                target,
                other,
                node,
                trial.link[RIGHT, root] if fifth == root else fifth,
            ):
                value = _stretch(trial, engine, branch, value, unit)
        if value > start + 0.005:
            copy(trial, state)
            return value - start
        log_likelihood(state, engine)
        keep(engine)
    return 0.0
