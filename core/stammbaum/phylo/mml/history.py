"""From words to the shortest message, its rivals and the support of each arc."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run
from stammbaum.phylo.mml import search
from stammbaum.phylo.mml.coder import Coder, Fit, Scheme
from stammbaum.phylo.mml.lexicon import Lexicon
from stammbaum.phylo.mml.search import Costs, Parents

_SECOND_PARENTS_TRIED = 3


class Arc(NamedTuple):
    parent: int
    child: int
    #: How much longer the best message is without a link between the two, and with it reversed.
    support: float
    reversal: float


class History:
    """`ages` has each language's least and greatest age. No parent is younger than its child."""

    def __init__(
        self,
        lexicon: Lexicon,
        scheme: Scheme,
        ages: Floats,
        most: int,
        by_shape: bool,
        unobserved: bool,
        run: Run,
    ) -> None:
        self.coder, self._ages, self._run = Coder(lexicon, scheme), ages, run
        self._single: dict[tuple[object, object], float] = {}
        self._likelihoods: dict[tuple[object, object], Floats] = {}
        self.costs = self._single_costs(self.coder)
        apart = ((),) * len(ages)
        self.unrelated = self.costs.total(apart) + search.search_for(
            len(ages), most, by_shape
        ).topology(apart)
        self.saved_by_unobserved = self._add_unobserved() if unobserved else 0.0
        n = len(self.costs.single)
        self.search = search.search_for(n, most, by_shape)
        if most > 1:
            self._add_second_parents()
        self.parents = self._best(self.costs)
        self.rivals: dict[Parents, float] = {}
        self.arcs = self._weigh_arcs()
        # A search that is not exact can come upon a better graph while it weighs the arcs.
        for _ in range(3):
            if min(self.rivals.values(), default=0) > -1e-6:
                break
            self.parents = min(self.rivals, key=self.rivals.__getitem__)
            self.arcs = self._weigh_arcs()

    def _best(self, costs: Costs) -> Parents:
        found = self.search.best(costs)
        assert found is not None
        return found

    def topology(self, parents: Parents) -> float:
        return self.search.topology(parents) + _median_bits(self.coder.lexicon)

    def total(self, parents: Parents) -> float:
        return float(self.costs.total(parents) + self.topology(parents))

    def fits(self, coder: Coder | None = None) -> list[Fit]:
        fit = (coder or self.coder).fit
        return self._run.map(
            "Measuring the parts", lambda own: fit(*own), list(enumerate(self.parents))
        )

    def _single_costs(self, coder: Coder) -> Costs:
        """An unobserved language is no root, and as old as the oldest of those below it."""
        lexicon = coder.lexicon
        keys: list[object] = [*range(len(lexicon.languages)), *lexicon.medians]
        ages = np.vstack(
            [self._ages, *(self._ages[list(t[1:]), :1].max() * np.ones(2) for t in lexicon.medians)]
        )

        def row(child: int) -> list[float]:
            for parent, key in enumerate((keys[child], other) for other in keys):
                self._run.stop_if_cancelled()
                is_root = parent == child
                allowed = (
                    child < len(lexicon.languages) if is_root else ages[parent, 1] >= ages[child, 0]
                )
                if allowed and key not in self._single:
                    found = coder.fit(child, [parent] * (not is_root))
                    self._single[key], self._likelihoods[key] = found.bits, found.likelihoods
            return [self._single.get((keys[child], other), math.inf) for other in keys]

        self._keys = keys
        return Costs(
            np.array(self._run.map("Coding each language by each other", row, range(len(keys)))), {}
        )

    def _forest_bits(self, coder: Coder, costs: Costs) -> tuple[float, Parents]:
        forest, n = search.best_forest(costs), len(costs.single)
        assert forest is not None
        return costs.total(forest) + (n - 1) * math.log2(n + 1) + _median_bits(
            coder.lexicon
        ), forest

    def _add_unobserved(self) -> float:
        """Try the median of every three neighbours in the best forest. Returns the bits saved."""
        lexicon, scheme = self.coder.lexicon, self.coder.scheme
        before, forest = self._forest_bits(self.coder, self.costs)
        n, single = len(forest), self.costs.single
        below = [[c for c in range(n) if forest[c] == (p,)] for p in range(n)]
        triples = [(forest[y][0], y, z) for y in range(n) if forest[y] for z in below[y]]
        triples += [(x, y, z) for x in range(n) for y, z in combinations(below[x][:8], 2)]
        if not triples:
            return 0.0
        trial = Coder(lexicon.with_medians(triples), scheme)

        def gain(place: int) -> float:
            (x, y, z), new = triples[place], n + place
            star = sum(trial.fit(c, [p]).bits for p, c in ((x, new), (new, y), (new, z)))
            return float(single[y, x] + single[z, forest[z][0]] - star - 4 * math.log2(n + 1))

        gains, used, kept = (
            self._run.map("Trying unobserved ancestors", gain, range(len(triples))),
            set[int](),
            [],
        )
        for place in np.argsort(gains)[::-1].tolist():
            if gains[place] > 0 and used.isdisjoint(triples[place][1:]):
                used.update(triples[place][1:])
                kept.append(triples[place])
        while kept:
            coder = Coder(lexicon.with_medians(kept), scheme)
            after, forest = self._forest_bits(coder, costs := self._single_costs(coder))
            forks = [t for node, t in enumerate(kept, n) if forest.count((node,)) > 1]
            if forks == kept and after < before:
                self.coder, self.costs = coder, costs
                return float(before - after)
            kept = forks if forks != kept else []
        self._single_costs(self.coder)
        return 0.0

    def _promising(self, child: int, forest: Parents) -> list[tuple[int, ...]]:
        """The second parents that best explain the words which the first does not."""
        if not forest[child]:
            return []
        (first,), key, gains = forest[child], self._keys[child], {}
        has = self._likelihoods[key, self._keys[first]].max(axis=1)
        for other in np.flatnonzero(self.costs.single[child] < math.inf).tolist():
            if other != first and child not in search.ancestors(forest, (other,)):
                offers = self._likelihoods[key, self._keys[other]][has > 0, 0]
                gains[other] = np.log(0.8 + 0.2 * offers / has[has > 0]).sum()
        best = sorted(gains, key=lambda other: -gains[other])[:_SECOND_PARENTS_TRIED]
        return [tuple(sorted((first, other))) for other in best]

    def _add_second_parents(self) -> None:
        single, forest = self.costs.single, self._forest_bits(self.coder, self.costs)[1]

        def row(child: int) -> dict[tuple[int, int, int], float]:
            allowed = [p for p in np.flatnonzero(single[child] < math.inf).tolist() if p != child]
            pairs: Sequence[tuple[int, ...]] = (
                list(combinations(allowed, 2))
                if self.search.is_exact
                else self._promising(child, forest)
            )
            found = {}
            for p, q in pairs:
                self._run.stop_if_cancelled()
                found[child, p, q] = self.coder.fit(child, (p, q)).bits
            return found

        for found in self._run.map("Trying two parents", row, range(len(single))):
            self.costs.double.update(found)

    def _weigh_arcs(self) -> list[Arc]:
        least, self.rivals = self.total(self.parents), {}

        def longer(costs: Costs) -> float:
            self._run.stop_if_cancelled()
            if (rival := self.search.best(costs)) is None:
                return math.inf
            self.rivals[rival] = self.total(rival) - least
            return max(self.rivals[rival], 0.0)

        def weighed(arc: tuple[int, int]) -> Arc:
            return Arc(
                *arc, longer(self.costs.unlinked(*arc)), longer(self.costs.forced(*arc[::-1]))
            )

        arcs = [(parent, child) for child, own in enumerate(self.parents) for parent in own]
        found = self._run.map("Weighing the arcs", weighed, arcs)
        self.rivals = dict(
            sorted(self.rivals.items(), key=lambda rival: (round(rival[1], 6), rival[0]))
        )
        return found


def _median_bits(lexicon: Lexicon) -> float:
    """To say that there is another unobserved language, and whose letters it uses."""
    return len(lexicon.medians) * (1 + 3 * math.log2(len(lexicon.languages)))
