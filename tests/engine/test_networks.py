"""Split decomposition, consensus networks, median joining and scores, against their definitions."""

import itertools
import subprocess
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import stammbaum
from stammbaum.figures.layout import lay_out
from stammbaum.io import newick
from stammbaum.model import limits
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.result import Result, View
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.phylo import tree_likeness as likeness
from stammbaum.phylo.median_joining import median_joining
from stammbaum.phylo.split_systems import consensus_network, split_decomposition
from tests.support.trees import path_lengths, random_tree

seeds = st.integers(0, 10**6)


def names(size):
    return tuple(f"L{n}" for n in range(size))


def scattered(size, seed):
    return DistanceMatrix(
        names(size), squareform(pdist(np.random.default_rng(seed).random((size, 4))))
    )


def weights_of(splits, values=None):
    """By the side that lacks the first name."""
    first = splits.languages.index(min(splits.languages))
    sides = (frozenset(np.array(splits.languages)[side != side[first]]) for side in splits.sides)
    return dict(zip(sides, splits.weights if values is None else values, strict=True))


def summed(splits):
    return np.tensordot(splits.weights, splits.sides[:, :, None] != splits.sides[:, None], 1)


@given(st.integers(3, 7), seeds)
def test_split_decomposition_has_every_split_with_a_positive_isolation_index(size, seed):
    matrix, expected = scattered(size, seed), {}
    d = matrix.values
    for count in range(1, size):
        for side in itertools.combinations(range(1, size), count):
            rest = set(range(size)) - set(side)
            index = min(
                max(d[a, c] + d[b, e], d[a, e] + d[b, c], d[a, b] + d[c, e]) - d[a, b] - d[c, e]
                for a, b, c, e in itertools.product(side, side, rest, rest)
            )
            if index > 1e-8:
                expected[frozenset(f"L{n}" for n in side)] = index / 2
    assert weights_of(split_decomposition(matrix, Run())) == pytest.approx(expected)


@given(st.integers(4, 14), seeds)
def test_split_decomposition_recovers_a_circular_system_exactly(size, seed):
    chance = np.random.default_rng(seed)
    arcs = [
        a
        for a in itertools.combinations(range(1, size + 1), 2)
        if chance.random() < 0.4 or a[1] == a[0] + 1
    ]
    sides = np.array([[start <= n < stop for n in range(size)] for start, stop in arcs])
    known = SplitSystem(
        tuple(chance.permutation(names(size)).tolist()), sides, chance.uniform(0.1, 1, len(arcs))
    )
    found = split_decomposition(DistanceMatrix(known.languages, summed(known)), Run())
    assert weights_of(found) == pytest.approx(weights_of(known)) and found.fit == pytest.approx(1)
    assert len(found.arcs(np.arange(size))[0]) == len(arcs)


def test_split_decomposition_recovers_the_octahedron_that_fits_no_circle():
    sides = np.array(
        [[n in side for n in range(6)] for side in ((0, 1, 2), (0, 3, 4), (1, 3, 5), (2, 4, 5))]
    )
    known = SplitSystem(names(6), sides, np.array([1.0, 2, 3, 4]))
    found = split_decomposition(DistanceMatrix(known.languages, summed(known)), Run())
    assert weights_of(found) == pytest.approx(weights_of(known))
    assert len(found.arcs(np.arange(6))[0]) < 4


@given(st.integers(4, 8), seeds)
def test_delta_and_q_residual_follow_their_definitions(size, seed):
    matrix = scattered(size, seed)
    d, scores = matrix.values / squareform(matrix.values).mean(), [[] for _ in range(size)]
    for a, b, c, e in itertools.combinations(range(size), 4):
        low, middle, high = sorted((d[a, b] + d[c, e], d[a, c] + d[b, e], d[a, e] + d[b, c]))
        for n in (a, b, c, e):
            scores[n].append(((high - middle) / (high - low), (high - middle) ** 2))
    assert pytest.approx(np.mean(scores, axis=1)) == likeness.tree_likeness(matrix, Run()).T


def test_a_tree_scores_zero_and_a_sample_of_quartets_comes_close(monkeypatch):
    assert likeness.tree_likeness(path_lengths(random_tree(20, 1)), Run()).max() < 1e-6
    exact = likeness.tree_likeness(matrix := scattered(130, 1), Run())
    monkeypatch.setattr(likeness, "EXACT_UP_TO", 100)
    assert likeness.tree_likeness(matrix, Run()) == pytest.approx(exact, rel=0.1)


def test_the_scores_of_huon_are_the_published_ones(shared):
    facts = stammbaum.network(shared / "nexus/huon.stree6").facts
    assert (facts["delta"], facts["q_residual"]) == pytest.approx((0.2499, 0.0219), abs=1e-4)


@given(seeds, st.sampled_from([0, 20, 50]))
def test_a_consensus_network_counts_the_splits_of_its_trees(seed, threshold):
    trees, counts = [random_tree(6, seed + n % 4) for n in range(7)], Counter()
    everyone = frozenset(trees[0].languages)
    for tree in trees:
        clades = (frozenset(tree.languages[a:b]) for a, b in tree.spans[1:])
        counts.update({everyone - c if min(everyone) in c else c for c in clades})
    found = consensus_network(trees, threshold, False, Run())
    expected = {side: 100 * n / 7 for side, n in counts.items() if 100 * n / 7 > threshold}
    assert weights_of(found, found.support) == pytest.approx(expected)


def r_says(program, script):
    done = subprocess.run(
        [program("Rscript"), "-e", "suppressMessages(library(phangorn));" + script],
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.splitlines()


def test_phangorn_finds_the_same_consensus_network_and_deltas_and_reads_our_drawing(
    program, tmp_path
):
    (tmp_path / "trees.nwk").write_text(
        "\n".join(newick.write(random_tree(7, n % 3)) for n in range(9))
    )
    ours = stammbaum.network(tmp_path / "trees.nwk", "consensus-network", threshold=30).value
    matrix = scattered(9, 3)
    np.savetxt(tmp_path / "d.txt", matrix.values)
    net = stammbaum.network(Dataset(distances=matrix), out=tmp_path / "net.nex")
    *splits, deltas, walked = r_says(
        program,
        f"setwd('{tmp_path}'); s <- attr(x <- as.splits(consensusNet(unroot(read.tree('trees.nwk')), .3)), 'labels');"
        "for (side in x) cat(s[side], '\\n'); d <- as.matrix(read.table('d.txt'));"
        "cat(mean(apply(combn(9, 4), 2, function(q) phangorn:::delta.quartet(q, d))), '\\n');"
        "n <- read.nexus.networx('net.nex'); v <- n$.plot$vertices;"
        "cat(max(abs(sqrt(rowSums((v[n$edge[,1],] - v[n$edge[,2],])^2)) - n$edge.length)), nrow(n$edge), '\\n')",
    )
    everyone = frozenset(ours.languages)
    theirs = {frozenset(line.split()) for line in splits}
    assert {everyone - s if min(everyone) in s else s for s in theirs} - {
        frozenset()
    } == weights_of(ours).keys()
    assert float(deltas) == pytest.approx(net.facts["delta"], abs=1e-6)
    error, edges = map(float, walked.split())
    assert error < 1e-6 and edges == len(lay_out(net, View()).lines)


@given(st.integers(4, 7), seeds, st.sampled_from(["auto", "convex-hull"]))
def test_paths_through_any_system_of_splits_add_up_its_weights(size, seed, shape):
    chance = np.random.default_rng(seed)
    masks = chance.choice(np.arange(1, 2 ** (size - 1)), 7, replace=False)
    splits = SplitSystem(
        names(size), (2 * masks[:, None] >> np.arange(size)) & 1 > 0, chance.uniform(0.1, 1, 7)
    )
    drawing, graph = lay_out(Result(splits, ""), View().styled(shape=shape)), nx.Graph()
    for (x1, y1, x2, y2), split in zip(drawing.lines.round(7) + 0, drawing.line_split, strict=True):
        graph.add_edge((x1, y1), (x2, y2), weight=np.hypot(x2 - x1, y2 - y1), split=split)
    tips = dict(zip(drawing.languages, map(tuple, drawing.tips.round(7) + 0), strict=True))
    walked = [
        [nx.dijkstra_path_length(graph, tips[a], tips[b]) for b in names(size)] for a in names(size)
    ]
    assert walked == pytest.approx(summed(splits), abs=1e-5)
    for split in range(7):
        cut = nx.restricted_view(
            graph, [], [(a, b) for a, b, s in graph.edges(data="split") if s == split]
        )
        side = drawing.side(split)
        assert {n for n in tips if nx.has_path(cut, tips[n], tips[side[0]])} == set(side)


def matrix_of(rows):
    cells = [
        (n, c, state) for n, row in enumerate(rows) for c, state in enumerate(row) if state != "?"
    ]
    return CharacterMatrix.from_cells(
        names(len(rows)), tuple(Character(str(c)) for c in range(len(rows[0]))), cells
    )


def graph_of(network):
    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(*network.edges.T.tolist(), network.lengths, strict=True))
    return graph


@given(st.integers(3, 12), seeds)
def test_median_joining_recovers_the_tree_of_compatible_characters(size, seed):
    spans = [
        span for n, span in enumerate(random_tree(size, seed).spans[1:]) for _ in range(1 + n % 3)
    ]
    rows = ["".join("ab"[int(a <= n < b)] for a, b in spans) for n in range(size)]
    found = median_joining(matrix_of(rows), 0, Run())
    graph = graph_of(found)
    assert nx.is_tree(graph) and found.lengths.sum() == len(spans)
    paths = nx.floyd_warshall_numpy(graph, range(found.size))[np.ix_(found.node_of, found.node_of)]
    assert paths.tolist() == [[sum(map(str.__ne__, a, b)) for b in rows] for a in rows]


def test_three_conflicting_characters_give_a_cube_and_like_languages_share_a_node():
    found = median_joining(matrix_of(["aaa", "abb", "bab", "bba", "bb?"]), 0, Run())
    assert nx.is_isomorphic(graph_of(found), nx.hypercube_graph(3))
    assert found.node_of[3] == found.node_of[4]


def test_median_joining_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "MEDIAN_NODES", 13)
    with pytest.raises(stammbaum.StammbaumError, match="stops at 13 nodes"):
        stammbaum.network(stammbaum.example(), "median-joining")


@pytest.mark.parametrize("method", ["neighbornet", "split-decomposition", "consensus-network"])
def test_the_bootstrap_is_sure_of_the_subgroups_and_of_little_else(method):
    splits = stammbaum.network(stammbaum.example(), method, bootstrap=100).value
    support = weights_of(splits, splits.support)
    assert support[frozenset(["French", "Italian", "Spanish", "Portuguese"])] == 100
    assert 0 < splits.support.min() < 80


@pytest.mark.parametrize("scaling", ["classical", "stress"])
def test_scaling_recovers_points_in_a_plane(scaling):
    d = squareform(pdist(np.random.default_rng(1).random((9, 2))))
    found = stammbaum.plot(
        Dataset(distances=DistanceMatrix(names(9), d)), "scaling", scaling=scaling
    )
    assert squareform(pdist(found.value.coordinates)) == pytest.approx(d, abs=1e-3)
