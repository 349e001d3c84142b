"""What a dataset holds and how it was read."""

from __future__ import annotations

from collections import Counter
from typing import Any

from stammbaum.api.files import Input, Options, read
from stammbaum.methods.recipes import command_line
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import IMPORTED
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.model.wordlist import Status


def info(source: Input, reading: Options = None) -> dict[str, Any]:
    """Counts, the conventions that were applied, what was skipped, and any stored results."""
    data = read(source, reading)
    facts: dict[str, Any] = {"title": data.title, **counts(data)}
    facts["formats"] = list(dict.fromkeys(origin.format for origin in data.origins))
    facts["notes"] = [note for origin in data.origins for note in origin.notes]
    facts["skipped"] = [cell._asdict() for origin in data.origins for cell in origin.skipped]
    facts["reading"] = next((o.reading for o in reversed(data.origins) if o.reading), None)
    facts["results"] = [
        {
            "title": result.title,
            "method": result.method,
            "settings": result.settings,
            "seed": result.seed,
            "summary": result.summary,
            "command": command_line(data, result),
            "out_of_date": not data.is_current(result),
        }
        for result in data.results
    ]
    return facts


def counts(data: Dataset) -> dict[str, int]:
    wordlist = data.wordlist
    values = [result.value for result in data.results if result.method == IMPORTED]
    named = wordlist or data.characters or data.distances or (values[0] if values else wordlist)
    found = {"languages": len(named.languages)}
    if named is wordlist:
        words = wordlist.words.values()
        statuses = Counter(word.status for word in words)
        whole, partial = len(wordlist.whole_word_sets()), len(wordlist.morpheme_sets())
        filled = len({(word.language, word.concept) for word in words})
        found |= {
            "concepts": len(wordlist.concepts),
            "cells": len(words) - sum(word.split_off for word in words),
            "words": len(words),
            "cognate_sets": whole or partial,
            "partial_sets": partial,
            **{status.value: statuses[status] for status in Status},
            "unknown": len(wordlist.languages) * len(wordlist.concepts) - filled,
        }
    if data.characters:
        found["characters"] = len(data.characters.characters)
    for value in values:
        if isinstance(value, SplitSystem):
            found["splits"] = len(value.weights)
        elif isinstance(value, Tree | TreeSample):
            found["trees"] = found.get("trees", 0) + (
                1 if isinstance(value, Tree) else len(value.trees)
            )
    return found
