"""Shared-cognate, Hamming and Levenshtein distances, each over what both languages attest."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Literal

import numpy as np

from stammbaum.kernels import comparison
from stammbaum.model import limits
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.segments import case_is_distinctive, sounds

_DOUBT = {
    "missing": comparison.DOUBT_OMITTED,
    "cognate": comparison.DOUBT_COGNATE,
    "unrelated": comparison.DOUBT_UNRELATED,
}
_STAGE = "Comparing languages"


def unshared(
    matrix: CharacterMatrix,
    run: Run,
    synonyms: Literal["any", "mean"] = "any",
    doubt: Literal["missing", "cognate", "unrelated"] = "missing",
) -> DistanceMatrix:
    """One minus the share of characters in which two languages have a state in common."""
    characters = matrix.state_character[matrix.state]
    order, cells = _cells(
        matrix.language, characters, len(matrix.languages), len(matrix.characters)
    )
    state, doubtful = matrix.state[order], matrix.doubtful[order]
    weights = np.array([character.weight for character in matrix.characters], float)
    links = np.vstack([matrix.links, matrix.links[:, [1, 0, 2]]])
    links = np.ascontiguousarray(links[np.argsort(links[:, 0])])
    link_starts = np.searchsorted(links[:, 0], np.arange(len(matrix.state_names) + 1))
    data = (cells, state, doubtful, link_starts, links, weights, _DOUBT[doubt], synonyms == "mean")
    return _all_pairs(matrix.languages, comparison.count_shared, data, len(weights), run)


def _joint_counts(matrix: CharacterMatrix, run: Run) -> tuple[Floats, Ints]:
    """For each pair, the weight of the columns with 00, 01, 10 and 11; and how many those are."""
    n = len(matrix.languages)
    limits.require_within(n, limits.DISTANCE_LANGUAGES, "languages")
    table, counts, compared = matrix.presence(), np.zeros((4, n, n)), np.zeros((n, n), np.int64)
    weights = np.array([c.weight for c in matrix.characters])[matrix.column_characters()]
    step = 2048
    for first in range(0, table.shape[1], step):
        run.progress(_STAGE, first / table.shape[1])
        block, weight = table[:, first : first + step], weights[first : first + step]
        # Counts this small are exact in single precision.
        absent, present = ((block == value).astype(np.float32) for value in (0, 1))
        scale = weight if (weight != 1).any() else np.float32(1)
        for kind, (a, b) in {
            0: (absent, absent),
            1: (absent, present),
            3: (present, present),
        }.items():
            counts[kind] += (a * scale) @ b.T
        known = (absent + present)[:, weight > 0]
        compared += (known @ known.T).astype(np.int64)
    counts[2] = counts[1].T
    return counts, compared


def hamming(matrix: CharacterMatrix, run: Run) -> DistanceMatrix:
    """The share of presence/absence columns in which two languages differ."""
    counts, compared = _joint_counts(matrix, run)
    values = (counts[1] + counts[2]) / np.where(compared, counts.sum(axis=0), 1)
    return DistanceMatrix(matrix.languages, (values + values.T) / 2, compared)


def log_det(matrix: CharacterMatrix, run: Run) -> DistanceMatrix:
    counts, compared = _joint_counts(matrix, run)
    values = np.nan_to_num(paralinear(counts))
    np.fill_diagonal(values, 0)
    return DistanceMatrix(matrix.languages, (values + values.T) / 2, compared)


def paralinear(counts: Floats) -> Floats:
    """Half of -ln(the correlation), which is taken to be at least that of half a column."""
    neither, second, first, both = counts
    spread = np.sqrt((neither + second) * (first + both) * (neither + first) * (second + both))
    total = np.where(counts.any(axis=0), counts.sum(axis=0), np.nan)
    alike = np.where(
        first + second > 0, (neither * both - first * second) / np.fmax(spread, 1e-300), 1
    )
    return 0.0 - np.log(np.clip(alike, np.minimum(0.5 / total, 1), 1)) / 2


def levenshtein(
    wordlist: Wordlist,
    words: list[Word],
    run: Run,
    keep_case: bool | None = None,
    *,
    across: bool = False,
) -> DistanceMatrix:
    """LDN: edit distance over the longer word's length, averaged over synonyms and meanings.

    With `across`, it compares words of different meanings instead.
    """
    if keep_case is None:
        keep_case = case_is_distinctive(word.form for word in words)
    symbols: dict[str, int] = {}
    spelled: list[tuple[Word, list[int]]] = []
    for word in run.each("Cutting words into sounds", words):
        if found := sounds(word, keep_case=keep_case):
            spelled.append((word, [symbols.setdefault(sound, len(symbols)) for sound in found]))
    row = {language: place for place, language in enumerate(wordlist.languages)}
    column = {concept: place for place, concept in enumerate(wordlist.concepts)}
    order, cells = _cells(
        np.array([row[word.language] for word, _ in spelled], np.int64),
        np.array([column[word.concept] for word, _ in spelled], np.int64),
        len(row),
        len(column),
    )
    sizes = [len(spelled[place][1]) for place in order]
    longest = max(sizes, default=0)
    limits.require_within(longest, limits.WORD_SEGMENTS, "sounds in one word")
    flat = np.array([sound for place in order for sound in spelled[place][1]], np.int64)
    data = (cells, np.cumsum([0, *sizes]), np.append(flat, 0), longest, across)
    names = tuple(language.name for language in wordlist.languages.values())
    return _all_pairs(
        names, comparison.mean_edit_distance, data, 3 * len(column) ** (1 + across), run
    )


def corrected(distances: DistanceMatrix) -> DistanceMatrix:
    """-ln(share alike), which counts repeated change. The share is at least half a meaning."""
    assert distances.denominators is not None
    alike = np.fmax(1 - distances.values, 0.5 / np.fmax(distances.denominators, 1))
    return DistanceMatrix(distances.languages, 0.0 - np.log(alike), distances.denominators)


def _cells(language: Ints, meaning: Ints, languages: int, meanings: int) -> tuple[Ints, Ints]:
    """The order and the cell boundaries that the comparison kernels expect."""
    limits.require_within(languages, limits.DISTANCE_LANGUAGES, "languages")
    limits.require_within(languages * meanings, limits.MATRIX_CELLS, "languages times meanings")
    cell = language * (meanings + 1) + meaning
    sizes = np.bincount(cell, minlength=languages * (meanings + 1))
    starts = (np.cumsum(sizes) - sizes).reshape(languages, meanings + 1)
    return np.argsort(cell, kind="stable"), starts


def _all_pairs(
    languages: tuple[str, ...],
    compare: Callable[..., None],
    data: tuple[object, ...],
    cost_per_pair: int,
    run: Run,
) -> DistanceMatrix:
    n = len(languages)
    differing: Floats = np.zeros((n, n))
    compared: Ints = np.zeros((n, n), np.int64)
    rows = max(1, 5_000_000 // max(1, n * cost_per_pair))
    slices = list(pairwise([*range(0, n, rows), n]))
    run.map(_STAGE, lambda span: compare(*data, *span, differing, compared), slices)
    return DistanceMatrix(languages, differing + differing.T, compared + compared.T)
