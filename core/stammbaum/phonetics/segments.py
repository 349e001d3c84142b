"""Cutting transcribed words into sounds."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from stammbaum.model.wordlist import Word, Wordlist

_TONE = r"[⁰¹²³⁴⁵⁶⁷⁸⁹˥˦˧˨˩\d]"
_LETTER = r"[\p{L}\p{Co}--\p{Lm}]"
_MARK = rf"[\p{{M}}\p{{Lm}}\p{{Sk}}:'’--{_TONE}]"
# A run of tones, or an affricate or letter with its marks and whatever a tie bar joins to it.
_SOUND = regex.compile(
    rf"{_TONE}+|\p{{Lm}}*(?:t[sʃɕʂ]|d[zʒʑʐ]|{_LETTER})"
    rf"(?:[\u035c\u0361]{_LETTER}|{_MARK})*|[^\s\p{{P}}+=~<>|]",
    regex.VERSION1,
)
_REMARK = regex.compile(r"\s+(\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})")
_SILENT = str.maketrans({"∼": None, "ˈ": None, "ˌ": None, "g": "ɡ"})
CUTS = frozenset("+_◦#")
BOUNDARIES = frozenset("+_◦#-=")


def without_remarks(form: str) -> str:
    return _REMARK.sub("", form)


def halves(sound: str) -> list[str]:
    """Its first letter and the rest or, if it has only one, that and its last mark."""
    if "/" in sound:
        return []
    letters = regex.findall(rf"\p{{Lm}}*{_LETTER}{_MARK}*", sound, flags=regex.VERSION1)
    if len(letters) < 2 or not sound.startswith(letters[0]):
        letters = regex.findall(r"\X", sound)
        return ["".join(letters[:-1]), letters[-1]] if letters[1:] else []
    return [letters[0].rstrip("\u035c\u0361"), sound[len(letters[0]) :]]


def cut(form: str) -> list[str]:
    """The sounds or letters of a form, without stress, punctuation and bracketed remarks."""
    return _SOUND.findall(without_remarks(form).replace("ˈ", "").replace("ˌ", ""))


def tokens(word: Word) -> list[str]:
    """The word's own segments, boundaries included, or else its transcription or form cut up."""
    if word.segments:
        return word.segments.split()
    text = word.transcription
    if text and text == word.extra.get("Phonemic_Segments"):
        return text.split()
    return cut(text) or cut(word.form)


@lru_cache(maxsize=65536)
def canonical(token: str) -> str:
    # In `x/y`, x is what the source wrote and y is what to analyse.
    sound = unicodedata.normalize("NFD", token.rpartition("/")[2]).translate(_SILENT)
    return "" if sound in BOUNDARIES else sound


def morphemes(word: Word) -> list[list[str]]:
    """The word's tokens, cut at its boundaries."""
    pieces: list[list[str]] = [[]]
    for token in tokens(word):
        pieces.append([]) if token in CUTS else pieces[-1].append(token)
    return pieces


def sounds(word: Word, *, keep_case: bool = True) -> list[str]:
    """What is compared: equal sounds are equal strings, however they were typed."""
    found = tokens(word) if keep_case else (token.lower() for token in tokens(word))
    return [sound for token in found if (sound := canonical(token))]


def with_gaps(words: Sequence[Word], rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Put boundaries back into aligned rows of sounds, so that removing gaps gives the tokens."""
    marks: list[list[list[str]]] = []
    for word, row in zip(words, rows, strict=True):
        columns = [column for column, sound in enumerate(row) if sound != "-"] + [len(row)]
        marks.append([[] for _ in range(len(row) + 1)])
        for token in tokens(word):
            if canonical(token):
                columns.pop(0)
            elif token != "-":
                marks[-1][columns[0]].append(token)
    widths = [max(map(len, found)) for found in zip(*marks, strict=True)]
    return [
        [
            cell
            for column, width in enumerate(widths)
            for cell in (*own[column], *"-" * (width - len(own[column])), *row[column : column + 1])
        ]
        for row, own in zip(rows, marks, strict=True)
    ]


def compared_by_spelling(wordlist: Wordlist, words: Sequence[Word]) -> list[str]:
    """The languages that have neither segments nor a transcription, only forms."""
    spelled = {word.language for word in words} - {w.language for w in words if w.transcription}
    return [language.name for language in wordlist.languages.values() if language.id in spelled]


def case_is_distinctive(forms: Iterable[str]) -> bool:
    """Whether capitals are sounds of their own, as in ASJP code, and not just spelling."""
    words = (form.lstrip("/[(<*-ˈ'‘") for form in forms if " " not in form)
    mixed = [word[1:] != word[1:].lower() and not word.isupper() for word in words]
    return sum(mixed) > 0.02 * len(mixed)


def searchable(text: str) -> str:
    """Composed and decomposed letters alike, in either case."""
    return unicodedata.normalize("NFC", text).casefold()
