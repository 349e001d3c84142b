"""Alignment scores for all pairs: SCA, LexStat and PMI."""

from __future__ import annotations

from functools import cache

import numpy as np

from stammbaum.cognacy.corpus import SCA, Corpus, Strings
from stammbaum.kernels import alignment, lexstat
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.run import Run

_SIMILAR = {
    6: "BP BW CK CS CT DS DT GK GS HS",
    4: "LR !H !K",
    2: "CD CG CH DH GH KS PW ST",
    1: "MN",
    3: "IU",
    -5: "JI WY",
    -9: "BY",
}
_VOWELS, _TONES = "AEIOUY", "123456"
_SLICE = 100_000


@cache
def sca_table(gap: float) -> Floats:
    """The scores between SCA classes (List 2012), with `gap` in the last row and column."""
    special = {
        frozenset(pair): score for score, pairs in _SIMILAR.items() for pair in pairs.split()
    }

    def score(a: str, b: str) -> float:
        if "?" in (a, b):
            return 0
        if a in _TONES or b in _TONES:
            return 1 + (a == b) if a in _TONES and b in _TONES else -20
        if frozenset(a + b) in special:
            return special[frozenset(a + b)]
        if a in _VOWELS and b in _VOWELS:
            return 4 + (a == b)
        if a in _VOWELS or b in _VOWELS:
            return -6 if {a, b} & set("JW") else -10
        return 10 * (a == b)

    return np.pad(
        np.array([[score(a, b) for b in SCA] for a in SCA], float), (0, 1), constant_values=gap
    )


def slices(count: int) -> list[slice]:
    return [slice(start, start + _SLICE) for start in range(0, max(count, 1), _SLICE)]


def scored(
    strings: Strings,
    pairs: tuple[Ints, Ints],
    table: Floats,
    mode: int,
    run: Run,
    *,
    sca: bool = False,
) -> Floats:
    def work(part: slice) -> Floats:
        return alignment.score_pairs(
            tuple(strings), pairs[0][part], pairs[1][part], table, mode, sca
        )

    return np.concatenate(run.map("Aligning words", work, slices(len(pairs[0]))))


def counted(
    strings: Strings, pairs: tuple[Ints, Ints], weights: Floats, table: Floats, run: Run
) -> Floats:
    """Symmetric counts of aligned symbols."""

    def work(part: slice) -> Floats:
        return alignment.count_pairs(
            tuple(strings), pairs[0][part], pairs[1][part], weights[part], table
        )

    counts = np.sum(run.map("Counting sound correspondences", work, slices(len(weights))), axis=0)
    return (counts + counts.T) / 2


def by_unit(strings: Strings, values: Floats) -> Floats:
    """The sum of a value over each unit's sounds."""
    return np.diff(np.append(0, np.cumsum(values))[strings.starts])


def _distance(scores: Floats, selves: Floats, pairs: tuple[Ints, Ints]) -> Floats:
    most = selves[pairs[0]] + selves[pairs[1]]
    return np.where(most > 0, 1 - 2 * scores / np.fmax(most, 1e-9), 1.0)


def sca_distances(corpus: Corpus, pairs: tuple[Ints, Ints], run: Run) -> Floats:
    table = sca_table(-2)
    selves = 1.3 * by_unit(corpus.sca, table.diagonal()[corpus.sca.symbols])
    return _distance(
        scored(corpus.sca, pairs, table, alignment.OVERLAP, run, sca=True), selves, pairs
    )


def lexstat_distances(
    corpus: Corpus, pairs: tuple[Ints, Ints], runs: int, run: Run, *, own_gaps: bool = False
) -> Floats:
    """With `own_gaps`, gaps cost as in Jäger, List & Sofroniev (2017)."""
    # A symbol is a class in a context: rising, falling, vowel or tone.
    context = np.searchsorted([ord("L"), ord("T"), ord("X")], corpus.sca.positions, side="right")
    kinds, symbols = np.unique(corpus.sca.symbols * 4 + context, return_inverse=True)
    classes = np.append(kinds // 4, len(SCA))
    tables = np.array([sca_table(gap)[np.ix_(classes, classes)] for gap in (-2, -1)])
    strings = tuple(corpus.sca._replace(symbols=symbols))
    selves = 1.3 * by_unit(corpus.sca, tables[0].diagonal()[symbols])
    languages = corpus.languages
    seeds = np.random.default_rng(run.seed).integers(1, 2**31 - 1, languages * (languages + 3) // 2)

    def own_table(language: int) -> Floats:
        units = np.repeat(np.flatnonzero(corpus.language == language), 2).reshape(-1, 2)
        space = alignment.workspace(corpus.sca.starts)
        return lexstat.scorer(
            strings, units, tables, selves, runs, seeds[-1 - language], True, space
        )

    own = np.array(run.map("Learning each language's sounds", own_table, range(languages)))
    unweighted, scores = (*strings[:3], np.ones(len(symbols))), np.zeros(corpus.pairs)
    given = (strings, unweighted, tuple(corpus.layout), tables, selves, runs, seeds, own_gaps)
    spans = corpus.language_slices(2 * runs + 3 * len(corpus.layout.cells))
    run.map(
        "Learning sound correspondences",
        lambda span: lexstat.score_languages(*given, *span, own, scores),
        spans,
    )
    speaker = np.repeat(corpus.language, np.diff(corpus.sca.starts))
    return _distance(scores, 1.3 * by_unit(corpus.sca, own[speaker, symbols, symbols]), pairs)


def log_odds(counts: Floats, prior: Floats | None = None, strength: float = 0) -> Floats:
    """Pointwise mutual information from counts of aligned symbols, drawn towards `prior`."""
    seen = counts[:-1].sum(axis=1) + 1
    share = seen / seen.sum()
    chance = np.outer(share, share)
    expected = chance if prior is None else chance * np.exp(prior[:-1, :-1])
    joint = counts[:-1, :-1] + (strength or 20) * expected / expected.sum()
    table = np.pad(np.log(joint / joint.sum() / chance), (0, 1))
    lost = (counts[:-1, -1] + 20 * (counts[:-1, -1].sum() + 1) / (seen.sum() + 8)) / (seen + 20)
    table[:-1, -1] = table[-1, :-1] = np.log(lost) - 0.2
    return table
