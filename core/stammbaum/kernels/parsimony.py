"""Searching for trees by parsimony or compatibility.

A tree is `near[node]`, the three neighbours of each node. Leaves come first and have one. Slot 0
leads towards leaf 0, which stands for the root if any character has a direction. *View* `3v + i`
is the part of the tree at `v` as seen from `near[v, i]`, and has a row of Fitch sets and a row
of Sankoff messages: the cost of that part for each state of the node that sees it.
"""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.kernels.fitch import NONE, Words, grafted, join, ones
from stammbaum.model.arrays import Floats, Ints

TIE = 1e-7
# As literals, these would have `scan` compiled a second time.
ROOT, ADDING = cast(int, np.int64(0)), cast(bool, np.False_)


class Scoring(NamedTuple):
    leaves: int
    starts: Ints
    #: By block: the cost of a change, and of being incompatible; and the characters that count.
    per_change: Floats
    per_conflict: Floats
    active: Words
    #: Characters with a direction: `moves[c, parent, child]`, and rows of the two costs and the
    #: least number of changes.
    moves: Floats
    directed: Floats


class Space(NamedTuple):
    rows: Words
    messages: Floats
    #: By character: its changes, and the most that it may have while compatible.
    steps: Ints
    allowed: Ints
    #: By block: scratch, the characters at their allowance, and those one change beyond it.
    masks: Words
    order: Ints
    stack: Ints
    targets: Ints
    costs: Floats


@inner_kernel
def _pass_on(scoring: Scoring, messages: Floats, a: int, b: int, into: int, up: bool) -> None:
    moves = scoring.moves
    for c in range(moves.shape[0]):
        for theirs in range(moves.shape[1]):
            least = np.inf
            for own in range(moves.shape[1]):
                move = moves[c, theirs, own] if up else moves[c, own, theirs]
                least = min(least, messages[a, c, own] + messages[b, c, own] + move)
            messages[into, c, theirs] = least


@inner_kernel
def _directed_cost(scoring: Scoring, messages: Floats, a: int, b: int, graft: int) -> float:
    total = 0.0
    for c in range(scoring.moves.shape[0]):
        least = np.inf
        for state in range(scoring.moves.shape[1]):
            least = min(
                least, messages[a, c, state] + messages[b, c, state] + messages[graft, c, state]
            )
        total += scoring.directed[c, 0] * least + scoring.directed[c, 1] * (
            least > scoring.directed[c, 2]
        )
    return total


@inner_kernel
def _view(near: Ints, node: int, seen_from: int) -> int:
    return 3 * node + (near[node, 1] == seen_from) + 2 * (near[node, 2] == seen_from)


@inner_kernel
def orient(near: Ints, leaves: int, order: Ints) -> int:
    """Turn slot 0 towards leaf 0, and list the inner nodes from there. Returns how many."""
    order[0], count, done = near[0, 0], 1, 0
    if order[0] < leaves:
        return 0
    slot = _view(near, order[0], 0) % 3
    near[order[0], slot], near[order[0], 0] = near[order[0], 0], 0
    while done < count:
        node = order[done]
        done += 1
        for side in range(1, 3):
            child = near[node, side]
            if child >= leaves:
                slot = _view(near, child, node) % 3
                near[child, slot], near[child, 0] = near[child, 0], node
                order[count] = child
                count += 1
    return count


@inner_kernel
def refresh(scoring: Scoring, space: Space, near: Ints) -> tuple[float, float]:
    """Compute every view. Returns the cost without the directed characters, and theirs."""
    rows, messages, steps, changed = space.rows, space.messages, space.steps, space.masks[0]
    count, spare = orient(near, scoring.leaves, space.order), 3 * len(near)
    steps[:] = 0
    for place in range(count - 1, -2, -1):
        node = space.order[max(place, 0)]
        if place >= 0:
            join(rows, scoring.starts, 3 * near[node, 1], 3 * near[node, 2], 3 * node, changed)
            _pass_on(scoring, messages, 3 * near[node, 1], 3 * near[node, 2], 3 * node, True)
        else:
            join(rows, scoring.starts, 0, 3 * near[0, 0], spare, changed)
        for block in range(len(changed)):
            rest = changed[block] & scoring.active[block]
            while rest:
                lowest = rest & (~rest + np.uint64(1))
                steps[64 * block + ones(lowest - np.uint64(1))] += 1
                rest ^= lowest
    for place in range(count):
        node = space.order[place]
        above = _view(near, near[node, 0], node)
        for side in range(1, 3):
            join(rows, scoring.starts, above, 3 * near[node, 3 - side], 3 * node + side, changed)
            _pass_on(scoring, messages, above, 3 * near[node, 3 - side], 3 * node + side, False)
    cost = 0.0
    for block in range(len(changed)):
        level, beyond, length, conflicts = NONE, NONE, 0, 0
        for bit in range(64):
            excess = steps[64 * block + bit] - space.allowed[64 * block + bit]
            level |= np.uint64(excess == 0) << np.uint64(bit)
            beyond |= np.uint64(excess == 1) << np.uint64(bit)
            length += steps[64 * block + bit]
            conflicts += excess > 0
        space.masks[1, block], space.masks[2, block] = level, beyond
        cost += scoring.per_change[block] * length + scoring.per_conflict[block] * conflicts
    # Leaf 0's message is all zeros if there are directed characters.
    return cost, _directed_cost(scoring, messages, 0, 0, 3 * near[0, 0])


@inner_kernel
def _graft_cost(scoring: Scoring, space: Space, a: int, b: int, graft: int, cap: float) -> float:
    cost = _directed_cost(scoring, space.messages, a, b, graft)
    for block in range(len(scoring.active)):
        more = grafted(space.rows, scoring.starts, block, a, b, graft) & scoring.active[block]
        cost += scoring.per_change[block] * ones(more)
        cost += scoring.per_conflict[block] * ones(more & space.masks[3, block])
        if cost > cap:
            break
    return cost


@inner_kernel
def scan(
    scoring: Scoring,
    space: Space,
    near: Ints,
    graft: int,
    a: int,
    b: int,
    radius: int,
    moving: bool,
) -> int:
    """List in `space` the branches near that of views `a` and `b`, and the cost of a graft on each.

    That branch itself comes first. If the graft is `moving` from it, dearer costs are not exact.
    """
    stack, masks = space.stack, space.masks
    for block in range(len(scoring.active)):
        now = grafted(space.rows, scoring.starts, block, a, b, graft) if moving else NONE
        masks[3, block] = (masks[1, block] & ~now) | (masks[2, block] & now)
    space.targets[0], space.costs[0] = b, _graft_cost(scoring, space, a, b, graft, np.inf)
    cap, count = space.costs[0] + TIE if moving else np.inf, 1
    for turn in range(2):
        # Each entry: the view beyond a branch, the two views that meet before it, and its depth.
        stack[0, 0], stack[0, 1], stack[0, 3], height = (a, b)[turn], (b, a)[turn], 0, 1
        while height:
            height -= 1
            far, behind, depth = stack[height, 0], stack[height, 1], stack[height, 3]
            if depth:
                beside, here = stack[height, 2], 3 * len(near) + depth
                join(space.rows, scoring.starts, behind, beside, here, masks[0])
                _pass_on(scoring, space.messages, behind, beside, here, far % 3 != 0 or far == 0)
                behind, space.targets[count] = here, far
                space.costs[count] = _graft_cost(scoring, space, here, far, graft, cap)
                count += 1
            node = far // 3
            if node >= scoring.leaves and depth < radius:
                first = _view(near, near[node, (far + 1) % 3], node)
                second = _view(near, near[node, (far + 2) % 3], node)
                for side in range(2):
                    stack[height, 0], stack[height, 2] = (
                        (first, second)[side],
                        (second, first)[side],
                    )
                    stack[height, 1], stack[height, 3] = behind, depth + 1
                    height += 1
    return count


@inner_kernel
def _relink(near: Ints, node: int, old: int, new: int) -> None:
    near[node, _view(near, node, old) % 3] = new


@inner_kernel
def attach(near: Ints, graft: int, joint: int, target: int) -> None:
    """Put the free node `joint`, with the node `graft` on it, on the branch of a view."""
    one, other = target // 3, near[target // 3, target % 3]
    _relink(near, one, other, joint)
    _relink(near, other, one, joint)
    near[joint, 0], near[joint, 1], near[joint, 2] = other, one, graft
    if near[graft, 0] < 0:
        near[graft, 0] = joint


@inner_kernel
def move(near: Ints, graft: int, target: int) -> None:
    joint = near[graft // 3, graft % 3]
    own = _view(near, joint, graft // 3)
    a, b = near[joint, (own + 1) % 3], near[joint, (own + 2) % 3]
    _relink(near, a, joint, b)
    _relink(near, b, joint, a)
    attach(near, graft // 3, joint, target)


@inner_kernel
def scan_moves(scoring: Scoring, space: Space, near: Ints, graft: int, radius: int) -> int:
    joint = near[graft // 3, graft % 3]
    # Moving the part that holds the root would turn other branches round.
    if joint < scoring.leaves or (len(scoring.directed) and (graft % 3 or not graft)):
        return 0
    own = _view(near, joint, graft // 3)
    a, b = (
        _view(near, near[joint, (own + 1) % 3], joint),
        _view(near, near[joint, (own + 2) % 3], joint),
    )
    return scan(scoring, space, near, graft, a, b, radius, True)


@kernel
def add_leaves(
    scoring: Scoring, space: Space, near: Ints, leaves: Ints, first: int, last: int
) -> None:
    """Add `leaves[first:last]` to the tree of those before them, each where it costs least."""
    for place in range(first, last):
        refresh(scoring, space, near)
        count = scan(
            scoring,
            space,
            near,
            3 * leaves[place],
            ROOT,
            3 * near[0, 0],
            len(near),
            ADDING,
        )
        best = space.targets[np.argmin(space.costs[:count])]
        attach(near, leaves[place], scoring.leaves + place - 2, best)


@kernel
def climb(
    scoring: Scoring, space: Space, near: Ints, radius: int, state: Ints, budget: int
) -> float:
    """Regraft while that helps, and return the cost.

    `state` is the next view to try and how many have failed. It ends when all have.
    """
    cost = refresh(scoring, space, near)
    while state[1] < 3 * len(near) and budget > 0:
        count = scan_moves(scoring, space, near, state[0], radius)
        budget -= count
        best = np.argmin(space.costs[: max(count, 1)])
        state[1] += 1
        if space.costs[best] < space.costs[0] - TIE:
            move(near, state[0], space.targets[best])
            cost, state[1] = refresh(scoring, space, near), 0
            budget -= len(near)
        state[0] = (state[0] + 1) % (3 * len(near))
    return cost[0] + cost[1]


@kernel
def level_moves(scoring: Scoring, space: Space, near: Ints, radius: int, found: Ints) -> int:
    """Fill `found` with regrafts that cost nothing, and return how many."""
    refresh(scoring, space, near)
    total = 0
    for graft in range(3 * len(near)):
        for place in range(1, scan_moves(scoring, space, near, graft, radius)):
            if space.costs[place] <= space.costs[0] + TIE and total < len(found):
                found[total, 0], found[total, 1] = graft, space.targets[place]
                total += 1
    return total


@kernel
def split_keys(near: Ints, keys: Ints, order: Ints) -> Ints:
    """A number for each inner branch that depends only on the leaves beyond it."""
    count, below = orient(near, len(keys), order), np.zeros(len(near), np.int64)
    for leaf in range(len(keys)):
        below[leaf] = keys[leaf]
    for place in range(count - 1, -1, -1):
        below[order[place]] = below[near[order[place], 1]] ^ below[near[order[place], 2]]
    return below[len(keys) :]


class Bounding(NamedTuple):
    """A branch-and-bound search in progress. Level `d` has the first `d` of `leaves` in place."""

    leaves: Ints
    #: By level: what the changes still to come cost at least, and what each character is allowed.
    to_come: Floats
    allowed: Ints
    trees: Ints
    targets: Ints
    bounds: Floats
    #: By level, the places left to try, or -1 before they are listed.
    left: Ints
    best: Ints


@kernel
def bound(
    scoring: Scoring,
    space: Space,
    search: Bounding,
    level: int,
    least: float,
    found: int,
    budget: int,
) -> tuple[int, float, int]:
    """Go on for `budget` trees. Returns the next `level`, which is 1 at the end, and the others."""
    trees, left = search.trees, search.left
    while level > 1 and budget > 0:
        near, leaf = trees[level], search.leaves[level]
        if left[level] < 0:
            budget -= 1
            for character in range(len(space.allowed)):
                space.allowed[character] = search.allowed[level + 1, character]
            base = refresh(scoring, space, near)[0] + search.to_come[level + 1]
            left[level] = scan(
                scoring,
                space,
                near,
                3 * leaf,
                ROOT,
                3 * near[0, 0],
                len(near),
                ADDING,
            )
            for place in range(left[level]):
                search.targets[level, place] = space.targets[place]
                search.bounds[level, place] = base + space.costs[place]
        left[level] -= 1
        if left[level] < 0:
            level -= 1
            continue
        cost = search.bounds[level, left[level]]
        if cost > least + (TIE if found < len(search.best) else -TIE):
            continue
        complete = level + 1 == scoring.leaves
        if complete and cost < least - TIE:
            least, found = cost, 0
        child = search.best[found] if complete else trees[level + 1]
        for node in range(len(near)):
            for slot in range(3):
                child[node, slot] = near[node, slot]
        attach(child, leaf, scoring.leaves + level - 2, search.targets[level, left[level]])
        found += complete
        level += not complete
    return level, least, found
