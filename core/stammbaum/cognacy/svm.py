"""The five features of Jäger, List & Sofroniev (2017)."""

from __future__ import annotations

import numpy as np

from stammbaum.cognacy import scores
from stammbaum.cognacy.corpus import Corpus
from stammbaum.kernels.alignment import GLOBAL, language_pair, score_pairs
from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run

_STRANGERS = 3000


def features(corpus: Corpus, pmi: Floats, runs: int, run: Run) -> Floats:
    """Five rows by pairs, and a row of ones."""
    pairs = a, _ = corpus.pair_units()
    similarity = scores.scored(corpus.asjp, pairs, pmi, GLOBAL, run)
    rank, kinship = np.ones(corpus.pairs), np.zeros(corpus.pairs)

    def compare_languages(number: int) -> None:
        left, right, places = language_pair(tuple(corpus.layout), number).T
        if len(places):
            # The source ranks against all pairs of different meanings; a large sample does as well.
            x, y = np.random.default_rng([run.seed, number]).integers(
                len(places), size=(2, _STRANGERS)
            )
            apart = corpus.concept[left[x]] != corpus.concept[right[y]]
            strange = np.sort(
                score_pairs(tuple(corpus.asjp), left[x[apart]], right[y[apart]], pmi, GLOBAL, False)
            )
            rank[places] = (
                len(strange) - np.searchsorted(strange, similarity[places], "right") + 1
            ) / (len(strange) + 1)
            kinship[places] = -np.log(rank[places]).mean()

    run.map(
        "Comparing languages",
        compare_languages,
        range(corpus.languages * (corpus.languages + 1) // 2),
    )
    length = np.bincount(corpus.concept, np.diff(corpus.asjp.starts)) / np.bincount(corpus.concept)
    stability = np.zeros(corpus.pairs)
    for _, block in corpus.blocks():
        if block.stop - block.start > 1 and np.ptp(rank[block]) > 0 and np.ptp(kinship[block]) > 0:
            stability[block] = abs(np.corrcoef(rank[block], kinship[block])[0, 1])
    lexstat = scores.lexstat_distances(corpus, pairs, runs, run, own_gaps=True).clip(-1, 3)
    return np.array(
        [similarity, kinship, length[corpus.concept[a]], stability, lexstat, np.ones(corpus.pairs)]
    )
