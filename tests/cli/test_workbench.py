import json

import pytest

import stammbaum
from stammbaum.cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        assert main(arguments) == status
        printed = capsys.readouterr()
        return (
            printed.err
            if status
            else json.loads(printed.out)
            if "--json" in arguments
            else printed.out
        )

    return call


def test_a_survey_from_nothing_to_a_similarity_table(run, file):
    def edit(*arguments, **options):
        return run("edit", "s.stammbaum", *arguments, **options)

    run("edit", "s.stammbaum", "--new", "add", "language", "Upper", "Coast", "Lower")
    edit("add", "list", "swadesh", "100")
    edit("transcribe", "Coast", str(file("ng > ŋ")))
    for language, forms in {
        "Upper": ("Nisi", "mata"),
        "Coast": ("ngisi", "kere"),
        "Lower": ("Nihi", "mata"),
    }.items():
        for concept, form in zip(("tooth", "eye"), forms, strict=True):
            edit("type", language, concept, form, *["--xsampa"] * (language != "Coast"))
    edit("code", "Upper|tooth", "Coast|tooth", "Lower|tooth")
    edit("code", "Upper|eye", "Lower|eye")
    edit("mark", "loan", "Coast|eye", "--donor", "Tok Pisin")
    edit("align", "Upper|tooth", "ŋ i s i -", "Coast|tooth", "ŋ i s - i")
    edit("set", "Upper|tooth", "--root", "*ŋisi", "--note", "see Blust")
    edit("language", "coast", "--latitude", "5°30′ S", "--date", "1880 CE")
    assert (
        run("distances", "s.stammbaum", "--method", "similarity")
        == "Language\tCoast\tUpper\tLower\nCoast\t100.0\t50.0\t50.0\nUpper\t50.0\t100.0\t100.0\nLower\t50.0\t100.0\t100.0\n"
    )
    (about,) = run("sets", "s.stammbaum", "--word", "Lower|tooth", "--json")["sets"]
    assert about["root"] == "*ŋisi" and [m["alignment"] for m in about["members"]][:2] == [
        "ŋ i s i -",
        "ŋ i s - i",
    ]
    assert [event["what"] for event in about["history"]][::2] == [
        "root was: empty; note was: empty",
        "joined: ŋisi, ngisi, ŋihi",
    ]
    assert run("search", "s.stammbaum", "#[nasal]i", "--sounds").count("tooth") == 3
    assert (
        run("search", "s.stammbaum", "at", "--replace", "ak")
        == "Upper|eye|mata\tmata\tmaka\nLower|eye|mata\tmata\tmaka\n"
    )
    assert edit("replace", "at", "ak", "--json")["done"] == "Replace in 2 words"
    assert edit("undo", "--json")["done"] == "Undo Replace in 2 words"
    assert "must be the word" in edit("align", "Upper|eye", "m a t", status=1)
    assert "no language ‘Middle’" in edit("code", "Middle|eye", status=1)
    assert "exists" in run("edit", "s.stammbaum", "--new", "undo", status=1)


def test_morphemes_are_cut_and_coded(run):
    stammbaum.convert(stammbaum.example(), "e.stammbaum")
    assert "no morpheme 2" in run("edit", "e.stammbaum", "code", "English|sun@2", status=1)
    run("edit", "e.stammbaum", "segment", "English|sun", "s + ʌ n")
    run("edit", "e.stammbaum", "code", "English|sun@2", "German|sun@1")
    words = [w for w in stammbaum.read("e.stammbaum").wordlist.words.values() if w.parts]
    assert [word.parts for word in words] == [(None, words[1].parts[0]), words[1].parts]


def test_the_reports_print(run):
    stammbaum.convert(stammbaum.example(), "e.tsv")
    run("cognates", "e.tsv", "--method", "sca", "-o", "other.tsv")
    assert "split\t" in run("reconcile", "e.tsv", "other.tsv", "-o", "both.stammbaum")
    assert "Coding of other" in run("impact", "both.stammbaum")
    assert run("correspondences", "e.tsv").startswith("Examples\tExceptions\tEnglish")
    assert run("sets", "e.tsv").count("Set ") == stammbaum.info("e.tsv")["cognate_sets"]
    assert "Only a project" in run("edit", "e.tsv", "undo", status=1)
