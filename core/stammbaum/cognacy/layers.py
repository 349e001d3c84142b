"""A wordlist as a layer of suggestions would code it, and how two codings agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy.bcubed import Score, item_scores
from stammbaum.model.errors import StammbaumError
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import CognateSet, Status, Word, Wordlist, name_key


def groups(
    wordlist: Wordlist, layer: Suggestions, threshold: float | None = None
) -> list[list[tuple[Word, int]]]:
    """Each suggested set as (word, place in the layer), without words that have since gone."""
    found: dict[tuple[int, int], list[tuple[Word, int]]] = defaultdict(list)
    for place, (number, label) in enumerate(
        zip(layer.words.tolist(), layer.labels(threshold).tolist(), strict=True)
    ):
        if word := wordlist.words.get(number):
            found[label, word.concept].append((word, place))
    return list(found.values())


def coded_by(
    wordlist: Wordlist,
    layer: Suggestions,
    threshold: float | None = None,
    *,
    keep: bool | None = None,
) -> Wordlist:
    """With `keep`, which a completing layer implies, only what is uncoded is filled in."""
    if keep if keep is not None else layer.complete:
        words, sets = dict(wordlist.words), dict(wordlist.sets)
    else:
        blank = {
            "sets": (),
            "parts": (),
            "alignment": "",
            "unrelated": False,
            "loan": False,
            "doubt": False,
        }
        words, sets = {n: word._replace(**blank) for n, word in wordlist.words.items()}, {}  # type: ignore[arg-type]
    parts = layer.parts.tolist()

    def given(word: Word, place: int) -> int | None:
        if layer.partial:
            return word.parts[parts[place]] if parts[place] < len(word.parts) else None
        return word.sets[0] if word.sets else None

    for group in groups(replace(wordlist, words=words), layer, threshold):
        judged = Counter(number for word, place in group if (number := given(word, place)))
        open_states = (Status.UNCODED, Status.CODED) if layer.partial else (Status.UNCODED,)
        free = [
            (word.id, place)
            for word, place in group
            if not given(word, place) and word.status in open_states
        ]
        number = judged.most_common(1)[0][0] if judged else next(reversed(sets), 0) + 1
        if free and not judged:
            sets[number] = CognateSet(number)
        for key, place in free:
            word = words[key]
            if layer.partial:
                row = [*word.parts, *[None] * (parts[place] + 1 - len(word.parts))]
                row[parts[place]] = number
                words[key] = word._replace(
                    parts=tuple(row), machine=word.machine or not word.all_sets
                )
            else:
                words[key] = word._replace(sets=(number,), machine=True)
    for number in layer.loans.tolist():
        if number in words:
            words[number] = words[number]._replace(loan=True)
    return replace(wordlist, words=words, sets=sets)


class Agreement(NamedTuple):
    overall: Score
    by_concept: dict[str, Score]
    #: How many words or morphemes were scored.
    items: int
    #: How many words of the gold list the other lacks.
    unmatched: int


def agreement(gold: Wordlist, predicted: Wordlist, *, partial: bool = False) -> Agreement:
    """B-cubed over what `gold` has judged. What `predicted` leaves open stands alone."""
    counterpart = counterparts(gold, predicted)
    concepts, labels = [], []
    for word in gold.words.values():
        if (other := counterpart.get(word.id)) is None or word.excluded:
            continue
        theirs = list(_states(other, partial))
        for part, state in enumerate(_states(word, partial)):
            if state or (not partial and word.unrelated):
                alone = ("alone", word.id, part)
                concepts.append(word.concept)
                labels.append(
                    (state or alone, (theirs[part] if part < len(theirs) else None) or alone)
                )
    if not labels:
        raise StammbaumError(
            "None of its coded words is in the other list, so there is nothing to score."
        )
    numbers: list[dict[Hashable, int]] = [{}, {}]
    ours, others = (
        np.array(
            [
                seen.setdefault((concept, pair[side]), len(seen))
                for concept, pair in zip(concepts, labels, strict=True)
            ]
        )
        for side, seen in enumerate(numbers)
    )
    precision, recall = item_scores(ours, others)
    places: dict[int, list[int]] = defaultdict(list)
    for place, concept in enumerate(concepts):
        places[concept].append(place)
    by_concept = {
        gold.concepts[c].name: Score.of(precision[found], recall[found])
        for c, found in places.items()
    }
    return Agreement(
        Score.of(precision, recall), by_concept, len(labels), len(gold.words) - len(counterpart)
    )


def _states(word: Word, partial: bool) -> Iterator[Hashable]:
    if partial:
        yield from word.parts
    else:
        yield word.sets[:1] or word.combined_sets


def counterparts(gold: Wordlist, predicted: Wordlist) -> dict[int, Word]:
    """By language, concept and form, with IDs to tell twins apart, or else by ID alone."""

    def places(wordlist: Wordlist) -> Iterator[tuple[tuple[str, str, str], Word]]:
        languages = {row.id: name_key(row.name) for row in wordlist.languages.values()}
        concepts = {row.id: name_key(row.name) for row in wordlist.concepts.values()}
        return (
            ((languages[w.language], concepts[w.concept], w.form), w)
            for w in wordlist.words.values()
        )

    waiting: dict[tuple[str, str, str], list[Word]] = defaultdict(list)
    for place, word in places(predicted):
        waiting[place].append(word)
    found = {}
    for place, word in places(gold):
        if twins := waiting.get(place):
            found[word.id] = twin = next(
                (other for other in twins if other.key == word.key), twins[0]
            )
            twins.remove(twin)
    by_key = {
        (place[0], word.key): word for place, twins in waiting.items() for word in twins if word.key
    }
    for place, word in places(gold) if by_key else ():
        if word.id not in found and (other := by_key.get((place[0], word.key))):
            found[word.id] = other
    return found


def agreement_with_reviewed(
    words_of: Callable[[int], Sequence[Word]],
    wordlist: Wordlist,
    layer: Suggestions,
    threshold: float,
) -> Score | None:
    """How well a threshold reproduces the concepts that are marked as reviewed."""
    words = [
        w
        for row in wordlist.concepts.values()
        if row.reviewed
        for w in words_of(row.id)
        if w.sets or w.unrelated
    ]
    label = (
        dict(zip(layer.words.tolist(), layer.labels(threshold).tolist(), strict=True))
        if words
        else {}
    )
    sets: dict[Hashable, int] = {}
    pairs = [
        (sets.setdefault((w.concept, w.sets[:1] or w.id), len(sets)), label[w.id])
        for w in words
        if w.id in label
    ]
    return Score.of(*item_scores(*np.array(pairs).T)) if pairs and not layer.partial else None
