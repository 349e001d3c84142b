"""The words behind the distance between two languages, meaning by meaning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.measure import BY_FORM, default_distance, spelled_words
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model.character_rows import BETWEEN, row_of
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.naming import named, place_of
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.segments import case_is_distinctive
from stammbaum.phylo import distances
from stammbaum.phylo.dating import pair_date


class Meaning(NamedTuple):
    """Or a character of the character table, which has states and no concept."""

    concept: int | None
    name: str
    words: list[Word]
    texts: tuple[list[str], list[str]]
    #: From 0 to 1, or None if the meaning does not count.
    alike: float | None
    weight: float = 1.0


class Pair(NamedTuple):
    languages: tuple[str, str]
    by_cognates: bool
    meanings: list[Meaning]

    @property
    def scores(self) -> list[float]:
        return [meaning.alike for meaning in self.meanings if meaning.alike is not None]

    @property
    def alike(self) -> float | None:
        weights = [meaning.weight for meaning in self.meanings if meaning.alike is not None]
        return fmean(self.scores, weights) if any(weights) else None

    @property
    def summary(self) -> str:
        names, scores = " and ".join(self.languages), self.scores
        if self.alike is None:
            return f"{names} have no meaning to compare."
        if any(meaning.concept is None for meaning in self.meanings):
            return f"{names}: {self.alike:.1%} alike, on {counted(len(scores), 'character')}."
        basis = counted(len(scores), "meaning")
        if self.by_cognates:
            return f"{names}: {self.alike:.1%} cognate, {round(sum(scores), 2):g} of {basis}."
        return f"{names}: the forms are {self.alike:.1%} alike, on {basis}."

    @property
    def dates(self) -> dict[str, dict[str, float | None]]:
        """By glottochronology, in years, where only meanings were counted."""
        if not self.by_cognates or self.alike is None or not all(m.concept for m in self.meanings):
            return {}
        return {
            name: pair_date(name, self.alike, len(self.scores)) for name in ("swadesh", "starostin")
        }

    @property
    def dated(self) -> str:
        def span(years: float | None, low: float | None, high: float | None) -> str:
            return (
                f"{years:,.0f} years ({low:,.0f} to {high:,.0f})"
                if high
                else f"over {low:,.0f} years"
            )

        spans = (f"{span(**date)} by {name.title()}" for name, date in self.dates.items())
        return f"Apart for {', '.join(spans)}." * bool(self.dates)

    def verdict(self, meaning: Meaning) -> str:
        if meaning.alike is None:
            return "not counted" if all(meaning.texts) else "no word" if meaning.concept else "?"
        said = (
            {0.0: "different", 1.0: "cognate" if meaning.concept else "same"}
            if self.by_cognates
            else {}
        )
        return said.get(meaning.alike, f"{meaning.alike:.0%}")


def compare(data: Dataset, names: tuple[str, str], settings: DistanceSettings, run: Run) -> Pair:
    """Each meaning goes through the same code as the whole distance, so the two always agree."""
    if not data.wordlist and not data.characters:
        raise StammbaumError("Comparing two languages needs a wordlist or characters.")
    data = prepare.prepared(data, settings, run)
    distance = default_distance(data, run) if settings.distance == "auto" else settings.distance
    matrix = None if distance in (*BY_FORM, "ldn") else prepare.characters(data, settings, run)
    known = matrix.languages if matrix else [row.name for row in data.wordlist.languages.values()]
    rows = [place_of(name, known, "language") for name in names]
    if rows[0] == rows[1]:
        raise StammbaumError("Choose two different languages.")
    first, second = (known[row] for row in rows)
    matrix = matrix and matrix.of_languages(np.array(rows))
    meanings: list[Meaning] = []
    if data.wordlist.words and "lexical" in (settings.kinds() or ["lexical"]):
        meanings += _meanings(data.wordlist, (first, second), matrix, settings, run)
    for place, character in enumerate(matrix.characters if matrix else ()):
        if matrix and character.concept is None:
            cells = row_of(matrix, place).cells
            ours, theirs = (cells[n].split(BETWEEN) if n in cells else [] for n in (first, second))
            alike = None
            if ours and theirs:
                same = [a == b for a in ours for b in theirs]
                alike = fmean(same) if settings.synonyms == "mean" else float(any(same))
            meanings.append(
                Meaning(None, character.name, [], (ours, theirs), alike, character.weight)
            )
    return Pair((first, second), matrix is not None, meanings)


def _meanings(
    wordlist: Wordlist,
    names: tuple[str, str],
    coded: CharacterMatrix | None,
    settings: DistanceSettings,
    run: Run,
) -> Iterator[Meaning]:
    first, second = (named(name, wordlist.languages, "language") for name in names)
    columns = {c.concept: place for place, c in enumerate(coded.characters)} if coded else {}
    two = replace(wordlist, languages={first.id: first, second.id: second})
    by_concept = defaultdict(list)
    for word in wordlist.words.values():
        if word.language in two.languages:
            by_concept[word.concept].append(word)
    keep_case = not coded and case_is_distinctive(w.form for w in spelled_words(wordlist, settings))
    for concept in wordlist.concepts.values():
        words = by_concept[concept.id]
        if coded and concept.id in columns:
            found = distances.unshared(
                coded.select(np.array([columns[concept.id]])),
                run,
                settings.synonyms,
                settings.doubt,
            )
        else:
            part = replace(two, concepts={concept.id: concept}, words={w.id: w for w in words})
            spelled = [] if coded else spelled_words(part, settings)
            found = distances.levenshtein(part, spelled, run, keep_case)
        assert found.denominators is not None
        alike = 1 - float(found.values[0, 1]) if found.denominators[0, 1] else None
        ours, theirs = ([w.form for w in words if w.language == n] for n in two.languages)
        yield Meaning(concept.id, concept.name, words, (ours, theirs), alike)
