"""What a wordlist's own coding says about the units of a corpus."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from stammbaum.cognacy.corpus import Corpus
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.wordlist import Status


class Judged(NamedTuple):
    #: Each unit's set, counting from 0, or -1 if it has no judgement.
    fixed: Ints
    #: Whether a person made the judgement and is sure of it. Only those teach the method.
    teaches: Bools

    def known_pairs(self, corpus: Corpus) -> Floats:
        a, b = corpus.pair_units()
        return np.where(self.teaches[a] & self.teaches[b], self.fixed[a] == self.fixed[b], np.nan)


def judged(corpus: Corpus, partial: bool) -> Judged:
    labels: dict[object, int] = {}
    fixed = np.full(len(corpus.words), -1)
    for unit, (word, part) in enumerate(zip(corpus.words, corpus.part.tolist(), strict=True)):
        state: object = word.parts[part] if partial and part < len(word.parts) else None
        if not partial:
            state = word.sets[:1] or word.combined_sets
        if not state and word.status in (Status.UNRELATED, Status.BORROWED):
            state = -1 - unit
        if state:
            fixed[unit] = labels.setdefault((word.concept, state), len(labels))
    sure = np.array([not (word.machine or word.doubt or word.loan) for word in corpus.words])
    return Judged(fixed, sure & (fixed >= 0))


def kept_apart(corpus: Corpus, units: slice, partial: bool, complete: bool) -> Bools | None:
    """Pairs that must not meet: morphemes of one word, and suggestions that were rejected."""
    words = corpus.words[units]
    if partial:
        ids = np.array([word.id for word in words])
        return (ids[:, None] == ids) & ~np.eye(len(ids), dtype=bool)
    if not complete or not any(word.not_with for word in words):
        return None
    apart = np.array([[other.id in word.not_with for other in words] for word in words])
    return apart | apart.T
