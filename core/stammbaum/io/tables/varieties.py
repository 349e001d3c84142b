"""One block of gloss and word rows per language, as WordSurv 7 writes it."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from stammbaum.io.tables.entries import Entry, Harvest
from stammbaum.io.tables.reading import Reading, Role
from stammbaum.io.tables.shape import Shape, chosen_rows, filled
from stammbaum.io.tables.sheets import Sheet, column_letter
from stammbaum.io.tables.vocabulary import heading_role
from stammbaum.model.run import Run
from stammbaum.model.wordlist import name_key

# WordSurv writes five lines about the survey, and two about a language after its name.
_PREAMBLE, _ABOUT = 5, 2


def guess(sheet: Sheet, reading: Reading) -> Shape | None:
    runs = groupby(range(len(sheet.rows)), lambda n: any(sheet.rows[n]))
    blocks = [list(rows) for has_text, rows in runs if has_text]
    labels = [{name_key(sheet.rows[n][0]) for n in block} - {""} for block in blocks]
    counts = Counter(label for found in labels for label in found)
    if len(blocks) < 2 or sheet.width > 12:
        return None
    rows = [Role.SKIP] * len(sheet.rows)
    lists = [
        b
        for b, found in zip(blocks, labels, strict=True)
        if sum(counts[x] > 1 for x in found) >= max(2, len(found) / 3)
    ]
    for block in lists:
        if (
            block[0] < _PREAMBLE < block[-1]
            and len(lists) > 1
            and _about(sheet, lists[1]) == _ABOUT
        ):
            block = [n for n in block if n >= _PREAMBLE]
        name, about = sheet.rows[block[0]], _about(sheet, block)
        # Stacked blocks of a wide table repeat their corner cell or leave it empty.
        if not name[0] or counts[name_key(name[0])] > 1 or (filled(name) > 1 and about < _ABOUT):
            return None
        rows[block[0] : block[-1] + 1] = (
            [Role.LANGUAGE] + [Role.EXTRA] * about + [Role.DATA] * (len(block) - 1 - about)
        )
    if len(lists) < 2 or len(lists) < len(blocks) / 2:
        return None
    for number, role in chosen_rows(sheet, reading).items():
        rows[number] = role
    return Shape(
        sheet, "varieties", rows, [Role.CONCEPT, Role.FORM] + [Role.EXTRA] * (sheet.width - 2)
    )


def _about(sheet: Sheet, block: list[int]) -> int:
    """How many rows after a language's name are headings or facts rather than words."""
    top = [sheet.rows[n] for n in block[: 1 + _ABOUT]]
    headed = [n for n, row in enumerate(top) if heading_role(row[0]) is Role.CONCEPT and n]
    if headed:
        return headed[-1]
    # A short list typed by hand has words at once; WordSurv's rows of facts are lone or long.
    return (
        _ABOUT
        if len(top) > _ABOUT and (sheet.width > 2 or filled(top[1]) != 2 or filled(top[0]) > 1)
        else 0
    )


def gather(shape: Shape, harvest: Harvest, run: Run) -> None:
    sheet, builder = shape.sheet, harvest.builder
    language = concept = 0
    for number, (role, row) in enumerate(zip(shape.rows, sheet.rows, strict=True)):
        if role is Role.LANGUAGE:
            run.progress("Reading words", number / len(sheet.rows))
            language, concept = builder.language(row[0]), 0
        if role in (Role.LANGUAGE, Role.EXTRA) and language:
            about = " | ".join(filter(None, row[role is Role.LANGUAGE :]))
            known = builder.languages[language]
            if about:
                builder.languages[language] = known._replace(
                    extra={**known.extra, f"Line {len(known.extra) + 1}": about}
                )
        elif role is Role.DATA:
            # An empty gloss continues the one above.
            concept = builder.concept(row[0]) if row[0] else concept
            if language and concept:
                extra = {
                    f"Column {column_letter(c)}": cell
                    for c, cell in enumerate(row)
                    if c > 1 and cell
                }
                harvest.entries.append(
                    Entry(sheet, number, 1, language, concept, row[1], extra=extra)
                )
            else:
                harvest.skip(sheet, number, None, "it has no language or no concept")
