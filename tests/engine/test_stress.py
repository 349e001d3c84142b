"""Cancelled runs, degenerate data, kills and full disks: a result or a message, and nothing lost."""

import contextlib
import itertools
import os
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

import stammbaum
from stammbaum.api import studying
from stammbaum.api.drawing import layouts, view_of
from stammbaum.api.dressing import drawing_of
from stammbaum.figures.page import Printed
from stammbaum.io.write import render
from stammbaum.methods import METHODS
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import Cancelled, StammbaumError
from stammbaum.model.run import Run
from stammbaum.project import codec
from stammbaum.studies import STUDIES
from tests.engine.test_methods import data_for, every_method

SHORT = {
    "sweeps": 20,
    "networks": 2,
    "trees": 20,
    "replicates": 4,
    "bootstrap": 20,
    "conditions": "main",
}


def short(kind):
    return {name: value for name, value in SHORT.items() if name in kind.model_fields}


@every_method
def test_it_can_be_cancelled_at_its_start_middle_and_end_and_then_runs_as_before(method, home):
    reports, settings, threads = [], short(method.settings), threading.active_count()
    whole = method(
        data_for(method), settings, Run(threads=1, on_progress=lambda *said: reports.append(said))
    )
    for when in (0, (len(reports) - 1) // 2, len(reports) - 2):
        count, run = itertools.count(), Run()
        run.on_progress = lambda *_, count=count, run=run, when=when: (
            next(count) >= min(when, 40) and run.cancel()
        )
        with pytest.raises(Cancelled):
            method(data_for(method), settings, run)
        assert threading.active_count() <= threads
    assert codec.encode("result", method(data_for(method), settings, Run())) == codec.encode(
        "result", whole
    )


def degenerate(seed):
    """A few languages and meanings of the example, thinned, and often all alike or all different."""
    chance, wordlist = np.random.default_rng(seed), stammbaum.example().wordlist
    languages = chance.choice(12, chance.choice([1, 2, 3, 4, 7]), False) + 1
    concepts = chance.choice(100, chance.choice([1, 2, 12]), False) + 1
    share, kind = chance.choice([0.5, 1]), chance.integers(5)
    changes = ({"sets": (1,), "form": "a"}, {"sets": (), "unrelated": True}, {"form": "?"}, {}, {})[
        kind
    ]
    words = {
        n: word._replace(**changes)
        for n, word in wordlist.words.items()
        if word.language in languages and word.concept in concepts and chance.random() < share
    }
    place = {"Latitude": str(chance.choice([90, 0, -33])), "Longitude": "180"}
    rows = {
        n: row._replace(extra=place) if kind < 2 else row
        for n, row in wordlist.languages.items()
        if n in languages
    }
    return Dataset(wordlist=replace(wordlist, languages=rows, words=words))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("STAMMBAUM_STRESS", 12))))
def test_degenerate_data_give_figures_and_files_or_a_message(seed, home):
    data, outcomes = degenerate(seed), []

    @contextlib.contextmanager
    def either():
        try:
            yield
            outcomes.append("done")
        except StammbaumError as error:
            outcomes.append(str(error))

    for method in METHODS.values():
        with either():
            result = method(data, short(method.settings), Run())
            codec.dumps(codec.encode("result", result))
            for extension in (".nex", ".nwk", ".tsv"):
                with either():
                    render(stammbaum.read(result), extension)
            for shape in layouts(result) if result.is_drawable else ():
                view = view_of(data, result).styled(shape=shape, shade=["all"])
                assert np.isfinite(Printed(drawing_of(data, result, view)).sheet(len).size).all()
    for name, study in STUDIES.items():
        with either():
            study.needs and studying.conducted(name, [data], short(study.settings), None, Run())
    with either():
        stammbaum.stability(data)
    assert "done" in outcomes and all(text.endswith((".", "done")) for text in outcomes)


KILLED = """
import os, sqlite3, sys, itertools, stammbaum
steps, connect = itertools.count(), sqlite3.connect
def step(*_):
    if next(steps) == int(sys.argv[1]):
        os._exit(9)
def watched(*given, **options):
    connection = connect(*given, **options)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(step)
    return connection
sqlite3.connect = watched
"""


@pytest.mark.parametrize("statement", [40, 700, 1300])
@pytest.mark.parametrize(
    "action",
    ["import_into('a.stammbaum', 'more.tsv')", "convert('more.tsv', 'a.stammbaum', replace=True)"],
)
def test_a_kill_during_an_import_or_a_save_leaves_the_project_as_it_was(
    tmp_path, action, statement
):
    stammbaum.convert(stammbaum.example(), path := tmp_path / "a.stammbaum")
    stammbaum.convert(
        Dataset(wordlist=stammbaum.simulate("words", words=400).wordlist), tmp_path / "more.tsv"
    )
    with stammbaum.edit(path) as editor:
        editor.mark("doubt", "English|hand")
    before = stammbaum.read(path).wordlist.words
    killed = subprocess.run(
        [sys.executable, "-c", f"{KILLED}stammbaum.{action}", str(statement)], cwd=tmp_path
    )
    assert killed.returncode == 9 and stammbaum.read(path).wordlist.words == before
    with stammbaum.edit(path) as editor:
        assert editor.undo()


FULL = """
import resource, signal, stammbaum, sys
from stammbaum_app.launch import main
data = stammbaum.read("a.stammbaum")
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
for command in sys.argv[1:]:
    sys.argv[1:] = command.split()
    assert main() == 1, command
"""


def test_on_a_full_disk_every_export_fails_with_a_message_and_spares_the_earlier_file(tmp_path):
    stammbaum.tree(stammbaum.example(), out=tmp_path / "a.stammbaum")
    for name in ("b.tsv", "b.xlsx", "b.nex", "b.zip", "b.pdf", "b.png", "b.html"):
        (tmp_path / name).write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    commands = [
        f"convert a.stammbaum b.{end}" for end in ("tsv", "xlsx", "nex", "zip", "stammbaum")
    ]
    commands += [
        "draw a.stammbaum -o b.pdf",
        "draw a.stammbaum -o b.png",
        "report a.stammbaum -o b.html",
    ]
    done = subprocess.run(
        [sys.executable, "-B", "-c", FULL, *commands], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stderr.count("stammbaum: b.") == len(commands), done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_unforeseen_error_gives_a_plain_message_and_a_log(home, monkeypatch, capsys):
    from stammbaum_app.launch import main

    monkeypatch.setattr(stammbaum.api.painting, "paint", stammbaum.api.painting.paint)
    monkeypatch.setattr(stammbaum.api, "info", lambda *_: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["stammbaum", "info", "words.tsv"])
    status, said = main(), capsys.readouterr().err
    assert status == 70 and "Traceback" not in said
    assert (
        str(home / "errors.log") in said
        and "ZeroDivisionError" in (home / "errors.log").read_text()
    )
