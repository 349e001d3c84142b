"""The consistent estimators of Warnow, Evans, Ringe & Nakhleh (2006), which assume no borrowing."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from math import comb

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Bools, Floats, Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import distances
from stammbaum.phylo.arrange import regraft, reroot
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import compatible, from_groups
from stammbaum.phylo.packing import observations

# Languages are near if no further apart than this times the longest step needed to connect all.
_NEAR = 1.5


def from_bipartitions(matrix: CharacterMatrix, recurring: str) -> Tree:
    """A character that divides all languages between two states is a split of the true tree."""
    bits, holders = Bits(sorted(matrix.languages)), [0] * len(matrix.state_names)
    for language, state in zip(matrix.language.tolist(), matrix.state.tolist(), strict=True):
        holders[state] |= bits.bit[matrix.languages[language]]
    sizes = np.bincount(matrix.state_character, minlength=len(matrix.characters))
    weight: dict[int, float] = defaultdict(float)
    for place in np.flatnonzero(sizes == 2):
        first = int(np.searchsorted(matrix.state_character, place))
        clean = holders[first] ^ holders[first + 1] == bits.everyone
        if (
            clean
            and recurring not in matrix.state_names[first : first + 2]
            and bits.is_group(holders[first])
        ):
            weight[bits.split(holders[first])] += matrix.characters[place].weight
    ranked = sorted(filter(weight.get, weight), key=lambda mask: (-weight[mask], mask))
    if not ranked:
        raise StammbaumError(
            "No character divides all the languages between two states, so no group is proven."
        )
    return from_groups(bits, dict.fromkeys(compatible(ranked, len(ranked)), np.nan), {}, False)


def from_quartets(matrix: CharacterMatrix, recurring: str, nearby: bool, run: Run) -> Tree:
    """a = b ≠ c = d proves ab|cd. The tree agrees with as many quartets' majorities as it can."""
    from stammbaum.kernels.quartets import vote

    matrix = matrix.of_languages(np.argsort(matrix.languages))
    size = len(matrix.languages)
    limits.require_within(size, limits.QUARTET_LANGUAGES, "languages for quartets")
    apart = distances.corrected(distances.unshared(matrix, Run(threads=1))).values
    order, longest = _spanning(apart)
    close = apart <= (_NEAR * longest if nearby else np.inf)
    same, weights = _sharing(matrix, recurring)
    votes = np.zeros(comb(size, 4), np.int8)
    run.map("Counting quartets", lambda d: vote(same, weights, close, d, votes), range(size))
    if not votes.any():
        raise StammbaumError("No character has two states that are each in two languages.")
    # All languages hang from the root until their turn comes.
    labels = ("", "", *(matrix.languages[n] for n in order))
    parent = np.array([-1, 0, 1, 1, *[0] * (size - 2)])
    unknown = np.full(size + 2, np.nan)
    tree = Tree(parent, unknown, unknown, labels, ("",) * (size + 2), False)
    number = {name: place for place, name in enumerate(matrix.languages)}
    for placed in range(2, size):
        run.progress("Adding languages", (placed / size) ** 4)
        node = tree.labels.index(matrix.languages[order[placed]])
        tree = regraft(
            tree, node, int(_agreement(tree, node, order[:placed], number, votes, run).argmax())
        )
    node, failed = 1, 0
    while failed < len(tree.parent):
        run.progress("Moving branches")
        rest = [
            number[name]
            for name in set(tree.languages) - set(tree.languages[slice(*tree.spans[node])])
        ]
        scores = _agreement(tree, node, rest, number, votes, run)
        sister = next(n for n in tree.children()[tree.parent[node]] if n != node)
        if scores.max() > scores[sister] + 1e-7:
            tree, failed = regraft(tree, node, int(scores.argmax())), 0
        node, failed = node % (len(tree.parent) - 1) + 1, failed + 1
    return replace(reroot(tree, 1), rooted=False)


def _spanning(apart: Floats) -> tuple[list[int], float]:
    """The order in which Prim's algorithm reaches the languages, and its longest step."""
    order, reach, longest = [0], apart[0].copy(), 0.0
    while len(order) < len(apart):
        reach[order] = np.inf
        order.append(int(reach.argmin()))
        longest, reach = max(longest, reach[order[-1]]), np.minimum(reach, apart[order[-1]])
    return order, longest


def _sharing(matrix: CharacterMatrix, recurring: str) -> tuple[np.ndarray, Floats]:
    """For each two languages, a bit for each character in which they share a state."""
    weights = np.array([character.weight for character in matrix.characters])
    bit, word_weights = np.zeros(len(weights), np.int64), list[float]()
    for weight in np.unique(weights):
        own = np.flatnonzero(weights == weight)
        bit[own] = 64 * len(word_weights) + np.arange(len(own))
        word_weights += [weight] * -(-len(own) // 64)
    same = np.zeros((len(matrix.languages),) * 2 + (len(word_weights),), np.uint64)
    state, language, _ = observations(matrix)
    state, language = np.sort(state), language[np.argsort(state, kind="stable")]
    states, starts = np.unique(state, return_index=True)
    for one, holders in zip(states, np.split(language, starts[1:]), strict=True):
        if len(holders) > 1 and matrix.state_names[one] != recurring:
            word, place = divmod(int(bit[matrix.state_character[one]]), 64)
            same[holders[:, None], holders, word] |= np.uint64(1 << place)
    return same, np.array(word_weights, float)


def _agreement(
    tree: Tree, node: int, rest: list[int], number: dict[str, int], votes: np.ndarray, run: Run
) -> Floats:
    """For each branch, how many quartets agree if the group at `node` is moved onto it."""
    from stammbaum.kernels.quartets import pull

    leaves: Ints = np.array([number[name] for name in tree.languages])
    meet, under = np.zeros((2, len(leaves), len(leaves)), np.int64)
    groups = [leaves[start:stop] for start, stop in tree.spans.tolist()]
    parent = tree.parent.tolist()
    for child in range(1, len(parent)):
        block = groups[child][:, None], groups[parent[child]]
        meet[block], under[block] = parent[child], child
    towards, others = np.zeros((len(parent), 2)), np.array(sorted(rest), np.int64)
    for moving in groups[node].tolist():
        run.stop_if_cancelled()
        pull(votes, moving, others, meet, under, towards)
    scores = towards[:, 0] - np.append(0, towards[parent[1:], 1])
    for child in range(1, len(parent)):
        scores[child] += scores[parent[child]]
    before = np.append(0, np.cumsum(np.isin(leaves, others)))[tree.spans]
    usable: Bools = before[:, 1] > before[:, 0]
    # While languages still wait at the root, it is no place for a branch.
    usable[0] = parent.count(0) == 2
    return np.where(usable, scores, -np.inf)
