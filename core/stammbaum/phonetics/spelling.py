"""Rules that turn a language's spelling into sounds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from stammbaum.model.errors import StammbaumError
from stammbaum.model.language_facts import SPELLING
from stammbaum.model.wordlist import Language
from stammbaum.phonetics.search import Context, Query, padded
from stammbaum.phonetics.segments import cut, without_remarks

_ARROW = re.compile(r"\s*(?:-?>|→|=|\t)\s*")
_NOTHING = ("0", "∅", "NULL")
_PROFILE_HEADING = re.compile(r"graphemes?\b", re.IGNORECASE)


def _letters(text: str) -> list[str]:
    return regex.findall(r"\X", unicodedata.normalize("NFC", text.lower()))


@lru_cache(maxsize=256)
def transcriber(text: str) -> Callable[[str], str]:
    """A rule on each line, such as `c > tʃ / _[e i]`.

    A word is read once from the left. The longest spelling wins, and then a rule with a context.
    """
    rules = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or _PROFILE_HEADING.match(line):
            continue
        try:
            rules.append(_rule(line.strip(" ")))
        except StammbaumError as error:
            raise StammbaumError(error.cause, place=f"Line {number}") from error
    rules.sort(key=lambda rule: (-len(rule[0].target), not (rule[0].before or rule[0].after)))

    def spoken(word: str) -> str:
        row, start, sounds = padded(_letters(word)), 1, ""
        while start < len(row) - 1:
            context, new = next((r for r in rules if r[0].holds(row, start)), (None, row[start]))
            sounds += new
            start += len(context.target) if context else 1
        return " ".join(sound for piece in sounds.split() for sound in cut(piece))

    def transcribed(form: str) -> str:
        words = (spoken(word) for word in without_remarks(form).split())
        return unicodedata.normalize("NFC", " _ ".join(filter(None, words)))

    return transcribed


def _rule(line: str) -> tuple[Context, str]:
    spelling, *rest = _ARROW.split(line)
    if not rest or not spelling:
        raise StammbaumError("A rule looks like sch > ʃ, or c > tʃ / _[e i].")
    sounds, slash, around = rest[0].partition("/")
    # Orthography profiles mark the edges of a word as regular expressions do.
    spelling = re.sub(r"^\^|\$$", "#", spelling.lower() if spelling[0] != "[" else spelling)
    context = Context.parsed(spelling + slash + around, Query(""), _letters)
    return context, "" if sounds.strip() in _NOTHING else sounds.strip()


def rules_of(language: Language) -> Callable[[str], str] | None:
    try:
        return transcriber(language.extra[SPELLING]) if SPELLING in language.extra else None
    except StammbaumError:
        # A file's own column of that name may hold anything.
        return None
