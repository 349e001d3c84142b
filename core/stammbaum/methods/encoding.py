"""The characters that a method based on characters works on."""

from __future__ import annotations

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.settings import CharacterSettings, DataSettings
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.run import Run
from stammbaum.phylo import recoding
from stammbaum.phylo.coding import settled

_TREATED = {
    "any": "any of a language's states may count",
    "commonest": "each language has its commonest state",
    "split": "split into several characters",
    "binary": "coded as presence and absence",
    "drop": "left out",
}


def plain_characters(
    data: Dataset, settings: DataSettings, run: Run, least: int
) -> CharacterMatrix:
    """With doubt decided, and only the languages that have data."""
    open_matrix = prepare.characters(prepare.prepared(data, settings, run), settings, run)
    matrix = settled(open_matrix, settings.doubt)
    if joined := int(((open_matrix.links[:, 2] == 0) | (settings.doubt == "cognate")).sum()):
        run.sentences.append(
            f"Linked sets are joined, also through a third: {counted(joined, 'link')}."
        )
    has_data = matrix.known().any(axis=1)
    if not has_data.all():
        run.facts["left_out"] = names = [matrix.languages[n] for n in np.flatnonzero(~has_data)]
        run.warnings.append(f"Left out, having no data: {listing(names)}.")
        matrix = matrix.of_languages(np.flatnonzero(has_data))
    if len(matrix.languages) < least:
        raise StammbaumError(
            f"At least {least} languages with data are needed; found {len(matrix.languages)}."
        )
    _require_overlap(matrix)
    used = np.ones(len(matrix.characters), bool)
    weighted = len({character.weight for character in matrix.characters} - {0}) > 1
    run.sentences.append(f"On {prepare.basis(matrix, used)}{', weighted' * weighted}.")
    run.facts["characters"] = len(matrix.characters)
    return matrix


def _require_overlap(matrix: CharacterMatrix) -> None:
    known, reached = matrix.known(), np.arange(len(matrix.languages)) == 0
    while (more := known[:, known[reached].any(axis=0)].any(axis=1)).sum() > reached.sum():
        reached = more
    if not reached.all():
        apart = [
            matrix.languages[n]
            for n in np.flatnonzero(reached == (2 * reached.sum() <= len(reached)))
        ]
        raise StammbaumError(
            f"No meaning or character is shared with the other languages by: {listing(apart)}. "
            "Nothing can place them in one tree."
        )


def encoded(
    data: Dataset, settings: CharacterSettings, run: Run, least: int = 4
) -> CharacterMatrix:
    matrix = plain_characters(data, settings, run, least)
    if settings.missing == "own" and not matrix.is_binary:
        matrix = recoding.with_own_states(matrix, ~matrix.known())
    elif settings.missing == "drop":
        matrix = matrix.select(np.flatnonzero(matrix.known().all(axis=0)))
        run.sentences.append(
            f"Without missing data: {counted(len(matrix.characters), 'character')}."
        )
    if settings.states == "binary":
        matrix = recoding.as_binary(matrix)
        run.sentences.append(
            f"Coded as {counted(len(matrix.characters), 'presence/absence column')}."
        )
    elif mixed := int((recoding.widest_cells(matrix) > 1).sum()):
        matrix = recoding.without_polymorphism(matrix, settings.polymorphism)
        run.sentences.append(f"Polymorphic: {mixed:,}; {_TREATED[settings.polymorphism]}.")
    if not any(character.weight for character in matrix.characters):
        raise StammbaumError("With these settings no character is left.")
    return matrix
