"""What the text of a single cell says."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_YES = {"1", "true", "yes", "y", "x", "+", "wahr", "vrai", "ja", "oui", "sí", "sim", "да"}
_NO = {"", "0", "false", "no", "n", "-", "falsch", "faux", "nein", "non", "não", "нет"}
#: Missing only in capitals, since `na` is a word in many languages.
MISSING_WORDS = {"NA", "N/A", "n/a", "XXX", "xxx", "Ø", "#N/A"}
_NO_LETTER = re.compile(r"[\s?\-–—−‐‑_.*#()\[\]/∅…]+")
_SPREADSHEET_ERROR = re.compile(
    r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!)|\d{4}-\d\d-\d\d( 00:00:00)?"
)
_ONE_CODE = (
    r"(?:-?\d{1,9}(?:\.0|[a-z]|\.\w{1,5})?|[A-Za-z]\d{0,3}|[A-Z]{2}|[A-Z]{1,4}-[A-Z\d]{1,3}|\*)\??"
)
_CODE = re.compile(rf"{_ONE_CODE}(?:\s*[&,;/+| ]\s*{_ONE_CODE})*|<.*")
_CODE_SEPARATOR = re.compile(r"\s*[&,;/|~]\s*|(?<=[\d?])[\s+]+(?=-?\d)|(?<=^\w)\s+(?=\w$)")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "‘": "’", "“": "”", "«": "»"}
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE]\+\d\d?")
_WHOLE = re.compile(r"(-?)0*(\d+?)(?:[.,]0)?")


class Code(NamedTuple):
    label: str
    doubt: bool = False


def is_yes(text: str) -> bool:
    return whole_number(text).casefold() in _YES


def is_no(text: str) -> bool:
    return whole_number(text).casefold() in _NO


@lru_cache(maxsize=4096)
def is_blank(text: str) -> bool:
    """Empty, or one of the usual marks for a missing word."""
    return not text or text in MISSING_WORDS or bool(_NO_LETTER.fullmatch(text))


def is_no_code(label: str) -> bool:
    """Unlike a word, a code can never really be `nan` or `null`."""
    return is_blank(label) or label.casefold() in ("nan", "null", "none")


def is_spoiled(text: str) -> bool:
    """What a spreadsheet leaves after taking a word for a formula, or a code for a date."""
    return bool(_SPREADSHEET_ERROR.fullmatch(text))


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"#?\d+([.\-]\d+)*[a-z]?[.)]?", text))


def is_prose(text: str) -> bool:
    return not is_code(text) and len(re.findall(r"\S\S+", text)) > 2


def likeness(a: str, b: str) -> float:
    """The share of letter pairs that two words have in common."""
    one, other = (set(pairwise(f"^{word}")) for word in (a, b))
    return len(one & other) / len(one | other)


def whole_number(text: str) -> str:
    """`1.0` and `01` as `1`; other text as it is."""
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    found = _WHOLE.fullmatch(text)
    return found[1] + found[2] if found else text


@lru_cache(maxsize=65536)
def parse_codes(text: str) -> tuple[Code, ...]:
    """`1 & 2?` is the codes 1 and 2, the second doubtful."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    whole = (
        text.startswith("<")
        or text in MISSING_WORDS
        or ":" in text
        or bool(_EXPONENT.fullmatch(text))
    )
    codes = []
    for part in [text] if whole else _CODE_SEPARATOR.split(text):
        label = part.strip("?") if part.strip("?()") else part
        if label:
            codes.append(Code(whole_number(label.strip()), label != part))
    return tuple(codes)


def split_synonyms(text: str, marks: Collection[str]) -> list[str]:
    """Split at `marks`, but not inside brackets, quotation marks or /phonemic slashes/."""
    if not any(mark in text for mark in marks):
        return [text] if text else []
    parts, start, closing = [], 0, ""
    for place, sign in enumerate(text):
        if closing:
            closing = "" if sign == closing else closing
        elif sign in _BRACKETS and _BRACKETS[sign] in text[place + 1 :]:
            closing = _BRACKETS[sign]
        elif sign == "/" and not text[start:place].strip() and "/" in text[place + 1 :]:
            closing = "/"
        elif sign in marks:
            parts.append(text[start:place])
            start = place + 1
    return [form for part in [*parts, text[start:]] if not is_blank(form := part.strip())] or [text]
