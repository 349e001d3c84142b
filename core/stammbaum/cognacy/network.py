"""The small neural network of each stage: a linear part plus one hidden layer."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Network(NamedTuple):
    """Inputs are features by pairs. They are clipped to the range seen in training."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    #: Weights of the inputs, then of the hidden units, and last the bias.
    output: np.ndarray

    def last_layer(self, features: np.ndarray) -> np.ndarray:
        """What `output` is multiplied with."""
        count = len(features)
        layer = np.ones((len(self.output), features.shape[1]), np.float32)
        np.clip(features, self.low[:, None], self.high[:, None], out=layer[:count])
        layer[:count] -= self.mean[:, None]
        layer[:count] /= self.scale[:, None]
        np.maximum(self.hidden @ layer[:count] + self.hidden_bias[:, None], 0, out=layer[count:-1])
        return layer

    def odds(self, features: np.ndarray) -> np.ndarray:
        return self.output @ self.last_layer(features)
