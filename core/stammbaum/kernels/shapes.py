"""Binary trees as the likelihood methods change them.

Leaves come first. The last node is an origin above the root. An unrooted tree has its root beside
a leaf, on the left, whose own branch has length 0.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stammbaum.kernels.compiled import inner_kernel
from stammbaum.kernels.fitch import ones
from stammbaum.model.arrays import Floats, Ints

Words = NDArray[np.uint64]
PARENT, LEFT, RIGHT = range(3)
#: `PACE` is the logarithm of a branch's own rate over the clock's.
LENGTH, AGE, PACE = range(3)


class State(NamedTuple):
    link: Ints
    real: Floats
    theta: Floats


class Guide(NamedTuple):
    """What rules out a topology, or makes it unpromising, before its likelihood is computed."""

    rooted: bool
    #: A random number for each leaf, and the sum of those below each other node.
    keys: Words
    #: The keys of the required groups, and the node at which each was last seen.
    groups: Words
    found: Ints
    #: For groups that only need a last common ancestor: by node, the members below; last, all.
    members: Ints
    #: By node: where columns may be absent and, after that, where present.
    bits: Words
    order: Ints


@inner_kernel
def copy(source: State, target: State) -> None:
    for row in range(3):
        for node in range(source.link.shape[1]):
            target.link[row, node] = source.link[row, node]
            target.real[row, node] = source.real[row, node]
    for place in range(len(source.theta)):
        target.theta[place] = source.theta[place]


@inner_kernel
def descend(link: Ints, top: int, order: Ints) -> int:
    """List the nodes from `top` down, parents first, and count them."""
    order[0], count, done = top, 1, 0
    while done < count:
        node, done = order[done], done + 1
        if link[LEFT, node] >= 0:
            order[count], order[count + 1] = link[LEFT, node], link[RIGHT, node]
            count += 2
    return count


@inner_kernel
def sibling(link: Ints, node: int) -> int:
    above = link[PARENT, node]
    return link[LEFT, above] + link[RIGHT, above] - node


@inner_kernel
def hang(link: Ints, above: int, old: int, new: int) -> None:
    link[LEFT if link[LEFT, above] == old else RIGHT, above] = new
    link[PARENT, new] = above


@inner_kernel
def walk(link: Ints, node: int, ceiling: int, steps: int, turns: int) -> int:
    """The branch that the bits of `turns` lead to in the tree without `node`, or -1."""
    gap, at, upward = link[PARENT, node], sibling(link, node), turns & 1
    came = at
    for _ in range(steps):
        turns >>= 1
        if upward:
            came = gap if link[PARENT, at] == gap else at
            if link[PARENT, came] == ceiling:
                return -1
            upward = turns & 1
            at = link[PARENT, came] if upward else sibling(link, came)
        else:
            at = link[LEFT + (turns & 1), at]
            if at < 0:
                return -1
    return at


@inner_kernel
def graft(state: State, node: int, target: int, split: float) -> float:
    """Move `node` onto the branch above `target`, and give the Jacobian of the lengths."""
    link, length = state.link, state.real[LENGTH]
    joint, other = link[PARENT, node], sibling(link, node)
    hang(link, link[PARENT, joint], joint, other)
    hang(link, link[PARENT, target], target, joint)
    hang(link, joint, other, target)
    whole = length[target]
    length[other] += length[joint]
    length[target], length[joint] = split * whole, (1 - split) * whole
    return whole / length[other]


@inner_kernel
def turn(state: State, top: int, steps: int, turns: int, split: float) -> float:
    """Move the root of a clade down by `steps` branches. Gives the Jacobian."""
    link, length = state.link, state.real[LENGTH]
    ahead = link[LEFT + (turns & 1), top]
    behind = sibling(link, ahead)
    merged = whole = length[ahead] + length[behind]
    for _ in range(steps):
        turns >>= 1
        below = link[LEFT + (turns & 1), ahead]
        hang(link, ahead, below, behind)
        length[behind], whole = whole, length[below]
        ahead, behind = below, ahead
    link[LEFT, top], link[RIGHT, top] = ahead, behind
    link[PARENT, ahead] = link[PARENT, behind] = top
    length[ahead], length[behind] = split * whole, (1 - split) * whole
    return float(whole / merged)


@inner_kernel
def has_groups(link: Ints, guide: Guide) -> bool:
    """Also brings the guide's order and keys up to date."""
    keys, count = guide.keys, descend(link, link[LEFT, -1], guide.order)
    for place in range(count - 1, -1, -1):
        node = guide.order[place]
        if link[LEFT, node] >= 0:
            keys[node] = keys[link[LEFT, node]] + keys[link[RIGHT, node]]
    for group in range(len(guide.groups)):
        key, node, tried = guide.groups[group], guide.found[group], 0
        rest, members = key if guide.rooted else keys[guide.order[0]] - key, guide.members[group]
        if members[-1] and keys[node] != key:
            for place in range(count - 1, -1, -1):
                node = guide.order[place]
                if link[LEFT, node] >= 0:
                    members[node] = members[link[LEFT, node]] + members[link[RIGHT, node]]
                if members[node] == members[-1]:
                    break
            key = keys[node]
        while keys[node] != key and keys[node] != rest:
            if tried == count:
                return False
            node, tried = tried, tried + 1
        guide.found[group] = node
    return True


@inner_kernel
def changes(link: Ints, guide: Guide) -> int:
    """The parsimony length of the presence columns. `has_groups` must come first."""
    bits, words, steps = guide.bits, guide.bits.shape[1] // 2, 0
    for place in range(link.shape[1] - 2, -1, -1):
        node = guide.order[place]
        if link[LEFT, node] >= 0:
            a, b, out = bits[link[LEFT, node]], bits[link[RIGHT, node]], bits[node]
            for word in range(words):
                high = np.uint64(words + word)
                absent, present = a[word] & b[word], a[high] & b[high]
                neither = ~(absent | present)
                out[word], out[high] = absent | neither, present | neither
                steps += ones(neither)
    return steps
