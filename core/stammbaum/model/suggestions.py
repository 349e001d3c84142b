"""A machine's or a colleague's cognate sets, kept as a layer beside the user's own coding."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from stammbaum.model.arrays import Floats, Ints, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class Suggestions(ReadOnlyArrays):
    """Words are ordered so that, at any threshold, each set is a run of them."""

    languages: tuple[str, ...]
    words: Ints
    #: Which morpheme of its word each entry is; all 0 unless `partial`.
    parts: Ints
    #: The score at which each entry joins the one before it, and the score that is asked for.
    joins: Floats
    threshold: float
    #: Each entry's mean score with the rest of its set, and with the likeliest other set.
    inside: Floats
    outside: Floats
    partial: bool = False
    #: Whether the existing judgements were kept as they were.
    complete: bool = False
    #: Ids of the words that it takes for loans, and of those that it takes for inherited.
    loans: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    inherited: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of_loans(cls, languages: tuple[str, ...], loans: Ints) -> Suggestions:
        """With no opinion on the sets."""
        nothing, no_score = np.empty(0, np.int64), np.empty(0)
        return cls(
            languages, nothing, nothing, no_score, 0.5, no_score, no_score, False, True, loans
        )

    def __repr__(self) -> str:
        return f"<Suggestions: {len(self.words)} entries, {self.labels().max(initial=-1) + 1} sets>"

    def labels(self, threshold: float | None = None) -> Ints:
        """Each entry's set, counting from 0."""
        return np.cumsum(self.joins < (threshold or self.threshold)) - 1
