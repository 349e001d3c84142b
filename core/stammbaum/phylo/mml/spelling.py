"""The code for a word that comes from no parent.

It must be a good one. If it knew nothing of word lengths or of how vowels and consonants
alternate, any other language's words would teach that, and pass for ancestors.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from stammbaum.kernels.edits import LONGEST
from stammbaum.kernels.word_codes import adaptive
from stammbaum.model.arrays import Floats, Ints
from stammbaum.phonetics.classes import is_vowel
from stammbaum.phylo.mml.lexicon import Lexicon

_FIRMNESS = (4.0, 16.0, 64.0, 256.0, 1e6)
_lgamma = np.vectorize(math.lgamma)


def _stated(counts: Floats) -> tuple[Floats, float]:
    """Estimated chances, and the nats that stating them takes."""
    chances = (counts + 0.5) / (counts + 0.5).sum()
    return chances, adaptive(counts) + float(counts @ np.log(chances))


def _by_context(counts: Floats, plain: Floats) -> tuple[Floats, float]:
    """The same for each row, with an adaptive code that starts from the `plain` chances."""

    def nats(firmness: float) -> float:
        rows = _lgamma(firmness + counts.sum(axis=1)) - math.lgamma(firmness)
        return float(
            rows.sum() - (_lgamma(firmness * plain + counts) - _lgamma(firmness * plain)).sum()
        )

    weights = counts + (best := min(_FIRMNESS, key=nats)) * plain
    chances = weights / weights.sum(axis=1, keepdims=True)
    return chances, nats(best) + math.log(len(_FIRMNESS)) + float((counts * np.log(chances)).sum())


def _contexts(symbols: Ints, lengths: Ints, vowels: Ints) -> Ints:
    """For each symbol: whether it follows a consonant, a vowel or nothing."""
    contexts = np.roll(vowels[symbols], 1)
    contexts[(lengths.cumsum() - lengths)[lengths > 0]] = 2
    return contexts


def packed(lexicon: Lexicon, frequencies: bool) -> tuple[Any, list[float]]:
    """The words as the kernels take them, and the bits in which each language states its spelling.

    An unobserved language spells like the three that it was made from, at no more cost.
    """
    size, attested = len(lexicon.alphabet), len(lexicon.languages)
    vowels = np.array(list(map(is_vowel, lexicon.alphabet)), np.int64)
    flat = [np.concatenate(row) for row in lexicon.words]
    lengths = np.array([list(map(len, row)) for row in lexicon.words])
    contexts = [_contexts(*row, vowels) for row in zip(flat, lengths, strict=True)]
    counts, by_length = np.zeros((len(flat), 3, size)), np.zeros((len(flat), LONGEST + 1))
    for row, sources in enumerate([*zip(range(attested)), *lexicon.medians]):
        for source in sources:
            np.add.at(counts[row], (contexts[source], flat[source]), 1)
            np.add.at(by_length[row], lengths[source], 1)
    sizes = counts.any(axis=1).sum(axis=1)
    inventories = np.argsort(~counts.any(axis=1), axis=1, kind="stable")[:, : sizes.max()].copy()
    shares, fresh, stated = np.zeros(inventories.shape), np.empty(lengths.shape), []
    for row, used in enumerate(sizes.tolist()):
        flat[row] = np.searchsorted(inventories[row, :used], flat[row])
        shares[row], fresh[row], nats = 1 / size, (size + 1.0) ** -(lengths[row] + 1), 0.0
        if frequencies:
            own = counts[row][:, inventories[row, :used]]
            longest = int(max(np.flatnonzero(by_length[row])[-1], lengths[row].max()))
            shares[row, :used], plain = _stated(own.sum(axis=0))
            chances, refined = _by_context(own, shares[row, :used])
            of_length, sized = _stated(by_length[row, 1 : longest + 1])
            logs = np.cumsum([0, *np.log(chances[contexts[row], flat[row]])])
            fresh[row] = (
                np.exp(np.diff(logs[np.cumsum([0, *lengths[row]])])) * of_length[lengths[row] - 1]
            )
            nats = math.log(size * math.comb(size, used) * LONGEST) + plain + refined + sized
        stated.append(nats / math.log(2) * (row < attested))
    ends = lengths.cumsum().reshape(lengths.shape)
    spans = np.stack([ends - lengths, ends], axis=-1)
    return (np.concatenate(flat), spans, fresh, inventories, shares, sizes), stated
