"""A wordlist as flat arrays for the kernels.

A *unit* is a word or, for partial cognates, a morpheme. Units are sorted by concept and then by
language. Each pair of units of one concept has a place in every array of pair scores.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stammbaum.model import limits
from stammbaum.model.arrays import Floats, Ints
from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics import classes
from stammbaum.phonetics.segments import canonical, morphemes

ASJP = "pbfvmw8tdszcnrlSZCjT5ykgxNqGX7hL4!ieE3auo?"
SCA = "ABCDEGHIJKLMNOPRSTUWY!123456?"
_GAP_WEIGHTS = {
    False: dict(
        zip("ABCLMNXYZT", (2.0, 1.75, 1.5, 1.1, 1.1, 0.8, 1.5, 1.3, 0.8, 0.0), strict=True)
    ),
    True: dict(zip("ABCLMNXYZT", (1.6, 1.3, 1.2, 1.1, 1.1, 0.5, 3.0, 3.0, 0.7, 1.0), strict=True)),
}


class Strings(NamedTuple):
    """Unit `u` is `symbols[starts[u]:starts[u + 1]]`. The other arrays run alongside `symbols`."""

    starts: Ints
    symbols: Ints
    #: The code of each sound's prosodic position, and how costly it is to skip the sound.
    positions: Ints
    weights: Floats


class Layout(NamedTuple):
    #: `cells[c, l]:cells[c, l + 1]` are the units of concept `c` in language `l`.
    cells: Ints
    #: With `i > j` counted within concept `c`, a pair is at `offsets[c] + i * (i - 1) // 2 + j`.
    offsets: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    words: list[Word]
    #: Which morpheme of its word each unit is.
    part: Ints
    language: Ints
    concept: Ints
    layout: Layout
    #: SCA classes, tones included.
    sca: Strings
    #: Without tones: ASJP classes, Dolgopolsky classes and the sounds themselves.
    asjp: Strings
    dolgo: Ints
    exact: Ints
    #: Where a morpheme or, in a tone language, a syllable begins.
    opens: Ints
    unknown: list[str]

    @property
    def pairs(self) -> int:
        return int(self.layout.offsets[-1])

    @property
    def languages(self) -> int:
        return self.layout.cells.shape[1] - 1

    def blocks(self) -> list[tuple[slice, slice]]:
        """Each concept's units, and its pairs."""
        units = [*self.layout.cells[:, 0].tolist(), len(self.words)]
        spans = zip(pairwise(units), pairwise(self.layout.offsets.tolist()), strict=True)
        return [(slice(*own), slice(*pairs)) for own, pairs in spans]

    def pair_units(self) -> tuple[Ints, Ints]:
        found = [np.add(lower(units.stop - units.start), units.start) for units, _ in self.blocks()]
        return tuple(np.hstack(found))

    def language_slices(self, cost: int) -> list[tuple[int, int]]:
        """Runs of about 50 ms through the pairs of languages; see `language_pair`."""
        count = self.languages * (self.languages + 1) // 2
        return list(pairwise([*range(0, count, max(1, 100_000 // cost)), count]))


@cache
def lower(size: int) -> tuple[Ints, Ints]:
    return np.tril_indices(size, -1)


def square(values: np.ndarray, size: int, diagonal: float) -> np.ndarray:
    """One concept's pair scores as a symmetric matrix."""
    matrix = np.full((size, size), diagonal, values.dtype)
    i, j = lower(size)
    matrix[i, j] = matrix[j, i] = values
    return matrix


def encode(words: Sequence[Word], run: Run, *, partial: bool = False) -> Corpus:
    words = sorted(words, key=lambda word: (word.concept, word.language, word.id))
    units = list(_units(words, partial, run))
    kinds = Counter(sound for _, _, pieces in paced(units) for piece in pieces for sound in piece)
    spell = classes.asjp_as_ipa if classes.is_asjp(kinds) else str
    sounds = [classes.classify(spell(sound)) for sound in kinds]
    number = {sound: place for place, sound in enumerate(kinds)}
    sonority = [sound.sonority for sound in sounds]
    flat: list[int] = []
    opens: list[int] = []
    codes: list[str] = []
    for _, _, pieces in paced(units):
        code = ""
        for piece in pieces:
            opens.append(len(flat))
            flat += (numbers := [number[sound] for sound in piece])
            code += classes.positions(tuple([sonority[n] for n in numbers]))
        codes.append(code)
    sizes = np.array([len(code) for code in codes], np.int64)
    limits.require_within(int(sizes.max(initial=0)), limits.WORD_SEGMENTS, "sounds in one word")
    exact, starts = np.array(flat, np.int64), np.append(0, np.cumsum(sizes))
    positions = np.frombuffer("".join(codes).encode(), np.uint8).astype(np.int64)
    table = np.array(
        [[weights.get(chr(n), 1) for n in range(91)] for weights in _GAP_WEIGHTS.values()]
    )
    weights = table[np.repeat(np.array(["T" in code for code in codes], int), sizes), positions]

    def classed(model: str, alphabet: str) -> Ints:
        return np.array(
            [alphabet.find(getattr(s, model)) % len(alphabet) for s in sounds], np.int64
        )[exact]

    spoken = positions != ord("T")
    opening = np.zeros(len(exact) + 1, np.int64)
    opening[opens], opening[1:][~spoken] = 1, 1
    spoken_starts = np.append(0, np.cumsum(spoken))[starts]
    language = np.unique([word.language for word, _, _ in units], return_inverse=True)[1]
    concept = np.unique([word.concept for word, _, _ in units], return_inverse=True)[1]
    return Corpus(
        [word for word, _, _ in units],
        np.array([part for _, part, _ in units], np.int64),
        language,
        concept,
        _layout(concept, language),
        Strings(starts, classed("sca", SCA), positions, weights),
        Strings(
            spoken_starts, classed("asjp", ASJP)[spoken], positions[spoken], np.ones(spoken.sum())
        ),
        classed("dolgo", "VPTSKMNRWJH?")[spoken],
        exact[spoken],
        opening[:-1][spoken],
        [name for name, sound in zip(kinds, sounds, strict=True) if sound.sca == classes.UNKNOWN],
    )


def _units(
    words: Sequence[Word], partial: bool, run: Run
) -> Iterator[tuple[Word, int, list[list[str]]]]:
    for word in run.each("Classing sounds", words):
        pieces = [
            [sound for token in piece if (sound := canonical(token))] for piece in morphemes(word)
        ]
        if partial:
            yield from ((word, part, [piece] if piece else []) for part, piece in enumerate(pieces))
        else:
            yield word, 0, [piece for piece in pieces if piece]


def _layout(concept: Ints, language: Ints) -> Layout:
    concepts, languages = concept.max() + 1, language.max() + 1
    limits.require_within(
        int(concepts * languages), limits.MATRIX_CELLS, "languages times meanings"
    )
    counts = np.bincount(concept * (languages + 1) + language, minlength=concepts * (languages + 1))
    sizes = np.bincount(concept)
    offsets = np.append(0, np.cumsum(sizes * (sizes - 1) // 2))
    limits.require_within(
        int(offsets[-1]), limits.WORD_PAIRS, "pairs of words with the same meaning"
    )
    limits.require_within(int(sizes.max()), limits.CONCEPT_WORDS, "words for one meaning")
    return Layout((np.cumsum(counts) - counts).reshape(concepts, languages + 1), offsets)


def comparable(wordlist: Wordlist) -> list[Word]:
    return [word for word in wordlist.words.values() if not word.excluded]
