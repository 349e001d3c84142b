"""Finding, in the data, the groups, characters and trees that a figure's style names."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from stammbaum.figures.drawing import Column, Drawing, Group, Key
from stammbaum.figures.layout import Dress, lay_out
from stammbaum.figures.marks import Colour
from stammbaum.figures.style import Style
from stammbaum.methods.groups import group
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.language_facts import colour
from stammbaum.model.naming import place_of
from stammbaum.model.result import Result, View
from stammbaum.model.tree import Tree
from stammbaum.model.wordlist import name_key
from stammbaum.phylo import arrange
from stammbaum.phylo.coding import all_characters
from stammbaum.phylo.linking import link_names, named_like

Found = TypeVar("Found")
_MOST_KEYS, _COLUMNS_OF_WORDS = 36, 4


def drawing_of(data: Dataset, result: Result, view: View, *, strict: bool = False) -> Drawing:
    """Unless `strict`, a name that no longer fits the data is passed over, and the note says so."""
    finder = _Finder(data, result, Style.checked(view.style, "Figure"), strict)
    drawing = lay_out(result, view, finder.dress())
    return replace(drawing, note=" ".join([*finder.faults, drawing.note]).strip())


class _Finder:
    def __init__(self, data: Dataset, result: Result, style: Style, strict: bool) -> None:
        self.data, self.result, self.style, self.strict = data, result, style, strict
        self.faults: list[str] = []
        self.languages = result.value.languages
        self.links = link_names(self.languages, data)
        rows = {row.name: row for row in data.language_table}
        self.rows = {name: rows[n[0]] for name, n in self.links.items() if n and n[0] in rows}
        self.subgroups: dict[str, list[str]] = defaultdict(list)
        for name, row in sorted(self.rows.items(), key=lambda item: item[1].group):
            if row.group:
                self.subgroups[row.group].append(name)

    def dress(self) -> Dress:
        from stammbaum.methods.fit import painted

        style = self.style
        dots, legend = (*self._each(self._dots, [style.dots]), ({}, ()))[0]
        known = self._each(self._states, filter(None, [style.character]))
        shade = self._groups(style.shade)
        # A shade already names its group.
        named = {found.name for found in shade} if len(shade) >= len(legend) else set()
        return Dress(
            dots,
            tuple(key for key in legend if key.text not in named),
            shade,
            self._groups(style.collapse),
            self._groups(style.swap),
            self._each(self._column, style.matrix),
            (*self._each(self._tree, filter(None, [style.beside])), None)[0],
            partial(painted, self.data, self.result.settings, style.character) if known else None,
        )

    def _each(self, find: Callable[..., Found], names: Iterable[object]) -> tuple[Found, ...]:
        found = []
        for name in names:
            try:
                found.append(find(name))
            except StammbaumError as error:
                if self.strict:
                    raise
                self.faults.append(str(error))
        return tuple(found)

    def _groups(self, texts: tuple[str, ...]) -> tuple[Group, ...]:
        own = self._each(self._group, (text for text in texts if text.lower() != "all"))
        every = (Group(name, frozenset(found)) for name, found in self.subgroups.items())
        return (*(every if "all" in map(str.lower, texts) else ()), *own)

    def _group(self, text: str) -> Group:
        name, _, members = text.partition("=")
        if not members or name_key(text) in map(name_key, self.languages):
            name, members = "", text
        for subgroup, found in self.subgroups.items():
            if name_key(subgroup) == name_key(members.strip()):
                return Group(name.strip() or subgroup, frozenset(found))
        return Group(name.strip(), frozenset(group(members, self.languages, self.data)))

    @cached_property
    def _matrix(self) -> CharacterMatrix:
        if not (matrix := all_characters(self.data, "cognate")):
            raise StammbaumError("There are no words or characters here to show.")
        return matrix

    def _states(self, name: str) -> tuple[CharacterMatrix, dict[str, list[int]], list[int]]:
        """One character; each language's observations, the commonest first; the states by size."""
        names = (character.name for character in self._matrix.characters)
        one = self._matrix.select(np.array([place_of(name, names, "meaning or character")]))
        seen: dict[str, list[int]] = defaultdict(list)
        for place, language in enumerate(one.language.tolist()):
            seen[one.languages[language]].append(place)
        own = {name: seen[n[0]] for name, n in self.links.items() if n and seen[n[0]]}
        sizes = Counter(s for places in own.values() for s in set(one.state[places].tolist()))
        for places in own.values():
            places.sort(key=lambda place: -sizes[one.state[place]])
        lexical = one.characters[0].concept is not None
        return one, own, [state for state, size in sizes.most_common() if size > lexical]

    def _by_subgroup(self, only_own: bool) -> tuple[dict[str, Colour], tuple[Key, ...]]:
        """A dataset's own colours for all its languages may not suit all readers, so ours win."""
        own: dict[str, Colour] = {
            n: found for n, row in self.rows.items() if (found := colour(row))
        }
        if only_own or not 1 < len(self.subgroups) <= _MOST_KEYS:
            return own, ()
        dots = {name: n for n, found in enumerate(self.subgroups.values()) for name in found}
        keys = tuple(Key("dot", name, place) for place, name in enumerate(self.subgroups))
        return dots | (own if len(own) < len(self.rows) else {}), keys

    def _dots(self, text: str) -> tuple[dict[str, Colour], tuple[Key, ...]]:
        from stammbaum.methods.fit import state_names

        if text.lower() == "none":
            return {}, ()
        if text.lower() in ("subgroup", "colours"):
            return self._by_subgroup(text.lower() == "colours")
        one, own, shared = self._states(text)
        shared, first = shared[:_MOST_KEYS], {name: one.state[p[0]] for name, p in own.items()}
        shared = [state for state in shared if state in first.values()]
        names = state_names(one, self.data.wordlist, shared)
        dots: dict[str, Colour] = dict.fromkeys(self.languages, "paper")
        dots |= {name: shared.index(s) if s in shared else "faint" for name, s in first.items()}
        rest = (("faint", "other"), ("paper", "unknown"))
        return dots, (
            Key("title", f"‘{one.characters[0].name}’:"),
            *(Key("dot", names[state], place) for place, state in enumerate(shared)),
            *(Key("dot", text, ink) for ink, text in rest if ink in dots.values()),
        )

    def _column(self, name: str) -> Column:
        """Sets are numbered from the largest, and a few columns have room for the words too."""
        one, own, shared = self._states(name)
        cells: dict[str, tuple[str, Colour | None]] = dict.fromkeys(self.languages, ("?", None))
        for language, places in own.items():
            states = list(dict.fromkeys(one.state[places].tolist()))
            if one.characters[0].concept is None:
                text = "/".join(one.state_names[state][:14] for state in states)
            else:
                text = "/".join(str(shared.index(s) + 1) for s in states if s in shared) or "·"
                if len(self.style.matrix) <= _COLUMNS_OF_WORDS:
                    text += " " + self.data.wordlist.words[int(one.word[places[0]])].form[:16]
            cells[language] = text, shared.index(states[0]) if states[0] in shared else None
        return Column(one.characters[0].name, cells)

    def _tree(self, number: int) -> tuple[str, Tree]:
        results = self.data.results
        found = [r for r in results if r.id == number] or results[number - 1 : number]
        if not found or not isinstance(tree := found[0].value, Tree):
            raise StammbaumError(
                f"Result {number} is no single tree, so it cannot stand beside this."
            )
        tree, ours = named_like(tree, self.languages), defaultdict(list)
        for name, linked in self.links.items():
            for language in linked:
                ours[language].append(name)
        free, names = set(self.languages) - set(tree.languages), {}
        for name, linked in link_names(tree.languages, self.data).items():
            meant = [n for language in linked for n in ours[language] if n in free]
            names[name] = [name] if name in self.links else list(dict.fromkeys(meant))
            free -= set(names[name])
        return found[0].title, arrange.relabelled(tree, names)
