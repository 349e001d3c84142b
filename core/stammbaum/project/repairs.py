"""Carrying out the repairs that the checks suggest."""

from __future__ import annotations

from collections.abc import Sequence

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.checks import Finding
from stammbaum.project import edits
from stammbaum.project.store import Change

_FIRST_SEGMENTS = "Segments as imported"


def repair(wordlist: Wordlist, findings: Sequence[Finding]) -> edits.Edit:
    """A word that has changed since it was checked is left alone."""
    changes: dict[int, Change] = {}
    # Removals come last, so that they win over another repair of the same word.
    for finding in sorted(findings, key=lambda finding: not finding.repair):
        word = wordlist.words.get(finding.word or 0)
        if word and finding.repair is not None and finding.text in (word.form, word.segments):
            after = _respelled(word, finding.repair) if finding.repair else None
            changes[word.id] = Change("word", word.id, word, after)
    return edits.Edit(f"Repair {counted(len(changes), 'word')}", list(changes.values()))


def _respelled(word: Word, text: str) -> Word:
    if not word.segments:
        corrected: Word = edits.set_form(word, text).changes[0].after
        return corrected
    new = dict(zip(word.segments.split(" "), text.split(" "), strict=True))
    return word._replace(
        segments=" ".join(text.split()),
        alignment=" ".join(new.get(cell, cell) or "-" for cell in word.alignment.split()),
        extra={_FIRST_SEGMENTS: word.segments, **word.extra},
    )
