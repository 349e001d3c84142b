"""Carrying out the repairs that the checks suggest."""

from __future__ import annotations

from collections.abc import Sequence

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.checks import Finding
from stammbaum.project import edits
from stammbaum.project.respelling import with_segments
from stammbaum.project.store import Change, Edit


def repair(wordlist: Wordlist, findings: Sequence[Finding]) -> Edit:
    """A word that has changed since it was checked is left alone."""
    changes: dict[int, Change] = {}
    # Removals come last, so that they win over another repair of the same word.
    for finding in sorted(findings, key=lambda finding: not finding.repair):
        word = wordlist.words.get(finding.word or 0)
        if word and finding.repair is not None and finding.text in (word.form, word.segments):
            after = _respelled(word, finding.repair) if finding.repair else None
            changes[word.id] = Change("word", word.id, word, after)
    return Edit(f"Repair {counted(len(changes), 'word')}", list(changes.values()))


def _respelled(word: Word, text: str) -> Word:
    return with_segments(word, text) if word.segments else edits.respelled(word, text)
