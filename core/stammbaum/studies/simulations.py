"""Data with a known history."""

from __future__ import annotations

import re
from dataclasses import replace
from graphlib import CycleError
from typing import Any, Literal

import numpy as np
from pydantic import Field

from stammbaum.model import limits
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.network import Descent
from stammbaum.model.result import Result
from stammbaum.model.tree import Tree
from stammbaum.studies.declare import SIMULATIONS

TRUTH = "True history"
_LEXICAL_RATES, _SLOW, _SOUND_CHANGE, _HOMOPLASY = (2.5, 5.0, 10.0), 2.5, 0.3, 0.2
# The mean of a character's borrowing times that of an edge's two strengths.
_MEAN_CROSSING = 2 / 9


def number(default: float, most: float, title: str, description: str, least: float = 0) -> Any:
    return Field(default=default, ge=least, le=most, title=title, description=description)


class _Noise(Settings):
    page = "Parameters"
    homoplasy: float = number(
        13, 100, "Homoplasy, lexical (%)", "Characters with a state that recurs."
    )
    morphological_homoplasy: float = number(
        24, 100, "Morphological (%)", "The same, in morphology."
    )
    borrowing: float = number(2.3, 40, "Borrowing (%)", "Lexical characters that cross each edge.")
    asymmetry: float = number(0, 1, "Asymmetry", "With 1, each contact edge lends one way only.")
    clock_deviation: float = number(
        0.3, 3, "Clock deviation", "How much the branches' rates differ."
    )
    heterotachy: float = number(
        1.2, 3, "Heterotachy", "How much a character's rate differs by branch."
    )
    polymorphism: float = number(0, 10, "Synonyms", "How many are born for each replacement.")
    missing: float = number(0, 90, "Missing (%)", "Cells that are left empty at random.")


class CharacterSimulation(_Noise):
    model: Literal["warnow", "binary", "covarion", "dollo"] = Field(
        default="warnow",
        title="Model",
        description="Multistate characters after Warnow, Evans, Ringe and Nakhleh; or ten "
        "presence/absence columns for each lexical meaning, without homoplasy or contact.",
    )
    languages: int = number(30, 1000, "Languages", "Extinct ones included.", 4)
    extinction: float = number(1, 1, "Extinction", "Deaths of languages for each birth.")
    contacts: int = number(0, 100, "Contact edges", "Between branches that coexist.")
    lexical: int = number(
        300, 100_000, "Lexical", "Characters: a third each slow, medium and fast."
    )
    morphological: int = number(60, 100_000, "Morphological", "Slow, and never borrowed.")
    phonological: int = number(0, 100_000, "Phonological", "Binary and irreversible.")
    rate: float = number(1, 20, "Rate", "Multiplies all the rates of change.", 0.001)


def characters_on(
    tree: Tree, contacts: Any, settings: CharacterSimulation, chance: np.random.Generator
) -> tuple[CharacterMatrix, Any]:
    """Also returns how many characters crossed each contact, there and back."""
    from stammbaum.simulation.characters import Traits, as_matrix, evolved, off_the_clock

    sizes = (settings.lexical, settings.morphological, settings.phonological)
    kind, size = np.repeat(np.arange(3), sizes), sum(sizes)
    kinds = (("L", "lexical", ""), ("M", "morphological", ""), ("P", "phonological", "1>h"))
    characters = tuple(
        Character(f"{letter}{n + 1}", kind=name, direction=direction)
        for (letter, name, direction), count in zip(kinds, sizes, strict=True)
        for n in range(count)
    )
    rates = np.where(
        kind, np.where(kind == 1, _SLOW, _SOUND_CHANGE), np.resize(_LEXICAL_RATES, size)
    )
    shares = np.array([settings.homoplasy, settings.morphological_homoplasy, 0])[kind]
    homoplasy = np.where(100 * chance.random(size) < shares, _HOMOPLASY, 0.0)
    borrowing = chance.beta(10, 20, size) * settings.borrowing / 100 / _MEAN_CROSSING * (kind == 0)
    traits = Traits(
        characters,
        rates * settings.rate,
        homoplasy,
        homoplasy,
        borrowing,
        settings.polymorphism * (kind == 0),
    )
    paces = off_the_clock(tree, settings.clock_deviation, chance)
    states, crossed = evolved(tree, contacts, traits, paces, settings.heterotachy, chance)
    known = 100 * chance.random(states.shape[:2]) >= settings.missing
    return as_matrix(tree.languages, characters, states, known), crossed


def _columns_on(
    tree: Tree, settings: CharacterSimulation, chance: np.random.Generator
) -> CharacterMatrix:
    from stammbaum.phylo.stochastic.patterns import Model
    from stammbaum.simulation.characters import off_the_clock
    from stammbaum.simulation.columns import simulate

    if settings.contacts or settings.polymorphism or not settings.lexical:
        raise StammbaumError(
            f"The {settings.model} model has meanings, and no contacts or synonyms."
        )
    fixed = {"frequency": 0.1, "shape": 1.0, "slow_rate": 0.1, "switch_rate": 0.1}
    rate = settings.rate * (2 if settings.model == "dollo" else 0.3)
    lengths = tree.length * rate * off_the_clock(tree, settings.clock_deviation, chance)
    model = Model(settings.model, ascertainment="absent", fixed=fixed)
    matrix = simulate(replace(tree, length=lengths), model, settings.lexical, chance, 10)
    meaning = np.unique([c.group for c in matrix.characters], return_inverse=True)[1]
    known = 100 * chance.random((len(tree.languages), settings.lexical)) >= settings.missing
    kept = known[matrix.language, meaning[matrix.state_character[matrix.state]]]
    seen = {name: getattr(matrix, name)[kept] for name in ("language", "state", "doubtful")}
    return replace(matrix, **seen).of_languages(np.argsort(tree.languages))


@SIMULATIONS.add("characters", "Simulate characters")
def characters(settings: CharacterSimulation, chance: np.random.Generator) -> Dataset:
    """Characters that evolve on a random tree, with homoplasy and borrowing."""
    from stammbaum.simulation.histories import random_contacts, random_tree, with_contacts

    size = settings.lexical + settings.morphological + settings.phonological
    if not size:
        raise StammbaumError("At least one character is needed.")
    limits.require_within(size * settings.languages, limits.SIMULATED_CELLS, "cells to simulate")
    tree, facts = random_tree(settings.languages, settings.extinction, chance), []
    if settings.model == "warnow":
        contacts = random_contacts(tree, settings.contacts, settings.asymmetry, chance)
        matrix, crossed = characters_on(tree, contacts, settings, chance)
        tree = with_contacts(tree, contacts)
        facts = [
            {
                "between": [
                    list(tree.languages[slice(*tree.spans[node])]) for node in contact.branches
                ],
                "time": contact.time,
                "strengths": list(map(float, contact.strengths)),
                "crossed": counts,
            }
            for contact, counts in zip(contacts, crossed.tolist(), strict=True)
        ]
    else:
        matrix = _columns_on(tree, settings, chance)
    summary = f"Lengths are times. {counted(len(facts), 'contact edge')}."
    truth = Result(tree, TRUTH, summary=summary, facts={"true_contacts": facts})
    return Dataset("Simulated characters", characters=matrix, results=(truth,))


class WordSimulation(Settings):
    history: str = Field(
        default="A>B, A>C, B>D",
        title="History",
        description="Arcs from parent to child, or lone languages. A>C, B>C makes C a mixture.",
    )
    words: int = number(50, 10_000, "Words", "In each language.", 1)
    shortest: int = number(4, 30, "Shortest", "Letters in a new word.", 1)
    longest: int = number(9, 30, "Longest", "Letters in a new word.", 1)
    change: float = number(0.2, 1, "Change", "The chance that a letter becomes another.")
    insert: float = number(0.05, 0.5, "Insert", "The chance of a new letter before it.")
    delete: float = number(0.1, 0.5, "Delete", "The chance that it is lost. The rest is copied.")
    mixture: float = number(0.5, 1, "Mixture", "The share of words from a second parent.")
    replacement: float = number(0, 1, "Replacement", "The share of words from no parent.")


@SIMULATIONS.add("words", "Simulate words")
def words(settings: WordSimulation, chance: np.random.Generator) -> Dataset:
    """Artificial vocabularies, each made by mutating the letters of its parents'."""
    from stammbaum.simulation.words import vocabularies

    parents: dict[str, list[str]] = {}
    for chain in re.split(r"[,;\n]", settings.history):
        names = [name for part in re.split(r"-*>|→", chain) if (name := " ".join(part.split()))]
        for place, name in enumerate(names):
            own = parents.setdefault(name, [])
            own += [above for above in names[:place][-1:] if above not in own]
    edits = (settings.change, settings.insert, settings.delete)
    for wrong, cause in (
        (len(parents) < 2, "The history needs two languages or more, as in A>B."),
        (len(set(map(str.casefold, parents))) < len(parents), "Two names differ only in case."),
        (any(own[2:] for own in parents.values()), "A language can have two parents at most."),
        (sum(edits) > 1, "The chances to change, insert and delete add up to more than 1."),
        (settings.shortest > settings.longest, "The shortest word is longer than the longest."),
    ):
        if wrong:
            raise StammbaumError(cause)
    limits.require_within(len(parents) * settings.words, limits.WORDS // 10, "words to simulate")
    names, chances = list(parents), (1 - sum(edits), *edits)
    above = [list(map(names.index, own)) for own in parents.values()]
    lengths = (settings.shortest, settings.longest)
    try:
        wordlist = vocabularies(
            names,
            above,
            settings.words,
            lengths,
            chances,
            settings.mixture,
            settings.replacement,
            chance,
        )
    except CycleError as error:
        raise StammbaumError("In this history a language descends from itself.") from error
    arcs = [
        (parent, child, place)
        for child, own in enumerate(above)
        for place, parent in enumerate(own)
    ]
    shares = [
        (1 - settings.mixture, settings.mixture)[place] if above[c][1:] else 1.0
        for _, c, place in arcs
    ]
    truth = Descent(
        tuple(names),
        np.arange(len(names)),
        len(names),
        np.array([arc[:2] for arc in arcs], np.int64).reshape(-1, 2),
        np.full(len(arcs), np.nan),
        names=tuple(names),
        tied=np.zeros(len(arcs), bool),
        shares=np.array(shares) * (1 - settings.replacement),
        operations=np.tile(chances, (len(arcs), 1)),
    )
    return Dataset(
        "Simulated words", wordlist, results=(Result(truth, TRUTH, facts={"parents": parents}),)
    )
