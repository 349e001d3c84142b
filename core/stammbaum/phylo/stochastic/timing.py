"""The priors of an analysis, and first ages that obey them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stammbaum.kernels import moves, priors
from stammbaum.kernels.priors import EXPONENTIAL, FIXED, NORMAL, SHARE, Priors
from stammbaum.kernels.shapes import LEFT, PARENT, Guide, State, has_groups
from stammbaum.kernels.transitions import GROWTH, RATE, SAMPLING, SPREAD, TURNOVER
from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.stochastic import states
from stammbaum.phylo.stochastic.likelihood import first_parameters
from stammbaum.phylo.stochastic.patterns import PARAMETERS, Patterns

TREE_PRIORS = {
    "yule": priors.YULE,
    "coalescent": priors.COALESCENT,
    "uniform": priors.FLAT,
    "fbd": priors.FOSSILS,
}
_LAWS = {"": FIXED, "uniform": priors.UNIFORM, "normal": NORMAL, "lognormal": priors.LOGNORMAL}
#: By place in `theta`.
LAWS = (
    (SHARE, 0, 0),
    (EXPONENTIAL, 1, 0),
    (SHARE, 0, 0),
    (EXPONENTIAL, 1, 0),
    (NORMAL, math.log(0.05), 2),
    (EXPONENTIAL, 0.3, 0),
    (NORMAL, 0, 2),
    (SHARE, 0, 0),
    (SHARE, 0, 0),
)


class Group(NamedTuple):
    """A required clade; or the age, in millennia, of a language or of several ones' ancestor."""

    languages: tuple[str, ...]
    law: str = ""
    values: tuple[float, ...] = ()
    #: A typical age. A language with no law has just this one.
    middle: float = 0.0

    @property
    def is_loose(self) -> bool:
        """Other languages may descend from a calibrated ancestor too."""
        return bool(self.law) and len(self.languages) > 1

    @property
    def bounds(self) -> tuple[float, float]:
        if self.law == "uniform":
            return self.values[0], self.values[1]
        if not self.law and len(self.languages) == 1:
            return self.middle, self.middle
        return sum(self.values[2:]), math.inf


class Timing(NamedTuple):
    clock: str = "none"
    tree_prior: str = "yule"
    groups: Sequence[Group] = ()
    #: Languages that must be ancestors, and whether other ancient ones may.
    ancestral: Sequence[str] = ()
    may_be_ancestors: bool = True
    living: float = 1.0

    @property
    def dated(self) -> bool:
        return self.clock != "none"


def priors_of(patterns: Patterns, timing: Timing) -> Priors:
    fossils, names = timing.dated and timing.tree_prior == "fbd", patterns.languages
    free = [*first_parameters(patterns)[1], RATE, *[SPREAD] * (timing.clock == "relaxed")]
    free += [GROWTH] * (timing.dated and timing.tree_prior != "uniform") + [
        TURNOVER,
        SAMPLING,
    ] * fossils
    laws = np.array(LAWS, float)
    laws[
        [n not in free or name in patterns.model.fixed for n, (name, _) in enumerate(PARAMETERS)]
    ] = FIXED
    ancient = {g.languages[0] for g in timing.groups if len(g.languages) == 1 and g.middle}
    return Priors(
        TREE_PRIORS[timing.tree_prior] if timing.dated else priors.UNDATED,
        timing.clock == "relaxed",
        float(timing.living),
        laws,
        np.array([(_LAWS[g.law], *g.values, 0, 0, 0)[:4] for g in timing.groups], float).reshape(
            -1, 4
        ),
        np.array(
            [
                fossils and n in ancient and (timing.may_be_ancestors or n in timing.ancestral)
                for n in names
            ]
        ),
        np.array([name in timing.ancestral for name in names]),
        np.arange(2 * len(names) - 1),
    )


def dated_start(
    tree: Tree, theta: np.ndarray, patterns: Patterns, timing: Timing, guide: Guide
) -> State:
    """From an unrooted tree with lengths, which has the groups as splits."""
    tree, bits = arrange.midpoint(tree), Bits(patterns.languages)
    clades = set(bits.clades(tree))
    if lacking := [
        g.languages for g in timing.groups if not g.is_loose and bits.of(g.languages) not in clades
    ]:
        tree = arrange.root_on(tree, max(lacking, key=len))
    state, _ = states.from_tree(tree, patterns.languages, theta, rooted=True)
    has_groups(state.link, guide)
    (length, age, _), link, size = state.real, state.link, len(state.real[0])
    order = guide.order[: size - 1].tolist()
    low, high, wanted = np.zeros(size), np.full(size, np.inf), np.zeros(size)
    high[: size // 2] = 0.0
    for group, node in zip(timing.groups, guide.found.tolist(), strict=True):
        high[node] = np.inf if node < size // 2 else high[node]
        low[node], high[node] = max(low[node], group.bounds[0]), min(high[node], group.bounds[1])
        wanted[node] = group.middle or wanted[node]
    pinned = {
        int(link[PARENT, leaf]): leaf for leaf in map(patterns.languages.index, timing.ancestral)
    }
    depth, base, levels = np.zeros(size), wanted.copy(), np.zeros(size)
    for node in reversed(order):
        if (children := link[LEFT:, node])[0] >= 0:
            depth[node], base[node] = (depth + length)[children].mean(), base[children].mean()
            low[node], levels[node] = max(low[node], *low[children]), levels[children].max() + 1
            high[node] = min(high[node], high[pinned[node]]) if node in pinned else high[node]
    known = (wanted > base) & (depth > 0)
    if "rate" not in patterns.model.fixed:
        spans = (
            depth[known] / (wanted - base)[known]
            if known.any()
            else depth.max() / (2 * wanted.max() or 1)
        )
        state.theta[RATE] = np.clip(math.log(np.median(spans)), -10, 10)
    wanted = np.where(wanted > 0, wanted, base + depth / math.exp(state.theta[RATE]))
    age[-1] = np.inf
    for node in order:
        above = link[PARENT, node]
        top = min(high[node], age[above])
        if low[node] > top or (low[node] == age[above] and pinned.get(above) != node):
            below = _leaves(state, node, patterns)
            raise StammbaumError(
                f"The dates contradict each other: {listing(below)} would be older than an "
                "ancestor."
            )
        room = (top if top < np.inf else 2 * max(low[node], wanted[node])) - low[node]
        guess = wanted[pinned.get(node, node)]
        age[node] = min(
            max(guess, low[node] + room * levels[node] / (levels[node] + 1) / 2),
            low[node] + 0.98 * room,
        )
        age[node] = age[above] if pinned.get(above) == node else age[node]
    age[-1] = 1.2 * age[order[0]] if timing.tree_prior == "fbd" else np.inf
    blank = states.copied(state)
    blank.real[:] = 0
    moves.follow_clock(blank, state, False)
    return state


def _leaves(state: State, node: int, patterns: Patterns) -> list[str]:
    found = [node]
    for below in found:
        found += [child for child in state.link[LEFT:, below].tolist() if child >= 0]
    return [name for leaf, name in enumerate(patterns.languages) if leaf in found]
