"""Artificial vocabularies, each made by mutating its parents' (Ooi & Dowe 2005)."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import TopologicalSorter
from string import ascii_lowercase

import numpy as np

from stammbaum.model.wordlist import CognateSet, Concept, Language, Word, Wordlist


def _mutated(word: str, chances: Sequence[float], chance: np.random.Generator) -> str:
    """To copy, change, insert or delete. After an insertion the same letter draws again."""
    letters = []
    for letter in word:
        while (operation := chance.choice(4, p=chances)) == 2:
            letters.append(ascii_lowercase[chance.integers(26)])
        if operation < 2:
            letters.append(
                ascii_lowercase.replace(letter, "")[chance.integers(25)] if operation else letter
            )
    return "".join(letters) or _mutated(word, chances, chance)


def vocabularies(
    names: Sequence[str],
    parents: Sequence[Sequence[int]],
    size: int,
    lengths: tuple[int, int],
    chances: Sequence[float],
    mixture: float,
    replacement: float,
    chance: np.random.Generator,
) -> Wordlist:
    """A word comes from a second parent with the chance `mixture`. Its set says where it began."""
    made: dict[int, list[tuple[str, int]]] = {}
    sets = 0
    for language in TopologicalSorter(dict(enumerate(parents))).static_order():
        own, made[language] = parents[language], []
        for concept in range(size):
            if own and chance.random() >= replacement:
                form, number = made[own[-1] if chance.random() < mixture else own[0]][concept]
                made[language].append((_mutated(form, chances, chance), number))
            else:
                letters = chance.integers(26, size=chance.integers(lengths[0], lengths[1] + 1))
                sets += 1
                made[language].append(("".join(ascii_lowercase[n] for n in letters), sets))
    cells = [(n, c, *made[n][c]) for n in range(len(names)) for c in range(size)]
    return Wordlist(
        {n: Language(n, name) for n, name in enumerate(names, 1)},
        {n: Concept(n, f"meaning {n}") for n in range(1, size + 1)},
        {
            number: Word(number, n + 1, c + 1, form, " ".join(form), sets=(own_set,))
            for number, (n, c, form, own_set) in enumerate(cells, 1)
        },
        {n: CognateSet(n) for n in range(1, sets + 1)},
    )
