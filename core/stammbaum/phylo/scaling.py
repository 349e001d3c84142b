"""Points in a plane whose distances are close to given ones."""

from __future__ import annotations

import numpy as np

from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run


def classical(d: Floats) -> tuple[Floats, Floats]:
    """Principal coordinates (Gower 1966), and each axis's share of the positive eigenvalues."""
    squares = np.square(d)
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    values = values[::-1].clip(0)
    points = vectors[:, ::-1][:, :2] * np.sqrt(values[:2])
    # An axis has no direction of its own, so a fixed rule keeps the picture from flipping.
    return points * np.where((points**3).sum(axis=0) < 0, -1, 1), values[:2] / values.sum()


def between(points: Floats) -> Floats:
    z = points @ (1, 1j)
    return np.abs(z[:, None] - z)


def least_stress(d: Floats, weights: Floats, run: Run, rounds: int = 300) -> Floats:
    """By majorisation (de Leeuw 1977), with the long axis across the page."""
    weights = weights * ~np.eye(len(d), dtype=bool)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + weights.mean())
    # Points that start in one place would never part.
    points = classical(d)[0] + 1e-4 * d.max() * np.random.default_rng(0).random((len(d), 2))
    for done in range(rounds):
        run.progress("Placing the points", done / rounds)
        pull = weights * d / np.fmax(between(points), 1e-12 * d.max())
        before, points = points, inverse @ (pull.sum(axis=1)[:, None] * points - pull @ points)
        if np.abs(points - before).max() < 1e-5 * d.max():
            break
    return classical(between(points))[0]
