import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import stammbaum
from stammbaum.kernels import pruning
from stammbaum.methods import METHODS
from stammbaum.methods.checkpoints import unfinished
from stammbaum.methods.groups import own_ages
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import Cancelled, StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.stochastic import states
from stammbaum.phylo.stochastic.diagnostics import effective_size
from stammbaum.phylo.stochastic.likelihood import first_parameters, new_engine
from stammbaum.phylo.stochastic.patterns import Model, Patterns
from stammbaum.project import codec
from stammbaum.simulation.columns import simulate
from tests.engine.test_likelihood import FIXED, TREE, every_tree, matrix_of

pytestmark = pytest.mark.usefixtures("home")


def table(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def test_the_posterior_is_that_of_mrbayes(shared):
    folder = shared / "reference"
    result = stammbaum.tree(
        folder / "ie12.nex", "bayes", ascertainment="absent", branch_mean=0.1, ess=1000
    )
    assert result.facts["converged"] and result.facts["min_ess"] >= 1000
    for row in table(folder / "ie12-posterior-splits.tsv"):
        found = stammbaum.group(result, row["split"])["probability"]
        assert found == pytest.approx(float(row["probability"]), abs=0.05), row["split"]
    ours = {"LnL": "likelihood", "TL": "tree_length", "pi(1)": "frequency", "alpha": "shape"}
    for row in (
        row for row in table(folder / "ie12-posterior-parameters.tsv") if row["parameter"] in ours
    ):
        name = ours[row["parameter"]]
        error = np.hypot(float(row["mcse"]), float(row["sd"]) / result.facts["ess"][name] ** 0.5)
        assert result.facts["parameters"][name]["mean"] == pytest.approx(
            float(row["mean"]), abs=4 * error
        )
    tree = result.value
    for node in np.flatnonzero(~np.isnan(tree.support)):
        assert tree.support[node] == pytest.approx(
            100 * tree.group(tree.languages[slice(*tree.spans[node])])["probability"]
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"clock": "strict", "calibrate": ["C,D=uniform:1000:1500"]},
        {
            "clock": "relaxed",
            "tree_prior": "coalescent",
            "model": "covarion",
            "gamma": 1,
            "calibrate": ["A,B,C,D,E=normal:3000:200", "C=400-600", "D=300"],
        },
    ],
    ids=["strict", "relaxed"],
)
def test_beast_runs_the_export_and_agrees(program, tmp_path, settings):
    matrix = simulate(
        replace(TREE, length=TREE.length / 4),
        Model(fixed=FIXED),
        30,
        np.random.default_rng(1),
        each=8,
    )
    names = ("A", "B", "C", "D", "E <é> & $(x)")
    data = Dataset(characters=replace(matrix, languages=names))
    settings = settings | {
        "calibrate": [text.replace("E", names[-1]) for text in settings["calibrate"]]
    }
    stammbaum.beast(data, tmp_path / "a.xml", **settings)
    text = (
        (tmp_path / "a.xml")
        .read_text()
        .replace('"10000000"', '"600000"')
        .replace('logEvery="1000"', 'logEvery="200"')
    )
    (tmp_path / "a.xml").write_text(text)
    done = subprocess.run(
        [program("beast2-mcmc"), "-seed", "1", "-java", "a.xml"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "Total calculation time" in done.stdout + done.stderr, (done.stdout + done.stderr)[
        -2000:
    ]
    rows, ours = (
        table(tmp_path / "a.log")[300:],
        stammbaum.tree(data, "bayes", ess=800, **settings).value,
    )
    for name, theirs, unit in (
        ("likelihood", "likelihood", 1),
        ("root_age", "tree.height", 1000),
        ("rate", ":rate", 1),
        ("frequency", ":frequency.2", 1),
    ):
        key = next(key for key in rows[0] if key.endswith(theirs))
        traces = (
            np.array([[float(row[key]) * unit for row in rows]]),
            ours.log[:, ours.burn_in :, ours.columns.index(name)],
        )
        error = np.sqrt(sum(trace.var() / effective_size(trace) for trace in traces))
        assert traces[0].mean() == pytest.approx(traces[1].mean(), abs=4 * error), name


def yule_tree(size, chance):
    """At one birth a millennium, going back in time."""
    children, ages, tops = [[] for _ in range(size)], [0.0] * size, list(range(size))
    length = np.full(2 * size - 1, np.nan)
    while tops[1:]:
        ages.append(ages[-1] + chance.exponential(1 / len(tops)))
        children.append([tops.pop(chance.integers(len(tops))) for _ in range(2)])
        length[children[-1]] = ages[-1] - np.array(ages)[children[-1]]
        tops.append(len(ages) - 1)
    labels = [f"L{n}" for n in range(size)] + [""] * (size - 1)
    return Tree.from_children(tops[0], children, length, labels, rooted=True), ages[-1]


def test_intervals_cover_the_truth():
    chance, hits = np.random.default_rng(5), []
    for seed in range(30):
        tree, age = yule_tree(6, chance)
        truth = {"frequency": chance.uniform(0.1, 0.9), "shape": 0.2 + chance.exponential(0.8)}
        tree = replace(tree, length=tree.length * 0.15)
        data = Dataset(
            characters=simulate(tree, Model(ascertainment="none", fixed=truth), 500, chance)
        )
        facts = stammbaum.tree(
            data, "bayes", clock="strict", rate=0.15, ascertainment="none", sweeps=500, seed=seed
        ).facts
        hits += [
            facts["parameters"][name]["low"] <= value <= facts["parameters"][name]["high"]
            for name, value in (truth | {"root_age": 1000 * age}).items()
        ]
    assert 0.87 < np.mean(hits) < 1


def test_stepping_stones_give_the_mean_likelihood_under_the_prior():
    matrix = matrix_of(["11000", "11000", "00011", "00111", "10000", "01101"])
    patterns, chance = Patterns(matrix, Model("binary", 1, fixed=FIXED)), np.random.default_rng(0)
    engine, values = new_engine(patterns), []
    for tree in every_tree("ABCDE"):
        state, branches = states.from_tree(tree, matrix.languages, first_parameters(patterns)[0])
        for _ in range(1500):
            state.real[0, branches] = chance.exponential(0.3, 7)
            values.append(pruning.log_likelihood(state, engine))
    facts = stammbaum.tree(
        Dataset(characters=matrix), "bayes", gamma=1, frequency=0.3, branch_mean=0.3, stones=10
    ).facts
    assert facts["marginal_likelihood"] == pytest.approx(np.log(np.exp(values).mean()), abs=0.15)


DATED = {"calibrate": ["Romance=1700-2000", "Lithuanian=300-400"], "sweeps": 300}


def test_a_cancelled_run_resumes_and_ends_as_if_it_never_stopped():
    data, seen = stammbaum.example(), []
    whole = METHODS["bayes"](data, DATED, Run(3))
    run = Run(3, on_progress=lambda *_: run.live and run.live.log.shape[1] > 50 and run.cancel())
    with pytest.raises(Cancelled):
        METHODS["bayes"](data, DATED, run)
    settings, seed = unfinished(data)
    again = Run(seed, 1, on_progress=lambda *_: again.live and seen.append(again.live.log.shape[1]))
    assert codec.encode("result", METHODS["bayes"](data, settings, again)) == codec.encode(
        "result", whole
    )
    assert seen[0] > 50 and unfinished(data) is None


def test_a_short_run_is_called_unconverged_in_every_output(tmp_path):
    stammbaum.convert(stammbaum.example(), tmp_path / "a.tsv")
    arguments = "tree a.tsv --method bayes --sweeps 40 --calibrate French,Italian=uniform:1500:2000 --samples s -o a.nwk --json"
    done = subprocess.run(
        [sys.executable, "-m", "stammbaum_app", *arguments.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    facts = json.loads(done.stdout)
    assert facts["converged"] is False and "Unconverged" in done.stderr
    assert (
        1500 < facts["root_age"]["low"] <= facts["root_age"]["median"] <= facts["root_age"]["high"]
    )
    stammbaum.draw(tmp_path / "a.nwk", tmp_path / "a.svg")
    assert all(
        "nconverged" in (tmp_path / name).read_text() for name in ("a.nwk", "a.svg", "s.2.trees")
    )
    rows, sample = (
        table(tmp_path / "s.1.log"),
        stammbaum.read(tmp_path / "s.1.trees").results[0].value,
    )
    assert (
        len(rows) == len(sample.trees) == 40
        and {"state", "likelihood", "tree_length"} <= rows[0].keys()
    )
    assert sample.trees[-1].depths().max() == pytest.approx(float(rows[-1]["root_age"]), rel=1e-5)


def test_a_calibration_dates_an_ancestor_and_forces_no_group():
    result = stammbaum.tree(
        stammbaum.example(), "bayes", calibrate=["English,French=5000-6000"], sweeps=100
    )
    found = stammbaum.group(result, "English,French")
    assert found["probability"] == 0 and 5000 <= found["age"]["low"] < found["age"]["high"] <= 6000


def test_every_historical_language_of_ie_cor_has_its_own_distribution(shared):
    data = stammbaum.read(shared / "cldf/iecor")
    rows = data.wordlist.languages.values()
    ages = {a.languages[0]: a for a in own_ages(data, [row.name for row in rows], Run())}
    assert ages.keys() == {row.name for row in rows if row.extra["historical"].lower() == "true"}
    assert ages["Latin"][1:] == ("normal", (2050, 75))
    median, spread, offset = ages["Vedic: Early"].values
    assert offset + median * np.exp(spread**2 / 2) == pytest.approx(3700)


@pytest.mark.parametrize(
    "settings", [{"method": "bayes", "clock": "strict"}, {"method": "glottochronology"}]
)
def test_a_date_that_cannot_be_read_is_not_taken_for_the_present(settings):
    data = stammbaum.example()
    rows = data.wordlist.languages | {
        1: data.wordlist.languages[1]._replace(extra={"Date": "Iron Age"})
    }
    with pytest.raises(StammbaumError, match="‘Iron Age’, cannot be read"):
        stammbaum.tree(replace(data, wordlist=replace(data.wordlist, languages=rows)), **settings)


def test_a_known_ancestor_stays_one():
    result = stammbaum.tree(
        stammbaum.example(),
        "bayes",
        calibrate=["Italian=900-1100"],
        ancestor=["Italian>French,Spanish"],
        sweeps=100,
    )
    assert result.facts["ancestors"] == {"Italian": 1} and result.settings["tree_prior"] == "fbd"
    found = stammbaum.group(result, "French, Spanish")
    assert found["probability"] == 1 and found["age"]["high"] < 1100


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"calibrate": ["Romance=1000-1200", "French,Italian=1500-2000"]}, "contradict"),
        ({"calibrate": ["Romance=1000-1200", "French=1500"]}, "contradict"),
        ({"constrain": ["French,Italian", "French,Spanish"]}, "No tree has both"),
        ({"calibrate": ["Romance=1500"], "clock": "none"}, "need a strict or relaxed clock"),
        ({"calibrate": ["French=500"], "tree_prior": "yule"}, "no ancient languages"),
        ({"ancestor": ["Italian>French"]}, "needs a date"),
    ],
)
def test_dates_that_cannot_hold_are_explained(settings, cause):
    with pytest.raises(StammbaumError, match=cause):
        stammbaum.tree(stammbaum.example(), "bayes", **settings)
