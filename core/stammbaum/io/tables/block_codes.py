"""Where a block of a wide table keeps its cognate codes."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from stammbaum.io.tables.block import Block, coded_share
from stammbaum.io.tables.cells import is_blank
from stammbaum.io.tables.reading import SENTENCES, Codes, Role
from stammbaum.io.tables.vocabulary import (
    heading_role,
)
from stammbaum.model.errors import Ambiguous

GLUED = re.compile(r"(.*[^\d\s])\s?(\d{1,3})")


def find_codes(block: Block) -> Codes:
    wanted, forms = block.wanted, block.where(Role.FORM)
    beside = [s for s in forms[1:] if s not in block.fixed_strips and _holds_codes(block, s)]
    for strip in beside:
        if strip - 1 not in beside or block.strips[strip - 1] is Role.FORM:
            block.strips[strip] = Role.CODE
    for strip in block.where(Role.FORM):
        if not block.names[strip] and not block.headings[strip] and strip not in block.fixed_strips:
            block.strips[strip] = Role.SKIP
    forms = block.where(Role.FORM)
    codes = block.where(Role.CODE)
    before = forms[0] - 1
    if (
        len(codes) == len(forms) - 1 > 1
        and codes[-1] < forms[-1]
        and before not in block.fixed_strips
        and block.strips[before] is Role.EXTRA
        and block.names[before] == block.names[codes[0]]
    ):
        block.strips[before] = Role.CODE
    below = _code_lines(block, forms)
    if wanted == "next-row" or (not wanted and len(below) > block.lines.count(Role.DATA) / 6):
        for n in below:
            block.lines[n] = Role.CODE
    if wanted:
        return wanted
    if Role.CODE in block.lines:
        return "next-row"
    if Role.LETTERS in block.strips:
        return "letters"
    if any(strip in block.fields or strip - 1 in (forms[:-1] or forms) for strip in codes):
        return "next-column"
    if found := _set_per_row(block, forms):
        return found
    for strip in codes:
        block.strips[strip] = Role.EXTRA
    return _glued(block, forms) or "none"


def _holds_codes(block: Block, strip: int) -> bool:
    name, before = block.names[strip], block.names[strip - 1]
    body = block.body(strip)
    unnamed = not name or name == before or heading_role(name) in (Role.CODE, Role.NUMBER)
    marked = (
        bool(before)
        and name.startswith(before)
        and heading_role(name.removeprefix(before).strip())
        in (
            Role.CODE,
            Role.NUMBER,
        )
    )
    if block.strips[strip - 1] is Role.EXTRA or heading_role(block.headings[strip]) is Role.FORM:
        return False
    if marked or heading_role(name) is Role.CODE or (unnamed and block.wanted == "next-column"):
        return True
    if unnamed:
        return coded_share(body) > 0.5 or all(map(is_blank, body))
    return coded_share(body) > 0.9 and any(cell[:1].isdigit() for cell in body)


def _code_lines(block: Block, forms: list[int]) -> list[int]:
    labels = block.where(Role.CONCEPT)
    found: list[int] = []
    for above, n in pairwise(n for n, role in enumerate(block.lines) if role is Role.DATA):
        line = block.cells[n]
        unnamed = all(
            line[s] in ("", block.cells[above][s])
            or heading_role(line[s]) in (Role.CODE, Role.NUMBER)
            or heading_role(line[s].removeprefix(block.cells[above][s]).strip())
            in (Role.CODE, Role.NUMBER)
            for s in labels
        )
        cells = [line[strip] for strip in forms]
        coded = coded_share(cells) > 0.5 or all(map(is_blank, cells))
        if unnamed and coded and found[-1:] != [above] and n not in block.fixed_lines:
            found.append(n)
    return found


def _set_per_row(block: Block, forms: list[int]) -> Codes | None:
    glosses = block.body((block.where(Role.CONCEPT) or block.where(Role.NUMBER))[0])
    rows = list(zip(*map(block.body, forms), strict=True))
    shares = [sum(not is_blank(cell) for cell in row) / len(row) for row in rows]
    repeats = [n for n in range(1, len(rows)) if shares[n] and glosses[n] in ("", glosses[n - 1])]
    # With one full line per concept, a number beside it does not make all its words cognate.
    thin = len(set(glosses)) < 0.95 * len(glosses) or sum(shares) < 0.7 * len(shares)
    if (Role.CODE in block.strips and thin) or (Role.ROOT in block.strips and repeats):
        return "set-per-row"
    # A synonym stands below another word, whereas a new set fills the gaps above it.
    under = [
        is_blank(above)
        for n in repeats
        for above, cell in zip(rows[n - 1], rows[n], strict=True)
        if not is_blank(cell)
    ]
    if len(repeats) > len(rows) / 10 and sum(under) > len(under) / 2:
        answers = {
            "set-per-row": SENTENCES["codes"]["set-per-row"],
            "none": "The lines only hold synonyms",
        }
        raise Ambiguous(
            "Concepts run over several lines. Is each line a cognate set?", "codes", answers
        )
    return None


def _glued(block: Block, forms: list[int]) -> Codes | None:
    codes: dict[int, set[int]] = defaultdict(set)
    words = inner = ending = 0
    for strip in forms:
        for line, cell in enumerate(block.body(strip)[:300]):
            for word in () if is_blank(cell) else re.split(r"\s*[,;/~]\s*", cell):
                words += 1
                if found := GLUED.fullmatch(word):
                    ending += 1
                    inner += any(map(str.isdigit, found[1]))
                    codes[line].add(int(found[2]))
    if ending <= 0.7 * words or inner > 0.02 * words:
        return None
    # Codes count up from the start in every concept, and tones do not.
    counting = sum(min(c) <= 1 and max(c) - min(c) < len(c) for c in codes.values()) / len(codes)
    if 0.5 < counting < 0.9:
        answers = {"glued": SENTENCES["codes"]["glued"], "none": "They are tones"}
        raise Ambiguous("Words end in digits. Are these cognate codes?", "codes", answers)
    return "glued" if counting >= 0.9 else None
