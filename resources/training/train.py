"""Rebuild the shipped models from `../shared`: `uv run python resources/training/train.py`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np
from fitting import fit_network, fit_svm
from sources import FAMILIES, Lesson, lessons

from stammbaum.cognacy import scores, svm
from stammbaum.cognacy.context import Concept
from stammbaum.cognacy.corpus import ASJP
from stammbaum.cognacy.features import measure, sigmoid
from stammbaum.cognacy.models import Models
from stammbaum.cognacy.network import Network
from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run

_STAGES, _CONCEPTS, _EXAMPLES = 3, 70, 300_000


def learn_pmi(taught: list[Lesson]) -> Floats:
    """Align the cognates, count, and align again. Lists in which more has changed count more."""
    table = np.pad(3 * np.eye(len(ASJP)) - 1, (0, 1), constant_values=-1.5)
    for _ in range(3):
        total = np.zeros_like(table)
        for lesson in (lesson for lesson in taught if not lesson.aged):
            corpus, (a, b) = lesson.corpus, lesson.corpus.pair_units()
            chosen = np.flatnonzero(
                (lesson.truth > 0) & (corpus.language[a] != corpus.language[b])
            )[::3]
            counts = scores.counted(
                corpus.asjp, (a[chosen], b[chosen]), lesson.weight[chosen], table, Run()
            )
            shares = counts / counts.sum()
            total += shares * (1 - shares.trace()) * 3000 * min(1, len(chosen) / 500)
        table = scores.log_odds(total)
    return table


def learn_svm(taught: list[Lesson], pmi: Floats) -> Floats:
    """As published: one random pair for each list and concept."""
    chance, rows, truth = np.random.default_rng(0), [], []
    for lesson in {
        lesson.source: lesson
        for lesson in taught
        if not lesson.aged and lesson.corpus.languages > 8
    }.values():
        corpus, (a, b) = lesson.corpus, lesson.corpus.pair_units()
        across = corpus.language[a] != corpus.language[b]
        chosen = [
            chance.choice(found) + pairs.start
            for _, pairs in corpus.blocks()
            if len(found := np.flatnonzero(across[pairs]))
        ]
        rows.append(svm.features(corpus, pmi, 1000, Run())[:, chosen])
        truth.append(lesson.truth[chosen])
    return fit_svm(np.hstack(rows), np.concatenate(truth))


def learn_stages(taught: list[Lesson], pmi: Floats) -> tuple[Network, ...]:
    chance = np.random.default_rng(0)
    versions = Counter(lesson.source for lesson in taught)
    relatives = Counter(FAMILIES[source] for source in versions)
    concepts, truths, weights = [], [], []
    for lesson in taught:
        measured = measure(lesson.corpus, pmi, Run())
        blocks = [block for block in lesson.corpus.blocks() if block[1].stop > block[1].start]
        blocks = [blocks[n] for n in chance.permutation(len(blocks))[:_CONCEPTS]]
        concepts += [Concept(lesson.corpus, measured, *block) for block in blocks]
        truths += [lesson.truth[pairs] for _, pairs in blocks]
        weight = np.concatenate([lesson.weight[pairs] for _, pairs in blocks])
        # Large lists and well-studied families count for more, but not in proportion.
        size = min(1, sum(units.stop - units.start for units, _ in blocks) / 900)
        weights.append(
            weight
            / weight.sum()
            * np.sqrt(size / versions[lesson.source] / relatives[FAMILIES[lesson.source]])
        )
    share = np.concatenate(weights)
    drawn = chance.choice(len(share), _EXAMPLES, p=share / share.sum())
    truth, inputs = np.concatenate(truths)[drawn], [concept.features for concept in concepts]
    stages: list[Network] = []
    while True:
        stages.append(fit_network(np.hstack(inputs)[:, drawn], truth, len(stages)))
        if len(stages) == _STAGES:
            return tuple(stages)
        inputs = [
            c.with_neighbours(sigmoid(stages[-1].odds(x)))
            for c, x in zip(concepts, inputs, strict=True)
        ]


@cache
def train(without: Collection[str] = ()) -> Models:
    """Nothing of the families in `without` is seen, by any part of the models."""
    taught = list(lessons(without))
    pmi = learn_pmi(taught)
    return Models(pmi, learn_svm(taught, pmi), learn_stages(taught, pmi))


if __name__ == "__main__":
    target = Path(__file__).resolve().parents[1] / "stammbaum_resources/models/cognates.npz"
    np.savez_compressed(target, allow_pickle=False, **train().arrays())
