import itertools
import random

import pytest

import stammbaum
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from tests.engine.test_parsimony import PUBLISHED, as_data
from tests.support.trees import from_newick, leaves_of, steps

TREE = ((("A", "B"), ("C", "D")), (("E", "F"), ("G", "H")))
NAMES = leaves_of(TREE)


def contact(columns, **settings):
    tree = Result(from_newick(str(TREE).replace("'", "") + ";"), "Tree", id=1)
    return stammbaum.network(
        Dataset(characters=as_data(columns, NAMES).characters, results=(tree,)),
        "contact",
        **settings,
    )


def subtrees(tree):
    return (
        [s for child in tree for s in (child, *subtrees(child))] if isinstance(tree, tuple) else []
    )


def moved(tree, part, onto):
    if tree == onto:
        return onto, part
    if not isinstance(tree, tuple):
        return tree
    rest = tuple(moved(child, part, onto) for child in tree if child != part)
    return rest if rest[1:] else rest[0]


def on_tree(tree, chance):
    column = dict.fromkeys(NAMES, "0")
    for state, part in zip(
        "12",
        sorted(chance.sample(subtrees(tree), 2), key=lambda s: -len(leaves_of(s))),
        strict=True,
    ):
        column |= dict.fromkeys(leaves_of(part), state)
    return column


@pytest.mark.parametrize("seed", range(12))
def test_the_single_edges_that_make_a_network_perfect_are_those_of_brute_force(seed):
    chance = random.Random(seed)
    pairs = [
        (a, b)
        for a, b in itertools.combinations(subtrees(TREE), 2)
        if set(leaves_of(a)).isdisjoint(leaves_of(b)) and (a, b) not in [TREE, *subtrees(TREE)]
    ]
    a, b = chance.choice(pairs)
    columns = [
        on_tree(tree, chance)
        for tree in (TREE, moved(TREE, a, b), moved(TREE, b, a))
        for _ in range(12)
    ]

    def perfect(*trees):
        return all(any(steps(t, c) == len(set(c.values())) - 1 for t in trees) for c in columns)

    facts = contact(columns).facts
    expected = (
        [[]]
        if perfect(TREE)
        else [
            [[tuple(leaves_of(x)), tuple(leaves_of(y))]]
            for x, y in pairs
            if perfect(TREE, moved(TREE, x, y), moved(TREE, y, x))
        ]
    )
    assert facts["proven"] and sorted(
        [sorted(map(sorted, e)) for e in s] for s in facts["solutions"]
    ) == sorted([sorted(map(sorted, e)) for e in s] for s in expected)


LOANS = [
    dict(zip(NAMES, text, strict=True)) for text in ("11222221", "11334451", "12114452", "11223344")
]


def test_an_edge_lists_what_crosses_it_and_obeys_dates_and_exclusions():
    (edge,) = contact(LOANS).facts["contacts"]
    assert sorted(edge["between"]) == [("B",), ("H",)]
    assert [c["character"] for c in edge["characters"]] == ["c0", "c2"]
    for settings in ({"forbid": ["G,H|A,B"]}, {"calibrate": ["G,H=100", "B=500"]}):
        assert all(
            sorted(e["between"]) != [("B",), ("H",)]
            for e in contact(LOANS, **settings).facts["contacts"]
        )
    assert contact(LOANS, calibrate=["G,H=900", "B=500"]).facts["edges"] == 1


def test_where_no_network_is_perfect_edges_are_ranked_by_what_they_explain():
    other = dict(zip(NAMES, "11233445", strict=True))
    result = contact([*LOANS, other], edges=1, ranked=2)
    first, second = result.facts["contacts"]
    assert not result.facts["perfect"] and "ranked heuristically" in result.summary
    assert sorted(first["between"]) == [("B",), ("H",)] and len(first["characters"]) > len(
        second["characters"]
    )


def test_indo_european_needs_three_edges(shared, file):
    result = stammbaum.network(
        [shared / "ringe-taylor/ringe_screened_dataset.csv", file(PUBLISHED)], "contact"
    )
    facts = result.facts
    assert (facts["edges"], facts["perfect"], facts["proven"]) == (3, True, True)
    assert {c["character"] for edge in facts["contacts"] for c in edge["characters"]} == set(
        facts["incompatible"]
    )
    assert any("GO" in side for edge in facts["contacts"] for side in edge["between"])
