"""Sound classes and prosodic positions (List 2014), from the tables of `linse`."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from linse.models import MODELS

UNKNOWN = "?"
VOWEL, TONE, _EDGE = 7, 8, 9
_ASJP_AS_IPA = dict(
    zip("E3 8SZCjc5NyT7GXLq4", [*"ɛə θʃʒ", "tʃ", "dʒ", "ts", *"ɲŋjcʔɢχʎqn"], strict=True)
)
_LOOKALIKES = dict(
    zip("абвгдежзийклмнопрстуфхцчшщыэюяәіγƞ", "abvgdeʒzijklmnoprstufxʦʧʃʃɨɛuaəiɣŋ", strict=True)
)
_NASALITY = "9"
_MODELS = ("sca", "dolgo", "asjp", "art")
_AFFRICATES = dict(zip("ts dz tʃ dʒ tɕ dʑ tʂ dʐ ʈʂ ɖʐ".split(), "ʦʣʧʤʧʤʧʤʧʤ", strict=True))
_BEFORE_THE_LETTER = "ⁿᵐᵑᶮʰˀˑ'’"
# The caron, cedilla and diaeresis make another sound of a letter. Accents and tildes do not.
_TELLING_MARKS = "\u030c\u0327\u0308"
# The tables use letters for these two, because they keep digits for tones.
_STANDARD_ASJP = {"H": "5", "I": "3"}


class Sound(NamedTuple):
    sca: str
    dolgo: str
    asjp: str
    sonority: int


@cache
def classify(sound: str) -> Sound:
    """By its main letter, so that `ṽ` is a `v` however it was typed."""
    letters = unicodedata.normalize("NFD", sound).lstrip(_BEFORE_THE_LETTER) or sound
    plain = "".join(sign for sign in letters if not unicodedata.combining(sign))
    lower = "".join(_LOOKALIKES.get(letter, letter) for letter in plain.lower())
    marked = unicodedata.normalize(
        "NFC", lower[:1] + "".join(s for s in letters[1:3] if s in _TELLING_MARKS)
    )
    for spelling in (
        _AFFRICATES.get(lower[:2], ""),
        marked if marked != lower[:1] else "",
        plain[:2],
        plain[:1],
        lower[:1],
    ):
        if all(spelling in MODELS[model] for model in _MODELS):
            sca, dolgo, asjp, sonority = (MODELS[model][spelling] for model in _MODELS)
            if 0 < int(sonority) <= TONE and sca != _NASALITY:
                return Sound(sca, dolgo, _STANDARD_ASJP.get(asjp, asjp), int(sonority))
    if plain[:1].isdigit():
        return classify("¹")
    return Sound(UNKNOWN, UNKNOWN, UNKNOWN, 1)


@lru_cache(maxsize=65536)
def positions(sonority: tuple[int, ...]) -> str:
    """A letter for each sound of a morpheme: A–C rising, L–N falling, X–Z vowel, T tone."""
    # `linse.annotate` has this too, but cannot be imported unless the system's encoding is UTF-8.
    letters, padded = "", (_EDGE, *sonority, _EDGE)
    # As in List's scheme, either the first peak or the first fall opens the word, but not both.
    opened = False
    for before, level, after in zip(padded, sonority, padded[2:], strict=False):
        last = after == _EDGE
        if level == TONE:
            letters += "T"
        elif level == VOWEL or before < level > after:
            letters += "X" if not opened else "Z" if last else "Y"
            opened = True
        elif after == TONE:
            letters += "L"
        elif before >= level >= after:
            letters += "L" if opened else "A"
            opened = True
        elif last and letters and before >= level:
            letters += "N"
        elif not letters:
            letters += "A"
        elif letters[-1] == "L":
            letters = letters[:-1] + "MB"
        else:
            letters += "C" if letters[-1] == "A" or before < level else "B"
    return letters


def is_vowel(sound: str) -> bool:
    return classify(sound).sonority == VOWEL


def is_asjp(sounds: Iterable[str]) -> bool:
    """Whether a list's sounds are ASJP code, in which capitals and digits are sounds."""
    found = set(sounds)
    return (
        all(map(str.isascii, found))
        and len({sound[0] for sound in found} & set("E3N57SC")) > 1
        and "A" not in found
    )


def asjp_as_ipa(sound: str) -> str:
    return _ASJP_AS_IPA.get(sound[0], sound[0]) + sound[1:].strip('~$*"')
