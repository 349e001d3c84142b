"""Reading and writing whatever Stammbaum opens, projects included."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace as replaced
from pathlib import Path
from typing import Any

from stammbaum.io import read as reader
from stammbaum.io import write as writer
from stammbaum.io.cldf.write import METADATA
from stammbaum.io.merge import Difference, merge
from stammbaum.io.source import Source
from stammbaum.io.tables.reading import Reading
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.project import edits, project
from stammbaum.project.lock import Lock
from stammbaum.project.store import EXTENSION, Store, is_project

PathLike = str | os.PathLike[str]
Input = PathLike | Sequence[PathLike] | Dataset | Result
Options = Reading | Mapping[str, Any] | PathLike | None


def as_reading(options: Options) -> Reading:
    """From a mapping, or from a JSON file of one, such as `info --json` prints."""
    if isinstance(options, str | os.PathLike):
        with concerning(Path(options)):
            try:
                stored = json.loads(Source.at(Path(options)).decode()[0])
                return Reading.checked(stored.get("reading", stored))
            except (ValueError, AttributeError, RecursionError) as error:
                raise StammbaumError("A reading is one JSON object, and this is not.") from error
    return options if isinstance(options, Reading) else Reading.checked(options or {})


def _paths(source: PathLike | Sequence[PathLike]) -> list[Path]:
    paths = [Path(source)] if isinstance(source, str | os.PathLike) else list(map(Path, source))
    if not paths:
        raise StammbaumError("No file was named.")
    return paths


def read(source: Input, reading: Options = None, *, run: Run | None = None) -> Dataset:
    """Open a file, a folder or several files as one dataset."""
    if isinstance(source, Dataset):
        return source
    if isinstance(source, Result):
        return writer.as_dataset(source)
    paths, run, chosen = _paths(source), run or Run(), as_reading(reading)
    parts = [project.load(path, run) for path in paths if is_project(path)]
    if others := [path for path in paths if not is_project(path)]:
        parts.append(reader.read(others, chosen, run))
    data = parts[0]
    for part in parts[1:]:
        data = merge(data, part, chosen.across_files).data
    if len(parts) > 1:
        last = max((result.id for result in data.results), default=0)
        results = (r if r.id else replaced(r, id=last + n) for n, r in enumerate(data.results, 1))
        data = replaced(data, results=tuple(results), is_project=False)
    return replaced(data, files=(*data.files, *(path.absolute() for path in paths)))


def check_output(data: Dataset, path: Path, replace: bool) -> None:
    """Refuse to overwrite an input, or a project unless that was asked for."""
    with concerning(path):
        targets = [path, path / METADATA, path / "forms.csv"]
        if path.suffix.lower() == ".json":
            targets.append(path.parent / "forms.csv")
        for target in filter(Path.exists, targets):
            if any(file.exists() and file.samefile(target) for file in data.files):
                raise StammbaumError("This is an input, and inputs are never overwritten.")
        if path.exists() and is_project(path) and not replace:
            raise StammbaumError("This project exists. Use --replace to overwrite it.")


def convert(
    source: Input,
    out: PathLike,
    *,
    program: str | None = None,
    wide: bool = False,
    align: bool = False,
    characters: bool = False,
    replace: bool = False,
    reading: Options = None,
    run: Run | None = None,
) -> Dataset:
    """Write in the format that the extension of `out` names, suited to `program` if given."""
    run, path = run or Run(), Path(out)
    data = read(source, reading, run=run)
    check_output(data, path, replace)
    if characters:
        if not data.characters:
            raise StammbaumError("There is no character table here.")
        data = Dataset(data.title, characters=data.characters, files=data.files)
    if align:
        from stammbaum.cognacy.fitting import aligned

        data = replaced(data, wordlist=aligned(data.wordlist, run), is_project=False)
    if path.suffix.lower() != EXTENSION:
        writer.write(data, path, program, wide=wide, run=run)
    elif data.is_project and len(data.files) == 1 and all(result.id for result in data.results):
        # Copying the file brings its undo history along.
        with Lock(path), closing(Store(data.files[0])) as original:
            original.copy_to(path)
    else:
        project.save(data, path, run)
    return data


def import_into(
    target: PathLike,
    source: Input,
    *,
    dry_run: bool = False,
    reading: Options = None,
    run: Run | None = None,
) -> list[Difference]:
    """Add a file's languages and words to a project as one undo step, keeping all its coding."""
    run = run or Run()
    with project.Project(Path(target), run) as opened:
        before, chosen = opened.snapshot(), as_reading(reading)
        if not isinstance(source, Dataset | Result):
            chosen = Reading.checked(remembered(before, _paths(source)[0].name) | chosen.plain())
        new = read(source, chosen, run=run)
        with concerning(new.files[-1] if new.files else Path(target)):
            merged = merge(before, new, chosen.across_files)
        if merged.differences and not dry_run:
            opened.apply(*edits.take_in(opened, before, merged.data, new.title))
        return merged.differences


def remembered(data: Dataset, file_name: str) -> dict[str, Any]:
    """The choices with which a file of this name was last read into the project."""
    return next((dict(o.choices) for o in reversed(data.origins) if o.name == file_name), {})
