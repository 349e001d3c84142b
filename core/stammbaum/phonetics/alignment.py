"""An alignment, and what a person can do to it. Removing a row's gaps always gives its word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import paced
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.segments import CUTS, canonical, halves, tokens

GAP, CUT = "-", "+"
_NO_TOKENS = frozenset("-()")


def without_gaps(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell not in _NO_TOKENS]


def is_stale(word: Word) -> bool:
    """Whether the word was corrected after it was aligned."""
    return bool(word.alignment) and own_alignment(word) is None


def pieces(cells: Sequence[str]) -> list[slice]:
    """Where each morpheme lies."""
    cuts = [place for place, cell in enumerate(cells) if cell in CUTS]
    return [slice(a + 1, b) for a, b in zip([-1, *cuts], [*cuts, len(cells)], strict=True)]


class Unit(NamedTuple):
    """A whole word or, with a `part`, one of its morphemes."""

    word: Word
    part: int | None = None

    @property
    def key(self) -> tuple[int, int | None]:
        return self.word.id, self.part

    @property
    def cognate_set(self) -> int | None:
        """The one whose alignment it is in."""
        found = self.word.sets if self.part is None else self.word.parts[self.part :]
        return found[0] if found else None

    def as_word(self) -> Word:
        word = self.word
        if self.part is None:
            return word
        own, row = (
            " ".join(
                part for span in pieces(cells)[self.part : self.part + 1] for part in cells[span]
            )
            for cells in (tokens(word), [] if is_stale(word) else word.alignment.split())
        )
        sets = (self.cognate_set,) if self.cognate_set else ()
        form = own.replace(" ", "")
        return word._replace(form=form, segments=own, alignment=row, sets=sets, parts=(), extra={})


def morphemes_of(word: Word) -> list[Unit]:
    return [Unit(word, part) for part in range(max(len(pieces(tokens(word))), len(word.parts)))]


def coded_units(word: Word) -> Iterator[Unit]:
    yield from [Unit(word)] * bool(word.sets)
    yield from (Unit(word, part) for part, number in enumerate(word.parts) if number)


def units_by_set(words: Iterable[Word]) -> dict[int, list[Unit]]:
    """Words as wholes where they are so coded, and otherwise by their morphemes."""
    found: dict[int, list[Unit]] = defaultdict(list)
    for word in paced(words):
        for unit in [Unit(word)] if word.sets else coded_units(word):
            found[unit.cognate_set or 0].append(unit)
    return found


class Alignment(NamedTuple):
    rows: list[list[str]]
    #: For each column, whether it is left out of comparison. Files put those in brackets.
    ignored: list[bool]

    @classmethod
    def of_row(cls, cells: Iterable[str]) -> Alignment:
        row, ignored, inside = [], [], False
        for cell in cells:
            if cell in ("(", ")"):
                inside = cell == "("
            else:
                row.append(cell)
                ignored.append(inside)
        return cls([row], ignored)

    def text(self, row: int) -> str:
        if not any(self.ignored):
            return " ".join(self.rows[row])
        cells: list[str] = []
        for inside, run in groupby(range(len(self.ignored)), self.ignored.__getitem__):
            cells += [*"(" * inside, *(self.rows[row][column] for column in run), *")" * inside]
        return " ".join(cells)

    def tidied(self) -> Alignment:
        """Rows of one length, and no column of gaps alone."""
        width = max(map(len, self.rows))
        rows = [row + [GAP] * (width - len(row)) for row in self.rows]
        ignored = self.ignored + [False] * width
        kept = [n for n, cells in enumerate(zip(*rows, strict=True)) if set(cells) != {GAP}]
        if len(kept) < width:
            rows = [[row[n] for n in kept] for row in rows]
        return Alignment(rows, [ignored[n] for n in kept])

    def copied(self) -> Alignment:
        return Alignment([list(row) for row in self.rows], list(self.ignored))

    def _widen(self, column: int) -> None:
        for row in self.rows:
            row.insert(column, GAP)
        self.ignored.insert(
            column, 0 < column < len(self.ignored) and all(self.ignored[column - 1 : column + 1])
        )

    # Each of these changes the chosen rows in place, and returns where the cursor goes.

    def insert_gap(self, chosen: Collection[int], column: int) -> int:
        for place in chosen:
            self.rows[place].insert(column, GAP)
        return column + 1

    def remove_gap(self, chosen: Collection[int], column: int) -> int:
        """The gap before the cursor or, if there is none, the one under it."""
        for at in (column - 1, column):
            if gapped := [p for p in chosen if at >= 0 and self.rows[p][at] == GAP]:
                for place in gapped:
                    self.rows[place].append(self.rows[place].pop(at))
                return at
        return column

    def slide_right(self, chosen: Collection[int], column: int) -> int:
        """The sound pushes its neighbours along, as far as the nearest gap."""
        for row in (self.rows[place] for place in chosen if self.rows[place][column] != GAP):
            if GAP in row[column:]:
                del row[row.index(GAP, column)]
            row.insert(column, GAP)
        return column + 1

    def slide_left(self, chosen: Collection[int], column: int) -> int:
        moving = [self.rows[place] for place in chosen if self.rows[place][column] != GAP]
        if any(GAP not in row[:column] for row in moving):
            self._widen(0)
            column += 1
        for row in moving:
            row.insert(column, row.pop(column - 1 - row[:column][::-1].index(GAP)))
        return max(column - 1, 0)

    def join(self, chosen: Collection[int], column: int) -> int:
        """Make one sound of this and the next."""
        for row in (self.rows[place] for place in chosen):
            after = next((n for n in range(column + 1, len(row)) if row[n] != GAP), column)
            if after > column and canonical(row[column]) and canonical(row[after]):
                row[column], row[after] = _joined(row[column], row[after]), GAP
        return column

    def split(self, chosen: Collection[int], column: int) -> int:
        parted = {p: found for p in chosen if (found := halves(self.rows[p][column]))}
        if any(self.rows[place][column + 1 : column + 2] != [GAP] for place in parted):
            self._widen(column + 1)
        for place, two in parted.items():
            self.rows[place][column : column + 2] = two
        return column

    def cut(self, chosen: Collection[int], column: int) -> int:
        """Put a morpheme boundary before the cursor, or take away the one that is there."""
        uncut = []
        for row in (self.rows[place] for place in chosen):
            near = [n for n in range(column) if row[n] != GAP][-1:]
            if marks := [n for n in (column, *near) if row[n] in CUTS]:
                row[marks[0]] = GAP
            elif near and without_gaps(row[column:]) and without_gaps(row[column:])[0] not in CUTS:
                uncut.append(row)
        before = {row[column - 1] for row in self.rows}
        if uncut and not (before <= {GAP, *CUTS} and all(r[column - 1] == GAP for r in uncut)):
            self._widen(column)
            column += 1
        for row in uncut:
            row[column - 1] = CUT
        return column

    def leave_out(self, chosen: Collection[int], column: int) -> int:
        self.ignored[column] = not self.ignored[column]
        return column


def _joined(first: str, second: str) -> str:
    """In `x/y`, the source's spellings and the sounds are joined each on their side."""
    if "/" not in first + second:
        return first + second
    (a, *_, b), (c, *_, d) = (2 * cell.split("/") for cell in (first, second))
    return f"{a}{c}/{b}{d}"


def own_alignment(word: Word) -> Alignment | None:
    """Its row, if it has one that still spells it. The value is shared, so do not change it."""
    return (
        _parsed(word.alignment, word.segments or " ".join(tokens(word))) if word.alignment else None
    )


@lru_cache(16384)
def _parsed(row: str, segments: str) -> Alignment | None:
    found = Alignment.of_row(row.split())
    return found if without_gaps(found.rows[0]) == without_gaps(segments.split()) else None


def typed_row(word: Word, text: str) -> list[str]:
    if without_gaps(text.split()) != without_gaps(tokens(word)):
        raise StammbaumError(
            f"Without its gaps, the row must be the word: ‘{' '.join(tokens(word))}’."
        )
    return text.split()
