import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.spatial.distance import pdist, squareform

import stammbaum
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.phylo.arc_weights import fit_arcs
from stammbaum.phylo.neighbornet import neighbor_net, weigh_splits
from tests.support.trees import (
    bipartition,
    design_matrix,
    network_splits,
    path_lengths,
    random_tree,
    tree_splits,
)

sizes, seeds = st.integers(3, 16), st.integers(0, 10**6)


def test_weights_equal_phangorns_on_its_order(shared):
    lines = (shared / "reference/ie42-neighbornet-phangorn.tsv").read_text().splitlines()
    order = lines[0].removeprefix("# order: ").split(",")
    expected = {}
    for weight, first, last in (line.split("\t") for line in lines[4:]):
        expected[bipartition(order[order.index(first) : order.index(last) + 1], order)] = float(
            weight
        )
    matrix = stammbaum.read(shared / "reference/ie42-hamming.phy").distances
    splits = weigh_splits(
        matrix.select(np.array([matrix.languages.index(name) for name in order])), Run()
    )
    assert network_splits(splits) == pytest.approx(expected, abs=1e-9)
    assert splits.fit == pytest.approx(0.99982061, abs=1e-8)


def test_our_order_fits_better_than_splitspys_and_about_as_well_as_phangorns(shared):
    matrix = stammbaum.read(shared / "reference/ie42-hamming.phy").distances
    error = (1 - neighbor_net(matrix, Run()).fit) * np.square(matrix.values).sum() / 2
    assert error < min(0.0041918769, 1.05 * 0.0038009119)


@given(sizes, seeds, st.sampled_from(["points", "noise", "ties"]), st.booleans())
def test_weights_equal_scipys_exact_solution(size, seed, kind, warm):
    random = np.random.default_rng(seed)
    pairs = size * (size - 1) // 2
    d = {
        "points": pdist(random.random((size, 2))),
        "noise": random.random(pairs),
        "ties": random.integers(1, 3, pairs) * 1.0,
    }[kind]
    arcs, design = design_matrix(size)
    start = np.array(arcs)[random.random(pairs) < 0.4] if warm else None
    found, weights = fit_arcs(squareform(d), Run(), start)
    ours = dict(zip(map(tuple, found.tolist()), weights, strict=True))
    assert [ours.get(arc, 0) for arc in arcs] == pytest.approx(
        nnls(design, d, maxiter=10**5)[0], abs=1e-8
    )


@given(st.integers(3, 30), seeds)
def test_a_tree_metric_gives_exactly_the_tree(size, seed):
    truth = random_tree(size, seed)
    assert network_splits(neighbor_net(path_lengths(truth), Run())) == pytest.approx(
        tree_splits(truth)
    )


@given(sizes, seeds, st.sampled_from([0.15, 0.5, 1.0]))
def test_a_circular_metric_is_recovered_exactly(size, seed, density):
    random = np.random.default_rng(seed)
    arcs, design = design_matrix(size)
    trivial = np.array([b - a in (1, size - 1) for a, b in arcs])
    weights = random.uniform(0.1, 1, len(arcs)) * (trivial | (random.random(len(arcs)) < density))
    names = tuple(f"L{n}" for n in random.permutation(size))
    truth = {
        bipartition(names[a:b], names): w for (a, b), w in zip(arcs, weights, strict=True) if w
    }
    found = neighbor_net(DistanceMatrix(names, squareform(design @ weights)), Run())
    assert network_splits(found) == pytest.approx(truth)


def test_starting_from_the_last_network_gives_the_same_answer():
    points = np.random.default_rng(3).random((40, 5))
    names = tuple(map("".join, itertools.product("abcde", "fghijklm")))
    before = neighbor_net(DistanceMatrix(names, squareform(pdist(points))), Run())
    points[7] += 0.2
    edited = DistanceMatrix(names, squareform(pdist(points)))
    warm, cold = neighbor_net(edited, Run(previous=before)), neighbor_net(edited, Run())
    assert network_splits(warm) == pytest.approx(network_splits(cold), abs=1e-10)
