"""What a cognate set is called: a letter within its concept, and its root or a typical form."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from stammbaum.io.tables.sheets import column_letter
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.alignment import Unit
from stammbaum.phylo.morphemes import whole_word_groups
from stammbaum.project.project import Project
from stammbaum.project.store import Change

#: A set's id alone or, after a 0, the sets of the morphemes that group some whole words.
Group = tuple[int, ...]


@dataclass(eq=False)
class Slot:
    """A set's place in its concept, which gives its key, letter and colour."""

    place: int
    group: Group
    root: str
    members: list[Word]
    by_morpheme: bool = False

    @property
    def letter(self) -> str:
        return column_letter(self.place)

    @cached_property
    def units(self) -> list[Unit]:
        if not self.by_morpheme:
            return list(map(Unit, self.members))
        number = self.group[0]
        return [
            Unit(w, n) for w in self.members for n, part in enumerate(w.parts) if part == number
        ]

    @cached_property
    def name(self) -> str:
        members = [unit.as_word() for unit in self.units] if self.by_morpheme else self.members
        return self.root or typical(members)


def typical(members: Sequence[Word]) -> str:
    return Counter(word.form for word in members).most_common(1)[0][0] if members else ""


def set_name(wordlist: Wordlist, number: int, members: Sequence[Word]) -> str:
    row = wordlist.sets.get(number)
    return row.root if row and row.root else typical(members)


class SetNames:
    """Places go to the largest sets first, and then stay put until the user regroups."""

    def __init__(self, project: Project, *, by_morpheme: bool = False) -> None:
        self._project, self._by_morpheme = project, by_morpheme
        self._order: dict[int, list[Group]] = {}
        self._slots: dict[int, dict[Group, Slot]] = {}
        self._combined: dict[int, dict[int, Group]] = {}

    def slots(self, concept: int) -> dict[Group, Slot]:
        if concept not in self._slots:
            wordlist, order = self._project.wordlist, self._order.setdefault(concept, [])
            members = self._members(concept, wordlist)
            while order and order[-1] not in members and order[-1][0] not in wordlist.sets:
                order.pop()
            order += sorted(members.keys() - set(order), key=lambda g: (-len(members[g]), g))
            self._slots[concept] = {
                group: Slot(
                    place, group, row.root if row else "", members[group], self._by_morpheme
                )
                for place, group in enumerate(order)
                for row in [wordlist.sets.get(group[0])]
            }
        return self._slots[concept]

    def _members(self, concept: int, wordlist: Wordlist) -> dict[Group, list[Word]]:
        words = self._project.words_of(concept)
        by_set: dict[int | None, list[Word]] = defaultdict(list)
        for word in words:
            for number in set(word.parts) if self._by_morpheme else word.sets:
                by_set[number].append(word)
        members: dict[Group, list[Word]] = defaultdict(
            list, {(n,): w for n, w in by_set.items() if n}
        )
        groups = {} if self._by_morpheme else whole_word_groups(words, wordlist.whole_words)
        self._combined[concept] = {key: (0, *sets) for key, sets in groups.items()}
        for key, group in self._combined[concept].items():
            members[group].append(wordlist.words[key])
        return members

    def of(self, word: Word, part: int | None = None) -> list[Slot]:
        slots = self.slots(word.concept)
        if part is not None:
            return [slots[(number,)] for number in word.parts[part : part + 1] if number]
        if word.sets:
            return [slots[(number,)] for number in word.sets]
        group = self._combined[word.concept].get(word.id)
        return [slots[group]] if group else []

    def follow(self, changes: Sequence[Change]) -> None:
        for table, number, before, after in changes:
            if table == "option":
                self._slots.clear()
                self._order.clear()
            elif table == "word":
                self._slots.pop((after or before).concept, None)
            elif table == "cognate_set":
                for concept in [c for c, slots in self._slots.items() if (number,) in slots]:
                    del self._slots[concept]

    def regroup(self, concept: int) -> None:
        self._order.pop(concept, None)
        self._slots.pop(concept, None)
