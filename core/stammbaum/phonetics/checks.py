"""Slips in a wordlist that would mislead a comparison, with repairs where one is obvious."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import regex

from stammbaum.model.errors import counted
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.alignment import is_stale
from stammbaum.phonetics.classes import UNKNOWN, classify, is_asjp
from stammbaum.phonetics.segments import sounds

# Cyrillic and Greek letters, and the Latin or IPA letters that they cannot be told from.
_FOREIGN = dict(
    zip(
        "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u04d9\u0437\u04e1\u0444\u04e9"
        "\u03b5\u03b3\u03b1\u03bf\u03b9\u03c5\u03c6",
        "aeopcyxijsəɜʒɸɵɛɣɑoɩʋɸ",
        strict=True,
    )
)
_ALWAYS = {"\u01dd": "ə", ":": "ː", "?": "ʔ", "\u200b": "", "\u00ad": "", "\ufeff": ""}
_SUSPECT = regex.compile(
    rf"[{''.join(_FOREIGN)}\u01dd\u200b\u00ad\ufeff]|(?<=[\p{{L}}\p{{M}}]):|(?<=\p{{L}})\?(?=\p{{L}})"
)
_REMARK_OR_WORD = regex.compile(r"(?<=\s)[(\[{].*|\S+")
_LATIN = regex.compile(r"\p{Latin}")
_THIN = 0.5
_STAGE = "Checking the words"


class Finding(NamedTuple):
    kind: str
    #: Ids; None where the finding is about a whole concept or language.
    language: int | None
    concept: int | None
    word: int | None
    text: str
    problem: str
    #: What `text` should be; empty if the word should go, and None if only a person can tell.
    repair: str | None = None


def check(wordlist: Wordlist, run: Run) -> list[Finding]:
    words = [word for word in wordlist.words.values() if not word.excluded]
    found: list[Finding] = []
    for finder in (_look_alikes, _duplicates, _unknown_symbols, _stale_rows):
        found += finder(words, run)
    return [*found, *_thin_coverage(wordlist, words)]


def _named(sign: str) -> str:
    return f"{unicodedata.name(sign, 'private character').lower()} (U+{ord(sign):04X})"


def _look_alikes(words: Sequence[Word], run: Run) -> Iterator[Finding]:
    for word in run.each(_STAGE, words):
        # Beside a transcription, the form is a spelling, in which anything may be right.
        text = word.segments or ("" if word.transcription else word.form)
        if not _SUSPECT.search(text):
            continue
        repair, signs = text, []
        pieces = (
            [(0, text)]
            if word.segments
            else [
                (m.start(), m[0])
                for m in _REMARK_OR_WORD.finditer(text)
                if not (m.start() and m[0][0] in "([{")
            ]
        )
        for start, piece in reversed(pieces):
            is_latin = 2 * len(_LATIN.findall(piece)) >= sum(map(str.isalpha, piece)) > 0
            for found in reversed(list(_SUSPECT.finditer(piece))) if is_latin else ():
                place = start + found.start()
                repair = repair[:place] + (_FOREIGN | _ALWAYS)[found[0]] + repair[place + 1 :]
                signs.append(_named(found[0]))
        if signs:
            problem = "Typed with " + ", ".join(dict.fromkeys(reversed(signs)))
            yield Finding("look-alike", word.language, word.concept, word.id, text, problem, repair)


def _duplicates(words: Sequence[Word], run: Run) -> Iterator[Finding]:
    first: dict[tuple[int, int, str, str], Word] = {}
    for word in run.each(_STAGE, words):
        twin = first.setdefault((word.language, word.concept, word.form, word.transcription), word)
        if twin is not word:
            same = twin == word._replace(id=twin.id, key=twin.key, split_off=twin.split_off)
            problem = "Entered twice" + ("" if same else ", with different coding or notes")
            where = (word.language, word.concept, word.id)
            yield Finding("duplicate", *where, word.form, problem, "" if same else None)


def _unknown_symbols(words: Sequence[Word], run: Run) -> Iterator[Finding]:
    """One finding for each symbol, or for a whole language written in another script."""
    using: dict[str, list[Word]] = defaultdict(list)
    for word in run.each(_STAGE, words):
        for sound in set(sounds(word)):
            using[sound].append(word)
    if is_asjp(using):
        return
    unknown: dict[int, dict[str, list[Word]]] = defaultdict(lambda: defaultdict(list))
    for sound in sorted(sound for sound in using if classify(sound).sca == UNKNOWN):
        for word in using[sound]:
            unknown[word.language][sound[0]].append(word)
    sizes = Counter(word.language for word in words)
    for language, signs in sorted(unknown.items()):
        affected = {word.id: word for found in signs.values() for word in found}
        if len(affected) > sizes[language] / 2 and len(signs) > 10:
            groups = {"Its script has no sound classes": list(affected.values())}
        else:
            groups = {f"No sound class for {sign}, {_named(sign)}": w for sign, w in signs.items()}
        for problem, (word, *others) in groups.items():
            problem += f"; also in {counted(len(others), 'other word')}" * bool(others)
            text = word.transcription or word.form
            yield Finding("unknown symbol", language, word.concept, word.id, text, problem)


def _stale_rows(words: Sequence[Word], run: Run) -> Iterator[Finding]:
    for word in filter(is_stale, run.each(_STAGE, words)):
        problem = f"Its row, ‘{word.alignment}’, no longer spells it"
        yield Finding("alignment", word.language, word.concept, word.id, word.form, problem)


def _thin_coverage(wordlist: Wordlist, words: Sequence[Word]) -> Iterator[Finding]:
    cells = {(word.language, word.concept) for word in words}
    languages, concepts = (Counter(cell[part] for cell in cells) for part in (0, 1))
    for language in wordlist.languages if cells else ():
        if languages[language] < _THIN * median(languages.values()):
            problem = f"Has words for {languages[language]} of {len(wordlist.concepts)} concepts"
            yield Finding("thin coverage", language, None, None, "", problem)
    for concept in wordlist.concepts if cells else ():
        if concepts[concept] < _THIN * median(concepts.values()):
            problem = f"Has words in {concepts[concept]} of {len(wordlist.languages)} languages"
            yield Finding("thin coverage", None, concept, None, "", problem)
