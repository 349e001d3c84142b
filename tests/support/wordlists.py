"""Simulated wordlists whose right reading is known, and ways to compare wordlists."""

import random
from collections import defaultdict

GLOSSES = [
    "hand",
    "water",
    "fire",
    "stone",
    "dog",
    "sun",
    "moon",
    "star",
    "eye",
    "ear",
    "nose",
    "tooth",
    "tongue",
    "blood",
    "bone",
    "fish",
    "bird",
    "tree",
    "leaf",
    "root",
    "night",
    "name",
    "new",
    "two",
    "one",
    "die",
    "drink",
    "eat",
    "see",
    "sleep",
    "rain",
    "smoke",
    "ash",
    "road",
    "red",
    "long",
]
NAMES = ["Ardu", "Belim (north)", "Čoka", "Dweru", "Esh Valley", "Fono", "Gali", "Hutu'a"]


def simulate(languages=6, concepts=30, seed=0, glosses=None, missing=0.08):
    """{(language, concept): (form, class from 1)}, with cognates that sound alike."""
    chance = random.Random(seed)
    names = NAMES[:languages] if languages <= len(NAMES) else [f"Lect{n}" for n in range(languages)]
    glosses = glosses or (
        GLOSSES[:concepts] if concepts <= len(GLOSSES) else [f"m{n}" for n in range(concepts)]
    )

    def root():
        return [
            chance.choice(sounds) for sounds in ["ptkmnŋsʃlr", "aeiouə"] * chance.choice((2, 3))
        ]

    cells = {}
    for place, concept in enumerate(glosses):
        roots, codes = [root()], {}
        for name in names:
            if chance.random() < 0.3 and any((other, concept) in cells for other in names):
                roots.append(root())
                code = len(roots)
            else:
                code = chance.randint(1, len(roots))
            sounds = [chance.choice("bdɡ") if chance.random() < 0.1 else s for s in roots[code - 1]]
            if place == 0 or name == names[0] or chance.random() > missing:
                cells[name, concept] = ("".join(sounds), codes.setdefault(code, len(codes) + 1))
    return names, glosses, cells


def long_text(cells):
    ids = {}
    rows = [
        (n, language, concept, form, ids.setdefault((concept, code), len(ids) + 1))
        for n, ((language, concept), (form, code)) in enumerate(cells.items(), 1)
    ]
    return "".join(
        "\t".join(map(str, row)) + "\n"
        for row in [("ID", "DOCULECT", "CONCEPT", "FORM", "COGID"), *rows]
    )


def placed(wordlist, word):
    return wordlist.languages[word.language].name, wordlist.concepts[word.concept].name, word.form


def forms(wordlist):
    return sorted(placed(wordlist, word) for word in wordlist.words.values())


def partition(wordlist):
    """The sets as groups of words, whatever their ids."""
    members = defaultdict(set)
    for word in wordlist.words.values():
        for number in word.sets:
            members[number].add(placed(wordlist, word))
    return set(map(frozenset, members.values()))


def true_partition(cells):
    members = defaultdict(set)
    for (language, concept), (form, code) in cells.items():
        members[concept, code].add((language, concept, form))
    return set(map(frozenset, members.values()))


def by_form(wordlist):
    return {word.form: word for word in wordlist.words.values()}
