import csv
import tempfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stammbaum
from stammbaum.io import names
from stammbaum.io.builder import Builder
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from stammbaum.model.wordlist import name_key, tidy
from tests.support.trees import network_splits, path_lengths, random_tree, tree_splits
from tests.support.wordlists import forms, partition

AWKWARD = [
    "na",
    "NA",
    "null",
    "?",
    "-",
    "=1+1",
    "+ka",
    "-ka",
    "@a",
    "'=a",
    '"a',
    'a"b',
    "a, b",
    "a;b",
    "#1",
    "<i>x</i> & y_1%",
    "1.0",
    "007",
    "ṽȇː",
    "a {b}",
    "Wari'",
    "[x] (y)",
    "a__b",
    "_x41_",
]
texts = (
    st.one_of(st.sampled_from(AWKWARD), st.text("abɛŋʔ _'\"(),;:[]=-̃1", min_size=1, max_size=6))
    .map(tidy)
    .filter(bool)
)
optional = st.one_of(st.just(""), texts)
notes = st.one_of(optional, st.just("two\nlines\tand a tab"))
extras = st.dictionaries(
    st.sampled_from(["Source", "Gloss", "Loan", "Tone", "cogid"]), texts, max_size=2
)


def distinct(least, most):
    return st.lists(texts, min_size=least, max_size=most, unique_by=name_key)


@st.composite
def wordlists(draw):
    builder = Builder()
    languages = [
        builder.new_language(name, group=draw(optional), extra=draw(extras))
        for name in draw(distinct(2, 3))
    ]
    concepts = [
        builder.new_concept(name, reviewed=draw(st.booleans()), extra=draw(extras))
        for name in draw(distinct(1, 3))
    ]
    for _ in range(draw(st.integers(1, 8))):
        codes = draw(st.lists(st.integers(1, 4), max_size=2, unique=True))
        parts = draw(st.lists(st.one_of(st.none(), st.integers(5, 7)), max_size=2))
        loan = draw(st.booleans())
        builder.word(
            draw(st.sampled_from(languages)),
            draw(st.sampled_from(concepts)),
            draw(texts),
            segments=draw(st.sampled_from(["", "t a + k u", "- a"])),
            alignment=draw(st.sampled_from(["", "- t a - k"])),
            sets=tuple(builder.cognate_set(code, "") for code in codes),
            parts=tuple(part and builder.cognate_set(part, "") for part in parts),
            unrelated=not (codes or any(parts) or loan) and draw(st.booleans()),
            loan=loan,
            doubt=draw(st.booleans()),
            excluded=draw(st.booleans()),
            comment=draw(notes),
            extra=draw(extras),
        )
    for number, row in builder.sets.items():
        builder.sets[number] = row._replace(
            root=draw(optional), note=draw(notes), donor=draw(optional), extra=draw(extras)
        )
    return builder.finish()


def everything(wordlist):
    """All that a wordlist says, apart from the numbers and keys that hold it together."""
    seen = {}

    def cognate_set(number):
        row = number and wordlist.sets[number]
        return row and (
            seen.setdefault(number, len(seen)),
            row.root,
            row.note,
            row.donor,
            dict(row.extra),
        )

    words = [
        word._replace(
            language=wordlist.languages[word.language].name,
            concept=wordlist.concepts[word.concept].name,
            sets=list(map(cognate_set, word.sets)),
            parts=list(map(cognate_set, word.parts)),
            extra=dict(word.extra),
            key="",
            split_off=False,
        )
        for word in wordlist.words.values()
    ]
    named = [
        {row.name: row._replace(id=0, key="", extra=dict(row.extra)) for row in table.values()}
        for table in (wordlist.languages, wordlist.concepts)
    ]
    return words, named


def again(source, name, **options):
    with tempfile.TemporaryDirectory() as folder:
        stammbaum.convert(source, Path(folder) / name, **options)
        if name == "cldf":
            assert pycldf.Dataset.from_metadata(Path(folder) / "cldf/cldf-metadata.json").validate()
        return stammbaum.read(Path(folder) / name)


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.xlsx", "cldf", "a.zip", "a.stammbaum"])
@given(wordlists())
def test_wordlists_lose_nothing(name, wordlist):
    assert everything(again(Dataset(wordlist=wordlist), name).wordlist) == everything(wordlist)


@given(wordlists())
def test_wide_excel_keeps_words_sets_and_loans(wordlist):
    back = again(Dataset(wordlist=wordlist), "a.xlsx", wide=True).wordlist
    assert (forms(back), partition(back)) == (forms(wordlist), partition(wordlist))
    assert sum(word.loan for word in back.words.values()) == sum(
        word.loan for word in wordlist.words.values()
    )


@pytest.mark.parametrize(
    "source",
    [
        "as-saved/turkic.tsv",
        "as-saved/sinitic.tsv",
        "as-saved/tujia.tsv",
        "as-saved/aslian.xls",
        "wordlists/train/chaconarawakan",
    ],
)
@pytest.mark.parametrize("name", ["a.tsv", "cldf"])
def test_real_wordlists_lose_nothing(shared, source, name):
    data = stammbaum.read(shared / source)
    assert everything(again(data, name).wordlist) == everything(data.wordlist)


def test_iecor_goes_back_to_valid_cldf_with_its_sources_loans_and_credits(shared):
    data = stammbaum.read(shared / "cldf/iecor")
    back = again(data, "cldf")
    assert everything(back.wordlist) == everything(data.wordlist)
    assert [word.key for word in back.wordlist.words.values()] == [
        word.key for word in data.wordlist.words.values()
    ]
    kept, original = back.origins[0].kept, data.origins[0].kept
    assert (kept["sources"], kept["properties"]) == (original["sources"], original["properties"])
    assert [table["rows"] for table in kept["tables"]] == [
        table["rows"] for table in original["tables"]
    ]


@pytest.mark.parametrize("wide", [False, True])
def test_formulas_stay_text_in_spreadsheets(tmp_path, wide):
    builder, formulas = Builder(), ["=1+1", "+ka", "-ka", "@SUM(A1)"]
    for form in formulas:
        builder.word(builder.language(f"={form}"), builder.concept("=x"), form)
    data = Dataset(wordlist=builder.finish())
    stammbaum.convert(data, tmp_path / "a.xlsx", wide=wide)
    cells = [
        cell
        for row in openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0]
        for cell in row
        if cell.value
    ]
    assert {cell.data_type for cell in cells} == {"s"} and set(formulas) <= {
        cell.value for cell in cells
    }
    stammbaum.convert(data, tmp_path / "a.csv")
    assert not [
        cell
        for row in csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
        for cell in row
        if cell[:1] in tuple("=+-@")
    ]


@given(
    st.text(st.characters(exclude_categories=["Cs"]), min_size=1) | st.text("_ x4Aa1.", min_size=1)
)
def test_escaped_names_are_plain_and_reversible(name):
    escaped = names.escaped(name)
    assert escaped.replace(".", "_").isidentifier() and escaped.isascii()
    assert names.unescaped(escaped) == names.unescaped(names.quoted(name)) == name


@pytest.mark.parametrize("program", [None, "mrbayes"])
@given(distinct(4, 6), st.integers(0, 99))
def test_names_survive_trees_distances_and_splits(program, labels, seed):
    tree = random_tree(len(labels), seed)
    tree = replace(tree, labels=tuple(label and labels[int(label[1:])] for label in tree.labels))
    for name in ("a.nwk", "a.nex"):
        assert tree_splits(
            again(Result(tree, ""), name, program=program).results[0].value
        ) == pytest.approx(tree_splits(tree))
    matrix = path_lengths(tree)
    for name in ("a.phy", "a.nex"):
        back = again(Result(matrix, ""), name, program=program).distances
        assert back.languages == matrix.languages and back.values == pytest.approx(matrix.values)
    splits = stammbaum.network(Dataset(distances=matrix))
    assert network_splits(
        again(splits, "a.nex", program=program).results[0].value
    ) == pytest.approx(network_splits(splits.value))


@pytest.mark.parametrize("name", ["a.nex", "a.xlsx", "a.csv"])
def test_characters_keep_their_weights_and_polymorphism(shared, name):
    data = stammbaum.read(shared / "ringe-taylor/ie_dataset.csv")
    back = again(data, name)
    assert [c[:3] for c in back.characters.characters] == [
        c[:3] for c in data.characters.characters
    ]
    assert stammbaum.distances(back).value.values == pytest.approx(
        stammbaum.distances(data).value.values
    )
