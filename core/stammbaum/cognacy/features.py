"""What our own method measures about each pair of words, before looking at their neighbours."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy import scores
from stammbaum.cognacy.corpus import ASJP, Corpus, Strings, lower, square
from stammbaum.kernels import correspondences
from stammbaum.kernels.alignment import GLOBAL, LOCAL
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.run import Run

_STRANGERS = 16


class Measured(NamedTuple):
    #: Features by pairs, and by units.
    pairs: np.ndarray
    units: np.ndarray
    #: For each two languages, the share of their words that seem cognate.
    kinship: np.ndarray


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def informativeness(corpus: Corpus) -> Floats:
    """Low for sounds in a beginning or ending that many of the language's words share: affixes."""
    starts, symbols = corpus.asjp.starts, corpus.asjp.symbols
    unit = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    language, words = corpus.language[unit], np.bincount(corpus.language)[corpus.language[unit]]
    _, kind, count = np.unique(
        language * len(ASJP) + symbols, return_inverse=True, return_counts=True
    )
    share = count[kind] / np.bincount(language)[language]
    place, weights = np.arange(len(symbols)), np.ones(len(symbols))
    for depth, step in ((place - starts[unit], 1), (starts[unit + 1] - 1 - place, -1)):
        edge, chance, excess = language.copy(), np.ones(len(symbols)), np.zeros(len(symbols))
        for level in range(4):
            here = np.flatnonzero(depth == level)
            before = here - step * (level > 0)
            _, edge[here], count = np.unique(
                edge[before] * len(ASJP) + symbols[here], return_inverse=True, return_counts=True
            )
            # Every language favours some first and last sounds, so chance is set generously.
            chance[here] = chance[before] * np.fmin(2.2 * share[here], 1)
            seen = count[edge[here]]
            excess[here] = np.fmax(seen - 2 - chance[here] * words[here], 0) / (
                seen + 0.02 * words[here]
            )
        for level in (3, 2, 1):
            here = np.flatnonzero(depth == level)
            excess[here - step] = np.fmax(excess[here - step], excess[here])
        weights = np.fmin(weights, 1 - 0.85 * excess)
    return weights


class _Chance:
    """Scores measured against what each word scores with words of other meanings."""

    def __init__(self, corpus: Corpus, pairs: tuple[Ints, Ints], run: Run) -> None:
        self.pairs, self.run, count = pairs, run, len(corpus.words)
        # The same draws for every seed: the method is deterministic.
        others = np.random.default_rng(0).integers(count, size=(count, _STRANGERS))
        self.strangers = np.repeat(np.arange(count), _STRANGERS), others.ravel()
        self.valid = corpus.concept[others] != corpus.concept[:, None]

    def standardised(self, found: Floats, strange: Floats) -> Floats:
        strange, counts = strange.reshape(self.valid.shape), self.valid.sum(axis=1)
        # With a single concept there are no strangers, and the usual values stand in.
        overall = strange[self.valid].mean() if counts.any() else min(strange.mean(), 0.0) - 3
        mean = ((strange * self.valid).sum(axis=1) + 2 * overall) / (counts + 2)
        squares = np.square(strange - mean[:, None]) * self.valid
        variance = (squares.sum(axis=1) + 8 * (squares.sum() + 9) / (counts.sum() + 1)) / (
            counts + 8
        )
        a, b = self.pairs
        return (found - (mean[a] + mean[b]) / 2) / np.sqrt((variance[a] + variance[b]) / 2)

    def both(self, strings: Strings, table: Floats, mode: int) -> tuple[Floats, Floats]:
        found, strange = (
            scores.scored(strings, p, table, mode, self.run) for p in (self.pairs, self.strangers)
        )
        return found, self.standardised(found, strange)


def _smoothed(corpus: Corpus, belief: Floats) -> Floats:
    """Words that share neighbours are more likely cognate, and a lone likeness less."""
    smooth = np.empty_like(belief)
    for units, pairs in corpus.blocks():
        size = units.stop - units.start
        matrix = square(belief[pairs], size, 1.0)
        near = np.square(matrix) / np.square(matrix).sum(axis=1, keepdims=True)
        smooth[pairs] = (matrix + near @ matrix @ near.T)[lower(size)] / 2
    return smooth


def measure(corpus: Corpus, general: Floats, run: Run, known: Floats | None = None) -> Measured:
    """`known` is 1 or 0 for the pairs that a person has judged, and NaN for the rest."""
    pairs = a, b = corpus.pair_units()
    chance, plain = _Chance(corpus, pairs, run), corpus.asjp
    weighted = plain._replace(weights=informativeness(corpus))
    rows: list[np.ndarray] = []

    def add(*found: np.ndarray) -> None:
        rows.extend(row.astype(np.float32) for row in found)

    def share_of_self(found: Floats, strings: Strings, table: Floats) -> Floats:
        selves = scores.by_unit(strings, table.diagonal()[strings.symbols] * strings.weights)
        return 2 * found / (selves[a] + selves[b] + 1)

    def trusted(belief: Floats) -> Floats:
        belief = np.where(corpus.language[a] == corpus.language[b], 0, belief)
        return belief if known is None else np.where(np.isnan(known), belief, known)

    found, surprise = chance.both(plain, general, GLOBAL)
    likeness = 1 - scores.sca_distances(corpus, pairs, run)
    add(surprise, found, share_of_self(found, plain, general), likeness)
    belief = _smoothed(corpus, sigmoid(1.6 * (surprise - 2.1) + 4 * (likeness - 0.55)))

    table = general
    for _ in range(2):
        weights = trusted(belief)
        likely = np.flatnonzero(weights > 0.15)
        likely = likely[:: 1 + len(likely) // 40_000]
        counts = scores.counted(weighted, (a[likely], b[likely]), weights[likely], table, run)
        table = scores.log_odds(counts, general, max(1500, counts.sum() / 4))
    local, local_surprise = chance.both(weighted, table, LOCAL)
    add(local_surprise, local, share_of_self(local, weighted, table))

    regularity = np.zeros((correspondences.REGULARITY, corpus.pairs), np.float32)
    speaker = np.repeat(corpus.language, np.diff(plain.starts))
    frequency = np.full((corpus.languages, len(table)), 0.5)
    np.add.at(frequency, (speaker, plain.symbols), 1)
    frequency /= frequency.sum(axis=1, keepdims=True)
    frequency[:, -1] = 1
    given = (
        tuple(weighted),
        tuple(corpus.layout),
        corpus.language,
        corpus.concept,
        table,
        frequency * 1.0,
        trusted(belief),
    )
    spans = corpus.language_slices(2 * len(corpus.layout.cells))
    run.map(
        "Learning sound correspondences",
        lambda span: correspondences.score_regularity(*given, *span, regularity),
        spans,
    )
    surprise = chance.standardised(
        regularity[0], scores.scored(weighted, chance.strangers, table, GLOBAL, run)
    )
    add(
        surprise,
        regularity[1],
        regularity[0],
        share_of_self(regularity[0], weighted, table),
        *regularity[2:6],
    )
    add(
        regularity[1] / (regularity[6] + 1),
        regularity[5] / (regularity[6] + 1),
        share_of_self(regularity[1], weighted, table),
    )
    belief = _smoothed(
        corpus, sigmoid(1.5 * (surprise - 2.2) + 0.3 * regularity[1] + 2 * (likeness - 0.55))
    )
    add(belief, _best_morphemes(corpus, weighted, pairs, table, regularity[0], run))

    sizes = np.diff(plain.starts)
    add(*_agreements(corpus, weighted, pairs), corpus.language[a] == corpus.language[b])
    cell = corpus.language[a] * corpus.languages + corpus.language[b]
    sums, totals = (
        np.bincount(cell, w, corpus.languages**2).reshape(-1, corpus.languages)
        for w in (trusted(belief), None)
    )
    usual = sums.sum() / max(totals.sum(), 1)
    kinship = (sums + sums.T + 5 * usual) / (totals + totals.T + 5)
    np.fill_diagonal(kinship, usual)
    units = np.array(
        [
            np.log1p(sizes),
            np.log1p(scores.by_unit(plain, weighted.weights)),
            scores.by_unit(plain, corpus.opens.astype(float)) > 1,
        ]
    )
    return Measured(np.array(rows), units.astype(np.float32), kinship.astype(np.float32))


def _best_morphemes(
    corpus: Corpus,
    strings: Strings,
    pairs: tuple[Ints, Ints],
    table: Floats,
    whole: Floats,
    run: Run,
) -> Floats:
    """Compounds often share just one part."""
    opening = np.flatnonzero(corpus.opens)
    pieces = tuple(strings._replace(starts=np.append(opening, len(corpus.opens))))
    piece_starts = np.searchsorted(opening, strings.starts)
    compound = np.diff(piece_starts) > 1
    chosen = np.flatnonzero(compound[pairs[0]] | compound[pairs[1]])

    def work(part: slice) -> Floats:
        return correspondences.best_pieces(
            pieces, piece_starts, pairs[0][chosen[part]], pairs[1][chosen[part]], table
        )

    best = whole.copy()
    best[chosen] = np.fmax(
        whole[chosen],
        np.concatenate(run.map("Comparing morphemes", work, scores.slices(len(chosen)))),
    )
    return best


def _agreements(corpus: Corpus, weighted: Strings, pairs: tuple[Ints, Ints]) -> list[np.ndarray]:
    """Whether two words agree in their first consonants, with and without prefixes, or wholly."""
    starts, (a, b) = weighted.starts, pairs
    found = []
    for usable in (corpus.dolgo > 0, (corpus.dolgo > 0) & (weighted.weights > 0.6)):
        places = np.append(np.flatnonzero(usable), [len(usable)] * 2)
        for nth in (0, 1):
            place = places[np.searchsorted(places, starts[:-1]) + nth]
            consonant = np.where(place < starts[1:], np.append(corpus.dolgo, 0)[place], 0)
            found.append((consonant[a] == consonant[b]) * np.where(consonant[a] > 0, 1.0, 0.5))
    spelling: dict[bytes, int] = {}
    same = np.array(
        [
            spelling.setdefault(corpus.exact[i:j].tobytes(), len(spelling))
            for i, j in itertools.pairwise(starts)
        ]
    )
    return [*found, same[a] == same[b]]
