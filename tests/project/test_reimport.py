import pytest

import stammbaum
from stammbaum import Ambiguous, StammbaumError
from stammbaum.project import edits
from stammbaum.project.project import Project
from tests.support.wordlists import by_form

FIRST = "Gloss,A,,B,\nhand,lima,1,ima,1\nwater,wai,1,su,2\nfire,api,,afi,\n"


@pytest.fixture
def path(file, tmp_path):
    stammbaum.convert(file(FIRST, "list.csv"), tmp_path / "a.stammbaum")
    return tmp_path / "a.stammbaum"


def test_it_adds_and_updates_keeps_our_coding_and_is_one_step(path, file):
    with Project(path) as project:
        words = by_form(project.wordlist)
        project.apply(*edits.assign([words["su"]], words["wai"].sets[0]))
        project.apply(*edits.set_form(words["api"], "apuy"))
        project.apply(*edits.rename(project, "language", 2, "Bee"))
        before = dict(project.wordlist.words)
    newer = file(
        "Gloss,A,,B,,C,\nhand,lima,5,imma,5,rima,5\nwater,wai,1,su,2,tubig,3\nfire,api,1,kalayo,2,,\nsun,,,,,arau,1\n",
        "list.csv",
    )
    shown = stammbaum.import_into(path, newer, dry_run=True)
    assert stammbaum.read(path).wordlist.words == before
    assert stammbaum.import_into(path, newer) == shown
    assert ("Form changed", "Bee, ‘hand’", "ima", "imma") in shown
    assert {
        "Language added",
        "Concept added",
        "Coding added",
        "Coded differently; ours is kept",
    } <= {row.kind for row in shown}
    with Project(path) as project:
        words = by_form(project.wordlist)
        assert set(words) == {
            "lima",
            "imma",
            "rima",
            "wai",
            "su",
            "tubig",
            "apuy",
            "afi",
            "kalayo",
            "arau",
        }
        assert words["lima"].sets == words["imma"].sets == words["rima"].sets
        assert words["wai"].sets == words["su"].sets != words["tubig"].sets
        project.undo()
        assert project.wordlist.words == before and len(project.wordlist.languages) == 2


def test_the_same_file_again_changes_nothing(path, file):
    assert stammbaum.import_into(path, file(FIRST, "list.csv")) == []


def test_codes_of_new_languages_alone_need_a_decision(path, file):
    more = file("Gloss,C,,D,\nhand,rima,1,kamay,2\nwater,vai,1,tubig,3\n")
    with pytest.raises(Ambiguous, match="--across-files"):
        stammbaum.import_into(path, more)
    stammbaum.import_into(path, more, reading={"across_files": "shared"})
    words = by_form(stammbaum.read(path).wordlist)
    assert words["rima"].sets == words["lima"].sets


def test_the_project_remembers_how_a_file_is_to_be_read(file, tmp_path):
    source = file(",P,Q\nR,aba,oko\nS,ulu,imi\n")
    stammbaum.convert(source, tmp_path / "b.stammbaum", reading={"layout": "languages-in-rows"})
    differences = stammbaum.import_into(
        tmp_path / "b.stammbaum", file(",P,Q\nR,aba,oko\nS,ulu,imi\nT,ene,\n")
    )
    assert differences[0][:2] == ("Language added", "T")


def test_bad_input_leaves_the_project_as_it_was(path, file):
    before = path.read_bytes()
    with pytest.raises(StammbaumError):
        stammbaum.import_into(path, file("((a,b);"))
    assert path.read_bytes() == before
