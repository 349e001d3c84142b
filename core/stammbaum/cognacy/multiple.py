"""Multiple alignment: the most alike words first, then profile against profile."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stammbaum.cognacy.cluster import average_linkage
from stammbaum.cognacy.corpus import encode, square
from stammbaum.cognacy.scores import sca_distances, sca_table
from stammbaum.kernels.alignment import align_profiles
from stammbaum.model.arrays import Bools
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.alignment import GAP
from stammbaum.phonetics.segments import canonical, tokens


def align_sets(sets: Sequence[Sequence[Word]], run: Run) -> list[list[list[str]]]:
    """For each set, a row of sounds and gaps per word. Boundaries and stress are left out."""
    # Posing as concepts, the sets get their pair scores in one call.
    posing = [
        word._replace(concept=n, language=0, id=place)
        for n, words in enumerate(sets)
        for place, word in enumerate(words)
    ]
    if not posing:
        return []
    corpus = encode(posing, run)
    similarity, table = 1 - sca_distances(corpus, corpus.pair_units(), run), sca_table(-2)
    strings = corpus.sca

    def align(block: tuple[slice, slice]) -> list[list[str]]:
        units, pairs = block
        order, joins = average_linkage(square(similarity[pairs], units.stop - units.start, 1))
        # A profile has a row per word, which holds places in `strings` and -1 for a gap.
        profiles = {
            n: np.arange(*strings.starts[unit : unit + 2])[None]
            for n, unit in enumerate(order + units.start)
        }
        starts = list(range(len(order)))
        for join in np.argsort(-joins[1:], kind="stable").tolist():
            left = starts[starts.index(join + 1) - 1]
            starts.remove(join + 1)
            profiles[left] = align_profiles(
                tuple(strings), profiles[left], profiles.pop(join + 1), table
            )
        rows = []
        for word, places in zip(
            corpus.words[units], profiles[0][np.argsort(order)].tolist(), strict=True
        ):
            sounds = iter([token for token in tokens(word) if canonical(token)])
            rows.append([GAP if place < 0 else next(sounds) for place in places])
        return rows

    return run.map("Aligning sets", align, corpus.blocks())


def matching_columns(words: Sequence[Word], first: Bools, second: Bools) -> list[list[bool]]:
    """Align two alignments, given where their words have sounds. Which has each new column?"""
    if not first.size or not second.size:
        return [[True, False]] * first.shape[1] + [[False, True]] * second.shape[1]
    posing = [word._replace(concept=n, language=0) for n, word in enumerate(words)]
    strings = encode(posing, Run()).sca
    profiles = [
        np.where(sounds, np.cumsum(sounds).reshape(sounds.shape) - 1 + before, -1)
        for sounds, before in ((first, 0), (second, first.sum()))
    ]
    joined = align_profiles(tuple(strings), profiles[0], profiles[1], sca_table(-2)) >= 0
    return np.column_stack([half.any(axis=0) for half in np.split(joined, [len(first)])]).tolist()
