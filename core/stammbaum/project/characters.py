"""Edits to the character table."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stammbaum.io.tables.cells import is_blank
from stammbaum.model.character_rows import BETWEEN, CharacterRow, row_of
from stammbaum.model.characters import KINDS, CharacterMatrix, direction_of, kind_named
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.wordlist import name_key, tidy
from stammbaum.project.project import CHARACTERS, Project
from stammbaum.project.store import Change, Edit

FIELDS = ("name", "kind", "weight", "direction", "excluded")
#: A field, or ("state", language).
Cell = str | tuple[str, str]


def row(project: Project, place: int) -> CharacterRow:
    assert project.characters
    return row_of(project.characters, place, project.character_ids[place])


def languages(project: Project) -> list[str]:
    """The table's columns: those with states come by the names that they have in the matrix."""
    own = project.characters.languages if project.characters else ()
    names = [language.name for language in project.wordlist.languages.values()]
    return list({name_key(name): name for name in (*names, *own)}.values())


def cell_text(states: str) -> str:
    return states.replace(BETWEEN, "/") or "?"


def _change(project: Project, new: CharacterRow) -> Change:
    return Change("character", new.id, project.tables["character"].get(new.id), new)


def _next_id(project: Project) -> int:
    imported = project.tables["matrix"].get(CHARACTERS)
    return max(project.next_id("character"), len(imported.characters) + 1 if imported else 1)


def add(project: Project, names: Sequence[str], kind: str = "") -> Edit:
    names = [tidy(name) for name in names if tidy(name)]
    _require_unused(project, names)
    rows = [CharacterRow(n, name, 1.0, kind) for n, name in enumerate(names, _next_id(project))]
    return Edit(f"Add {counted(len(rows), 'character')}", [_change(project, new) for new in rows])


def _require_unused(project: Project, names: Sequence[str]) -> None:
    taken = (
        {name_key(c.name) for c in project.characters.characters} if project.characters else set()
    )
    for name in names:
        if name_key(name) in taken:
            raise StammbaumError(f"There is already a character called ‘{name}’.")
        taken.add(name_key(name))


def remove(project: Project, places: Sequence[int]) -> Edit:
    rows = [CharacterRow(project.character_ids[place], "", 0.0, removed=True) for place in places]
    return Edit(f"Remove {counted(len(rows), 'character')}", [_change(project, r) for r in rows])


def fill(project: Project, texts: Mapping[tuple[int, Cell], str]) -> Edit:
    """Give each (place of a character, cell) its text."""
    before = {place: row(project, place) for place in {place for place, _ in texts}}
    rows = dict(before)
    for (place, cell), text in texts.items():
        old, text = rows[place], tidy(text)
        if isinstance(cell, str):
            rows[place] = old._replace(**{cell: _value(old, cell, text)})
        else:
            cells = {**old.cells, cell[1]: _states(old, text)}
            rows[place] = old._replace(cells={name: s for name, s in cells.items() if s})
    changed = {place: new for place, new in rows.items() if new != before[place]}
    renamed = (r.name for p, r in changed.items() if name_key(r.name) != name_key(before[p].name))
    _require_unused(project, list(renamed))
    names = [new.name for new in changed.values()]
    what = f"character ‘{names[0]}’" if len(names) == 1 else counted(len(names), "character")
    return Edit(f"Edit {what}", [_change(project, new) for new in changed.values()])


def _states(old: CharacterRow, text: str) -> str:
    known = {state for states in old.cells.values() for state in states.split(BETWEEN)}
    # In a plus-or-minus character, a dash is a state.
    if text in known or text in ("-", "+"):
        return text
    spelled = {name_key(state): state for state in known}
    typed = [] if is_blank(text) else re.split(r"\s*[/&,;|]\s*", text.strip("(){}"))
    states = (spelled.get(name_key(state), state) for state in typed if state not in ("", "?"))
    return BETWEEN.join(dict.fromkeys(states))


def _value(old: CharacterRow, field: str, text: str) -> Any:
    if field == "name" and not text:
        raise StammbaumError("A character needs a name.")
    if field == "kind" and text:
        if not kind_named(text):
            raise StammbaumError(f"‘{text}’ is no type. Choose from {', '.join(KINDS)}.")
        return kind_named(text)
    if field == "weight":
        try:
            weight = float(text.replace(",", ".") or 1)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < 1e12:
            raise StammbaumError(f"A weight is a number from 0 up, and ‘{text}’ is not.")
        return weight
    if field == "direction":
        known = {state for states in old.cells.values() for state in states.split(BETWEEN)}
        order = direction_of(text)
        if order and known and known.isdisjoint(order.split(">")):
            raise StammbaumError(
                f"‘{old.name}’ has none of these states. Give the oldest first, as in "
                f"{'>'.join(sorted(known)[:2])}."
            )
        return order
    return text


def follow_languages(project: Project, names: Mapping[str, str | None]) -> list[Change]:
    """Rename languages in the character table too, or with None remove them."""
    keyed = {name_key(old): new for old, new in names.items()}
    present = project.characters.languages if project.characters else ()
    new = {name: keyed.get(name_key(name), name) for name in present}
    if len(kept := list(filter(None, new.values()))) > len(set(kept)):
        raise StammbaumError("The character table already has a language of that name.")
    changes = []
    for old in project.tables["character"].values():
        cells = {new[name]: states for name, states in old.cells.items() if new[name]}
        changes.append(Change("character", old.id, old, old._replace(cells=cells)))
    imported = project.tables["matrix"].get(CHARACTERS)
    if imported and any(new[name] != name for name in imported.languages):
        left = imported.of_languages(np.flatnonzero([bool(new[n]) for n in imported.languages]))
        renamed = replace(left, languages=tuple(new[name] for name in left.languages))
        changes.append(Change("matrix", CHARACTERS, imported, renamed))
    return changes


def merged_in(project: Project, merged: CharacterMatrix) -> list[Change]:
    """`merged` is the project's matrix with cells filled in and characters appended."""
    if not project.tables["character"] and not project.characters:
        return [Change("matrix", CHARACTERS, None, merged)]
    known, fresh = len(project.character_ids), _next_id(project)
    ids = [*project.character_ids, *range(fresh, fresh + len(merged.characters) - known)]
    rows = (row_of(merged, place, number) for place, number in enumerate(ids))
    return [
        _change(project, new)
        for place, new in enumerate(rows)
        if place >= known or new != row(project, place)
    ]
