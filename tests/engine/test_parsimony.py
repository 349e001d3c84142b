import itertools
import random

import numpy as np
import pytest

import stammbaum
from stammbaum import StammbaumError
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.phylo.ancestral import reconstruct
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.parsimony import Search
from tests.support.trees import all_trees, from_newick, leaves_of, nested, random_tree, steps

PUBLISHED = "((HI,(LU,LY)),((TA,TB),(((OI,WE),(LA,(OS,UM))),((AL,(GO,(ON,(OE,OG)))),((GK,AR),((OC,(PR,(LI,LT))),(VE,(AV,PE))))))));"
# With Armenian, Greek and Albanian, which have one language each, these are the ten subgroups.
SUBGROUPS = ["HI LU LY", "TA TB", "OI WE", "LA OS UM", "GO ON OE OG", "OC PR LI LT", "VE AV PE"]


def as_data(columns, names, weights=None, directions=None):
    characters = tuple(
        Character(
            f"c{n}",
            weight=weights[n] if weights else 1,
            direction=directions[n] if directions else "",
        )
        for n in range(len(columns))
    )
    cells = [
        (names.index(name), n, s)
        for n, column in enumerate(columns)
        for name, states in column.items()
        for s in states
    ]
    return Dataset(characters=CharacterMatrix.from_cells(tuple(names), characters, cells))


def random_case(seed, size=6, directed=False):
    chance, names = random.Random(seed), list("ABCDEFGHIJKLMN"[:size])
    columns = [
        {
            n: chance.sample("1234"[:k], 1 + (chance.random() < 0.12))
            for n in names
            if chance.random() > 0.1 * bool(c)
        }
        for c, k in enumerate(chance.choices((2, 3, 4), k=12))
    ]
    directions = ["1>2>3>4" * (directed and n < 3) for n in range(12)]
    return names, columns, chance.choices((1, 1, 2.5, 7), k=12), directions


def scores(tree, columns, weights, directions, least):
    found = [
        steps(tree, c, d.split(">") if d else None)
        for c, d in zip(columns, directions, strict=True)
    ]
    return np.dot(weights, found), np.dot(weights, np.array(found) > least)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_best_trees_are_those_of_brute_force(seed, directed):
    names, columns, weights, directions = random_case(seed, 6 - directed, directed)
    trees = all_trees(names) if directed else [(names[0], tree) for tree in all_trees(names[1:])]
    least = [
        min(steps(t, c, d.split(">") if d else None) for t in trees)
        for c, d in zip(columns, directions, strict=True)
    ]
    everything = [scores(tree, columns, weights, directions, least) for tree in trees]
    data = as_data(columns, names, weights, directions)
    for method, key in (("parsimony", lambda s: s[0]), ("compatibility", lambda s: s[::-1])):
        best = min(map(key, everything))
        for starts, patience in ((1, 0), (4, 20)):
            result = stammbaum.tree(data, method, report="all", starts=starts, patience=patience)
            found = [
                key(scores(nested(t), columns, weights, directions, least))
                for t in result.value.trees
            ]
            assert (
                found == [best] * [key(s) for s in everything].count(best)
                and result.facts["proven"]
            )
        assert result.facts["score"] == (best if method == "parsimony" else sum(weights) - best[0])


@pytest.mark.parametrize("compatibility", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_ratchet_alone_finds_what_branch_and_bound_proves(seed, compatibility):
    names, columns, weights, directions = random_case(seed, 9, seed % 2)
    matrix = as_data(columns, names, weights, directions).characters
    found, proven = (
        Search(matrix, compatibility).best(4, 20, 5, Run(), prove=p) for p in (False, True)
    )
    a, b = (reconstruct(f.trees[0], matrix, Run()) for f in (found, proven))
    assert proven.proven and not found.proven and a.length == b.length


@pytest.mark.parametrize("seed", range(8))
def test_ancestral_states_are_those_of_trying_every_history(seed):
    names, columns, weights, directions = random_case(seed, 6, True)
    tree = from_newick("((A,B,C),(D,(E,F)));")
    matrix = as_data(columns, names, weights, directions).characters
    history, forks = reconstruct(tree, matrix, Run()), sorted(set(tree.parent[1:]))
    for place, column in enumerate(columns):
        states = sorted({s for found in column.values() for s in found})
        options = [column.get(label, states) for label in tree.labels]
        costs = {
            h: sum(
                (h[n] != h[p]) + 99 * (bool(directions[place]) and h[n] < h[p])
                for n, p in list(enumerate(tree.parent))[1:]
            )
            for h in itertools.product(*options)
        }
        best = [h for h, cost in costs.items() if cost == min(costs.values())]
        assert history.steps[place] == costs[best[0]]
        assert tuple(matrix.state_names[s] for s in history.state[:, place]) in best
        assert [bool(history.uncertain[n, place]) for n in forks] == [
            len({h[n] for h in best}) > 1 for n in forks
        ]
        assert all(
            h[n] != h[tree.parent[n]]
            for n in np.flatnonzero(history.must_change[:, place])
            for h in best
        )


@pytest.fixture(scope="module")
def ringe(shared):
    return stammbaum.read(shared / "ringe-taylor/ringe_screened_dataset.csv")


@pytest.mark.parametrize(("name", "score"), [("ie42", 3331), ("pn67", 8705), ("iecor160", 9161)])
def test_the_reference_scores(shared, name, score):
    assert stammbaum.tree(shared / f"reference/{name}.nex", "parsimony").facts["score"] == score


def test_ringe_and_taylor(ringe):
    weighted, equal = (
        stammbaum.tree(ringe, "parsimony", weights=w).facts for w in ("given", "equal")
    )
    assert (weighted["score"], equal["score"], len(equal["incompatible"])) == (7197, 3616, 14)
    published = stammbaum.fit(
        ringe, Result(from_newick(PUBLISHED), ""), weights="equal", character="P2"
    )
    known = "all1 arm beard break1 breast1 float2 free head nine one pour straight suck2 tear thousand1 young2"
    assert (published["length"], sorted(published["incompatible"])) == (3620, known.split())
    assert published["consistency_index"] == 3602 / 3620
    satem = next(
        b for b in published["branches"] if len(b["languages"]) == 7 and "VE" in b["languages"]
    )
    assert {"P2", "P3"} <= {c["character"] for c in satem["changes"] if c["certain"]}
    assert satem["state"] != published["branches"][0]["state"]
    best = stammbaum.tree(ringe, "compatibility", report="strict")
    assert sorted(best.facts["incompatible"]) == known.split()
    assert stammbaum.compare(best, Result(from_newick(PUBLISHED), ""))["false_positives"] == 0


@pytest.mark.parametrize("weights", ["given", "equal"])
@pytest.mark.parametrize("method", ["nj", "parsimony", "compatibility", "bipartitions", "quartets"])
def test_every_method_but_upgma_finds_the_subgroups(ringe, method, weights):
    tree = stammbaum.tree(ringe, method, weights=weights).value
    bits = Bits(tree.languages)
    assert {bits.split(bits.of(group.split())) for group in SUBGROUPS} <= bits.splits(tree).keys()


def test_the_indices_are_phangorns(shared):
    # From CI(tree, data) and RI(tree, data).
    found = stammbaum.fit(shared / "reference/ie42.nex", shared / "reference/ie42-parsimony.nwk")
    assert (found["length"], found["consistency_index"], found["retention_index"]) == pytest.approx(
        (3331, 0.6445512, 0.799424), abs=1e-6
    )


def test_required_groups_are_kept_at_a_price(ringe):
    result = stammbaum.tree(ringe, "parsimony", constrain=["hi, la", "HI,LA,GO"], bootstrap=5)
    bits = Bits(result.value.languages)
    assert {bits.split(bits.of(g)) for g in (["HI", "LA"], ["HI", "LA", "GO"])} <= bits.splits(
        result.value
    ).keys()
    assert result.facts["score"] > 7197
    with pytest.raises(StammbaumError, match="No tree has both"):
        stammbaum.tree(ringe, "parsimony", constrain=["HI,LA", "LA,GO"])


@pytest.mark.parametrize(
    ("settings", "length"),
    [
        ({}, 2),
        ({"polymorphism": "commonest"}, 2),
        ({"polymorphism": "split"}, 2.5),
        ({"polymorphism": "binary"}, 4),
        ({"polymorphism": "drop"}, 1),
        ({"states": "binary"}, 5),
        ({"missing": "own"}, 3),
        ({"missing": "drop"}, 1),
    ],
)
def test_treatments_of_polymorphism_and_missing_data(settings, length):
    columns = [
        {"A": "1", "B": "1", "C": "2", "D": "2"},
        {"A": "12", "B": "1", "C": "2", "D": "2", "E": "21"},
    ]
    tree = Result(from_newick("((A,B),((C,E),D));"), "")
    assert stammbaum.fit(as_data(columns, list("ABCDE")), tree, **settings)["length"] == length


@pytest.mark.parametrize("settings", [{}, {"states": "binary"}, {"polymorphism": "split"}])
def test_every_change_leads_back_to_its_words(settings):
    data = stammbaum.example()
    found = stammbaum.fit(
        data, stammbaum.tree(data, "parsimony", outgroup="Balto-Slavic"), **settings
    )
    (romance,) = (
        b for b in found["branches"] if len(b["languages"]) == 4 and "French" in b["languages"]
    )
    gains = [change for change in romance["changes"] if change["to"] != "none"]
    assert len(gains) > 10
    for change in gains:
        assert change["words"] and all(
            w["language"] in romance["languages"] and change["character"].startswith(w["concept"])
            for w in change["words"]
        )


def evolved(tree, seed, count=400, recurring=0.0):
    """Each change makes a new state or, by this chance, the state h."""
    chance, columns, fresh = np.random.default_rng(seed), [], itertools.count()
    for _ in range(count):
        states = ["root"]
        for node in range(1, len(tree.parent)):
            changed = chance.random() < 0.12 * tree.length[node]
            states.append(
                ("h" if chance.random() < recurring else f"s{next(fresh)}")
                if changed
                else states[tree.parent[node]]
            )
        columns.append({tree.labels[leaf]: [states[leaf]] for leaf in tree.leaves})
    return as_data(columns, list(tree.languages))


@pytest.mark.parametrize(
    "settings",
    [{"method": "bipartitions"}, {"method": "quartets"}, {"method": "quartets", "nearby": True}],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_estimators_recover_a_simulated_tree_despite_a_recurring_state(seed, settings):
    tree = random_tree(12, seed)
    found = stammbaum.tree(evolved(tree, seed, 3000, recurring=0.4), **settings)
    assert stammbaum.compare(found, Result(tree, ""))["robinson_foulds"] == 0


@pytest.mark.parametrize("seed", range(5))
def test_the_quartet_tree_agrees_with_as_many_quartets_as_any(seed):
    names, columns, *_ = random_case(seed)
    columns = [{name: states[:1] for name, states in column.items()} for column in columns]
    majority = []
    for four in itertools.combinations(names, 4):
        pairings = [({four[0], other}, set(four[1:]) - {other}) for other in four[1:]]
        votes = [
            sum(
                all(n in c for n in four)
                and len({c[n][0] for n in a})
                == len({c[n][0] for n in b})
                == 1
                < len({c[n][0] for n in four})
                for c in columns
            )
            for a, b in pairings
        ]
        majority += [pairings[np.argmax(votes)]] * (sorted(votes)[-1] > sorted(votes)[-2])

    def clades(tree):
        return (
            [set(leaves_of(tree)), *(c for child in tree for c in clades(child))]
            if isinstance(tree, tuple)
            else []
        )

    def agreement(tree):
        return sum(any(c & (a | b) in (a, b) for c in clades(tree)) for a, b in majority)

    found = stammbaum.tree(as_data(columns, names), "quartets").value
    assert agreement(nested(found)) == max(agreement((names[0], t)) for t in all_trees(names[1:]))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([{"A": "1", "B": "1", "C": "2"}], "At least 4 languages"),
        ([{"A": "1", "B": "1", "C": "2", "D": "3"}], "two states"),
        ([{"A": "1", "B": "1"}, {"C": "2", "D": "2"}], "shared with the other languages"),
    ],
)
@pytest.mark.parametrize("method", ["parsimony", "compatibility", "quartets", "bipartitions"])
def test_data_that_say_nothing_get_an_explanation(method, columns, message):
    with pytest.raises(StammbaumError, match=message):
        stammbaum.tree(as_data(columns, list("ABCD")), method)
