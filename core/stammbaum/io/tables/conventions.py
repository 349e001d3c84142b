"""What a list's marks and codes mean, judged from how it uses them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from stammbaum.io.tables import own_format
from stammbaum.io.tables.cells import (
    MISSING_WORDS,
    is_blank,
    is_no_code,
    parse_codes,
    split_synonyms,
)
from stammbaum.io.tables.entries import Entry
from stammbaum.io.tables.reading import SENTENCES, Reading, Role
from stammbaum.io.tables.shape import Shape
from stammbaum.io.tables.vocabulary import plain
from stammbaum.model.errors import Ambiguous

#: ASJP puts this before a borrowed word.
LOAN_PREFIX = "%"
_SYNONYM_MARKS = (";", ",", "/", "~")
_MISSING_PHRASE = re.compile(
    r"[(\[]?(no (data|entry|word|form|response|term)|not (attested|available|found|known|elicited)"
    r"|unattested|n\. ?[ad]\.|n/[ad]|k\. ?a\.)[)\]]?|[(\[](none|missing|unknown)[)\]]|0",
    re.IGNORECASE,
)
#: These could be a word, but not for several meanings.
_MISSING_IF_REPEATED = {"x", "xx", "none", "null", "missing", "unknown", "fehlt"}
_GLOBAL_HEADINGS = {"cogid", "cognatesetid"}


def settle(entries: Sequence[Entry], shapes: Sequence[Shape], reading: Reading) -> Reading:
    """`reading` with every convention filled in."""
    if all(map(own_format.is_ours, shapes)):
        reading = Reading.checked(own_format.CONVENTIONS | reading.plain())
    found: dict[str, Any] = {}
    if reading.missing_marks is None:
        found["missing_marks"] = _missing_marks(entries)
    if reading.synonym_marks is None:
        found["synonym_marks"] = _synonym_marks(entries, shapes)
    missing = set(found.get("missing_marks", reading.missing_marks) or ())
    words = [entry for entry in entries if entry.code and entry.text and entry.text not in missing]
    labels = Counter(code.label for entry in words for code in parse_codes(entry.code))
    loans = _loan_marks(labels) if reading.loan_marks is None else reading.loan_marks
    if reading.loan_marks is None and any(
        re.search(r"(^|, ?)%\w", e.text) for e in entries if "%" in e.text
    ):
        loans += (LOAN_PREFIX,)
    uncoded = tuple(label for label in labels if is_no_code(label) and label not in loans)
    spread: dict[str, set[int]] = defaultdict(set)
    for entry in words:
        for label, _ in parse_codes(entry.code):
            if not (is_no_code(label) or is_loan(label) or label in loans):
                spread[label].add(entry.concept)
    scope = reading.scope or _scope(spread, shapes[0], reading)
    if scope == "global" and reading.scope is None:
        uncoded += _placeholders(spread)
    found |= {"loan_marks": loans, "scope": scope}
    found["zero"] = reading.zero or (_zero(spread) if scope == "concept" else "uncoded")
    found["uncoded_marks"] = uncoded if reading.uncoded_marks is None else reading.uncoded_marks
    found["across_files"] = reading.across_files or _across_files(words)
    return reading.model_copy(update=found)


def is_loan(label: str) -> bool:
    return label[:1] == "<" or (label[:1] == "-" and label[1:2].isdigit())


def _missing_marks(entries: Sequence[Entry]) -> tuple[str, ...]:
    texts = Counter(entry.text for entry in entries if entry.text)
    # Where words are written in capitals, or come with sounds or a code, NA is a word.
    capitals = sum(text.isupper() and text not in MISSING_WORDS for text in texts) > 0.2 * len(
        texts
    )
    spoken = {
        entry.text
        for entry in entries
        if entry.text in MISSING_WORDS and not is_blank(entry.cells.get("segments", ""))
    }
    words = spoken | ({"NA"} if capitals else set())
    stand_ins: dict[str, set[int]] = defaultdict(set)
    suspects = {text for text in texts if text.casefold() in _MISSING_IF_REPEATED}
    for entry in entries if suspects else ():
        if entry.text in suspects and is_no_code(entry.code) and "segments" not in entry.cells:
            stand_ins[entry.text].add(entry.concept)
    return tuple(
        text
        for text in texts
        if (is_blank(text) and text not in words)
        or _MISSING_PHRASE.fullmatch(text)
        or len(stand_ins.get(text, ())) > 1
    )


def _synonym_marks(entries: Sequence[Entry], shapes: Sequence[Shape]) -> tuple[str, ...]:
    if any(Role.ID in shape.columns and shape.layout == "long" for shape in shapes):
        return ()
    texts = {e.text for e in entries if "segments" not in e.cells and not is_blank(e.text)}
    marks = []
    for mark in _SYNONYM_MARKS:
        holding = [text for text in texts if mark in text and len(split_synonyms(text, mark)) > 1]
        # In ASJP code ~ modifies the sounds before it, and then it often ends a word.
        modifies = (
            mark == "~" and all(map(str.isascii, texts)) and not any(" ~ " in t for t in holding)
        )
        if holding and not modifies:
            marks.append(mark)
    return tuple(marks)


def _loan_marks(labels: Counter[str]) -> tuple[str, ...]:
    """Asterisks, and letters among codes that are otherwise numbers."""
    numeric = sum(count for label, count in labels.items() if label.lstrip("-")[:1].isdigit())
    lettered = numeric > 0.6 * labels.total()
    return tuple(
        label
        for label in sorted(labels)
        if label == "*"
        or label.casefold() in ("loan", "loanword", "borrowed", "borrowing")
        or (lettered and label[0].isalpha() and not is_no_code(label) and label != "unrelated")
    )


def _scope(spread: dict[str, set[int]], shape: Shape, reading: Reading) -> str:
    concepts = len(set().union(*spread.values()))
    others = sorted((len(found) for label, found in spread.items() if label != "0"), reverse=True)
    if shape.layout != "long":
        unique = len(others) > max(concepts, 20) and len(others) > 0.9 * sum(others)
        return "global" if unique else "concept"
    headings = shape.sheet.rows[shape.rows.index(Role.HEADER)] if Role.HEADER in shape.rows else []
    named_global = any(
        plain(heading) in _GLOBAL_HEADINGS
        for heading, role in zip(headings, shape.columns, strict=False)
        if role is Role.CODE
    )
    coded = len(set().union(*(found for label, found in spread.items() if label != "0")))
    if coded < 2:
        if named_global or "0" not in spread or reading.zero or not others:
            return "global"
        raise Ambiguous("What does the code 0 mean here?", "zero", SENTENCES["zero"])
    # One code may be everywhere in a global numbering too, as a stand-in for no code at all.
    rest = others[1:]
    mostly_unique = len(rest) >= max(coded / 2, 15) and len(rest) > 0.5 * sum(rest)
    return "concept" if others[0] > max(1, coded / 3) and not mostly_unique else "global"


def _zero(spread: dict[str, set[int]]) -> str:
    """Counting from 0 puts it beside other codes; unfinished work has it alone in a concept."""
    zero = spread.get("0", set())
    coded = set().union(*(found for label, found in spread.items() if label != "0"))
    beside = len(zero & coded)
    return "uncoded" if beside < min(len(zero - coded), len(coded) / 3) else "class"


def _placeholders(spread: dict[str, set[int]]) -> tuple[str, ...]:
    """No cognate set spans most of a wordlist's meanings."""
    concepts = len(set().union(*spread.values()))
    return tuple(
        label
        for label, found in spread.items()
        if label != "0" and len(found) > max(20, concepts / 2)
    )


def _across_files(words: Sequence[Entry]) -> str:
    languages: dict[str, set[int]] = defaultdict(set)
    files: dict[tuple[int, str], set[str]] = defaultdict(set)
    if len({entry.sheet.file for entry in words}) > 1:
        for entry in words:
            languages[entry.sheet.file].add(entry.language)
            files[entry.concept, entry.code].add(entry.sheet.file)
    # Codes in a file with a single language can only be meant for comparison with the others.
    if sum(len(found) > 1 for found in languages.values()) > 1 and any(
        len(f) > 1 for f in files.values()
    ):
        raise Ambiguous(
            "Several files use the same codes.", "across_files", SENTENCES["across_files"]
        )
    return "shared"
