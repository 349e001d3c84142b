"""Headings and side columns as people type them, against a simulated list with known sets."""

import json

import numpy as np
import pytest

import stammbaum
from stammbaum import Ambiguous, StammbaumError
from stammbaum.phonetics.segments import case_is_distinctive
from tests.support.wordlists import partition, simulate, true_partition

LANGUAGES, GLOSSES, CELLS = simulate(missing=0)


def text(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def wide(headings, cells):
    return text([*headings, *([gloss, *cells(gloss)] for gloss in GLOSSES)])


def long(heading, value):
    rows = ([n, g, form, value(n, g, code)] for (n, g), (form, code) in CELLS.items())
    return text([["Language", "Gloss", "Form", heading], *rows])


def forms(gloss):
    return [CELLS[name, gloss][0] for name in LANGUAGES]


def codes(gloss):
    return [CELLS[name, gloss][1] for name in LANGUAGES]


def headed(pattern):
    return [pattern.format(name) for name in LANGUAGES]


def mixed(*columns):
    return [cell for cells in zip(*columns, strict=True) for cell in cells]


def spellings(gloss):
    return [form.upper() for form in forms(gloss)]


def same(cell):
    return [cell] * len(LANGUAGES)


CODED = {
    "code first": wide(
        [["Gloss", *mixed(headed("{} code"), LANGUAGES)]], lambda g: mixed(codes(g), forms(g))
    ),
    "unnamed code first": wide(
        [["Gloss", *mixed(same("cog"), LANGUAGES)]], lambda g: mixed(codes(g), forms(g))
    ),
    "codes last, in another order": wide(
        [["Gloss", *LANGUAGES, *headed("{}_cog")[::-1]]], lambda g: forms(g) + codes(g)[::-1]
    ),
    "three columns each": wide(
        [["Gloss", *mixed(headed("{} orthography"), headed("{} (IPA)"), headed("Cognate {}"))]],
        lambda g: mixed(spellings(g), forms(g), codes(g)),
    ),
    "two rows of headings": wide(
        [
            ["", *mixed(LANGUAGES, same(""), same(""))],
            ["Gloss", *mixed(same("orth"), same("IPA"), same("cog"))],
        ],
        lambda g: mixed(spellings(g), forms(g), codes(g)),
    ),
    "spaced letters last": wide(
        [["Gloss", *LANGUAGES, "Cognacy"]],
        lambda g: [*forms(g), " ".join(chr(96 + code) for code in codes(g))],
    ),
    "digits last": wide(
        [["Gloss", *LANGUAGES, "Cognacy"]], lambda g: [*forms(g), "".join(map(str, codes(g)))]
    ),
    "unknown heading": long("Similarity group", lambda n, g, code: code),
    "roots": long("Etymon", lambda n, g, code: f"*{g}{chr(96 + code)}-"),
}

UNCODED = {
    "count": wide([["Gloss", *LANGUAGES, "Number of sets"]], lambda g: [*forms(g), max(codes(g))]),
    "figures": wide([["Gloss", "Stability", *LANGUAGES]], lambda g: [len(g) / 7, *forms(g)]),
    "initials": wide([["Gloss", *LANGUAGES, "Checked by"]], lambda g: [*forms(g), "JS"]),
    "sentences": wide([["Gloss", "Frame", *LANGUAGES]], lambda g: [f"This is my {g}.", *forms(g)]),
    "word class": long("Class", lambda n, g, code: "NV"[len(g) % 2]),
    "prose": long("Cognates", lambda n, g, code: f"cf. Latin {g}"),
    "unrelated numbers": long("Tape", lambda n, g, code: (LANGUAGES.index(n) + len(g)) % 3),
}


@pytest.mark.parametrize("name", CODED)
def test_codes_go_to_their_own_language(file, name):
    wordlist = stammbaum.read(file(CODED[name])).wordlist
    assert [language.name for language in wordlist.languages.values()] == list(LANGUAGES)
    assert partition(wordlist) == true_partition(CELLS)


def test_the_spelling_is_kept_beside_the_transcription(file):
    words = stammbaum.read(file(CODED["three columns each"])).wordlist.words.values()
    assert all(word.original == word.form.upper() for word in words)


@pytest.mark.parametrize("name", UNCODED)
def test_side_columns_are_neither_languages_nor_codes(file, name):
    found = stammbaum.info(file(UNCODED[name]))
    assert (found["languages"], found["uncoded"]) == (len(LANGUAGES), len(CELLS))


def test_a_language_may_be_called_like_a_heading(file):
    names = [*LANGUAGES[:2], "No", *LANGUAGES[3:]]
    assert stammbaum.info(file(wide([["Gloss", *names]], forms)))["uncoded"] == len(CELLS)


@pytest.mark.parametrize("mark", ["no data", "N.A.", "n.d.", "(none)", "x", "0", "unknown"])
def test_missing_words_may_be_spelled_out(file, mark):
    table = wide(
        [["Gloss", *LANGUAGES]], lambda g: [mark, *forms(g)[1:]] if len(g) % 2 else forms(g)
    )
    assert stammbaum.info(file(table))["words"] == len(CELLS) - sum(len(g) % 2 for g in GLOSSES)


@pytest.mark.parametrize(
    ("usual", "marked"),
    [
        ("nein", "ja"),
        ("0.0", "1.0"),
        ("inherited", "Latin"),
        ("yerli", "alıntı"),
        ("5. no evidence for borrowing", "1. clearly borrowed"),
    ],
)
def test_only_marked_words_are_loans(file, usual, marked):
    table = long("Loan", lambda n, g, code: marked if g == GLOSSES[0] else usual)
    assert stammbaum.info(file(table))["borrowed"] == len(LANGUAGES)


def test_concepts_of_zeros_are_unfinished(file):
    table = long("COGID", lambda n, g, code: code if g in GLOSSES[:8] else 0)
    assert stammbaum.info(file(table))["coded"] == 8 * len(LANGUAGES)


def test_dialects_are_lists_of_their_own(file):
    rows = (["Aka", name, gloss, form] for (name, gloss), (form, _) in CELLS.items())
    wordlist = stammbaum.read(
        file(text([["Language", "Dialect", "Gloss", "Form"], *rows]))
    ).wordlist
    assert [language.name for language in wordlist.languages.values()] == headed("Aka {}")


def test_words_are_not_taken_for_missing_headings(file):
    with pytest.raises(StammbaumError, match="Add the languages' names"):
        stammbaum.read(file(wide([], forms)))
    found = stammbaum.info(file(wide([], lambda g: forms(g)[:1])))
    assert (found["languages"], found["words"]) == (1, len(GLOSSES))


def test_brackets_do_not_make_capitals_sounds():
    assert not case_is_distinctive(["/Hand/", "[Wasser]", "*Hund"])
    assert case_is_distinctive(["/haN/", "[wasEr]", "hunt"])


def test_forms_and_cognates_are_read_together(tmp_path):
    rows = [(f"f{n}", *cell, *word) for n, (cell, word) in enumerate(CELLS.items())]
    (tmp_path / "forms.csv").write_text(
        "ID,Language_ID,Parameter_ID,Form\n" + "".join(",".join(row[:4]) + "\n" for row in rows)
    )
    (tmp_path / "cognates.csv").write_text(
        "ID,Form_ID,Cognateset_ID\n" + "".join(f"{r[0]},{r[0]},{r[2]}-{r[4]}\n" for r in rows)
    )
    for path in (tmp_path, tmp_path / "forms.csv"):
        assert partition(stammbaum.read(path).wordlist) == true_partition(CELLS)


def test_the_cognacy_column_of_a_form_table(file, tmp_path):
    source = file(long("Cognacy", lambda n, g, code: code))
    stammbaum.convert(stammbaum.read(source, {"columns": {"D": "extra"}}), tmp_path / "cldf")
    (metadata,) = (tmp_path / "cldf").glob("*.json")
    described = json.loads(metadata.read_text())
    described["tables"] = [t for t in described["tables"] if "cognate" not in t["url"]]
    metadata.write_text(json.dumps(described))
    assert partition(stammbaum.read(tmp_path / "cldf/forms.csv").wordlist) == true_partition(CELLS)


@pytest.mark.parametrize("states", [("+", "-"), ("yes", "no")])
def test_both_values_of_a_feature_are_states(file, states):
    rows = [
        [name, *(states[int(bit)] for bit in bits)]
        for name, bits in [("Aka", "0001"), ("Bor", "0111"), ("Cim", "1110")]
    ]
    data = stammbaum.read(file(text([["Language", "Tone", "Case", "Gender", "Dual"], *rows])))
    assert stammbaum.distances(data).value.values[0].tolist() == [0, 0.5, 1]


@pytest.mark.parametrize(
    "table", [",Aka,Bor,Cim\nAka,,,\nBor,85,,\nCim,40,42,\n", "Aka\n85\tBor\n40\t42\tCim\n"]
)
def test_a_triangle_of_percentages(file, table):
    with pytest.raises(Ambiguous, match="distances or similarities"):
        stammbaum.read(file(table))
    matrix = stammbaum.read(file(table), {"content": "similarities"}).distances
    assert matrix.languages == ("Aka", "Bor", "Cim")
    assert np.allclose(matrix.values[2], [0.6, 0.58, 0])


def test_phylip_names_and_diagonals(file):
    strict = "3\nOld Englis0.0 0.1 0.2\nOld Norse 0.1 0.0 0.3\nGothic    0.2 0.3 0.0\n"
    assert stammbaum.read(file(strict)).distances.languages[0] == "Old Englis"
    with pytest.raises(StammbaumError, match="not zero"):
        stammbaum.read(file("3\nAka 100 80 20\nBor 80 100 30\nCim 20 30 100\n"))


def test_a_tree_copied_from_nexus(file):
    assert stammbaum.info(file("tree one = [&R] ((A,B),C);"))["languages"] == 3


def nexus(form, rows, more=""):
    matrix = "\n".join(f"{name} {row}" for name, row in zip("ABC", rows, strict=True))
    return f"#NEXUS\nbegin data; dimensions ntax=3 nchar=4; {form} matrix\n{matrix}\n; end; {more}"


def test_nexus_exclusions_and_weights_count(file):
    sets = "begin assumptions; charset old = 1; exset * bad = old; wtset * w = 2: 2; end;"
    data = stammbaum.read(file(nexus("", ["0000", "1100", "0011"], sets)))
    assert stammbaum.distances(data).value.values[0].tolist() == [0, 0.5, 0.5]


def test_nexus_equates(file):
    data = stammbaum.read(file(nexus('format equate="x={01}";', ["x000", "1100", "0011"])))
    assert set(data.characters.state_names) == {"0", "1"}
    assert len(data.characters.state) == 13


def test_ascertainment_columns_are_no_data(file, tmp_path):
    source = file(CODED["unknown heading"])
    stammbaum.convert(source, tmp_path / "beast.nex", program="beast")
    assert stammbaum.info(tmp_path / "beast.nex")["characters"] == len(true_partition(CELLS))


def test_the_pair_without_common_data_is_named(file):
    table = "Language,Gloss,Form,Cognate\nAka,hand,ma,1\nBor,foot,pe,1\nCim,eye,ok,1\n"
    with pytest.raises(StammbaumError, match="Aka and Bor"):
        stammbaum.distances(file(table))


def test_an_overlong_name_is_an_error(tmp_path):
    with pytest.raises(StammbaumError):
        stammbaum.read(tmp_path / ("x" * 300))


@pytest.mark.parametrize("mark", ["-", "?", "NA"])
def test_a_missing_mark_beside_a_state_is_no_state(file, mark):
    table = f"Feature,Aka,Bor,Cim\nf1,1/{mark},2,1\nf2,1,2,2\n"
    matrix = stammbaum.read(file(table), {"layout": "languages-in-columns"}).characters
    assert matrix.state_names == ("1", "2", "1", "2")


@pytest.mark.parametrize("corner", ["Language", ""])
@pytest.mark.parametrize(
    "names",
    ["English German Dutch", "Dutch French English", "Dutch English Gloss", "Gloss Note Source"],
)
def test_in_a_square_matrix_a_language_is_never_taken_for_a_heading(file, corner, names):
    a, b, c = names.split()
    data = stammbaum.read(
        file(f"{corner},{a},{b},{c}\n{a},0,0.3,0.2\n{b},0.3,0,0.1\n{c},0.2,0.1,0\n")
    )
    assert data.distances.languages == (a, b, c) and data.distances.values[0].tolist() == [
        0,
        0.3,
        0.2,
    ]


SQUARE = "English,0,0.3,0.2\nGerman,0.3,0,0.1\nDutch,0.2,0.1,0\n"


@pytest.mark.parametrize(
    "table",
    [
        "LANGUAGE,ENGLISH,GERMAN,DUTCH\n" + SQUARE,
        f"Language,English,German,Dutch\n{SQUARE}Total,0.5,0.4,0.3\n",
        ",English,German,Dutch,Mean\n" + SQUARE.replace("\n", ",0.25\n"),
        "Dutch,German,English,Language\n0.2,0.3,0,English\n0.1,0,0.3,German\n0,0.1,0.2,Dutch\n",
        ",Dutch,German,English\nEnglish,0.2,0.3,0\nGerman,0.1,0,0.3\nDutch,0,0.1,0.2\n",
        "English,German,Dutch\n0,0.3,0.2\n0.3,0,0.1\n0.2,0.1,0\n",
    ],
)
def test_a_square_matrix_as_people_lay_it_out(file, table):
    matrix = stammbaum.read(file(table)).distances
    order = [matrix.languages.index(name) for name in ("English", "German", "Dutch")]
    assert len(matrix.languages) == 3
    assert matrix.values[np.ix_(order, order)].tolist() == [
        [0, 0.3, 0.2],
        [0.3, 0, 0.1],
        [0.2, 0.1, 0],
    ]


def test_a_misspelt_name_in_a_square_matrix_is_named(file):
    with pytest.raises(StammbaumError, match="‘Germna’ is called ‘German’"):
        stammbaum.read(file(",English,Germna,Dutch\n" + SQUARE))
