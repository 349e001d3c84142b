import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.api.drawing import view_of
from stammbaum.api.dressing import drawing_of
from stammbaum.model.errors import ProjectUnavailable
from stammbaum.model.run import Run
from stammbaum.project import characters, codec, drafts, edits
from stammbaum.project.project import Project
from stammbaum.project.store import FORMAT_VERSION
from tests.support.wordlists import by_form

EDITOR = """
import stammbaum
from stammbaum.model.run import Run
from stammbaum.project import drafts, edits
project = drafts.start(stammbaum.example(), Run())
for n in range(1, 1200):
    project.apply(*edits.set_text("word", project.wordlist.words[n], "comment", "seen"))
    print(n, flush=True)
input()
"""


@pytest.fixture
def path(tmp_path):
    stammbaum.convert(stammbaum.example(), tmp_path / "a.stammbaum")
    return tmp_path / "a.stammbaum"


def comment(project, text):
    return project.apply(*edits.set_text("word", project.wordlist.words[1], "comment", text))


@pytest.mark.parametrize("confirmed", [1, 7, 40])
def test_after_a_kill_the_draft_is_offered_with_every_confirmed_edit(home, confirmed):
    with subprocess.Popen(
        [sys.executable, "-c", EDITOR], stdout=subprocess.PIPE, stdin=subprocess.PIPE
    ) as editor:
        while int(editor.stdout.readline()) < confirmed:
            pass
        assert drafts.abandoned() == []
        editor.kill()
        confirmed += len(editor.stdout.readlines())
    (draft,) = drafts.abandoned()
    with Project(draft.path) as project:
        assert (
            sum(word.comment == "seen" for word in project.wordlist.words.values())
            == draft.edits
            >= confirmed
        )


def test_on_a_full_disk_the_edit_is_refused_and_the_rest_can_be_saved_elsewhere(path, tmp_path):
    with Project(path) as project:
        comment(project, "kept")
        project._store._connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StammbaumError, match=r"disk is full.*all before it is safe"):
            comment(project, os.urandom(50_000).hex())
        assert (
            project.wordlist.words[1].comment
            == stammbaum.read(path).wordlist.words[1].comment
            == "kept"
        )
        project.save_as(tmp_path / "b.stammbaum")
        assert comment(project, os.urandom(50_000).hex()) and project.undo() and project.undo()


def test_a_read_only_project_can_be_read_and_copied(path, home, monkeypatch):
    # The administrator may write anywhere, so permissions alone would prove nothing.
    monkeypatch.setattr(os, "access", lambda target, mode: Path(target) != path)
    with pytest.raises(ProjectUnavailable, match="read-only"):
        Project(path)
    with drafts.copy_of(path, Run()) as copy:
        assert comment(copy, "mine")
    assert stammbaum.read(path).wordlist.words[1].comment == ""


def test_a_second_editor_is_refused_but_a_reader_is_not(path):
    with Project(path):
        with pytest.raises(ProjectUnavailable, match="another window"):
            Project(path)
        with pytest.raises(StammbaumError, match="another window"):
            stammbaum.convert(stammbaum.example(), path, replace=True)
        assert stammbaum.info(path)["words"] == 1200
    Project(path).close()
    assert [found.name for found in path.parent.iterdir()] == [path.name]


def test_a_change_behind_our_back_is_not_overwritten(path):
    with Project(path) as project:
        with closing(sqlite3.connect(path)) as other, other:
            other.execute("UPDATE state SET revision = revision + 1")
        with pytest.raises(StammbaumError, match="Another program has changed"):
            comment(project, "late")


def test_a_project_that_was_moved_away_can_still_be_saved(path, tmp_path):
    with Project(path) as project:
        comment(project, "kept")
        path.unlink()
        with pytest.raises(StammbaumError, match="has been moved"):
            comment(project, "lost?")
        project.save_as(path)
    assert stammbaum.read(path).wordlist.words[1].comment == "kept"


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:20_000] + bytes(30_000) + content[50_000:], "damaged"),
        (lambda content: b"", "not a Stammbaum project"),
        (f"PRAGMA user_version = {FORMAT_VERSION + 1}", "newer Stammbaum"),
        ("UPDATE word SET row = '{\"id\": 1' WHERE id = 1", "damaged"),
        ("DELETE FROM language WHERE id = 1", "damaged"),
        ("CREATE TRIGGER t AFTER UPDATE ON state BEGIN DELETE FROM word; END", "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_explained_and_left_alone(path, harm, message):
    if callable(harm):
        path.write_bytes(harm(path.read_bytes()))
    else:
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(harm)
    before = path.read_bytes()
    with pytest.raises(StammbaumError, match=message):
        Project(path)
    assert path.read_bytes() == before


def test_a_project_does_not_reveal_its_authors_folders(file, tmp_path):
    stammbaum.convert(file("Gloss,A,B\nhand,lima,ima\nwater,wai,vai\n"), tmp_path / "a.stammbaum")
    assert str(tmp_path).encode() not in (tmp_path / "a.stammbaum").read_bytes()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_file_of_each_format_version_opens_whole(tmp_path, version):
    with closing(sqlite3.connect(tmp_path / "old.stammbaum")) as connection:
        connection.executescript(
            (Path(__file__).parent / f"format-{version}.sql").read_text("utf-8")
        )
    with Project(tmp_path / "old.stammbaum") as project:
        words, data = by_form(project.wordlist), project.data
        assert words["ima"].loan and words["lima"].sets == words["rima"].sets and words["vai"].doubt
        methods = ["nj", "neighbornet", "cognate"] + ["bayes"] * (version > 1)
        if version > 2:
            methods += ["median-joining", "scaling", "mml"]
            drawings = [
                drawing_of(data, r, view_of(data, r), strict=True)
                for r in data.results
                if r.is_drawable
            ]
            assert drawings[1].placed == {"A": (1.5, -1)} and drawings[1].groups[0].name == "G"
        assert [result.method for result in data.results] == methods
        if version > 1:
            assert 1000 < stammbaum.group(data, "L0,L1")["age"]["median"] < 1200
        assert all(map(data.is_current, data.results)) and data.characters.languages == ("A", "B")
        project.undo()
        assert not by_form(project.wordlist)["ima"].loan
        assert (data.wordlist.whole_words, data.characters.characters[0].excluded) == [
            ("all", ""),
            ("any", "areal"),
        ][version > 1]
        project.apply(*characters.add(project, ["added later"]))
    assert (
        stammbaum.read(tmp_path / "old.stammbaum").characters.characters[-1].name == "added later"
    )


def test_an_older_view_keeps_its_layout():
    view = codec.decode("view", {"id": 1, "unrooted": True, "overlay": True, "outgroup": ["A"]})
    assert (view.style, view.outgroup) == ({"shape": "unrooted", "overlay": True}, ("A",))
