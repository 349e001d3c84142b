"""Fitting the networks and the SVM."""

from __future__ import annotations

import numpy as np

from stammbaum.cognacy.features import sigmoid
from stammbaum.cognacy.network import Network

HIDDEN, STEPS, BATCH, DECAY, NOISE = 64, 4000, 256, 2e-4, 0.1


def fit_network(features: np.ndarray, truth: np.ndarray, seed: int) -> Network:
    """Adam with weight decay and noisy inputs, averaged over its second half.

    The noise keeps the network from recognising a wordlist by its overall figures.
    """
    chance = np.random.default_rng(seed)
    low, high = np.quantile(features[:, ::7], [0.0005, 0.9995], axis=1).astype(np.float32)
    x = np.clip(features.T, low, high)
    mean, scale = x.mean(axis=0), x.std(axis=0) + np.float32(1e-3)
    x = (x - mean) / scale
    count = x.shape[1]
    start = (
        chance.normal(0, count**-0.5, (count, HIDDEN)),
        np.zeros(HIDDEN),
        np.zeros(count),
        chance.normal(0, 0.05, HIDDEN),
        np.zeros(1),
    )
    weights = [part.astype(np.float32) for part in start]
    first, second, average = ([np.zeros_like(part) for part in weights] for _ in range(3))
    for step in range(1, STEPS + 1):
        rows = chance.integers(len(x), size=BATCH)
        batch = x[rows] + NOISE * chance.standard_normal((BATCH, count), np.float32)
        inner, inner_bias, direct, outer, bias = weights
        hidden = np.maximum(batch @ inner + inner_bias, 0)
        error = ((sigmoid(batch @ direct + hidden @ outer + bias) - truth[rows]) / BATCH).astype(
            np.float32
        )
        back = np.outer(error, outer) * (hidden > 0)
        slopes = (
            batch.T @ back + DECAY * inner,
            back.sum(axis=0),
            error @ batch + DECAY * direct,
            error @ hidden + DECAY * outer,
            error.sum(keepdims=True),
        )
        for weight, slope, speed, size, kept in zip(
            weights, slopes, first, second, average, strict=True
        ):
            speed += 0.1 * (slope - speed)
            size += 0.01 * (slope * slope - size)
            weight -= 0.004 * min(1, step / 100) * speed / (np.sqrt(size) + 1e-7)
            kept += weight * (step > STEPS // 2) / (STEPS - STEPS // 2)
    inner, inner_bias, *output = average
    return Network(low, high, mean, scale, inner.T.copy(), inner_bias, np.concatenate(output))


def fit_svm(features: np.ndarray, truth: np.ndarray, cost: float = 0.82) -> np.ndarray:
    """A linear SVM by dual coordinate descent, then Platt's scaling. The last feature is 1."""
    mean, scale = features.mean(axis=1), features.std(axis=1)
    mean[-1], scale[-1] = 0, 1
    signed = (features.T - mean) / scale * (2 * truth - 1)[:, None]
    weights, duals, chance = np.zeros(len(mean)), np.zeros(len(truth)), np.random.default_rng(0)
    for _ in range(60):
        for n in chance.permutation(len(truth)):
            new = min(max(duals[n] + (1 - signed[n] @ weights) / (signed[n] @ signed[n]), 0), cost)
            weights, duals[n] = weights + (new - duals[n]) * signed[n], new
    weights /= scale
    weights[-1] -= weights @ mean
    margins, platt = np.array([weights @ features, features[-1]]), np.array([1.0, 0.0])
    for _ in range(20):
        belief = sigmoid(platt @ margins)
        platt -= np.linalg.solve(
            (margins * belief * (1 - belief)) @ margins.T, margins @ (belief - truth)
        )
    weights *= platt[0]
    weights[-1] += platt[1]
    return weights
