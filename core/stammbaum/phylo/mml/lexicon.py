"""The message's content: one word for each language and concept, as numbered symbols."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_lowercase

import numpy as np

from stammbaum.kernels.edits import LONGEST, median_word
from stammbaum.model.arrays import Ints
from stammbaum.model.characters import MISSING
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.classes import classify
from stammbaum.phonetics.segments import case_is_distinctive, sounds, without_remarks


@dataclass(frozen=True, eq=False)
class Lexicon:
    #: The attested languages. Further rows of `words` are unobserved ones.
    languages: tuple[str, ...]
    alphabet: tuple[str, ...]
    #: By language and concept. A missing word is empty.
    words: list[list[Ints]]
    #: The id of each attested word, or 0.
    ids: Ints
    #: Languages by grammatical features: the number of a state, or MISSING.
    features: Ints
    #: The three languages from which each unobserved one was made.
    medians: tuple[tuple[int, ...], ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.languages, *(f"(unobserved {n + 1})" for n in range(len(self.medians))))

    def with_medians(self, triples: Sequence[Sequence[int]]) -> Lexicon:
        words, features = list(self.words), [self.features]
        for triple in triples:
            words.append(
                [_median(found) for found in zip(*(words[n] for n in triple), strict=True)]
            )
            x, y, z = self.features[list(triple)]
            features.append(np.where((y == z) & (y != MISSING) | (x == MISSING), y, x)[None])
        medians = (*self.medians, *map(tuple, triples))
        return replace(self, words=words, features=np.vstack(features), medians=medians)


def _median(words: Sequence[Ints]) -> Ints:
    known = [word for word in words if len(word)]
    found = median_word(*known) if len(known) == 3 else (*known, words[0])[0]
    return found if 0 < len(found) <= LONGEST else (*known, words[0])[0]


def _letters(word: Word) -> list[str]:
    plain = unicodedata.normalize("NFKD", without_remarks(word.form).casefold())
    return [sign for sign in plain if unicodedata.category(sign) in ("Ll", "Lo")]


def read(wordlist: Wordlist, symbols: str, equal_lengths: bool) -> tuple[Lexicon, Counter[str]]:
    """Also counts the words that were left out, by the reason."""
    chosen = [word for word in wordlist.words.values() if not word.excluded]
    spell: Callable[[Word], list[str]] = _letters
    if symbols != "letters":
        keep_case = any(w.transcription for w in chosen) or case_is_distinctive(
            w.form for w in chosen
        )
        spell = partial(sounds, keep_case=keep_case)
    cells: dict[tuple[int, int], tuple[int, list[str]]] = {}
    left_out = Counter[str]()
    for word in chosen:
        signs = [classify(sign).sca if symbols == "classes" else sign for sign in spell(word)]
        if not 0 < len(signs) <= LONGEST:
            left_out[f"without a letter or with more than {LONGEST}"] += 1
        elif cells.setdefault((word.language, word.concept), (word.id, signs))[0] != word.id:
            left_out["as synonyms"] += 1
    if equal_lengths:
        lengths = Counter(c for c, _ in {(c, len(signs)) for (_, c), (_, signs) in cells.items()})
        even = {cell: found for cell, found in cells.items() if lengths[cell[1]] == 1}
        left_out["for their unequal lengths"], cells = len(cells) - len(even), even
    alphabet = {sign for _, signs in cells.values() for sign in signs}
    if symbols == "letters" and alphabet <= set(ascii_lowercase):
        alphabet = set(ascii_lowercase)
    number = {sign: place for place, sign in enumerate(sorted(alphabet))}
    rows = sorted({language for language, _ in cells}, key=lambda n: wordlist.languages[n].name)
    concepts = sorted({concept for _, concept in cells})
    table = [[cells.get((row, concept), (0, [])) for concept in concepts] for row in rows]
    return Lexicon(
        tuple(wordlist.languages[row].name for row in rows),
        tuple(number),
        [[np.array([number[s] for s in signs], np.int64) for _, signs in row] for row in table],
        np.array([[word for word, _ in row] for row in table], np.int64),
        np.empty((len(rows), 0), np.int64),
    ), +left_out
