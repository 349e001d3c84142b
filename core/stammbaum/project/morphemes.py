"""Coding the morphemes of words."""

from __future__ import annotations

from collections.abc import Sequence

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import WHOLE_WORDS, CognateSet, Options, WholeWords
from stammbaum.phonetics.alignment import Unit, morphemes_of
from stammbaum.project import edits
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit


def assign(units: Sequence[Unit], cognate_set: int | None) -> Edit:
    """None returns them to uncoded."""
    name = f"{'Code' if cognate_set else 'Uncode'} {counted(len(units), 'morpheme')}"
    return Edit(name, _coded(units, [cognate_set] * len(units)))


def set_apart(project: Project, units: Sequence[Unit]) -> Edit:
    """A morpheme that is related to no other has a set of its own."""
    numbers = range(first := project.next_id("cognate_set"), first + len(units))
    changes = [Change("cognate_set", n, None, CognateSet(n)) for n in numbers]
    return Edit(
        f"Mark {counted(len(units), 'morpheme')} unrelated", changes + _coded(units, numbers)
    )


def _coded(units: Sequence[Unit], numbers: Sequence[int | None]) -> list[Change]:
    before = {unit.word.id: unit.word for unit in units}
    parts = {n: [unit.cognate_set for unit in morphemes_of(word)] for n, word in before.items()}
    for (word, part), number in zip(units, numbers, strict=True):
        parts[word.id][part or 0] = number
    return [
        Change("word", n, word, word._replace(parts=()))
        if not any(parts[n])
        else Change(
            "word", n, word, word._replace(parts=tuple(parts[n]), unrelated=False, machine=False)
        )
        for n, word in before.items()
    ]


def new_set(project: Project, units: Sequence[Unit]) -> Edit:
    row = CognateSet(project.next_id("cognate_set"))
    changes = [Change("cognate_set", row.id, None, row), *assign(units, row.id).changes]
    return Edit(f"New set for {counted(len(units), 'morpheme')}", changes)


def merge_sets(project: Project, units: Sequence[Unit]) -> Edit:
    numbers = list(dict.fromkeys(unit.cognate_set for unit in units if unit.cognate_set))
    if not numbers:
        return new_set(project, units)
    return edits.merge(project, numbers, assign(units, numbers[0]).changes)


def set_rule(project: Project, rule: WholeWords) -> Edit:
    row = None if rule == "all" else Options(1, rule)
    change = Change("option", 1, project.tables["option"].get(1), row)
    return Edit(f"Words are cognate if {WHOLE_WORDS[rule]}", [change])
