import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stammbaum
from stammbaum import StammbaumError
from stammbaum.io.builder import Builder
from stammbaum.model.dataset import Dataset
from stammbaum.phonetics.segments import cut
from tests.support.trees import edit_distance, path_lengths

# Nichols & Warnow 2008, table 1.
TABLE = """\
Language,blood,,bone,,dog,,heart,,sun,
English,blood,1,bone,1,dog,1,heart,1,sun,1
French,sang,2,os,2,chien,2,coeur,1,soleil,1
Russian,krov’,3,kost’,2?,sobaka,3,serdce,1,solnce,1
Ingush,c’ii,4,t’exk,3,zhwalii,4,dog,2,maalx,2
"""


def between(result, a, b):
    matrix = result.value
    return matrix.values[matrix.languages.index(a), matrix.languages.index(b)]


def made(*words):
    """Each word is (language, concept, form, set or None, other fields)."""
    builder = Builder()
    for language, concept, form, code, *fields in words:
        sets = (builder.cognate_set((concept, code), ""),) if code else ()
        builder.word(
            builder.language(language),
            builder.concept(concept),
            form,
            sets=sets,
            **(fields[0] if fields else {}),
        )
    return Dataset(wordlist=builder.finish())


@pytest.mark.parametrize(
    ("doubt", "share"), [("missing", 2 / 4), ("cognate", 3 / 5), ("unrelated", 2 / 5)]
)
def test_the_five_word_table(file, doubt, share):
    result = stammbaum.distances(file(TABLE), doubt=doubt)
    assert 1 - between(result, "French", "Russian") == pytest.approx(share)
    assert (
        1 - between(result, "English", "French")
        == 1 - between(result, "English", "Russian")
        == pytest.approx(2 / 5)
    )
    assert {between(result, "Ingush", other) for other in ("English", "French", "Russian")} == {1}


def test_nj_takes_the_capped_logarithm_and_upgma_the_raw_share(file):
    nj, upgma = (stammbaum.tree(file(TABLE), method) for method in ("nj", "upgma"))
    corrected = stammbaum.distances(file(TABLE), correction="log")
    assert between(corrected, "English", "French") == pytest.approx(-math.log(2 / 5))
    assert between(corrected, "English", "Ingush") == pytest.approx(-math.log(0.5 / 5))
    again = stammbaum.tree(Dataset(distances=corrected.value))
    assert path_lengths(nj.value).values == pytest.approx(path_lengths(again.value).values)
    assert upgma.value.depths().max() == pytest.approx(0.5)
    assert "corrected as −ln" in nj.summary and "5 meanings" in nj.summary
    assert "uncorrected" in upgma.summary and "as given" in again.summary


@pytest.mark.parametrize("source", ["reference/ie42.nex", "wordlists/dev/data-ie-42-208.tsv"])
def test_hamming_equals_phangorn(shared, source):
    ours = stammbaum.distances(shared / source, "hamming").value.sorted_by_name()
    theirs = stammbaum.read(shared / "reference/ie42-hamming.phy").distances.sorted_by_name()
    assert ours.values == pytest.approx(theirs.values, abs=1e-9)


def test_multistate_characters_are_corrected_for_nj_and_binary_ones_are_not(shared):
    assert stammbaum.tree(shared / "nexus/semitic-multistate.nex").settings["correction"] == "log"
    assert stammbaum.tree(shared / "nexus/huon-phlorest.nex").settings["correction"] == "none"


@pytest.mark.parametrize(
    ("code", "fields", "settings", "expected"),
    [
        (None, {}, {}, 0),
        (None, {"unrelated": True}, {}, 0.5),
        (1, {"loan": True}, {}, 0.5),
        (1, {"loan": True}, {"loans": "cognate"}, 0),
        (2, {"loan": True}, {"loans": "missing"}, 0),
        (2, {"excluded": True}, {}, 0),
    ],
)
def test_uncoded_unrelated_borrowed_and_excluded_count_differently(
    code, fields, settings, expected
):
    data = made(
        ("A", "x", "a", 1), ("B", "x", "b", 1), ("A", "y", "c", 1), ("B", "y", "d", code, fields)
    )
    assert between(stammbaum.distances(data, **settings), "A", "B") == expected


def test_synonyms_count_by_any_pair_or_by_the_mean():
    data = made(("A", "x", "a", 1), ("A", "x", "b", 2), ("B", "x", "c", 1))
    assert between(stammbaum.distances(data), "A", "B") == 0
    assert between(stammbaum.distances(data, synonyms="mean"), "A", "B") == 0.5


def test_iecor_keeps_inherited_loans_as_sets_and_parallel_loans_apart(shared):
    wordlist = stammbaum.read(shared / "cldf/iecor").wordlist
    borrowed = {number for word in wordlist.words.values() if word.loan for number in word.sets}
    assert len(borrowed) == 187
    assert sum(bool(row.donor) and row.id not in borrowed for row in wordlist.sets.values()) == 849


words = st.lists(st.text("ptka", min_size=1, max_size=5), min_size=1, max_size=2)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=4))
def test_levenshtein_equals_the_recursive_definition(meanings):
    data = made(
        *(
            (name, str(m), form, None)
            for m, pair in enumerate(meanings)
            for name, cell in zip("AB", pair, strict=True)
            for form in cell
        )
    )
    means = [
        np.mean([edit_distance(a, b) / max(len(a), len(b)) for a in x for b in y])
        for x, y in meanings
    ]
    assert between(stammbaum.distances(data), "A", "B") == pytest.approx(np.mean(means))


@pytest.mark.parametrize(
    ("form", "sounds"),
    [
        ("tʰaːŋ", "tʰ aː ŋ"),
        ("k͡pa", "k͡p a"),
        ("tʃʰadz", "tʃʰ a dz"),
        ("ṽȇːn", "ṽ ȇː n"),
        ("ma⁵⁵ko²¹", "m a ⁵⁵ k o ²¹"),
        ("ta˥˩n", "t a ˥˩ n"),
        ("+ka-ˈlu (old)", "k a l u"),
    ],
)
@pytest.mark.parametrize("normal", ["NFC", "NFD"])
def test_forms_are_cut_into_sounds_however_they_are_composed(form, sounds, normal):
    assert cut(unicodedata.normalize(normal, form)) == unicodedata.normalize(normal, sounds).split()


def test_a_language_without_coding_is_named_and_a_pair_without_overlap_is_refused():
    rows = [("A", "x", "a", 1), ("B", "x", "b", 1), ("C", "x", "c", None)]
    assert "Left out, having no coded words: C." in stammbaum.distances(made(*rows)).warnings
    with pytest.raises(StammbaumError, match="A and C have no meaning"):
        stammbaum.distances(made(*rows, ("C", "y", "d", 1), ("B", "y", "e", 1)))
    with pytest.raises(StammbaumError, match="At least 3 languages"):
        stammbaum.tree(made(*rows))


def test_a_pair_lists_the_papers_words(file):
    found = stammbaum.pair(file(TABLE), "french", "Russian")
    assert [m["verdict"] for m in found["meanings"]] == [
        "different",
        "not counted",
        "different",
        "cognate",
        "cognate",
    ]
    assert found["summary"] == "French and Russian: 50.0% cognate, 2 of 4 meanings."
    with pytest.raises(StammbaumError, match="no language ‘Welsh’"):
        stammbaum.pair(file(TABLE), "French", "Welsh")


@pytest.mark.parametrize("distance", ["cognate", "levenshtein"])
@pytest.mark.parametrize("settings", [{}, {"loans": "missing", "synonyms": "mean"}])
def test_a_pair_adds_up_to_its_distance(shared, distance, settings):
    data = stammbaum.read(shared / "as-saved/aslian.xls")
    matrix = stammbaum.distances(data, distance, **settings).value
    for a, b in [(0, 1), (5, 20), (31, 7)]:
        names = matrix.languages[a], matrix.languages[b]
        found = stammbaum.pair(data, *names, distance=distance, **settings)
        assert 1 - found["alike"] == pytest.approx(matrix.values[a, b])
        assert found["compared"] == matrix.denominators[a, b]
