"""Cutting transcribed words into sounds."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from stammbaum.model.wordlist import Word

_TONE = r"[⁰¹²³⁴⁵⁶⁷⁸⁹˥˦˧˨˩\d]"
_LETTER = r"[\p{L}\p{Co}--\p{Lm}]"
_MARK = rf"[\p{{M}}\p{{Lm}}\p{{Sk}}:'’--{_TONE}]"
# A run of tones, or a letter with its marks and with any letter that a tie bar joins to it.
_SOUND = regex.compile(
    rf"{_TONE}+|\p{{Lm}}*{_LETTER}(?:[\u035c\u0361]{_LETTER}|{_MARK})*|[^\s\p{{P}}+=~<>|]",
    regex.VERSION1,
)
_REMARK = regex.compile(r"\s+(\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})")
_SILENT = str.maketrans({"ˈ": None, "ˌ": None, "g": "ɡ"})
BOUNDARIES = frozenset("+_◦#-=")


def cut(form: str) -> list[str]:
    """The sounds or letters of a form, without stress, punctuation and bracketed remarks."""
    return _SOUND.findall(_REMARK.sub("", form).replace("ˈ", "").replace("ˌ", ""))


def tokens(word: Word) -> list[str]:
    """The word's own segments, boundaries included, or else its transcription or form cut up."""
    text = word.transcription
    is_segmented = word.segments or text == word.extra.get("Phonemic_Segments")
    return text.split() if is_segmented else cut(text) or cut(word.form)


@lru_cache(maxsize=65536)
def _canonical(token: str) -> str:
    # In `x/y`, x is what the source wrote and y is what to analyse.
    sound = unicodedata.normalize("NFD", token.rpartition("/")[2]).translate(_SILENT)
    return "" if sound in BOUNDARIES else sound


def sounds(word: Word, *, keep_case: bool = True) -> list[str]:
    """What is compared: equal sounds are equal strings, however they were typed."""
    found = tokens(word) if keep_case else (token.lower() for token in tokens(word))
    return [sound for token in found if (sound := _canonical(token))]


def case_is_distinctive(forms: Iterable[str]) -> bool:
    """Whether capitals are sounds of their own, as in ASJP code, and not just spelling."""
    mixed = [
        form[1:] != form[1:].lower() and not form.isupper() for form in forms if " " not in form
    ]
    return sum(mixed) > 0.02 * len(mixed)


def searchable(text: str) -> str:
    """Composed and decomposed letters alike, in either case."""
    return unicodedata.normalize("NFC", text).casefold()
