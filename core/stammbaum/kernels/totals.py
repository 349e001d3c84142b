"""From the root's rows to the log-likelihood, with its correction for ascertainment."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.lanes import WIDTH, load, spread, store, total
from stammbaum.kernels.messages import TINY, Ids, Rows
from stammbaum.model.arrays import Floats, Ints


class Totals(NamedTuple):
    categories: int
    #: Whether `add_up_directly` will do, which leaves no results for single patterns.
    direct: bool
    #: Each category's probability; 0 for those that only fill up the lanes.
    shares: Floats
    weights: Floats
    #: Each pattern's correction: `terms[0] + terms[1] ×` the sum of its two dummy patterns.
    correction: Ints
    dummies: Ints
    terms: Floats
    corrected: Floats
    #: If a meaning's columns share a rate: their patterns, where each meaning starts, its weight.
    columns: Ints
    starts: Ints
    meaning_weights: Floats
    #: The share of characters that ignore the tree, and then each pattern's log-probability.
    noise: float
    by_chance: Floats
    #: Results: a pattern's likelihood is `top × exp(offset)`, by category like the other two.
    top: Floats
    offset: Floats
    observable: Floats
    by_meaning: Floats


@inner_kernel
def _gather(rows: Rows, root: int, patterns: int, totals: Totals) -> None:
    top, groups = totals.top, len(totals.shares) // WIDTH
    for pattern in range(patterns):
        least = rows.scale[root + pattern]
        for group in range(1, groups):
            least = min(least, rows.scale[root + group * patterns + pattern])
        for group in range(groups):
            row = root + group * patterns + pattern
            value = load(rows.values, rows.states * row)
            if rows.scale[row] > least:
                value = value * spread(TINY ** (rows.scale[row] - least))
            store(top, pattern * groups + group, value)
        totals.offset[pattern] = least * math.log(TINY)
    for pattern in range(patterns if totals.noise else 0):
        on_tree = totals.offset[pattern] + math.log1p(-totals.noise)
        off_tree = totals.by_chance[pattern] + math.log(totals.noise)
        most = max(on_tree + math.log(_mean(top, pattern, totals.shares)), off_tree)
        factor, rest = math.exp(min(on_tree - most, 700.0)), math.exp(off_tree - most)
        for category in range(top.shape[1]):
            top[pattern, category] = top[pattern, category] * factor + rest
        totals.offset[pattern] = most
    for place in range(len(totals.terms)):
        for category in range(top.shape[1]):
            both = top[totals.dummies[place, 0], category] + top[totals.dummies[place, 1], category]
            totals.observable[place, category] = max(
                totals.terms[place, 0] + totals.terms[place, 1] * both,
                -1e-14 * totals.terms[place, 0],
            )


@inner_kernel
def _mean(values: Floats, row: int, shares: Floats) -> float:
    groups, found = len(shares) // WIDTH, spread(0.0)
    for group in range(groups):
        found = found + load(values, row * groups + group) * load(shares, group)
    return total(found)


@inner_kernel
def _correction(totals: Totals) -> float:
    found = 0.0
    for place in range(len(totals.terms)):
        found += totals.corrected[place] * math.log(_mean(totals.observable, place, totals.shares))
    return found


@inner_kernel
def _by_columns(totals: Totals, first: int) -> float:
    """Patterns of equal weight are neighbours, and share one logarithm."""
    found, product, weight = 0.0, 1.0, 0.0
    for pattern in range(first, len(totals.top)):
        if totals.weights[pattern] != weight or product < TINY:
            found += weight * math.log(product)
            product, weight = 1.0, totals.weights[pattern]
        product *= _mean(totals.top, pattern, totals.shares)
        found += weight * totals.offset[pattern]
    return found + weight * math.log(product) - _correction(totals)


@inner_kernel
def _by_meanings(totals: Totals) -> float:
    found = 0.0
    for meaning in range(len(totals.by_meaning)):
        logs, most, mean = totals.by_meaning[meaning], -math.inf, 0.0
        for category in range(totals.categories):
            logs[category], product = 0.0, 1.0
            for column in range(totals.starts[meaning], totals.starts[meaning + 1]):
                pattern = totals.columns[column]
                product *= (
                    totals.top[pattern, category]
                    / totals.observable[totals.correction[pattern], category]
                )
                if totals.offset[pattern] or not TINY < product < 1 / TINY:
                    logs[category] += math.log(product) + totals.offset[pattern]
                    product = 1.0
            logs[category] += math.log(product)
            most = max(most, logs[category])
        for category in range(totals.categories):
            mean += math.exp(logs[category] - most) / totals.categories
        found += totals.meaning_weights[meaning] * (most + math.log(mean))
    return found


@inner_kernel
def add_up(rows: Rows, root: int, totals: Totals) -> float:
    _gather(rows, root, len(totals.top), totals)
    found = _by_meanings(totals) if len(totals.by_meaning) else _by_columns(totals, rows.dummies)
    return found if math.isfinite(found) else -math.inf


@inner_kernel
def add_up_directly(
    rows: Rows, root: int, a: int, b: int, of_a: Ids, of_b: Ids, totals: Totals
) -> float:
    """From the root's children, in the usual case. Storing its rows would take half of all time."""
    _gather(rows, root, rows.dummies, totals)
    values, scale, weights, shares = rows.values, rows.scale, totals.weights, load(totals.shares, 0)
    absent, present = load(rows.matrix, 0) * shares, load(rows.matrix, 1) * shares
    found, product, weight, count = 0.0, 1.0, 0.0, 0
    for pattern in range(np.uint64(rows.dummies), np.uint64(len(weights))):
        left, right = a + of_a[pattern], b + of_b[pattern]
        if weights[pattern] != weight:
            found += weight * (math.log(product) + count * math.log(TINY))
            product, weight, count = 1.0, weights[pattern], 0
        product *= total(
            absent * load(values, 2 * left) * load(values, 2 * right)
            + present * load(values, 2 * left + 1) * load(values, 2 * right + 1)
        )
        count += scale[np.uint64(left)] + scale[np.uint64(right)]
        while 0 < product < 1e-30:
            product, count = product / TINY, count + 1
    found += weight * (math.log(product) + count * math.log(TINY)) - _correction(totals)
    return found if math.isfinite(found) else -math.inf
