"""Choosing and describing the distance that suits the data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.finishing import draws
from stammbaum.methods.settings import ComparisonSettings
from stammbaum.model.arrays import Bools, Ints
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.fingerprint import FORMS, MATRICES
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Status, Word, Wordlist
from stammbaum.phonetics.segments import compared_by_spelling
from stammbaum.phylo import distances, resampling
from stammbaum.phylo.coding import settled

Answer = TypeVar("Answer")
BY_FORM = ("levenshtein", "ldnd")
_FEW_MEANINGS = 30


class Measured(NamedTuple):
    matrix: DistanceMatrix
    terms: resampling.Terms | None = None
    #: The languages of `terms` that the matrix has, and whether it is corrected.
    rows: Ints = np.empty(0, np.int64)
    log: bool = False

    def resampled(
        self, use: Callable[[DistanceMatrix], Answer], replicates: int, run: Run
    ) -> list[Answer]:
        """`use` applied to the distances of each bootstrap replicate."""
        if not replicates:
            return []
        if self.terms is None:
            raise StammbaumError("A bootstrap needs words or characters, not just their distances.")
        counts = draws(self.terms.meaning, replicates, run)
        return resampling.each(
            self.terms,
            counts,
            self.rows,
            self.matrix,
            lambda m: use(distances.corrected(m) if self.log else m),
            run,
        )


class _Raw(NamedTuple):
    name: str
    matrix: DistanceMatrix
    terms: resampling.Terms
    #: Languages by meanings or characters, and how those are called.
    attested: Bools
    unit: str
    both: str = ""


def measure(
    data: Dataset,
    distance: str,
    settings: ComparisonSettings,
    run: Run,
    *,
    additive: bool = False,
    least: int = 2,
    informative: bool = False,
) -> Measured:
    """`additive` says that the method wants distances that add up along branches."""
    data = prepare.prepared(data, settings, run)
    if distance == "auto":
        distance = "cognate" if settings.kinds() and data.wordlist else default_distance(data, run)
    if distance == "given":
        found = Measured(_given(data, settings, run))
    else:
        distance = "levenshtein" if distance == "ldn" else distance
        if distance in BY_FORM:
            raw = _of_forms(data.wordlist, distance, settings, run)
        else:
            raw, distance = _of_characters(data, distance, settings, run)
        rows, basis = _usable(raw, distance, least, run)
        by_default = settings.correction == "auto" and additive and distance == "cognate"
        log = by_default or settings.correction == "log"
        if log and distance == "logdet":
            raise StammbaumError("The log-det distance is corrected already.")
        matrix = raw.matrix.select(rows) if len(rows) < len(raw.attested) else raw.matrix
        found = Measured(distances.corrected(matrix) if log else matrix, raw.terms, rows, log)
        run.facts["correction"] = run.settled["correction"] = "log" if log else "none"
        treatment = (
            ", corrected as −ln(share alike)" if log else ", uncorrected" * (distance != "logdet")
        )
        run.sentences.append(f"{raw.name}{treatment}, on {raw.both or basis}.")
    _require(len(found.matrix.languages), least)
    run.facts["distance"] = run.settled["distance"] = distance
    if informative:
        _require_differences(found.matrix, bool(data.wordlist) and distance not in BY_FORM, run)
    return found


def _require_differences(matrix: DistanceMatrix, has_forms: bool, run: Run) -> None:
    between = matrix.values[~np.eye(len(matrix.values), dtype=bool)]
    if not between.any():
        advice = " Code more concepts, or use the Levenshtein distance." * has_forms
        raise StammbaumError(
            "The languages do not differ in these data, so nothing groups them." + advice
        )
    if len(matrix.values) > 3 and np.ptp(between) == 0:
        run.warnings.append("All pairs are equally distant, so any grouping shown is arbitrary.")


def default_distance(data: Dataset, run: Run) -> str:
    if not data.wordlist.words and (data.characters or data.distances):
        if data.distances or not data.characters:
            return "given"
        return "hamming" if data.characters.is_binary else "cognate"
    words, judged = data.wordlist.words.values(), (Status.CODED, Status.UNRELATED)
    coded = {word.language for word in paced(words) if word.status in judged}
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


def _of_characters(
    data: Dataset, distance: str, settings: ComparisonSettings, run: Run
) -> tuple[_Raw, str]:
    characters = prepare.characters(data, settings, run)
    lexical = characters.characters[0].concept is not None
    if distance == "logdet" or (distance == "hamming" and (lexical or characters.is_binary)):
        characters = settled(characters, settings.doubt)
        name = "Log-det distance" if distance == "logdet" else "Hamming distance"
        matrix = (distances.log_det if distance == "logdet" else distances.hamming)(characters, run)
        terms = resampling.of_columns(characters, log_det=distance == "logdet")
    elif characters.is_binary and not data.wordlist:
        raise StammbaumError(
            "Shared cognates cannot be counted in presence/absence columns. Use the Hamming "
            "distance."
        )
    else:
        name, distance = (
            "Shared-cognate distance" if lexical else "Share of differing states",
            "cognate",
        )
        matrix = distances.unshared(characters, run, settings.synonyms, settings.doubt)
        terms = resampling.of_characters(characters, settings.synonyms, settings.doubt)
    attested, mixed = characters.known(), lexical and characters.characters[-1].concept is None
    both = prepare.basis(characters, attested.sum(axis=0) > 1) if mixed else ""
    return _Raw(
        name, matrix, terms, attested, "meaning" if lexical else "character", both
    ), distance


def spelled_words(wordlist: Wordlist, settings: ComparisonSettings) -> list[Word]:
    """Those whose forms are compared."""
    return [
        word
        for word in wordlist.words.values()
        if not word.excluded and not (word.loan and settings.loans == "missing")
    ]


def _of_forms(wordlist: Wordlist, distance: str, settings: ComparisonSettings, run: Run) -> _Raw:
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
    name, matrix, by_chance = (
        "Normalised Levenshtein distance",
        distances.levenshtein(wordlist, words, run),
        None,
    )
    if distance == "ldnd":
        by_chance = distances.levenshtein(wordlist, words, run, across=True).values
        by_chance = np.where(by_chance > 0, by_chance, 1)
        name, matrix = "LDND", replace(matrix, values=matrix.values / by_chance)
    row = {language: place for place, language in enumerate(wordlist.languages)}
    column = {concept: place for place, concept in enumerate(wordlist.concepts)}
    attested = np.zeros((len(row), len(column)), bool)
    attested[[row[w.language] for w in words], [column[w.concept] for w in words]] = True
    return _Raw(name, matrix, resampling.of_forms(wordlist, words, by_chance), attested, "meaning")


def _usable(raw: _Raw, distance: str, least: int, run: Run) -> tuple[Ints, str]:
    """Drop languages without data, refuse pairs with nothing to compare, and say what is left."""
    matrix, attested, unit = raw.matrix, raw.attested, raw.unit
    has_data = attested.sum(axis=1) > 0
    lacking = "data" if unit == "character" else "words" if distance in BY_FORM else "coded words"
    if not has_data.all():
        names = [name for name, has in zip(matrix.languages, has_data, strict=True) if not has]
        run.facts["left_out"] = names
        run.warnings.append(f"Left out, having no {lacking}: {listing(names)}.")
        matrix, attested = matrix.select(np.flatnonzero(has_data)), attested[has_data]
    _require(len(matrix.languages), least, f" with {lacking}")
    assert matrix.denominators is not None
    shared = matrix.denominators
    if distance in ("hamming", "logdet") and unit == "meaning":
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
    return np.flatnonzero(has_data), counted(used, unit) + (
        f" ({spread} per pair)" if fewest < used else ""
    )


def _require(languages: int, least: int, which: str = "") -> None:
    if languages < least:
        raise StammbaumError(f"At least {least} languages{which} are needed; found {languages}.")
