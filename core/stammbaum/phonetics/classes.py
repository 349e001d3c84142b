"""Sound classes and prosodic positions (List 2014), from the tables of `linse`."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from linse.annotate import prosody
from linse.models import MODELS

UNKNOWN = "?"
VOWEL, TONE = 7, 8
_ASJP_AS_IPA = dict(
    zip("E3 8SZCjc5NyT7GXLq4", [*"ɛə θʃʒ", "tʃ", "dʒ", "ts", *"ɲŋjcʔɢχʎqn"], strict=True)
)
# A sound of each sonority, for asking about a whole pattern at once.
_OF_SONORITY = dict(enumerate(("t", "ts", "s", "n", "l", "j", "a", "¹"), 1))
_CYRILLIC = dict(
    zip("абвгдежзийклмнопрстуфхцчшщыэюяәі", "abvgdeʒzijklmnoprstufxʦʧʃʃɨɛuaəi", strict=True)
)


class Sound(NamedTuple):
    sca: str
    dolgo: str
    asjp: str
    sonority: int


@cache
def classify(sound: str) -> Sound:
    """By the longest known start of the sound, so that `ṽ` is a `v` however it was typed."""
    plain = "".join(s for s in unicodedata.normalize("NFD", sound) if not unicodedata.combining(s))
    # A prenasalised or preaspirated sound is classed by its main letter.
    plain = plain.lstrip("ⁿᵐᵑᶮʰˀˑ'’") or plain
    lower = "".join(_CYRILLIC.get(letter, letter) for letter in plain.lower())
    whole = [unicodedata.normalize("NFC", sound)] if sound[-1:] in "\u0329\u0327\u030d" else []
    for spelling in (*whole, plain[:2], plain[:1], lower[:2], lower[:1]):
        if all(spelling in MODELS[model] for model in ("sca", "dolgo", "asjp", "art")):
            sca, dolgo, asjp, sonority = (
                MODELS[m][spelling] for m in ("sca", "dolgo", "asjp", "art")
            )
            if 0 < int(sonority) <= TONE:
                return Sound(sca, dolgo, asjp, int(sonority))
    if plain[:1].isdigit():
        return classify("¹")
    return Sound(UNKNOWN, UNKNOWN, UNKNOWN, 1)


@lru_cache(maxsize=65536)
def positions(sonority: tuple[int, ...]) -> str:
    """A letter for each sound of a morpheme: A to C rising, L to N falling, X to Z vowel, T tone."""
    return "".join(prosody([_OF_SONORITY[level] for level in sonority]))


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
