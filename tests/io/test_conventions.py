"""Marks and codes, including the faults that users have met in other programs."""

import datetime

import openpyxl
import pytest

import stammbaum
from stammbaum import Ambiguous, StammbaumError
from stammbaum.io.tables.cells import parse_codes, split_synonyms
from tests.support.wordlists import by_form, long_text, partition, simulate, true_partition

HEAD = "ID\tDOCULECT\tCONCEPT\tFORM\tCOGID\n"


def long(*rows):
    return HEAD + "".join("\t".join(map(str, row)) + "\n" for row in rows)


def test_empty_zero_and_negative_codes_are_no_sets(file):
    codes = ["", "", 0, 0, -1, -1, 7, 7]
    words = by_form(
        stammbaum.read(
            file(long(*((n, f"L{n}", "hand", f"w{n}", c) for n, c in enumerate(codes))))
        ).wordlist
    )
    assert [word.status for word in words.values()] == ["uncoded"] * 4 + ["borrowed"] * 2 + [
        "coded"
    ] * 2
    assert {word.sets for word in words.values()} == {(), (7,)}


def test_zero_is_a_class_where_codes_restart(file):
    _, _, cells = simulate()
    text = "language,concept,word,cognacy\n" + "".join(
        f"{n},{g},{f},{c - 1}\n" for (n, g), (f, c) in cells.items()
    )
    assert partition(stammbaum.read(file(text)).wordlist) == true_partition(cells)
    assert "0 is a class." in stammbaum.info(file(text))["notes"]
    assert stammbaum.info(file(text), {"zero": "uncoded"})["uncoded"] == sum(
        c == 1 for _, c in cells.values()
    )


def test_a_repeated_row_id_drops_no_word(file, tmp_path):
    path = file(long((1, "A", "x", "a", 1), (1, "B", "x", "b", 1), (2, "C", "x", "c", 1)))
    assert "used twice" in " ".join(stammbaum.info(path)["notes"])
    stammbaum.convert(path, tmp_path / "out.tsv")
    words = by_form(stammbaum.read(tmp_path / "out.tsv").wordlist)
    assert [words[form].key for form in "abc"] == ["1", "3", "2"]


@pytest.mark.parametrize(
    "form",
    [
        "na",
        "nan",
        "null",
        "None",
        "NaN",
        "nil",
        "true",
        "+ka",
        "-ka",
        "ka-lu",
        "=ta",
        "@a",
        "'a",
        '"a',
        'k"a',
        "007",
    ],
)
@pytest.mark.parametrize("layout", ["long", "wide"])
def test_odd_words_are_words(file, form, layout):
    wide = f"Gloss\tA\tB\nhand\t{form}\tlima\nwater\twai\tvai\nfire\tapi\tafi\n"
    text = (
        wide if layout == "wide" else long((1, "A", "hand", form, 1), (2, "B", "hand", "lima", 1))
    )
    assert {form, "lima"} <= set(by_form(stammbaum.read(file(text)).wordlist))


def test_stray_quotation_marks_swallow_no_rows(file):
    rows = [(1, "A", "x", '"a', 1), (2, "B", "x", "b", 1), (3, "C", "x", 'c"', 1)]
    assert list(by_form(stammbaum.read(file(long(*rows))).wordlist)) == ['"a', "b", 'c"']


def test_headings_and_names_match_in_any_letter_case(file):
    facts = stammbaum.info(
        file(
            "Id;Doculect;concept;Form;CogID\n1;Dutch;Hand;hand;1\n2;dutch;foot;voet;2\n3;German;hand;Hand;1\n"
        )
    )
    assert (facts["languages"], facts["concepts"], facts["cognate_sets"]) == (2, 2, 2)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1252", ["Fuß", "cœur", "año", "Bär"]), ("cp1251", ["рука", "нога", "вода", "огонь"])],
)
def test_windows_encodings(file, encoding, words):
    text = long(*((n, f"L{n}", "hand", word, 1) for n, word in enumerate(words)))
    assert list(by_form(stammbaum.read(file(text, encoding=encoding)).wordlist)) == words


def test_the_original_text_and_unknown_columns_are_kept(file):
    text = 'Language,Gloss,Word,Speaker,Set\nA,hand,"ka, lu (of a child, too)",Ann,1 & 2\nB,hand,lu,Bo,2?\n'
    words = by_form(stammbaum.read(file(text)).wordlist)
    assert list(words) == ["ka", "lu (of a child, too)", "lu"]
    assert (words["ka"].original, words["ka"].extra) == (
        "ka, lu (of a child, too)",
        {"Speaker": "Ann"},
    )
    assert (
        words["lu"].doubt
        and words["lu"].sets == words["lu (of a child, too)"].sets != words["ka"].sets
    )


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("1.0", ["1"]),
        ("8, 3", ["8", "3"]),
        ("1 2", ["1", "2"]),
        ("I-B", ["I-B"]),
        ("094.1ea4", ["094.1ea4"]),
        ("< MALAY -1", ["< MALAY -1"]),
        ("to lie:A", ["to lie:A"]),
    ],
)
def test_code_values(cell, labels):
    assert [code.label for code in parse_codes(cell)] == labels


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("a/b", ["a", "b"]),
        ("/ab/", ["/ab/"]),
        ("/a/, /b/", ["/a/", "/b/"]),
        ("a [x; y]; b", ["a [x; y]", "b"]),
        ("–; am", ["am"]),
        ("a ~ b,", ["a", "b"]),
    ],
)
def test_synonyms(cell, forms):
    assert split_synonyms(cell, ",;/~") == forms


def test_tone_numbers_are_not_taken_for_codes(file):
    text = "Gloss\tA\tB\tC\nhand\tʂou35\tsou21\tsiu53\nwater\tʂuei35\tsui21\tsy53\nfire\txuo35\tho21\tfo53\n"
    assert "ʂou35" in by_form(stammbaum.read(file(text)).wordlist)


def test_what_a_spreadsheet_spoiled_is_listed(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        HEAD.split(),
        [1, "A", "x", "#NAME?", 1],
        [2, "B", "x", "b", datetime.date(2020, 2, 1)],
        [3, "C", "x", "c", 1],
    ):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    facts = stammbaum.info(tmp_path / "a.xlsx")
    assert [cell["place"] for cell in facts["skipped"]] == ["Sheet, cell D2", "Sheet, cell D3"]
    assert (facts["words"], facts["uncoded"]) == (2, 1)


def test_two_plausible_readings_are_a_question_with_its_option(file):
    path = file(",P,Q\nR,aba,oko\nS,ulu,imi\n")
    with pytest.raises(
        Ambiguous, match=r"--layout languages-in-columns .* --layout languages-in-rows"
    ):
        stammbaum.read(path)
    for layout, names in (("languages-in-columns", "PQ"), ("languages-in-rows", "RS")):
        assert (
            "".join(
                row.name
                for row in stammbaum.read(path, {"layout": layout}).wordlist.languages.values()
            )
            == names
        )


def test_files_with_the_same_codes_are_not_joined_on_a_guess(file):
    names, _, cells = simulate()
    head, *rows = long_text(cells).splitlines(keepends=True)
    halves = [
        file(head + "".join(r for r in rows if r.split("\t")[1] in half), f"{n}.tsv")
        for n, half in enumerate((names[:3], names[3:]))
    ]
    with pytest.raises(Ambiguous, match="--across-files"):
        stammbaum.read(halves)
    assert partition(stammbaum.read(halves, {"across_files": "shared"}).wordlist) == true_partition(
        cells
    )
    assert len(partition(stammbaum.read(halves, {"across_files": "separate"}).wordlist)) > len(
        true_partition(cells)
    )


def test_a_shifted_row_is_refused_with_its_number(file):
    with pytest.raises(StammbaumError, match=r"row 3: There are more cells"):
        stammbaum.read(file("ID,DOCULECT,CONCEPT,FORM,COGID\n1,A,x,a,1\n2,B,x,b,c,1\n3,C,x,d,1\n"))


def test_roles_can_be_overridden(file):
    path = file(
        "Gloss\tSpanish\tA\tB\nhand\tmano\tlima\trima\nsample\tx\ty\tz\nwater\tagua\twai\tvai\n"
    )
    wordlist = stammbaum.read(path, {"columns": {"b": "extra"}, "rows": {3: "skip"}}).wordlist
    assert [row.name for row in wordlist.languages.values()] == ["A", "B"]
    assert [row.extra for row in wordlist.concepts.values()] == [
        {"Spanish": "mano"},
        {"Spanish": "agua"},
    ]


@pytest.mark.parametrize(
    ("code", "status"),
    [("nan", "uncoded"), ("7.0", "coded"), ("7.0E+00", "coded"), ("７", "coded")],
)
def test_codes_as_other_programs_print_them(file, code, status):
    rows = [(n, f"L{n}", "hand", f"w{n}", c) for n, c in enumerate([7, 7, 7, code])]
    word = by_form(stammbaum.read(file(long(*rows))).wordlist)["w3"]
    assert (word.status, word.sets) == (status, (7,) * (status == "coded"))
