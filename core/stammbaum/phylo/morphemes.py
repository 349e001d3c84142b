"""When words that are coded morpheme by morpheme are cognate as wholes (Wu & List 2023)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from stammbaum.model.run import paced
from stammbaum.model.wordlist import WholeWords, Word


def whole_word_groups(words: Iterable[Word], rule: WholeWords) -> dict[int, tuple[int, ...]]:
    """By word id, the morpheme sets that stand for it. Within a concept, equal means cognate."""
    coded = [word for word in paced(words) if word.parts and not word.sets and word.all_sets]
    if rule == "all":
        return {word.id: word.combined_sets for word in coded}
    by_concept: dict[int, list[Word]] = defaultdict(list)
    for word in coded:
        by_concept[word.concept].append(word)
    group = _chained if rule == "any" else _by_commonest
    return {key: sets for found in by_concept.values() for key, sets in group(found).items()}


def _chained(words: list[Word]) -> dict[int, tuple[int, ...]]:
    linked: dict[int, frozenset[int]] = {}
    for word in words:
        if not word.excluded:
            joined = frozenset().union(*(linked.get(n, (n,)) for n in word.all_sets))
            linked |= dict.fromkeys(joined, joined)
    return {w.id: tuple(sorted(linked.get(w.all_sets[0], w.combined_sets))) for w in words}


def _by_commonest(words: list[Word]) -> dict[int, tuple[int, ...]]:
    uses = Counter(n for word in words if not word.excluded for n in word.combined_sets)
    return {word.id: (max(word.combined_sets, key=uses.__getitem__),) for word in words}
