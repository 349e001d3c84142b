"""Whether a column of a long table holds cognate codes, whatever its heading."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from statistics import fmean

from stammbaum.io.tables.cells import is_blank, likeness

_LEAD = 0.12


def groups_like_words(rows: Iterable[tuple[str, str, str]]) -> bool:
    """Given concept, form and value: are a concept's words clearly more alike within a value?"""
    concepts = defaultdict(list)
    for concept, form, value in rows:
        if not is_blank(form) and not is_blank(value):
            concepts[concept].append((form, value))
    leads = []
    for words in list(concepts.values())[:200]:
        scores: tuple[list[float], list[float]] = ([], [])
        for (a, one), (b, other) in combinations(words[:12], 2):
            scores[one == other].append(likeness(a, b))
        if all(scores):
            leads.append(fmean(scores[True]) - fmean(scores[False]))
    return len(leads) >= 5 and fmean(leads) > _LEAD
