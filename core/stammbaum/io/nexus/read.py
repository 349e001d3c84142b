"""Reading a NEXUS file. Where a kind of block is repeated, the last one counts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stammbaum.io import newick
from stammbaum.io.names import require_distinct, unescaped
from stammbaum.io.nexus.blocks import Block, Command, blocks
from stammbaum.io.nexus.matrix import read_characters
from stammbaum.model import limits
from stammbaum.model.dataset import Dataset, Origin
from stammbaum.model.distances import DistanceMatrix, checked_distances
from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.result import Result, imported_trees
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree

_SETS = ("sets", "assumptions", "mrbayes")
_TREE_HEAD = re.compile(r"\s*+\*?\s*+('(?:[^']|'')*+'|[^\s=]*+)\s*+=")


def looks_like(text: str) -> bool:
    return bool(re.search(r"^\s{0,80}#nexus", text[:2000], re.IGNORECASE | re.MULTILINE))


def read(text: str, name: str, run: Run) -> Dataset:
    found = blocks(text)
    taxa: list[str] = []
    trees: list[Tree] = []
    characters = distances = splits = None
    unread = []
    for block in found:
        run.progress("Reading NEXUS")
        if labels := block.get("taxlabels"):
            taxa = [unescaped(word) for word in re.findall(r"'(?:[^']|'')*+'|\S++", labels.body)]
            require_distinct(taxa, labels.fault("").place)
        if block.name in ("characters", "data"):
            characters = read_characters(block, taxa, [b for b in found if b.name in _SETS])
            taxa = taxa or list(characters.languages)
        elif block.name == "distances":
            distances = _distances(block, taxa)
            taxa = taxa or list(distances.languages)
        elif block.name == "trees":
            translate = _translation(block, taxa)
            trees += _trees(block, translate, run)
            taxa = taxa or list(translate.values())
        elif block.name in ("splits", "st_splits"):
            splits = _splits(block, _split_taxa(block, taxa, found))
        elif block.name not in ("taxa", *_SETS, *["network"] * bool(splits)):
            unread.append(block.name.upper())
    results = [imported_trees(trees)] if trees else []
    results += [Result(splits, "Imported network")] if splits else []
    if not (characters or distances or results):
        raise StammbaumError("This NEXUS file has no characters, distances, trees or splits.")
    notes = (f"Blocks not used: {listing(list(dict.fromkeys(unread)))}.",) if unread else ()
    return Dataset(
        characters=characters,
        distances=distances,
        results=tuple(results),
        origins=(Origin(name, "NEXUS", notes),),
    )


def _translation(block: Block, taxa: Sequence[str]) -> dict[str, str]:
    command = block.get("translate")
    if command is None:
        named = set(taxa)
        return {str(n): name for n, name in enumerate(taxa, 1) if str(n) not in named}
    return {unescaped(key): unescaped("".join(name)) for key, *name in command.entries()}


def _trees(block: Block, translate: dict[str, str], run: Run) -> list[Tree]:
    trees, nodes = [], 0
    for command in block.commands:
        if command.name in ("tree", "utree"):
            run.progress("Reading trees", command.start / len(command.text))
            head = _TREE_HEAD.match(command.body)
            if not head:
                raise command.fault("Expected a name and ‘=’ before the tree.")
            tree, _ = newick.parse(command.text, command.start + head.end(), translate)
            nodes += len(tree.parent)
            limits.require_within(nodes, limits.SAMPLE_NODES, "nodes in all the trees")
            trees.append(replace(tree, name=unescaped(head[1])))
    return trees


def _distances(block: Block, taxa: Sequence[str]) -> DistanceMatrix:
    form, matrix = block.options("format"), block.require("matrix")
    size = block.count("ntax") or len(taxa)
    limits.require_within(size, limits.DISTANCE_LANGUAGES, "languages")
    labelled = form.get("labels", "yes").lower() != "no" and "nolabels" not in form
    diagonal = form.get("diagonal", "yes").lower() != "no" and "nodiagonal" not in form
    triangle = form.get("triangle", "lower").lower()
    words = re.findall(r"'(?:[^']|'')*+'|\S++", matrix.body)
    pairs = size * (size - 1) // (1 if triangle == "both" else 2)
    if size < 2 or len(words) != pairs + size * (labelled + diagonal):
        raise matrix.fault(f"This is not a whole matrix of distances for {size} languages.")
    if not labelled and len(taxa) != size:
        raise matrix.fault("The distances have no names, and there are no TAXLABELS for them.")
    values, names, position = np.full((size, size), np.nan), [], 0
    for row in range(size):
        span = {"lower": range(row + 1), "upper": range(row, size)}.get(triangle, range(size))
        columns = [column for column in span if diagonal or column != row]
        names.append(unescaped(words[position]) if labelled else taxa[row])
        position += labelled + len(columns)
        values[row, columns] = _numbers(words[position - len(columns) : position], matrix)
    require_distinct(names)
    return checked_distances(tuple(names), values)


def _split_taxa(block: Block, taxa: list[str], found: list[Block]) -> list[str]:
    """SplitsTree numbers only the taxa that are not hidden, and its drawing says which."""
    size = block.count("ntax") or len(taxa)
    if taxa and size != len(taxa):
        drawn = [b.get("translate") for b in found if b.name == "network"]
        shown = {unescaped(word) for command in drawn if command for word in command.words}
        taxa = [name for name in taxa if name in shown]
        if size != len(taxa):
            raise block.commands[0].fault(
                f"It is not clear which {size} languages the splits divide."
            )
    return taxa


def _splits(block: Block, taxa: Sequence[str]) -> SplitSystem:
    form, matrix = block.options("format"), block.require("matrix")
    if not taxa:
        raise matrix.fault("The splits have no TAXA block to name their languages.")
    labelled, weighted, supported = (
        form.get(option, default).lower() != "no"
        for option, default in (("labels", "no"), ("weights", "yes"), ("confidences", "no"))
    )
    entries = matrix.entries()
    limits.require_within(len(entries) * len(taxa), limits.MATRIX_CELLS, "splits times languages")
    sides = np.zeros((len(entries), len(taxa)), bool)
    weights, support = np.ones(len(entries)), np.zeros(len(entries))
    for row, entry in enumerate(entries):
        numbers = _numbers(entry[labelled:], matrix)
        members = numbers[weighted + supported :]
        if not members or not all(m.is_integer() and 1 <= m <= len(taxa) for m in members):
            raise matrix.fault(f"Split {row + 1} names a language outside 1 to {len(taxa)}.")
        sides[row, [int(member) - 1 for member in members]] = True
        weights[row], support[row] = numbers[0] if weighted else 1, numbers[weighted]
    order = list(range(len(taxa)))
    if cycle := block.get("cycle"):
        order = [int(number) - 1 for number in _numbers(cycle.words, cycle)]
        if sorted(order) != list(range(len(taxa))):
            raise cycle.fault("The CYCLE must name each language once.")
    fit = re.fullmatch(r"\d+\.?\d*", block.options("properties").get("fit", ""))
    proper = ~sides.all(axis=1) & (weights > 0)
    if not proper.any():
        raise matrix.fault("There is no split with a positive weight.")
    return SplitSystem(
        tuple(taxa[place] for place in order),
        sides[proper][:, order],
        weights[proper],
        float(fit[0]) / 100 if fit else None,
        support[proper] if supported else None,
    )


def _numbers(words: Sequence[str], command: Command) -> list[float]:
    numbers = []
    for word in words:
        try:
            numbers.append(float(word))
            if not abs(numbers[-1]) < 1e100:
                raise ValueError
        except ValueError as error:
            raise command.fault(f"‘{word}’ is not a number.", command.body.find(word)) from error
    return numbers
