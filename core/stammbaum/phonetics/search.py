"""Finding and replacing text or sounds, with or without tone and diacritics."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.features import feature_names, features
from stammbaum.phonetics.segments import CUTS, canonical, cut, tokens

_TONE = "\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9⁰¹²³⁴-⁹˥-˩0-9ˈˌ"
_DIACRITICS = r"\p{M}\p{Lm}˞"
_ITEM = regex.compile(r"\[[^\[\]]*\]|[CV#.+]|[^\s\[\]CV#.+]+|\S")
_BATCH = 2000
_EDGE = "#"
Test = Callable[[str], bool]


class Query(NamedTuple):
    text: str
    #: Whether it is a pattern of sounds, such as `[voiced stop] / V_#`.
    sounds: bool = False
    ignore_tone: bool = False
    ignore_diacritics: bool = False

    @property
    def ignored(self) -> str:
        """The inside of a character class."""
        return _TONE * self.ignore_tone + _DIACRITICS * self.ignore_diacritics

    def plain(self, text: str) -> str:
        text = unicodedata.normalize("NFD", text)
        return regex.sub(f"[{self.ignored}]", "", text) if self.ignored else text


class TextPattern:
    """Either case, and composed and decomposed letters alike."""

    def __init__(self, query: Query) -> None:
        self._query = query
        skipped = f"[{query.ignored}]*+" if query.ignored else ""
        letters = "".join(regex.escape(sign) + skipped for sign in query.plain(query.text))
        self._pattern = regex.compile((letters or "(?!)") + r"(?!\p{M})", regex.IGNORECASE)

    def found_in(self, text: str) -> bool:
        return bool(self._pattern.search(unicodedata.normalize("NFD", text)))

    def matching(self, words: Sequence[Word], run: Run) -> list[Word]:
        """A plain look through many words at once spares most of them the pattern."""
        needle, found = self._query.plain(self._query.text).lower(), []
        for start in range(0, len(words), _BATCH):
            run.progress("Searching", start / len(words))
            batch = words[start : start + _BATCH]
            texts = [f"{word.form}\n{word.segments}\n{word.comment}" for word in batch]
            plain = self._query.plain("\uffff".join(texts)).lower().split("\uffff")
            found += [
                word
                for word, text, simple in zip(batch, texts, plain, strict=False)
                if needle in simple and self.found_in(text)
            ]
        return found

    def replaced(self, text: str, by: str) -> str:
        """What was ignored stays."""
        ignored = self._query.ignored

        def replacement(found: regex.Match[str]) -> str:
            return by + "".join(regex.findall(f"[{ignored}]", found[0]) if ignored and by else ())

        new, count = self._pattern.subn(replacement, unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", new) if count else text


class Context(NamedTuple):
    """A test for each place before, in and after the stretch that is sought."""

    before: list[Test]
    target: list[Test]
    after: list[Test]

    @classmethod
    def parsed(cls, text: str, query: Query, letters: Callable[[str], list[str]] = cut) -> Context:
        target, slash, around = text.partition("/")
        before, blank, after = around.partition("_")
        if slash and not blank:
            raise StammbaumError("After the /, an _ shows where the sound stands, as in k / V_V.")
        tests = [list(_tests(part, query, letters)) for part in (before, target, after)]
        # An edge of the word is never part of what is replaced.
        if target.strip().startswith(_EDGE):
            tests[0].append(tests[1].pop(0))
        if target.strip().endswith(_EDGE) and tests[1]:
            tests[2].insert(0, tests[1].pop())
        if not tests[1]:
            raise StammbaumError("Name a sound or a class of sounds to look for.")
        return cls(*tests)

    def holds(self, padded: Sequence[str], start: int) -> bool:
        first, tests = start - len(self.before), self.before + self.target + self.after
        return 0 <= first <= len(padded) - len(tests) and all(
            test(sound) for test, sound in zip(tests, padded[first:], strict=False)
        )


def padded(sounds: Sequence[str]) -> list[str]:
    return [_EDGE, *sounds, _EDGE]


def _tests(text: str, query: Query, letters: Callable[[str], list[str]]) -> Iterator[Test]:
    def one_of(sounds: Sequence[str]) -> Test:
        wanted = {query.plain(canonical(sound)) for sound in sounds}
        return cache(
            lambda sound: bool(canonical(sound)) and query.plain(canonical(sound)) in wanted
        )

    def having(names: Sequence[str]) -> Test:
        return cache(lambda sound: bool(canonical(sound)) and features(sound).issuperset(names))

    for item in _ITEM.findall(text):
        names = item[1:-1].replace(",", " ").split()
        if item in ("[", "]") or (item[0] == "[" and not names):
            raise StammbaumError("A class stands in square brackets, as in [nasal] or [e i].")
        if item[0] == "[" and any(len(name) > 2 and name.isascii() for name in names):
            if unknown := [name for name in names if name.lower() not in feature_names()]:
                raise StammbaumError(
                    f"‘{unknown[0]}’ is no feature. Try nasal, voiced stop or front vowel, or "
                    "list sounds with spaces: [e i]."
                )
            yield having([name.lower() for name in names])
        elif item[0] == "[":
            yield one_of(names if names[1:] else letters(names[0]))
        elif item in ("C", "V", "."):
            yield having({"C": ["consonant"], "V": ["vowel"], ".": []}[item])
        elif item in (_EDGE, "+"):
            yield {_EDGE, "_"}.__contains__ if item == _EDGE else CUTS.__contains__
        else:
            yield from (one_of([sound]) for sound in letters(item))


class SoundPattern:
    def __init__(self, query: Query) -> None:
        self._query, self._context = query, Context.parsed(query.text, query)
        self._is_passed = cache(lambda sound: bool(query.ignored) and not query.plain(sound))

    def _places(self, sounds: Sequence[str]) -> Iterator[list[int]]:
        """Those of the sounds in each match. Tones that are ignored are stepped over."""
        places = [n for n, sound in enumerate(sounds) if not self._is_passed(sound)]
        row, context, start = padded([sounds[n] for n in places]), self._context, 1
        while start < len(row) - 1:
            if context.target[0](row[start]) and context.holds(row, start):
                yield places[start - 1 : start - 1 + len(context.target)]
                start += len(context.target) - 1
            start += 1

    def matching(self, words: Sequence[Word], run: Run) -> list[Word]:
        return [word for word in run.each("Searching", words) if any(self._places(tokens(word)))]

    def replaced(self, sounds: Sequence[str], by: str) -> list[str]:
        cells, ignored = [[sound] for sound in sounds], self._query.ignored
        for places in filter(None, self._places(sounds)):
            new = by.split() if " " in by.strip() or by.strip() in CUTS else cut(by)
            if new and ignored:
                old = unicodedata.normalize("NFD", "".join(sounds[n] for n in places))
                new[-1] += "".join(regex.findall(f"[{ignored}]", old))
            for place in places:
                cells[place] = new if place == places[0] else []
        return [sound for cell in cells for sound in cell]
