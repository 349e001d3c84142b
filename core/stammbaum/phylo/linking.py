"""Finding the languages behind the names in a tree that another program wrote."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from stammbaum.model.dataset import Dataset
from stammbaum.model.tree import Tree


def _loose(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def link_names(names: Iterable[str], data: Dataset) -> dict[str, list[str]]:
    """For each name, the data's languages that it means. A Glottocode can mean several."""
    rows = data.wordlist.languages.values()
    own = [row.name for row in rows] or list(data.characters.languages if data.characters else ())
    others = [
        (alias, row.name)
        for row in rows
        for alias in (row.glottocode, row.extra.get("ascii_name", ""))
    ]
    known: dict[str, dict[str, None]] = {}
    for alias, name in [*zip(own, own, strict=True), *others]:
        if _loose(alias):
            known.setdefault(_loose(alias), {})[name] = None
    exact = set(own)
    return {name: [name] if name in exact else list(known.get(_loose(name), ())) for name in names}


def named_like(tree: Tree, names: Iterable[str]) -> Tree:
    """The tree with these spellings of its languages, where they differ only in case or signs."""
    exact = set(names)
    free = {_loose(name): name for name in sorted(exact - set(tree.languages))}
    labels = (n if n in exact or not _loose(n) else free.pop(_loose(n), n) for n in tree.labels)
    return replace(tree, labels=tuple(labels))
