"""Another person's coding of the same words, as a layer, and how far the two agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np

from stammbaum.cognacy.bcubed import Score
from stammbaum.cognacy.layers import counterparts
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.result import Result
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import Status, Word, Wordlist

COLLEAGUE = "colleague"


def _judgement(word: Word) -> Hashable:
    return word.sets[:1] or word.combined_sets or -word.id


def as_layer(ours: Wordlist, theirs: Wordlist, name: str) -> Result:
    pairs = {
        number: other
        for number, other in counterparts(ours, theirs).items()
        if other.status is not Status.UNCODED and not other.excluded
    }
    if not pairs:
        raise StammbaumError(
            "None of its coded words is here. Languages, concepts and forms must be the same."
        )
    sets: dict[Hashable, list[int]] = defaultdict(list)
    for number, other in pairs.items():
        sets[ours.words[number].concept, _judgement(other)].append(number)
    joins = np.array([float(place > 0) for words in sets.values() for place in range(len(words))])
    layer = Suggestions(
        tuple(language.name for language in ours.languages.values()),
        np.array([number for words in sets.values() for number in words]),
        np.zeros(len(joins), np.int64),
        joins,
        0.5,
        np.ones(len(joins)),
        np.zeros(len(joins)),
        loans=np.array([n for n, other in pairs.items() if other.loan], np.int64),
        inherited=np.array([n for n, other in pairs.items() if not other.loan], np.int64),
    )
    facts = concord(ours, layer)
    judged = sum(word.status is not Status.UNCODED for word in theirs.words.values())
    facts["unmatched"] = lost = max(judged - len(pairs), 0)
    warnings = [f"Left out, being excluded there or not found here: {counted(lost, 'word')}."]
    return Result(
        layer,
        f"Coding of {name}",
        COLLEAGUE,
        summary=f"{counted(len(pairs), 'word')} as coded in {name}.",
        warnings=tuple(warnings * bool(lost)),
        facts=facts,
    )


def concord(ours: Wordlist, layer: Suggestions) -> dict[str, Any]:
    """Over the words that both have judged. Kappa (Cohen 1960) is on pairs of one meaning."""
    both = [
        (word, label)
        for number, label in zip(layer.words.tolist(), layer.labels().tolist(), strict=True)
        if (word := ours.words.get(number)) and (word.sets or word.status is not Status.UNCODED)
        if not word.excluded
    ]
    if not both:
        return {"compared": 0}
    keys = [(word.concept, _judgement(word), label) for word, label in both]
    counts = [Counter(tuple(key[n] for n in fields) for key in keys) for fields in _MARGINS]
    total, mine, theirs, agreed = (sum(n * (n - 1) // 2 for n in c.values()) for c in counts)
    alike = 1 - (mine + theirs - 2 * agreed) / total if total else 1.0
    chance = (mine * theirs + (total - mine) * (total - theirs)) / total**2 if total else 1.0
    precision, recall = (
        sum(n * n / counts[side][key[0], key[side]] for key, n in counts[3].items()) / len(both)
        for side in (2, 1)
    )
    differing = {
        key[0]
        for key, n in counts[3].items()
        if not n == counts[1][key[0], key[1]] == counts[2][key[0], key[2]]
    }
    return {
        "compared": len(both),
        "pairs_agreed": alike,
        "kappa": (alike - chance) / (1 - chance) if chance < 1 else 1.0,
        "f": Score.of(np.array([precision]), np.array([recall])).f,
        "concepts": len(counts[0]),
        "concepts_agreed": len(counts[0]) - len(differing),
    }


# Words by concept, by our set, by theirs and by both.
_MARGINS = ((0,), (0, 1), (0, 2), (0, 1, 2))


def sentence(facts: dict[str, Any]) -> str:
    if not facts["compared"]:
        return "You have coded none of these words yet."
    return (
        f"You agree on {facts['concepts_agreed']:,} of {counted(facts['concepts'], 'concept')} and "
        f"{facts['pairs_agreed']:.1%} of word pairs (κ = {facts['kappa']:.2f}, "
        f"B-cubed F = {facts['f']:.2f})."
    )
