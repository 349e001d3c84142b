"""Recurring sound correspondences, their exceptions, and the words that break them.

A *site* is a column of a set's alignment. As in List (2019), sites that agree in the languages
they share form a pattern. Here a site may also disagree in a few, which are its exceptions.
"""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy.fitting import alignments
from stammbaum.model import limits
from stammbaum.model.arrays import Ints
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Wordlist
from stammbaum.phonetics.alignment import GAP, Alignment, Unit, units_by_set
from stammbaum.phonetics.segments import canonical

# A reflex is regular from this many sets on, and another is an exception if it is this much rarer.
_REGULAR, _RARER = 3, 5
_ROUNDS = 3


class Site(NamedTuple):
    cognate_set: int
    column: int


class Cell(NamedTuple):
    unit: Unit
    site: Site
    sound: str
    #: The regular reflex, if this is an exception to it.
    expected: str


class Irregular(NamedTuple):
    unit: Unit
    exceptions: list[Cell]
    #: How many of its sounds have a regular reflex to be judged by.
    judged: int

    @property
    def problem(self) -> str:
        return ", ".join(f"{cell.sound} for {cell.expected}" for cell in self.exceptions)


@dataclass(frozen=True, eq=False)
class Patterns:
    """Patterns are numbered by falling frequency. The arrays after `starts` run over cells."""

    languages: list[int]
    sounds: list[str]
    sets: dict[int, tuple[list[Unit], Alignment]]
    sites: list[Site]
    #: Each site's pattern, or -1 if it does not recur.
    pattern: Ints
    #: Languages by patterns: the commonest sound, or 0.
    reflex: Ints
    starts: Ints
    row: Ints
    sound: Ints
    #: The regular sound, or 0 if there is too little evidence for one.
    regular: Ints

    def __len__(self) -> int:
        return self.reflex.shape[1]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.pattern[self.pattern >= 0], minlength=len(self))

    @cached_property
    def _numbers(self) -> dict[Site, int]:
        return {site: number for number, site in enumerate(self.sites)}

    @cached_property
    def _site_of_cell(self) -> Ints:
        return np.repeat(np.arange(len(self.sites)), np.diff(self.starts))

    @cached_property
    def _exceptions(self) -> Ints:
        return np.flatnonzero((self.regular > 0) & (self.regular != self.sound))

    @cached_property
    def exception_counts(self) -> Ints:
        return np.bincount(self.pattern[self._site_of_cell[self._exceptions]], minlength=len(self))

    def reflexes(self, pattern: int) -> list[str]:
        return [self.sounds[sound] for sound in self.reflex[:, pattern].tolist()]

    def name(self, pattern: int) -> str:
        """Its commonest sounds."""
        common = Counter(filter(None, self.reflexes(pattern))).most_common(3)
        return " : ".join("Ø" if sound == GAP else sound for sound, _ in common)

    def examples(self, pattern: int) -> list[int]:
        return np.flatnonzero(self.pattern == pattern).tolist()

    def _cell(self, place: int) -> Cell:
        site, sound = self.sites[self._site_of_cell[place]], self.sound[place]
        expected = self.sounds[self.regular[place]] if self.regular[place] != sound else ""
        unit = self.sets[site.cognate_set][0][self.row[place]]
        return Cell(unit, site, self.sounds[sound], expected)

    def cells(self, site: int, *, odd: bool = False) -> list[Cell]:
        """All of them, or only the exceptions."""
        span = self.starts[site : site + 2]
        exceptions = self._exceptions[slice(*np.searchsorted(self._exceptions, span))]
        return list(map(self._cell, exceptions if odd else range(*span)))

    def site_at(self, cognate_set: int, key: tuple[int, int | None], sound: int) -> int | None:
        """The site of a unit's sound, counted from 0 without its gaps."""
        units, alignment = self.sets.get(cognate_set, ([], Alignment([], [])))
        for unit, row in zip(units, alignment.rows, strict=True):
            columns = [column for column, cell in enumerate(row) if cell != GAP]
            if unit.key == key and sound < len(columns):
                site = Site(cognate_set, columns[sound])
                return self._numbers.get(site)
        return None

    @cached_property
    def irregular(self) -> list[Irregular]:
        """Members of which two sounds or more, and at least half, are exceptions; worst first."""
        owner = np.array([site.cognate_set for site in self.sites], np.int64)[self._site_of_cell]
        member = np.unique(owner * limits.WORDS + self.row, return_inverse=True)[1]
        # Gaps come from affixes and compounds more often than from a wrong judgement.
        telling = (self.regular > 1) & (self.sound > 1)
        judged = np.bincount(member, telling).astype(int)
        broken: dict[int, list[int]] = defaultdict(list)
        for place in self._exceptions[telling[self._exceptions]].tolist():
            broken[member[place]].append(place)
        found = [
            Irregular(cells[0].unit, cells, int(judged[number]))
            for number, places in broken.items()
            if len(places) > 1 and 2 * len(places) >= judged[number]
            for cells in [list(map(self._cell, places))]
        ]
        return sorted(found, key=lambda item: -(len(item.exceptions) ** 2) / item.judged)


def find_patterns(wordlist: Wordlist, run: Run) -> Patterns:
    """Loans and excluded words are aligned with their sets, but give no evidence."""
    groups = {
        number: units
        for number, units in units_by_set(wordlist.words.values()).items()
        if len({u.word.language for u in units if not (u.word.loan or u.word.excluded)}) > 1
    }
    if not groups:
        raise StammbaumError("Correspondences need sets with words of two languages. Code some.")
    made = alignments([[unit.as_word() for unit in units] for units in groups.values()], run)
    sets = dict(zip(groups, zip(groups.values(), made, strict=True), strict=True))
    place = {language: number for number, language in enumerate(wordlist.languages)}
    codes, spelled = {"": 0, GAP: 1}, {GAP: 1}
    sites, starts, flat = [], [0], list[tuple[int, int, int]]()

    def code(cell: str) -> int:
        if cell not in spelled:
            sound = unicodedata.normalize("NFC", canonical(cell)) or GAP
            spelled[cell] = codes.setdefault(sound, len(codes))
        return spelled[cell]

    for number in run.each("Collecting columns", list(sets)):
        units, alignment = sets[number]
        rows = [n for n, (word, _) in enumerate(units) if not (word.loan or word.excluded)]
        speakers = [place[units[n].word.language] for n in rows]
        for column in (n for n, ignored in enumerate(alignment.ignored) if not ignored):
            sounds = [code(alignment.rows[n][column]) for n in rows]
            if max(sounds) > 1:
                sites.append(Site(number, column))
                flat += zip(rows, speakers, sounds, strict=True)
                starts.append(len(flat))
    limits.require_within(len(codes), np.iinfo(np.int16).max, "different sounds")
    limits.require_within(len(sites) * len(place), 10 * limits.MATRIX_CELLS, "columns by languages")
    row, language, sound = np.array(flat, np.int64).reshape(-1, 3).T.copy()
    bounds = np.array(starts)
    owner = np.array([site.cognate_set for site in sites], np.int64)
    pattern, reflex, regular = _grouped(bounds, owner, language, sound, len(place), run)
    return Patterns(
        list(place), list(codes), sets, sites, pattern, reflex, bounds, row, sound, regular
    )


def _grouped(
    starts: Ints, owner: Ints, language: Ints, sound: Ints, languages: int, run: Run
) -> tuple[Ints, Ints, Ints]:
    from stammbaum.kernels.patterns import place_sites

    site = np.repeat(np.arange(len(owner)), np.diff(starts))
    order = np.argsort(-np.bincount(site, sound > 1, len(owner)), kind="stable")
    pattern, count = np.full(len(owner), -1), 0
    reflex = np.zeros((languages, len(owner)), np.int16)
    regular = np.zeros_like(sound)
    for turn in range(_ROUNDS):
        for part in np.array_split(order, 1 + len(sound) * len(owner) // 500_000_000):
            run.progress("Finding patterns", turn / _ROUNDS)
            count = place_sites(part, starts, language, sound, reflex, count, pattern, turn == 0)
        # A pattern recurs if it is in two sets, not just twice in one.
        in_sets = np.unique(np.column_stack([pattern, owner])[pattern >= 0], axis=0)[:, 0]
        sizes = np.bincount(in_sets, minlength=count)
        ranked = np.argsort(-sizes, kind="stable")[: (sizes > 1).sum()]
        rank = np.full(count + 1, -1)
        rank[ranked] = np.arange(count := len(ranked))
        pattern = rank[pattern]
        reflex, regular = _reflexes(pattern[site], owner[site], language, sound, languages, count)
    return pattern, reflex.astype(np.int64), regular


def _reflexes(
    pattern: Ints, owner: Ints, language: Ints, sound: Ints, languages: int, count: int
) -> tuple[np.ndarray, Ints]:
    """Each language's commonest sound in each pattern, and each cell's regular sound."""
    reflex, regular = np.zeros((languages, count), np.int16), np.zeros_like(sound)
    cells = np.flatnonzero(pattern >= 0)
    slot, kinds = language[cells] * count + pattern[cells], int(sound.max(initial=0)) + 1
    pairs, pair = np.unique(slot * kinds + sound[cells], return_inverse=True)
    # One root with several meanings is one witness.
    sets = int(owner.max(initial=0)) + 1
    times = np.bincount(np.unique(pair * sets + owner[cells]) // sets, minlength=len(pairs))
    rising = np.argsort(times, kind="stable")
    most = np.zeros(reflex.size, np.int32)
    reflex.flat[pairs[rising] // kinds], most[pairs[rising] // kinds] = (
        pairs[rising] % kinds,
        times[rising],
    )
    odd = (times[pair] == 1) | (_RARER * times[pair] <= most[slot])
    regular[cells] = np.where(odd, reflex.flat[slot], sound[cells]) * (most[slot] >= _REGULAR)
    return reflex, regular
