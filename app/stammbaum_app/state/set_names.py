"""What a cognate set is called: a letter within its concept, and its root or a typical form."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from stammbaum.io.tables.sheets import column_letter
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.project.project import Project

#: A whole-word set's id alone or, after a 0, the sets of a word's morphemes.
Group = tuple[int, ...]


class Slot(NamedTuple):
    """A set's place in its concept, which gives its key, letter and colour."""

    place: int
    group: Group
    name: str
    members: list[Word]

    @property
    def letter(self) -> str:
        return column_letter(self.place)


def groups_of(word: Word) -> list[Group]:
    if word.sets or not word.all_sets:
        return [(number,) for number in word.sets]
    return [(0, *word.combined_sets)]


def set_name(wordlist: Wordlist, number: int, members: Sequence[Word]) -> str:
    row = wordlist.sets.get(number)
    if row and row.root:
        return row.root
    return Counter(word.form for word in members).most_common(1)[0][0] if members else ""


class SetNames:
    """Places go to the largest sets first, and then stay put until the user regroups."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._order: dict[int, list[Group]] = {}
        self._slots: dict[int, dict[Group, Slot]] = {}

    def slots(self, concept: int) -> dict[Group, Slot]:
        if concept not in self._slots:
            members: dict[Group, list[Word]] = defaultdict(list)
            for word in self._project.words_of(concept):
                for group in groups_of(word):
                    members[group].append(word)
            wordlist, order = self._project.wordlist, self._order.setdefault(concept, [])
            while order and order[-1] not in members and order[-1][0] not in wordlist.sets:
                order.pop()
            order += sorted(
                members.keys() - set(order), key=lambda group: (-len(members[group]), group)
            )
            self._slots[concept] = {
                group: Slot(
                    place, group, set_name(wordlist, group[0], members[group]), members[group]
                )
                for place, group in enumerate(order)
            }
        return self._slots[concept]

    def of(self, word: Word) -> list[Slot]:
        slots = self.slots(word.concept)
        return [slots[group] for group in groups_of(word)]

    def forget_members(self) -> None:
        self._slots.clear()

    def regroup(self, concept: int) -> None:
        self._order.pop(concept, None)
        self._slots.pop(concept, None)
