"""How the characters fit a tree, in the words that a linguist uses for them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.encoding import encoded
from stammbaum.methods.settings import CharacterSettings
from stammbaum.model.characters import MISSING, CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.naming import place_of
from stammbaum.model.node_notes import CHANCE
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.model.wordlist import Wordlist
from stammbaum.phylo.ancestral import History, reconstruct
from stammbaum.phylo.linking import link_names


def describe(history: History, run: Run) -> None:
    names = [history.matrix.characters[place].name for place in history.incompatible]
    length, retention = history.length, history.retention
    run.facts.update(
        length=int(length) if length.is_integer() else length,
        compatible_weight=history.compatible_weight,
        consistency_index=history.consistency,
        retention_index=retention,
        incompatible=names,
    )
    indices = f"CI {history.consistency:.3f}" + (
        "" if retention is None else f", RI {retention:.3f}"
    )
    run.sentences.append(f"Length {length:,.10g}, {indices}; {len(names):,} incompatible.")


def for_leaves(matrix: CharacterMatrix, tree: Tree, data: Dataset, run: Run) -> CharacterMatrix:
    """The matrix under the names that the tree has for its languages."""
    row = {name: place for place, name in enumerate(matrix.languages)}
    linked = link_names(tree.languages, data)
    rows = {name: row[n] for name, found in linked.items() for n in reversed(found) if n in row}
    if len(rows) < 2:
        raise StammbaumError("The tree's languages are not those of the data.")
    for what, names in (
        ("In the tree but without data", [name for name in tree.languages if name not in rows]),
        ("Not in the tree", [name for name, n in row.items() if n not in set(rows.values())]),
    ):
        run.warnings += [f"{what}: {listing(names)}."] * bool(names)
    if all(matrix.languages[place] == name for name, place in rows.items()):
        return matrix
    return replace(matrix.of_languages(np.array(list(rows.values()))), languages=tuple(rows))


class Fit:
    def __init__(
        self, data: Dataset, tree: Tree, settings: Mapping[str, Any], run: Run, only: str = ""
    ) -> None:
        """Of `settings`, only those about characters are used."""
        chosen = CharacterSettings.among(settings)
        self._wordlist = prepare.prepared(data, chosen, run.quiet()).wordlist
        self.matrix = for_leaves(encoded(data, chosen, run, 2), tree, data, run)
        self.matrix = self.matrix.select(np.array([self.place(only)])) if only else self.matrix
        self.history = reconstruct(tree, self.matrix, run)
        self.matrix = self.history.matrix
        describe(self.history, run)
        self.scores = run.sentences[-1]
        self.summary = " ".join(run.sentences + run.warnings)

    def place(self, name: str) -> int:
        return place_of(name, (character.name for character in self.matrix.characters), "character")

    def state_name(self, state: int) -> str:
        return state_name(self.matrix, self._wordlist, state)

    def changes(self, node: int) -> list[dict[str, Any]]:
        """Those that every equally good history has come first."""
        below = self.history.tree.languages[slice(*self.history.tree.spans[node])]
        return [
            {
                "character": self.matrix.characters[change.character].name,
                "concept": self.matrix.characters[change.character].concept,
                "from": self.state_name(change.old),
                "to": self.state_name(change.new),
                "certain": change.certain,
                "words": words_with(self.matrix, change.new, below),
            }
            for change in sorted(self.history.changes(node), key=lambda change: not change.certain)
        ]

    def painted(self, place: int) -> list[str]:
        """Each node's state, with a question mark where another would do as well."""
        history, known = self.history, self.matrix.known()[:, place]
        states = history.state[:, place].tolist()
        names = state_names(self.matrix, self._wordlist, sorted(set(states)))
        attested = {name for name, has in zip(self.matrix.languages, known, strict=True) if has}
        is_leaf = np.isin(np.arange(len(states)), history.tree.leaves)
        return [
            "" if leaf and label not in attested else names[state] + "?" * bool(unsure and not leaf)
            for state, unsure, leaf, label in zip(
                states, history.uncertain[:, place], is_leaf, history.tree.labels, strict=True
            )
        ]


def words_with(
    matrix: CharacterMatrix, state: int, languages: tuple[str, ...] | None = None
) -> list[int]:
    span = slice(*matrix.starts[matrix.state_character[state] :][:2])
    if not len(matrix.word):
        return []
    seen = zip(
        matrix.state[span].tolist(),
        matrix.language[span].tolist(),
        matrix.word[span].tolist(),
        strict=True,
    )
    return [
        w
        for s, n, w in seen
        if s == state and w and (not languages or matrix.languages[n] in languages)
    ]


def state_name(matrix: CharacterMatrix, wordlist: Wordlist, state: int) -> str:
    """A set's root or its commonest form."""
    if state == MISSING:
        return "?"
    row = wordlist.sets.get(int(matrix.state_set[state]))
    forms = Counter(wordlist.words[word].form for word in words_with(matrix, state))
    if not forms:
        lexical = matrix.characters[matrix.state_character[state]].concept is not None
        return "none" if lexical else matrix.state_names[state]
    return row.root if row and row.root else forms.most_common(1)[0][0]


def state_names(
    matrix: CharacterMatrix, wordlist: Wordlist, states: Iterable[int]
) -> dict[int, str]:
    """Those that would be alike are numbered."""
    names = {state: state_name(matrix, wordlist, state) for state in states}
    twice, seen = Counter(names.values()), Counter[str]()
    for state, name in names.items():
        seen[name] += 1
        names[state] = f"{name} ({seen[name]})" if twice[name] > 1 else name
    return names


def painted(data: Dataset, settings: Mapping[str, Any], character: str, tree: Tree) -> list[str]:
    """After a likelihood method, forks have their likeliest state and its probability."""
    states = Fit(data, tree, settings, Run(), only=character).painted(0)
    if "model" not in settings:
        return states
    from stammbaum.methods.likelihood import ancestral

    chances, forks = ancestral(data, tree, settings, character, Run()), set(tree.parent.tolist())
    for node in forks - {-1}:
        states[node] = next((f"{name}{CHANCE}{p:.0%}" for name, p in chances[node].items()), "")
    return states
