"""From entries to words and cognate sets, under a settled reading."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from stammbaum.io.builder import described
from stammbaum.io.tables import own_format
from stammbaum.io.tables.block_codes import GLUED
from stammbaum.io.tables.cells import (
    Code,
    is_blank,
    is_no,
    is_spoiled,
    is_yes,
    parse_codes,
    split_synonyms,
    whole_number,
)
from stammbaum.io.tables.conventions import LOAN_PREFIX, is_loan
from stammbaum.io.tables.entries import Entry, Harvest
from stammbaum.io.tables.reading import Reading
from stammbaum.model.dataset import Skipped
from stammbaum.model.errors import listing
from stammbaum.model.run import Run
from stammbaum.model.wordlist import NO_EXTRA, tidy
from stammbaum.phonetics.segments import tokens

_SPELLING = re.compile(r"(.*\S)\s*\{([^{}]*)\}")
#: Each flag, with what people write in its column to say that it does not apply.
_FLAGS = {
    "loan": r"inherited|native|erbwort|(\d\. )?(no|not|very little) .*",
    "doubt": r"certain|sure|secure|clear|sicher|no doubt",
    "excluded": r"included?|keep",
    "machine": r"hand|human|manual",
}


def _denials(entries: Sequence[Entry], flag: str) -> set[str]:
    """In a column that is filled throughout, the usual value is the unmarked one."""
    values = Counter(entry.cells[flag] for entry in entries if flag in entry.cells)
    return {
        value
        for value, count in values.items()
        if re.fullmatch(_FLAGS[flag], value, re.IGNORECASE)
        or is_blank(value.replace("?", "!"))
        or (
            values.total() > 0.9 * len(entries) > 9
            and count > len(entries) / 2
            and not is_yes(value)
        )
    }


def unglued(entry: Entry) -> Entry:
    """Move the codes at the ends of a cell's words to where codes belong."""
    found = [GLUED.fullmatch(word) for word in split_synonyms(entry.text, ",;/~")]
    if not any(found):
        return entry
    words = split_synonyms(entry.text, ",;/~")
    return entry._replace(
        text="; ".join(m[1] if m else word for m, word in zip(found, words, strict=True)),
        code="; ".join(m[2] if m else "?" for m in found),
        cells={**entry.cells, "original": entry.text},
    )


class WordMaker:
    def __init__(self, harvest: Harvest, reading: Reading) -> None:
        self.harvest, self.builder, self.reading = harvest, harvest.builder, reading
        self.missing = {"", *(reading.missing_marks or ())}
        self.loans = set(reading.loan_marks or ())
        self.uncoded = {*(reading.uncoded_marks or ()), *("0" if reading.zero == "uncoded" else "")}
        self._denials = {flag: _denials(harvest.entries, flag) for flag in _FLAGS}
        self._links: list[tuple[int, str, str]] = []
        # Starling gives a word's spelling in braces after it.
        sheets = {entry.sheet for entry in harvest.entries}
        self._starling = {
            s for s in sheets if ["Number", "Word"] in (row[:2] for row in s.rows[:9])
        }
        codes = Counter(entry.code for entry in harvest.entries if entry.code.isalpha())
        lower = sum(count for code, count in codes.items() if code.islower())
        # A few capitals among small letters are slips; many are classes of their own.
        self._folds_case = 0 < min(lower, codes.total() - lower) <= max(1, 0.02 * codes.total())

    def make(self, run: Run) -> None:
        entries = self.harvest.entries
        if self.reading.scope == "global":
            self.builder.reserve_sets(
                (self._identity(entry, label), label)
                for entry in entries
                for label, _ in parse_codes(entry.code)
                if label not in self.uncoded and label not in self.loans
            )
        parts = (
            (entry, label) for entry in entries for label in entry.cells.get("parts", "").split()
        )
        self.builder.reserve_sets(
            (self._identity(entry, label, part=True), label) for entry, label in parts
        )
        for entry in run.each("Making words", entries):
            self._add(entry)
        self._link_sets()
        keys = Counter(word.key for word in self.builder.words.values() if word.key)
        if repeated := [key for key, count in keys.items() if count > 1]:
            self.harvest.notes.append(
                f"Some IDs are used twice, and all their words are kept: {listing(repeated)}."
            )

    def _identity(self, entry: Entry, label: str, *, part: bool = False) -> Hashable:
        file = entry.sheet.file if self.reading.across_files == "separate" else None
        concept = entry.concept if self.reading.scope == "concept" and not part else None
        return file, concept, part, label.casefold() if self._folds_case else label

    def _add(self, entry: Entry) -> None:
        if entry.text in self.missing:
            if not entry.text and any(entry.cells.get(role) for role in ("comment", "root")):
                self.harvest.skip(entry.sheet, entry.row, None, "it has no word")
            elif not entry.text and not is_blank(entry.code) and entry.code[0] not in "-0":
                where = entry.sheet.place(entry.row, entry.column)
                self.harvest.skipped.append(Skipped(where, entry.code, "a code without a word"))
            return
        if is_spoiled(entry.text):
            self.harvest.skip(
                entry.sheet,
                entry.row,
                entry.column,
                "the spreadsheet took it for a formula or date",
            )
            return
        codes = () if is_spoiled(entry.code) else parse_codes(entry.code)
        if is_spoiled(entry.code):
            self.harvest.skip(
                entry.sheet,
                entry.row,
                entry.column,
                f"its code became {entry.code}, so it is uncoded",
            )
        forms = self._forms(entry, len(codes))
        paired = len(forms) == len(codes)
        for place, form in enumerate(forms):
            self._word(entry, form, codes[place : place + 1] if paired else codes, place > 0)

    def _forms(self, entry: Entry, codes: int) -> list[str]:
        marks = () if "segments" in entry.cells else self.reading.synonym_marks or ()
        forms = split_synonyms(entry.text, marks)
        if 1 < codes < len(forms):
            # In `a ~ b, c` with two codes, the comma separates words and the tilde variants.
            coarser = (split_synonyms(entry.text, mark) for mark in marks)
            return next((found for found in coarser if len(found) == codes), forms)
        return forms

    def _word(self, entry: Entry, form: str, codes: Sequence[Code], split_off: bool) -> None:
        cells, extra = entry.cells, dict(entry.extra) if entry.extra else {}
        about_sets, automatic, more_sets = own_format.take_own(extra) if extra else ({}, False, "")
        fields = self._coding(entry, (*codes, *parse_codes(more_sets)), extra)
        if LOAN_PREFIX in self.loans and form.startswith(LOAN_PREFIX):
            fields["loan"], form = True, form[1:]
        if entry.sheet in self._starling and (spelled := _SPELLING.fullmatch(form)):
            form, extra["Spelling"] = spelled.groups()
        for role, cell in cells.items():
            if role in ("segments", "alignment"):
                fields[role] = tidy(cell)
            elif role == "id":
                fields["key"] = cell if "status" in cells else whole_number(cell)
            elif role == "comment":
                fields[role] = cell
            elif role in _FLAGS and not is_no(cell):
                if cell not in self._denials[role]:
                    fields[role] = True
                extra |= {} if is_yes(cell) else {role.title(): cell}
        original = cells.get("original", entry.text)
        word = self.builder.word(
            entry.language,
            entry.concept,
            form,
            original="" if original == tidy(form) else original,
            split_off=split_off,
            extra=extra or NO_EXTRA,
            **fields,
        )
        if automatic and word.segments == " ".join(tokens(word._replace(segments=""))):
            self.builder.words[word.id] = word = word._replace(segments="")
        if root := cells.get("root"):
            known = self.builder.sets[word.all_sets[0]].root if word.all_sets else None
            if known == "":
                about_sets["#root"] = root
            elif known != root:
                self.builder.words[word.id] = word._replace(extra={**word.extra, "Root": root})
        if about_sets:
            abouts = [about_sets, *own_format.other_sets(about_sets.pop("#others", ""))]
            for number, about in zip(own_format.described_sets(word), abouts, strict=False):
                self._describe(number, about)

    def _coding(self, entry: Entry, codes: Sequence[Code], extra: dict[str, str]) -> dict[str, Any]:
        status = entry.cells.get("status", "").casefold()
        fields: dict[str, Any] = {"loan": True} if status == "borrowed" else {}
        sets: tuple[int, ...] = ()
        for label, doubt in codes:
            if label in self.loans or is_loan(label):
                fields["loan"], extra["Loan mark"] = True, entry.code
            elif label.casefold() == "unrelated":
                status = "unrelated"
            elif label not in self.uncoded:
                number = self.builder.cognate_set(self._identity(entry, label), label)
                sets += () if number in sets else (number,)
                fields["doubt"] = doubt or fields.get("doubt", False)
        if "parts" in entry.cells:
            fields["parts"] = tuple(
                None
                if label == "0" or is_blank(label) or is_loan(label)
                else self.builder.cognate_set(self._identity(entry, label, part=True), label)
                for label in entry.cells["parts"].split()
            )
        fields["sets"], fields["unrelated"] = sets, status == "unrelated" and not sets
        return fields

    def _describe(self, number: int, about: dict[str, str]) -> None:
        fields = {name: about.pop(f"#{name}", "") for name in ("root", "donor", "note")}
        key = about.pop("#id", "")
        for kind in ("related", "possibly_related"):
            self._links += [(number, kind, label) for label in about.pop(f"#{kind}", "").split()]
        row = described(self.builder.sets[number], fields, about)
        self.builder.sets[number] = row._replace(key=key or row.key)

    def _link_sets(self) -> None:
        sets = self.builder.sets
        for number, kind, label in self._links:
            if label.isdecimal() and int(label) in sets:
                links: dict[str, Any] = {kind: (*getattr(sets[number], kind), int(label))}
                sets[number] = sets[number]._replace(**links)
