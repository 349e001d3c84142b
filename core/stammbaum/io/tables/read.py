"""Reading one or more sheets as a dataset."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from stammbaum.io.source import is_legacy
from stammbaum.io.tables import conventions, long, matrices, squares, varieties, wide
from stammbaum.io.tables.cells import is_blank
from stammbaum.io.tables.entries import Harvest
from stammbaum.io.tables.guess import guess
from stammbaum.io.tables.reading import SENTENCES, Reading
from stammbaum.io.tables.shape import Shape
from stammbaum.io.tables.sheets import Sheet
from stammbaum.io.tables.words import WordMaker, unglued
from stammbaum.model.dataset import Dataset, Origin
from stammbaum.model.errors import Ambiguous, StammbaumError, concerning, listing
from stammbaum.model.run import Run
from stammbaum.model.wordlist import name_key

#: A sheet of this name, with options in column A and values beside them, says how to read the rest.
READING_SHEET = "Stammbaum reading"


@dataclass
class Seen:
    """What was made of the sheets, as far as reading got. The preview shows it."""

    sheets: list[Sheet] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


def read(sheets: list[Sheet], chosen: Reading, run: Run, seen: Seen) -> Dataset:
    reading = _with_stored_options(sheets, chosen)
    sheets = [sheet for sheet in sheets if sheet.name != READING_SHEET]
    if reading.content not in ("words", "characters"):
        sheets = list(map(squares.with_headings, sheets))
    seen.sheets = sheets
    shapes, code_shapes = _choose(list(_shapes(sheets, reading, run)), reading, run)
    seen.shapes = shapes
    first, harvest = shapes[0], _gather(shapes, run)
    parts: dict[str, Any]
    if first.content == "characters":
        parts = {"characters": matrices.characters(harvest, reading.missing_marks)}
    elif first.content in ("distances", "similarities"):
        parts = {"distances": matrices.distances(harvest, reading.content)}
    else:
        if first.codes == "glued":
            harvest.entries = list(map(unglued, harvest.entries))
        if first.codes in ("none", "sheet") and reading.codes != "none":
            shapes += _attach_codes(harvest, first, code_shapes, run)
        reading = conventions.settle(harvest.entries, shapes, reading)
        WordMaker(harvest, reading).make(run)
        if not harvest.builder.words:
            raise StammbaumError("No words were found in it.")
        parts = {"wordlist": harvest.builder.finish()}
        files = {shape.sheet.file for shape in shapes}
        if tables := [shape for shape in code_shapes if shape.sheet.file not in files]:
            parts["characters"] = matrices.characters(_gather(tables, run), chosen.missing_marks)
            shapes = shapes + tables
    sheet = first.sheet
    found: dict[str, Any] = {"layout": first.layout, "content": first.content, "codes": first.codes}
    if len(shapes) == 1:
        found |= {"rows": first.notable_rows(), "columns": first.notable_columns()}
        found |= {"separator": sheet.separator, "encoding": sheet.encoding}
        found |= {} if sheet.separator else {"sheet": sheet.name}
    reading = reading.model_copy(update=found)
    notes = [*_sentences(reading, harvest), *dict.fromkeys(harvest.notes)]
    if unused := [
        s.name for s in sheets if s.rows and all(s is not shape.sheet for shape in shapes)
    ]:
        notes.append(f"Not read: {listing(unused)}.")
    origin = Origin(
        sheet.file,
        "table",
        tuple(notes),
        tuple(harvest.skipped),
        reading.plain(),
        chosen.plain(),
    )
    return Dataset(origins=(origin,), **parts)


def _with_stored_options(sheets: Sequence[Sheet], chosen: Reading) -> Reading:
    stored: dict[str, Any] = {
        row[0]: [cell for cell in row[1:] if cell] if row[0].endswith("_marks") else row[1]
        for sheet in sheets
        if sheet.name == READING_SHEET and sheet.width > 1
        for row in sheet.rows
        if row[0] in Reading.model_fields
    }
    return Reading.checked(stored | chosen.plain()) if stored else chosen


def _shapes(sheets: Sequence[Sheet], reading: Reading, run: Run) -> Iterator[Shape]:
    """Each file must have a table, but a workbook's other sheets may hold anything."""
    by_file: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        by_file[sheet.file].append(sheet)
    for file, found in by_file.items():
        with concerning(file):
            wanted = [s for s in found if s.separator or reading.sheet in (None, s.name)]
            if not wanted:
                names = listing([sheet.name for sheet in found])
                raise StammbaumError(f"There is no sheet ‘{reading.sheet}’, only {names}.")
            largest = max(wanted, key=lambda sheet: sum(len("".join(row)) for row in sheet.rows))
            for sheet in found:
                run.progress("Finding the layout")
                try:
                    shape = guess(sheet, reading if sheet in wanted else Reading())
                except StammbaumError:
                    if sheet is largest:
                        raise
                    continue
                if sheet in wanted or shape.content == "characters":
                    yield shape


def _choose(shapes: list[Shape], reading: Reading, run: Run) -> tuple[list[Shape], list[Shape]]:
    """The sheets to read, and those that might hold their codes."""
    named = [shape for shape in shapes if shape.sheet.name == reading.sheet]
    worded = [shape for shape in named or shapes if shape.content == "words"]
    if not worded:
        first = (named or shapes)[0]
        alike = (s for s in reversed(named or shapes) if s.content == first.content == "characters")
        return list({shape.sheet.file: shape for shape in alike}.values())[::-1] or [first], []
    chosen = []
    for file in dict.fromkeys(shape.sheet.file for shape in worded):
        rivals = [shape for shape in worded if shape.sheet.file == file]
        chosen += _complementary(rivals, run) if len(rivals) > 1 else rivals
    return chosen, [shape for shape in shapes if shape.content == "characters"]


def _complementary(shapes: list[Shape], run: Run) -> list[Shape]:
    """The sheets of one workbook that together make up its wordlist."""
    cells = {shape: _cells(_gather([shape], run)) for shape in shapes}
    largest = max(shapes, key=lambda shape: len(cells[shape]))
    languages, concepts = ({cell[part] for cell in cells[largest]} for part in (0, 1))
    # A part shares the languages or the concepts; a list of sources or sites shares neither.
    parts = [
        shape
        for shape in shapes
        if sum(a in languages or b in concepts for a, b in cells[shape]) > len(cells[shape]) / 2
    ] or [largest]
    if len(set().union(*(cells[shape] for shape in parts))) < 0.95 * sum(
        len(cells[s]) for s in parts
    ):
        answers = {shape.sheet.name: f"{len(cells[shape]):,} words" for shape in parts}
        raise Ambiguous(
            "Several sheets hold the same words. Which should be read?", "sheet", answers
        )
    return parts


def _cells(harvest: Harvest) -> dict[tuple[str, str], str]:
    """The filled cells by the names of their language and concept."""
    named = harvest.builder.finish()
    languages = {row.id: name_key(row.name) for row in named.languages.values()}
    concepts = {row.id: name_key(row.name) for row in named.concepts.values()}
    return {
        (languages[e.language], concepts[e.concept]): e.text
        for e in harvest.entries
        if not is_blank(e.text)
    }


def _gather(shapes: Sequence[Shape], run: Run) -> Harvest:
    harvest = Harvest()
    for shape in shapes:
        with concerning(shape.sheet.file):
            {"long": long, "varieties": varieties}.get(shape.layout, wide).gather(
                shape, harvest, run
            )
            harvest.list_skipped_rows(shape)
    return harvest


def _attach_codes(harvest: Harvest, first: Shape, candidates: list[Shape], run: Run) -> list[Shape]:
    """Take codes from a sheet with the same languages and concepts, in whatever order."""
    named = harvest.builder.finish()
    keys = [
        (
            name_key(named.languages[entry.language].name),
            name_key(named.concepts[entry.concept].name),
        )
        for entry in (harvest.entries if candidates else ())
    ]
    for shape in candidates:
        codes = _cells(_gather([shape], run))
        if len(codes.keys() & set(keys)) > len(codes) / 2:
            harvest.entries = [
                e._replace(code=codes.get(k, ""))
                for e, k in zip(harvest.entries, keys, strict=True)
            ]
            if unmatched := sorted(" ".join(key) for key in codes.keys() - set(keys)):
                harvest.notes.append(f"Codes with no word: {listing(unmatched)}.")
            first.codes = "sheet"
            return [shape]
    if first.codes == "sheet":
        raise StammbaumError("No second sheet or file has codes for these languages and concepts.")
    return []


def _sentences(reading: Reading, harvest: Harvest) -> Iterator[str]:
    shown = ["layout", "content" if reading.content != "words" else "codes"]
    if any(entry.code for entry in harvest.entries):
        shown += ["scope"] + ["zero"] * any(entry.code in ("0", "0.0") for entry in harvest.entries)
    yield from (f"{SENTENCES[option][getattr(reading, option)]}." for option in shown)
    for option in ("missing_marks", "uncoded_marks", "loan_marks", "synonym_marks"):
        if marks := getattr(reading, option):
            listed = listing([f"‘{mark}’" for mark in marks], 12)
            yield f"{Reading.model_fields[option].title}: {listed}."
    if any(word.extra.get("Loan mark", "")[:1] == "-" for word in harvest.builder.words.values()):
        yield "Negative codes mark loans."
    if is_legacy(reading.encoding):
        yield f"The encoding was taken to be {reading.encoding}; check the accented letters."
