import json
import math
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

import stammbaum
from stammbaum.cli.main import main
from stammbaum.io import newick
from stammbaum.model import cluster as clusters
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset, Place
from stammbaum.model.errors import Cancelled
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.phylo.stability import Stability
from stammbaum.project import codec
from stammbaum.studies import known_trees
from stammbaum.studies.distortion import distortion
from stammbaum.studies.findings import mean_of, percent_of

SMALL = {"conditions": "main", "networks": 3, "languages": 12, "methods": "upgma,nj,parsimony"}


def rows(findings, name):
    table = next(table for table in findings.tables if table.name == name)
    return [dict(zip(table.headings, row, strict=True)) for row in table.rows]


@pytest.mark.parametrize("size", [2, 5, 6, 40])
def test_intervals_are_students_and_wilsons(size):
    values = np.random.default_rng(size).random(size)
    assert mean_of(values)[1:] == pytest.approx(
        scipy.stats.ttest_1samp(values, 0).confidence_interval(), abs=2e-3
    )
    wilson = scipy.stats.binomtest(1, size).proportion_ci(method="wilson")
    assert np.divide(percent_of(1, size)[1:], 100) == pytest.approx(wilson, abs=1e-3)


def test_the_design_has_28_conditions_and_each_observation_a_verdict():
    found = stammbaum.study("methods", networks=2, languages=10, methods="upgma, NJ, parsimony")
    assert len(known_trees.CONDITIONS) == len(rows(found, "errors")) / 3 == 28
    assert [text[0] for text in found.sentences[1:]] == list("12345")
    upgma, _, parsimony = (row["Unscreened"].value for row in rows(found, "overall"))
    assert upgma > parsimony


def test_nj_upgma_agrees_with_an_independent_rerun():
    ladder, balanced = (
        "(" * 14 + "a" + "".join(f",b{n})" for n in range(14)),
        "((((a,b),(c,d)),((e,f),(g,h))),(((i,j),(k,l)),((m,n),o)))",
    )
    assert [distortion(newick.parse(text, 0, {})[0]) for text in (balanced, ladder)] == [31, 91]
    table = [list(row.values())[3:] for row in rows(stammbaum.study("nj-upgma"), "distances")[:4]]
    rerun = [
        (4.3, 5.0, 0.6, 3.9, 0),
        (6.3, 5.4, 1.4, 5.3, 0),
        (7.6, 6.0, 2.5, 5.9, 0),
        (9.3, 7.6, 4.4, 6.5, 0),
    ]
    assert np.array(table)[..., 0] == pytest.approx(np.array(rerun), abs=0.55)


def test_the_edge_noise_of_a_dated_tree_ignores_its_outliers():
    lengths = [*np.linspace(90, 650, 19), 5000]
    tree = newick.parse(
        "[&R](" + ",".join(f"a{n}:{t}" for n, t in enumerate(lengths)) + ");", 0, {}
    )[0]
    (row,) = rows(stammbaum.study("nj-upgma", Result(tree, ""), trees=20), "edges")
    assert [cell.value for cell in row.values()] == pytest.approx([90, 650, 370, 280 / 370])


def test_the_four_measures_equal_counting_by_hand():
    genera = {("F", "a"): "xxxy", ("F", "b"): "yy", ("G", "c"): "xzz", ("H", "d"): "x"}
    places = {
        f"{g}{n}": Place((f, "", g))
        for (f, g), states in genera.items()
        for n in range(len(states))
    }
    cells = [(n, 0, state) for n, state in enumerate("".join(genera.values()))]
    found = Stability(
        CharacterMatrix.from_cells(tuple(places), (Character("c"),), cells), places, Run()
    ).measures()
    assert found["nichols"] == pytest.approx((3 / 4 + 1 + 2 / 3) / 3)
    related = (math.sqrt(6) / 2 + 1 + math.sqrt(3) / 3) / (math.sqrt(6) + 1 + math.sqrt(3))
    unrelated = (3 + 3 + 1) / (18 + 6 + 3)
    assert found["wichmann-holman"] == pytest.approx((related - unrelated) / (1 - unrelated))
    assert (found["solovyev"], found["changes per language"]) == (-3, 0.3)
    shares, differing = (
        np.array([3 / 4 + 1 / 3, 1 / 4 + 1, 2 / 3]) / 3,
        np.array([1 / 2 + 2 / 3, 1 / 2, 2 / 3]) / 3,
    )
    assert found["maslova"] == pytest.approx(
        shares @ np.sqrt((1 - differing / (2 * shares * (1 - shares))).clip(0))
    )


def test_maslovas_regression_finds_the_chances_of_change_away_from_equilibrium():
    chance = np.random.default_rng(1)
    first = np.repeat(chance.random(3000) < np.repeat([0.1, 0.5, 0.9], 1000), 2)
    now = np.where(first, chance.random(6000) > 0.3, chance.random(6000) < 0.05)
    places = {str(n): Place(("F", "", str(n // 2)), str(n // 2000)) for n in range(6000)}
    matrix = CharacterMatrix.from_cells(
        tuple(places), (Character("c"),), [(n, 0, str(s)) for n, s in enumerate(now)]
    )
    assert Stability(matrix, places, Run()).measures()["maslova"] == pytest.approx(0.65, abs=0.04)


def test_slow_characters_are_the_stable_ones_and_can_be_chosen():
    data = stammbaum.simulate("characters", morphological=0, heterotachy=0)
    found = stammbaum.stability(data)["characters"]
    for measure in ("maslova", "nichols", "wichmann-holman", "solovyev"):
        slow, medium, fast = (np.mean([row[measure] for row in found[n::3]]) for n in range(3))
        assert slow > medium > fast
    whole, stable = (stammbaum.distances(data, most_stable=share) for share in (100, 30))
    assert (
        stable.facts["characters"] == 90 and stable.value.values.mean() < whole.value.values.mean()
    )
    assert (
        stable.value.values.mean()
        < stammbaum.distances(data, weights="stability").value.values.mean()
        < whole.value.values.mean()
    )


def test_the_quartiles_of_wals_beside_a_random_quarter(shared):
    found = stammbaum.study("stability", shared / "cldf/wals", halvings=2, rarest=30)
    scores = {
        (r["Stability"], r["Measure"], r["Quarter"]): r["Quartet distance"].value
        for r in rows(found, "quartiles")
    }
    held_out = [
        scores["Measured on other families", "Wichmann–Holman", q]
        for q in ("most stable", "least stable")
    ]
    assert "238 languages" in found.sentences[0] and held_out[0] < held_out[1] and len(scores) == 33


def test_the_disputed_groups_of_ringe_and_taylor_are_the_published_ones(shared):
    source = shared / "ringe-taylor/ringe_screened_dataset.csv"
    found = rows(
        stammbaum.study(
            "indo-european", source, methods="upgma,parsimony,weighted-compatibility", bootstrap=3
        ),
        "groups",
    )
    upgma, parsimony, weighted = found[:3]
    assert upgma["Subgroups"] != "10 of 10" == parsimony["Subgroups"] and len(found) == 6
    assert (
        parsimony["Germanic with Italic and Celtic"],
        weighted["Germanic with Italic and Celtic"],
    ) == ("yes", "no")
    assert weighted["Nearest to Germanic"] == "Albanian" and weighted["Satem core"] == "yes"


def test_the_table_of_groups_takes_anyones_data():
    groups = ["Iberian=Spanish,Portuguese", "English,Polish"]
    found = stammbaum.study(
        "indo-european",
        stammbaum.example(),
        groups=groups,
        place="Polish",
        outgroup="Romance",
        sweeps=30,
        bootstrap=5,
    )
    assert {(r["Subgroups"], r["English,Polish"]) for r in rows(found, "groups")} == {
        ("3 of 3", "no")
    }
    assert (
        len(rows(found, "groups")) == 6 and "Czech" in rows(found, "groups")[0]["Nearest to Polish"]
    )


def test_a_shuffled_coding_is_further_from_the_reference_than_the_experts(tmp_path):
    data = replace(stammbaum.example(), title="list")
    (tmp_path / "list.tre").write_text(
        "((English,German,Dutch,Swedish),(French,Italian,Spanish,Portuguese),(Lithuanian,(Russian,Polish,Czech)));"
    )
    order = {c: np.random.default_rng(c).permutation(12) + 1 for c in data.wordlist.concepts}
    words = {
        n: w._replace(language=int(order[w.concept][w.language - 1]))
        for n, w in data.wordlist.words.items()
    }
    (tmp_path / "codings").mkdir()
    stammbaum.convert(
        Dataset(wordlist=replace(data.wordlist, words=words)), tmp_path / "codings/list.svm.tsv"
    )
    found = stammbaum.study(
        "cognates",
        data,
        detectors="sca,svm",
        references=str(tmp_path),
        codings=str(tmp_path / "codings"),
        sweeps=60,
    )
    (row,) = rows(found, "quartets")
    assert row["experts"].value < 0.02 and row["sca"].value < 0.15 and row["svm"].value > 0.4


def test_my_data_predicts_the_errors_on_histories_that_are_known():
    predicted, real = [], []
    for seed in range(1, 5):
        data = stammbaum.simulate(
            "characters", languages=20, lexical=90, morphological=0, missing=10, seed=seed
        )
        found = stammbaum.study("my-data", data, methods="upgma,parsimony", replicates=4)
        assert found.sentences[0].startswith(
            "On data like yours, Parsimony recovers the history best"
        )
        assert all(
            r["Simulated"].value == pytest.approx(r["Yours"], rel=0.1)
            for r in rows(found, "fit")[:2]
        )
        predicted.append(rows(found, "methods")[1]["Missing branches"].value)
        real.append(
            stammbaum.compare(stammbaum.tree(data, "parsimony"), data.results[0])["false_negatives"]
        )
    assert np.mean(predicted) == pytest.approx(np.mean(real), abs=2)


def test_an_interrupted_study_repeats_nothing_and_ends_the_same(tmp_path, monkeypatch, capsys):
    done, replicate = [], known_trees._replicate
    monkeypatch.setattr(
        known_trees, "_replicate", lambda *given: done.append(given[-1]) or replicate(*given)
    )

    def interrupt(*_):
        if len(done) == 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        stammbaum.study("methods", out=tmp_path, threads=1, on_progress=interrupt, **SMALL)
    with (tmp_path / "finished.jsonl").open("a") as stream:
        stream.write('\n["cut sh')
    assert (
        main(
            [
                "study",
                "methods",
                "-o",
                str(tmp_path),
                "--json",
                *(f"--{k}={v}" for k, v in SMALL.items()),
            ]
        )
        == 0
    )
    assert len(done) == len(set(done)) == 12
    assert (
        json.loads(capsys.readouterr().out)["summary"]
        == stammbaum.study("methods", **SMALL).sentences
    )
    assert {path.name for path in tmp_path.iterdir()} == {
        "errors.tsv",
        "overall.tsv",
        "missed.pdf",
        "report.html",
        "finished.jsonl",
    }
    assert "Missed (%) low" in (tmp_path / "errors.tsv").read_text()


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(tmp_path):
    from distributed import Client

    def start(*arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
        common = (
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            "at.json",
        )
        return subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{arguments[0]}", *common, *arguments[1:]],
            **quiet,
        )

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)),
    ]
    try:
        with Client(scheduler_file=str(tmp_path / "at.json"), set_as_default=False) as client:
            client.wait_for_workers(2, 120)
            address, killed, data = client.scheduler.address, threading.Event(), stammbaum.example()
            for method, settings in (
                ("nj", {"bootstrap": 20}),
                ("parsimony", {"bootstrap": 6}),
                ("bayes", {"sweeps": 30, "clock": "strict", "stones": 1}),
            ):
                here, there = (
                    stammbaum.tree(data, method, cluster=where, **settings)
                    for where in (None, address)
                )
                assert codec.encode("result", here) == codec.encode("result", there)

            def kill_one(stage, share):
                if share and not killed.is_set():
                    killed.set()
                    processes[1].kill()

            larger = SMALL | {"networks": 30}
            there = stammbaum.study("methods", cluster=address, on_progress=kill_one, **larger)
            assert killed.is_set() and len(client.scheduler_info()["workers"]) == 1
            assert there.tables == stammbaum.study("methods", **larger).tables
            clusters._client(address).close()
    finally:
        for process in processes:
            process.kill()
            process.wait()
