import contextlib
import gzip
import io
import json
import random
import socket
import zipfile

import openpyxl
import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.model import limits
from tests.io import test_formats
from tests.support.wordlists import long_text, simulate

NEXUS = "#NEXUS\nbegin data; dimensions ntax=2 nchar=3;\nmatrix\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("Dear colleague\nhere is the list\n", "only one column"),
        (bytes(range(256)) * 9, "neither text nor a spreadsheet"),
        (b"PK\x03\x04 cut short", "archive is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook is damaged"),
        ("ID\tDOCULECT\tCONCEPT\tFORM\n", "No words"),
        ('ID,DOCULECT,CONCEPT,FORM\n1,A,x,"ka\n2,B,x,lu\n', "line 2: A quotation mark"),
        ("((a,b),\n(c,d);", "line 2, character 6: The tree ends"),
        ("(a:1,b:x);", "‘x’ is not a branch length"),
        ("(a,(b,a));", "‘a’ occurs twice"),
        (NEXUS + "a 010\nb 01\n;", "b has 2 characters, not 3"),
        (NEXUS + "a 010\na 011\n;", "line 5: The name ‘a’ occurs twice"),
        (NEXUS + "a 010\nb 0", "ends in the middle of MATRIX"),
        ("#NEXUS\n[never closed\n", "line 2: This comment is never closed"),
        ("3\na 0 1 2\nb 1 0 3\n", "promises 3 languages"),
        ("2\na 0 1\nb 2 0\n", "from a to b differs"),
        ("2\na 0 -1\nb -1 0\n", "is negative"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><survey/>', "its own entities"),
        ("(" * 300_000, "limit of 200,000 nodes"),
        (
            "#NEXUS\nbegin data; dimensions ntax=99999 nchar=99999999; matrix a 0; end;",
            "the limit is",
        ),
        (gzip.compress(bytes(80_000_000), 9), "unpacks to more"),
    ],
    ids=range(21),
)
def test_the_message_names_the_file_the_place_and_the_cause(file, content, message):
    with pytest.raises(StammbaumError, match=message) as caught:
        stammbaum.read(file(content, "given.txt"))
    assert "given.txt" in str(caught.value)


def test_a_sheet_that_claims_a_far_cell_is_refused_before_it_is_allocated(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(StammbaumError, match="cells in a sheet"):
        stammbaum.read(tmp_path / "a.xlsx")


def ods(rows):
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body><office:spreadsheet>'
        f'<table:table table:name="S">{rows}</table:table></office:spreadsheet></office:body></office:document-content>'
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return packed.getvalue()


def test_ods_is_read_unless_it_repeats_a_cell_without_end(file):
    cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(
        f"<table:table-row>{''.join(cell('', c) for c in line.split())}</table:table-row>"
        for line in ("Gloss A B", "hand lima ima", "water wai vai")
    )
    padding = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    assert stammbaum.info(file(ods(rows + padding)))["words"] == 4
    endless = (
        '<table:table-row table:number-rows-repeated="1000000">'
        + cell(' table:number-columns-repeated="16384"', "x")
        + "</table:table-row>"
    )
    with pytest.raises(StammbaumError, match="cells in a sheet"):
        stammbaum.read(file(ods(endless)))


def test_too_many_words(file, monkeypatch):
    assert limits.WORDS >= 1_000_000
    monkeypatch.setattr(limits, "WORDS", 100)
    with pytest.raises(StammbaumError, match="the limit is 100"):
        stammbaum.read(file(long_text(simulate()[2])))


@pytest.mark.parametrize("key", ["url", "tableSchema", "dialect", "dc:source", "outside"])
def test_cldf_metadata_reaches_neither_the_network_nor_other_folders(tmp_path, monkeypatch, key):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda *where: attempts.append(where))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *where: attempts.append(where))
    stammbaum.convert(stammbaum.example(), tmp_path / "cldf")
    (tmp_path / "private.bib").write_text("secret")
    path = tmp_path / "cldf/cldf-metadata.json"
    metadata = json.loads(path.read_text("utf-8"))
    if key == "outside":
        metadata["dc:source"] = "../private.bib"
    else:
        (metadata if key == "dc:source" else metadata["tables"][0])[key] = "http://127.0.0.1/forms"
    path.write_text(json.dumps(metadata), "utf-8")
    if key in ("dc:source", "outside"):
        assert "sources" not in stammbaum.read(path).origins[0].kept
    else:
        with pytest.raises(StammbaumError, match="outside"):
            stammbaum.read(path)
    assert not attempts


def samples(folder):
    example = stammbaum.example()
    for name, source in (
        ("a.nex", example),
        ("n.nex", stammbaum.network(example)),
        ("t.nex", stammbaum.tree(example)),
        ("d.phy", stammbaum.distances(example)),
    ):
        stammbaum.convert(source, folder / name)
        yield (folder / name).read_text("utf-8")[:6000]
    yield from (
        test_formats.ASJP,
        test_formats.DYEN,
        test_formats.WORDSURV_6,
        test_formats.WORDSURV_7,
    )
    yield long_text(simulate(3, 4)[2])
    yield "No.,Gloss,A,,B,\n1,hand,lima,1,ima,1\n2,water,wai,1,su,2\n\n3,fire,api,1,-,\n"
    yield "WORD\thand\t\twater\t\nA\tlima\t1\twai\t1\nB\tima\t1\tsu\t2\n\nWORD\tfire\t\nA\tapi\t1\nB\tafi\t1\n"
    yield "Feature,weight,A,B,C\nP1,50,1,2,1/2\nP2,1,?,1,1\n"
    yield "((a:1,'b c':2)0.9:1,d[&x={1,2}]:3);"


def test_damaged_files_give_data_or_a_message_and_never_a_traceback(file, tmp_path):
    chance = random.Random(1)
    outcomes = set()
    for text in samples(tmp_path):
        for _ in range(150):
            pieces = list(text)
            for _ in range(chance.randint(1, 4)):
                at = chance.randrange(len(pieces) + 1)
                pieces[at : at + chance.choice((0, 1, 1, 5, 40, 4000))] = chance.choice(
                    ["", "", *"\n\t,;()[]'\"=0-1²", "\n\n", "9" * 30]
                )
            outcome = "message"
            with contextlib.suppress(StammbaumError):
                stammbaum.info(file("".join(pieces)))
                outcome = "data"
            outcomes.add(outcome)
    assert outcomes == {"data", "message"}
