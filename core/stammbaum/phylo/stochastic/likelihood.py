"""The likelihood engine, set up for one set of patterns. Each thread needs its own."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels import pruning
from stammbaum.kernels.lanes import WIDTH
from stammbaum.kernels.messages import Rows
from stammbaum.kernels.shapes import State
from stammbaum.kernels.totals import Totals
from stammbaum.kernels.transitions import DOLLO, FREQUENCY, SHAPE, SLOW, SWITCH
from stammbaum.model import limits
from stammbaum.model.arrays import Floats
from stammbaum.phylo.stochastic.patterns import KINDS, PARAMETERS, Patterns, unconstrained

_START = (0.1, 2.0, 0.3, 0.2, 0.05, 0.3, 0.7, 0.3, 0.2)


def first_parameters(patterns: Patterns) -> tuple[Floats, list[int]]:
    """Values to start from, and the places of those that the model of change estimates."""
    model, values = patterns.model, list(_START)
    free = [SHAPE] * (model.categories > 1) + [SLOW, SWITCH] * (model.name == "covarion")
    if model.name in ("binary", "covarion"):
        shown = patterns.codes[patterns.pattern]
        values[FREQUENCY] = float(np.clip((shown == 1).sum() / (shown < 2).sum(), 0.01, 0.99))
        free.append(FREQUENCY)
    elif model.name == "unbounded":
        values[FREQUENCY] = 0.1 if patterns.has_recurring else 1e-300
        free += [FREQUENCY] * patterns.has_recurring
    theta = [
        unconstrained(n, model.fixed.get(name, values[n])) for n, (name, _) in enumerate(PARAMETERS)
    ]
    return np.array(theta), sorted(n for n in free if PARAMETERS[n][0] not in model.fixed)


def _totals(patterns: Patterns, weights: Floats, lanes: int) -> Totals:
    model, size = patterns.model, len(patterns.codes)
    by_pattern = np.bincount(patterns.pattern, weights[patterns.meaning], size).astype(float)
    meanings, starts = np.unique(patterns.meaning, return_index=True)
    return Totals(
        model.categories,
        KINDS[model.name] <= DOLLO and lanes == WIDTH and not model.by_meaning,
        (np.arange(lanes) < model.categories) / model.categories,
        by_pattern,
        patterns.correction,
        patterns.pairs,
        patterns.terms,
        np.bincount(patterns.correction, by_pattern, len(patterns.terms)).astype(float),
        patterns.pattern,
        np.append(starts, len(patterns.pattern)),
        weights[meanings],
        float(model.noise * (model.name == "unbounded")),
        patterns.by_chance,
        np.zeros((size, lanes)),
        np.zeros(size),
        np.zeros((len(patterns.terms), lanes)),
        np.zeros((len(meanings) * model.by_meaning, model.categories)),
    )


def new_engine(patterns: Patterns, weights: Floats | None = None) -> pruning.Engine:
    """`weights` says how often each meaning counts."""
    (size, leaves), (codes, states) = patterns.codes.shape, patterns.vectors.shape
    nodes, groups = 2 * leaves - 1, -(-patterns.model.categories // WIDTH)
    room = np.repeat([min(codes, size), size], [2 * leaves, 2 * (leaves - 1)]) * groups
    starts = np.append(codes + np.cumsum(room) - room, 0)
    count = int(codes + room.sum())
    limits.require_within(
        count * states * WIDTH, limits.LIKELIHOOD_NUMBERS, "numbers for the likelihood"
    )
    # Most of these rows are never touched, and so take no memory.
    values, opened = np.zeros((count, states, WIDTH)), np.zeros((count, 2), np.int64)
    values[:codes] = patterns.vectors[:, :, None]
    opened[: len(patterns.holders)] = np.outer(patterns.holders > 0, [0, 1])
    opened[:codes, 0] = opened[:codes, 1] * np.arange(codes)
    rows = Rows(
        KINDS[patterns.model.name],
        states,
        patterns.dummies,
        patterns.sizes,
        values,
        np.zeros(count, np.int32),
        opened,
        patterns.holders,
        np.zeros((max(states + 1, 16), WIDTH)),
        np.zeros((states, WIDTH)),
    )
    classes = np.zeros((2 * nodes + leaves + 1, size), np.uint32)
    classes[2 * nodes : -1], classes[-1] = patterns.codes.T, patterns.blank
    places = np.tile(2 * np.arange(nodes), (2, 1))
    return pruning.Engine(
        rows,
        _totals(
            patterns,
            np.ones(patterns.meaning.max() + 1) if weights is None else weights,
            groups * WIDTH,
        ),
        classes,
        np.zeros((2 * nodes, size), np.uint32),
        np.zeros(2 * nodes, np.int64),
        np.zeros(2 << size.bit_length(), np.int32),
        starts,
        np.zeros((2, 2 * nodes), np.uint64),
        places,
        places.copy(),
        np.zeros((3, nodes), np.int64),
        np.zeros(nodes),
        np.zeros(nodes, np.int64),
        np.zeros(nodes, np.int64),
        np.ones(groups * WIDTH),
        np.full(2 * nodes + 1, np.nan),
    )


class Details:
    """One evaluation, column by column."""

    def __init__(self, patterns: Patterns, state: State) -> None:
        engine, model = new_engine(patterns), patterns.model
        engine = engine._replace(totals=engine.totals._replace(direct=False))
        self.value = pruning.log_likelihood(state, engine)
        totals, used = engine.totals, slice(model.categories)
        self.rates = engine.rates[used]
        #: Columns by categories, each column with a factor of its own.
        self.columns = totals.top[patterns.pattern, used]
        self.offsets = totals.offset[patterns.pattern]
        meanings, meaning = np.unique(patterns.meaning, return_inverse=True)
        self.meanings, self._meaning = meanings, meaning
        with np.errstate(divide="ignore", invalid="ignore"):
            if model.by_meaning:
                self.by_meaning = np.logaddexp.reduce(totals.by_meaning, axis=1) - np.log(
                    model.categories
                )
                odds = np.exp(totals.by_meaning - self.by_meaning[:, None])[meaning]
            else:
                observable = totals.observable[patterns.correction[patterns.pattern], used]
                logs = np.log(self.columns.mean(axis=1) / observable.mean(axis=1)) + self.offsets
                self.by_meaning, odds = np.bincount(meaning, logs), self.columns
            #: Columns by categories: how probable each rate is.
            self.categories = odds / odds.sum(axis=1, keepdims=True)

    def meaning_rates(self) -> Floats:
        return np.bincount(self._meaning, self.categories @ self.rates) / np.bincount(self._meaning)
