"""The length, in nats, of a language's words given those of one or two parents.

The refined code is adaptive. Where it sums over alignments, its length is the variational bound:
the adaptive code of the expected edits, less the entropy of the alignments.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.kernels.edits import LONGEST, best_path, count_all, forward
from stammbaum.model.arrays import Floats, Ints

COPY, CHANGE, INSERT, DELETE = range(4)
_START = (0.65, 0.20, 0.05, 0.10)
_ROUNDS, _LEARNING_ROUNDS = 20, 3
#: How closely learned substitutions keep to the plain model. The last is not to learn at all.
_FIRMNESS = (1.0, 4.0, 16.0, 64.0, 0.0)


@kernel
def adaptive(counts: Floats) -> float:
    """Each item is sent by the counts so far, plus one."""
    nats = math.lgamma(counts.sum() + len(counts)) - math.lgamma(len(counts))
    for count in counts:
        nats -= math.lgamma(count + 1)
    return nats


@kernel
def multistate(counts: Floats) -> float:
    """Wallace & Boulton's (1968) length, which holds only with enough items for each state."""
    total, states = counts.sum(), len(counts)
    if total < 10 * states:
        return adaptive(counts)
    nats = (states - 1) / 2 * (math.log(total / 12) + 1) - math.lgamma(states)
    for count in counts:
        nats -= (count + 0.5) * math.log((count + 0.5) / (total + states / 2))
    return nats


@kernel
def _typical(x: float) -> float:
    """exp(digamma(x)): what a Dirichlet weight of `x` is worth in the bound."""
    shift = 0.0
    while x < 3:
        shift, x = shift - 1 / x, x + 1
    return (x - 0.5 + 1 / (24 * (x - 0.5))) * math.exp(max(shift, -30.0))


@kernel
def _operations(counts: Floats, same: Ints, into: Floats) -> None:
    """The end of a word counts as a copy."""
    into[:] = 0.0
    for a in range(len(same)):
        copies = counts[a, same[a]] if same[a] >= 0 else 0.0
        into[COPY] += copies
        into[CHANGE] += counts[a, :-1].sum() - copies
        into[DELETE] += counts[a, -1]
    into[INSERT] = counts[-1, :-1].sum()
    into[COPY] += counts[-1, -1]


@kernel
def _plain(
    table: Floats, same: Ints, shares: Floats, ops: Floats, ends: float, inserted: float
) -> None:
    """From counts of operations. An `inserted` symbol has a fixed chance in the published code."""
    kept = ops.copy()
    kept[COPY] = max(kept[COPY] - ends * (not inserted), 0.0)
    p = (kept + 0.5) / (kept.sum() + 2)
    stay = 1.0 if inserted else 1 - (ops[INSERT] + 0.5) / (ops.sum() + 1)
    scale = 1.0 if inserted else stay / (1 - p[INSERT])
    for a in range(len(same)):
        own, change = same[a], p[CHANGE]
        if not inserted:
            change = change / max(1 - shares[own], 1e-9) if own >= 0 else change + p[COPY]
        for b in range(len(shares)):
            table[a, b] = scale * (p[COPY] if b == own else change * shares[b])
        table[a, -1] = scale * p[DELETE]
    for b in range(len(shares)):
        table[-1, b] = p[INSERT] * inserted if inserted else (1 - stay) * shares[b]
    table[-1, -1] = p[COPY] if inserted else stay


@kernel
def _learned_nats(counts: Floats, plain: Floats, firmness: float) -> float:
    """Each parent symbol has an adaptive code that starts from the plain model."""
    nats, stay = 0.0, plain[-1, -1]
    for a in range(len(counts) - 1):
        total = 0.0
        for b in range(counts.shape[1]):
            count, prior = counts[a, b], firmness * plain[a, b] / stay
            total += count
            if count > 1e-7 and firmness:
                nats += math.lgamma(prior) - math.lgamma(prior + count)
            elif count > 1e-7:
                nats -= count * math.log(plain[a, b] / stay)
        nats += math.lgamma(firmness + total) - math.lgamma(firmness) if firmness else 0.0
    return nats


@kernel
def _learn(table: Floats, counts: Floats, firmness: float) -> None:
    stay = table[-1, -1]
    for a in range(len(counts) - 1):
        scale = stay / _typical(firmness + counts[a].sum())
        for b in range(counts.shape[1]):
            weight = firmness * table[a, b] / stay + counts[a, b]
            table[a, b] = scale * (_typical(weight) if weight > 0.035 else 1e-13)


@kernel
def _refined_nats(
    counts: Floats, table: Floats, plain: Floats, shares: Floats, ops: Floats, firmness: Floats
) -> float:
    """What one parent's edits cost more than under `table`, with the best of the `firmness`."""
    outcomes = np.array([max(ops[COPY] - counts[-1, -1], 0.0), ops[CHANGE], ops[DELETE]])
    nats = adaptive(np.array([ops[INSERT], ops.sum() - ops[INSERT]])) + adaptive(outcomes)
    for count in outcomes:
        # What remains of that code is the cost of stating the three chances.
        nats += count * math.log((count + 0.5) / (outcomes.sum() + 1.5))
    for a, b in np.ndindex(counts.shape):
        if counts[a, b] > 1e-7:
            nats += float(counts[a, b] * math.log(table[a, b]))
    for b in range(len(shares)):
        nats -= counts[-1, b] * math.log(shares[b])
    least = math.inf
    for tried in firmness:
        least = min(least, _learned_nats(counts, plain, tried))
    return nats + least


@kernel
def _expect(
    words: Any, child: int, parents: Ints, tables: Floats, chosen: Floats, summed: bool, out: Any
) -> float:
    """Count the edits and sources of the child's words, and return minus their log-likelihood.

    `chosen[offered, source]` is the chance of a source, where bit k of `offered` says that parent k
    has the word. The last source is the word's own spelling.
    """
    symbols, spans, fresh = words[0], words[1], words[2]
    counts, picks, sources, likelihoods = out
    counts[:], picks[:], sources[:], likelihoods[:], nats = 0.0, 0.0, 0.0, 0.0, 0.0
    chances = np.empty((len(parents) + 1, LONGEST + 1, LONGEST + 1))
    cells = np.empty((2 * LONGEST, 2), np.int64)
    for concept in range(spans.shape[1]):
        new, share = symbols[spans[child, concept, 0] : spans[child, concept, 1]], sources[concept]
        offered, like = 0, likelihoods[concept]
        for k in range(len(parents) if len(new) else 0):
            old = symbols[spans[parents[k], concept, 0] : spans[parents[k], concept, 1]]
            if len(old):
                offered |= 1 << k
                like[k] = forward(tables[k], old, new, summed, chances[k])
        if not len(new):
            continue
        like[-1], total, best = fresh[child, concept], 0.0, 0
        for k in range(len(share)):
            share[k] = like[k] * chosen[offered, k]
            total += share[k]
            best = k if share[k] > share[best] else best
        total = max(total if summed else share[best], 1e-305)
        nats -= math.log(total)
        for k in range(len(share)):
            share[k] = share[k] / total if summed else k == best
            picks[offered, k] += share[k]
            if k < len(parents) and share[k] > 1e-6:
                old = symbols[spans[parents[k], concept, 0] : spans[parents[k], concept, 1]]
                if summed:
                    count_all(tables[k], old, new, chances[k], share[k], chances[-1], counts[k])
                else:
                    counts[k, -1, -1] += 1
                    for step in range(best_path(tables[k], old, new, chances[k], cells)):
                        counts[k, cells[step, 0], cells[step, 1]] += 1
    return nats


@kernel
def _source_nats(picks: Floats, chosen: Floats, published: bool) -> float:
    """What the sources cost more than under `chosen`, which is then estimated anew."""
    nats = 0.0
    for offered in range(1, len(picks)):
        allowed = np.flatnonzero(chosen[offered])
        counts = picks[offered][allowed]
        nats += multistate(counts) if published else adaptive(counts)
        for k in allowed:
            nats += picks[offered, k] * math.log(chosen[offered, k])
            chosen[offered, k] = (picks[offered, k] + 0.5) / (counts.sum() + len(counts) / 2)
    return nats


@kernel
def fit(words: Any, child: int, parents: Ints, scheme: Any) -> Any:
    """The length; and for its last round the operations, sources, likelihoods and tables."""
    inserted, may_be_new, learns, summed = scheme
    inventories, shares, sizes = words[3], words[4][child, : words[5][child]], words[5]
    count, rows, concepts = len(parents), 0, words[1].shape[1]
    for parent in parents:
        rows = max(rows, sizes[parent])
    same = np.full((count, rows), -1)
    for k, a, b in np.ndindex((count, rows, len(shares))):
        if a < sizes[parents[k]] and inventories[parents[k], a] == inventories[child, b]:
            same[k, a] = b
    chosen = np.zeros((1 << count, count + 1))
    for offered, k in np.ndindex(chosen.shape):
        chosen[offered, k] = offered >> k & 1 if k < count else may_be_new or not offered
    for offered in range(len(chosen)):
        chosen[offered] /= chosen[offered].sum()
    plain, counts = (
        np.empty((count, rows + 1, len(shares) + 1)),
        np.zeros((count, rows + 1, len(shares) + 1)),
    )
    picks, sources = np.empty_like(chosen), np.empty((concepts, count + 1))
    out, tables = (counts, picks, sources, np.empty_like(sources)), plain.copy()
    ops, firmness = np.empty((count, 4)), np.zeros(count)
    for k, op in np.ndindex(ops.shape):
        ops[k, op] = 1e6 * _START[op]
    least = last = np.inf
    learning = 0
    for turn in range(_ROUNDS + _LEARNING_ROUNDS):
        for k in range(count):
            _plain(tables[k], same[k], shares, ops[k], counts[k, -1, -1], inserted)
            if firmness[k]:
                _learn(tables[k], counts[k], firmness[k])
        seen = _expect(words, child, parents, tables, chosen, summed, out)
        nats = seen + _source_nats(picks, chosen, inserted > 0)
        for k in range(count):
            _operations(counts[k], same[k], ops[k])
        settled = turn == _ROUNDS - 1 or (not inserted and last - seen < 0.5)
        if inserted:
            for k in range(count):
                nats += multistate(ops[k]) + ops[k, COPY] * math.log(tables[k, -1, -1])
                nats += ops[k, DELETE] * math.log(tables[k, 0, -1])
                nats += ops[k, INSERT] * math.log(tables[k, -1, 0] / inserted)
                change = 1 - tables[k, -1, -1] - tables[k, 0, -1] - tables[k, -1, 0] / inserted
                nats += ops[k, CHANGE] * math.log(change)
            if settled or nats >= least - 1e-9:
                return min(nats, least), ops, sources, out[3], tables
            least = nats
        elif learning == _LEARNING_ROUNDS or (settled and not learning):
            for k in range(count):
                _plain(plain[k], same[k], shares, ops[k], counts[k, -1, -1], inserted)
                tried = np.array(_FIRMNESS) if learning else np.zeros(1)
                nats += _refined_nats(counts[k], tables[k], plain[k], shares, ops[k], tried)
                nats += math.log(len(_FIRMNESS)) * learns
                firmness[k] = _FIRMNESS[2]
            least = min(least, nats)
            # A few words cannot pay for a table.
            if learning or not learns or counts[:, -1, -1].sum() < 10:
                break
            learning = 1
        elif learning:
            learning += 1
        last = seen
    return least, ops, sources, out[3], tables
