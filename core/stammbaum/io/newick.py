"""Newick trees, with BEAST and MrBayes annotations."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

import numpy as np

from stammbaum.io.names import quoted, require_distinct, unescaped
from stammbaum.io.source import line_at
from stammbaum.model import limits
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree

_TOKEN = re.compile(
    r"""\s*+(?:([(),;])|\[([^\]]*+)\]|:\s*+(?:\[([^\]]*+)\]\s*+)?([^\s(),;\[:]*+)"""
    r"""|('(?:[^']|'')*+'|"[^"]*+"|[^\s(),;:\['][^(),;:\[\n]*+)|\Z)"""
)
_SUPPORT = re.compile(r"(?:^|,)(?:posterior|prob|support)=([-+.\deE]+)")
_START = re.compile(r"\s*+(?:\[[^\]]*+\]\s*+)*+\(")
_NAMED = re.compile(r"\s*+[\w .*]++=")
_END = re.compile(r"(?:\s|;|\[[^\]]*+\])*+\Z")


def _after_name(text: str, position: int) -> int:
    """A line copied from a NEXUS file begins like `tree one =`."""
    named = _NAMED.match(text, position)
    return named.end() if named else position


def looks_like(text: str) -> bool:
    first = text[:2000].lstrip().partition("\n")[0]
    return bool(_START.match(text, _after_name(text, 0))) and (
        "\t" not in first or text.rstrip().endswith(";")
    )


def read(text: str, run: Run) -> list[Tree]:
    trees, position, nodes = [], 0, 0
    while not _END.match(text, position):
        run.progress("Reading trees", position / len(text))
        tree, position = parse(text, _after_name(text, position), {})
        nodes += len(tree.parent)
        limits.require_within(nodes, limits.SAMPLE_NODES, "nodes in all the trees")
        trees.append(tree)
    return trees


def parse(text: str, position: int, translate: Mapping[str, str]) -> tuple[Tree, int]:
    """The tree that starts at `position`, and the position after its semicolon."""
    parent, length, labels, notes = [-1], [math.nan], [""], [""]
    forks: set[int] = set()
    node, rooted, begin = 0, None, position

    def fault(cause: str) -> StammbaumError:
        column = position - text.rfind("\n", 0, position)
        return StammbaumError(cause, place=f"{line_at(text, position)}, character {column}")

    while True:
        token = _TOKEN.match(text, position)
        if not token:
            raise fault("A quotation mark or square bracket is never closed.")
        mark, comment, branch_comment, number, label = token.groups()
        comment = comment or branch_comment
        if comment and comment.upper() in ("&R", "&U"):
            rooted = comment.upper() == "&R"
        elif comment and comment[0] == "&":
            notes[node] = ",".join(filter(None, (notes[node], comment[1:])))
        if number is not None:
            length[node] = _number(number)
            if math.isnan(length[node]):
                raise fault(f"‘{number}’ is not a branch length.")
        elif label:
            if labels[node] or not math.isnan(length[node]):
                raise fault(f"A comma is missing before ‘{label[:40]}’.")
            labels[node] = label.strip()
        elif mark in ("(", ","):
            if mark == "(" and (labels[node] or node in forks):
                raise fault("A comma or semicolon is missing before this bracket.")
            if mark == "," and not node:
                raise fault("This comma is outside all brackets.")
            parent.append(node if mark == "(" else parent[node])
            forks.add(parent[-1])
            node = len(labels)
            length.append(math.nan), labels.append(""), notes.append("")  # type: ignore[func-returns-value]
            if node >= limits.TREE_NODES:
                raise fault(f"The tree has more than the limit of {limits.TREE_NODES:,} nodes.")
        elif mark == ")":
            if not node:
                raise fault("This bracket closes nothing.")
            node = parent[node]
        elif mark == ";" or token.lastindex is None:
            if node:
                raise fault("The tree ends before all its brackets are closed.")
            position = token.end()
            break
        position = token.end()

    support = [math.nan] * len(parent)
    for node, label in enumerate(labels):
        name = unescaped(label)
        if node not in forks:
            if not name:
                raise fault("A leaf of this tree has no name.")
            name = translate.get(name, name)
        elif label and not math.isnan(value := _number(label.rpartition("/")[2])):
            support[node], name = value, ""
        if notes[node] and node in forks and (found := _SUPPORT.search(notes[node])):
            support[node] = _number(found[1])
        labels[node] = name
    if len(parent) - len(forks) < 2:
        raise fault("A tree needs at least two languages.")
    tree = Tree(np.array(parent), np.array(length), np.array(support), tuple(labels), tuple(notes))
    if len(set(tree.languages)) < len(tree.languages):
        require_distinct(tree.languages, line_at(text, begin))
    if rooted is None:
        # Programs write an unrooted tree with three branches at its base.
        rooted = parent.count(0) != 3 or not tree.has_lengths
    return replace(tree, rooted=rooted), position


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def write(tree: Tree, name: Callable[[str], str] = quoted, *, annotated: bool = True) -> str:
    children, parts = tree.children(), []
    stack: list[int | str] = [0]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        label, note = tree.labels[node], tree.annotations[node] if annotated else ""
        tail = name(label) if label else ""
        if children[node] and not math.isnan(tree.support[node]) and not _SUPPORT.search(note):
            if label and annotated:
                note = ",".join(filter(None, (note, f"support={tree.support[node]:.12g}")))
            tail = tail or f"{tree.support[node]:.12g}"
        tail += f"[&{note}]" if note else ""
        tail += "" if math.isnan(tree.length[node]) else f":{tree.length[node]:.12g}"
        if children[node]:
            parts.append("(")
            stack.append(")" + tail)
            for child in reversed(children[node]):
                stack.extend((child, ","))
            stack.pop()
        else:
            parts.append(tail)
    return "".join(parts) + ";"


def write_descent(
    names: Sequence[str], parents: Sequence[Sequence[int]], name: Callable[[str], str] = quoted
) -> str:
    """In extended Newick (Cardona et al. 2008), with a line for each unconnected part.

    A language with two parents stands under both, tagged `#H1`, and has its children under the
    first. Roots that it connects get a nameless root above them.
    """
    tags = {node: f"#H{n}" for n, node in enumerate((c for c, p in enumerate(parents) if p[1:]), 1)}
    below: list[list[str]] = [[] for _ in names]
    part, order = (
        list(range(len(names))),
        TopologicalSorter(dict(enumerate(parents))).static_order(),
    )
    roots: dict[int, str] = {}
    for node in reversed(list(order)):
        label = name(names[node]) + tags.get(node, "")
        text = f"({','.join(sorted(below[node]))}){label}" if below[node] else label
        for place, parent in enumerate(parents[node]):
            below[parent].append(label if place else text)
            part = [part[node] if own == part[parent] else own for own in part]
        roots |= {} if parents[node] else {node: text}
    lines = [sorted(t for node, t in roots.items() if part[node] == own) for own in set(part)]
    return "".join(
        sorted(f"({','.join(line)});\n" if line[1:] else f"{line[0]};\n" for line in lines)
    )
