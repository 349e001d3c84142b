"""Pairwise alignment.

`table[x, y]` scores two symbols, and its last row and column score a gap. Each function leaves its
matrix in `space`, from which `trace` reads the alignment.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from stammbaum.kernels.compiled import inner_kernel, kernel
from stammbaum.model.arrays import Floats, Ints

GLOBAL, OVERLAP, LOCAL = 0, 1, 2
_STOP, _MATCH, _SKIP_A, _SKIP_B = 0, 1, 2, 3
#: Scores, the step into each cell, and rows of aligned places with -1 for a gap.
Space = tuple[Floats, Ints, Ints]


@kernel
def workspace(starts: Ints) -> Space:
    size = 1
    for unit in range(len(starts) - 1):
        size = max(size, starts[unit + 1] - starts[unit] + 1)
    return (
        np.zeros((size, size)),
        np.zeros((size, size), np.int64),
        np.zeros((2 * size + 1, 2), np.int64),
    )


@inner_kernel
def align(strings: Any, a: int, b: int, table: Floats, mode: int, sca: bool, space: Space) -> float:
    """With `sca`, as in List (2012): like positions earn a bonus, and weights scale the gaps.

    Otherwise the weights say how informative each sound is, and scale matches too.
    """
    starts, symbols, positions, weights = strings
    score, step, columns = space
    first_a, first_b, gap = starts[a], starts[b], len(table) - 1
    size_a, size_b = starts[a + 1] - first_a, starts[b + 1] - first_b
    extension = 0.5 if sca else 0.7
    score[0, 0], step[0, 0] = 0.0, _STOP
    for j in range(size_b):
        cost = table[gap, symbols[first_b + j]] * weights[first_b + j]
        score[0, j + 1] = (
            score[0, j] + cost * (extension if sca or j else 1.0) if mode == GLOBAL else 0.0
        )
        step[0, j + 1] = _STOP if mode == LOCAL else _SKIP_B
    top, end_a, end_b = 0.0, 0, 0
    for i in range(size_a):
        x, position, weight = symbols[first_a + i], positions[first_a + i], weights[first_a + i]
        skip_a = table[x, gap] * weight
        score[i + 1, 0] = (
            score[i, 0] + skip_a * (extension if sca or i else 1.0) if mode == GLOBAL else 0.0
        )
        step[i + 1, 0] = _STOP if mode == LOCAL else _SKIP_A
        for j in range(size_b):
            y = symbols[first_b + j]
            match = table[x, y]
            if sca:
                apart = abs(position - positions[first_b + j])
                match *= 1.3 if apart == 0 else 1.15 if apart <= 2 else 1.0
            else:
                match *= (weight + weights[first_b + j]) / 2
            down = skip_a * (extension if step[i, j + 1] == _SKIP_A else 1.0)
            right = (
                table[gap, y]
                * weights[first_b + j]
                * (extension if step[i + 1, j] == _SKIP_B else 1.0)
            )
            if mode == OVERLAP:
                down = 0.0 if j == size_b - 1 else down
                right = 0.0 if i == size_a - 1 else right
            match, down, right = (
                match + score[i, j],
                down + score[i, j + 1],
                right + score[i + 1, j],
            )
            best = max(match, down, right)
            # Arithmetic, because the processor cannot predict a branch here.
            way = _MATCH + (match < best) * (1 + (down < best))
            if mode == LOCAL:
                best, way = max(best, 0.0), way * (best > 0)
                if best > top:
                    top, end_a, end_b = best, i + 1, j + 1
            score[i + 1, j + 1], step[i + 1, j + 1] = best, way
    if mode != LOCAL:
        top, end_a, end_b = score[size_a, size_b], size_a, size_b
    columns[-1, 0], columns[-1, 1] = end_a, end_b
    return top


@inner_kernel
def trace(first_a: int, first_b: int, space: Space) -> int:
    """Write the last alignment's columns, from its end backwards, and return how many."""
    _, step, columns = space
    i, j, count = columns[-1, 0], columns[-1, 1], 0
    while step[i, j] != _STOP:
        way = step[i, j]
        i, j = i - (way != _SKIP_B), j - (way != _SKIP_A)
        columns[count, 0] = -1 if way == _SKIP_B else first_a + i
        columns[count, 1] = -1 if way == _SKIP_A else first_b + j
        count += 1
    return count


@inner_kernel
def tally(symbols: Ints, space: Space, count: int, weight: float, counts: Floats) -> None:
    """Add the traced columns to a table of counts, whose last row and column are gaps."""
    columns, gap = space[2], len(counts) - 1
    for k in range(count):
        a, b = columns[k, 0], columns[k, 1]
        counts[symbols[a] if a >= 0 else gap, symbols[b] if b >= 0 else gap] += weight


@kernel
def score_pairs(
    strings: Any, left: Ints, right: Ints, table: Floats, mode: int, sca: bool
) -> Floats:
    space, scores = workspace(strings[0]), np.empty(len(left))
    for k in range(len(left)):
        scores[k] = align(strings, left[k], right[k], table, mode, sca, space)
    return scores


@kernel
def count_pairs(strings: Any, left: Ints, right: Ints, weights: Floats, table: Floats) -> Floats:
    """How often each two symbols are aligned, with each pair counting by its weight."""
    space, counts = workspace(strings[0]), np.zeros((len(table), len(table)))
    for k in range(len(left)):
        align(strings, left[k], right[k], table, GLOBAL, False, space)
        tally(
            strings[1],
            space,
            trace(strings[0][left[k]], strings[0][right[k]], space),
            weights[k],
            counts,
        )
    return counts


@kernel
def language_pair(layout: Any, number: int) -> Ints:
    """Rows of (unit, unit, place of the pair) for one pair of languages, concept by concept.

    Pairs of languages are numbered row by row through the lower triangle and its diagonal.
    """
    cells, offsets = layout
    one = int((np.sqrt(8.0 * number + 1) - 1) / 2)
    other, most = number - one * (one + 1) // 2, 0
    for c in range(len(cells)):
        most += (cells[c, one + 1] - cells[c, one]) * (cells[c, other + 1] - cells[c, other])
    found, count = np.empty((most, 3), np.int64), 0
    for c in range(len(cells)):
        for a in range(cells[c, one], cells[c, one + 1]):
            for b in range(cells[c, other], min(a, cells[c, other + 1])):
                i = a - cells[c, 0]
                found[count, 0], found[count, 1] = a, b
                found[count, 2] = offsets[c] + i * (i - 1) // 2 + b - cells[c, 0]
                count += 1
    return found[:count]


@kernel
def next_random(state: int) -> int:
    """A small generator (Park & Miller), so that each task can have its own stream."""
    return state * 48271 % 2147483647


@kernel
def _summarise(strings: Any, profile: Ints, symbols: int) -> tuple[Floats, Floats]:
    """For each column, the share of each symbol, and the mean cost of skipping it."""
    shares, weights = np.zeros((profile.shape[1], symbols)), np.zeros(profile.shape[1])
    for row in range(len(profile)):
        for column in range(profile.shape[1]):
            if profile[row, column] >= 0:
                shares[column, strings[1][profile[row, column]]] += 1 / len(profile)
                weights[column] += strings[3][profile[row, column]] / len(profile)
    return shares, weights


@kernel
def align_profiles(strings: Any, first: Ints, second: Ints, table: Floats) -> Ints:
    """Stack two alignments, whose cells are places in `strings` or -1, by adding gap columns."""
    shares_a, weights_a = _summarise(strings, first, len(table))
    shares_b, weights_b = _summarise(strings, second, len(table))
    # Each column acts as a symbol of its own, so that the pairwise routine can do the work.
    size_a, size = len(weights_a), len(weights_a) + len(weights_b)
    scores, weights, starts = np.zeros((size + 1, size + 1)), np.empty(size), np.zeros(3, np.int64)
    starts[1], starts[2] = size_a, size
    for i in range(size):
        scores[i, size] = scores[size, i] = table[0, -1]
        weights[i] = weights_a[i] if i < size_a else weights_b[i - size_a]
    for i in range(size_a):
        for x in range(len(table)):
            for j in range(size_a, size if shares_a[i, x] else 0):
                for y in range(len(table)):
                    scores[i, j] += shares_a[i, x] * shares_b[j - size_a, y] * table[x, y]
    space = workspace(starts)
    align(
        (starts, np.arange(size), np.zeros(size, np.int64), weights),
        0,
        1,
        scores,
        GLOBAL,
        True,
        space,
    )
    count = trace(0, 0, space)
    joined = np.full((len(first) + len(second), count), -1)
    for column in range(count):
        i, j = space[2][count - 1 - column, 0], space[2][count - 1 - column, 1]
        for row in range(len(first) * (i >= 0)):
            joined[row, column] = first[row, i]
        for row in range(len(second) * (j >= 0)):
            joined[len(first) + row, column] = second[row, j]
    return joined
