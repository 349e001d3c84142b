import csv
import io
import itertools
import re
import zipfile

import commonnexus
import pytest

import stammbaum
from tests.support.wordlists import forms, partition

# Languages, concepts, filled cells and sets, as the files' own README counts them.
AS_SAVED = {
    "hruso.tsv": (6, 307, 1820, 0),
    "khobwa.csv": (29, 100, 2766, 599),
    "koreanic.xlsx": (15, 246, 2316, 383),
    "chapacuran.xlsx": (10, 125, 1037, 285),
    "aslian.xls": (32, 146, 4533, 980),
    "alor-pantar.txt": (13, 331, 3911, 2403),
    "khasian.tsv": (6, 200, 1179, 661),
    "karen.csv": (10, 110, 1031, 231),
    "tujia.tsv": (5, 109, 513, 166),
    "turkic.tsv": (32, 254, 8360, 905),
    "sinitic.tsv": (19, 203, 4302, 831),
}
TEXT = [name for name in AS_SAVED if ".xls" not in name]


def counts(source):
    facts = stammbaum.info(source)
    return tuple(facts[key] for key in ("languages", "concepts", "cells", "cognate_sets"))


@pytest.mark.parametrize("name", AS_SAVED)
def test_files_open_as_saved_whatever_they_are_called(shared, file, name):
    assert counts(file((shared / "as-saved" / name).read_bytes(), "unnamed")) == AS_SAVED[name]


@pytest.mark.parametrize("name", TEXT)
@pytest.mark.parametrize(
    ("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16"), (",", "utf-16-le")]
)
def test_saving_again_with_a_title_and_empty_rows_changes_nothing(
    shared, file, name, separator, encoding
):
    path = shared / "as-saved" / name
    rows = list(
        csv.reader(
            io.StringIO(path.read_text("utf-8")), delimiter="," if name.endswith("csv") else "\t"
        )
    )
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [["Field notes, final"], [], *rows[:8], [""] * 3, *rows[8:], []]
    )
    clean, again = (
        stammbaum.read(source).wordlist
        for source in (path, file(text.getvalue(), encoding=encoding))
    )
    assert (forms(again), partition(again)) == (forms(clean), partition(clean))


def test_sets_have_the_sizes_of_the_published_conversion(shared):
    paths = (shared / "as-saved/chapacuran.xlsx", shared / "wordlists/train/birchallchapacuran")
    ours, theirs = (sorted(map(len, partition(stammbaum.read(path).wordlist))) for path in paths)
    assert ours == theirs


def test_synonyms_are_split_as_in_the_published_conversion(shared):
    paths = (shared / "as-saved/koreanic.xlsx", shared / "wordlists/train/leekoreanic")
    assert [stammbaum.info(path)["words"] for path in paths] == [2365, 2365]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("cldf/iecor", {"languages": 160, "concepts": 170, "words": 25731, "cognate_sets": 4981}),
        ("cldf/wals/StructureDataset-metadata.json", {"languages": 2662, "characters": 192}),
        ("ringe-taylor/ie_dataset.csv", {"languages": 24, "characters": 370}),
        ("wordlists/dev/data-pn-67-183.tsv", {"cognate_sets": 6494, "uncoded": 1013}),
        ("wordlists/dev/abvd.tsv", {"words": 12414, "cognate_sets": 3558}),
        ("nexus/chapacuran-mcct.trees", {"languages": 10, "trees": 1}),
        ("nexus/uralic-mrbayes.con", {"trees": 2}),
        ("nexus/uralic-figtree.tre", {"languages": 17, "trees": 1}),
        ("nexus/dene-yeniseian.con.tre", {"languages": 40, "trees": 1}),
        ("nexus/dene-yeniseian-splitstree4.nex.gz", {"trees": 3002, "splits": 107}),
        ("nexus/huon-posterior.trees.zip", {"languages": 14, "trees": 1000}),
        ("nexus/huon.stree6", {"languages": 14, "characters": 391, "splits": 40}),
        ("nexus/ie42-glottolog.tre", {"languages": 38, "trees": 1}),
    ],
)
def test_published_data(shared, path, expected):
    assert expected.items() <= stammbaum.info(shared / path).items()


@pytest.mark.parametrize(
    "name",
    [
        "alor-pantar.nex",
        "chapacuran-labelled.nex",
        "dene-yeniseian.NEX",
        "huon-phlorest.nex",
        "ie42-paps.nex",
        "semitic-multistate.nex",
    ],
)
def test_matrices_equal_those_that_commonnexus_reads(shared, name):
    matrix = stammbaum.read(shared / "nexus" / name).characters
    ours = {
        (matrix.languages[language], int(matrix.state_character[state]), matrix.state_names[state])
        for language, state in zip(matrix.language, matrix.state, strict=True)
    }
    # commonnexus keys characters by their labels, which some files repeat.
    text = re.sub(r"(?is)charstatelabels.*?;", "", (shared / "nexus" / name).read_text("utf-8"))
    rows = commonnexus.Nexus(text).characters.get_matrix()
    cells = ((taxon, n, cell) for taxon, row in rows.items() for n, cell in enumerate(row.values()))
    assert ours == {
        (taxon, n, state) for taxon, n, cell in cells for state in cell or () if state.isalnum()
    }


def test_ringe_taylor_keeps_weights_types_and_polymorphism(shared):
    screened = stammbaum.read(shared / "ringe-taylor/ringe_screened_dataset.csv").characters
    assert sum(character.weight == 50 for character in screened.characters) == 30
    assert [
        sum(c.kind == kind for c in screened.characters)
        for kind in ("phonological", "morphological", "lexical")
    ] == [22, 13, 259]
    full = stammbaum.read(shared / "ringe-taylor/ie_dataset.csv").characters
    cells = list(zip(full.state_character[full.state], full.language, strict=True))
    assert len({a[0] for a, b in itertools.pairwise(cells) if a == b}) == 224


def test_annotations_and_support_are_read(shared):
    tree = stammbaum.read(shared / "nexus/chapacuran-mcct.trees").results[0].value
    assert tree.rooted and tree.support[0] == 1 and "height_95%_HPD={" in tree.annotations[0]
    assert (
        0.96
        in stammbaum.read(shared / "nexus/uralic-mrbayes.con").results[0].value.trees[0].support
    )


def test_hidden_taxa_do_not_shift_the_names_of_splits(shared):
    splits = stammbaum.read(shared / "nexus/dene-yeniseian-splitstree4.nex.gz").results[1].value
    pairs = [
        {n for n, inside in zip(splits.languages, side, strict=True) if not inside}
        for side in splits.sides
    ]
    assert "hax" not in splits.languages and {"ket", "zko"} in pairs


def test_zipped_cldf(shared, tmp_path):
    folder = shared / "wordlists/train/chaconarawakan"
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"release/cldf/{path.name}")
    assert counts(tmp_path / "data.zip") == counts(folder) == (8, 102, 711, 276)
