"""Exact non-negative least-squares weights for the splits of a circular order.

An active-set method after Lawson & Hanson. Of the n(n-1)/2 arcs only about 5n end up with
weight, so it keeps a Cholesky factor of those alone and scores the rest with prefix sums.
"""

from __future__ import annotations

import numpy as np

from stammbaum.kernels import arc_fit
from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.run import Run

_BATCH = 64
_STAGE = "Weighting the splits"


def fit_arcs(d: Floats, run: Run, start: Ints | None = None) -> tuple[Ints, Floats]:
    """The arcs with positive weight, and those weights. `start` is a guess at the arcs."""
    n = len(d)
    d = np.array(d)
    negligible = 1e-9 * d.max()
    arcs, weights = _unconstrained(d)
    if weights.min() < -1e-3 * negligible:
        leaves = np.array([(1, n)] + [(i, i + 1) for i in range(1, n)])
        active = _ActiveSet(d, run)
        active.add(leaves if start is None or not len(start) else start)
        weights = active.optimise()
        arcs = active.arcs[: active.size]
    keep = np.flatnonzero(weights > negligible)
    keep = keep[np.lexsort((arcs[keep, 1], arcs[keep, 0]))]
    return arcs[keep], weights[keep]


def _unconstrained(d: Floats) -> tuple[Ints, Floats]:
    """The weights that reproduce `d` exactly. If none is negative, they are the answer."""
    before, last = np.triu_indices(len(d), 1)
    first, after = before + 1, (last + 1) % len(d)
    weights = (d[before, last] + d[first, after] - d[before, after] - d[first, last]) / 2
    return np.column_stack([first, last + 1]), weights


class _ActiveSet:
    def __init__(self, d: Floats, run: Run) -> None:
        self.d, self.n, self.run = d, len(d), run
        self.sums = arc_fit.arc_sums(d)
        self.size = 0
        self.arcs = np.empty((0, 2), np.int64)
        self.factor = np.empty((0, 0))
        self.half = np.empty(0)

    def optimise(self) -> Floats:
        self._drop_negative(0)
        weights = self._solve()
        tolerance = 1e-13 * self.sums.max()
        residual = np.inf
        cautious, single = False, False
        while True:
            self.run.progress(_STAGE)
            weights, errors = self._refine(weights)
            last, residual = residual, float(np.square(errors).sum())
            # Dropping all negative arcs at once is quick but need not improve the fit. When it
            # stalls, Lawson & Hanson's steps take over, and those fail only at the optimum.
            if residual >= last:
                if single:
                    return weights
                single, cautious = cautious, True
            else:
                single = False
            candidates = self._candidates(arc_fit.arc_sums(errors), tolerance)
            if not len(candidates):
                return weights
            old = self.size
            self.add(candidates[: 1 if single else _BATCH])
            self._drop_negative(old)
            if cautious:
                self._step_from(np.pad(weights, (0, self.size - old)))
            else:
                self._drop_negative(0)
            weights = self._solve()

    def add(self, arcs: Ints) -> None:
        self._reserve(self.size + len(arcs))
        for begin in range(0, len(arcs), _BATCH):
            self.run.progress(_STAGE)
            batch = arcs[begin : begin + _BATCH]
            old, self.size = self.size, self.size + len(batch)
            self.arcs[old : self.size] = batch
            arc_fit.append_arcs(
                self.factor, self.half, self.arcs, self.sums, old, self.size, self.n
            )

    def _reserve(self, size: int) -> None:
        if size > len(self.half):
            limits.require_within(size, limits.NETWORK_SPLITS, "splits in the network")
            more = min(size * 3 // 2 + _BATCH, limits.NETWORK_SPLITS) - len(self.half)
            self.factor = np.pad(self.factor, (0, more))
            self.half = np.pad(self.half, (0, more))
            self.arcs = np.pad(self.arcs, ((0, more), (0, 0)))

    def _solve(self, first: int = 0) -> Floats:
        return arc_fit.solve_upper(self.factor, self.half, first, self.size)

    def _errors(self, weights: Floats) -> Floats:
        return self.d - arc_fit.arc_distances(self.arcs, weights, self.n)

    def _refine(self, weights: Floats) -> tuple[Floats, Floats]:
        """Win back the digits that the normal equations lose."""
        start, stop = self.arcs[: self.size].T
        slope = arc_fit.arc_sums(self._errors(weights))[start, stop]
        arc_fit.solve_lower(self.factor, slope)
        weights = weights + arc_fit.solve_upper(self.factor, slope, 0, self.size)
        return weights, self._errors(weights)

    def _keep(self, keep: Bools) -> None:
        self.run.progress(_STAGE)
        kept = np.flatnonzero(keep)
        arc_fit.keep_arcs(self.factor, self.half, kept)
        self.size = len(kept)
        self.arcs[: self.size] = self.arcs[kept]

    def _drop_negative(self, first: int) -> None:
        """Drop arcs from `first` on until none of those has a negative weight."""
        while (negative := self._solve(first) < 0).any():
            self._keep(~negative)

    def _step_from(self, weights: Floats) -> None:
        """Walk towards the unconstrained solution, dropping each arc as it reaches zero."""
        weights = np.maximum(weights, 0)
        while len(negative := np.flatnonzero((target := self._solve()) < 0)):
            reach = weights[negative] / (weights[negative] - target[negative])
            keep = np.arange(self.size) != negative[reach.argmin()]
            weights = np.maximum(weights + reach.min() * (target - weights), 0)[keep]
            self._keep(keep)

    def _candidates(self, slope: Floats, tolerance: float) -> Ints:
        """Unused arcs that would improve the fit more than their neighbours, best first."""
        start, stop = self.arcs[: self.size].T
        slope[start, stop] = 0
        padded = np.pad(slope, 1)
        peak = slope > tolerance
        for shifted in (padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]):
            peak &= slope >= shifted
        return np.argwhere(peak)[np.argsort(-slope[peak], kind="stable")]
