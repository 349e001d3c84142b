"""The words behind the distance between two languages, meaning by meaning."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from stammbaum.methods.layers import with_coding
from stammbaum.methods.measure import default_distance, spelled_words
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Language, Word, Wordlist, name_key
from stammbaum.phonetics.segments import case_is_distinctive
from stammbaum.phylo import distances
from stammbaum.phylo.coding import cognate_characters


class Meaning(NamedTuple):
    concept: int
    name: str
    words: tuple[list[Word], list[Word]]
    #: From 0 to 1, or None if the meaning does not count.
    alike: float | None


class Pair(NamedTuple):
    languages: tuple[str, str]
    by_cognates: bool
    meanings: list[Meaning]

    @property
    def scores(self) -> list[float]:
        return [meaning.alike for meaning in self.meanings if meaning.alike is not None]

    @property
    def summary(self) -> str:
        names, scores = " and ".join(self.languages), self.scores
        if not scores:
            return f"{names} have no meaning to compare."
        basis = counted(len(scores), "meaning")
        if self.by_cognates:
            return f"{names}: {fmean(scores):.1%} cognate, {round(sum(scores), 2):g} of {basis}."
        return f"{names}: the forms are {fmean(scores):.1%} alike, on {basis}."

    def verdict(self, meaning: Meaning) -> str:
        if meaning.alike is None:
            return "not counted" if all(meaning.words) else "no word"
        said = {0.0: "different", 1.0: "cognate"} if self.by_cognates else {}
        return said.get(meaning.alike, f"{meaning.alike:.0%}")


def compare(data: Dataset, names: tuple[str, str], settings: DistanceSettings, run: Run) -> Pair:
    """Each meaning goes through the same code as the whole distance, so the two always agree."""
    if not data.wordlist:
        raise StammbaumError("Comparing two languages needs a wordlist.")
    data = with_coding(data, settings.coding, run)
    wordlist = data.wordlist
    first, second = (_language(wordlist, name) for name in names)
    if first is second:
        raise StammbaumError("Choose two different languages.")
    distance = default_distance(data, run) if settings.distance == "auto" else settings.distance
    two = replace(wordlist, languages={first.id: first, second.id: second})
    by_concept = defaultdict(list)
    for word in wordlist.words.values():
        if word.language in two.languages:
            by_concept[word.concept].append(word)
    keep_case = distance == "levenshtein" and case_is_distinctive(
        word.form for word in spelled_words(wordlist, settings)
    )
    meanings = []
    for concept in wordlist.concepts.values():
        words = {word.id: word for word in by_concept[concept.id]}
        part = replace(two, concepts={concept.id: concept}, words=words)
        if distance == "levenshtein":
            found = distances.levenshtein(part, spelled_words(part, settings), run, keep_case)
        else:
            characters = cognate_characters(part, settings.loans)
            found = distances.unshared(characters, run, settings.synonyms, settings.doubt)
        assert found.denominators is not None
        alike = 1 - float(found.values[0, 1]) if found.denominators[0, 1] else None
        ours, theirs = ([w for w in words.values() if w.language == n] for n in two.languages)
        meanings.append(Meaning(concept.id, concept.name, (ours, theirs), alike))
    return Pair((first.name, second.name), distance != "levenshtein", meanings)


def _language(wordlist: Wordlist, name: str) -> Language:
    languages = wordlist.languages.values()
    exact = [row for row in languages if row.name == name]
    if found := exact or [row for row in languages if name_key(row.name) == name_key(name)]:
        return found[0]
    known = listing([row.name for row in languages])
    raise StammbaumError(f"There is no language ‘{name}’, only {known}.")
