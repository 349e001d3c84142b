import csv
import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import scipy.linalg
import scipy.stats

import stammbaum
from stammbaum.kernels import pruning
from stammbaum.kernels.transitions import gamma_rates
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic import ancestors, states
from stammbaum.phylo.stochastic.likelihood import Details, first_parameters, new_engine
from stammbaum.phylo.stochastic.patterns import Model, Patterns
from stammbaum.simulation.columns import simulate
from tests.support.trees import from_newick, random_tree, tree_splits

TREE = from_newick("((A:0.3,B:0.1):0.2,(C:0.5,(D:0.15,E:0.05):0.25):0.1);")
FIXED = {"frequency": 0.3, "shape": 0.7, "slow_rate": 0.2, "switch_rate": 0.4}


def matrix_of(columns, names=TREE.languages, each=1):
    characters = tuple(Character(f"c{n}", group=f"m{n // each}") for n in range(len(columns)))
    cells = [
        (n, c, s) for c, column in enumerate(columns) for n, s in enumerate(column) if s != "?"
    ]
    return CharacterMatrix.from_cells(names, characters, cells)


def evaluated(matrix, model, tree=TREE):
    patterns = Patterns(matrix, model)
    state = states.from_tree(tree, matrix.languages, first_parameters(patterns)[0], True)[0]
    details = Details(patterns, state)
    assert pruning.log_likelihood(state, new_engine(patterns)) == pytest.approx(details.value)
    return details, state


def canonical(column, kept=()):
    """States are named in the order in which they appear."""
    order = [s for s in dict.fromkeys(column) if s not in kept]
    return tuple(s if s in kept else "abcde"[order.index(s)] for s in column)


def probabilities(model):
    if model.name == "unbounded":
        columns = sorted({canonical(c, "h") for c in itertools.product("habcde", repeat=5)})
    else:
        columns = list(itertools.product("01", repeat=5))
        columns = columns[
            {"none": 0}.get(model.ascertainment, 1) : 31
            if model.ascertainment == "variable"
            else 32
        ]
    return dict(
        zip(columns, np.exp(evaluated(matrix_of(columns), model)[0].by_meaning), strict=True)
    )


MODELS = [
    Model(name, categories, how, fixed=FIXED, noise=0)
    for categories in (1, 6)
    for name, corrections in (
        ("binary", ("none", "absent", "variable")),
        ("covarion", ("none", "meaning", "variable")),
        ("dollo", ("meaning",)),
        ("multistate", ("none", "variable")),
        ("unbounded", ("none",)),
    )
    for how in corrections
]


@pytest.mark.parametrize(
    "model", MODELS, ids=lambda m: f"{m.name}-{m.categories}-{m.ascertainment}"
)
def test_pattern_probabilities_sum_to_one_and_match_a_simulation(model):
    expected = probabilities(model)
    assert sum(expected.values()) == pytest.approx(1, abs=1e-10)
    drawn = simulate(TREE, model, 12_000, np.random.default_rng(1))
    table = np.array(drawn.state_names)[drawn.state].reshape(-1, 5).tolist()
    seen = Counter(canonical(c, "h") if model.name == "unbounded" else tuple(c) for c in table)
    for column, p in expected.items():
        assert abs(seen[column] - p * len(table)) < 4.5 * math.sqrt(p * len(table)) + 2, column


def test_the_share_off_the_tree_keeps_the_sum_and_makes_every_pattern_possible():
    found = probabilities(Model("unbounded", 4, "none", fixed=FIXED))
    assert sum(found.values()) == pytest.approx(1) and min(found.values()) > 0


def plain(tree, column, rates, root, allowed):
    """Pruning with SciPy's matrix exponential. Gives each state's joint chance at the root."""
    partial = [np.ones(len(root)) for _ in tree.parent]
    for leaf, shown in zip(tree.leaves, column, strict=True):
        partial[leaf] = allowed(shown)
    for node in range(len(partial) - 1, 0, -1):
        partial[tree.parent[node]] *= scipy.linalg.expm(rates * tree.length[node]) @ partial[node]
    return root * partial[0]


def equal_rates(size):
    return (np.ones((size, size)) - size * np.eye(size)) / (size - 1), np.full(size, 1 / size)


def test_multistate_characters_with_gaps_agree_with_plain_pruning():
    columns, model = ["abcab", "aab?b", "abcd?", "a?aab"], Model("multistate", 1, "variable")
    expected = []
    for column in columns:
        names = sorted(set(column) - {"?"})

        def chance(shown, names=names):
            return plain(
                TREE,
                shown,
                *equal_rates(len(names)),
                lambda cell: np.array([cell in (n, "?") for n in names], float),
            ).sum()

        constant = sum(chance([s if s == "?" else name for s in column]) for name in names)
        expected.append(math.log(chance(column) / (1 - constant)))
    assert evaluated(matrix_of(columns), model)[0].by_meaning == pytest.approx(expected)


def binary_chance(column, rate, tree=TREE):
    rates = np.array([[-0.3, 0.3], [0.7, -0.7]]) / 0.42 * rate
    return plain(
        tree, column, rates, np.array([0.7, 0.3]), lambda s: np.array([s != "1", s != "0"], float)
    )


def test_the_sets_of_a_meaning_can_share_one_rate():
    columns, rates = ["11000", "00111", "1?010", "0?101"], np.ones(4)
    gamma_rates(0.7, 4, rates)

    def seen(column, rate):
        return binary_chance(column, rate).sum() / (
            1 - binary_chance(column.replace("1", "0"), rate).sum()
        )

    expected = [
        np.mean([seen(a, r) * seen(b, r) for r in rates]) for a, b in (columns[:2], columns[2:])
    ]
    details = evaluated(matrix_of(columns, each=2), Model(by_meaning=True, fixed=FIXED))[0]
    assert details.value == pytest.approx(np.log(expected).sum())


def test_dollo_is_the_model_of_nicholls_and_gray():
    kept, children = np.exp(-np.append(np.inf, TREE.length[1:])), TREE.children()

    def weight(column):
        holds = [set(column[start:stop]) for start, stop in TREE.spans]
        alive = np.array([float(h != {"0"}) for h in holds])
        for node in reversed(range(len(holds))):
            if children[node]:
                alive[node] = math.prod(
                    kept[c] * alive[c] + (1 - kept[c]) * ("1" not in holds[c])
                    for c in children[node]
                )
        above = [column[start:stop].count("1") == column.count("1") for start, stop in TREE.spans]
        return ((1 - kept) * alive)[above].sum()

    found = probabilities(Model("dollo", 1))
    weights = np.array([weight(column) for column in found])
    assert list(found.values()) == pytest.approx(weights / weights.sum(), rel=1e-9)


@pytest.mark.parametrize("shape", [0.02, 0.1, 0.5, 3, 200])
def test_gamma_rates_are_the_means_of_equal_parts(shape):
    gamma_rates(shape, 8, rates := np.ones(8))
    ends = scipy.stats.gamma.ppf(np.linspace(0, 1, 9), shape)
    assert rates == pytest.approx(8 * np.diff(scipy.stats.gamma.cdf(ends, shape + 1)), abs=1e-8)


@pytest.mark.parametrize("name", ["binary", "multistate"])
def test_a_likelihood_too_small_for_a_float_is_still_right(name):
    tree = random_tree(900, 1)
    tree = replace(tree, length=tree.length + 100)
    columns = np.random.default_rng(0).choice(list("01"), (3, 900)).tolist()
    model = Model(name, 1, "none", fixed={"frequency": 0.1})
    ones = sum(column.count("1") for column in columns)
    expected = (
        ones * math.log(0.1) + (2700 - ones) * math.log(0.9)
        if name == "binary"
        else -2700 * math.log(2)
    )
    assert evaluated(matrix_of(columns, tree.languages), model, tree)[0].value == pytest.approx(
        expected
    )


def test_ancestral_probabilities_are_those_of_plain_pruning():
    matrix, model = matrix_of(["1101?"]), Model("binary", 1, "none", fixed=FIXED)
    state = evaluated(matrix, model)[1]
    joint = binary_chance("1101?", 1)
    assert ancestors.probabilities(matrix, model, state, Run())[state.link[1, -1]] == pytest.approx(
        [joint[1] / joint.sum()]
    )
    matrix, model = matrix_of(["abcab"]), Model("multistate", 1, "none")
    joint = plain(
        TREE, "abcab", *equal_rates(3), lambda s: np.array([s == n for n in "abc"], float)
    )
    rows = ancestors.probabilities(matrix, model, state, Run())
    assert rows[state.link[1, -1]] == pytest.approx(joint / joint.sum()) and rows[
        2
    ] == pytest.approx([0, 0, 1])


def test_the_sixteen_reference_likelihoods(shared):
    folder, names = shared / "reference", {"noabsent": "absent", "noabsent-masked": "meaning"}
    data = stammbaum.read([folder / "ie42.nex", folder / "ie42-fixed.nwk"])
    rows = list(
        csv.DictReader((folder / "ie42-likelihoods.tsv").read_text().splitlines(), delimiter="\t")
    )
    for row in rows:
        rates = {"gamma": 1} if row["gamma_shape"] == "none" else {"shape": row["gamma_shape"]}
        how = names.get(row["correction"], row["correction"])
        facts = stammbaum.tree(
            data, "ml", search="parameters", frequency=row["pi1"], ascertainment=how, **rates
        ).facts
        assert (facts["score"], facts["columns"]) == (
            pytest.approx(float(row["lnL"]), abs=1e-4),
            int(row["columns"]),
        )
    assert len(rows) == 16


def test_the_search_reaches_the_likelihood_of_iq_tree(shared):
    facts = stammbaum.tree(shared / "reference/ie42.nex", "ml", ascertainment="none").facts
    assert facts["score"] > -14871.390 - 0.5 and facts["parameters"]["shape"] == pytest.approx(
        2.215, abs=0.02
    )
    assert facts["aic"] == pytest.approx(2 * 83 - 2 * facts["score"])


def every_tree(names):
    def grown(tree, name):
        inside = (
            [(*tree[:n], new, *tree[n + 1 :]) for n in range(2) for new in grown(tree[n], name)]
            if isinstance(tree, tuple)
            else []
        )
        return [(tree, name), *inside]

    trees = [names[1]]
    for name in names[2:]:
        trees = [new for tree in trees for new in grown(tree, name)]
    return [from_newick(str((names[0], tree)).replace("'", "") + ";") for tree in trees]


@pytest.mark.parametrize("name", ["binary", "covarion", "dollo", "multistate", "unbounded"])
def test_the_search_finds_the_best_of_all_trees(name):
    model = Model(name, 1, "meaning" if Model(name).is_binary else "none", fixed=FIXED)
    data = Dataset(characters=simulate(TREE, model, 60, np.random.default_rng(2), states=3))
    settings = {"model": name, "gamma": 1, "frequency": 0.3, "ascertainment": model.ascertainment}
    scores = [
        stammbaum.tree(
            replace(data, results=(Result(tree, "", id=1),)), "ml", search="lengths", **settings
        ).facts["score"]
        for tree in every_tree("ABCDE")
    ]
    assert len(scores) == 15
    assert stammbaum.tree(data, "ml", **settings).facts["score"] == pytest.approx(
        max(scores), abs=0.05
    )


def test_a_known_tree_is_recovered_with_support_and_a_required_group_is_kept():
    truth = random_tree(10, 3)
    truth = replace(truth, length=truth.length / 20)
    data = Dataset(
        characters=simulate(truth, Model(fixed=FIXED), 400, np.random.default_rng(1), each=10)
    )
    result = stammbaum.tree(data, "ml", bootstrap=10)
    assert (
        tree_splits(result.value).keys() == tree_splits(truth).keys()
        and np.nanmean(result.value.support) > 90
    )
    assert result.settings["ascertainment"] == "meaning" and result.facts["parameters"][
        "frequency"
    ] == pytest.approx(0.3, abs=0.06)
    apart = truth.languages[0], truth.languages[-1]
    forced = stammbaum.tree(data, "ml", constrain=[",".join(apart)])
    assert any(
        set(apart) in (side, set(truth.languages) - side) for side in tree_splits(forced.value)
    )
    weighed = stammbaum.weigh(data, result, forced)
    assert weighed["difference"] == pytest.approx(
        result.facts["score"] - forced.facts["score"], abs=0.2
    )
    assert len(weighed["meanings"]) > 350 and weighed["difference"] > 2 * weighed["standard_error"]


@pytest.mark.parametrize("model", ["binary", "covarion", "dollo", "multistate", "unbounded"])
def test_an_ancestor_has_the_word_that_all_its_descendants_have(model):
    data = stammbaum.example()
    branches = stammbaum.fit(data, stammbaum.tree(data), character="hand", model=model)["branches"]
    chances = next(
        b["probabilities"]
        for b in branches
        if set(b["languages"]) >= {"English", "German"} and len(b["languages"]) <= 4
    )
    name, chance = next(iter(chances.items()))
    assert name.lower() == "hand" and 0.95 < chance <= 1 + 1e-9


def test_defaults_suit_the_data_and_impossible_choices_are_explained():
    chance = np.random.default_rng(0)
    features = simulate(TREE, Model("multistate", 1, "variable"), 60, chance, states=3)
    whole = simulate(TREE, Model(ascertainment="none", fixed=FIXED), 200, chance)
    whole = replace(whole, characters=tuple(c._replace(group="") for c in whole.characters))
    for matrix, expected in (
        (features, ("multistate", "variable")),
        (whole, ("binary", "meaning")),
    ):
        settings = stammbaum.tree(Dataset(characters=matrix), "ml").settings
        assert (settings["model"], settings["ascertainment"]) == expected
    for settings, cause in (
        ({"model": "unbounded"}, "arise only once"),
        ({"model": "dollo", "ascertainment": "none"}, "absent, meaning"),
        ({"search": "lengths"}, "give a tree"),
    ):
        with pytest.raises(StammbaumError, match=cause):
            stammbaum.tree(Dataset(characters=whole), "ml", **settings)
