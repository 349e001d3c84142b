"""Wide tables whose cells are character states or distances."""

from __future__ import annotations

import re

import numpy as np

from stammbaum.io.tables.cells import is_blank, is_spoiled, whole_number
from stammbaum.io.tables.entries import Harvest
from stammbaum.io.tables.vocabulary import plain
from stammbaum.model import limits
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.distances import DistanceMatrix, checked_distances
from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import Concept, name_key


def characters(harvest: Harvest, missing: tuple[str, ...] | None) -> CharacterMatrix:
    named = harvest.builder.finish()
    cells = []
    for entry in harvest.entries:
        if is_spoiled(entry.text):
            cause = (
                f"The spreadsheet has turned these states into ‘{entry.text}’. Enter them as text."
            )
            raise StammbaumError(cause, place=entry.sheet.place(entry.row, entry.column))
        states = (
            re.split(r"\s*[/&,;|]\s*", entry.text.strip("(){}"))
            if not is_blank(entry.text)
            else [entry.text]
        )
        for state in dict.fromkeys(map(whole_number, states)):
            if state and not (is_blank(state) if missing is None else state in missing):
                cells.append((entry.language - 1, entry.concept - 1, state))
    return CharacterMatrix.from_cells(
        tuple(language.name for language in named.languages.values()),
        tuple(map(_character, named.concepts.values())),
        cells,
    )


def _character(row: Concept) -> Character:
    facts = {plain(name): cell for name, cell in row.extra.items()}
    weight = _number(facts.get("weight", "1"))
    if not 0 <= weight < 1e12:
        raise StammbaumError(
            f"The weight of {row.name}, ‘{facts['weight']}’, is no positive number."
        )
    return Character(row.name, weight=weight, kind=facts.get("chartype") or facts.get("type", ""))


def distances(harvest: Harvest) -> DistanceMatrix:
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
            values[rows[entry.concept], columns[entry.language]] = value = _number(entry.text)
            if np.isnan(value):
                where = entry.sheet.place(entry.row, entry.column)
                raise StammbaumError(f"‘{entry.text}’ is not a number.", place=where)
    diagonal = set(values.diagonal()[~np.isnan(values.diagonal())])
    if not diagonal:
        raise StammbaumError(
            "These could be distances or similarities. Fill the diagonal with 0 for distances, "
            "or with 1 or 100 for similarities."
        )
    if diagonal in ({1}, {100}):
        values = 1 - values / diagonal.pop()
        harvest.notes.append("The table holds similarities; each distance is one minus the share.")
    return checked_distances(tuple(names.values()), values)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").rstrip("% "))
    except ValueError:
        return np.nan
