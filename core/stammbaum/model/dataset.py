"""Everything that one file or project holds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.fingerprint import (
    DATES,
    GROUPS,
    LAYERS,
    MATRICES,
    PLACES,
    TREE,
    digest,
    fingerprint,
)
from stammbaum.model.language_facts import age, position
from stammbaum.model.network import Descent
from stammbaum.model.result import Result, View
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.model.wordlist import Language, Wordlist

Kind = TypeVar("Kind")


class Skipped(NamedTuple):
    place: str
    text: str
    reason: str


class Place(NamedTuple):
    """Where a language belongs: its family, subfamily and genus, and its part of the world."""

    path: tuple[str, ...]
    region: str = ""


@dataclass(frozen=True, eq=False)
class Origin:
    """A file that was read, and how."""

    name: str
    format: str
    #: The conventions that were applied, as plain sentences.
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    #: The reading of a table, which can be given again to read it the same way.
    reading: Mapping[str, Any] | None = None
    #: The part of that reading which the user chose, offered again when the file is reimported.
    choices: Mapping[str, Any] = field(default_factory=dict)
    #: Parts of the file that we do not interpret but give back on export.
    kept: Mapping[str, Any] = field(default_factory=dict)
    id: int = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str = ""
    wordlist: Wordlist = field(default_factory=Wordlist)
    characters: CharacterMatrix | None = None
    distances: DistanceMatrix | None = None
    #: Computed results, and imported trees and networks, oldest first.
    results: tuple[Result, ...] = ()
    views: Mapping[int, View] = field(default_factory=dict)
    origins: tuple[Origin, ...] = ()
    #: Every file that was read for it just now. None of them may be overwritten.
    files: tuple[Path, ...] = ()
    is_project: bool = False
    #: Those already known. A project keeps them current, which spares hashing every word.
    fingerprints: Mapping[str, int] = field(default_factory=dict)

    def __repr__(self) -> str:
        parts = (self.wordlist, self.characters, self.distances, *self.results)
        return f"<Dataset {self.title!r}: {', '.join(repr(part) for part in parts if part)}>"

    @property
    def samples(self) -> list[Result]:
        return [result for result in self.results if isinstance(result.value, TreeSample)]

    @property
    def language_table(self) -> list[Language]:
        return list(self.wordlist.languages.values())

    @property
    def places(self) -> dict[str, tuple[float, float]]:
        """Latitude and longitude of the languages that have both."""
        return {row.name: found for row in self.language_table if (found := position(row))}

    @property
    def classification(self) -> dict[str, Place]:
        """From the subgroups and the columns Family, Subfamily and Genus, where there are any."""
        rows = {
            n: facts
            for origin in self.origins
            for n, facts in origin.kept.get("languages", {}).items()
        }
        rows |= {row.name: {**row.extra, "group": row.group} for row in self.language_table}
        found = {}
        for name, columns in rows.items():
            facts = {key.casefold(): text for key, text in columns.items()}
            if genus := facts.get("genus") or facts.get("group"):
                path = (facts.get("family", ""), facts.get("subfamily", ""), genus)
                found[name] = Place(path, facts.get("macroarea", ""))
        return found

    def fingerprint(self, aspect: str) -> int:
        if aspect in self.fingerprints:
            return self.fingerprints[aspect]
        if aspect == MATRICES:
            return digest(
                b"".join(_content(matrix) for matrix in (self.characters, self.distances))
            )
        if aspect == DATES:
            ages = ((row.name, age(row)) for row in self.wordlist.languages.values())
            return digest(repr(sorted(pair for pair in ages if pair[1])).encode())
        if aspect == GROUPS:
            return digest(repr(self.classification).encode())
        if aspect == PLACES:
            return digest(repr((self.places, len(self.language_table))).encode())
        if aspect.startswith(TREE):
            number = int(aspect.removeprefix(TREE))
            trees = [
                r.value
                for r in self.results
                if r.id == number and isinstance(r.value, Tree | TreeSample)
            ]
            view = self.views.get(number) or View()
            shown = [
                tree.parent.tobytes() + tree.length.tobytes() + ascii(tree.labels).encode()
                for value in trees
                for tree in value.trees[view.tree : view.tree + 1]
            ]
            graphs = (r.value for r in self.results if r.id == number)
            shown += [graph.edges.tobytes() for graph in graphs if isinstance(graph, Descent)]
            return digest(b"".join(shown) + ascii((view.outgroup, view.root)).encode())
        if aspect == LAYERS:
            layers = [
                (r.value, self.views.get(r.id))
                for r in self.results
                if isinstance(r.value, Suggestions)
            ]
            return digest(
                b"".join(
                    _content(layer) + ascii(view and view.threshold).encode()
                    for layer, view in layers
                )
            )
        wordlist = self.wordlist
        tables = (wordlist.languages, wordlist.words, wordlist.sets, wordlist.options)
        return fingerprint(aspect, chain.from_iterable(table.values() for table in tables))

    def newest(self, *kinds: type[Kind]) -> tuple[Result, Kind] | None:
        """The last result whose value is of one of these kinds, and that value."""
        for result in reversed(self.results):
            if isinstance(result.value, kinds):
                return result, result.value
        return None

    def inputs(self, aspects: Iterable[str]) -> dict[str, int]:
        return {aspect: self.fingerprint(aspect) for aspect in sorted(aspects)}

    def is_current(self, result: Result) -> bool:
        return self.inputs(result.inputs) == result.inputs


def _content(matrix: CharacterMatrix | DistanceMatrix | Suggestions | None) -> bytes:
    values = [getattr(matrix, part.name) for part in fields(matrix)] if matrix else ()
    return b"".join(
        value.tobytes() if hasattr(value, "tobytes") else ascii(value).encode() for value in values
    )
