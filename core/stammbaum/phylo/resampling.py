"""Distances of bootstrap replicates. Each column's part is found once, and only summed anew."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.segments import case_is_distinctive
from stammbaum.phylo import distances
from stammbaum.phylo.coding import Doubt
from stammbaum.phylo.recoding import meanings

Answer = TypeVar("Answer")
Pairs = tuple[Ints, Ints]
_CELLS = 40_000_000


class Terms(NamedTuple):
    meaning: Ints
    #: For a column and some pairs of languages: a few numbers for each pair.
    of: Callable[[int, Pairs], Floats]
    #: From the sums of those numbers to distances, which are NaN where nothing was compared.
    finish: Callable[[Floats, Pairs], Floats]


def _share(sums: Floats, pairs: Pairs) -> Floats:
    return sums[0] / np.where(sums[1] > 0, sums[1], np.nan)


def _parts(found: DistanceMatrix, pairs: Pairs) -> Floats:
    assert found.denominators is not None
    return np.array([found.values[pairs], found.denominators[pairs]])


def of_characters(matrix: CharacterMatrix, synonyms: Literal["any", "mean"], doubt: Doubt) -> Terms:
    def of(column: int, pairs: Pairs) -> Floats:
        found = distances.unshared(
            matrix.select(np.array([column])), Run(threads=1), synonyms, doubt
        )
        return matrix.characters[column].weight * _parts(found, pairs)

    return Terms(meanings(matrix), of, _share)


def of_columns(matrix: CharacterMatrix, *, log_det: bool) -> Terms:
    owners, table = matrix.column_characters(), cache(lambda: matrix.presence().T.copy())

    def of(column: int, pairs: Pairs) -> Floats:
        a, b = (table()[column][side] for side in pairs)
        known = (a | b) >= 0
        kinds = [2 * a + b == kind for kind in range(4)] if log_det else [a != b, known]
        return matrix.characters[owners[column]].weight * (np.array(kinds) & known)

    return Terms(
        meanings(matrix)[owners],
        of,
        (lambda sums, _: distances.paralinear(sums)) if log_det else _share,
    )


def of_forms(wordlist: Wordlist, words: list[Word], by_chance: Floats | None) -> Terms:
    """What words of different meanings have in common stays as it is in every replicate."""
    by_concept = list(replace(wordlist, words={w.id: w for w in words}).by_concept().items())
    keep_case = cache(lambda: case_is_distinctive(word.form for word in words))

    def of(column: int, pairs: Pairs) -> Floats:
        concept, own = by_concept[column]
        part = replace(wordlist, concepts={concept: wordlist.concepts[concept]})
        return _parts(distances.levenshtein(part, own, Run(threads=1), keep_case()), pairs)

    def finish(sums: Floats, pairs: Pairs) -> Floats:
        return _share(sums, pairs) / (1 if by_chance is None else by_chance[pairs])

    return Terms(np.arange(len(by_concept)), of, finish)


def each(
    terms: Terms,
    counts: Ints,
    rows: Ints,
    whole: DistanceMatrix,
    use: Callable[[DistanceMatrix], Answer],
    run: Run,
) -> list[Answer]:
    """A pair for which a replicate drew nothing keeps its distance from the `whole` data."""
    lower = np.tril_indices(len(rows), -1)
    pairs = rows[lower[0]], rows[lower[1]]
    shape, answers = terms.of(0, pairs).shape, list[Answer]()
    batch, width = max(_CELLS // (shape[0] * shape[1]), 1), len(terms.meaning)
    step, finish = max(batch // 8, 1), terms.finish

    def matrix_of(sums: np.ndarray) -> DistanceMatrix:
        found, values = (
            finish(sums.reshape(shape).astype(float), pairs),
            np.zeros_like(whole.values),
        )
        values[lower] = np.where(np.isnan(found), whole.values[lower], found)
        return replace(whole, values=values + values.T)

    for first in range(0, len(counts), batch):
        drawn = counts[first : first + batch].astype(np.float32)
        sums = np.zeros((len(drawn), shape[0] * shape[1]), np.float32)
        for start in range(0, width, step):
            columns = range(start, min(start + step, width))
            parts = run.map("Resampling", lambda column: terms.of(column, pairs).ravel(), columns)
            sums += drawn[:, start : start + step] @ np.array(parts, np.float32)
        answers += run.spread("Bootstrapping", lambda row: use(matrix_of(row)), list(sums))
    return answers
