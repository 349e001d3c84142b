"""A tree's splits as whole numbers, with a bit for each language."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress
from statistics import median
from typing import NamedTuple

from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree


class Bits:
    def __init__(self, languages: Iterable[str]) -> None:
        self.languages = tuple(languages)
        self.bit = {name: 1 << place for place, name in enumerate(self.languages)}
        self.everyone = (1 << len(self.languages)) - 1

    def of(self, names: Iterable[str]) -> int:
        return sum({self.bit[name] for name in names})

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(name for name, bit in self.bit.items() if mask & bit)

    def split(self, mask: int) -> int:
        """The side without the first language, which names a split whichever side is given."""
        return self.everyone ^ mask if mask & 1 else mask

    def smaller_side(self, mask: int) -> tuple[str, ...]:
        return self.names(min(mask, self.everyone ^ mask, key=int.bit_count))

    def clades(self, tree: Tree) -> list[int]:
        """For each node, those of our languages that are below it."""
        masks, parent = [0] * len(tree.parent), tree.parent.tolist()
        for leaf in tree.leaves.tolist():
            masks[leaf] = self.bit.get(tree.labels[leaf], 0)
        for node in range(len(masks) - 1, 0, -1):
            masks[parent[node]] |= masks[node]
        return masks

    def is_group(self, mask: int) -> bool:
        return 1 < mask.bit_count() < len(self.languages) - 1

    def splits(self, value: Tree | SplitSystem) -> dict[int, float]:
        """Each split with two languages or more on both sides, and its drawn length."""
        if isinstance(value, Tree):
            masks, lengths = self.clades(value), value.drawn_lengths()
        else:
            bits = [self.bit.get(name, 0) for name in value.languages]
            masks, lengths = [sum(compress(bits, s)) for s in value.sides.tolist()], value.weights
        found: dict[int, float] = {}
        for mask, length in zip(masks, lengths.tolist(), strict=True):
            if self.is_group(mask):
                found[self.split(mask)] = found.get(self.split(mask), 0.0) + length
        return found


def shared_languages(first: Sequence[str], second: Sequence[str]) -> Bits:
    return Bits(sorted(set(first) & set(second)))


class Regrouping(NamedTuple):
    """Each group is the smaller side of a split."""

    appeared: list[tuple[str, ...]]
    vanished: list[tuple[str, ...]]


def regrouping(before: Tree | SplitSystem, after: Tree | SplitSystem) -> Regrouping:
    """Of a network's many faint splits some always come and go, so only the heavier half counts."""
    bits = shared_languages(before.languages, after.languages)
    old, new = bits.splits(before), bits.splits(after)
    least = median([*old.values(), 0]) if isinstance(before, SplitSystem) else 0
    appeared, vanished = (
        sorted(
            (
                bits.smaller_side(mask)
                for mask in ours.keys() - theirs.keys()
                if ours[mask] >= least
            ),
            key=lambda side: (len(side), side),
        )
        for ours, theirs in ((new, old), (old, new))
    )
    return Regrouping(appeared, vanished)
