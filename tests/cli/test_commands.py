import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pypdf
import pytest

import stammbaum
from stammbaum.cli.main import main
from tests.support.wordlists import NAMES, long_text, simulate


@pytest.fixture
def words(file):
    return file(long_text(simulate()[2]), "words.tsv")


@pytest.fixture
def run(capsys):
    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


def program(*arguments, flags=()):
    command = [sys.executable, *flags, "-m", "stammbaum_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_help_loads_neither_qt_nor_numba():
    done = program("--help", flags=("-X", "importtime"))
    assert all(
        name in done.stdout for name in ("info", "convert", "distances", "tree", "network", "draw")
    )
    assert "numpy" in done.stderr and not re.search("PySide6|numba", done.stderr)


def test_json_is_alone_on_standard_output(run, words, tmp_path):
    status, out, err = run(
        "tree",
        words,
        "--method",
        "UPGMA",
        "--seed",
        5,
        "--threads",
        1,
        "--json",
        "-o",
        tmp_path / "a.nwk",
    )
    facts = json.loads(out)
    assert (status, facts["seed"], facts["distance"], facts["meanings"], facts["languages"]) == (
        0,
        5,
        "cognate",
        30,
        6,
    )
    assert "Shared-cognate distance" in err
    assert (
        json.loads(run("info", tmp_path / "a.nwk", "--json")[1]).items()
        >= {"languages": 6, "trees": 1}.items()
    )


def test_each_command_reads_what_the_one_before_wrote(run, words, tmp_path):
    assert run("convert", words, tmp_path / "a.stammbaum")[0] == 0
    assert run("distances", tmp_path / "a.stammbaum", "-o", tmp_path / "a.phy")[0] == 0
    assert all(name in (tmp_path / "a.phy").read_text("utf-8") for name in NAMES[:6])
    status, text, _ = run("network", tmp_path / "a.phy")
    assert status == 0 and "BEGIN TAXA;" in text and "BEGIN SPLITS;" in text


def test_reading_options_and_a_saved_reading(run, file):
    table = file(",P,Q\nR,aba,oko\nS,ulu,imi\n")
    status, _, err = run("info", table)
    assert status == 1 and "--layout languages-in-rows" in err
    _, out, _ = run(
        "info", table, "--layout", "languages-in-rows", "--missing-marks", "imi", "--json"
    )
    again = json.loads(run("info", table, "--reading", file(out, "reading.json"), "--json")[1])
    assert again["words"] == json.loads(out)["words"] == 3


def test_inputs_and_projects_are_not_overwritten(run, words, tmp_path):
    before, project = words.read_bytes(), tmp_path / "a.stammbaum"
    (tmp_path / "link.tsv").symlink_to(words)
    for target in (words, tmp_path / "link.tsv"):
        assert "never overwritten" in run("convert", words, target)[2]
    assert words.read_bytes() == before
    assert [run("convert", words, project, *more)[0] for more in ((), (), ("--replace",))] == [
        0,
        1,
        0,
    ]
    run("convert", words, tmp_path / "cldf")
    for target in ("cldf", "cldf/forms.csv", "cldf/cldf-metadata.json"):
        assert "never overwritten" in run("convert", tmp_path / "cldf", tmp_path / target)[2]


def test_a_failure_is_one_message_and_leaves_the_old_output(run, file, tmp_path):
    out = file("old", "a.nwk")
    status, printed, err = run("tree", file("(a,b,c);", "given.nwk"), "-o", out)
    assert (status, printed, out.read_text()) == (1, "", "old")
    assert re.fullmatch(r"stammbaum: given.nwk: Neighbor joining needs a wordlist or .*\n", err)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.nwk", "given.nwk"]
    assert "No such file" in run("info", tmp_path / "absent.stammbaum")[2]


def test_draw_writes_names_as_text(file, tmp_path):
    name = "<i>x</i> & y_1%"
    tree = file(f"(('{name}':1,ŋa:1):1,c:2,d:1);")
    for out in ("a.svg", "a.pdf", "a.png"):
        assert program("draw", tree, "-o", tmp_path / out).returncode == 0
    assert {name, "ŋa"} <= {
        element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()
    }
    assert "ŋa" in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_very_tall_tree_is_cut_into_pages(file, tmp_path):
    stammbaum.draw(file("(" + ",".join(f"L{n}x:1" for n in range(2200)) + ");"), tmp_path / "a.pdf")
    pages = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert (
        len(pages) > 10
        and len(re.findall(r"L\d+x", "".join(page.extract_text() for page in pages))) == 2200
    )


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/scripting.md").read_text("utf-8")
    script = (
        "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
        + "\nimport sys\nassert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
    commands = re.findall(
        r"^stammbaum (.*)",
        "\n".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)),
        re.MULTILINE,
    )
    assert len(commands) > 5
    monkeypatch.chdir(tmp_path)
    for command in commands:
        assert main(shlex.split(command)) == 0, command


def test_detected_cognates_keep_their_ids_and_can_be_scored(run, words, tmp_path):
    assert (
        run("cognates", words, "--method", "sca", "--threshold", 0.4, "-o", tmp_path / "a.tsv")[0]
        == 0
    )
    given, written = (
        [line.split("\t")[:4] for line in path.read_text("utf-8").splitlines()]
        for path in (words, tmp_path / "a.tsv")
    )
    assert written == given
    assert json.loads(run("score", words, tmp_path / "a.tsv", "--json")[1])["f"] > 0.9
    run("cognates", words, "--complete", "-o", tmp_path / "b.tsv")
    assert (
        "1.000   1.000  1.000  hand" in run("score", words, tmp_path / "b.tsv", "--by-concept")[1]
    )
    run("convert", words, tmp_path / "c.tsv", "--align")
    assert all(
        word.alignment for word in stammbaum.read(tmp_path / "c.tsv").wordlist.words.values()
    )
