"""Characters drawn on a tree, change by change, without the likelihood's formulas."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.transitions import gamma_rates
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.tree import Tree
from stammbaum.phylo.stochastic.patterns import Model
from stammbaum.simulation.characters import Traits, evolved


def _jump_rates(model: Model, states: int) -> tuple[Floats, Floats]:
    """From state to state, and the frequencies at the root."""
    if model.name == "multistate":
        return (1 - np.eye(states)) / (states - 1), np.full(states, 1 / states)
    present = model.fixed["frequency"]
    change, root = (
        np.array([[0, present], [1 - present, 0]]) / (2 * present * (1 - present)),
        np.array([1 - present, present]),
    )
    if model.name == "binary":
        return change, root
    slow, switch = (
        model.fixed["slow_rate"],
        model.fixed["switch_rate"] / (2 * present * (1 - present)),
    )
    rates = np.kron(np.diag([1, slow]), change) + switch * np.kron(1 - np.eye(2), np.eye(2))
    return rates * 2 / (1 + slow), np.tile(root, 2) / 2


def _markov(
    tree: Tree, model: Model, speeds: Floats, states: int, chance: np.random.Generator
) -> Ints:
    rates, root = _jump_rates(model, states)
    most = rates.sum(axis=1).max()
    steps = np.cumsum(rates + np.diag(most - rates.sum(axis=1)), axis=1)[:, :-1] / most
    rows = [chance.choice(len(root), len(speeds), p=root)]
    for above, length in zip(tree.parent[1:], tree.length[1:], strict=True):
        row, events = rows[above].copy(), chance.poisson(most * length * speeds)
        for event in range(events.max()):
            due = np.flatnonzero(events > event)
            row[due] = (chance.random((len(due), 1)) > steps[row[due]]).sum(axis=1)
        rows.append(row)
    return np.array(rows) % (2 if model.is_binary else states)


def _dollo(tree: Tree, speeds: Floats, chance: np.random.Generator) -> Ints:
    """Each set is born once: above the root, or on a branch and alive at its end."""
    survives = np.exp(-np.outer(np.append(np.inf, tree.length[1:]), speeds))
    births = np.cumsum(1 - survives, axis=0)
    # Faster meanings have more sets. What is left over is born nowhere.
    born = (chance.random(len(speeds)) * births.max() > births).sum(axis=0)
    rows = [born == 0]
    for node, above in enumerate(tree.parent[1:], 1):
        rows.append((born == node) | (rows[above] & (chance.random(len(speeds)) < survives[node])))
    return np.array(rows, np.int64)


def _unbounded(tree: Tree, homoplasy: float, speeds: Floats, chance: np.random.Generator) -> Ints:
    """Leaves by characters. State 0 can recur."""
    own, none = np.full(len(speeds), float(homoplasy)), np.zeros(len(speeds))
    traits = Traits((Character(""),) * len(speeds), speeds, own, own / (1 + own), none, none)
    return evolved(tree, [], traits, np.ones(len(tree.parent)), 0, chance)[0][..., 0].T


def simulate(
    tree: Tree,
    model: Model,
    meanings: int,
    chance: np.random.Generator,
    each: int = 1,
    states: int = 2,
) -> CharacterMatrix:
    """`each` columns for a meaning, by the model's `fixed` values, less those never recorded."""
    rates = np.ones(model.categories)
    gamma_rates(float(model.fixed.get("shape", 1)), model.categories, rates)
    speeds = (
        np.repeat(chance.choice(rates, meanings), each)
        if model.by_meaning
        else chance.choice(rates, meanings * each)
    )
    if model.name == "dollo":
        table = _dollo(tree, speeds, chance)[tree.leaves]
    elif model.name == "unbounded":
        table = _unbounded(tree, model.fixed.get("frequency", 0), speeds, chance)
    else:
        table = _markov(tree, model, speeds, states, chance)[tree.leaves]
    seen = (
        (table != table[0]).any(axis=0) if model.ascertainment == "variable" else table.any(axis=0)
    )
    kept = np.flatnonzero(seen | (model.ascertainment == "none")).tolist()
    name = (
        (lambda state: f"s{state}" if state else model.recurring)
        if model.name == "unbounded"
        else str
    )
    cells = [
        (n, place, name(state))
        for n, row in enumerate(table[:, kept].tolist())
        for place, state in enumerate(row)
    ]
    characters = tuple(
        Character(f"c{column + 1}", group=f"m{column // each + 1}") for column in kept
    )
    return CharacterMatrix.from_cells(tree.languages, characters, cells)
