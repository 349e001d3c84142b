"""Opening any input: its content decides the format, never its name."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stammbaum.io import asjp, dyen, newick, phylip, wordsurv
from stammbaum.io.cldf import read as cldf
from stammbaum.io.cldf.tables import Neighbours, is_metadata, standard_metadata
from stammbaum.io.merge import merge
from stammbaum.io.nexus import read as nexus
from stammbaum.io.source import Source, is_hidden
from stammbaum.io.tables import read as tables
from stammbaum.io.tables.reading import Reading
from stammbaum.io.tables.sheets import Sheet, text_sheet, workbook_sheets
from stammbaum.model import limits
from stammbaum.model.dataset import Dataset, Origin
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, concerning, listing
from stammbaum.model.result import imported_trees
from stammbaum.model.run import Run

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods")


def read(
    inputs: Sequence[Path | Source], reading: Reading, run: Run, seen: tables.Seen | None = None
) -> Dataset:
    """Several inputs become one dataset."""
    found: list[Dataset | Sheet] = []
    files: list[Path] = []
    for given in inputs:
        with concerning(given.name if isinstance(given, Source) else given):
            found += _contents(given, reading, run, files)
    parts = [part for part in found if isinstance(part, Dataset)]
    first = Path(inputs[0].name) if isinstance(inputs[0], Source) else inputs[0]
    with concerning(first):
        if sheets := [part for part in found if isinstance(part, Sheet)]:
            parts.insert(0, tables.read(sheets, reading, run, seen or tables.Seen()))
        if not parts:
            raise StammbaumError("It is empty.")
        data = parts[0]
        for part in parts[1:]:
            data = merge(data, part, reading.across_files).data
    results = tuple(replace(result, id=n) for n, result in enumerate(data.results, 1))
    # A project is passed on to others, who need not learn how its author's folders are named.
    origins = tuple(replace(origin, name=Path(origin.name).name) for origin in data.origins)
    return replace(data, title=_title(first), results=results, origins=origins, files=tuple(files))


def _title(path: Path) -> str:
    path = path.absolute()
    if path.name.endswith("metadata.json"):
        path = path.parent
    return path.parent.name if path.name == "cldf" else path.name.partition(".")[0] or path.name


def _contents(
    given: Path | Source, reading: Reading, run: Run, files: list[Path]
) -> list[Dataset | Sheet]:
    """`files` collects the paths that were opened."""
    if isinstance(given, Source):
        sources = given.unpacked()
    elif given.is_dir():
        sources = _in_folder(given)
    else:
        sources = Source.at(given).unpacked()
    files += [Path(source.name).absolute() for source in sources]
    described = [source for source in sources if is_metadata(source)]
    if not described and not reading.plain():
        described = _metadata_for_forms(sources, files, on_disk=isinstance(given, Path))
    if described:
        metadata = _main_dataset(described)
        return [cldf.read(metadata, _neighbours(metadata, sources, files), run)]
    if len(sources) > 1:
        # A folder or archive also holds read-me files and the like.
        sources = [s for s in sources if _is_table(Path(s.name))] or sources
    contents: list[Dataset | Sheet] = []
    for source in sources:
        with concerning(source.name):
            contents += (
                workbook_sheets(source, run)
                if source.is_workbook
                else [_text(source, reading, run)]
            )
    return contents


def _metadata_for_forms(sources: list[Source], files: list[Path], *, on_disk: bool) -> list[Source]:
    """Alone, the `forms.csv` of a CLDF dataset lacks the names and the cognate sets."""
    for forms in sources:
        path = Path(forms.name)
        if path.name != "forms.csv" or not forms.content.removeprefix(BOM_UTF8).startswith(b"ID,"):
            continue
        for metadata in _metadata_in(path.parent) if on_disk else ():
            if b'"forms.csv"' in metadata.content:
                files.append(Path(metadata.name).absolute())
                return [metadata]
        neighbours = _neighbours(forms, sources, files)
        if neighbours("cognates.csv"):
            return [standard_metadata(forms, neighbours)]
    return []


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in _TABLES and path.stem.lower() not in ("readme", "license")


def _metadata_in(folder: Path) -> list[Source]:
    return list(filter(is_metadata, map(Source.at, sorted(folder.glob("*.json")))))


def _in_folder(folder: Path) -> list[Source]:
    for place in (folder, folder / "cldf"):
        if metadata := _metadata_in(place):
            return metadata
    paths = [p for p in sorted(folder.iterdir()) if _is_table(p) and not is_hidden((p.name,))]
    if not paths:
        raise StammbaumError("This folder holds neither a CLDF dataset nor tables.")
    limits.require_within(len(paths), limits.FILES, "files in the folder")
    limits.require_within(
        sum(p.stat().st_size for p in paths), limits.FILE_BYTES, "bytes in the folder"
    )
    return [Source.at(path) for path in paths]


def _main_dataset(described: list[Source]) -> Source:
    wordlists = [source for source in described if b"#Wordlist" in source.content] or described
    if len(wordlists) > 1:
        names = listing([Path(source.name).name for source in wordlists])
        raise StammbaumError(f"There are several CLDF datasets here. Open one of {names}.")
    return wordlists[0]


def _neighbours(metadata: Source, packed: list[Source], files: list[Path]) -> Neighbours:
    folder = Path(metadata.name).parent

    def find(name: str) -> Source | None:
        path = folder / name
        # Links and `..` could pull someone's private file into a project that is then shared.
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            files.append(path.absolute())
            return Source.at(path)
        return next((source for source in packed if Path(source.name) == path), None)

    return find


def _text(source: Source, reading: Reading, run: Run) -> Dataset | Sheet:
    if not source.content.strip():
        raise StammbaumError("It is empty.")
    text, encoding = source.decode(reading.encoding)
    name = source.name
    if reading.layout is None:
        if nexus.looks_like(text):
            return nexus.read(text, name, run)
        if wordsurv.looks_like(text):
            return wordsurv.read(text, name)
        if asjp.looks_like(text):
            return asjp.read(text, name)
        if dyen.looks_like(text):
            return dyen.read(text, name)
        if newick.looks_like(text):
            trees = imported_trees(newick.read(text, run))
            return Dataset(results=(trees,), origins=(Origin(name, "Newick"),))
        if phylip.looks_like(text):
            matrix, origins = phylip.read(text), (Origin(name, "PHYLIP"),)
            if isinstance(matrix, DistanceMatrix):
                return Dataset(distances=matrix, origins=origins)
            return Dataset(characters=matrix, origins=origins)
    return text_sheet(source, text, encoding, reading.separator, run)
