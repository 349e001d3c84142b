"""The evidence on a split, in the words that the panel shows."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.settings import DataSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run, paced
from stammbaum.phylo.evidence import Witness, evidence
from stammbaum.phylo.linking import link_names
from stammbaum_app.state.set_names import set_name


class Testimony(NamedTuple):
    """The first four fields are the panel's columns."""

    meaning: str
    name: str
    inside: str
    outside: str
    concept: int | None
    words: list[int]
    languages: frozenset[str]


def testimonies(
    data: Dataset,
    side: Collection[str],
    everyone: Collection[str],
    settings: Mapping[str, Any],
    run: Run,
) -> tuple[list[Testimony], list[Testimony]] | None:
    """For and against, or None if the data have no coding for these languages."""
    switches = DataSettings.among(settings)
    try:
        data = prepare.prepared(data, switches, run)
        matrix = prepare.characters(data, switches, run)
    except StammbaumError:
        return None
    linked = link_names(everyone, data)
    here = {language for name in side for language in linked[name]}
    elsewhere = {language for names in linked.values() for language in names} - here
    if not here or not elsewhere:
        return None
    masks = (
        np.array([name in chosen for name in matrix.languages]) for chosen in (here, elsewhere)
    )
    by_state = np.argsort(matrix.state, kind="stable")
    starts = np.searchsorted(matrix.state[by_state], np.arange(len(matrix.state_names) + 1))

    def described(witness: Witness) -> Testimony:
        assert matrix is not None
        state, inside, inside_all, outside, outside_all = witness
        character, number = (
            matrix.characters[matrix.state_character[state]],
            int(matrix.state_set[state]),
        )
        seen = by_state[starts[state] : starts[state + 1]]
        name, words = f"state {matrix.state_names[state]}", []
        if character.concept is not None:
            words = [data.wordlist.words[key] for key in matrix.word[seen].tolist()]
            name = set_name(data.wordlist, number, words)
        return Testimony(
            character.name,
            name,
            f"{inside}/{inside_all}",
            f"{outside}/{outside_all}",
            character.concept,
            [word.id for word in words],
            frozenset(matrix.languages[place] for place in matrix.language[seen]),
        )

    supporting, conflicting = evidence(matrix, *masks)
    return list(map(described, paced(supporting))), list(map(described, paced(conflicting)))
