"""The log prior of a state. Ages are in millennia."""

from __future__ import annotations

import math
from typing import NamedTuple

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.shapes import AGE, LEFT, LENGTH, PACE, PARENT, RIGHT, Guide, State
from stammbaum.kernels.transitions import GROWTH, RATE, SAMPLING, SPREAD, TURNOVER, share
from stammbaum.model.arrays import Bools, Floats, Ints

UNDATED, YULE, COALESCENT, FLAT, FOSSILS = range(5)
FIXED, SHARE, EXPONENTIAL, NORMAL, UNIFORM, LOGNORMAL = range(6)
# No parameter goes beyond this logit or logarithm, and a gamma shape stays within 0.02 to 200.
LIMIT, SHAPES = 16.0, (-3.9, 5.3)
#: The median and the log's deviation of the root's age under the uniform prior.
ROOT = (5.0, 1.0)


class Priors(NamedTuple):
    tree: int
    relaxed: bool
    #: The share of the living languages that are in the data.
    living: float
    #: A law and up to three numbers: for each place in `theta`, and for each of the guide's groups.
    parameters: Floats
    calibrations: Floats
    #: By leaf: whether it may be an ancestor, and whether it must.
    ancient: Bools
    ancestral: Bools
    #: The nodes by age, kept from call to call, and so nearly sorted.
    by_age: Ints


@inner_kernel
def density(law: Floats, value: float) -> float:
    """`SHARE` (uniform) and `EXPONENTIAL` are densities of the logit and the logarithm."""
    if law[0] == SHARE:
        return value - 2 * math.log1p(math.exp(value))
    if law[0] == EXPONENTIAL:
        return value - math.exp(value) / law[1]
    if law[0] == NORMAL:
        return float(-0.5 * ((value - law[1]) / law[2]) ** 2)
    if law[0] == UNIFORM:
        return 0.0 if law[1] <= value <= law[2] else -math.inf
    if law[0] == LOGNORMAL:
        if value <= law[3]:
            return -math.inf
        return float(
            -0.5 * (math.log((value - law[3]) / law[1]) / law[2]) ** 2 - math.log(value - law[3])
        )
    return 0.0


@inner_kernel
def is_ancestor(state: State, node: int) -> bool:
    return bool(state.real[AGE, node] == state.real[AGE, state.link[PARENT, node]])


@inner_kernel
def holds_ancestor(state: State, node: int) -> bool:
    left, right = state.link[LEFT, node], state.link[RIGHT, node]
    return right >= 0 and (is_ancestor(state, left) or is_ancestor(state, right))


@inner_kernel
def fossilised(state: State, birth: float, death: float, found: float, living: float) -> float:
    """Gavryushkina et al. 2014, given the origin and that something is sampled."""
    a = math.sqrt((birth - death - found) ** 2 + 4 * birth * found)
    b = (death + found + 2 * birth * living - birth) / a
    origin, value, product = state.link.shape[1] - 1, 0.0, 1.0
    for node in range(origin + 1):
        age, is_leaf = state.real[AGE, node], state.link[LEFT, node] < 0
        if is_leaf and (age == 0 or is_ancestor(state, node)):
            product *= found if age else living
        elif not holds_ancestor(state, node):
            g = 1 + b + (1 - b) * math.exp(-a * age)
            lost = (birth + death + found + a * (1 - 2 * (1 + b) / g)) / (2 * birth)
            value += a * age if is_leaf else -a * age
            if is_leaf:
                product *= found * max(lost, 0.0) * g * g / 4
            else:
                product *= 4 / (g * g) * (1 / (1 - lost) if node == origin else 2 * birth)
        if not 1e-100 < product < 1e100:
            value, product = value + math.log(product), 1.0
    return value + math.log(product)


@inner_kernel
def _of_ages(state: State, priors: Priors) -> float:
    age, order, leaves = state.real[AGE], priors.by_age, len(priors.ancient)
    growth, root = math.exp(state.theta[GROWTH]), state.link[LEFT, -1]
    if priors.tree == YULE:
        return float(
            (leaves - 1) * state.theta[GROWTH] - growth * (sum(age[leaves:-1]) + age[root])
        )
    if priors.tree == FOSSILS:
        turnover, sampling = share(state.theta[TURNOVER]), share(state.theta[SAMPLING])
        death = growth * turnover / (1 - turnover)
        return fossilised(
            state, growth + death, death, death * sampling / (1 - sampling), priors.living
        )
    for place in range(1, len(order)):
        node = order[place]
        while place and age[order[place - 1]] > age[node]:
            order[place], place = order[place - 1], place - 1
        order[place] = node
    value, lines, seen = 0.0, 0, 0
    for place in range(len(order) - 1):
        node = order[place]
        lines, seen = lines + (1 if node < leaves else -1), seen + (node < leaves)
        if priors.tree == COALESCENT:
            value -= lines * (lines - 1) / 2 * (age[order[place + 1]] - age[node]) / growth
        elif node < leaves and 1 < seen < leaves:
            value -= math.log(age[root] - age[node])
    if priors.tree == COALESCENT:
        return float(value - (leaves - 1) * state.theta[GROWTH])
    return value - 0.5 * (math.log(age[root] / ROOT[0]) / ROOT[1]) ** 2 - math.log(age[root])


@inner_kernel
def log_prior(state: State, priors: Priors, guide: Guide) -> float:
    """Up to a constant. `has_groups` must have found the calibrated nodes."""
    theta, nodes, value = state.theta, state.link.shape[1] - 1, 0.0
    for place in range(len(theta)):
        low, high = SHAPES if place == 1 else (-LIMIT, LIMIT)
        if priors.parameters[place, 0] != FIXED and not low < theta[place] < high:
            return -math.inf
        value += density(priors.parameters[place], theta[place])
    if priors.tree == UNDATED:
        return float(
            value - (nodes - 2) * theta[RATE] - sum(state.real[LENGTH]) / math.exp(theta[RATE])
        )
    age = state.real[AGE]
    for node in range(nodes):
        above, is_leaf = state.link[PARENT, node], node < len(priors.ancient)
        if age[above] <= age[node]:
            if age[above] < age[node] or not (is_leaf and priors.ancient[node]) or above == nodes:
                return -math.inf
            if age[state.link[LEFT, above]] == age[state.link[RIGHT, above]]:
                return -math.inf
        elif is_leaf and priors.ancestral[node]:
            return -math.inf
    for group in range(len(guide.groups)):
        value += density(priors.calibrations[group], age[guide.found[group]])
    if priors.relaxed:
        spread, squares = math.exp(theta[SPREAD]), 0.0
        for node in range(nodes):
            squares += (state.real[PACE, node] + spread * spread / 2) ** 2
        value -= squares / (2 * spread * spread) + nodes * theta[SPREAD]
    value += _of_ages(state, priors)
    return value if math.isfinite(value) else -math.inf
