"""A model of change, and the characters in the form that its likelihood needs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from stammbaum.kernels import transitions
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import MISSING, CharacterMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.phylo import recoding

KINDS = {
    "binary": transitions.BINARY,
    "dollo": transitions.DOLLO,
    "covarion": transitions.COVARION,
    "unbounded": transitions.UNBOUNDED,
    "multistate": transitions.MULTISTATE,
}
#: By place in `theta`: the name, and whether it is a share.
PARAMETERS = (
    ("frequency", True),
    ("shape", False),
    ("slow_rate", True),
    ("switch_rate", False),
    ("rate", False),
    ("rate_spread", False),
    ("growth", False),
    ("turnover", True),
    ("sampling", True),
)
_NONE, _RECURRING, _ALONE = range(3)


class Model(NamedTuple):
    name: str = "binary"
    categories: int = 4
    ascertainment: str = "meaning"
    #: Whether the columns of a meaning share their rate.
    by_meaning: bool = False
    #: Values that are given and not estimated, by their names in `PARAMETERS`.
    fixed: Mapping[str, float] = {}
    #: For the unbounded model: the state that can recur, and the share of characters off the tree.
    recurring: str = "h"
    noise: float = 0.05

    @property
    def is_binary(self) -> bool:
        return KINDS[self.name] <= transitions.COVARION


def unconstrained(place: int, value: float) -> float:
    return math.log(value / (1 - value) if PARAMETERS[place][1] else value)


def natural(theta: Floats) -> Floats:
    return np.where(
        [is_share for _, is_share in PARAMETERS], 1 / (1 + np.exp(-theta)), np.exp(theta)
    )


class Columns(NamedTuple):
    #: Columns by languages: rows of `vectors`, which say what each state allows.
    codes: Ints
    vectors: Floats
    #: For each column: the code for ‘missing’, its number of states and its character.
    blank: Ints
    sizes: Ints
    character: Ints


def columns(matrix: CharacterMatrix, model: Model) -> Columns:
    if model.is_binary:
        codes = matrix.presence().T.astype(np.int64) % 3
        vectors = np.tile([[1.0, 0], [0, 1], [1, 1]], 2 if model.name == "covarion" else 1)
        each = np.ones(len(codes), np.int64)
        return Columns(
            codes, vectors, 2 * each, vectors.shape[1] * each, matrix.column_characters()
        )
    return _unbounded(matrix, model) if model.name == "unbounded" else _multistate(matrix)


def _multistate(matrix: CharacterMatrix) -> Columns:
    """A language with several states may have any of them."""
    counts = np.bincount(matrix.state_character, minlength=len(matrix.characters))
    first, sizes = (np.cumsum(counts) - counts).tolist(), np.maximum(counts, 2)
    cells = [[0] * len(matrix.languages) for _ in counts]
    owners = matrix.state_character.tolist()
    for language, state in zip(matrix.language.tolist(), matrix.state.tolist(), strict=True):
        cells[owners[state]][language] |= 1 << state - first[owners[state]]
    numbers: dict[tuple[int, int], int] = {}
    codes = np.array(
        [
            [
                numbers.setdefault((size, cell or (1 << size) - 1), len(numbers))
                for cell in (*row, 0)
            ]
            for size, row in zip(sizes.tolist(), cells, strict=True)
        ]
    )
    vectors = np.array(
        [[cell >> n & 1 for n in range(int(sizes.max()))] for _, cell in numbers], float
    )
    return Columns(codes[:, :-1], vectors, codes[:, -1], sizes, np.arange(len(sizes)))


def _unbounded(matrix: CharacterMatrix, model: Model) -> Columns:
    single = recoding.without_polymorphism(matrix, "commonest")
    states = np.full((len(single.characters), len(single.languages)), MISSING)
    states[single.state_character[single.state], single.language] = single.state
    shared = np.bincount(states[states >= 0], minlength=len(single.state_names)) > 1
    code = np.where(shared, _ALONE + np.cumsum(shared), _ALONE)
    code[np.array(single.state_names) == model.recurring] = _RECURRING
    vectors = np.array([[1.0, 1, 0], [1, 0, 0]] + [[0, 0, 1]] * (1 + int(shared.sum())))
    each = np.ones(len(states), np.int64)
    return Columns(
        np.append(code, _NONE)[states], vectors, _NONE * each, 3 * each, np.arange(len(each))
    )


def _by_chance(codes: np.ndarray) -> Floats:
    """Without a tree: Ewens's formula for the ordinary states, beside a share of the recurring."""
    has_recurring, novelty, found = (codes == _RECURRING).any(), max(codes.shape[1] / 8, 1.0), []
    for row in codes:
        counts = np.unique(row[row > _ALONE], return_counts=True)[1]
        ordinary, states = int((row >= _ALONE).sum()), len(counts) + (row == _ALONE).sum()
        value = states * math.log(novelty) + sum(map(math.lgamma, counts))
        value += math.lgamma(novelty) - math.lgamma(novelty + ordinary)
        found.append(
            value
            + has_recurring * (ordinary * math.log(0.8) + (row == _RECURRING).sum() * math.log(0.2))
        )
    return np.array(found)


def _observable(found: Columns, model: Model) -> Bools:
    """The columns that the correction allows for."""
    known = found.codes != found.blank[:, None]
    if model.ascertainment == "variable":
        common = np.ones((len(known), found.vectors.shape[1]), bool)
        for codes in found.codes.T:
            common &= found.vectors[codes] > 0
        return np.asarray(~common.any(axis=1))
    return np.asarray((known if model.ascertainment == "none" else found.codes == 1).any(axis=1))


class Patterns:
    """The different columns. Dummy ones for ascertainment come first."""

    def __init__(self, matrix: CharacterMatrix, model: Model, found: Columns | None = None) -> None:
        self.model, self.languages = model, matrix.languages
        found = found or columns(matrix, model)
        kept = np.flatnonzero(_observable(found, model))
        if not len(kept):
            raise StammbaumError("No character varies, so all trees are equally good.")
        self.left_out, meaning = (
            len(found.codes) - len(kept),
            recoding.meanings(matrix)[found.character],
        )
        #: For each column in use, by meaning: its place among all, its meaning and its pattern.
        self.column = kept[np.argsort(meaning[kept], kind="stable")]
        self.meaning, self.character = meaning[self.column], found.character[self.column]
        table = np.column_stack([found.codes, found.blank, found.sizes]).astype(np.int32)[
            self.column
        ]
        _, first, pattern, counts = np.unique(
            np.array([row.tobytes() + b"." for row in table]), True, True, True
        )
        order = np.argsort(counts, kind="stable")
        real, self.vectors = table[first[order]], found.vectors
        dummies = self._corrections(real)
        self.dummies, table = len(dummies), np.vstack([dummies, real])
        self.pattern = np.argsort(order)[pattern] + self.dummies
        self.codes, self.blank, self.sizes = (
            table[:, :-2],
            table[:, -2],
            table[:, -1].astype(np.int64),
        )
        self.holders, self.by_chance = np.zeros(len(self.vectors), np.int64), np.empty(0)
        if model.name == "unbounded":
            self.holders = np.bincount(found.codes.ravel(), minlength=len(self.vectors))
            self.holders[: _ALONE + 1], self.by_chance = 0, _by_chance(self.codes)
        self.has_recurring = bool((self.codes == _RECURRING).any())
        self.bits = _packed(matrix)

    def _corrections(self, real: np.ndarray) -> Ints:
        """Sets `correction`, `pairs` and `terms` as `Totals` describes them."""
        how, leaves, width = self.model.ascertainment, len(self.languages), self.vectors.shape[1]
        known = real[:, :-2] != real[:, -2:-1]
        # With two states, ‘absent’ and ‘variable’ ignore what is missing, as other programs do.
        masked = how == "meaning" or (how == "variable" and not self.model.is_binary)
        cases = np.column_stack([known | (not masked), real[:, -1] * (how != "none")]).astype(
            np.int32
        )
        _, first, correction = np.unique(
            np.array([row.tobytes() + b"." for row in cases]), True, True
        )
        rows: list[list[int]] = []
        pairs, terms, added = [], [], dict[tuple[int, tuple[bool, ...]], int]()

        def code(size: int, shows: np.ndarray) -> int:
            key = size, tuple((shows & (np.arange(width) < size)).tolist())
            return len(self.vectors) + added.setdefault(key, len(added))

        states = np.arange(width) % 2 if self.model.is_binary else np.arange(width)
        for *mask, size in cases[first].tolist():
            both = how == "variable" and self.model.is_binary
            pairs.append([len(rows), len(rows) + both])
            for constant in range(0 if how == "none" else 1 + both):
                nothing, other = code(size, states < 0), code(size, states != constant)
                rows.append([*(other if has else nothing for has in mask), nothing, size])
            if how == "variable":
                terms.append([-1.0, 1.0] if both else [1.0 - size, size / 2])
            else:
                terms.append([1.0, 0.0] if how == "none" else [0.0, 0.5])
        self.vectors = np.vstack([self.vectors, *(np.array(shows, float) for _, shows in added)])
        self.correction = np.append(np.zeros(len(rows), np.int64), correction)
        self.pairs, self.terms = np.array(pairs), np.array(terms)
        return np.array(rows, np.int64).reshape(-1, leaves + 2)


def _packed(matrix: CharacterMatrix) -> np.ndarray:
    """The informative presence columns, as `Guide.bits` has them for the leaves."""
    table = matrix.presence()
    table = table[:, ((table == 0).sum(axis=0) > 1) & ((table == 1).sum(axis=0) > 1)]
    table = np.pad(table, ((0, 0), (0, 64 - table.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(np.hstack([table != 1, table != 0]), axis=1)).view(
        np.uint64
    )
