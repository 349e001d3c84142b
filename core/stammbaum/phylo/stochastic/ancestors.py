"""The probabilities of a character's states at each node."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from stammbaum.kernels.shapes import LEFT, LENGTH, PARENT, State, hang
from stammbaum.model.arrays import Floats
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic.likelihood import Details
from stammbaum.phylo.stochastic.patterns import Model, Patterns, columns


def _with_witness(state: State, node: int) -> State:
    """With one more leaf, the first, right at `node`."""
    size, links = state.link.shape[1], np.where(state.link < 0, -1, state.link + 1)
    links[PARENT, state.link[LEFT, -1]] += 1
    link = np.insert(links, [0, size - 1], -1, axis=1)
    real, joint, node = np.insert(state.real, [0, size - 1], 0.0, axis=1), size, node + 1
    hang(link, link[PARENT, node], node, joint)
    link[LEFT:, joint], link[PARENT, [0, node]] = (0, node), joint
    real[LENGTH, [joint, node]] = real[LENGTH, node], 0.0
    return State(link, real, state.theta)


def probabilities(matrix: CharacterMatrix, model: Model, state: State, run: Run) -> Floats:
    """Nodes by the matrix's states; or, if it is binary, by its characters' presence.

    The matrix is one meaning. A witness at the node shows each state in turn, and the likelihoods
    are in the ratio of the probabilities.
    """
    found, base = (
        columns(matrix, model),
        Patterns(
            matrix,
            model._replace(ascertainment=model.ascertainment if model.by_meaning else "none"),
        ),
    )
    weights = np.full((len(found.codes), model.categories), 1 / model.categories)
    weights[base.column] = Details(base, state).categories
    count = len(found.codes) if model.is_binary else len(matrix.state_names)
    witnessed = []
    for shown in range(-1, 1 if model.is_binary else count):
        # The witness shows nothing, and then presence or each state.
        if model.is_binary:
            codes = np.column_stack([np.full(count, 1 if shown >= 0 else 2), found.codes])
            larger, own = (
                replace(matrix, languages=("", *matrix.languages), language=matrix.language + 1),
                found._replace(codes=codes),
            )
        else:
            extra = np.arange(count)[shown : shown + (shown >= 0)]
            larger = CharacterMatrix.observed(
                ("", *matrix.languages),
                matrix.characters,
                matrix.state_names,
                matrix.state_character,
                np.append(0 * extra, matrix.language + 1),
                np.append(extra, matrix.state),
            )
            own = columns(larger, model)
        witnessed.append(
            Patterns(larger, model._replace(ascertainment="none", by_meaning=False, noise=0.0), own)
        )
    rows = np.zeros((state.link.shape[1] - 1, count))
    for node in range(len(rows)):
        run.progress("Reconstructing", node / len(rows))
        extended = _with_witness(state, node)
        blank, *shown_each = (Details(patterns, extended) for patterns in witnessed)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = [
                d.columns / blank.columns * np.exp(d.offsets - blank.offsets)[:, None]
                for d in shown_each
            ]
        rows[node] = np.concatenate(
            [(np.nan_to_num(ratio) * weights).sum(axis=1) for ratio in ratios]
        )
    return rows
