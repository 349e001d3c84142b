"""Comparing two people's coding, and finding the judgements that matter most."""

from __future__ import annotations

from dataclasses import replace as replaced
from pathlib import Path
from typing import Any

from stammbaum.api.files import Input, Options, PathLike, convert, read
from stammbaum.api.looking import about_word
from stammbaum.cognacy.colleague import as_layer, sentence
from stammbaum.cognacy.review import Review
from stammbaum.methods import METHODS
from stammbaum.methods.settings import ComparisonSettings
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.project.store import EXTENSION


def reconcile(
    source: Input,
    colleague: Input,
    *,
    out: PathLike | None = None,
    replace: bool = False,
    reading: Options = None,
) -> dict[str, Any]:
    """Agreement and differences. `out` is a project to write, with the other coding as a layer."""
    ours, theirs = read(source, reading), read(colleague, reading)
    with concerning(theirs.files[-1].name if theirs.files else ""):
        result = as_layer(ours.wordlist, theirs.wordlist, theirs.title)
    if out is not None:
        if Path(out).suffix.lower() != EXTENSION:
            raise StammbaumError(f"Only a project ({EXTENSION}) holds two codings.", file=Path(out))
        both = replaced(ours, results=(*ours.results, result), files=ours.files + theirs.files)
        convert(both, out, replace=replace)
    assert isinstance(result.value, Suggestions)
    review, wordlist = Review(result.value), ours.wordlist
    differences = [
        {
            "kind": item.kind,
            "words": [about_word(wordlist, word) for word in item.words],
            "others": [about_word(wordlist, word) for word in item.others],
        }
        for words in wordlist.by_concept().values()
        for item in review.items(words)
    ]
    facts = dict(result.facts)
    return {**facts, "summary": sentence(facts), "differences": differences}


def impact(
    source: Input, *, threads: int | None = None, reading: Options = None, **settings: Any
) -> list[dict[str, Any]]:
    """Doubtful and disputed judgements, by their effect on the neighbor-joining tree."""
    from stammbaum.methods.impact import impacts

    chosen, data, run = METHODS["cognate"].checked(settings), read(source, reading), Run()
    assert isinstance(chosen, ComparisonSettings)
    run.threads = max(threads or run.threads, 1)
    return [
        {
            "source": found.question.source,
            "change": found.question.change,
            "words": [about_word(data.wordlist, word) for word in found.question.words],
            **found.groups._asdict(),
            "shift": found.shift,
        }
        for found in impacts(data, chosen, run)
    ]
