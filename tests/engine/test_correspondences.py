import random
from dataclasses import replace

import pytest

import stammbaum
from stammbaum.cognacy.patterns import find_patterns
from stammbaum.model.run import Run

LAWS = {
    "A": {},
    "B": {"p": "f", "t": "θ", "k": "h"},
    "C": {"s": "h", "a": "o"},
    "D": {"p": "b", "u": "y"},
    "E": {"k": "tʃ", "l": "r"},
}


def family(file, seed, wrong=0):
    """Regular changes from a known proto-language. In the first meanings, B has another word."""
    chance, lines = random.Random(seed), ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for concept in range(1, 121):
        root, other = ([chance.choice(s) for s in ["ptksmnl", "aiu"] * 3] for _ in range(2))
        for name, law in LAWS.items():
            sounds = other if name == "B" and concept <= wrong else root
            if name == "B" or chance.random() > 0.15:
                lines.append(
                    f"{len(lines)}\t{name}\tm{concept}\t{' '.join(law.get(s, s) for s in sounds)}\t{concept}"
                )
    return file("\n".join(lines))


@pytest.mark.parametrize("seed", range(3))
def test_the_sound_laws_of_a_simulated_family_are_its_commonest_patterns(file, seed):
    found = stammbaum.correspondences(family(file, seed))
    true = [{name: law.get(sound, sound) for name, law in LAWS.items()} for sound in "ptksmnlaiu"]
    assert all(pattern["reflexes"] in true for pattern in found["patterns"][:10])
    assert not found["irregular"]


@pytest.mark.parametrize("seed", range(3))
def test_wrong_members_are_flagged_and_right_ones_are_not(file, seed):
    found = stammbaum.correspondences(family(file, seed, wrong=10))
    flagged = {(word["language"], word["concept"]) for word in found["irregular"]}
    assert flagged <= {("B", f"m{n}") for n in range(1, 11)} and len(flagged) >= 6
    assert any(pattern["exceptions"] for pattern in found["patterns"])


def test_on_turkic_it_finds_the_known_laws_and_most_planted_errors(shared):
    wordlist = stammbaum.read(shared / "as-saved/turkic.tsv").wordlist
    top = [
        p["reflexes"]
        for p in stammbaum.correspondences(shared / "as-saved/turkic.tsv")["patterns"][:40]
    ]
    assert any((p["Turkish"], p["Bashkir"], p["Yakut"]) == ("s", "h", "-") for p in top)
    assert any((p["Turkish"], p["Chuvash"]) == ("z", "r") for p in top)
    chance, words, planted = random.Random(1), dict(wordlist.words), set()
    for members in wordlist.by_concept().values():
        common = max((w.sets for w in members), key=[w.sets for w in members].count)
        if strays := [w for w in members if w.sets != common and w.segments]:
            word = chance.choice(strays)
            words[word.id] = word._replace(sets=common, alignment="")
            planted.add(word.id)
    flagged = {
        item.unit.word.id for item in find_patterns(replace(wordlist, words=words), Run()).irregular
    }
    assert len(flagged & planted) > 0.4 * len(planted) and len(flagged - planted) < 0.01 * len(
        words
    )
