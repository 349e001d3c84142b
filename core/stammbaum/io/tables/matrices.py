"""Wide tables whose cells are character states or distances."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np

from stammbaum.io.tables.cells import is_blank, is_spoiled, whole_number
from stammbaum.io.tables.conventions import is_loan
from stammbaum.io.tables.entries import Harvest
from stammbaum.io.tables.own_format import from_csv
from stammbaum.io.tables.reading import SENTENCES, Content
from stammbaum.io.tables.squares import number
from stammbaum.io.tables.vocabulary import gloss_share, plain
from stammbaum.model import limits
from stammbaum.model.characters import Character, CharacterMatrix, direction_of, kind_named
from stammbaum.model.distances import DistanceMatrix, checked_distances
from stammbaum.model.errors import Ambiguous, StammbaumError
from stammbaum.model.wordlist import Concept, name_key

_MINUS = {"-", "–", "−"}


def characters(harvest: Harvest, missing: tuple[str, ...] | None) -> CharacterMatrix:
    named = harvest.builder.finish()
    texts = {state for text in {entry.text for entry in harvest.entries} for state in _states(text)}
    if missing is None:
        # Opposite a plus, a minus is a state. Under glosses, a negative code is a loan.
        coding = gloss_share([row.name for row in named.concepts.values()]) > 0.5
        loans = {text for text in texts if coding and is_loan(text)}
        harvest.notes += ["Negative codes mark loans, which count as missing."] * bool(loans)
        blank = {text for text in texts if is_blank(text)} - (_MINUS if "+" in texts else set())
        missing = (*blank, *loans)
    cells = []
    for entry in harvest.entries:
        if is_spoiled(entry.text):
            cause = (
                f"The spreadsheet has turned these states into ‘{entry.text}’. Enter them as text."
            )
            raise StammbaumError(cause, place=entry.sheet.place(entry.row, entry.column))
        for state in _states(entry.text):
            if state and state not in missing:
                cells.append((entry.language - 1, entry.concept - 1, state))
    states: dict[int, set[str]] = defaultdict(set)
    for _, place, state in cells:
        states[place + 1].add(state)
    described = [_character(row, states[row.id]) for row in named.concepts.values()]
    return CharacterMatrix.from_cells(
        tuple(from_csv(language.name) for language in named.languages.values()),
        tuple(_typed_by_name(described, harvest)),
        cells,
    )


def _states(text: str) -> list[str]:
    text = from_csv(text)
    parts = [text] if is_blank(text) else re.split(r"\s*[/&,;|]\s*", text.strip("(){}"))
    return list(dict.fromkeys(map(whole_number, parts)))


def _character(row: Concept, states: set[str]) -> Character:
    facts = {plain(name): from_csv(cell) for name, cell in row.extra.items()}
    weight = number(facts.get("weight", "1"))
    if not 0 <= weight < 1e12:
        raise StammbaumError(
            f"The weight of {row.name}, ‘{facts['weight']}’, is no positive number."
        )
    kind, direction = facts.get("type") or facts.get("chartype", ""), facts.get("direction", "")
    if "irreversible" in (plain(direction), plain(facts.get("chartype", "")), plain(kind)):
        direction = ">".join(sorted(states, key=lambda state: (len(state), state)))
    reason = facts.get("excluded") or facts.get("exclude", "")
    return Character(
        from_csv(row.name),
        weight=weight,
        kind="" if plain(kind) in ("standard", "irreversible") else kind_named(kind) or kind,
        direction=direction_of(direction),
        excluded="" if is_blank(reason) or plain(reason) in ("no", "false", "0") else reason,
    )


def _typed_by_name(characters: list[Character], harvest: Harvest) -> list[Character]:
    """Ringe and Taylor's way: P1 is phonological, M1 morphological, and a meaning lexical."""
    numbered = [re.fullmatch(r"([PM])\d+[a-z]?", c.name) for c in characters]
    others = [c.name for c, found in zip(characters, numbered, strict=True) if not found]
    if any(c.kind for c in characters) or not any(numbered) or gloss_share(others) < 0.3:
        return characters
    harvest.notes.append("P1… are phonological characters, M1… morphological, the rest lexical.")
    return [
        c._replace(kind=kind_named(found[1] if found else "lexical"))
        for c, found in zip(characters, numbered, strict=True)
    ]


def distances(harvest: Harvest, chosen: Content | None) -> DistanceMatrix:
    """Percentages or shares of similarity, known by their diagonal, become distances."""
    builder = harvest.builder
    listed = [row.name for row in builder.languages.values()]
    listed += [row.name for row in builder.concepts.values()]
    names = {name_key(name): name for name in listed}
    limits.require_within(len(names), limits.DISTANCE_LANGUAGES, "languages")
    place = {key: number for number, key in enumerate(names)}
    rows = {row.id: place[name_key(row.name)] for row in builder.concepts.values()}
    columns = {row.id: place[name_key(row.name)] for row in builder.languages.values()}
    values = np.full((len(names), len(names)), np.nan)
    for entry in harvest.entries:
        if not is_blank(entry.text):
            values[rows[entry.concept], columns[entry.language]] = value = number(entry.text)
            if np.isnan(value):
                where = entry.sheet.place(entry.row, entry.column)
                raise StammbaumError(f"‘{entry.text}’ is not a number.", place=where)
    diagonal = set(values.diagonal()[~np.isnan(values.diagonal())])
    if not diagonal and not chosen:
        answers = {kind: SENTENCES["content"][kind] for kind in ("distances", "similarities")}
        raise Ambiguous("Are these distances or similarities?", "content", answers)
    if diagonal in ({1}, {100}) or chosen == "similarities":
        values = 1 - values / (100 if (values > 1).any() else 1)
        harvest.notes.append("The table holds similarities; each distance is one minus the share.")
    return checked_distances(tuple(names.values()), values)
