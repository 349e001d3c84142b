import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stammbaum
from stammbaum import StammbaumError
from stammbaum.io.read import read
from stammbaum.io.source import Source
from stammbaum.io.tables.reading import Reading
from stammbaum.methods import METHODS
from stammbaum.model.fingerprint import ASPECTS
from stammbaum.model.run import Run
from stammbaum.project import edits
from stammbaum.project.project import Project, load
from tests.support.wordlists import long_text, partition, simulate


def small():
    return read([Source("a.tsv", long_text(simulate(4, 4)[2]).encode())], Reading(), Run())


def content(wordlist):
    return [
        list(table.items())
        for table in (wordlist.languages, wordlist.concepts, wordlist.words, wordlist.sets)
    ]


def some_edit(project, kind, n):
    wordlist = project.wordlist
    words = list(wordlist.words.values())
    if not words or not wordlist.sets:
        return edits.add_names(project, "language", [f"new {n} {project.revision}"])
    chosen = list(dict.fromkeys(words[(n * k) % len(words)].id for k in (1, 3)))
    chosen = [wordlist.words[number] for number in chosen]
    word = chosen[0]
    return [
        lambda: edits.assign(chosen, list(wordlist.sets)[n % len(wordlist.sets)]),
        lambda: edits.new_set(project, chosen),
        lambda: edits.merge_sets(project, chosen),
        lambda: edits.uncode(chosen),
        lambda: edits.mark_unrelated(chosen),
        lambda: edits.toggle(chosen, ("loan", "doubt", "excluded")[n % 3]),
        lambda: edits.set_form(word, f"'; DROP TABLE word; -- {n}"),
        lambda: edits.add_word(project, word.language, word.concept, "ŋa"),
        lambda: edits.remove_words(chosen),
        lambda: edits.remove(project, "language", [word.language]),
        lambda: edits.remove(project, "concept", [word.concept]),
        lambda: edits.rename(project, "language", word.language, f"renamed {project.revision}"),
        lambda: edits.add_names(project, "concept", [f"added {project.revision}"]),
    ][kind]()


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*range(13), "undo", "undo", "redo", "reopen"]), st.integers(0, 99)
        ),
        max_size=14,
    )
)
def test_undo_and_redo_follow_a_list_of_snapshots_across_restarts(steps):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.stammbaum"
        project = Project(path, content=small())
        states, now = [content(project.wordlist)], 0
        for step, n in steps:
            if step == "reopen":
                project.close()
                project = Project(path)
            elif step == "undo":
                now -= bool(project.undo())
            elif step == "redo":
                now += bool(project.redo())
            elif project.apply(*some_edit(project, step, n)):
                now += 1
                states[now:] = [content(project.wordlist)]
            on_disk = load(path, Run())
            assert content(project.wordlist) == content(on_disk.wordlist) == states[now]
            assert (project.undo_name is None, project.redo_name is None) == (
                now == 0,
                now == len(states) - 1,
            )
            assert all(
                project.data.fingerprint(aspect) == on_disk.fingerprint(aspect)
                for aspect in ASPECTS
            )
        while project.undo():
            pass
        assert content(project.wordlist) == states[0]
        project.close()


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "a.stammbaum", content=small()) as opened:
        yield opened


def test_a_result_is_out_of_date_only_while_what_it_read_differs(project):
    by_sets, by_forms = (
        METHODS[name](project.snapshot(), {}, Run()) for name in ("cognate", "levenshtein")
    )
    word = project.wordlist.words[1]
    for edit, expected in (
        (edits.new_set(project, [word]), [False, True]),
        (edits.set_form(word, "other"), [True, False]),
        (edits.set_text("word", word, "comment", "check"), [True, True]),
    ):
        project.apply(*edit)
        assert [project.data.is_current(result) for result in (by_sets, by_forms)] == expected
        project.undo()
        assert project.data.is_current(by_sets) and project.data.is_current(by_forms)


def test_merging_joins_whole_sets_and_keeps_their_notes(project):
    first, second = project.wordlist.words[1], list(project.wordlist.words.values())[-1]
    for word, note in ((first, "one"), (second, "two")):
        project.apply(
            *edits.set_text("cognate_set", project.wordlist.sets[word.sets[0]], "note", note)
        )
    before = partition(project.wordlist)
    project.apply(*edits.merge_sets(project, [first, second]))
    (joined,) = partition(project.wordlist) - before
    assert joined == frozenset().union(*(before - partition(project.wordlist)))
    assert project.wordlist.sets[first.sets[0]].note == "one; two"


def test_a_name_cannot_be_used_twice(project):
    with pytest.raises(StammbaumError, match="already a language"):
        project.apply(*edits.rename(project, "language", 2, " ARDU"))


def test_a_corrected_form_keeps_what_was_saved_and_its_segments_follow(project):
    word = project.wordlist.words[1]._replace(form="taku", segments="t a k u")
    corrected = edits.set_form(word, "tʰaku").changes[0].after
    assert (corrected.original, corrected.segments) == ("taku", "tʰ a k u")
    assert (
        edits.set_form(word._replace(form="tacou"), "tacoux").changes[0].after.segments == "t a k u"
    )


def test_converting_a_project_keeps_its_history(project, tmp_path):
    project.apply(*edits.uncode([project.wordlist.words[1]]))
    stammbaum.convert(project.path, tmp_path / "b.stammbaum")
    with Project(tmp_path / "b.stammbaum") as copy:
        assert copy.undo_name == project.undo_name is not None
