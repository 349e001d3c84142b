"""Using and scoring detected cognates."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from stammbaum.api.files import Input, Options, read
from stammbaum.cognacy.layers import agreement
from stammbaum.methods.layers import with_result
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.result import Result
from stammbaum.model.suggestions import Suggestions


def coded(source: Input, result: Result, reading: Options = None) -> Dataset:
    """The wordlist with the sets of a result of `cognates` filled in."""
    if not isinstance(result.value, Suggestions):
        raise StammbaumError("This result holds no cognates.")
    return replace(with_result(read(source, reading), result), results=(), is_project=False)


def score(
    gold: Input, predicted: Input, *, partial: bool | None = None, reading: Options = None
) -> dict[str, Any]:
    """B-cubed precision, recall and F, overall and per concept.

    Morphemes are scored if both lists have them and either lacks whole-word sets, or if `partial`.
    """
    truth, guess = read(gold, reading), read(predicted, reading)
    lists = truth.wordlist, guess.wordlist
    if partial is None:
        partial = all(w.morpheme_sets() for w in lists) and not all(
            w.whole_word_sets() for w in lists
        )
    with concerning(truth.files[-1].name if truth.files else ""):
        found = agreement(*lists, partial=partial)
    by_concept = {name: value._asdict() for name, value in found.by_concept.items()}
    return {
        **found.overall._asdict(),
        "partial": partial,
        "scored": found.items,
        "unmatched": found.unmatched,
        "concepts": by_concept,
    }
