"""Writing tables as TSV, CSV, Excel, HTML and LaTeX."""

from __future__ import annotations

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from stammbaum.io.tables.markup import Rows, html_table, latex_table
from stammbaum.io.tables.own_format import for_csv, for_tsv
from stammbaum.io.tables.read import READING_SHEET
from stammbaum.model import limits
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import Word, Wordlist

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_576, 16_384, 32_767
_WIDE_READING = {
    READING_SHEET: [
        ["These options tell Stammbaum how to read the other sheet."],
        ["layout", "languages-in-columns"],
        ["content", "words"],
        ["codes", "next-column"],
        ["scope", "global"],
        ["loan_marks", "loan"],
        ["missing_marks"],
        ["synonym_marks"],
    ]
}


def table(rows: Rows, extension: str) -> bytes:
    """In the format that the extension names."""
    if extension == ".tex":
        return latex_table(rows).encode()
    if extension == ".html":
        return f"<!DOCTYPE html><meta charset='utf-8'>{html_table(rows)}\n".encode()
    return {".xlsx": excel, ".csv": comma_separated}.get(extension, tsv)(rows)


def tsv(rows: Rows) -> bytes:
    return "".join(
        "\t".join(cell and for_tsv(cell) for cell in map(str, row)) + "\n" for row in rows
    ).encode()


def comma_separated(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [for_csv(c) if isinstance(c, str) else c for c in row] for row in rows
    )
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def excel(rows: Rows, *, wide: bool = False) -> bytes:
    return _workbook({"Data": rows, **(_WIDE_READING if wide else {})})


def _workbook(sheets: Mapping[str, Rows]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # Formatted as text, a cell stays text even when someone edits it.
        text, heading = (
            book.add_format({"num_format": "@"}),
            book.add_format({"num_format": "@", "bold": True}),
        )
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, _EXCEL_COLUMNS - 1, 16, text)
            for number, row in enumerate(rows):
                limits.require_within(number + 1, _EXCEL_ROWS, "rows for Excel")
                for column, cell in enumerate(row):
                    limits.require_within(column + 1, _EXCEL_COLUMNS, "columns for Excel")
                    if not isinstance(cell, str):
                        sheet.write_number(number, column, cell, book.formats[0])
                    elif len(cell) > _EXCEL_CELL:
                        raise StammbaumError(
                            f"Row {number + 1} has a cell too long for Excel. Use TSV."
                        )
                    elif cell:
                        sheet.write_string(number, column, cell, text if number else heading)
    return content.getvalue()


def wide_rows(wordlist: Wordlist) -> Iterator[list[str]]:
    """A form and a code column per language. Synonyms go on further rows of their concept."""
    cells: dict[tuple[int, int], list[Word]] = defaultdict(list)
    for word in wordlist.words.values():
        cells[word.concept, word.language].append(word)
    yield [
        "No.",
        "Concept",
        *(n for row in wordlist.languages.values() for n in (row.name, f"{row.name} #")),
    ]
    for number, concept in enumerate(wordlist.concepts.values(), 1):
        columns = [cells.get((concept.id, language), []) for language in wordlist.languages]
        for line in range(max([1, *map(len, columns)])):
            row = ["", ""] if line else [str(number), concept.name]
            for words in columns:
                row += [words[line].form, _code(words[line])] if line < len(words) else ["", ""]
            yield row


def _code(word: Word) -> str:
    codes = [f"{number}{'?' * word.doubt}" for number in word.sets]
    if word.unrelated and not word.sets:
        codes.append("unrelated")
    return " & ".join(codes + ["loan"] * word.loan)


def character_rows(matrix: CharacterMatrix) -> Iterator[list[str | float]]:
    cells: dict[tuple[int, int], list[str]] = defaultdict(list)
    for language, state in zip(matrix.language.tolist(), matrix.state.tolist(), strict=True):
        cells[int(matrix.state_character[state]), language].append(matrix.state_names[state])
    optional = [
        n for n in ("direction", "excluded") if any(getattr(c, n) for c in matrix.characters)
    ]
    yield ["Character", "Weight", "Type", *map(str.title, optional), *matrix.languages]
    for number, character in enumerate(matrix.characters):
        states = ("/".join(cells.get((number, n), "?")) for n in range(len(matrix.languages)))
        yield [
            character.name,
            character.weight,
            character.kind,
            *(getattr(character, n) for n in optional),
            *states,
        ]


def distance_rows(
    matrix: DistanceMatrix, *, as_similarity: bool = False
) -> Iterator[list[str | float]]:
    yield ["Language", *matrix.languages]
    table = np.round(100 * (1 - matrix.values), 1) if as_similarity else np.round(matrix.values, 12)
    for name, values in zip(matrix.languages, table.tolist(), strict=True):
        yield [name, *values]
