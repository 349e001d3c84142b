"""The data that an analysis sees, once its switches are applied."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from stammbaum.methods.groups import group
from stammbaum.methods.layers import with_coding
from stammbaum.methods.settings import DataSettings
from stammbaum.model.arrays import Ints
from stammbaum.model.characters import KINDS, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.fingerprint import CODING, MATRICES
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import WHOLE_WORDS, Status
from stammbaum.phylo.coding import all_characters


def prepared(data: Dataset, settings: DataSettings, run: Run) -> Dataset:
    data = of_languages(with_coding(data, settings.coding, run), settings.languages)
    if settings.morphemes != "project":
        data = replace(data, wordlist=replace(data.wordlist, whole_words=settings.morphemes))
    return _well_covered(data, settings.min_coverage, run) if settings.min_coverage else data


def of_languages(data: Dataset, typed: str) -> Dataset:
    """All of them, if none is named."""
    if not typed:
        return data
    known = [row.name for row in data.language_table]
    known = known or [
        name for part in (data.characters, data.distances) if part for name in part.languages
    ]
    return _keeping(data, set(group(typed, list(dict.fromkeys(known)), data)))


def _keeping(data: Dataset, names: set[str]) -> Dataset:
    def rows(languages: tuple[str, ...]) -> Ints:
        return np.flatnonzero([name in names for name in languages])

    wordlist, matrix, distances = data.wordlist, data.characters, data.distances
    languages = {n: row for n, row in wordlist.languages.items() if row.name in names}
    words = {n: word for n, word in wordlist.words.items() if word.language in languages}
    return replace(
        data,
        wordlist=replace(wordlist, languages=languages, words=words),
        characters=matrix.of_languages(rows(matrix.languages))
        if matrix and not wordlist.words
        else matrix,
        distances=distances and distances.select(rows(distances.languages)),
    )


def _well_covered(data: Dataset, least: float, run: Run) -> Dataset:
    wordlist, matrix = data.wordlist, data.characters
    if wordlist.words:
        cells = {word[1:3] for word in wordlist.words.values() if not word.excluded}
        filled, size = Counter(cell[0] for cell in cells), len({cell[1] for cell in cells})
        counts = {row.name: filled[row.id] for row in data.language_table}
    elif matrix:
        counts = dict(zip(matrix.languages, matrix.known().sum(axis=1).tolist(), strict=True))
        size = len(matrix.characters)
    else:
        return data
    run.facts["thinly_covered"] = names = [
        n for n, has in counts.items() if 100 * has < least * size
    ]
    if len(names) == len(counts):
        raise StammbaumError(f"No language has a coverage of {least:g}%.")
    if names:
        run.sentences.append(f"Left out, with a coverage below {least:g}%: {listing(names)}.")
    return _keeping(data, counts.keys() - names)


def characters(data: Dataset, settings: DataSettings, run: Run) -> CharacterMatrix:
    """The chosen characters of prepared data, with their doubts and links still open."""
    run.aspects |= {CODING, MATRICES}
    matrix = all_characters(data, settings.loans)
    if matrix is None:
        raise StammbaumError("This needs a wordlist or a character matrix.")
    if not matrix.characters:
        raise StammbaumError(
            "No word is coded for cognacy yet. Code some, or use the Levenshtein distance."
        )
    matrix = _chosen(matrix, settings, run)
    if settings.most_stable < 100 or settings.weights == "stability":
        from stammbaum.methods.stable import by_stability

        weigh = settings.weights == "stability"
        matrix = by_stability(data, matrix, settings.stability, settings.most_stable, weigh, run)
    if matrix.characters[0].concept is not None:
        _describe_coding(data, run)
    if data.wordlist.words and matrix.characters[-1].concept is None:
        lexical = np.array([c.concept is not None for c in matrix.characters])
        if not matrix.known()[:, ~lexical].any():
            run.warnings.append("The character table has no state for any of these languages.")
    return matrix


def _chosen(matrix: CharacterMatrix, settings: DataSettings, run: Run) -> CharacterMatrix:
    kinds = settings.kinds()
    typed = [n for n, c in enumerate(matrix.characters) if not kinds or c.type in kinds]
    if not typed:
        present = [kind for kind in KINDS if any(c.type == kind for c in matrix.characters)]
        raise StammbaumError(
            f"No character is {' or '.join(kinds)}. "
            + (f"There are {' and '.join(present)} ones." if present else "None has a type yet.")
        )
    kept = [n for n in typed if settings.unscreened or not matrix.characters[n].excluded]
    if not kept:
        raise StammbaumError("Every one of these characters is screened out.")
    if kinds:
        run.sentences.append(f"Only {' and '.join(kinds)} characters.")
    if len(kept) < len(typed):
        run.sentences.append(f"Screened out: {counted(len(typed) - len(kept), 'character')}.")
    if len(kept) < len(matrix.characters):
        matrix = matrix.select(np.array(kept))
    if settings.weights == "equal":
        # Weight 0 is how a NEXUS file excludes a character.
        equal = tuple(c._replace(weight=float(c.weight > 0)) for c in matrix.characters)
        matrix = replace(matrix, characters=equal)
    return matrix


def _describe_coding(data: Dataset, run: Run) -> None:
    words = data.wordlist.words.values()
    if uncoded := sum(not word.sets and word.status is Status.UNCODED for word in paced(words)):
        run.warnings.append(f"Counted as missing: {counted(uncoded, 'uncoded word')}.")
    if any(word.parts and not word.sets for word in paced(words)):
        run.sentences.append(f"Words are cognate if {WHOLE_WORDS[data.wordlist.whole_words]}.")


def basis(matrix: CharacterMatrix, used: np.ndarray) -> str:
    """Such as ‘100 meanings and 12 characters’."""
    lexical = np.array([c.concept is not None for c in matrix.characters], bool)
    parts = (((used & lexical).sum(), "meaning"), ((used & ~lexical).sum(), "character"))
    return " and ".join(counted(int(size), unit) for size, unit in parts if size)
