"""Running a detection method: score the pairs, then cluster each concept."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy import auto, scores, svm
from stammbaum.cognacy.cluster import around_modules, average_linkage
from stammbaum.cognacy.corpus import Corpus, comparable, encode, square
from stammbaum.cognacy.features import sigmoid
from stammbaum.cognacy.judged import Judged, judged, kept_apart
from stammbaum.cognacy.models import Models
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import Wordlist
from stammbaum.phonetics.segments import compared_by_spelling


class Scored(NamedTuple):
    #: For each pair. Published distances are turned into one minus the distance.
    similarity: Floats
    threshold: float
    infomap: bool = False


Scorer = Callable[[Corpus, Judged | None, Run], Scored]


def by_sca() -> Scorer:
    return lambda corpus, _, run: Scored(
        1 - scores.sca_distances(corpus, corpus.pair_units(), run), 0.55
    )


def by_lexstat(runs: int, infomap: bool) -> Scorer:
    def score(corpus: Corpus, _: Judged | None, run: Run) -> Scored:
        distances = scores.lexstat_distances(corpus, corpus.pair_units(), runs, run)
        return Scored(1 - distances, 0.45 if infomap else 0.4, infomap)

    return score


def by_svm(models: Models, runs: int) -> Scorer:
    return lambda corpus, _, run: Scored(
        sigmoid(models.svm @ svm.features(corpus, models.pmi, runs, run)), 0.66, True
    )


def by_auto(models: Models) -> Scorer:
    return lambda corpus, known, run: Scored(*auto.similarities(corpus, models, run, known))


def detect(
    wordlist: Wordlist,
    scorer: Scorer,
    run: Run,
    *,
    threshold: float | None = None,
    complete: bool = False,
    partial: bool = False,
) -> Suggestions:
    words = comparable(wordlist)
    if len({word.concept for word in words}) == len(words):
        raise StammbaumError("No meaning has two words yet, so there is nothing to compare.")
    corpus = encode(words, run, partial=partial)
    known = judged(corpus, partial) if complete else None
    similarity, usual, infomap = scorer(corpus, known, run)
    cut = threshold or usual
    mute = np.diff(corpus.asjp.starts) == 0
    seeds = np.random.default_rng(run.seed).integers(1, 2**31 - 2, len(corpus.words))

    def cluster(block: tuple[slice, slice]) -> tuple[Ints, Floats, Floats, Floats]:
        units, pairs = block
        matrix = square(similarity[pairs].clip(0, 1), units.stop - units.start, 1)
        matrix[mute[units]] = matrix[:, mute[units]] = 0
        shaped = around_modules(matrix, cut, seeds[units.start]) if infomap else matrix
        fixed = known.fixed[units] if known else None
        order, joins = average_linkage(shaped, fixed, kept_apart(corpus, units, partial, complete))
        return (
            order + units.start,
            joins,
            *_support(matrix[np.ix_(order, order)], np.cumsum(joins < cut) - 1),
        )

    order, joins, inside, outside = map(
        np.concatenate, zip(*run.map("Forming sets", cluster, corpus.blocks()), strict=True)
    )
    names = tuple(row.name for row in wordlist.languages.values())
    ids = np.array([word.id for word in corpus.words])
    layer = Suggestions(
        names, ids[order], corpus.part[order], joins, cut, inside, outside, partial, complete
    )
    _report(wordlist, corpus, layer, known, run)
    return layer


def _support(matrix: Floats, labels: Ints) -> tuple[Floats, Floats]:
    own = labels[:, None] == np.arange(labels[-1] + 1)
    means = ((matrix - np.diag(matrix.diagonal())) @ own / np.fmax(own.sum(axis=0) - own, 1)).round(
        3
    )
    return np.where(own.sum(axis=0)[labels] > 1, means[own], 1.0), np.where(own, 0, means).max(
        axis=1
    )


def _report(
    wordlist: Wordlist, corpus: Corpus, layer: Suggestions, known: Judged | None, run: Run
) -> None:
    sets, concepts = int(layer.labels()[-1] + 1), len(corpus.layout.cells)
    units = counted(len(layer.words), "morpheme" if layer.partial else "word")
    run.sentences.append(f"{units} in {counted(sets, 'set')}, over {counted(concepts, 'meaning')}.")
    run.facts.update(
        words=len(set(layer.words.tolist())), sets=sets, meanings=concepts, cut=layer.threshold
    )
    if known and (kept := int((known.fixed >= 0).sum())):
        run.sentences.append(f"Kept as they were: {counted(kept, 'judgement')}.")
    run.facts["unknown_symbols"] = corpus.unknown
    if corpus.unknown:
        run.warnings.append(f"Unknown symbols, which match nothing: {listing(corpus.unknown, 20)}.")
    run.facts["compared_by_spelling"] = spelled = compared_by_spelling(wordlist, corpus.words)
    if len(spelled) == corpus.languages:
        run.sentences.append("All forms were read as IPA.")
    elif spelled:
        run.warnings.append(f"Compared by spelling, for lack of segments: {listing(spelled)}.")
