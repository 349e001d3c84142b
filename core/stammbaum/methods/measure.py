"""Choosing and describing the distance that suits the data."""

from __future__ import annotations

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.settings import ComparisonSettings, Distance
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.fingerprint import FORMS, MATRICES
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Status, Word, Wordlist
from stammbaum.phonetics.segments import compared_by_spelling
from stammbaum.phylo import distances
from stammbaum.phylo.coding import settled

_FEW_MEANINGS = 30


def measure(
    data: Dataset,
    distance: Distance,
    settings: ComparisonSettings,
    run: Run,
    *,
    additive: bool = False,
    least: int = 2,
) -> DistanceMatrix:
    """`additive` says that the method wants distances that add up along branches."""
    data = prepare.prepared(data, settings, run)
    if distance == "auto":
        distance = "cognate" if settings.kinds() and data.wordlist else default_distance(data, run)
    if distance == "given":
        matrix = _given(data, settings, run)
    else:
        both = ""
        if distance == "levenshtein":
            name, unit = "Normalised Levenshtein distance", "meaning"
            matrix, items = _levenshtein(data.wordlist, settings, run)
        else:
            characters = prepare.characters(data, settings, run)
            lexical = characters.characters[0].concept is not None
            unit = "meaning" if lexical else "character"
            items = characters.known()
            if lexical and characters.characters[-1].concept is None:
                both = prepare.basis(characters, items.sum(axis=0) > 1)
            if distance == "hamming" and (lexical or characters.is_binary):
                characters = settled(characters, settings.doubt)
                name, matrix = "Hamming distance", distances.hamming(characters, run)
                items = characters.known()
            elif characters.is_binary and not data.wordlist:
                raise StammbaumError(
                    "Shared cognates cannot be counted in presence/absence columns. "
                    "Use the Hamming distance."
                )
            else:
                name = "Shared-cognate distance" if lexical else "Share of differing states"
                distance = "cognate"
                matrix = distances.unshared(characters, run, settings.synonyms, settings.doubt)
        matrix, basis = _usable(matrix, items, unit, distance, least, run)
        by_default = settings.correction == "auto" and additive and distance == "cognate"
        log = by_default or settings.correction == "log"
        if log:
            matrix = distances.corrected(matrix)
        run.facts["correction"] = "log" if log else "none"
        treatment = "corrected as −ln(share alike)" if log else "uncorrected"
        run.sentences.append(f"{name}, {treatment}, on {both or basis}.")
    _require(len(matrix.languages), least)
    run.facts["distance"] = distance
    return matrix


def default_distance(data: Dataset, run: Run) -> Distance:
    if not data.wordlist.words and (data.characters or data.distances):
        if data.distances or not data.characters:
            return "given"
        return "hamming" if data.characters.is_binary else "cognate"
    words = data.wordlist.words.values()
    coded = {
        word.language for word in paced(words) if word.status in (Status.CODED, Status.UNRELATED)
    }
    if 2 * len(coded) > len({word.language for word in paced(words)}):
        return "cognate"
    if coded:
        run.warnings.append(
            "Half of the languages or more have no coded word yet, so the forms were compared."
        )
    return "levenshtein"


def _given(data: Dataset, settings: ComparisonSettings, run: Run) -> DistanceMatrix:
    if not data.distances:
        raise StammbaumError("There is no loaded distance matrix here. Choose another distance.")
    if settings.correction == "log":
        raise StammbaumError("A loaded distance matrix is used as given, without correction.")
    run.aspects.add(MATRICES)
    run.sentences.append("Distances as given in the file.")
    return data.distances


def spelled_words(wordlist: Wordlist, settings: ComparisonSettings) -> list[Word]:
    """Those whose forms are compared."""
    return [
        word
        for word in wordlist.words.values()
        if not word.excluded and not (word.loan and settings.loans == "missing")
    ]


def _levenshtein(
    wordlist: Wordlist, settings: ComparisonSettings, run: Run
) -> tuple[DistanceMatrix, np.ndarray]:
    if not wordlist:
        raise StammbaumError("The Levenshtein distance needs a wordlist.")
    run.aspects.add(FORMS)
    words = spelled_words(wordlist, settings)
    names = compared_by_spelling(wordlist, words)
    if 0 < len(names) < len({word.language for word in words}):
        run.facts["compared_by_spelling"] = names
        run.warnings.append(
            f"Compared by spelling, for lack of segments, which makes them look more distant: "
            f"{listing(names)}."
        )
    matrix = distances.levenshtein(wordlist, words, run)
    row = {language: place for place, language in enumerate(wordlist.languages)}
    column = {concept: place for place, concept in enumerate(wordlist.concepts)}
    attested = np.zeros((len(row), len(column)), bool)
    attested[[row[word.language] for word in words], [column[word.concept] for word in words]] = (
        True
    )
    return matrix, attested


def _usable(
    matrix: DistanceMatrix, attested: np.ndarray, unit: str, distance: str, least: int, run: Run
) -> tuple[DistanceMatrix, str]:
    """Drop languages without data, refuse pairs with nothing to compare, and say what is left."""
    has_data = attested.sum(axis=1) > 0
    lacking = (
        "data" if unit == "character" else "words" if distance == "levenshtein" else "coded words"
    )
    if not has_data.all():
        names = [name for name, has in zip(matrix.languages, has_data, strict=True) if not has]
        run.facts["left_out"] = names
        run.warnings.append(f"Left out, having no {lacking}: {listing(names)}.")
        matrix, attested = matrix.select(np.flatnonzero(has_data)), attested[has_data]
    _require(len(matrix.languages), least, f" with {lacking}")
    assert matrix.denominators is not None
    shared = matrix.denominators
    if distance == "hamming" and unit == "meaning":
        shared = (attested.astype(np.float32) @ attested.T).astype(np.int64)
    pairs = np.where(np.eye(len(shared), dtype=bool), shared.max() + 1, shared)
    a, b = (matrix.languages[place] for place in np.unravel_index(pairs.argmin(), pairs.shape))
    fewest, most = int(pairs.min()), int(shared[~np.eye(len(shared), dtype=bool)].max())
    if not fewest:
        raise StammbaumError(
            f"{a} and {b} have no {unit} with {lacking} in common, so there is no distance "
            "between them. Fill the gap, or remove one of the two."
        )
    if fewest < _FEW_MEANINGS:
        run.warnings.append(
            f"{a} and {b} are compared on only {counted(fewest, unit)}; "
            f"below {_FEW_MEANINGS}, a distance is unreliable."
        )
    used = int((attested.sum(axis=0) > 1).sum())
    run.facts.update({f"{unit}s": used, "fewest_shared": fewest, "most_shared": most})
    spread = f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"
    return matrix, counted(used, unit) + (f" ({spread} per pair)" if fewest < used else "")


def _require(languages: int, least: int, which: str = "") -> None:
    if languages < least:
        raise StammbaumError(f"At least {least} languages{which} are needed; found {languages}.")
