"""Wide tables in which a language has several headed columns, such as spelling, IPA and code."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.vocabulary import heading_rank, heading_role
from stammbaum.model.wordlist import name_key

#: What a wide table can say about a word, besides its form.
OF_WORD = (
    Role.CODE,
    Role.ORIGINAL,
    Role.SEGMENTS,
    Role.COMMENT,
    Role.LOAN,
    Role.DOUBT,
    Role.ALIGNMENT,
)
_GAP = re.compile(r"[\s_:,(\[-]+")


class Field(NamedTuple):
    language: str
    role: Role
    rank: int


def fields_of(names: Mapping[int, str], headings: Mapping[int, str]) -> dict[int, Field]:
    """The strips headed like `German IPA`, or `IPA` below `German`."""
    found: dict[int, Field] = {}
    language = ""
    for strip, name in names.items():
        language = name or language
        heading = headings.get(strip, "")
        for owner, label in [(language, heading)] if heading else _halves(name):
            role = heading_role(label)
            if owner and role and (role is Role.FORM or role in OF_WORD):
                found[strip] = Field(owner, role, heading_rank(label))
                break
    owners = defaultdict(set)
    for field in found.values():
        owners[field.role].add(field.language)
    # One name that happens to end in `Word` makes no pattern.
    return {strip: field for strip, field in found.items() if len(owners[field.role]) > 1}


def _halves(name: str) -> list[tuple[str, str]]:
    if heading_role(name):
        return []
    cuts = [(name[: gap.start()], name[gap.end() :]) for gap in _GAP.finditer(name)]
    return cuts + [
        (right if "(" in right else right.rstrip(")]"), left) for left, right in reversed(cuts)
    ]


def roles_of(fields: Mapping[int, Field]) -> dict[int, Role]:
    """Of a language's transcriptions the phonetic one is its form; another is kept beside it."""
    roles = {strip: field.role for strip, field in fields.items()}
    forms = defaultdict(list)
    for strip, field in fields.items():
        if field.role is Role.FORM:
            forms[name_key(field.language)].append(strip)
    for strips in forms.values():
        best = min(fields[strip].rank for strip in strips)
        others = [strip for strip in strips if fields[strip].rank > best]
        roles |= dict.fromkeys(others, Role.EXTRA) | dict.fromkeys(others[:1], Role.ORIGINAL)
    return roles
