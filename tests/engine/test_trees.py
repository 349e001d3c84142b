import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

import stammbaum
from stammbaum.io import newick
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.run import Run
from stammbaum.phylo import arrange
from stammbaum.phylo.joining import neighbor_joining, upgma
from tests.support.trees import bipartition, path_lengths, random_tree, tree_splits

sizes, seeds = st.integers(3, 25), st.integers(0, 10**6)


@pytest.mark.parametrize("method", ["nj", "upgma"])
@pytest.mark.parametrize("source", ["ie42-hamming.phy", "ie42.nex"])
def test_trees_equal_those_of_ape_and_phangorn(shared, method, source):
    ours = stammbaum.tree(shared / "reference" / source, method).value
    theirs = stammbaum.read(shared / f"reference/ie42-{method}.nwk").results[0].value
    assert tree_splits(ours) == pytest.approx(tree_splits(theirs), abs=1e-9)


@given(sizes, seeds)
def test_neighbor_joining_recovers_any_tree_from_its_path_lengths(size, seed):
    truth = random_tree(size, seed)
    assert tree_splits(neighbor_joining(path_lengths(truth), Run())) == pytest.approx(
        tree_splits(truth)
    )


@given(sizes, seeds)
def test_upgma_equals_scipy(size, seed):
    condensed = pdist(np.random.default_rng(seed).random((size, 4)))
    matrix = DistanceMatrix(tuple(f"L{n:02}" for n in range(size)), squareform(condensed))
    expected = squareform(cophenet(linkage(condensed, "average")))
    assert path_lengths(upgma(matrix, Run())).values == pytest.approx(expected)


@pytest.mark.parametrize("method", [neighbor_joining, upgma])
@given(seeds)
def test_ties_do_not_depend_on_the_order_of_the_file(method, seed):
    random = np.random.default_rng(seed)
    matrix = DistanceMatrix(tuple("abcdefgh"), squareform(random.integers(1, 4, 28)).astype(float))
    shuffled = matrix.select(random.permutation(8))
    assert newick.write(method(matrix, Run())) == newick.write(method(shuffled, Run()))


@given(sizes, seeds, st.integers(1, 100))
def test_rerooting_keeps_every_split_with_its_length_and_support(size, seed, node):
    plain = random_tree(size, seed)

    def supports(tree):
        sides = (bipartition(tree.languages[a:b], tree.languages) for a, b in tree.spans)
        return {
            (side, value)
            for side, value in zip(sides, tree.support, strict=True)
            if 1 < len(side) < size - 1
        }

    lengths = tree_splits(plain)
    support = [
        lengths.get(bipartition(plain.languages[a:b], plain.languages), np.nan)
        for a, b in plain.spans
    ]
    tree = type(plain)(
        plain.parent, plain.length, np.array(support), plain.labels, plain.annotations
    )
    for moved in (arrange.reroot(tree, 1 + node % (2 * size - 2)), arrange.midpoint(tree)):
        assert tree_splits(moved) == pytest.approx(lengths)
        assert supports(moved) == supports(tree)
        assert len(moved.parent) == len(tree.parent)


@given(sizes, seeds)
def test_the_midpoint_halves_the_longest_path(size, seed):
    tree = random_tree(size, seed)
    assert math.isclose(arrange.midpoint(tree).depths().max(), path_lengths(tree).values.max() / 2)


def test_an_outgroup_ends_up_on_one_side_of_the_root():
    tree, _ = newick.parse("((a:1,b:1):1,(c:1,d:1):1,(e:1,f:1):1);", 0, {})
    rooted = arrange.root_on(tree, ["e", "f"])
    sides = [set(rooted.languages[a:b]) for a, b in rooted.spans[rooted.parent == 0]]
    assert sorted(sides, key=len) == [{"e", "f"}, set("abcd")]
