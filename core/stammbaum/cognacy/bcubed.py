"""B-cubed precision, recall and F (Bagga & Baldwin 1998)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats, Ints


class Score(NamedTuple):
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, precisions: Floats, recalls: Floats) -> Score:
        precision, recall = float(precisions.mean()), float(recalls.mean())
        return cls(precision, recall, 2 * precision * recall / (precision + recall))


def item_scores(gold: Ints, predicted: Ints) -> tuple[Floats, Floats]:
    """Each item's precision and recall, from labels that count from 0."""
    _, both, shared = np.unique(
        gold * (predicted.max() + 1) + predicted, return_inverse=True, return_counts=True
    )
    return shared[both] / np.bincount(predicted)[predicted], shared[both] / np.bincount(gold)[gold]
