"""What each model of change makes of one branch, and the rates of gamma categories."""

from __future__ import annotations

import math

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.lanes import WIDTH
from stammbaum.model.arrays import Floats

BINARY, DOLLO, COVARION, UNBOUNDED, MULTISTATE = range(5)
#: Places in `theta`, which holds shares as logits and all else as logarithms.
FREQUENCY, SHAPE, SLOW, SWITCH, RATE, SPREAD, GROWTH, TURNOVER, SAMPLING = range(9)
# Stochastic Dollo is the binary model with gains so rare that no set has two.
_RARE = 1e-70


@inner_kernel
def share(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


@inner_kernel
def _below(shape: float, log_x: float) -> float:
    """The regularised lower incomplete gamma function."""
    x, term, series, step = math.exp(log_x), 1.0, 1.0, 0
    while term > 1e-16 * series:
        step += 1
        term *= x / (shape + step)
        series += term
    return series * math.exp(shape * log_x - x - math.lgamma(shape + 1))


@inner_kernel
def gamma_rates(shape: float, categories: int, rates: Floats) -> None:
    """The means of equally probable parts (Yang 1994)."""
    rates[:], before = 1.0, 0.0
    for part in range(1, categories):
        wanted, log_x = part / categories, math.log(shape)
        for _ in range(200):
            slope = math.exp(shape * log_x - math.exp(log_x) - math.lgamma(shape))
            step = (wanted - _below(shape, log_x)) / slope
            log_x += min(max(step, -3 / shape), 1.0)
            if abs(step) < 1e-9:
                break
        mass = _below(shape + 1, log_x)
        rates[part - 1], before = max((mass - before) * categories, 1e-12), mass
    rates[categories - 1] = (1 - before) * categories


@inner_kernel
def _covarion(theta: Floats, time: float, lane: int, out: Floats) -> None:
    """States are 2 × speed + presence. The rate matrix parts into two symmetric 2 × 2 blocks."""
    present, slow, switch = share(theta[FREQUENCY]), share(theta[SLOW]), math.exp(theta[SWITCH])
    time /= present * (1 - present) * (1 + slow)
    half = (1 - slow) / 2
    root = math.sqrt(half * half + switch * switch)
    middle = (1 + slow) / 2 + switch
    weak, strong = math.exp((root - middle) * time), math.exp((-root - middle) * time)
    switched = -math.expm1(-2 * switch * time) / 2
    for old in range(4):
        for new in range(4):
            if old >> 1 == new >> 1:
                speed = 1 - switched
                kept = (weak + strong + (weak - strong) * (half if old >> 1 else -half) / root) / 2
            else:
                speed, kept = switched, (weak - strong) * switch / root / 2
            drawn = max(speed - kept, 0.0) * (present if new & 1 else 1 - present)
            out[4 * old + new, lane] = drawn + kept * (old & 1 == new & 1)


@inner_kernel
def transitions(
    kind: int, states: int, theta: Floats, length: float, rates: Floats, out: Floats
) -> None:
    """A matrix row by row or, for `MULTISTATE`, the chance of a fresh draw by number of states.

    An infinite length gives the frequencies at the root.
    """
    present = _RARE if kind == DOLLO else share(theta[FREQUENCY])
    for lane in range(WIDTH):
        time = length * rates[lane]
        if kind <= DOLLO:
            drawn = -math.expm1(-time / (1.0 if kind == DOLLO else 2 * present * (1 - present)))
            out[0, lane], out[1, lane] = 1 - present * drawn, present * drawn
            out[2, lane], out[3, lane] = (1 - present) * drawn, 1 - (1 - present) * drawn
        elif kind == COVARION:
            _covarion(theta, time, lane, out)
        elif kind == MULTISTATE:
            for size in range(2, states + 1):
                out[size, lane] = -math.expm1(-time * size / (size - 1))
        else:
            # From the recurring state, an ordinary one that no leaf has, and one that some has.
            away, stays = -math.expm1(-(1 + present) * time) / (1 + present), math.exp(-time)
            new = max(-math.expm1(-time) - present * away, 0.0)
            out[0, lane], out[1, lane], out[2, lane] = 1 - away, away, away
            out[3, lane], out[4, lane], out[5, lane] = present * away, stays + new, new
            out[6, lane], out[7, lane], out[8, lane] = 0.0, 0.0, stays
