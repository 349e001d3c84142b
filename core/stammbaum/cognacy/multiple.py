"""Multiple alignment: the most alike words first, then profile against profile."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stammbaum.cognacy.cluster import average_linkage
from stammbaum.cognacy.corpus import encode, square
from stammbaum.cognacy.scores import sca_distances, sca_table
from stammbaum.kernels.alignment import align_profiles
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.segments import canonical, tokens, with_gaps

GAP = "-"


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


def rows_by_word(sets: Sequence[Sequence[Word]], run: Run) -> dict[int, list[str]]:
    """Each word's aligned row with its boundaries put back, by the word's id."""
    return {
        word.id: row
        for words, rows in zip(sets, align_sets(sets, run), strict=True)
        for word, row in zip(words, with_gaps(words, rows), strict=True)
    }


def aligned(wordlist: Wordlist, run: Run) -> Wordlist:
    """Align every set in which no word has an alignment yet."""
    members: dict[int, list[Word]] = defaultdict(list)
    for word in wordlist.words.values():
        for number in word.sets[:1]:
            members[number].append(word)
    sets = [words for words in members.values() if not any(word.alignment for word in words)]
    changed = {
        number: wordlist.words[number]._replace(alignment=" ".join(row))
        for number, row in rows_by_word(sets, run).items()
    }
    return replace(wordlist, words={**wordlist.words, **changed})
