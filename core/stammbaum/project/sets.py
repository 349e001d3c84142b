"""Links between cognate sets, and a set's past."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Wordlist
from stammbaum.project.project import Project, history
from stammbaum.project.store import Change, Edit

Link = Literal["related", "possibly_related"]
LINKS: dict[Link, str] = {"related": "cognate with", "possibly_related": "possibly related to"}


def links_of(wordlist: Wordlist) -> dict[int, dict[int, Link]]:
    """By set. A link holds both ways, whichever of the two records it."""
    found: dict[int, dict[int, Link]] = {}
    linked = [row for row in wordlist.sets.values() if row.related or row.possibly_related]
    for kind in reversed(LINKS):
        for row in linked:
            for other in filter(wordlist.sets.__contains__, getattr(row, kind)):
                found.setdefault(row.id, {})[other] = found.setdefault(other, {})[row.id] = kind
    return found


def link(project: Project, first: int, second: int, kind: Link | None) -> Edit:
    """None takes the link away."""
    if first == second:
        raise StammbaumError("A link needs two different sets.")
    changes = []
    for number, other in ((first, second), (second, first)):
        row = project.tables["cognate_set"][number]
        links = {name: tuple(n for n in getattr(row, name) if n != other) for name in LINKS}
        if kind and number == first:
            links[kind] += (other,)
        changes.append(Change("cognate_set", number, row, row._replace(**links)))
    return Edit("Link two sets" if kind else "Unlink two sets", changes)


class Event(NamedTuple):
    step: int
    name: str
    what: str


def past(path: Path, number: int, run: Run) -> list[Event]:
    """The steps of the project's history that touched a set, newest first."""
    events = []
    for step, name, changes in history(path, run):
        happened: dict[str, list[str]] = {}
        for verb, what in (found for change in changes for found in _about(change, number)):
            happened.setdefault(verb, []).append(what)
        if happened:
            parts = (f"{verb}: {listing(items, 5)}" for verb, items in happened.items())
            events.append(Event(step, name, "; ".join(parts)))
    return events


def _about(change: Change, number: int) -> Iterator[tuple[str, str]]:
    def holds(word: Any) -> bool:
        return bool(word) and number in word.sets + word.parts

    _, key, before, after = change
    if change.table == "word" and (holds(before) or holds(after)):
        verb = "left" if not holds(after) else "changed" if holds(before) else "joined"
        yield verb, (after or before).form
    elif change.table == "cognate_set" and key == number and before and after:
        for field in ("root", "donor", "note"):
            if getattr(before, field) != getattr(after, field):
                yield f"{field} was", getattr(before, field) or "empty"
        if (before.related, before.possibly_related) != (after.related, after.possibly_related):
            yield "changed", "links"
        for name in before.extra.keys() | after.extra.keys():
            if before.extra.get(name) != after.extra.get(name):
                yield "changed", name
