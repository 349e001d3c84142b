"""Looking for slips in a wordlist."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from typing import Any

from stammbaum.api.files import Input, Options, convert, read
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.phonetics import checks
from stammbaum.project.repairs import repair


def check(
    source: Input, *, repaired: str | PathLike[str] | None = None, reading: Options = None
) -> list[dict[str, Any]]:
    """The findings. If `repaired` names a file, a copy with all suggested repairs is written."""
    data = read(source, reading)
    wordlist = data.wordlist
    if not wordlist:
        raise StammbaumError("There are no words to check here.")
    findings = checks.check(wordlist, Run())
    if repaired:
        words = {**wordlist.words, **{c.id: c.after for c in repair(wordlist, findings).changes}}
        kept = replace(wordlist, words={number: word for number, word in words.items() if word})
        convert(replace(data, wordlist=kept, fingerprints={}, is_project=False), repaired)
    return [
        {
            "kind": found.kind,
            "language": found.language and wordlist.languages[found.language].name,
            "concept": found.concept and wordlist.concepts[found.concept].name,
            "text": found.text,
            "problem": found.problem,
            "repair": found.repair,
        }
        for found in findings
    ]
