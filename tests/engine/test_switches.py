"""Morphemes, doubt, coverage and the character table, as analyses see them."""

import itertools
from dataclasses import replace

import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.phylo.bipartitions import regrouping
from tests.support.wordlists import long_text, simulate

MORPHEMES = "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS\n1\tA\tmoon\tj e + l a\t1 2\n2\tB\tmoon\tj e + k o\t1 3\n3\tC\tmoon\tj e + l a\t1 2\n4\tD\tmoon\tk o + m i\t3 4\n"


@pytest.mark.parametrize(
    ("rule", "row"), [("all", [0, 1, 0, 1]), ("commonest", [0, 0, 0, 1]), ("any", [0, 0, 0, 0])]
)
def test_the_rule_for_whole_words(file, tmp_path, rule, row):
    assert stammbaum.distances(file(MORPHEMES), morphemes=rule).value.values[0].tolist() == row
    stammbaum.convert(file(MORPHEMES), project := tmp_path / "a.stammbaum")
    with stammbaum.edit(project) as editor:
        editor.whole_words(rule)
    result = stammbaum.distances(project)
    assert result.value.values[0].tolist() == row and "Words are cognate if" in result.summary


@pytest.fixture
def project(file, tmp_path):
    text = "ID\tDOCULECT\tCONCEPT\tFORM\tCOGID\n" + "".join(
        f"{n}\t{language}\t{concept}\tword{n}\t{code}\n"
        for n, (language, concept, code) in enumerate(
            [
                ("A", "eye", 1),
                ("B", "eye", 1),
                ("C", "eye", 2),
                ("A", "ear", 3),
                ("B", "ear", 4),
                ("C", "ear", 4),
                ("D", "ear", 4),
                ("A", "sun", 5),
                ("B", "sun", 6),
                ("C", "sun", 5),
            ],
            1,
        )
    )
    stammbaum.convert(file(text), path := tmp_path / "a.stammbaum")
    return path


def apart(project, **settings):
    return stammbaum.distances(project, **settings).value.values[0, 1]


def test_characters_combine_with_the_cognates_by_type_weight_and_screening(project, tmp_path):
    with stammbaum.edit(project) as editor:
        editor.add("character", "augment", "order")
        editor.character("augment", "A=yes", "B=Yes/no", "C=no", type="m", weight="2")
        editor.character("order", "A=SOV", "B=SVO", type="typological", excluded="areal")
    assert apart(project) == pytest.approx(2 / 5) == 1 - stammbaum.pair(project, "A", "B")["alike"]
    assert apart(project, weights="equal") == 2 / 4
    assert apart(project, unscreened=True) == 3 / 6
    assert apart(project, characters="lexical") == pytest.approx(2 / 3)
    assert apart(project, characters="Morph, typological", unscreened=True) == pytest.approx(1 / 3)
    assert "3 meanings and 1 character" in stammbaum.tree(project).summary
    with pytest.raises(StammbaumError, match="No character is phonological"):
        apart(project, characters="phonological")
    stammbaum.convert(project, tmp_path / "all.nex")
    assert "augment" in (text := (tmp_path / "all.nex").read_text()) and "order" not in text


@pytest.mark.parametrize("name", ["c.csv", "c.tsv", "c.xlsx"])
def test_the_character_table_survives_export(project, tmp_path, name):
    with stammbaum.edit(project) as editor:
        editor.add("character", "P1", "augment", "order")
        editor.character("P1", "A=1", "B=2", "C=2", type="p", direction="1 -> 2", weight="50")
        editor.character("augment", "A=1", "B=1/2", "C=3", type="m", excluded="=parallel")
        editor.character("order", "A=1", "C=2", weight="0")
    stammbaum.convert(project, tmp_path / name, characters=True)
    ours, back = (stammbaum.read(path).characters for path in (project, tmp_path / name))
    assert back.characters == ours.characters and (back.presence() == ours.presence()).all()


def test_a_second_matrix_fills_gaps_and_keeps_our_states(project, file):
    stammbaum.import_into(project, file("Feature,A,B,C\nf1,1,2,?\nf2,1,1,2\n", "one.csv"))
    with stammbaum.edit(project) as editor:
        editor.character("f1", "A=3")
    found = stammbaum.import_into(project, file("Feature,a,B,C\nF1,1,2,2\nf3,1,2,2\n", "two.csv"))
    assert sorted(d.kind for d in found) == [
        "Character added",
        "Coded differently; ours is kept",
        "State added",
    ]
    meanings = stammbaum.pair(project, "A", "C")["meanings"][3:]
    assert [m["words"] for m in meanings] == [[["3"], ["2"]], [["1"], ["2"]], [["1"], ["2"]]]


def test_thinly_covered_languages_can_be_left_out(project):
    assert stammbaum.tree(project).value.languages != ("A", "B", "C")
    for distance in ("cognate", "hamming", "levenshtein"):
        result = stammbaum.distances(project, distance, min_coverage=50)
        assert result.value.languages == ("A", "B", "C") and "below 50%: D" in result.summary


@pytest.mark.parametrize(
    ("doubt", "cognate", "hamming"),
    [("missing", 1 / 2, 2 / 4), ("cognate", 1 / 3, 2 / 5), ("unrelated", 2 / 3, 4 / 6)],
)
def test_doubt_and_links_follow_one_switch(project, doubt, cognate, hamming):
    with stammbaum.edit(project) as editor:
        editor.type("D", "ear", "")
        editor.link("A|ear", "B|ear")
    assert apart(project, doubt=doubt) == pytest.approx(cognate)
    with stammbaum.edit(project) as editor:
        editor.link("B|ear", "A|ear", kind="none")
        editor.code("A|ear", like="B|ear")
        editor.mark("doubt", "A|ear")
    assert apart(project, doubt=doubt) == pytest.approx(cognate)
    assert apart(project, method="hamming", doubt=doubt) == pytest.approx(
        {"cognate": 2 / 5, "unrelated": 4 / 6}.get(doubt, hamming)
    )


def recoded(data, changed):
    return replace(
        data,
        wordlist=replace(
            data.wordlist, words={**data.wordlist.words, **{w.id: w for w in changed}}
        ),
    )


def test_the_effect_of_a_doubt_is_what_two_whole_runs_give(file):
    data = stammbaum.read(file(long_text(simulate(8, 14, seed=3)[2])))
    doubted = list(data.wordlist.words.values())[::4]
    data = recoded(data, [word._replace(doubt=True) for word in doubted])
    ranked = stammbaum.impact(data)
    assert len(ranked) == len(doubted) and ranked[0]["vanished"] and not ranked[-1]["vanished"]
    assert [len(r["vanished"]) for r in ranked] == sorted(
        (len(r["vanished"]) for r in ranked), reverse=True
    )
    for found in ranked:
        (word,) = (
            w
            for w in doubted
            if w.form == found["words"][0]["form"]
            and data.wordlist.languages[w.language].name == found["words"][0]["language"]
        )
        no, yes = (
            stammbaum.tree(recoded(data, [w])).value
            for w in (word._replace(sets=(), unrelated=True), word)
        )
        assert tuple(regrouping(no, yes)) == (found["appeared"], found["vanished"])


def test_two_coders_agreement_is_what_counting_pairs_gives(file, tmp_path):
    ours = stammbaum.read(file(long_text(simulate(6, 12)[2])))
    words = list(ours.wordlist.words.values())
    theirs = recoded(
        ours,
        [w._replace(sets=(), unrelated=True) for w in words[::7]] + [words[1]._replace(loan=True)],
    )
    stammbaum.convert(theirs, other := tmp_path / "theirs.tsv")
    found = stammbaum.reconcile(ours, other, out=tmp_path / "both.stammbaum")
    verdicts = [
        [
            bool(a.sets) and a.sets == b.sets
            for a, b in itertools.combinations(data.wordlist.words.values(), 2)
            if a.concept == b.concept
        ]
        for data in (ours, theirs)
    ]
    agreed = sum(a == b for a, b in zip(*verdicts, strict=True)) / len(verdicts[0])
    p, q = (sum(side) / len(side) for side in verdicts)
    chance = p * q + (1 - p) * (1 - q)
    assert (found["pairs_agreed"], found["kappa"]) == pytest.approx(
        (agreed, (agreed - chance) / (1 - chance))
    )
    assert found["f"] == pytest.approx(stammbaum.score(ours, other)["f"])
    assert {d["kind"] for d in found["differences"]} == {"split", "loan"}
    by_layer = stammbaum.distances(tmp_path / "both.stammbaum", coding="colleague").value.values
    assert (by_layer == stammbaum.distances(other).value.values).all()
    assert {found["source"] for found in stammbaum.impact(tmp_path / "both.stammbaum")} == {
        "Coding of theirs"
    }
    assert stammbaum.reconcile(ours, ours)["kappa"] == 1
