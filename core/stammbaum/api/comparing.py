"""Comparing two languages word by word."""

from __future__ import annotations

from typing import Any

from stammbaum.api.files import Input, Options, read
from stammbaum.methods import METHODS
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model.run import Run


def pair(
    source: Input, first: str, second: str, *, reading: Options = None, **settings: Any
) -> dict[str, Any]:
    """The share alike, its denominator and the words. Settings are those of `distances`."""
    from stammbaum.methods.pair import compare

    chosen = METHODS["default"].checked(settings)
    assert isinstance(chosen, DistanceSettings)
    found = compare(read(source, reading), (first, second), chosen, Run())
    return {
        "summary": found.summary,
        "alike": found.alike,
        "dates": found.dates,
        "compared": len(found.scores),
        "meanings": [
            {
                "concept": meaning.name,
                "words": list(meaning.texts),
                "alike": meaning.alike,
                "verdict": found.verdict(meaning),
            }
            for meaning in found.meanings
        ],
    }
