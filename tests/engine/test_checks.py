"""Slips are planted in a clean list, and must be found and repaired."""

import random

import pytest

import stammbaum
from tests.support.wordlists import long_text, partition, simulate, true_partition

HEAD = "Language\tGloss\tForm\tCognate\n"


def listed(*forms):
    return HEAD + "".join(f"L{n}\thand\t{form}\t1\n" for n, form in enumerate(forms))


@pytest.mark.parametrize("seed", range(4))
def test_planted_look_alikes_are_found_and_repaired(file, tmp_path, seed):
    cells = simulate(seed=seed)[2]
    assert stammbaum.check(file(long_text(cells))) == []
    chosen = random.Random(seed).sample([k for k, (f, _) in cells.items() if f.count("a") == 1], 5)
    spoiled = cells | {k: (cells[k][0].replace("a", "\u0430"), cells[k][1]) for k in chosen}
    found = stammbaum.check(file(long_text(spoiled)), repaired=tmp_path / "clean.tsv")
    assert {(f["language"], f["concept"]): f["repair"] for f in found} == {
        k: cells[k][0] for k in chosen
    }
    assert partition(stammbaum.read(tmp_path / "clean.tsv").wordlist) == true_partition(cells)


@pytest.mark.parametrize(
    ("form", "repair"),
    [
        ("ma:n", "maːn"),
        ("ta?u", "taʔu"),
        ("p\u03b5t\u01dd", "pɛtə"),
        ("ma\u200bta", "mata"),
        ("ma:n (note: old)", "maːn (note: old)"),
        ("рука", None),
        ("χέρι", None),
        ("mano?", None),
        ("βaθa", None),
    ],
)
def test_only_slips_get_a_repair(file, form, repair):
    found = stammbaum.check(file(listed("hand", form)))
    assert [f["repair"] for f in found if f["kind"] == "look-alike"] == [repair] * bool(repair)


def test_repairing_segments_keeps_the_alignment_true(file, tmp_path):
    table = "DOCULECT\tCONCEPT\tFORM\tTOKENS\tALIGNMENT\tCOGID\nA\tx\tmaan\tm a: n\tm a: - n\t1\n"
    stammbaum.check(file(table), repaired=tmp_path / "out.stammbaum")
    (word,) = stammbaum.read(tmp_path / "out.stammbaum").wordlist.words.values()
    assert (word.form, word.segments, word.alignment) == ("maan", "m aː n", "m aː - n")


def test_a_duplicate_goes_only_if_no_judgement_goes_with_it(file, tmp_path):
    table = HEAD + "A\thand\tma\t1\nA\thand\tma\t1\nB\thand\tpe\t1\nB\thand\tpe\t2\n"
    stammbaum.convert(file(table), tmp_path / "in.stammbaum")
    found = stammbaum.check(tmp_path / "in.stammbaum", repaired=tmp_path / "out.stammbaum")
    assert [(f["text"], f["repair"]) for f in found] == [("ma", ""), ("pe", None)]
    assert stammbaum.info(tmp_path / "out.stammbaum")["words"] == 3
    assert stammbaum.info(tmp_path / "in.stammbaum")["words"] == 4


def test_unknown_symbols_and_thin_lists(file):
    names, glosses, cells = simulate(missing=0)
    cells = {k: v for k, v in cells.items() if k[0] != names[1] or k[1] in glosses[:5]}
    cells[names[0], glosses[0]] = ("ma\uf123a", 1)
    symbol, thin = stammbaum.check(file(long_text(cells)))
    assert "U+F123" in symbol["problem"]
    assert (thin["language"], thin["problem"]) == (names[1], "Has words for 5 of 30 concepts")
