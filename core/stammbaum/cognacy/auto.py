"""Our own method: pair features, then small networks that each see the last one's beliefs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stammbaum.cognacy.bcubed import Score, item_scores
from stammbaum.cognacy.cluster import average_linkage
from stammbaum.cognacy.context import Concept
from stammbaum.cognacy.corpus import Corpus, square
from stammbaum.cognacy.features import Measured, measure, sigmoid
from stammbaum.cognacy.judged import Judged
from stammbaum.cognacy.models import Models
from stammbaum.cognacy.network import Network
from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run

THRESHOLD = 0.4
_MOST_TAUGHT = 40_000
# How many judged words it takes to count as much as the shipped last layer, and the threshold.
_PRIOR_WORDS, _THRESHOLD_WORDS = 30.0, 300


def last_inputs(concept: Concept, stages: Sequence[Network]) -> np.ndarray:
    """The features that the stage after `stages` gets."""
    features = concept.features
    for stage in stages:
        features = concept.with_neighbours(sigmoid(stage.odds(features)))
    return features


def similarities(
    corpus: Corpus, models: Models, run: Run, judged: Judged | None = None
) -> tuple[Floats, float]:
    """A score from 0 to 1 for each pair, and the threshold to cut at."""
    known = judged.known_pairs(corpus) if judged and judged.teaches.any() else None
    measured = measure(corpus, models.pmi, run, known)
    blocks = [(units, pairs) for units, pairs in corpus.blocks() if pairs.stop > pairs.start]
    *earlier, last = models.stages
    taught = [
        block for block in blocks if known is not None and not np.isnan(known[block[1]]).all()
    ]
    if judged and known is not None and taught:
        last = _refitted(corpus, measured, models.stages, taught, judged, known, run)
    scores = np.zeros(corpus.pairs)

    def score(block: tuple[slice, slice]) -> None:
        scores[block[1]] = sigmoid(
            last.odds(last_inputs(Concept(corpus, measured, *block), earlier))
        )

    run.map("Weighing the evidence", score, blocks)
    return scores, _best_threshold(scores, taught, judged) if judged and taught else THRESHOLD


def _refitted(
    corpus: Corpus,
    measured: Measured,
    stages: Sequence[Network],
    taught: list[tuple[slice, slice]],
    judged: Judged,
    known: Floats,
    run: Run,
) -> Network:
    """Logistic regression on the last layer, drawn towards the shipped weights."""
    *earlier, last = stages
    a, b = corpus.pair_units()
    sizes = np.bincount(judged.fixed + 1)[judged.fixed + 1]
    every = 1 + int((~np.isnan(known)).sum()) // _MOST_TAUGHT

    def examples(block: tuple[slice, slice]) -> tuple[np.ndarray, np.ndarray]:
        chosen = np.flatnonzero(~np.isnan(known[block[1]]))[::every]
        inputs = last_inputs(Concept(corpus, measured, *block), earlier)
        return last.last_layer(inputs[:, chosen]), chosen + block[1].start

    layers, places = zip(*run.map("Learning from your coding", examples, taught), strict=True)
    layer, pairs = np.hstack(layers).astype(float), np.concatenate(places)
    weight = pair_weights(sizes[a[pairs]], sizes[b[pairs]])
    # Pairs are far from independent, so each judged word counts once in all.
    weight *= min(judged.teaches.sum(), len(pairs)) / weight.sum()
    prior = np.full(len(layer), _PRIOR_WORDS)
    prior[-1] /= 10
    output = last.output.astype(float)
    for _ in range(8):
        run.progress("Learning from your coding")
        belief = sigmoid(output @ layer)
        slope = layer @ (weight * (belief - known[pairs])) + prior * (output - last.output)
        # The floor on the curvature keeps Newton's steps short where the model is sure and wrong.
        curvature = (layer * (weight * np.fmax(belief * (1 - belief), 0.03))) @ layer.T + np.diag(
            prior
        )
        output -= np.linalg.solve(curvature, slope)
    return last._replace(output=output.astype(np.float32))


def pair_weights(first_sizes: np.ndarray, second_sizes: np.ndarray) -> Floats:
    """A word in a large set has many pairs, but counts only once in a B-cubed score."""
    return (1 / first_sizes + 1 / second_sizes) ** 0.3


def _best_threshold(scores: Floats, taught: list[tuple[slice, slice]], judged: Judged) -> float:
    """The one that best reproduces the judged words, trusted as far as they are many."""
    gold, joins = [], []
    for units, pairs in taught:
        chosen = np.flatnonzero(judged.teaches[units])
        order, found = average_linkage(
            square(scores[pairs], units.stop - units.start, 1)[np.ix_(chosen, chosen)]
        )
        gold.append(judged.fixed[units][chosen][order])
        joins.append(found)
    truth, heights = np.concatenate(gold), np.concatenate(joins)
    tried = np.arange(0.15, 0.66, 0.025)
    fits = np.array([Score.of(*item_scores(truth, np.cumsum(heights < t) - 1)).f for t in tried])
    # Every threshold that does nearly as well has a say, which steadies the choice.
    votes = np.exp((fits - fits.max()) / 0.004)
    best = tried @ votes / votes.sum()
    return round(
        float(THRESHOLD + (best - THRESHOLD) * len(truth) / (len(truth) + _THRESHOLD_WORDS)), 3
    )
