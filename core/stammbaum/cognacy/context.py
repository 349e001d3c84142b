"""The features of one concept's pairs, as each stage of our own method sees them."""

from __future__ import annotations

import numpy as np

from stammbaum.cognacy.cluster import average_linkage, joined_at
from stammbaum.cognacy.corpus import Corpus, lower, square
from stammbaum.cognacy.features import Measured

# Rows of `Measured.pairs`: how surprising the likeness is, and how regular.
_EVIDENCE = (0, 4, 7, 8)
_BELIEF = 18


class Concept:
    def __init__(self, corpus: Corpus, measured: Measured, units: slice, pairs: slice) -> None:
        self.size = units.stop - units.start
        self.i, self.j = lower(self.size)
        self._flat = self.i * self.size + self.j
        language, kinship = corpus.language[units], measured.kinship
        self._kinship = kinship[np.ix_(language, language)]
        self._same_language = (language[:, None] == language).astype(np.float32)
        own = measured.pairs[:, pairs]
        self._evidence = np.array([square(own[row], self.size, 0) for row in _EVIDENCE])
        usual, kin = kinship[0, 0], self._kinship.ravel()[self._flat]
        stability = (own[_BELIEF].sum() + usual) / (own.shape[1] + 1)
        about_units = [row for values in measured.units[:, units] for row in self._ends(values)]
        overall = (
            stability,
            np.log(stability + 0.03) - np.log(usual + 0.03),
            measured.units[0, units].mean(),
            usual,
        )
        self.features = np.vstack(
            [
                own,
                *about_units,
                kin,
                np.log(kin + 0.03) - np.log(usual + 0.03),
                np.repeat(np.array(overall, np.float32)[:, None], len(kin), 1),
            ]
        )

    def _ends(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs have no direction, so a value of each word enters as the lesser and the greater."""
        first, second = values[self.i], values[self.j]
        return np.minimum(first, second), np.maximum(first, second)

    def with_neighbours(self, belief: np.ndarray) -> np.ndarray:
        """Add what the last stage's beliefs about all other pairs say about each pair."""
        n, others = self.size, 1 - np.eye(self.size, dtype=np.float32)
        matrix = square(belief.astype(np.float32), n, 1)
        # Ten near-identical dialects are one witness, not ten.
        voice = 1 / (matrix**8 * self._kinship**2 * others + np.eye(n, dtype=np.float32)).sum(
            axis=1
        )
        near = matrix**3 * voice
        near /= near.sum(axis=1, keepdims=True)
        weight = near @ others @ near.T + 1e-6

        def between(values: np.ndarray) -> np.ndarray:
            """The mean over pairs from the one word's neighbours and the other's."""
            return near @ (values * others) @ near.T / weight

        shared = (matrix * voice) @ matrix
        norms = np.sqrt(shared.diagonal())
        best = (matrix * others).max(axis=1)
        reach = (matrix * others) ** 6
        squares = [
            shared / np.outer(norms, norms),
            between(matrix),
            between(matrix**4) ** 0.25,
            between(self._kinship),
            between(self._kinship**4) ** 0.25,
            between(self._same_language) * np.float32(min(n, 40) / 4),
            np.minimum(reach @ reach, 1) ** (1 / 12),
            joined_at(*average_linkage(matrix)),
            *between(self._evidence),
            np.log(between(np.exp(np.clip(self._evidence[2], -5, 6))) + 1e-4),
        ]
        closest_kin = (self._kinship * matrix * others).max(axis=1)
        per_word = (best, matrix @ voice / voice.sum(), np.log(matrix @ voice), closest_kin)
        rows = [values.ravel()[self._flat] for values in squares] + [
            row for values in per_word for row in self._ends(values)
        ]
        odds = np.log(belief + 1e-3) - np.log(1.001 - belief)
        return np.vstack(
            [self.features, belief, odds, *rows, np.full(len(belief), belief.mean())],
            dtype=np.float32,
        )
