"""Reading the CHARACTERS and DATA blocks."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import numpy as np

from stammbaum.io.names import unescaped
from stammbaum.io.nexus.blocks import Block, Command
from stammbaum.model import limits
from stammbaum.model.characters import Character, CharacterMatrix

#: One string if each cell is one symbol; otherwise a list in which a cell may hold several.
Cells = str | list[str]

_LABEL = re.compile(r"\s*+('(?:[^']|'')*+'|\S++)")
_LINE = re.compile(r"[^\n]*+\n?")
_CELL = re.compile(r"\([^()]*+\)|\{[^{}]*+\}|\S")


def read_characters(block: Block, taxa: Sequence[str], sets: list[Block]) -> CharacterMatrix:
    form, matrix = block.options("format"), block.require("matrix")
    width, height = block.count("nchar"), block.count("ntax") or len(taxa) or None
    if not width:
        raise matrix.fault("The matrix has no DIMENSIONS with NCHAR.")
    if form.get("datatype", "").lower() == "continuous" or form.get("tokens") == "yes":
        raise matrix.fault("Only discrete characters with one symbol per state can be read.")
    limits.require_within(width * (height or 1), limits.MATRIX_CELLS, "cells in the matrix")
    limits.require_within(width, limits.WORDS, "characters")
    transposed = _is_on(form, "transpose")
    if transposed and not taxa:
        raise matrix.fault("A transposed matrix needs TAXLABELS.")
    count, length = (width, len(taxa)) if transposed else (height, width)
    labelled = form.get("labels", "yes").lower() != "no" and "nolabels" not in form
    given = None if labelled else [str(n + 1) for n in range(width)] if transposed else taxa
    rows = _rows(matrix, length, _is_on(form, "interleave"), given, "respectcase" in form)
    if count is not None and len(rows) != count:
        raise matrix.fault(f"DIMENSIONS promises {count} rows, but the matrix has {len(rows)}.")
    languages, cells = tuple(rows), list(rows.values())
    names = _character_names(block, width)
    if transposed:
        languages, names = tuple(taxa), list(rows)
        cells = [list(column) for column in zip(*cells, strict=True)]
    if (same := form.get("matchchar")) and any(same in row for row in cells):
        cells = [
            [a if b == same else b for a, b in zip(cells[0], row, strict=True)] for row in cells
        ]
    if equated := _equated(block, "respectcase" in form):
        cells = [[equated.get(cell, cell) for cell in row] for row in cells]
    missing = {form.get("missing", "?").upper(), form.get("gap", "-").upper(), "?"}
    characters = _described(names, sets)
    if added := _ascertainment_columns(characters, cells, missing):
        kept = [place for place in range(width) if place not in added]
        characters = tuple(characters[place] for place in kept)
        cells = [[row[place] for place in kept] for row in cells]
    return character_matrix(languages, characters, cells, missing)


def _equated(block: Block, cased: bool) -> dict[str, str]:
    form = block.get("format")
    listed = re.search(r'equate\s*=\s*"([^"]*)"', form.body if form else "", re.IGNORECASE)
    text = "" if not listed else listed[1] if cased else listed[1].upper()
    pairs = re.findall(rf"(\S)\s*=\s*({_CELL.pattern})", text)
    return {symbol: split_cells(states)[0] for symbol, states in pairs}


def _ascertainment_columns(
    characters: Sequence[Character], rows: Sequence[Cells], missing: Collection[str]
) -> set[int]:
    """For BEAST each meaning starts with an all-absent column, which is no observation."""
    starts = {c.group: place for place, c in reversed(list(enumerate(characters))) if c.group}
    absent = all(row[p] == "0" or row[p] in missing for p in starts.values() for row in rows)
    return set(starts.values()) if absent and 1 < len(starts) < len(characters) else set()


def split_cells(text: str) -> Cells:
    if "(" in text or "{" in text:
        return [re.sub(r"[\s,(){}]", "", cell) or "?" for cell in _CELL.findall(text)]
    return "".join(text.split())


def character_matrix(
    languages: tuple[str, ...],
    characters: tuple[Character, ...],
    rows: Sequence[Cells],
    missing: Collection[str],
) -> CharacterMatrix:
    symbols = np.frombuffer("".join(map("".join, rows)).encode("utf-32-le"), np.uint32)
    cell = np.arange(len(languages) * len(characters))
    if len(symbols) > len(cell):
        cell = np.repeat(cell, [len(states) for row in rows for states in row])
    alphabet = [
        symbol for symbol in np.flatnonzero(np.bincount(symbols)) if chr(symbol) not in missing
    ]
    rank = np.full(symbols.max(initial=0) + 1, -1)
    rank[alphabet] = np.arange(len(alphabet))
    seen = rank[symbols] >= 0
    language, character = np.divmod(cell[seen], len(characters))
    states, state = np.unique(character * len(alphabet) + rank[symbols[seen]], return_inverse=True)
    state_character, letter = np.divmod(states, max(1, len(alphabet)))
    names = tuple(chr(alphabet[place]) for place in letter)
    return CharacterMatrix.observed(languages, characters, names, state_character, language, state)


def _is_on(form: dict[str, str], option: str) -> bool:
    return form.get(option, "no").lower() not in ("no", "false")


def _rows(
    matrix: Command, length: int, interleaved: bool, names: Sequence[str] | None, cased: bool
) -> dict[str, Cells]:
    pieces: dict[str, list[Cells]] = {}
    sizes: dict[str, int] = {}
    name, turn, body, position = "", 0, matrix.body, 0
    while label := _LABEL.match(body, position):
        start = label.start(1)
        if interleaved or not name or sizes[name] == length:
            if names:
                name, turn = names[turn % len(names)], turn + 1
            else:
                name, start = unescaped(label[1]), label.end()
            if sizes.setdefault(name, 0) == length:
                raise matrix.fault(f"The name ‘{name}’ occurs twice.", label.start(1))
        line = _LINE.match(body, start)
        assert line
        cells, position = split_cells(line[0] if cased else line[0].upper()), line.end()
        if sizes[name] + len(cells) > length:
            found = sizes[name] or len(cells)
            raise matrix.fault(f"{name} has {found} characters, not {length}.", start)
        sizes[name] += len(cells)
        pieces.setdefault(name, []).append(cells)
    for name, size in sizes.items():
        if size != length:
            raise matrix.fault(f"{name} has {size} characters, not {length}.", len(body))
    if not pieces:
        raise matrix.fault("The matrix is empty.")
    return {
        name: parts[0] if len(parts) == 1 else [cell for part in parts for cell in part]
        for name, parts in pieces.items()
    }


def _character_names(block: Block, width: int) -> list[str]:
    names = [str(number + 1) for number in range(width)]
    if labels := block.get("charlabels"):
        words = [unescaped(word) for word in labels.words[:width]]
        names[: len(words)] = words
    if labels := block.get("charstatelabels"):
        for number, *rest in labels.entries():
            if number.isdecimal() and 0 < int(number[:10]) <= width and rest and rest[0] != "/":
                names[int(number) - 1] = unescaped(rest[0])
    return names


def _described(names: list[str], sets: list[Block]) -> tuple[Character, ...]:
    """Add the meanings that CHARSETs give, and the weights of a default WTSET and EXSET."""
    groups, weights = [""] * len(names), [1.0] * len(names)
    excluded: set[int] = set()
    named: dict[str, list[int]] = {}

    def positions(listed: str) -> list[int]:
        by_name = [p for word in listed.split() for p in named.get(word.casefold(), ())]
        return sorted({*_positions(listed, len(names)), *by_name})

    for command in (command for block in sets for command in block.commands):
        title, _, listed = command.body.rpartition("=")
        if command.name == "charset":
            named[title.strip().casefold()] = members = positions(listed)
            for place in members:
                groups[place] = groups[place] or unescaped(title.strip())
        elif command.name == "wtset" and title.lstrip().startswith("*"):
            for weight, places in re.findall(r"(\d+\.?\d*)\s*:([^,]*)", listed):
                for place in positions(places):
                    weights[place] = float(weight)
        elif command.name == "exset" and title.lstrip().startswith("*"):
            excluded = set(positions(listed))
    for place in excluded:
        weights[place] = 0.0
    return tuple(
        Character(name, weight=weight, group=group)
        for name, weight, group in zip(names, weights, groups, strict=True)
    )


def _positions(listed: str, width: int) -> list[int]:
    runs = re.findall(r"\b(\d{1,9})(?:\s*-\s*(\d{1,9}|\.))?(?:\s*\\\s*([1-9]\d{0,8}))?", listed)
    return [
        place
        for first, last, step in runs
        for place in range(width)[
            max(int(first) - 1, 0) : width if last == "." else int(last or first) : int(step or 1)
        ]
    ]
