import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import stammbaum
from stammbaum.figures import frames, scene
from stammbaum.figures.layout import first_view, lay_out
from stammbaum.figures.marks import Text
from stammbaum.figures.page import Printed
from stammbaum.io import newick
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.result import Result, View
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.phylo.coding import cognate_characters
from stammbaum.phylo.evidence import evidence
from stammbaum.phylo.neighbornet import neighbor_net
from tests.support.trees import path_lengths, random_tree

seeds = st.integers(0, 10**6)


def network(size, seed):
    values = squareform(pdist(np.random.default_rng(seed).random((size, 3))))
    return neighbor_net(DistanceMatrix(tuple(f"L{n}" for n in range(size)), values), Run())


def walked_distances(drawing):
    """Shortest paths along the drawn lines."""

    def at(x, y):
        return round(x, 7) + 0.0, round(y, 7) + 0.0

    graph = nx.Graph()
    for x1, y1, x2, y2 in drawing.lines.tolist():
        graph.add_edge(at(x1, y1), at(x2, y2), weight=np.hypot(x2 - x1, y2 - y1))
    tips = [at(*tip) for tip in drawing.tips.tolist()]
    return np.array([[nx.dijkstra_path_length(graph, a, b) for b in tips] for a in tips])


@given(st.integers(4, 9), seeds)
def test_paths_through_a_network_add_up_its_splits_and_each_conflict_is_one_box(size, seed):
    splits = network(size, seed)
    drawing = lay_out(Result(splits, ""), View())
    sides = splits.sides[:, [splits.languages.index(name) for name in drawing.languages]]
    assert walked_distances(drawing) == pytest.approx(
        np.tensordot(splits.weights, sides[:, :, None] != sides[:, None], 1), abs=1e-5
    )
    conflicts = sum(
        len(set(zip(a, b, strict=True))) == 4 for a, b in itertools.combinations(sides.tolist(), 2)
    )
    assert len(drawing.lines) == len(splits.weights) + 2 * conflicts


@given(st.integers(3, 10), seeds)
def test_an_unrooted_tree_is_drawn_to_scale(size, seed):
    tree = random_tree(size, seed)
    drawing = lay_out(Result(tree, ""), View().styled(shape="unrooted"))
    drawn = DistanceMatrix(drawing.languages, walked_distances(drawing)).sorted_by_name()
    assert drawn.values == pytest.approx(path_lengths(tree).values, abs=1e-5)


@given(seeds, st.integers(0, 11), st.booleans())
def test_a_network_does_not_turn_or_flip_when_its_cycle_does(seed, shift, mirrored):
    splits = network(12, seed)
    order = np.roll(np.arange(12), shift)[:: -1 if mirrored else 1]
    turned = SplitSystem(
        tuple(splits.languages[n] for n in order), splits.sides[:, order], splits.weights
    )
    view = first_view(Result(splits, ""))
    assert lay_out(Result(turned, ""), view).tips == pytest.approx(
        lay_out(Result(splits, ""), view).tips
    )


def test_a_recomputed_tree_keeps_its_root_and_order():
    before, after = (
        Result(newick.parse(text, 0, {})[0], "", "nj")
        for text in ("(a:1,b:1,(c:1,(d:1,e:5):1):1);", "(e:1,d:1,((b:9,a:1):1,c:1):1);")
    )
    view = first_view(before)
    assert lay_out(after, view).languages == lay_out(before, view).languages
    assert lay_out(after, first_view(after)).languages != lay_out(before, view).languages


@pytest.mark.parametrize("size", [8, 30, 160])
def test_on_the_screen_no_name_overlaps_another_and_in_print_none_is_left_out(size):
    drawing = lay_out(Result(network(size, 1), ""), View())
    lettering = frames.Lettering(np.random.default_rng(1).uniform(20, 90, size), 12, len)
    shown = scene.compose(drawing, lettering, frames.fitted(drawing, lettering, (700, 600)))
    assert len(shown.labels) >= min(size, 25)
    for a, b in itertools.combinations(shown.labels, 2):
        apart = (
            a.x + lettering.widths[a.language] <= b.x or b.x + lettering.widths[b.language] <= a.x
        )
        assert apart or abs(a.y - b.y) >= 12 - 1e-6
    printed = Printed(drawing).sheet(lambda text: 0.55 * len(text)).marks
    assert {mark.text for mark in printed if isinstance(mark, Text)} >= set(drawing.languages)


def test_evidence_agrees_with_counting_by_hand():
    wordlist = stammbaum.example().wordlist
    matrix = cognate_characters(wordlist)
    slavic = np.isin(matrix.languages, ["Russian", "Polish", "Czech"])
    inside = set(np.flatnonzero(slavic) + 1)
    expected_for, expected_against = set(), set()
    for number in wordlist.sets:
        holders = {word.language for word in wordlist.words.values() if number in word.sets}
        here, there = len(holders & inside), len(holders - inside)
        if (here > 1 and not there) or (there > 4 and not here):
            expected_for.add(number)
        if 0 < here < 3 and 0 < there < 9:
            expected_against.add(number)
    found = [
        {matrix.state_set[w.state] for w in witnesses}
        for witnesses in evidence(matrix, slavic, ~slavic)
    ]
    assert found == [expected_for, expected_against] and all(found)
