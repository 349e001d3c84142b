import itertools
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

import stammbaum
from stammbaum.cognacy import cluster, scores
from stammbaum.cognacy.corpus import ASJP, SCA, Strings, encode
from stammbaum.cognacy.layers import agreement
from stammbaum.cognacy.multiple import align_sets
from stammbaum.kernels.alignment import GLOBAL, score_pairs
from stammbaum.kernels.infomap import infomap
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.classes import classify, positions
from stammbaum.phonetics.segments import tokens, with_gaps
from tests.engine.test_distances import made
from tests.support.wordlists import long_text, partition, simulate

seeds = st.integers(0, 10**6)
DETECTORS = ["auto", "lexstat", "svm", "sca"]


def words(*segments):
    return [Word(n, n, 1, text, text) for n, text in enumerate(segments, 1)]


def uncoded(data, keep=lambda word: False):
    blank = {
        n: w if keep(w) else w._replace(sets=(), loan=False) for n, w in data.wordlist.words.items()
    }
    return replace(data, wordlist=replace(data.wordlist, words=blank))


def f_score(gold, source, method="auto", **settings):
    return stammbaum.score(
        gold, stammbaum.coded(source, stammbaum.cognates(source, method, **settings))
    )["f"]


@pytest.mark.parametrize(
    ("sound", "like"),
    [
        ("ṽ", "v"),
        ("ȇː", "e"),
        ("ⁿd", "d"),
        ("tʃʰ", "ʧ"),
        ("d͡ʒ", "ʤ"),
        ("š", "ʃ"),
        ("ṳ", "u"),
        ("ǎ", "a"),
        ("ә", "ə"),
        ("K", "k"),
    ],
)
def test_sounds_are_classed_by_their_main_letter(sound, like):
    assert classify(sound) == classify(like) and classify(sound).sca != "?"


def test_every_class_of_the_tables_is_one_that_the_models_know():
    from linse.models import MODELS

    found = [classify(sound) for sound in MODELS["sca"].converter]
    assert {sound.sca for sound in found} <= set(SCA)
    assert {sound.asjp for sound in found if sound.sonority < 8} <= set(ASJP)


def test_prosodic_positions():
    assert positions(tuple(classify(s).sonority for s in "t ɔ x t ə r".split())) == "AXMBYN"


def test_sca_distances_equal_lingpys(lingpy):
    forms = ["t ɔ x t ə r", "d ɔː t ə r", "h a n t", "r u k a", "v a s ə r", "w ɔ t ə"]
    corpus = encode(words(*forms), Run())
    pairs = corpus.pair_units()
    expected = []
    for a, b in zip(*pairs, strict=True):
        theirs = lingpy.Pairwise(forms[a].split(), forms[b].split())
        theirs.align(mode="overlap", gop=-2, distance=True)
        expected.append(theirs.alignments[0][2])
    assert scores.sca_distances(corpus, pairs, Run()) == pytest.approx(expected, abs=0.02)


@given(st.lists(st.integers(0, 2), max_size=5), st.lists(st.integers(0, 2), max_size=5), seeds)
def test_without_gap_costs_an_alignment_is_the_best_of_all(a, b, seed):
    table = np.pad(np.random.default_rng(seed).normal(size=(3, 3)), (0, 1))

    @cache
    def best(i, j):
        return (
            0
            if not i or not j
            else max(best(i - 1, j), best(i, j - 1), best(i - 1, j - 1) + table[a[i - 1], b[j - 1]])
        )

    size = len(a) + len(b)
    strings = Strings(
        np.array([0, len(a), size]), np.array(a + b, int), np.zeros(size, int), np.ones(size)
    )
    assert score_pairs(tuple(strings), np.array([0]), np.array([1]), table, GLOBAL, False)[
        0
    ] == pytest.approx(best(len(a), len(b)))


def test_a_multiple_alignment_lines_up_corresponding_sounds():
    (rows,) = align_sets([words("t ɔ x t ə r", "d ɔː t ə r", "d ɔ x t ə", "ɔ x t ə r")], Run())
    assert list(map(" ".join, rows)) == [
        "t ɔ x t ə r",
        "d ɔː - t ə r",
        "d ɔ x t ə -",
        "- ɔ x t ə r",
    ]


@given(
    st.lists(
        st.lists(
            st.sampled_from(["p", "tʰ", "a", "i", "ŋ", "⁵⁵", "+", "☃", "l/s"]),
            min_size=1,
            max_size=6,
        ),
        min_size=1,
        max_size=5,
    )
)
def test_removing_gaps_always_gives_back_the_words(forms):
    given_words = words(*map(" ".join, forms))
    rows = with_gaps(given_words, align_sets([given_words], Run())[0])
    assert len(set(map(len, rows))) == 1
    assert [[sound for sound in row if sound != "-"] for row in rows] == list(
        map(tokens, given_words)
    )


@given(st.integers(2, 15), seeds)
def test_average_linkage_equals_scipy(size, seed):
    distances = pdist(np.random.default_rng(seed).random((size, 3))) / 2
    found = cluster.joined_at(*cluster.average_linkage(1 - squareform(distances)))
    assert 1 - squareform(found, checks=False) == pytest.approx(
        cophenet(linkage(distances, "average"))
    )


def code_length(flow, module):
    def f(x):
        return x * np.log2(x) if x > 0 else 0

    inside = [np.array(module) == m for m in set(module)]
    exits = [flow[m][:, ~m].sum() for m in inside]
    return (
        f(sum(exits))
        - 2 * sum(map(f, exits))
        + sum(f(flow[m].sum() + q) for m, q in zip(inside, exits, strict=True))
    )


def partitions(size):
    return (
        [[]]
        if not size
        else [[*p, m] for p in partitions(size - 1) for m in range(max(p, default=-1) + 2)]
    )


@pytest.mark.parametrize("seed", range(12))
def test_infomap_finds_the_shortest_code_on_small_graphs(seed):
    graph = squareform(np.random.default_rng(seed).random(21) < 0.3)
    flow = graph / graph.sum()
    shortest = min(code_length(flow, module) for module in partitions(7))
    assert code_length(flow, infomap(flow, 10, 1).tolist()) == pytest.approx(shortest)


@given(
    st.lists(
        st.tuples(st.integers(1, 2), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12
    )
)
def test_b_cubed_equals_its_definition(rows):
    gold, guess = (
        made(*((f"L{n}", str(row[0]), "w", row[side]) for n, row in enumerate(rows))).wordlist
        for side in (1, 2)
    )
    judged = [(c, g, p or -n - 1) for n, (c, g, p) in enumerate(rows) if g]
    if judged:
        precision = np.mean(
            [
                np.mean([b[1] == a[1] for b in judged if (b[0], b[2]) == (a[0], a[2])])
                for a in judged
            ]
        )
        recall = np.mean(
            [np.mean([b[2] == a[2] for b in judged if b[:2] == a[:2]]) for a in judged]
        )
        assert agreement(gold, guess).overall == pytest.approx(
            (precision, recall, 2 / (1 / precision + 1 / recall))
        )


@pytest.mark.parametrize("method", DETECTORS)
def test_simulated_cognates_are_found_whatever_the_file_says(file, method):
    gold = stammbaum.read(file(long_text(simulate(8, 120)[2])))
    assert f_score(gold, gold, method) == f_score(gold, uncoded(gold), method) > 0.9


@pytest.mark.parametrize(
    ("method", "least"), [("sca", 0.79), ("lexstat", 0.79), ("svm", 0.79), ("auto", 0.84)]
)
def test_accuracy_on_a_family_that_no_model_has_seen(shared, method, least):
    gold = stammbaum.read(shared / "wordlists/dev/data-pn-67-183.tsv")
    assert f_score(gold, gold, method) > least - 0.11 * (method == "sca")


def test_a_fifth_of_the_coding_helps_in_a_family_that_no_model_has_seen(shared):
    gold = stammbaum.read(shared / "wordlists/dev/data-pn-67-183.tsv")
    start, rest = (
        uncoded(gold, lambda word: word.concept % 5 == 0),
        uncoded(gold, lambda word: word.concept % 5),
    )
    assert f_score(rest, start, complete=True) > f_score(rest, start) + 0.015


@pytest.mark.parametrize("method", DETECTORS)
@pytest.mark.parametrize("seed", range(3))
def test_completing_changes_no_judgement_and_codes_all_the_rest(method, seed):
    chance, data = random.Random(seed), stammbaum.example()
    odd = {
        n: w._replace(sets=(chance.choice((1, 2, 3)),))
        for n, w in data.wordlist.words.items()
        if chance.random() < 0.05
    }
    start = uncoded(
        replace(data, wordlist=replace(data.wordlist, words=data.wordlist.words | odd)),
        lambda _: chance.random() < 0.5,
    )
    done = stammbaum.coded(start, stammbaum.cognates(start, method, complete=True)).wordlist.words
    for number, word in start.wordlist.words.items():
        assert (
            (done[number].machine and done[number].sets)
            if word.status == "uncoded"
            else done[number] == word
        )


def test_a_new_language_joins_the_existing_sets():
    gold = stammbaum.example()
    start = uncoded(gold, lambda word: word.language != 3)
    done = stammbaum.coded(start, stammbaum.cognates(start, complete=True)).wordlist.words
    dutch = [word for word in gold.wordlist.words.values() if word.language == 3]
    assert np.mean([done[word.id].sets == word.sets for word in dutch]) > 0.8


def test_partial_cognates(shared, tmp_path):
    source = shared / "as-saved/sinitic.tsv"
    stammbaum.cognates(source, partial=True, out=tmp_path / "a.tsv")
    found = stammbaum.score(source, tmp_path / "a.tsv")
    assert found["partial"] and found["f"] > 0.8
    for word in stammbaum.read(tmp_path / "a.tsv").wordlist.words.values():
        assert len(set(word.parts)) == word.segments.split().count("+") + 1


@pytest.mark.parametrize("method", DETECTORS)
def test_unknown_symbols_and_tiny_lists_never_stop_a_run(method):
    data = made(
        ("A", "x", "ka☃", None),
        ("B", "x", "kat", None),
        ("C", "x", "?", None),
        ("D", "x", "kat", None),
        ("A", "y", "¹", None),
    )
    result = stammbaum.cognates(data, method)
    assert result.facts["unknown_symbols"] == ["☃"] and "☃" in result.warnings[0]
    sets = partition(stammbaum.coded(data, result).wordlist)
    assert {("C", "x", "?")} in sets and sum(map(len, sets)) == 5


def test_languages_without_sounds_are_named():
    data = made(
        *((name, "x", "kat", None, {"segments": "k a t" * (name != "B")}) for name in "ABC")
    )
    assert stammbaum.cognates(data).facts["compared_by_spelling"] == ["B"]


def test_a_lower_threshold_only_ever_merges_sets():
    layer = stammbaum.cognates(stammbaum.example(), "lexstat").value
    for low, high in itertools.pairwise(map(layer.labels, (0.2, 0.45, 0.7))):
        assert low[-1] < high[-1] == len(set(zip(low, high, strict=True))) - 1


def test_a_tree_from_a_layer_says_so():
    data = uncoded(stammbaum.example())
    tree = stammbaum.tree(Dataset(wordlist=data.wordlist), coding="auto")
    assert "the method ‘auto’" in tree.summary and tree.settings["distance"] == "cognate"


def test_positions_equal_those_of_linse():
    from linse.annotate import prosody

    sounds = dict(enumerate(("t", "ts", "s", "n", "l", "j", "a", "¹"), 1))
    for size in range(1, 6):
        for levels in itertools.product((1, 3, 5, 7, 8), repeat=size):
            assert positions(levels) == "".join(prosody([sounds[level] for level in levels]))
