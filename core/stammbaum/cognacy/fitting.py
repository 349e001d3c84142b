"""Alignments of sets in which a person has aligned some rows. Those rows only ever gain gaps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.alignment import GAP, Alignment, own_alignment, without_gaps
from stammbaum.phonetics.segments import canonical, tokens, with_gaps


def alignments(sets: Sequence[Sequence[Word]], run: Run) -> list[Alignment]:
    """A set with no row of its own is aligned from scratch."""
    fresh = [n for n, ws in enumerate(sets) if ws[1:] and not any(map(own_alignment, ws))]
    made = {}
    if fresh:
        from stammbaum.cognacy.multiple import align_sets

        for n, rows in zip(fresh, align_sets([sets[n] for n in fresh], run), strict=True):
            made[n] = Alignment(with_gaps(sets[n], rows), []).tidied()
    return [made.get(n) or fitted(sets[n]) for n in run.each("Fitting words", range(len(sets)))]


def is_complete(words: Sequence[Word]) -> bool:
    """Whether all have rows of one length, so that `fitted` has nothing to compute."""
    widths = {row and len(row.ignored) for row in map(own_alignment, words)}
    return len(widths) == 1 and None not in widths


def fitted(words: Sequence[Word], origins: Sequence[Hashable] | None = None) -> Alignment:
    """Rows of different `origins` were not aligned with each other."""
    (places, whole), *others = _blocks(words, origins)
    if not others:
        return whole
    for more, block in others:
        places = places + more
        whole = _stacked(whole, block, [words[place] for place in places])
    return Alignment([whole.rows[n] for n in np.argsort(places)], whole.ignored)


def _blocks(
    words: Sequence[Word], origins: Sequence[Hashable] | None
) -> list[tuple[list[int], Alignment]]:
    own = [own_alignment(word) for word in words]
    keys = origins or [0] * len(words)
    widest: dict[Hashable, int] = defaultdict(int)
    for key, row in zip(keys, own, strict=True):
        widest[key] = max(widest[key], len(row.ignored) if row else 0)
    together: dict[Hashable, list[tuple[int, Alignment]]] = defaultdict(list)
    for place, (key, row) in enumerate(zip(keys, own, strict=True)):
        # A short row without gaps is only the word, written out.
        if row and (GAP in row.rows[0] or len(row.ignored) == widest[key]):
            together[key, len(row.ignored)].append((place, row))
        else:
            together[place].append((place, Alignment.of_row(without_gaps(tokens(words[place])))))
    return [
        (
            [place for place, _ in rows],
            Alignment(
                [row.rows[0] for _, row in rows],
                [any(flags) for flags in zip(*(row.ignored for _, row in rows), strict=True)],
            ).tidied(),
        )
        for key, rows in sorted(together.items(), key=lambda b: (type(b[0]) is int, -len(b[1])))
    ]


def _stacked(first: Alignment, second: Alignment, words: Sequence[Word]) -> Alignment:
    from stammbaum.cognacy.multiple import matching_columns

    blocks = (first, second)
    sounds = [np.array([[bool(canonical(c)) for c in row] for row in b.rows], bool) for b in blocks]
    spoken = [np.flatnonzero(found.any(axis=0)).tolist() for found in sounds]
    steps = matching_columns(words, *(s[:, c] for s, c in zip(sounds, spoken, strict=True)))
    columns: list[tuple[int | None, ...]] = []
    done = [0, 0]

    def catch_up(until: Sequence[int | None]) -> None:
        """Columns of boundaries alone keep their place among the sounds."""
        columns.extend(zip_longest(*(range(a, b or 0) for a, b in zip(done, until, strict=True))))

    for step in steps:
        pair = tuple(spoken[side].pop(0) if step[side] else None for side in (0, 1))
        catch_up(pair)
        columns.append(pair)
        done = [was if now is None else now + 1 for was, now in zip(done, pair, strict=True)]
    catch_up([len(block.ignored) for block in blocks])
    return Alignment(
        [
            [GAP if (at := pair[side]) is None else row[at] for pair in columns]
            for side, block in enumerate(blocks)
            for row in block.rows
        ],
        [second.ignored[b or 0] if a is None else first.ignored[a] for a, b in columns],
    )


def aligned(wordlist: Wordlist, run: Run) -> Wordlist:
    """Give a row to every coded word that has none, or one that no longer spells it."""
    members: dict[int, list[Word]] = defaultdict(list)
    for word in wordlist.words.values():
        for number in word.sets[:1]:
            members[number].append(word)
    sets = [words for words in members.values() if not all(map(own_alignment, words))]
    changed = {
        word.id: word._replace(alignment=found.text(place))
        for words, found in zip(sets, alignments(sets, run), strict=True)
        for place, word in enumerate(words)
    }
    return replace(wordlist, words={**wordlist.words, **changed})
