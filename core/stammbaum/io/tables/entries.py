"""Cells gathered from sheets of any layout, before their conventions are known."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stammbaum.io.builder import Builder
from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.shape import Shape, is_remark
from stammbaum.io.tables.sheets import Sheet
from stammbaum.model.dataset import Skipped
from stammbaum.model.wordlist import NO_EXTRA


class Entry(NamedTuple):
    """One cell of words, with what stands beside it."""

    sheet: Sheet
    row: int
    column: int
    language: int
    concept: int
    text: str
    code: str = ""
    #: Other cells about this word, by their `Role`.
    cells: Mapping[str, str] = NO_EXTRA
    extra: Mapping[str, str] = NO_EXTRA


@dataclass
class Harvest:
    builder: Builder = field(default_factory=Builder)
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _covered: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def skip(self, sheet: Sheet, row: int, column: int | None, reason: str) -> None:
        cells = sheet.rows[row] if column is None else [sheet.rows[row][column]]
        self.skipped.append(
            Skipped(sheet.place(row, column), " | ".join(filter(None, cells)), reason)
        )

    def list_skipped_rows(self, shape: Shape) -> None:
        # Neither a divider nor a language that has no word in one block is worth a mention.
        harmless = {"", "#", *(language.name for language in self.builder.languages.values())}
        for number, row in enumerate(shape.sheet.rows):
            if shape.rows[number] is Role.SKIP and "".join(row) not in harmless:
                reason = "a comment or setting" if is_remark(row) else "a title, heading or note"
                self.skip(shape.sheet, number, None, reason)

    def concept(self, name: str, number: str, languages: set[int]) -> int:
        """A concept of this name that these languages do not have yet, or a new one."""
        builder = self.builder
        taken = [
            c for c in builder.concepts_named(name) if not languages.isdisjoint(self._covered[c])
        ]
        concept = builder.concept(name, number, taken)
        self._covered[concept] |= languages
        return concept
