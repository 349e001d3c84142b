"""Whether independent runs agree, and how much they have seen. Samples are runs by draws."""

from __future__ import annotations

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats

R_HAT, SPLIT_SPREAD = 1.01, 0.01


def _halves(samples: Floats) -> Floats:
    half = samples.shape[1] // 2
    return np.vstack([samples[:, :half], samples[:, -half:]])


def effective_size(samples: Floats) -> float:
    """Of all runs together, by Geyer's initial monotone sequence (Vehtari et al. 2021)."""
    chains = _halves(samples)
    size = chains.shape[1]
    spectrum = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * size)
    covariance = np.fft.irfft(abs(spectrum) ** 2)[:, :size].mean(axis=0) / size
    whole = covariance[0] + chains.mean(axis=1).var(ddof=1)
    if not whole > 0:
        return float(samples.size)
    correlation = 1 - (covariance[0] * size / (size - 1) - covariance) / whole
    correlation[0] = 1
    pairs = np.minimum.accumulate(correlation[: size // 2 * 2].reshape(-1, 2).sum(axis=1))
    return float(chains.size / max(2 * pairs[pairs > 0].sum() - 1, 1))


def r_hat(samples: Floats) -> float:
    """Split and rank-normalised."""
    chains = _halves(samples)
    _, place, counts = np.unique(chains, return_inverse=True, return_counts=True)
    shares = (np.cumsum(counts) - (counts - 1) / 2 - 0.375) / (chains.size + 0.25)
    scores = np.array(list(map(NormalDist().inv_cdf, shares.tolist())))[place].reshape(chains.shape)
    within = scores.var(axis=1).mean() + 1e-12
    return float(
        np.sqrt(
            (within + scores.mean(axis=1).var(ddof=1))
            / (within * chains.shape[1] / (chains.shape[1] - 1))
        )
    )


class Diagnosis(NamedTuple):
    #: Effective sample sizes by name.
    sizes: dict[str, float]
    r_hat: float
    split_spread: float

    @property
    def min_ess(self) -> float:
        return min(self.sizes.values())

    def work_needed(self, wanted: float) -> float:
        """How many times as long the run must be; at most 1 if it has converged."""
        return max(
            wanted / self.min_ess,
            (self.r_hat - 1) / (R_HAT - 1),
            (self.split_spread / SPLIT_SPREAD) ** 2,
        )

    def words(self, wanted: float) -> str:
        """What keeps it from having converged, if anything."""
        lacks = []
        if self.split_spread > SPLIT_SPREAD:
            lacks.append(
                f"the runs differ on the groups by {self.split_spread:.1%}, and may by "
                f"{SPLIT_SPREAD:.0%}"
            )
        if self.r_hat > R_HAT:
            lacks.append(f"the runs differ in their values (R-hat {self.r_hat:.3f})")
        if self.min_ess < wanted:
            least = min(self.sizes, key=self.sizes.__getitem__).replace("_", " ")
            lacks.append(f"the {least} has {self.min_ess:,.0f} of {wanted:,.0f} effective samples")
        return "; ".join(lacks)


def diagnose(traces: dict[str, Floats], keys: np.ndarray) -> Diagnosis:
    """`keys` names each draw's groups. The topology's trace is its distance from the consensus."""
    _, group = np.unique(keys, return_inverse=True)
    group = group.reshape(keys.shape)
    shares = (
        np.array([np.bincount(run.ravel(), minlength=group.max() + 1) for run in group])
        / keys.shape[1]
    )
    traces = {**traces, "topology": (shares.mean(axis=0) <= 0.5)[group].sum(axis=2).astype(float)}
    common = shares[:, shares.max(axis=0) >= 0.1]
    return Diagnosis(
        {name: effective_size(trace) for name, trace in traces.items()},
        max(map(r_hat, traces.values())),
        float(common.std(axis=0, ddof=1).mean()) if common.size else 0.0,
    )
