import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.methods.finishing import draws
from stammbaum.methods.groups import calibration
from stammbaum.methods.measure import measure
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model import node_notes
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.tree import TreeSample
from stammbaum.phylo import arrange
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import from_groups
from stammbaum.phylo.dating import pair_date
from tests.support.trees import edit_distance, from_newick, path_lengths, random_tree
from tests.support.wordlists import long_text, simulate


def with_polytomies(size, seed):
    tree, chance = random_tree(size, seed), random.Random(seed)
    bits = Bits(tree.languages)
    return from_groups(
        bits,
        {m: 1 for m in bits.clades(tree) if bits.is_group(m) and chance.random() < 0.6},
        {},
        True,
    )


def quartets(tree, names):
    sides = [set(tree.languages[slice(*span)]) for span in tree.spans]
    return {
        frozenset([frozenset(side & set(four)), frozenset(set(four) - side)])
        for four in itertools.combinations(names, 4)
        for side in sides
        if len(side & set(four)) == 2
    }


@pytest.mark.parametrize("seed", range(15))
def test_tree_distances_are_those_of_listing_every_quartet(seed):
    tree, reference = with_polytomies(10, seed), with_polytomies(9 + seed % 3, seed + 50)
    names = sorted(set(tree.languages) & set(reference.languages))
    ours, theirs = quartets(tree, names), quartets(reference, names)
    found = stammbaum.compare(Result(tree, ""), Result(reference, ""))
    assert found["quartet_distance"] == pytest.approx(len(theirs - ours) / max(len(theirs), 1))
    a, b = (
        {
            min(s, frozenset(names) - s, key=sorted)
            for span in t.spans
            if 1 < len(s := frozenset(t.languages[slice(*span)]) & set(names)) < len(names) - 1
        }
        for t in (tree, reference)
    )
    a, b = ({s if names[0] in s else frozenset(names) - s for s in found} for found in (a, b))
    assert (found["false_negatives"], found["false_positives"], found["robinson_foulds"]) == (
        len(b - a),
        len(a - b),
        len(a ^ b),
    )


def test_groups_are_recovered_unresolved_or_contradicted(file):
    found = stammbaum.compare(
        file("((a_1,B),C,D,(E,G),F);", "a.nwk"), file("(('A 1',B),(C,D),(E,F),G);", "b.nwk")
    )
    assert [group["verdict"] for group in found["groups"]] == [
        "recovered",
        "unresolved",
        "contradicted",
    ]


@pytest.mark.parametrize(
    ("rule", "groups"),
    [
        ("strict", {"EF": 100}),
        ("majority", {"EF": 100, "AB": 75}),
        ("greedy", {"EF": 100, "AB": 75, "ABC": 50, "ABCD": 50}),
    ],
)
def test_consensus(rule, groups):
    texts = [
        "((((A,B),C),D),(E,F));",
        "((((A,C),B),D),(E,F));",
        "((A,B),((C,D),(E,F)));",
        "(((A,B),D),(C,(E,F)));",
    ]
    sample = Result(TreeSample(tuple(map(from_newick, texts))), "", id=1)
    tree = stammbaum.tree(sample, "consensus", rule=rule).value
    assert {
        "".join(sorted(tree.languages[slice(*s)])): v
        for s, v in zip(tree.spans, tree.support, strict=True)
        if v > 0
    } == groups


def deviation(tree):
    depth, index = tree.depths(), dict(zip(tree.languages, tree.leaves, strict=True))
    total = 0
    for a, b in itertools.combinations(tree.languages, 2):
        x, y = (depth[index[n]] - depth[tree.ancestor_of((a, b))] for n in (a, b))
        total += (2 * x / (x + y) - 1) ** 2
    return total


@pytest.mark.parametrize("seed", range(5))
def test_no_root_has_less_ancestor_deviation(seed):
    tree = random_tree(7, seed)
    rooted, ambiguity = arrange.least_deviation(tree)
    tried = min(
        deviation(arrange.reroot(tree, node, share))
        for node in range(1, 13)
        for share in np.linspace(0, 1, 21)
    )
    assert tried - 0.01 < deviation(rooted) <= tried + 1e-9 and 0 < ambiguity <= 1
    assert path_lengths(rooted).values == pytest.approx(path_lengths(tree).values)
    clock = random_tree(9, seed, clock=True)
    found = arrange.least_deviation(arrange.reroot(clock, 5))[0]
    assert np.ptp(found.depths()[found.leaves]) < 1e-9


@pytest.mark.parametrize("method", ["nj", "parsimony", "quartets"])
def test_support_stays_on_its_split_under_every_root(method):
    supports = []
    for root in (
        {},
        {"root": "midpoint"},
        {"root": "mad"},
        {"outgroup": "English"},
        {"outgroup": "romance"},
    ):
        tree = stammbaum.tree(stammbaum.example(), method, bootstrap=20, **root).value
        bits = Bits(sorted(tree.languages))
        supports.append(
            {
                (bits.split(m), s)
                for m, s in zip(bits.clades(tree), tree.support, strict=True)
                if bits.is_group(m)
            }
        )
    assert (
        all(found == supports[0] for found in supports)
        and min(s for _, s in supports[0]) < max(s for _, s in supports[0]) == 100
    )
    assert (
        "no group in this tree"
        in stammbaum.tree(stammbaum.example(), method, outgroup="English,French").warnings[-1]
    )


@pytest.mark.parametrize("distance", ["cognate", "hamming", "logdet", "levenshtein"])
def test_a_replicate_has_the_distances_of_a_list_with_the_drawn_meanings(file, distance):
    _, glosses, cells = simulate(5, 20)
    data = stammbaum.read(file(long_text(cells)))
    found = measure(data, distance, DistanceSettings(), Run())
    (replicate,) = found.resampled(lambda matrix: matrix, 1, Run())
    times = dict(zip(glosses, draws(np.arange(20), 1, Run())[0], strict=True))
    drawn = {
        (name, f"{gloss} {copy}"): cell
        for (name, gloss), cell in cells.items()
        for copy in range(times[gloss])
    }
    expected = stammbaum.distances(file(long_text(drawn)), distance).value.sorted_by_name()
    assert replicate.sorted_by_name().values == pytest.approx(expected.values, abs=1e-6)


def test_log_det_is_additive_where_gains_and_losses_differ_by_branch():
    from stammbaum.phylo.distances import paralinear

    chance = np.random.default_rng(0)
    moves = [np.array([[1 - g, g], [h, 1 - h]]) for g, h in chance.uniform(0.02, 0.3, (5, 2))]
    joint = np.einsum("x,xa,xb,xy,yc,yd->abcd", [0.8, 0.2], *moves) * 1e6
    d = {
        p: paralinear(joint.sum(axis=tuple({0, 1, 2, 3} - set(p))).reshape(4, 1))[0]
        for p in itertools.combinations(range(4), 2)
    }
    assert (
        d[0, 2] + d[1, 3] == pytest.approx(d[0, 3] + d[1, 2])
        and d[0, 1] + d[2, 3] < d[0, 2] + d[1, 3]
    )


def test_ldnd_and_words_longer_than_a_machine_word(file):
    chance = random.Random(1)
    forms = [
        ["".join(chance.choices("ptka", k=chance.randint(1, 5))) for _ in range(4)] for _ in "AB"
    ]
    text = "Language,Concept,Form\n" + "".join(
        f"{n},m{m},{f}\n" for n, own in zip("AB", forms, strict=True) for m, f in enumerate(own)
    )
    ldn = np.array(
        [[edit_distance(a, b) / max(len(a), len(b)) for b in forms[1]] for a in forms[0]]
    )
    assert stammbaum.distances(file(text), "ldnd").value.values[0, 1] == pytest.approx(
        ldn.diagonal().mean() / ldn[~np.eye(4, dtype=bool)].mean()
    )
    for size in (63, 64, 65, 128, 150):
        a, b = ("".join(chance.choices("pka", k=k)) for k in (size - 9, size))
        row = list(range(len(b) + 1))
        for x in a:
            row = list(
                itertools.accumulate(
                    range(len(b)),
                    lambda left, j, old=row, x=x, b=b: min(
                        left + 1, old[j + 1] + 1, old[j] + (x != b[j])
                    ),
                    initial=row[0] + 1,
                )
            )
        assert (
            stammbaum.distances(
                file(f"Language,Concept,Form\nA,m,{a}\nB,m,{b}\n"), "levenshtein"
            ).value.values[0, 1]
            == row[-1] / size
        )


def test_the_dates_of_seventy_cognates_in_a_hundred():
    assert list(pair_date("swadesh", 0.7, 100).values()) == pytest.approx([1182, 819, 1671], abs=1)
    assert list(pair_date("starostin", 0.7, 100).values()) == pytest.approx(
        [2065, 1672, 2546], abs=1
    )
    assert (
        pair_date("swadesh", 0, 100)["years"] is None and pair_date("swadesh", 0, 100)["low"] > 5000
    )


def clocked(file, seed, ages=None):
    """Lists that keep 86% of their words per millennium, on ((A,B) 1,500 years ago, C) 4,000 years ago."""
    chance, cells = random.Random(seed), {}
    fresh = itertools.count(1)

    def aged(code, years):
        return code if chance.random() < 0.86 ** (years / 1000) else next(fresh)

    for concept in range(100):
        root = next(fresh)
        above = aged(root, 2500)
        for name, code in (
            ("A", aged(above, 1500)),
            ("B", aged(above, 1500)),
            ("C", aged(root, 4000 - (ages or 0))),
        ):
            cells[name, f"m{concept}"] = "ta", code
    data = stammbaum.read(file(long_text(cells)))
    languages = {
        n: row._replace(extra={"Date": f"{ages} BP"} if ages and row.name == "C" else {})
        for n, row in data.wordlist.languages.items()
    }
    return replace(data, wordlist=replace(data.wordlist, languages=languages))


@pytest.mark.parametrize("ancient", [None, 2000])
def test_glottochronology_recovers_a_clock_and_its_intervals_cover_it(file, ancient):
    roots = [
        stammbaum.tree(clocked(file, seed, ancient), "glottochronology", bootstrap=100).facts[
            "root_age"
        ]
        for seed in range(40)
    ]
    assert np.mean([root["median"] for root in roots]) == pytest.approx(4000, rel=0.05)
    assert sum(root["low"] < 4000 < root["high"] for root in roots) >= 33


@pytest.mark.parametrize("formula", ["swadesh", "starostin", "serva-petroni", "asjp"])
def test_a_rate_fitted_to_a_known_split_gives_that_split(formula):
    result = stammbaum.tree(
        stammbaum.example(), "glottochronology", formula=formula, calibrate=["Romance=1500-2100"]
    )
    again = stammbaum.tree(
        stammbaum.example(), "glottochronology", formula=formula, rate=result.facts["rate"]
    )
    for tree in (result.value, again.value):
        assert float(
            node_notes.parse(
                tree.annotations[
                    tree.ancestor_of(["French", "Romanian", "Italian", "Spanish", "Portuguese"])
                ]
            )["height"]
        ) == pytest.approx(1800, abs=1)


@pytest.mark.parametrize(
    "text", ["A,B", "A,B=", "A,B=normal:5", "A,B=gamma:1:2", "A,B=-5", "A,B=nan", "A,Z=5", "=5"]
)
def test_a_wrong_calibration_is_explained(text):
    with pytest.raises(StammbaumError):
        calibration(text, ["A", "B"], Dataset())
