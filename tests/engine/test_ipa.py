import unicodedata

import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.model import language_facts
from stammbaum.model.wordlist import Language
from stammbaum.phonetics.features import chart, description
from stammbaum.phonetics.search import Query, SoundPattern, TextPattern
from stammbaum.phonetics.spelling import transcriber
from stammbaum.phonetics.xsampa import CODES, to_ipa


def test_xsampa_agrees_with_an_independent_table():
    from linse.sampa import SAMPA

    shared = CODES.keys() & SAMPA.keys()
    differing = {
        code: (CODES[code], SAMPA[code])
        for code in shared
        if unicodedata.normalize("NFC", SAMPA[code]) != CODES[code]
    }
    assert len(shared) > 100 and len(differing) < 12
    assert to_ipa('"t_hr\\`a~:N_5_1') == "ˈtʰɻãːŋ⁵¹"


def test_every_symbol_of_the_palette_has_a_description():
    assert [sign for sign in chart() if not description(sign)] == []


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        (Query("MA"), "ma", True),
        (Query("ma"), "má", False),
        (Query("ma\u0301"), "má", True),
        (Query("mak", ignore_tone=True), "má³⁵k", True),
        (Query("mak", ignore_tone=True), "mãk", False),
        (Query("mãk", ignore_tone=True), "mã́k", True),
        (Query("tak", ignore_diacritics=True), "tʰãːk", True),
        (Query("a.c"), "abc", False),
    ],
)
def test_text_search(query, text, found):
    assert TextPattern(query).found_in(text) is found


@pytest.mark.parametrize(
    ("query", "by", "before", "after"),
    [
        (Query("[voiced stop] / _#", True), "t", "b a d", "b a t"),
        (Query("#C", True), "", "s t a", "t a"),
        (Query("k / V_[front vowel]", True), "tʃ", "k i k i k u", "k i tʃ i k u"),
        (Query("[e i]n", True), "ĩ", "t e n a n", "t ĩ a n"),
        (Query("[nasal]", True), "N", "m ã ŋ", "N ã N"),
        (Query("a / _#", True, ignore_tone=True), "o", "t á k á ⁵⁵", "t á k ó ⁵⁵"),
        (Query("t", True, ignore_diacritics=True), "d", "tʰ a t", "dʰ a d"),
    ],
)
def test_replacing_sounds(query, by, before, after):
    assert (
        unicodedata.normalize("NFC", " ".join(SoundPattern(query).replaced(before.split(), by)))
        == after
    )


def test_replacing_text_keeps_what_it_ignores():
    assert TextPattern(Query("a", ignore_tone=True)).replaced("máta", "e") == "méte"


@pytest.mark.parametrize("pattern", ["[nasl]", "[", "k / V", "#", "[]"])
def test_a_wrong_pattern_is_explained(pattern):
    with pytest.raises(StammbaumError):
        stammbaum.search(stammbaum.example(), pattern, sounds=True)


@pytest.mark.parametrize("arrow", [" > ", "->", " → ", "\t"])
def test_spelling_rules(arrow):
    rules = "c>k\nc>tʃ / _[e i]\nch>k\ngli>ʎ\n\ns>z / V_V\n^h>0\nx>ks".replace(">", arrow)
    spelled = {
        "Cena": "tʃ e n a",
        "chiesa": "k i e z a",
        "hanno (pl.)": "a n n o",
        "ex casa": "e k s _ k a z a",
        "figlio": "f i ʎ o",
    }
    assert {form: transcriber(rules)(form) for form in spelled} == spelled
    with pytest.raises(StammbaumError, match="Line 2"):
        transcriber("a > b\nnonsense")


@pytest.mark.parametrize(
    ("fact", "typed", "kept"),
    [
        ("Latitude", "12°30′ S", "-12.5"),
        ("Longitude", "7,25", "7.25"),
        ("Longitude", "0", "0"),
        ("Color", "F80", "#ff8800"),
        ("Latitude", "91", None),
        ("Latitude", "5 E", None),
        ("Date", "900", None),
        ("Color", "red", None),
    ],
)
def test_facts_about_a_language_are_tidied_or_refused(fact, typed, kept):
    if kept is None:
        with pytest.raises(StammbaumError, match=typed):
            language_facts.checked(fact, typed)
    else:
        assert language_facts.checked(fact, typed) == kept


@pytest.mark.parametrize(
    ("date", "age"),
    [
        ("800 CE", (1200, 1200)),
        ("A.D. 800", (1200, 1200)),
        ("500–300 BCE", (2300, 2500)),
        ("50 BC to 50 AD", (1950, 2050)),
        ("1,200 BP", (1200, 1200)),
        ("12/3/2011", None),
    ],
)
def test_dates(date, age):
    assert language_facts.age(Language(1, "L", extra={"date": date})) == age
