"""The simulator, against the model's closed formulas."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import stammbaum
from stammbaum.io import newick
from stammbaum.model.characters import Character
from stammbaum.simulation.characters import Traits, evolved
from stammbaum.simulation.histories import Contact, random_contacts, random_tree

TREE = newick.parse("((a:0.5,b:0.5):0.5,(c:0.7,d:0.4):0.3);", 0, {})[0]
SIZE = 40_000


def drawn(
    contacts=(), homoplasy=0.0, borrowing=0.0, births=0.0, direction="", heterotachy=0.0, rate=1.0
):
    values = (
        np.full(SIZE, float(value)) for value in (rate, homoplasy, homoplasy, borrowing, births)
    )
    traits = Traits((Character("", direction=direction),) * SIZE, *values)
    return evolved(TREE, contacts, traits, np.ones(7), heterotachy, np.random.default_rng(1))


def pattern(states):
    ordinary = list(dict.fromkeys(state for state in states if state))
    return tuple(ordinary.index(state) + 1 if state else 0 for state in states)


def likelihoods(eta):
    """By summing over what happens on each branch: no change, h, or a new state."""
    found = Counter()
    for root, *events in itertools.product((0, 1), *["shn"] * 6):
        states, chance = [root], 1 - eta if root else eta
        for node, event in enumerate(events, 1):
            above, t = states[TREE.parent[node]], TREE.length[node]
            away = (1 - math.exp(-(1 + eta) * t)) / (1 + eta)
            odds = (
                (math.exp(-t), eta * away, 1 - math.exp(-t) - eta * away)
                if above
                else (1 - away, 0, away)
            )
            chance *= odds["shn".index(event)]
            states.append({"s": above, "h": 0, "n": node + 1}[event])
        found[pattern([states[leaf] for leaf in TREE.leaves])] += chance
    return found


@pytest.mark.parametrize("eta", [0, 0.2, 0.8])
def test_patterns_are_as_frequent_as_they_are_likely(eta):
    seen, expected = (
        Counter(map(pattern, drawn(homoplasy=eta)[0][..., 0].tolist())),
        likelihoods(eta),
    )
    for key in seen.keys() | expected.keys():
        assert abs(seen[key] - SIZE * expected[key]) <= 4.2 * math.sqrt(SIZE * expected[key])


def test_a_sound_change_is_never_undone():
    states = drawn(direction="1>h")[0][..., 0]
    assert set(np.unique(states)) == {0, 1}
    assert states.mean(axis=0) == pytest.approx(np.exp(-TREE.depths()[TREE.leaves]), abs=0.01)


def test_each_direction_of_a_contact_has_its_own_strength():
    states, crossed = drawn([Contact((3, 5), (0.8, 0.2), 0.9)], borrowing=0.5)
    assert crossed[0] / SIZE == pytest.approx((0.4, 0.1), abs=0.01)
    one_way = 0.4 * 0.9 + 0.1 * 0.6
    same = one_way * math.exp(-0.2) + (1 - one_way) * math.exp(-2)
    assert (states[:, 1] == states[:, 2]).mean() == pytest.approx(same, abs=0.01)


def test_heterotachy_keeps_the_mean_rate_and_synonyms_reach_their_balance():
    states = drawn(heterotachy=1.0)[0]
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    kept = weights @ np.exp(-0.5 * np.exp(z - 0.5)) / weights.sum()
    assert (states[:, 0] == states[:, 1]).mean() == pytest.approx(kept**2, abs=0.01)
    counts = np.bincount((drawn(births=1, rate=5)[0][:, 0] >= 0).sum(axis=1))
    assert counts[2] / counts[1] == pytest.approx(1 / 8, rel=0.06)


@pytest.mark.parametrize("seed", range(20))
def test_contacts_join_branches_that_coexist_and_are_no_sisters(seed):
    chance = np.random.default_rng(seed)
    tree = random_tree(30, 1, chance)
    depths = tree.depths()
    assert len(set(tree.languages)) == 30 and depths.max() == pytest.approx(1)
    for (a, b), strengths, time in random_contacts(tree, 3, 1, chance):
        assert tree.parent[a] != tree.parent[b] and min(strengths) == 0
        assert all(depths[tree.parent[node]] <= time <= depths[node] for node in (a, b))


def test_the_defaults_have_as_many_states_as_real_data_and_the_asked_share_is_borrowed():
    made = [
        stammbaum.simulate("characters", seed=seed, contacts=3, missing=10) for seed in range(30)
    ]
    crossed = [
        sum(edge["crossed"]) / 300
        for data in made
        for edge in data.results[0].facts["true_contacts"]
    ]
    assert np.mean(crossed) == pytest.approx(0.023, abs=0.003)
    assert np.mean([data.characters.known().mean() for data in made]) == pytest.approx(
        0.9, abs=0.005
    )
    assert 12 < np.mean([(data.characters.state_character < 300).sum() / 300 for data in made]) < 15


@pytest.mark.parametrize("model", ["warnow", "binary", "covarion", "dollo"])
def test_the_written_characters_lead_back_to_the_written_tree(model, tmp_path):
    stammbaum.simulate("characters", tmp_path, model=model, languages=12, extinction=0, missing=5)
    found = stammbaum.tree(tmp_path / "characters.nex", "parsimony")
    assert stammbaum.compare(found, tmp_path / "true-tree.nwk")["false_negatives"] <= 2


def test_the_written_words_lead_back_to_their_history(tmp_path):
    stammbaum.simulate("words", tmp_path, history="x > Mixed; y -> Mixed, lone")
    assert (tmp_path / "true-tree.nwk").read_text() == "((Mixed#H1)x,(Mixed#H1)y);\nlone;\n"
    assert stammbaum.tree(tmp_path / "wordlist.tsv", "mml").facts["parents"]["Mixed"] == ["x", "y"]
    with pytest.raises(stammbaum.StammbaumError, match="descends from itself"):
        stammbaum.simulate("words", history="A>B>A")
