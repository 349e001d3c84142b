"""Writing NEXUS, in the dialect that the receiving program reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from stammbaum.io import newick
from stammbaum.io.names import escaped, quoted
from stammbaum.io.nexus.graph import Graph
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree

_SYMBOLS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Dialect(NamedTuple):
    name: Callable[[str], str] = quoted
    binary_format: str = 'datatype=standard symbols="01"'
    #: Multistate characters that need more states than this become presence/absence columns.
    states: int = len(_SYMBOLS)
    polymorphism: bool = True
    labels: bool = True
    #: The block that holds a CHARSET for each meaning, if any.
    sets: str | None = "sets"
    weights: bool = True
    symbols: bool = True
    ascertainment: bool = False


DIALECTS = {
    None: Dialect(),
    "paup": Dialect(escaped, states=32),
    "splitstree": Dialect(states=0, sets=None, weights=False),
    "mrbayes": Dialect(
        escaped, "datatype=restriction", 10, labels=False, sets=None, weights=False, symbols=False
    ),
    "iqtree": Dialect(
        escaped, states=32, polymorphism=False, labels=False, sets=None, weights=False
    ),
    "beast": Dialect(
        escaped,
        "datatype=binary",
        0,
        labels=False,
        sets="assumptions",
        weights=False,
        ascertainment=True,
    ),
}


class Columns(NamedTuple):
    rows: list[str]
    names: list[str]
    meanings: list[str]
    weights: list[float]
    symbols: str


def columns(matrix: CharacterMatrix, dialect: Dialect) -> Columns:
    """Cognate sets always become presence/absence columns, which keeps synonyms."""
    if not matrix.characters or not len(matrix.state):
        raise StammbaumError("No word is coded for cognacy yet, so there is no matrix to write.")
    sizes = np.bincount(matrix.state_character)
    polymorphic = matrix.known().sum() < len(matrix.state)
    from_words = matrix.characters[0].concept is not None
    if from_words or sizes.max() > dialect.states or (polymorphic and not dialect.polymorphism):
        return _binary(matrix, dialect.ascertainment)
    keeps_symbols = set(matrix.state_names) <= set(_SYMBOLS[: dialect.states])
    if keeps_symbols and not polymorphic and matrix.is_binary:
        return _binary(matrix, dialect.ascertainment)
    rank = np.arange(len(matrix.state_names)) - (np.cumsum(sizes) - sizes)[matrix.state_character]
    symbols = list(matrix.state_names) if keeps_symbols else [_SYMBOLS[place] for place in rank]
    cells = [[""] * len(matrix.characters) for _ in matrix.languages]
    for language, state in zip(matrix.language.tolist(), matrix.state.tolist(), strict=True):
        cells[language][matrix.state_character[state]] += symbols[state]
    rows = ["".join(f"({cell})" if cell[1:] else cell or "?" for cell in row) for row in cells]
    names, _, weights, _, meanings, *_ = map(list, zip(*matrix.characters, strict=True))
    return Columns(rows, names, meanings, weights, "".join(sorted(set(symbols))))


def _binary(matrix: CharacterMatrix, ascertainment: bool) -> Columns:
    table = matrix.presence()
    characters = [matrix.characters[place] for place in matrix.column_characters()]
    names, weights = [c.name for c in characters], [c.weight for c in characters]
    meanings = [character.group for character in characters]
    if not matrix.is_binary:
        meanings = names
        names = [f"{name}_{state}" for name, state in zip(names, matrix.state_names, strict=True)]
    if ascertainment:
        # Each meaning starts with the all-absent column that BEAST conditions on.
        members: dict[str, list[int]] = defaultdict(list)
        for place, meaning in enumerate(meanings):
            if (table[:, place] == 1).any():
                members[meaning or "all"].append(place)
        parts = [table[:, places] for places in members.values()]
        table = np.hstack(
            [np.hstack([part.max(1, keepdims=True).clip(-1, 0), part]) for part in parts]
        )
        meanings = [meaning for meaning, places in members.items() for _ in range(len(places) + 1)]
        names, weights = meanings, [1.0] * len(meanings)
    rows = [row.tobytes().decode() for row in np.frombuffer(b"01?", np.uint8)[table]]
    return Columns(rows, names, meanings, weights, "01")


def write(
    program: str | None,
    characters: CharacterMatrix | None = None,
    distances: DistanceMatrix | None = None,
    trees: Sequence[Tree] = (),
    splits: SplitSystem | None = None,
    comment: str = "",
    graph: Graph | None = None,
) -> str:
    dialect = DIALECTS[program]
    parts = [part for part in (characters, distances, splits, graph, *trees[:1]) if part]
    taxa = parts[0].languages
    if any(set(part.languages) != set(taxa) for part in parts):
        raise StammbaumError("These parts have different languages and cannot share a NEXUS file.")
    lines = ["#NEXUS"]
    if comment and program is None:
        lines.append("[" + comment.replace("[", "(").replace("]", ")").replace("'", "’") + "]")
    # MrBayes and BEAST want a lone DATA block.
    alone = characters is not None and len(parts) == 1 and program != "splitstree"
    if not alone:
        labels = (f"  {dialect.name(name)}" for name in taxa)
        lines += _block("taxa", f"DIMENSIONS ntax={len(taxa)};", "TAXLABELS", *labels, ";")
    if characters:
        lines += _characters(characters, dialect, "data" if alone else "characters")
    if distances:
        lines += _distances(distances, taxa, dialect)
    if splits:
        lines += _splits(splits, taxa)
    if graph:
        lines += _block("network", *graph.commands(taxa, dialect.name))
    if trees:
        lines += _block("trees", *_trees(trees, dialect))
    return "\n".join(lines) + "\n"


def _block(name: str, *commands: str) -> list[str]:
    return ["", f"BEGIN {name.upper()};", *commands, "END;"]


def _rows(languages: Sequence[str], rows: Iterable[str], dialect: Dialect) -> list[str]:
    names = [dialect.name(language) for language in languages]
    width = max(map(len, names))
    return ["MATRIX", *(f"{n:<{width}}  {row}" for n, row in zip(names, rows, strict=True)), ";"]


def _characters(matrix: CharacterMatrix, dialect: Dialect, block: str) -> list[str]:
    table = columns(matrix, dialect)
    if table.symbols == "01":
        kind = dialect.binary_format
    else:
        kind = "datatype=standard" + f' symbols="{table.symbols}"' * dialect.symbols
    size = f"ntax={len(matrix.languages)} " * (block == "data") + f"nchar={len(table.names)}"
    commands = [f"DIMENSIONS {size};", f"FORMAT {kind} missing=? gap=-;"]
    if dialect.labels:
        labels = (f"  {n} {dialect.name(name)}" for n, name in enumerate(table.names, 1))
        commands += ["CHARSTATELABELS", ",\n".join(labels), ";"]
    lines = _block(block, *commands, *_rows(matrix.languages, table.rows, dialect))
    if dialect.sets and any(table.meanings):
        spans = _spans(table.meanings).items()
        sets = (f"charset {dialect.name(name)} = {span};" for name, span in spans if name)
        lines += _block(dialect.sets, *sets)
    if dialect.weights and set(table.weights) != {1}:
        spans = _spans([f"{weight:.12g}" for weight in table.weights]).items()
        weights = ", ".join(f"{weight}: {span}" for weight, span in spans)
        lines += _block("assumptions", f"wtset * weights = {weights};")
    return lines


def _spans(values: Sequence[str]) -> dict[str, str]:
    """For each value, the positions that have it, such as `1-4 9`."""
    spans: dict[str, list[str]] = defaultdict(list)
    last = 0
    for value, run in groupby(values):
        first, last = last + 1, last + len(list(run))
        spans[value].append(f"{first}-{last}" if first < last else str(first))
    return {value: " ".join(runs) for value, runs in spans.items()}


def _distances(matrix: DistanceMatrix, taxa: Sequence[str], dialect: Dialect) -> list[str]:
    row = {name: place for place, name in enumerate(matrix.languages)}
    values = matrix.select(np.array([row[name] for name in taxa])).values.tolist()
    rows = (" ".join(f"{value:.12f}" for value in line) for line in values)
    head = (f"DIMENSIONS ntax={len(taxa)};", "FORMAT labels=left diagonal triangle=both;")
    return _block("distances", *head, *_rows(taxa, rows, dialect))


def _splits(splits: SplitSystem, taxa: Sequence[str]) -> list[str]:
    number = {name: place for place, name in enumerate(taxa, 1)}
    cycle = np.array([number[name] for name in splits.languages])
    circular = len(splits.arcs(np.arange(len(taxa)))[0]) == len(splits.weights)
    rows = []
    for place, side in enumerate(splits.sides):
        members = np.sort(cycle[side == side[cycle.argmin()]])
        support = "" if splits.support is None else f"{splits.support[place]:.12g}\t"
        size = min(len(members), len(taxa) - len(members))
        listed = " ".join(map(str, members))
        rows.append(f"[{place + 1}, size={size}]\t{splits.weights[place]:.12g}\t{support}{listed},")
    fit = -1 if splits.fit is None else 100 * splits.fit
    return _block(
        "splits",
        f"DIMENSIONS ntax={len(taxa)} nsplits={len(rows)};",
        f"FORMAT labels=no weights=yes confidences={'no' if splits.support is None else 'yes'};",
        f"PROPERTIES fit={fit:.6f}{' cyclic' * circular};",
        f"CYCLE {' '.join(map(str, cycle))};",
        "MATRIX",
        *rows,
        ";",
    )


def _trees(trees: Sequence[Tree], dialect: Dialect) -> Iterator[str]:
    for number, tree in enumerate(trees, 1):
        name = dialect.name(tree.name or f"tree{number}")
        yield f"tree {name} = [&{'R' if tree.rooted else 'U'}] {newick.write(tree, dialect.name)}"
