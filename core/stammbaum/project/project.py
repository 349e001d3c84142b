"""An open project: its rows in memory, always equal to those on disk."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from stammbaum.model import fingerprint
from stammbaum.model.character_rows import overlaid
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import concerning
from stammbaum.model.result import Result, View
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Options, Word, Wordlist
from stammbaum.project import store
from stammbaum.project.lock import Lock
from stammbaum.project.store import Change, Store, Tables

#: Ids in the table of matrices.
CHARACTERS, _DISTANCES = 1, 2


def as_tables(data: Dataset) -> Tables:
    """Results and origins that have no id yet are given one."""
    matrices = {CHARACTERS: data.characters, _DISTANCES: data.distances}
    fresh = _fresh_id()
    results = [row if row.id else replace(row, id=fresh + n) for n, row in enumerate(data.results)]
    origins = [row if row.id else replace(row, id=fresh + n) for n, row in enumerate(data.origins)]
    return {
        "language": dict(data.wordlist.languages),
        "concept": dict(data.wordlist.concepts),
        "word": dict(data.wordlist.words),
        "cognate_set": dict(data.wordlist.sets),
        "view": dict(data.views),
        "character": {},
        "option": data.wordlist.options,
        "matrix": {number: matrix for number, matrix in matrices.items() if matrix},
        "origin": {row.id: row for row in origins},
        "result": {row.id: row for row in results},
    }


def _fresh_id() -> int:
    """Results come and go outside the history, so an id must never be used again."""
    return time.time_ns() // 1000


def _as_wordlist(tables: Tables) -> Wordlist:
    rule = tables["option"].get(1, Options(1)).whole_words
    return Wordlist(
        tables["language"], tables["concept"], tables["word"], tables["cognate_set"], rule
    )


def _characters(tables: Tables) -> tuple[CharacterMatrix | None, list[int]]:
    return overlaid(tables["matrix"].get(CHARACTERS), tables["character"])


def _as_dataset(title: str, tables: Tables, characters: CharacterMatrix | None) -> Dataset:
    return Dataset(
        title,
        _as_wordlist(tables),
        characters,
        tables["matrix"].get(_DISTANCES),
        tuple(tables["result"].values()),
        tables["view"],
        tuple(tables["origin"].values()),
        is_project=True,
    )


def load(path: Path, run: Run) -> Dataset:
    """A project's content, even while a window has it open."""
    with closing(Store(path)) as file:
        tables = file.load(run)
        return _as_dataset(file.title, tables, _characters(tables)[0])


def history(path: Path, run: Run) -> Iterator[tuple[int, str, list[Change]]]:
    """The number, name and changes of each step that is in force, newest first."""
    with closing(Store(path)) as file:
        for number in range(file.position, 0, -1):
            run.progress("Reading the history")
            yield number, file.steps[number - 1], file.step(number)


def save(data: Dataset, path: Path, run: Run) -> None:
    with Lock(path):
        store.create(path, data.title, as_tables(data), run)


class Project:
    def __init__(self, path: Path, run: Run | None = None, content: Dataset | None = None) -> None:
        """Open the project at `path`, or create it there if `content` is given."""
        run = run or Run()
        with ExitStack() as undo, concerning(path):
            if content is None:
                path.stat()
            self._lock = undo.enter_context(Lock(path))
            if content is not None:
                self.tables = as_tables(content)
                store.create(path, content.title, self.tables, run)
            self._store = undo.enter_context(closing(Store(path)))
            if content is None:
                self.tables = self._store.load(run)
            self._by_concept: dict[int, set[int]] = defaultdict(set)
            self._by_set: dict[int, set[int]] = defaultdict(set)
            for word in self.tables["word"].values():
                self._index(word, set.add)
            self.wordlist = _as_wordlist(self.tables)
            self._in_order: dict[int, list[Word]] = {}
            self._snapshot: Dataset | None = None
            self.characters, self.character_ids = _characters(self.tables)
            data = _as_dataset("", self.tables, self.characters)
            self._fingerprints = {
                aspect: data.fingerprint(aspect) for aspect in fingerprint.ASPECTS
            }
            undo.pop_all()

    def _index(self, word: Word, change: Callable[[set[int], int], None]) -> None:
        change(self._by_concept[word.concept], word.id)
        for number in word.sets + word.parts:
            if number:
                change(self._by_set[number], word.id)

    @property
    def path(self) -> Path:
        return self._store.path

    @property
    def title(self) -> str:
        return self._store.title

    @property
    def data(self) -> Dataset:
        """The live content, for the thread that edits. Other threads take a `snapshot`."""
        data = _as_dataset(self.title, self.tables, self.characters)
        return replace(data, fingerprints=self._fingerprints)

    def snapshot(self) -> Dataset:
        if self._snapshot is None:
            tables = {name: rows.copy() for name, rows in self.tables.items()}
            data = _as_dataset("", tables, self.characters)
            self._snapshot = replace(data, fingerprints=dict(self._fingerprints))
        return replace(self._snapshot, title=self.title)

    def words_of(self, concept: int) -> Sequence[Word]:
        if concept not in self._in_order:
            words = self.tables["word"]
            self._in_order[concept] = [words[key] for key in sorted(self._by_concept[concept])]
        return self._in_order[concept]

    def members(self, cognate_set: int) -> list[Word]:
        """The words that are in a set, as wholes or with a morpheme, whatever they mean."""
        return [self.tables["word"][number] for number in sorted(self._by_set[cognate_set])]

    def next_id(self, table: str) -> int:
        return next(reversed(self.tables[table]), 0) + 1

    @property
    def revision(self) -> int:
        """Counts every write since the project was made."""
        return self._store.revision

    @property
    def undo_name(self) -> str | None:
        return self._store.steps[self._store.position - 1] if self._store.position else None

    @property
    def redo_name(self) -> str | None:
        return next(iter(self._store.steps[self._store.position : self._store.position + 1]), None)

    def apply(self, name: str, changes: Sequence[Change]) -> list[Change]:
        """Make one undoable step. If it cannot be written, nothing changes."""
        changes = [change for change in changes if change.before != change.after]
        if changes:
            self._store.write(changes, name=name)
        return self._show(changes)

    def undo(self) -> list[Change]:
        if not self.undo_name:
            return []
        step = self._store.step(self._store.position)
        changes = [change.reversed() for change in reversed(step)]
        self._store.write(changes, move=-1)
        return self._show(changes)

    def redo(self) -> list[Change]:
        if not self.redo_name:
            return []
        changes = self._store.step(self._store.position + 1)
        self._store.write(changes, move=1)
        return self._show(changes)

    def fresh_result_id(self) -> int:
        return max(_fresh_id(), self.next_id("result"))

    def keep_result(self, result: Result, view: View | None = None) -> list[Change]:
        """Store a new result, or replace the one with its id. Computing is no step to undo."""
        number = result.id or self.fresh_result_id()
        changes = [Change("result", number, None, replace(result, id=number))]
        if view:
            changes.append(Change("view", number, None, view._replace(id=number)))
        self._store.write(changes)
        return self._show(changes)

    def _show(self, changes: list[Change]) -> list[Change]:
        """Bring memory into line with what was just written."""
        changes = [c._replace(before=self.tables[c.table].get(c.id)) for c in changes]
        unsorted = set()
        for table, number, before, after in changes:
            rows = self.tables[table]
            if table == "word" and before:
                self._index(before, set.discard)
            if after is None:
                rows.pop(number, None)
                continue
            if before is None and number < next(reversed(rows), 0):
                unsorted.add(table)
            rows[number] = after
            if table == "word":
                self._index(after, set.add)
        for table in unsorted:
            self.tables[table] = dict(sorted(self.tables[table].items()))
        self.wordlist, self._snapshot = _as_wordlist(self.tables), None
        for word in (row for c in changes if c.table == "word" for row in c[2:] if row):
            self._in_order.pop(word.concept, None)
        if any(change.table in ("matrix", "character") for change in changes):
            self.characters, self.character_ids = _characters(self.tables)
        for aspect, old in self._fingerprints.items():
            self._fingerprints[aspect] = fingerprint.updated(old, aspect, (c[2:] for c in changes))
        for aspect, tables in (
            (fingerprint.MATRICES, {"matrix", "character"}),
            (fingerprint.LAYERS, {"result", "view"}),
        ):
            if any(change.table in tables for change in changes):
                self._fingerprints[aspect] = replace(self.data, fingerprints={}).fingerprint(aspect)
        return changes

    def save_as(self, path: Path) -> None:
        """Go on in a copy that has the whole history. The old file stays as it is."""
        in_place = path.resolve() == self.path.resolve()
        if in_place and path.exists():
            return
        with ExitStack() as undo:
            lock = self._lock if in_place else undo.enter_context(Lock(path))
            self._store.copy_to(path, path.stem)
            moved = Store(path)
            undo.pop_all()
        self._store.close()
        if not in_place:
            self._lock.release()
        self._lock, self._store = lock, moved

    def close(self) -> None:
        self._store.close()
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
