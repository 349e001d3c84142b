"""The cells of text files and workbooks, as trimmed text."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from stammbaum.io.source import Source
from stammbaum.io.tables.vocabulary import heading_role
from stammbaum.model import limits
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)( [^>]*|/?)>")
_ODS_REPEAT = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,18})"')


@dataclass(frozen=True, eq=False)
class Sheet:
    file: str
    #: The sheet's name in a workbook, or the file's without its extension.
    name: str
    #: All of the same length.
    rows: list[list[str]]
    #: How many cells each row had as it was saved.
    lengths: list[int]
    separator: str | None = None
    encoding: str | None = None

    @classmethod
    def padded(cls, file: str, name: str, rows: list[list[str]], *text: str) -> Sheet:
        lengths = [len(row) for row in rows]
        for row in rows:
            while row and not row[-1]:
                row.pop()
        width = max(map(len, rows), default=0)
        limits.require_within(width * len(rows), limits.SHEET_CELLS, "cells in the sheet")
        for row in rows:
            row.extend([""] * (width - len(row)))
        return cls(file, name, rows, lengths, *text)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def place(self, row: int, column: int | None = None) -> str:
        cell = f"row {row + 1}" if column is None else f"cell {column_letter(column)}{row + 1}"
        return cell if self.separator else f"{self.name}, {cell}"


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def text_sheet(source: Source, text: str, encoding: str, separator: str | None, run: Run) -> Sheet:
    if "\0" in text:
        raise StammbaumError("This is neither text nor a spreadsheet that Stammbaum reads.")
    if declared := _DECLARED.match(text):
        names = {mark: name for name, mark in SEPARATORS.items()}
        separator, text = separator or names.get(declared[1]), text[declared.end() - 1 :]
    separator = separator or _likeliest_separator(text)
    cells = text.count("\n") + text.count(SEPARATORS.get(separator, "  "))
    limits.require_within(cells, limits.SHEET_CELLS, "cells in the table")
    limits.require_within(text.count("\n"), 2 * limits.WORDS, "rows in the table")
    rows: list[list[str]] = []
    for row in _rows(text, separator):
        if len(rows) % 8192 == 0:
            run.progress("Reading the table")
        rows.append([cell.strip() for cell in row])
    return Sheet.padded(source.name, source.stem, rows, separator, encoding)


def _likeliest_separator(text: str) -> str:
    """The one that gives most lines the same number of cells. Words are full of the others."""
    lines = [line for line in islice(io.StringIO(text), 400) if line.strip() and line[0] != "#"]
    csv.field_size_limit(limits.FILE_BYTES)

    def regularity(name: str) -> float:
        widths = [len(next(csv.reader([line], delimiter=SEPARATORS[name]))) for line in lines]
        usual = max(Counter(width for width in widths if width > 1).values(), default=0)
        # Nobody types a tab inside a word, so ragged rows do not speak against it.
        split = sum(width > 1 for width in widths)
        return 2 * split if name == "tab" and split > len(lines) / 2 else usual

    for name, mark in SEPARATORS.items():
        if any(
            sum(bool(heading_role(cell)) for cell in line.split(mark)) > 3 for line in lines[:1]
        ):
            return name
    best = max(SEPARATORS, key=regularity)
    spaced = sum("  " in line.strip() for line in lines)
    return "spaces" if spaced > 2 * regularity(best) else best


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    if separator == "spaces":
        yield from _aligned_rows(text.split("\n"))
        return
    mark, lines, position = SEPARATORS[separator], io.StringIO(text).readlines(), 0
    while position < len(lines):
        line = lines[position].rstrip("\n")
        row, used = line.split(mark), 1
        if '"' in line and not (line[0] == "#" and mark not in line):
            rest = (lines[place] for place in range(position, min(position + 1000, len(lines))))
            reader = csv.reader(rest, delimiter=mark, strict=True, skipinitialspace=True)
            try:
                quoted = next(reader)
                # LingPy and EDICTOR never quote, so there a quotation mark is just a letter.
                swallowed = (
                    reader.line_num > 1 or len(quoted) != lines[position - 1].count(mark) + 1
                )
                if mark != "\t" or not (swallowed and any("\t" in cell for cell in quoted)):
                    row, used = quoted, reader.line_num
            except csv.Error as error:
                row = next(csv.reader([line], delimiter=mark)) if mark != "\t" else row
                if mark != "\t" and line.count('"') % 2:
                    cause = "A quotation mark is never closed."
                    raise StammbaumError(cause, place=f"line {position + 1}") from error
        position += used
        yield row


def _aligned_rows(lines: list[str]) -> Iterator[list[str]]:
    """Columns lined up with spaces. In a short row, the cells' positions show which are empty."""
    found = [list(re.finditer(r"\S+(?: \S+)*", line)) for line in lines]
    starts = [cell.start() for cell in max(found, key=len)]
    for cells in found:
        row = [""] * len(starts)
        column = -1
        for done, cell in enumerate(cells):
            free = range(column + 1, len(starts) - len(cells) + done + 1)
            column = min((abs(starts[place] - cell.start()), place) for place in free)[1]
            row[column] = cell[0]
        yield row


def workbook_sheets(source: Source, run: Run) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    if source.content.startswith(b"PK"):
        _require_modest_sheets(source)
    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                run.progress("Reading the workbook")
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [[_text(value) for value in row] for row in values]
                sheets.append(Sheet.padded(source.name, about.name, rows))
    except BaseException as error:
        # The library's Rust panics do not derive from Exception.
        if not isinstance(error, CalamineError | OSError) and "Panic" not in type(error).__name__:
            raise
        raise StammbaumError(f"The workbook is damaged or locked ({error}).") from error
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    return str(getattr(value, "value", value)).strip()


def _require_modest_sheets(source: Source) -> None:
    """A tiny file can claim a cell far away, and the library would allocate all in between."""
    with source.archive() as archive:
        for name in archive.namelist():
            if name == "content.xml":
                cells = _ods_cells(archive.read(name))
            elif name.endswith(".xml"):
                places = _XLSX_CELL.findall(archive.read(name))
                letters = {column.decode() for column, _ in places}
                width = max(map(column_number, letters), default=0) + 1
                cells = width * max((int(row[:18]) for _, row in places), default=0)
            else:
                continue
            limits.require_within(cells, limits.SHEET_CELLS, "cells in a sheet")


def _ods_cells(content: bytes) -> int:
    total = height = width = row = column = 0
    for tag, attributes in _ODS_TAG.findall(content):
        repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
        if tag == b"table":
            total, height, width, row = total + height * width, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value" in attributes or not attributes.endswith(b"/"):
                height, width = row, max(width, column)
    return total + height * width
