"""A CLDF dataset's tables as text, with columns found by role."""

from __future__ import annotations

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from stammbaum.io.cldf.columns import CLASHING
from stammbaum.io.source import Source
from stammbaum.model import limits
from stammbaum.model.errors import StammbaumError, concerning

#: Gives the file of this name beside the metadata, if there is one.
Neighbours = Callable[[str], Source | None]
Row = dict[str, str]


@dataclass
class Table:
    source: Source
    header: list[str]
    rows: list[list[str]]
    #: Column names by CLDF property.
    roles: dict[str, str]
    separators: dict[str, str]
    description: dict[str, Any] = field(repr=False)

    def records(self, **wanted: str | tuple[str, ...]) -> Iterator[tuple[Row, Row]]:
        """Each row's wanted cells, by property or else column name, and its other filled cells."""
        names = {name.casefold(): name for name in self.header} | self.roles
        found = {}
        for key, choices in wanted.items():
            options = (choices,) if isinstance(choices, str) else choices
            if columns := [names[option] for option in options if option in names]:
                found[key] = columns[0]
        lists = [
            (key, mark)
            for key, name in found.items()
            if (mark := self.separators.get(name, " ")) != " " and key in ("segments", "alignment")
        ]
        blank = dict.fromkeys(wanted, "")
        for row in self.rows:
            rest = {name: cell for name, cell in zip(self.header, row, strict=False) if cell}
            cells = blank | {key: rest.pop(name, "") for key, name in found.items()}
            for key, mark in lists:
                cells[key] = cells[key].replace(mark, " ")
            yield cells, {name.removeprefix(CLASHING): cell for name, cell in rest.items()}


def is_metadata(source: Source) -> bool:
    return source.content[:20].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and (
        b"cldf.clld.org" in source.content
    )


def standard_metadata(forms: Source, neighbours: Neighbours) -> Source:
    """CLDF's own description, for tables that have their standard names and no metadata."""

    def default(folder: str, name: str) -> Any:
        return json.loads(files("pycldf").joinpath(folder, f"{name}-metadata.json").read_bytes())

    metadata = default("modules", "Wordlist")
    others = (
        default("components", f"{name}Table") for name in ("Language", "Parameter", "Cognate")
    )
    metadata["tables"] += [table for table in others if neighbours(table["url"])]
    return Source(forms.name, json.dumps(metadata).encode())


class Package:
    """pycldf interprets the metadata. The rows are read as plain text, many times faster."""

    def __init__(self, metadata: Source, neighbours: Neighbours) -> None:
        import pycldf
        from csvw import TableGroup

        self.neighbours = neighbours
        try:
            self.metadata = json.loads(metadata.decode()[0])
            described = self.metadata["tables"]
            for part in (self.metadata, *described):
                # csvw would download these.
                if any(isinstance(part.get(key), str) for key in ("tableSchema", "dialect")):
                    raise StammbaumError("The metadata refers to a schema outside the file.")
            with warnings.catch_warnings(action="ignore"):
                dataset = pycldf.Dataset(
                    TableGroup.fromvalue(json.loads(json.dumps(self.metadata)))
                )
            self._tables = {
                str(dataset.get_tabletype(table) if _is_component(raw) else raw["url"]): (
                    table,
                    raw,
                )
                for table, raw in zip(dataset.tables, described, strict=True)
            }
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise StammbaumError(f"The CLDF metadata is damaged ({error}).") from error
        self._dialect = dataset.tablegroup.dialect
        self.unread = list(self._tables)

    def get(self, name: str, *, required: bool = False) -> Table | None:
        """A table by component, or by file name if it is no component."""
        if name not in self._tables:
            return None
        table, description = self._tables[name]
        url = description["url"]
        if re.match(r"[A-Za-z][\w+.-]*:|[/\\]", url) or ".." in Path(url).parts:
            raise StammbaumError(f"The table ‘{url}’ lies outside the dataset, and is not fetched.")
        packed = self.neighbours(url) or self.neighbours(url + ".zip")
        if packed is None:
            if required:
                raise StammbaumError(f"The metadata names ‘{url}’, but that file is missing.")
            return None
        self.unread.remove(name)
        with concerning(packed.name):
            source = (packed.unpacked() or [packed])[0]
            columns = table.tableSchema.columns
            header, rows = _rows(source, table.dialect or self._dialect, [c.name for c in columns])
        spelled = {name.casefold(): name for name in header}
        roles = {
            column.propertyUrl.uri.rpartition("#")[2]: spelled[heading.casefold()]
            for column in columns
            if column.propertyUrl and "cldf.clld.org" in column.propertyUrl.uri
            for heading in (str(column.titles), str(column.name))
            if heading.casefold() in spelled
        }
        separators = {column.name: column.separator for column in columns if column.separator}
        return Table(source, header, rows, roles, separators, description)


def _is_component(description: dict[str, Any]) -> bool:
    return "cldf.clld.org" in str(description.get("dc:conformsTo"))


def _rows(source: Source, dialect: Any, declared: list[str]) -> tuple[list[str], list[list[str]]]:
    csv.field_size_limit(limits.FILE_BYTES)
    text = io.StringIO(source.decode()[0])
    reader = csv.reader(text, delimiter=dialect.delimiter if dialect else ",", strict=True)
    try:
        rows = [row for row in reader if any(row)][dialect.skipRows if dialect else 0 :]
    except csv.Error as error:
        cause = "A quotation mark is misplaced or never closed."
        raise StammbaumError(cause, place=f"line {reader.line_num}") from error
    if not rows or (dialect and not dialect.header):
        return declared, rows
    for number, row in enumerate(rows, 1):
        if any(row[len(rows[0]) :]):
            raise StammbaumError("There are more cells than headings.", place=f"row {number}")
    return [name.strip() for name in rows[0]], rows[1:]
