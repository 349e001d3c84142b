"""What sounds are called, from the CLTS table that `linse` carries (Anderson et al. 2018)."""

from __future__ import annotations

import json
import unicodedata
import zipfile
from functools import cache
from importlib.resources import files

from stammbaum.phonetics.segments import canonical

_MARKS = {
    "ː": "long",
    "ˑ": "half-long",
    "ˈ": "primary stress",
    "ˌ": "secondary stress",
    "ʰ": "aspirated",
    "ʱ": "breathy aspirated",
    "ʲ": "palatalized",
    "ʷ": "labialized",
    "ˠ": "velarized",
    "ˤ": "pharyngealized",
    "ˀ": "glottalized",
    "ʼ": "ejective",
    "ⁿ": "pre-nasalized, nasal release",
    "˞": "rhotacized",
    "\u0303": "nasalized",
    "\u0325": "voiceless, devoiced",
    "\u032c": "voiced",
    "\u0324": "breathy voiced",
    "\u0330": "creaky voiced",
    "\u032a": "dental",
    "\u033a": "apical",
    "\u033b": "laminal",
    "\u0329": "syllabic",
    "\u032f": "non-syllabic",
    "\u031a": "unreleased",
    "\u0306": "extra-short",
    "\u0308": "centralized",
    "\u031d": "raised",
    "\u031e": "lowered",
    "\u031f": "advanced",
    "\u0320": "retracted",
    "\u0318": "advanced tongue root",
    "\u0319": "retracted tongue root",
    "\u0361": "tie bar",
    "\u0301": "high tone",
    "\u0304": "mid tone",
    "\u0300": "low tone",
    "\u0302": "falling tone",
    "\u030c": "rising tone",
    **{
        sign: f"{level} tone"
        for signs in ("˥˦˧˨˩", "⁵⁴³²¹")
        for sign, level in zip(
            signs, ("extra-high", "high", "mid", "low", "extra-low"), strict=True
        )
    },
}
_ALSO_CALLED = {"stop": "plosive", "tap": "flap", "close": "high", "open": "low", "ə": "schwa"}


@cache
def _table() -> dict[str, str]:
    with (
        (files("linse") / "data/clts.zip").open("rb") as packed,
        zipfile.ZipFile(packed) as archive,
    ):
        rows = json.loads(archive.read("clts.json"))
    return {canonical(sound): name for sound, (_, name) in reversed(rows.items()) if name}


@cache
def description(sound: str) -> str:
    """A sound that the table lacks is described by its letter and its marks."""
    key = canonical(sound)
    if sound in _MARKS or key in _table():
        return _MARKS.get(sound) or _table()[key]
    letters = "".join(sign for sign in key if sign not in _MARKS)
    known = (_table().get(found) for found in (letters, letters[:1], letters[:1].lower()))
    base = next(filter(None, known), "")
    return " ".join([*(_MARKS[sign] for sign in key if sign in _MARKS), base]).strip()


@cache
def features(sound: str) -> frozenset[str]:
    words = description(sound).replace(",", "").split()
    return frozenset([*words, *(_ALSO_CALLED[w] for w in (*words, sound) if w in _ALSO_CALLED)])


@cache
def feature_names() -> frozenset[str]:
    return frozenset(" ".join([*_table().values(), *_ALSO_CALLED.values(), "tone"]).split())


def chart() -> list[str]:
    """The letters of the IPA, and its marks."""
    consonants = "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟwʍɥɓɗʄɠʛʘǀǃǂǁ"
    return [*consonants, *"iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ", *_MARKS]


def code_points(text: str) -> list[str]:
    return [f"U+{ord(s):04X} {unicodedata.name(s, 'private character').lower()}" for s in text]
