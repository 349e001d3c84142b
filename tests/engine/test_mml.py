"""Minimum message length, against the slides' numbers, enumeration and generated histories."""

import itertools
import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stammbaum
from stammbaum.io import newick
from stammbaum.kernels import edits
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.phylo.mml import lexicon, search
from stammbaum.phylo.mml.coder import PUBLISHED, Coder, Scheme, multistate
from stammbaum.simulation.words import vocabularies

seeds = st.integers(0, 10**6)
SLIDES = (0.65, 0.2, 0.05, 0.1)
TREE = [(), (0,), (0,), (1,)]


def generated(parents, seed, chances=SLIDES, size=50, replacement=0):
    names = [chr(65 + n) for n in range(len(parents))]
    chance = np.random.default_rng(seed)
    return Dataset(
        wordlist=vocabularies(names, parents, size, (4, 9), chances, 0.5, replacement, chance)
    )


def links(result):
    return {frozenset((child, p)) for child, own in result.facts["parents"].items() for p in own}


def listed(file, **languages):
    rows = (
        f"{name}\tc{n}\t{word}"
        for name, words in languages.items()
        for n, word in enumerate(words)
        if word
    )
    return stammbaum.read(file("DOCULECT\tCONCEPT\tFORM\n" + "\n".join(rows), "words.tsv"))


@pytest.mark.parametrize(
    ("counts", "inserted", "bits"),
    [
        ((431, 23), 0, 244.930),
        ((432, 22), 0, 235.998),
        ((195, 63), 0, 507.179),
        ((216, 23, 19), 0, 305.008),
        ((279, 74, 15, 30), 26, 936.619),
        ((282, 73, 15, 28), 26, 923.489),
        ((271, 72, 13, 25), 26, 880.293),
        ((1678, 1472, 294, 677), 27, 15579.128),
        ((1268, 1881, 807, 295), 27, 20191.155),
    ],
)
def test_the_slides_counts_cost_what_correct_arithmetic_gives(counts, inserted, bits):
    symbols = (
        counts[1] * math.log2(26) + counts[2] * math.log2(inserted)
        if inserted
        else counts[-1] * math.log2(26)
    )
    assert multistate(counts) + symbols == pytest.approx(bits, abs=1e-3)


def test_the_slides_printed_costs_come_from_two_slips():
    def data(counts):
        return -sum(
            (n + 0.5) * math.log2((n + 0.5) / (sum(counts) + len(counts) / 2)) for n in counts
        )

    twice_converted = (data((431, 23)) + math.log2(454 // 12) / 2) / math.log(2) ** 2 + math.log2(
        math.e
    ) / 2
    assert twice_converted + 23 * math.log2(26) == pytest.approx(392.069784, abs=1e-5)
    misplaced = data((279, 74, 15, 30)) + math.log2(398) / 8 - 0.4328
    assert misplaced + 89 * math.log2(26) == pytest.approx(930.108894, abs=0.005)


def test_whole_vocabularies_cost_what_the_slides_counts_do(file):
    root = ["abcdefghi"] * 38 + ["ab"]
    child = ["zbcdefghi"] * 23 + root[23:]
    coder = Coder(
        lexicon.read(listed(file, A=root, B=child).wordlist, "letters", False)[0], PUBLISHED
    )
    assert coder.fit(0).bits == pytest.approx(1821.121913, abs=1e-6)
    assert coder.fit(1, [0]).bits == pytest.approx(multistate((360, 23, 0, 0)) + 23 * math.log2(26))
    b = ["abcdefghi"] * 45 + ["abc"]
    data = listed(file, B=b, A=["zbcdefghi"] * 23 + b[23:], C=b[:23] + ["abcdefghz"] * 22 + b[45:])
    facts = stammbaum.tree(data, "mml", scheme="published", edits="copy-change").facts
    assert facts["parents"] == {"A": ["B"], "B": [], "C": ["B"]}
    assert facts["score"] == pytest.approx(
        math.log2(6 * 3) + 2158.7189 + 244.930 + 235.998, abs=2e-3
    )
    assert all(arc["tied"] and arc["reversal"] == pytest.approx(1) for arc in facts["arcs"])


def test_insertions_and_deletions_are_charged_as_published(file):
    data = listed(
        file, A=["abcdefgh"] * 30, B=["abxdefgh"] * 10 + ["abcdeyfgh"] * 5 + ["bcdefgh"] * 15
    )
    found = lexicon.read(data.wordlist, "letters", False)[0]
    for stops, size in ((True, 27), (False, 26)):
        expected = multistate((245, 10, 5, 15)) + 10 * math.log2(26) + 5 * math.log2(size)
        assert Coder(found, PUBLISHED._replace(insert_stops=stops)).fit(
            1, [0]
        ).bits == pytest.approx(expected)


@pytest.mark.parametrize(
    ("n", "most", "graphs", "shapes"),
    [(3, 1, 16, 4), (4, 1, 125, 9), (5, 1, 1296, 20), (3, 2, 25, 6), (4, 3, 543, 31)],
)
def test_graphs_and_shapes_are_counted_and_their_prior_sums_to_one(n, most, graphs, shapes):
    bits = search.shape_bits(n, most)
    assert len(bits) == graphs and bits[((),) * n] == pytest.approx(math.log2(shapes))
    assert sum(2**-own for own in bits.values()) == pytest.approx(1)


def random_costs(n, seed, most):
    chance = np.random.default_rng(seed)
    single = np.where(chance.random((n, n)) < 0.15, np.inf, chance.uniform(0, 30, (n, n)))
    np.fill_diagonal(single, chance.uniform(15, 45, n))
    pairs = [
        (c, p, q)
        for c in range(n)
        for p, q in itertools.combinations(range(n), 2)
        if c not in (p, q)
    ]
    return search.Costs(single, {key: chance.uniform(0, 25) for key in pairs * (most > 1)})


@given(st.integers(2, 5), seeds, st.integers(1, 2))
def test_exact_search_equals_enumeration_and_the_heuristic_is_no_worse_than_a_forest(n, seed, most):
    costs, way = random_costs(n, seed, most), search.search_for(n, most, False)

    def total(graph):
        return costs.total(graph) + way.topology(graph)

    graphs = search.shape_bits(n, most)
    assert total(way.best(costs)) == pytest.approx(min(map(total, graphs)))
    if most > 1:
        found = search.climbed(costs)
        assert found in graphs and total(found) <= min(map(total, search.shape_bits(n, 1))) + 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_a_large_forest_is_as_cheap_as_networkx_finds(seed):
    costs = random_costs(25, seed, 1)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (-1 if p == c else p, c, costs.single[c, p]) for c, p in np.argwhere(costs.single < np.inf)
    )
    assert costs.total(search.best_forest(costs)) == pytest.approx(
        nx.minimum_spanning_arborescence(graph).size("weight")
    )


def paths(table, old, new):
    """Every alignment, as its cells."""
    steps = [(a, b) for a in [*old[:1], -1] for b in [*new[:1], -1] if (a, b) != (-1, -1)]
    return [
        [(a, b), *rest] for a, b in steps for rest in paths(table, old[a >= 0 :], new[b >= 0 :])
    ] or [[(-1, -1)]]


@given(
    seeds,
    st.lists(st.integers(0, 2), min_size=1, max_size=4),
    st.lists(st.integers(0, 2), min_size=1, max_size=4),
)
def test_sums_and_counts_over_alignments_equal_enumeration(seed, old, new):
    table, space = np.random.default_rng(seed).random((4, 4)), np.empty((2, 41, 41))
    chances = {
        tuple(path): math.prod(table[cell] for cell in path) for path in paths(table, old, new)
    }
    words, expected, counts = (np.array(old), np.array(new)), np.zeros((4, 4)), np.zeros((4, 4))
    assert edits.forward(table, *words, False, space[0]) == pytest.approx(max(chances.values()))
    assert edits.forward(table, *words, True, space[0]) == pytest.approx(sum(chances.values()))
    for path, chance in chances.items():
        np.add.at(expected, tuple(np.transpose(path)), chance / sum(chances.values()))
    edits.count_all(table, *words, space[0], 1.0, space[1], counts)
    assert counts == pytest.approx(expected)


@pytest.mark.parametrize("scheme", ["published", "refined"])
def test_the_undirected_tree_is_right_in_sixteen_of_sixteen_sets(scheme):
    for seed in range(16):
        assert links(stammbaum.tree(generated(TREE, seed), "mml", scheme=scheme)) == set(
            map(frozenset, ("AB", "AC", "BD"))
        )


@pytest.mark.parametrize("scheme", ["published", "refined"])
@pytest.mark.parametrize("size", [5, 50, 400])
def test_independent_languages_stay_unrelated(scheme, size):
    for seed in range(4):
        facts = stammbaum.tree(generated([()] * 6, seed, size=size), "mml", scheme=scheme).facts
        assert not facts["arcs"] and facts["score"] == pytest.approx(facts["unrelated"])


def test_no_refinement_compresses_shuffled_real_words(shared):
    """A valid code cannot beat the truth by much, and here the truth is that nothing is inherited."""
    found = lexicon.read(
        stammbaum.read(shared / "wordlists/dev/data-ie-42-208.tsv").wordlist, "sounds", False
    )[0]
    order = np.random.default_rng(1)
    mixed = replace(
        found, words=[[row[n] for n in order.permutation(len(row))] for row in found.words]
    )
    coder = Coder(mixed, Scheme())
    savings = [
        coder.fit(c).bits - coder.fit(c, [p]).bits for c in range(0, 42, 3) for p in range(1, 42, 3)
    ]
    assert np.mean(savings) < 0 and max(savings) < 10


@pytest.mark.parametrize("scheme", ["published", "refined"])
def test_a_mixture_gets_both_parents(scheme, tmp_path):
    for seed in range(6):
        result = stammbaum.tree(
            generated([(), (), (0, 1)], seed),
            "mml",
            scheme=scheme,
            parents=2,
            out=tmp_path / "a.nwk",
        )
        assert result.facts["parents"] == {"A": [], "B": [], "C": ["A", "B"]}
        assert (tmp_path / "a.nwk").read_text() == "((C#H1)A,(C#H1)B);\n"


def test_the_words_of_a_second_parent_are_the_candidate_loans():
    data = generated([(), (), (0, 1)], 3, (0.85, 0.1, 0.02, 0.03), 80)
    result, words = stammbaum.tree(data, "mml"), data.wordlist.words
    lender = 1 + "AB".index(result.facts["arcs"][1]["parent"])
    lent = {w.sets for w in words.values() if w.language == lender}
    borrowed = [w.id for w in words.values() if w.language == 3 and w.sets in lent]
    assert stammbaum.cognates(data, "mml-loans").value.loans.tolist() == borrowed


def test_operations_are_estimated_and_regular_changes_are_learned():
    data = generated([(), (0,)], 1, size=400)
    (arc,) = stammbaum.tree(data, "mml", symbols="letters").facts["arcs"]
    assert arc["change"] == pytest.approx(0.2 * 6.5 / 7.5, abs=0.03) and arc["share"] > 0.95
    shifted = {
        n: w._replace(segments=w.segments.translate(str.maketrans("ptk", "fθx")))
        if w.language == 2
        else w
        for n, w in data.wordlist.words.items()
    }
    data = Dataset(wordlist=replace(data.wordlist, words=shifted))
    result = stammbaum.tree(data, "mml")
    assert result.facts["savings"]["substitutions"] > 100
    (told,) = stammbaum.arcs(data, result.facts["arcs"][0]["child"], result)
    changes = [
        {c["parent"], c["child"]} for c in told["correspondences"] if c["parent"] != c["child"]
    ]
    assert all(set(pair) in changes[:3] for pair in ("pf", "tθ", "kx"))


def test_three_sisters_get_their_unobserved_mother():
    data = generated([(), (0,), (0,), (0,)], 1, (0.88, 0.08, 0.02, 0.02), 150)
    facts = stammbaum.tree(data, "mml", languages="B,C,D").facts
    assert len(facts["unobserved"]) == 1 and facts["savings"]["unobserved"] > 50
    assert len(facts["arcs"]) == 3 and sorted(map(len, facts["parents"].values())) == [0, 1, 1]
    assert facts["score"] == pytest.approx(
        facts["topology"] + sum(part["bits"] for part in facts["parts"])
    )


def test_dates_forbid_a_younger_parent():
    data = generated(TREE, 1)
    rows = data.wordlist.languages
    rows = {
        n: row._replace(extra={"Date": {"A": "900 BP", "B": "400 BP"}.get(row.name, "")})
        for n, row in rows.items()
    }
    facts = stammbaum.tree(Dataset(wordlist=replace(data.wordlist, languages=rows)), "mml").facts
    assert facts["parents"] == {"A": [], "B": ["A"], "C": ["A"], "D": ["B"]}
    assert not any(arc["tied"] for arc in facts["arcs"])


def test_shared_grammar_saves_bits_and_a_gap_costs_a_spelled_word(file):
    data = generated([(), (0,)], 1)
    cells = [(n, c, "xyz"[(c + (n and c > 35)) % 3]) for n in (0, 1) for c in range(40)]
    table = CharacterMatrix.from_cells(
        ("A", "B", "Z"),
        tuple(Character(f"f{c}") for c in range(40)),
        cells + [(2, c, "w") for c in range(40)],
    )
    saved = stammbaum.tree(replace(data, characters=table), "mml").facts["savings"]["grammar"]
    assert saved == pytest.approx(36 + 4 * math.log2(3) - 1 - multistate((36, 4)) - 4)
    gapped = listed(file, A=["abcd"] * 20, B=["abcd"] * 20 + ["xyz"])
    found = lexicon.read(gapped.wordlist, "letters", False)[0]
    assert Coder(found, PUBLISHED).fit(1, [0]).bits == pytest.approx(
        multistate((100, 0, 0, 0)) + 4 * math.log2(27)
    )


def test_words_that_a_model_cannot_take_are_counted(file):
    data = listed(file, A=["abc", "de", "x" * 41, "12"], B=["abd", "def", "x", "y"])
    result = stammbaum.tree(data, "mml", scheme="published", edits="copy-change")
    assert sorted(result.facts["words_left_out"].values()) == [2, 2] and len(result.warnings) == 2


def test_a_forest_has_a_line_for_each_tree():
    assert (
        newick.write_descent(["A", "B b", "C", "D", "E"], [(), (0,), (1,), (), (0,)])
        == "((C)'B b',E)A;\nD;\n"
    )
