"""How slowly characters change within known groups, by four measures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Place
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo.ancestral import reconstruct
from stammbaum.phylo.recoding import without_polymorphism

#: Under each, a higher value is more stable.
MEASURES = {
    "maslova": "Maslova",
    "nichols": "Nichols",
    "wichmann-holman": "Wichmann–Holman",
    "solovyev": "Solovyev",
}


def classification_tree(places: Mapping[str, Place]) -> Tree:
    paths = {
        path[:size]: None
        for name, place in places.items()
        for path in [(*place.path, name)]
        for size in range(len(path) + 1)
    }
    number, children = {path: n for n, path in enumerate(paths)}, [list[int]() for _ in paths]
    for path in list(paths)[1:]:
        children[number[path[:-1]]].append(number[path])
    labels = ["" if below else path[-1] for path, below in zip(paths, children, strict=True)]
    return Tree.from_children(0, children, np.full(len(paths), np.nan), labels, rooted=True)


def _numbered(keys: Sequence[object]) -> Ints:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.nan)


class Stability:
    """The counts in each genus and family, from which any set of families gives the measures."""

    def __init__(self, matrix: CharacterMatrix, places: Mapping[str, Place], run: Run) -> None:
        matrix = without_polymorphism(matrix, "commonest")
        matrix = matrix.of_languages(np.flatnonzero([name in places for name in matrix.languages]))
        own = [places[name] for name in matrix.languages]
        genus, family = _numbered([p.path for p in own]), _numbered([p.path[0] for p in own])
        self.families = list(dict.fromkeys(place.path[0] for place in own))
        first = np.unique(genus, return_index=True)[1]
        self._family, self._region = family[first], _numbered([own[n].region for n in first])
        self._owner, self._size = matrix.state_character, len(matrix.characters)
        self._counts = np.zeros((len(first), len(self._owner)))
        np.add.at(self._counts, (genus[matrix.language], matrix.state), 1)
        self._changes = np.zeros((len(self.families), self._size))
        for number in np.flatnonzero(np.bincount(family) > 1):
            run.progress("Counting changes", number / len(self.families))
            part = matrix.of_languages(np.flatnonzero(family == number))
            if len(part.state):
                tree = classification_tree({name: places[name] for name in part.languages})
                self._changes[number] = reconstruct(tree, part, run.quiet()).steps

    def _by_character(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        found = np.zeros((self._size, *values.shape[:-1]))
        combine.at(found, self._owner, values.T)
        return found.T

    def measures(self, families: Bools | None = None) -> dict[str, Floats]:
        """NaN where no genus has two coded languages. Solovyev's is minus the number of changes."""
        families = np.ones(len(self.families), bool) if families is None else families
        used = families[self._family]
        counts, family = self._counts[used], self._family[used]
        coded, agreeing = self._by_character(counts), self._by_character(counts * (counts - 1))
        pairs = coded * (coded - 1)
        groups, weights = (pairs > 0).sum(axis=0), np.sqrt(pairs)
        commonest = np.where(
            pairs > 0, self._by_character(counts, np.maximum) / np.fmax(coded, 1), 0
        )
        related = _ratio((weights * agreeing / np.fmax(pairs, 1)).sum(axis=0), weights.sum(axis=0))
        # Within one family, its branches must stand in for unrelated languages.
        apart = counts
        if len(set(family.tolist())) > 1:
            np.add.at(apart := np.zeros((len(self.families), counts.shape[1])), family, counts)
        alike, any_two = (
            c.sum(axis=0) ** 2 - (c**2).sum(axis=0) for c in (apart, self._by_character(apart))
        )
        unrelated, changes = (
            _ratio(self._by_character(alike), any_two),
            self._changes[families].sum(axis=0),
        )
        return {
            "maslova": np.where(
                groups > 0, self._maslova(counts, coded, self._region[used]), np.nan
            ),
            "nichols": _ratio(commonest.sum(axis=0), groups),
            "wichmann-holman": np.where(
                unrelated == 1, related, _ratio(related - unrelated, 1 - unrelated)
            ),
            "solovyev": np.where(groups > 0, 0 - changes, np.nan),
            "changes per language": _ratio(changes, coded.sum(axis=0)),
        }

    def _maslova(self, counts: Floats, coded: Floats, region: Ints) -> Floats:
        """One minus the chances of loss and gain, from how often related pairs disagree.

        That rate is regressed on frequency over regions where those differ enough. Otherwise the
        frequency is taken to be at equilibrium.
        """
        n = coded[:, self._owner]
        differing = np.where(n > 1, 2 * counts * (n - counts) / np.fmax(n * (n - 1), 1), 0)
        share = np.where(n > 1, counts / np.fmax(n, 1), 0)
        regions = region == np.arange(region.max(initial=0) + 1)[:, None]
        sizes = regions @ (n > 1).astype(float)
        f, d = (_ratio(values.sum(axis=0), sizes.sum(axis=0)) for values in (share, differing))
        equilibrium = np.sqrt((1 - np.nan_to_num(_ratio(d, 2 * f * (1 - f)))).clip(0))
        weights = _ratio(sizes, sizes.sum(axis=0))
        x, y = (regions @ values / np.fmax(sizes, 1) for values in (share, differing))
        spread = (weights * (x - f) ** 2).sum(axis=0)
        slope = _ratio((weights * (x - f) * (y - d)).sum(axis=0), spread)
        squared = (1 - slope / 2) ** 2 - 2 * (d - slope * f)
        beta = (1 - slope / 2 - np.sqrt(np.abs(squared))) / 2
        sound = ((sizes >= 5).sum(axis=0) >= 3) & (spread > 0.01) & (squared > 0)
        sound &= (beta >= 0) & (beta + slope / 2 >= 0)
        return self._by_character(
            np.nan_to_num(f) * np.where(sound, np.sqrt(np.abs(squared)), equilibrium)
        )
