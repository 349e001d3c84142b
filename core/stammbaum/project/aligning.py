"""Edits to alignments, and keeping them whole when words change their sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate

from stammbaum.cognacy.fitting import fitted
from stammbaum.model.wordlist import Word, tidy
from stammbaum.phonetics.alignment import (
    GAP,
    Alignment,
    Unit,
    coded_units,
    is_stale,
    own_alignment,
    pieces,
    without_gaps,
)
from stammbaum.phonetics.segments import cut, tokens
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit

Step = Callable[[Alignment, Collection[int], int], int]
#: These change a word's segments, and need not turn an automatic alignment into a hand-made one.
_RESEGMENTING = (Alignment.join, Alignment.split, Alignment.cut)
# In a bulk edit, new members are fitted when they are looked at, which keeps the edit quick.
_MOST_FITTED = 50


def units_in(words: Sequence[Word], number: int, whole: bool) -> list[Unit]:
    """Those that share the set's alignment."""
    if whole:
        return [Unit(word) for word in words if word.sets and word.sets[0] == number]
    units = (unit for word in words for unit in coded_units(word))
    return [unit for unit in units if unit.cognate_set == number and unit.part is not None]


def step(
    name: str, units: Sequence[Unit], shown: Alignment, do: Step, chosen: Sequence[int], column: int
) -> tuple[Edit, int]:
    """The edit, and the column in which the cursor then is."""
    changed = shown.copied()
    cursor = do(changed, chosen, min(column, len(shown.ignored) - 1))
    emptied = sum(all(row[n : n + 1] in ([], [GAP]) for row in changed.rows) for n in range(cursor))
    changed = changed.tidied()
    by_hand = do not in _RESEGMENTING or any(own_alignment(unit.as_word()) for unit in units)
    edit = stored(name, units, changed, by_hand) if changed != shown else Edit("", [])
    return edit, min(cursor - emptied, len(changed.ignored) - 1)


def stored(name: str, units: Sequence[Unit], alignment: Alignment, by_hand: bool = True) -> Edit:
    before = {unit.word.id: unit.word for unit in units}
    after = dict(before)
    # Later morphemes first, since cutting one renumbers those after it.
    for place, unit in reversed(list(enumerate(units))):
        cells = alignment.text(place).split()
        after[unit.word.id] = _with_row(after[unit.word.id], unit.part, cells, by_hand)
    return Edit(name, [Change("word", n, word, after[n]) for n, word in before.items()])


def _with_row(word: Word, part: int | None, cells: list[str], by_hand: bool) -> Word:
    if part is not None:
        row = tokens(word) if is_stale(word) or not word.alignment else word.alignment.split()
        for span in pieces(row)[part : part + 1]:
            row[span] = cells
        cells = row
    keep = by_hand or bool(own_alignment(word))
    word = word._replace(alignment=" ".join(cells)) if keep else word
    return resegmented(word, without_gaps(cells))


def resegmented(word: Word, new: Sequence[str]) -> Word:
    """A morpheme keeps its set if it still begins at the same letter."""
    old = without_gaps(tokens(word))
    if list(new) == old:
        return word

    def starts(cells: Sequence[str]) -> list[int]:
        sizes = (sum(len(c.rpartition("/")[2]) for c in cells[span]) for span in pieces(cells))
        return [0, *accumulate(sizes)][:-1]

    parts = word.parts
    if parts and len(starts(old)) != len(starts(new)):
        coded = dict(zip(starts(old), parts, strict=False))
        parts = tuple(coded.get(start) for start in starts(new))
    return word._replace(segments=" ".join(new), parts=parts if any(parts) else ())


def set_segments(word: Word, text: str) -> Edit:
    """Without any, the word's sounds are again the letters of its form."""
    after = resegmented(word, tidy(text).split() or cut(word.form))
    after = after if text.strip() else after._replace(segments="")
    return Edit(f"Segment ‘{word.form}’", [Change("word", word.id, word, after)])


def join_morphemes(unit: Unit) -> Edit:
    """Take away the boundary before a morpheme."""
    word = unit.word
    row = tokens(word) if is_stale(word) or not word.alignment else word.alignment.split()
    for span in pieces(row)[unit.part or 0 :][: bool(unit.part)]:
        del row[span.start - 1]
    after = _with_row(word, None, row, by_hand=False)
    return Edit(f"Join morphemes of ‘{word.form}’", [Change("word", word.id, word, after)])


def kept_aligned(project: Project, edit: Edit) -> Edit:
    """Fit the words that an edit moves to the hand-made alignments of their new sets."""
    changes = {change.id: change for change in edit.changes if change.table == "word"}
    arriving: dict[tuple[int, bool], dict[tuple[int, int | None], int | None]] = defaultdict(dict)
    for _, _, before, after in changes.values():
        # A file that brings a set and a row together has made them fit.
        if (
            before
            and after
            and (before.alignment, before.segments) == (after.alignment, after.segments)
        ):
            for unit in coded_units(after):
                came_from = Unit(before, unit.part).cognate_set
                if unit.cognate_set and unit.cognate_set != came_from:
                    arriving[unit.cognate_set, unit.part is None][unit.key] = came_from
    for (number, whole), origins in arriving.items():
        ids = sorted({word.id for word in project.members(number)} | {key[0] for key in origins})
        words = [changes[n].after if n in changes else project.tables["word"][n] for n in ids]
        units = units_in([word for word in words if word], number, whole)
        aligned = [unit for unit in units if unit.word.alignment]
        # A word that is aligned as a whole is not realigned for the sake of a morpheme.
        if not aligned or (not whole and any(unit.word.sets for unit in aligned)):
            continue
        if len(arriving) > _MOST_FITTED and not any(unit.key in origins for unit in aligned):
            continue
        if whole and len(aligned) == 1 and aligned[0].key in origins:
            word = aligned[0].word
            made = [Change("word", word.id, word, word._replace(alignment=""))]
        else:
            keys = [origins.get(unit.key, number) or unit.key for unit in units]
            made = stored("", units, fitted([unit.as_word() for unit in units], keys)).changes
        for change in made:
            if change.id in changes or not is_stale(change.before):
                changes[change.id] = change._replace(before=project.tables["word"][change.id])
    others = [change for change in edit.changes if change.table != "word"]
    return Edit(edit.name, [*others, *changes.values()]) if arriving else edit
