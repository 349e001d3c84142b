"""Without data, the chains must draw what the priors say. Each case leaves some moves out."""

import math
from collections import Counter

import numpy as np
import pytest
import scipy.signal

from stammbaum.kernels import priors, sampling
from stammbaum.kernels.shapes import AGE, State
from stammbaum.model.posterior import sums_below
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic.diagnostics import effective_size, r_hat
from stammbaum.phylo.stochastic.patterns import Model, Patterns
from stammbaum.phylo.stochastic.sampler import Runs
from stammbaum.phylo.stochastic.timing import Group, Timing
from tests.engine.test_likelihood import TREE, matrix_of


def drawn(timing, without=(), fixed=None, size=5, name="binary"):
    matrix = matrix_of([text[:size] for text in ("11000", "00011", "10100")], TREE.languages[:size])
    runs = Runs(Patterns(matrix, Model(name, fixed=fixed or {})), timing, [TREE] * 2, 0.0, Run())
    for chain in runs.chains:
        plan = chain.sampler.plan
        chain.sampler = chain.sampler._replace(plan=plan[~np.isin(plan[:, 0], without)])
    runs.advance(4000)
    log = dict(zip(runs.columns, runs.log[:, 400:].transpose(2, 0, 1), strict=True))
    clades = sums_below(runs.parents[:, 400:].reshape(-1, 2 * size - 1), 1 << np.arange(size))
    return log, clades.reshape(2, -1, 2 * size - 1), runs.sizes[:, 400:].astype(float)


def assert_mean(trace, expected):
    trace = trace.astype(float)
    error = trace.std() / math.sqrt(effective_size(trace))
    assert effective_size(trace) > 60 and trace.mean() == pytest.approx(
        expected, abs=4 * error + 0.003 * abs(expected)
    )


@pytest.mark.parametrize(
    "without",
    [
        [sampling.EXCHANGE, sampling.REROOT],
        [sampling.REGRAFT, sampling.JOINT],
        [sampling.BRANCH, sampling.PARAMETER],
    ],
)
def test_an_undated_tree(without):
    log, clades, lengths = drawn(Timing(), without, {"rate": 0.1}, name="covarion")
    shapes = Counter(frozenset(np.minimum(row, 31 - row).tolist()) for row in clades.reshape(-1, 9))
    assert (
        len(shapes) == 15 and max(abs(n / shapes.total() - 1 / 15) for n in shapes.values()) < 0.015
    )
    assert_mean(log["tree_length"], 0.7)
    assert_mean((lengths**2).sum(axis=2), 7 * 0.02)
    assert_mean(log["frequency"] < 0.2, 0.2)
    assert_mean(log["slow_rate"], 0.5)
    assert_mean(log["switch_rate"], 1)
    assert_mean(log["shape"], 1.02)


def test_an_estimated_mean_branch_keeps_its_own_prior():
    assert_mean(np.log(drawn(Timing())[0]["branch_mean"]), math.log(0.05))


CLOCKS = [
    ("strict", [sampling.EXCHANGE, sampling.SLIDE]),
    ("strict", [sampling.REGRAFT, sampling.STRETCH, sampling.AGES, sampling.PINNED]),
    ("relaxed", [sampling.REGRAFT]),
    ("relaxed", [sampling.EXCHANGE, sampling.JOINT]),
]


@pytest.mark.parametrize(("clock", "without"), CLOCKS)
def test_a_yule_tree(clock, without):
    log, clades, _ = drawn(Timing(clock, "yule"), without, {"growth": 2.0})
    assert_mean(log["root_age"], (1 / 2 + 1 / 3 + 1 / 4 + 1 / 5) / 2)
    assert_mean((np.bitwise_count(clades) == 4).any(axis=2), 0.5)
    assert_mean(np.log(log["rate"]), math.log(0.05))
    if clock == "strict":
        assert_mean(log["tree_length"] / log["rate"], 4 / 2)
    else:
        assert_mean(log["rate_spread"], 0.3)


@pytest.mark.parametrize(("clock", "without"), CLOCKS)
def test_a_coalescent_tree_with_ancient_languages(clock, without):
    chance, roots, paired = np.random.default_rng(0), [], []
    for _ in range(20_000):
        waiting, lines, now, seen = (
            [(0.4, 1), (chance.uniform(0.5, 1.5), 2)],
            [4, 8, 16],
            0.0,
            set(),
        )
        while waiting or lines[1:]:
            wait = chance.exponential(1 / math.comb(len(lines), 2)) if lines[1:] else math.inf
            if waiting and now + wait > waiting[0][0]:
                now, line = waiting.pop(0)
            else:
                now, line = (
                    now + wait,
                    sum(lines.pop(chance.integers(len(lines))) for _ in range(2)),
                )
            lines.append(line)
            seen.add(line)
        roots.append(now)
        paired.append(3 in seen)
    groups = [Group(("A",), middle=0.4), Group(("B",), "uniform", (0.5, 1.5), 1.0)]
    log, clades, ages = drawn(Timing(clock, "coalescent", groups), without, {"growth": 1.0})
    assert_mean(log["root_age"], np.mean(roots))
    assert_mean((clades == 3).any(axis=2), np.mean(paired))
    assert_mean(ages[..., 1], 1.0)


@pytest.mark.parametrize(
    ("law", "values"), [("uniform", (2, 4)), ("normal", (3, 0.4)), ("lognormal", (1, 0.5, 2))]
)
def test_a_uniform_tree_with_a_calibration_and_a_required_group(law, values):
    groups = [Group(tuple("ABCDE"), law, values, 3.0), Group(("A", "B"))]
    log, clades, ages = drawn(Timing("relaxed", "uniform", groups))
    x = (
        np.linspace(2.0001, 4, 2000)
        if law == "uniform"
        else np.linspace(2.0001 if law == "lognormal" else 0.5, 12, 5000)
    )
    own = {
        "uniform": 1,
        "normal": np.exp(-((x - 3) ** 2) / 0.32),
        "lognormal": np.exp(-2 * np.log(abs(x - 2)) ** 2) / (x - 2),
    }[law]
    density = own * np.exp(-(np.log(x / 5) ** 2) / 2) / x
    assert_mean(log["root_age"], (x * density).sum() / density.sum())
    assert (clades == 3).any(axis=2).all() and (ages[..., :5] == 0).all()


def test_a_calibration_follows_the_last_common_ancestor_from_node_to_node():
    """Under Yule at rate 1, the pair meets at the root in 2 of 3 trees."""
    timing = Timing("relaxed", "yule", [Group(("A", "B"), "uniform", (1, 1.2), 1.1)])
    _, clades, _ = drawn(
        timing, [sampling.EXCHANGE, sampling.REGRAFT, sampling.REROOT], {"growth": 1.0}, size=3
    )
    age = np.linspace(1, 1.2, 200)
    sisters, apart = (np.exp(-3 * age) / 2).sum(), 2 * (np.exp(-2 * age) * (1 - np.exp(-age))).sum()
    assert_mean((clades == 3).any(axis=2), sisters / (sisters + apart))


def three_leaves(ages):
    """((A, B), C), and an origin."""
    link = np.array([[3, 3, 4, 4, 5, -1], [-1, -1, -1, 0, 3, 4], [-1, -1, -1, 1, 2, -1]])
    real = np.zeros((3, 6))
    real[AGE] = ages
    return State(link, real, np.zeros(9))


def test_the_fossilised_birth_death_density():
    link = np.array([[4, 4, 5, 6, 5, 6, 7, -1], [-1] * 4 + [0, 4, 5, 6], [-1] * 4 + [1, 2, 3, -1]])
    real = np.zeros((3, 8))
    real[AGE] = 0, 0.5, 0, 3, 1, 2, 3, 4
    assert priors.fossilised(State(link, real, np.zeros(9)), 1.0, 0.5, 0.2, 0.8) == pytest.approx(
        -9.95174, abs=1e-5
    )


@pytest.mark.parametrize(("clock", "without"), CLOCKS)
def test_an_ancient_language_is_an_ancestor_as_often_as_integration_says(clock, without):
    grid = np.random.default_rng(0).random((20_000, 3))

    def mass(ancestor, outside):
        """A is 0.5 old, and joins either one living language or the ancestor of both."""
        total = 0.0
        for u, v, w in grid:
            first, second, third = -np.log([u, v, w])
            if outside:
                root = 0.5 if ancestor else 0.5 + first
                ages, weight = (
                    [0, 0, 0.5, root * v, root, root + third],
                    root / w / (1 if ancestor else u),
                )
            else:
                low = 0.5 if ancestor else 0.5 + first
                ages, weight = (
                    [0.5, 0, 0, low, low + second, low + second + third],
                    2 / v / w / (1 if ancestor else u),
                )
            total += weight * math.exp(priors.fossilised(three_leaves(ages), 2.0, 1.0, 1.0, 0.8))
        return total

    masses = np.array([[mass(ancestor, outside) for outside in (0, 1)] for ancestor in (0, 1)])
    timing = Timing(clock, "fbd", [Group(("A",), middle=0.5)], living=0.8)
    _, clades, ages = drawn(
        timing, without, {"growth": 1.0, "turnover": 0.5, "sampling": 0.5}, size=3
    )
    assert (ages[..., 3:] == 0.5).any(axis=2).mean() == pytest.approx(
        masses[1].sum() / masses.sum(), abs=0.03
    )
    assert (clades == 6).any(axis=2).mean() == pytest.approx(
        masses[:, 1].sum() / masses.sum(), abs=0.03
    )


def test_the_diagnostics_know_a_correlated_chain_and_one_that_is_elsewhere():
    chains = scipy.signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=(4, 10_000)))
    assert effective_size(chains) == pytest.approx(40_000 / 9, rel=0.12) and r_hat(chains) < 1.005
    chains[0] += 1
    assert effective_size(chains) < 200 and r_hat(chains) > 1.02
