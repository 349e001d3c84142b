"""The evidence beside a suggestion: its alignment, and how regular its sounds are."""

from __future__ import annotations

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from stammbaum.cognacy.multiple import align_sets
from stammbaum.cognacy.review import Item, Review
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.alignment import GAP


class Explanation(NamedTuple):
    rows: list[tuple[Word, list[str]]]
    #: The least certain word and the one most like it, if there is another language to compare.
    pair: tuple[Word, Word] | None
    #: Their aligned sounds, with how many other meanings show each in these two languages.
    correspondences: list[tuple[str, str, int]]


def explain(wordlist: Wordlist, review: Review, item: Item, run: Run) -> Explanation:
    words = [*item.words, *item.others]
    rows = list(zip(words, align_sets([words], run)[0], strict=True))
    word = min(item.words, key=lambda word: review.score(word) or (1, 0))
    rivals = [other for other in item.others or item.words if other.language != word.language]
    if not rivals:
        return Explanation(rows, None, [])
    partner = max(rivals, key=lambda other: SequenceMatcher(None, word.form, other.form).ratio())
    by_set: dict[int, dict[int, Word]] = defaultdict(dict)
    for other in wordlist.words.values():
        if (
            other.language in (word.language, partner.language)
            and other.concept != word.concept
            and other.id in review.label
        ):
            by_set[review.label[other.id]][other.language] = other
    pairs = [
        [found[word.language], found[partner.language]]
        for found in by_set.values()
        if len(found) == 2
    ]
    own, *elsewhere = align_sets([[word, partner], *pairs], run)
    counts = Counter(column for a, b in elsewhere for column in set(zip(a, b, strict=True)))
    columns = dict.fromkeys(column for column in zip(*own, strict=True) if column != (GAP, GAP))
    return Explanation(rows, (word, partner), [(a, b, counts[a, b]) for a, b in columns])
