"""The SQLite file. Each write is one transaction that is on disk when it returns."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from stammbaum.io.atomic import replacing
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.run import Run
from stammbaum.project import codec

EXTENSION = ".stammbaum"
FORMAT_VERSION = 3
#: The version that brought each table that the first did not have.
_SINCE = {"character": 2, "option": 2}
_APPLICATION_ID = int.from_bytes(b"Stbm")
_BOOKKEEPING = (
    "CREATE TABLE history (id INTEGER PRIMARY KEY, name TEXT NOT NULL, changes BLOB NOT NULL)",
    # The history up to `position` is applied; the rest can be redone.
    "CREATE TABLE state (title TEXT NOT NULL, position INTEGER NOT NULL, revision INTEGER NOT "
    "NULL)",
)
_DAMAGED = "The project file is damaged, and has been left as it is. Open a backup copy."
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk is full.",
    sqlite3.SQLITE_IOERR: "The disk is full, or cannot be reached.",
    sqlite3.SQLITE_READONLY: "The file or its folder is read-only, or has been moved.",
    sqlite3.SQLITE_CANTOPEN: "The file or its folder is read-only, full or missing.",
    sqlite3.SQLITE_BUSY: "Another program is using the file.",
}
_UNSAVED = " This step was not made, but all before it is safe. Try again, or use Save As."

Tables = dict[str, dict[int, Any]]


class Change(NamedTuple):
    """A row before and after. None means that it does not exist."""

    table: str
    id: int
    before: Any
    after: Any

    def reversed(self) -> Change:
        return Change(self.table, self.id, self.after, self.before)


class Edit(NamedTuple):
    name: str
    changes: list[Change]


def _tables(version: int) -> list[str]:
    return [table for table in codec.TABLES if _SINCE.get(table, 1) <= version]


def _schema(version: int) -> list[str]:
    rows = 'CREATE TABLE "{}" (id INTEGER PRIMARY KEY, row TEXT NOT NULL)'
    return [*map(rows.format, _tables(version)), *_BOOKKEEPING]


def is_project(path: Path) -> bool:
    if path.suffix.lower() == EXTENSION:
        return True
    with concerning(path):
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return stream.read(16) == b"SQLite format 3\0"


@contextmanager
def _explained(path: Path, advice: str = "") -> Iterator[None]:
    with concerning(path):
        try:
            yield
        except sqlite3.Error as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise StammbaumError(cause + advice if cause else _DAMAGED) from error
        except (
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            RecursionError,
            zlib.error,
        ) as error:
            raise StammbaumError(_DAMAGED) from error


def _connect(path: Path) -> sqlite3.Connection:
    # A project is loaded in a worker thread and then handed over, never shared.
    uri = f"{path.absolute().as_uri()}?mode=rw".replace(
        "file://", "file:////", str(path).startswith("\\\\")
    )
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def create(path: Path, title: str, tables: Mapping[str, Mapping[int, Any]], run: Run) -> None:
    def rows(table: str) -> Iterator[tuple[int, str]]:
        for done, (number, row) in enumerate(tables[table].items()):
            if done % 4096 == 0:
                run.progress("Writing the project", done / len(tables[table]))
            yield number, codec.dumps(codec.encode(table, row))

    with _explained(path), replacing(path) as scratch, closing(_connect(scratch)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.execute("BEGIN")
        for statement in _schema(FORMAT_VERSION):
            connection.execute(statement)
        connection.execute("INSERT INTO state VALUES (?, 0, 0)", (title,))
        for table in codec.TABLES:
            connection.executemany(f'INSERT INTO "{table}" VALUES (?, ?)', rows(table))
        connection.execute("COMMIT")
        _forget_journal(path)


def _forget_journal(path: Path) -> None:
    """A journal left by a crash would be played into the new file that takes this name."""
    Path(f"{path.resolve()}-journal").unlink(missing_ok=True)


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with _explained(path):
            path.stat()
            self._connection = _connect(path)
        try:
            with _explained(path):
                self._check_format()
                self._connection.execute("PRAGMA synchronous = EXTRA")
                self._connection.execute("PRAGMA fullfsync = ON")
                self._read_state()
        except BaseException:
            self.close()
            raise

    def _one(self, query: str, *values: object) -> Any:
        return self._connection.execute(query, values).fetchall()[0][0]

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise StammbaumError("This is not a Stammbaum project, or it is damaged.")
        self._version: int = self._one("PRAGMA user_version")
        if self._version > FORMAT_VERSION:
            raise StammbaumError(
                "This project was saved by a newer Stammbaum. Install that version to open it."
            )
        statements = {sql for (sql,) in self._connection.execute("SELECT sql FROM sqlite_master")}
        if statements != set(_schema(self._version)):
            raise StammbaumError(_DAMAGED)

    def _read_state(self) -> None:
        state = self._connection.execute("SELECT title, position, revision FROM state").fetchone()
        self.title: str = state[0]
        self.position: int = state[1]
        self.revision: int = state[2]
        #: The name of each step in the history.
        self.steps: list[str] = [
            name for (name,) in self._connection.execute("SELECT name FROM history ORDER BY id")
        ]

    def load(self, run: Run) -> Tables:
        tables: Tables = {table: {} for table in codec.TABLES}
        with _explained(self.path), self._connection:
            self._connection.execute("BEGIN")
            if self._one("PRAGMA quick_check(1)") != "ok":
                raise StammbaumError(_DAMAGED)
            self._check_format()
            self._read_state()
            for table in _tables(self._version):
                rows = tables[table]
                cursor = self._connection.execute(f'SELECT id, row FROM "{table}" ORDER BY id')
                while batch := cursor.fetchmany(4096):
                    run.progress("Opening the project")
                    parsed = json.loads("[" + ",".join(text for _, text in batch) + "]")
                    for (number, _), data in zip(batch, parsed, strict=True):
                        rows[number] = codec.decode(table, data)
            sets = {None, *tables["cognate_set"]}
            for word in tables["word"].values():
                placed = word.language in tables["language"] and word.concept in tables["concept"]
                if not placed or not sets.issuperset(word.sets + word.parts):
                    raise StammbaumError(_DAMAGED)
        return tables

    def step(self, number: int) -> list[Change]:
        with _explained(self.path):
            (packed,) = self._connection.execute(
                "SELECT changes FROM history WHERE id = ?", (number,)
            ).fetchone()
            return [
                Change(table, key, codec.decode(table, before), codec.decode(table, after))
                for table, key, before, after in json.loads(codec.inflate(packed))
                if table in codec.TABLES
            ]

    def write(self, changes: Iterable[Change], *, name: str | None = None, move: int = 0) -> None:
        """With a `name`, the changes become a step of the history; `move` walks along it."""
        rows = [
            (table, key, codec.encode(table, a), codec.encode(table, b))
            for table, key, a, b in changes
        ]
        position, run = self.position + (1 if name else move), self._connection.execute
        with _explained(self.path, _UNSAVED), self._connection:
            run("BEGIN IMMEDIATE")
            advance = "UPDATE state SET position = ?, revision = revision + 1 WHERE revision = ?"
            if not run(advance, (position, self.revision)).rowcount:
                raise StammbaumError(
                    "Another program has changed this project. Open it again to go on."
                )
            if self._version < FORMAT_VERSION:
                # It only adds empty tables, in the edit's transaction, so it needs no backup.
                for statement in _schema(FORMAT_VERSION):
                    if statement not in _schema(self._version):
                        run(statement)
                run(f"PRAGMA user_version = {FORMAT_VERSION}")
            for (table, gone), same in groupby(rows, lambda row: (row[0], row[3] is None)):
                self._connection.executemany(
                    f'DELETE FROM "{table}" WHERE id = ?'
                    if gone
                    else f'REPLACE INTO "{table}" VALUES (?, ?)',
                    [(key,) if gone else (key, codec.dumps(after)) for _, key, _, after in same],
                )
            if name:
                run("DELETE FROM history WHERE id >= ?", (position,))
                packed = zlib.compress(codec.dumps(rows).encode(), 1)
                run("INSERT INTO history VALUES (?, ?, ?)", (position, name, packed))
        if name:
            self.steps[self.position :] = [name]
        self.position, self.revision = position, self.revision + 1
        self._version = FORMAT_VERSION

    def copy_to(self, path: Path, title: str | None = None) -> None:
        with _explained(path), replacing(path) as scratch, closing(_connect(scratch)) as copy:
            self._connection.backup(copy)
            copy.execute("UPDATE state SET title = ?", (title or self.title,))
            _forget_journal(path)

    def close(self) -> None:
        self._connection.close()
