"""Proposals. Each changes a state and gives its log Hastings ratio, which is -∞ if it cannot."""

from __future__ import annotations

import math

import numpy as np

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.priors import FIXED, Priors, holds_ancestor, is_ancestor
from stammbaum.kernels.pruning import mixed
from stammbaum.kernels.shapes import (
    AGE,
    LEFT,
    LENGTH,
    PACE,
    PARENT,
    RIGHT,
    Guide,
    State,
    Words,
    descend,
    graft,
    hang,
    sibling,
    turn,
    walk,
)
from stammbaum.kernels.transitions import RATE, SPREAD
from stammbaum.model.arrays import Ints

NEVER = -math.inf
# The chance that a regraft goes one branch further.
_FURTHER = 0.6


@inner_kernel
def uniform(chance: Words) -> float:
    """SplitMix64, whose whole state is one number that a checkpoint can hold."""
    chance[0] += np.uint64(0x9E3779B97F4A7C15)
    return (float(mixed(chance[0]) >> np.uint64(12)) + 0.5) / 2.0**52


@inner_kernel
def jump(chance: Words) -> float:
    """Symmetric and seldom near 0, which mixes better than a normal (Yang & Rodríguez 2013)."""
    size = 0.2 + 0.75 * (uniform(chance) + uniform(chance))
    return size if uniform(chance) < 0.5 else -size


@inner_kernel
def branch(state: State, node: int, step: float) -> float:
    old = state.real[LENGTH, node]
    state.real[LENGTH, node] = (math.sqrt(old) + step) ** 2
    return 0.5 * math.log(state.real[LENGTH, node] / old) if old else NEVER


@inner_kernel
def _floor(state: State, node: int) -> float:
    left, right = state.link[LEFT, node], state.link[RIGHT, node]
    return (
        0.0
        if left < 0
        else float(max(state.real[AGE, left], state.real[AGE, right if right >= 0 else left]))
    )


@inner_kernel
def _draw_age(state: State, node: int, chance: Words) -> None:
    low, high = _floor(state, node), state.real[AGE, state.link[PARENT, node]]
    room = (
        (high - low) * uniform(chance)
        if high < math.inf
        else -0.1 * low * math.log(uniform(chance))
    )
    state.real[AGE, node] = low + room


@inner_kernel
def _age_density(state: State, node: int) -> float:
    """That of `_draw_age`."""
    low, high = _floor(state, node), state.real[AGE, state.link[PARENT, node]]
    if high < math.inf:
        return -math.log(high - low)
    return float(-math.log(0.1 * low) - (state.real[AGE, node] - low) / (0.1 * low))


@inner_kernel
def slide(state: State, node: int, step: float) -> float:
    age, above, low = state.real[AGE], state.link[PARENT, node], _floor(state, node)
    if holds_ancestor(state, node):
        return NEVER
    if above < 0 or age[above] == math.inf:
        age[node] = low + (age[node] - low) * math.exp(step)
        return step
    age[node] += step * (age[above] - low)
    return 0.0 if low < age[node] < age[above] else NEVER


@inner_kernel
def slide_leaf(state: State, node: int, step: float) -> float:
    age, above, together = state.real[AGE], state.link[PARENT, node], is_ancestor(state, node)
    age[node] += step
    age[above] = age[node] if together else age[above]
    return 0.0 if age[node] > 0 else NEVER


@inner_kernel
def stretch(
    state: State, top: int, step: float, pin: bool, priors: Priors, guide: Guide, old: State
) -> float:
    """Scale each node's lead over its older child. With `pin`, calibrated nodes stay."""
    age, order, count = state.real[AGE], guide.order, 0
    if state.link[LEFT, top] < 0:
        return NEVER
    for place in range(descend(state.link, top, order) - 1, -1, -1):
        node = order[place]
        stays = state.link[LEFT, node] < 0 or holds_ancestor(old, node)
        for group in range(len(guide.groups) if pin else 0):
            stays |= guide.found[group] == node and priors.calibrations[group, 0] != FIXED
        if not stays:
            age[node] = _floor(state, node) + (age[node] - _floor(old, node)) * math.exp(step)
            count += 1
    if top == state.link[LEFT, -1]:
        age[-1] += age[top] - old.real[AGE, top]
    return count * step


@inner_kernel
def spread_paces(state: State, step: float) -> float:
    old, nodes = math.exp(state.theta[SPREAD]), state.link.shape[1] - 1
    new = old * math.exp(step)
    state.theta[SPREAD] += step
    for node in range(nodes):
        state.real[PACE, node] = (
            state.real[PACE, node] + old * old / 2
        ) * new / old - new * new / 2
    return nodes * step


@inner_kernel
def toggle_ancestor(state: State, leaf: int, chance: Words) -> float:
    """The reversible jump between a side branch and a sampled ancestor."""
    age, joint = state.real[AGE], state.link[PARENT, leaf]
    if is_ancestor(state, leaf):
        _draw_age(state, joint, chance)
        return -_age_density(state, joint)
    if age[sibling(state.link, leaf)] >= age[leaf]:
        return NEVER
    ratio, age[joint] = _age_density(state, joint), age[leaf]
    return ratio


@inner_kernel
def exchange(state: State, joint: int, dated: bool, redraw: bool, chance: Words) -> float:
    """One of its children with its sibling."""
    link, ceiling = state.link, state.link.shape[1] - 1 if dated else state.link[LEFT, -1]
    if joint == ceiling or link[PARENT, joint] == ceiling:
        return NEVER
    node = link[LEFT if uniform(chance) < 0.5 else RIGHT, joint]
    top, uncle = link[PARENT, joint], sibling(link, joint)
    if dated and (holds_ancestor(state, joint) or holds_ancestor(state, top)):
        return NEVER
    before = _age_density(state, joint) if dated else 0.0
    hang(link, joint, node, uncle)
    hang(link, top, uncle, node)
    if redraw:
        _draw_age(state, joint, chance)
        return before - _age_density(state, joint)
    return 0.0


@inner_kernel
def scale_clade(state: State, top: int, step: float, order: Ints) -> float:
    """Lets an exchange hand a calibration to another node, whose age must change at once."""
    count = 0
    for place in range(descend(state.link, top, order)):
        node = order[place]
        if state.link[LEFT, node] >= 0 and not holds_ancestor(state, node):
            order[count], count = node, count + 1
    for place in range(count):
        state.real[AGE, order[place]] *= math.exp(step)
    return count * step


@inner_kernel
def _distance(chance: Words) -> int:
    return min(1 + int(math.log(uniform(chance)) / math.log(_FURTHER)), 30)


@inner_kernel
def reroot(state: State, top: int, dated: bool, chance: Words, path: Ints) -> float:
    """Regraft the rest of the tree within a clade. Dated forks on the way swap their ages."""
    link, length, age = state.link, state.real[LENGTH], state.real[AGE]
    steps, turns, near = 1 + _distance(chance), int(uniform(chance) * 2.0**33), uniform(chance) ** 3
    node = top
    for step in range(steps + 1):
        if link[LEFT, node] < 0 or (
            holds_ancestor(state, node) if dated else node == link[LEFT, -1]
        ):
            return NEVER
        path[step], node = node, link[LEFT + (turns >> step & 1), node]
    left = length[path[1]] / (length[link[LEFT, top]] + length[link[RIGHT, top]])
    jacobian = turn(state, top, steps, turns, 1 - near)
    if not dated:
        return math.log(jacobian) + 2 / 3 * math.log(near / left)
    for step in range(1, steps // 2 + 1):
        age[path[step]], age[path[steps + 1 - step]] = age[path[steps + 1 - step]], age[path[step]]
    return 0.0


@inner_kernel
def regraft(state: State, node: int, dated: bool, chance: Words) -> float:
    link, ceiling = state.link, state.link.shape[1] - 1 if dated else state.link[LEFT, -1]
    joint, steps = link[PARENT, node], _distance(chance)
    if joint == link.shape[1] - 1 or joint == ceiling:
        return NEVER
    turns = int(uniform(chance) * 2.0**32)
    target = walk(link, node, ceiling, steps, turns)
    if target < 0:
        return NEVER
    if not dated:
        # Most likely near the end by which it reaches the branch, and so by which it left its own.
        below, above = state.real[LENGTH, sibling(link, node)], state.real[LENGTH, joint]
        left, near = (above if turns & 1 else below) / (above + below), uniform(chance) ** 3
        only_up = (turns + 1) % (2 << steps) == 0
        jacobian = graft(state, node, target, near if only_up else 1 - near)
        return math.log(jacobian) + 2 / 3 * math.log(near / left)
    age = state.real[AGE]
    if is_ancestor(state, sibling(link, node)) or age[link[PARENT, target]] <= max(
        age[node], age[target]
    ):
        return NEVER
    keeps_age = is_ancestor(state, node) or uniform(chance) < 0.3
    before = _age_density(state, joint)
    graft(state, node, target, 0.5)
    if keeps_age:
        return 0.0 if age[target] < age[joint] else NEVER
    _draw_age(state, joint, chance)
    return before - _age_density(state, joint)


@inner_kernel
def follow_clock(old: State, new: State, hold: bool) -> None:
    """Make lengths fit the ages or, with `hold`, make the paces fit the old lengths."""
    before, after = math.exp(old.theta[RATE]), math.exp(new.theta[RATE])
    origin = new.link.shape[1] - 1
    for node in range(origin):
        was, now = old.link[PARENT, node], new.link[PARENT, node]
        then = before * (old.real[AGE, was] - old.real[AGE, node]) if was < origin else 0.0
        due = after * (new.real[AGE, now] - new.real[AGE, node]) if now < origin else 0.0
        new.real[LENGTH, node] = old.real[LENGTH, node]
        if due != then or new.real[PACE, node] != old.real[PACE, node]:
            if hold and due > 0 and then > 0:
                new.real[PACE, node] += math.log(then / due)
            else:
                new.real[LENGTH, node] = due * math.exp(new.real[PACE, node])
