"""How many bits a language takes, given its parents."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.kernels import edits, word_codes
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.characters import MISSING
from stammbaum.phylo.mml.lexicon import Lexicon
from stammbaum.phylo.mml.spelling import packed

BITS = 1 / math.log(2)


class Scheme(NamedTuple):
    published: bool = False
    indels: bool = True
    #: Whether the published code lets an inserted symbol be the end mark too.
    insert_stops: bool = True
    sources: bool = True
    frequencies: bool = True
    substitutions: bool = True
    summed: bool = True


PUBLISHED = Scheme(True, True, True, False, False, False, False)


class Fit(NamedTuple):
    words: float
    grammar: float
    #: For each parent: its copies, changes, insertions and deletions.
    operations: Floats
    #: Concepts by parents and then the word's own spelling: its share, and the word's chance.
    sources: Floats
    likelihoods: Floats
    tables: Floats | None = None

    @property
    def bits(self) -> float:
        return self.words + self.grammar


def multistate(counts: Sequence[float]) -> float:
    return BITS * word_codes.multistate(np.array(counts, float))


def by_position(child: Ints, parents: Ints, spelled: Floats, changed: Floats) -> tuple[float, Ints]:
    """Each symbol is the first parent's, or else the second's, or new. Also returns those counts.

    The arrays give the bits of a symbol that no parent has there, and of one that is changed.
    """
    known, same = child != MISSING, parents == child
    offered = known & (parents != MISSING).any(axis=0)
    source = np.where(same.any(axis=0), same.argmax(axis=0), len(parents))
    counts = np.bincount(source[offered], minlength=len(parents) + 1)
    new = spelled[known & ~offered].sum() + changed[offered & (source == len(parents))].sum()
    return multistate(counts.tolist()) + float(new), counts


class Coder:
    def __init__(self, lexicon: Lexicon, scheme: Scheme) -> None:
        self.lexicon, self.scheme, size = lexicon, scheme, len(lexicon.alphabet)
        self._words, self.letters = packed(lexicon, scheme.frequencies)
        inserted = scheme.published / (size + scheme.insert_stops)
        self._switches = (inserted, scheme.sources, scheme.substitutions, scheme.summed)
        self._states = lexicon.features.max(axis=0, initial=0) + 1.0
        if not scheme.indels:
            widths = np.array([list(map(len, row)) for row in lexicon.words]).max(axis=0).tolist()
            self._places = np.array(
                [
                    [
                        s
                        for w, n in zip(row, widths, strict=True)
                        for s in ([*w, size] if len(w) else [MISSING] * (n + 1))
                    ]
                    for row in lexicon.words
                ]
            )

    def fit(self, child: int, parents: Sequence[int] = ()) -> Fit:
        """With the bits that state the child's letters."""
        features, spelled = self.lexicon.features, np.log2(self._states)
        grammar = float(spelled[features[child] != MISSING].sum())
        if parents and len(spelled):
            changed = np.log2(np.fmax(self._states - 1, 1))
            copied = by_position(features[child], features[list(parents)], spelled, changed)[0]
            grammar = 1 + min(grammar, copied)
        has = np.diff(self._words[1][child]) > 0
        if not parents:
            bits = -np.log2(self._words[2][child][has[:, 0]]).sum() + self.letters[child]
            return Fit(float(bits), grammar, np.empty((0, 4)), has * 1.0, has * 1.0)
        if not self.scheme.indels:
            return self._without_indels(child, list(parents), grammar)
        nats, *found = word_codes.fit(self._words, child, np.array(parents), self._switches)
        return Fit(float(BITS * nats + self.letters[child]), grammar, *found)

    def _without_indels(self, child: int, parents: list[int], grammar: float) -> Fit:
        """The order of two parents matters, and takes a bit to state."""
        size, places, words = len(self.lexicon.alphabet), self._places, self.lexicon.words
        costs = [np.full(places.shape[1], math.log2(n)) for n in (size + 1, size)]
        orders = (list(range(len(parents))), list(range(len(parents)))[::-1])
        tried = [by_position(places[child], places[parents][order], *costs) for order in orders]
        best = int(tried[1][0] < tried[0][0])
        bits, counts = tried[best]
        operations = np.zeros((len(parents), 4))
        operations[orders[best], :2] = np.column_stack([counts[:-1], counts.sum() - counts[:-1]])
        sources = np.zeros((len(words[child]), len(parents) + 1))
        for concept, word in enumerate(words[child]):
            olds = [words[parents[k]][concept] for k in orders[best]]
            alike = [(old == word).sum() if len(old) == len(word) else -1 for old in olds]
            source = orders[best][int(np.argmax(alike))] if max(alike) >= 0 else -1
            sources[concept, source] = len(word) > 0
        return Fit(bits + len(parents) - 1, grammar, operations, sources, sources)

    def aligned(
        self, child: int, parent: int, table: Floats | None, concept: int
    ) -> list[tuple[str, str]]:
        """The columns of the best alignment under a fit's table."""
        alphabet, (symbols, spans, _, inventories, *_) = self.lexicon.alphabet, self._words
        old, new = (symbols[slice(*spans[row, concept])] for row in (parent, child))
        cells, gaps = np.column_stack([old, new]) if table is None else None, (-1, -1)
        if table is not None:
            chances = np.empty((edits.LONGEST + 1,) * 2)
            cells, gaps = (
                np.empty((2 * edits.LONGEST, 2), np.int64),
                np.subtract(table.shape, 1).tolist(),
            )
            edits.forward(table, old, new, False, chances)
            cells = cells[: edits.best_path(table, old, new, chances, cells)][::-1]
        assert cells is not None

        def sign(row: int, own: int, gap: int) -> str:
            return "-" if own == gap else alphabet[inventories[row, own]]

        return [(sign(parent, a, gaps[0]), sign(child, b, gaps[1])) for a, b in cells.tolist()]
