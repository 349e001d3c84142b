"""Writing data and results in the format that a file's extension names."""

from __future__ import annotations

import io
import zipfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from stammbaum.io import newick, phylip
from stammbaum.io.atomic import replacing, write_bytes
from stammbaum.io.cldf import write as cldf
from stammbaum.io.names import escaped
from stammbaum.io.nexus import graph as nexus_graph
from stammbaum.io.nexus import write as nexus
from stammbaum.io.tables import own_format
from stammbaum.io.tables import write as tables
from stammbaum.io.tables.markup import Rows
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.network import Descent, Network
from stammbaum.model.points import Points
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo.coding import all_characters

PROGRAMS = ("mrbayes", "beast", "iqtree", "paup", "splitstree", "edictor")
NEXUS = (".nex", ".nexus", ".nxs", ".trees")
NEWICK = (".nwk", ".newick", ".tre", ".tree")
PHYLIP = (".phy", ".phylip", ".dist")
TABLES = (".tsv", ".txt", ".csv", ".xlsx", ".html", ".tex")
CLDF = ("", ".cldf", ".json")


def as_dataset(result: Result) -> Dataset:
    if isinstance(result.value, DistanceMatrix):
        return Dataset(result.title, distances=result.value, results=(result,))
    return Dataset(result.title, results=(result,))


def write(
    data: Dataset, path: Path, program: str | None = None, *, wide: bool = False, run: Run
) -> None:
    with concerning(path):
        run.progress("Writing")
        extension = path.suffix.lower()
        if extension in CLDF:
            _write_cldf(data, path)
        else:
            content = render(data, extension, program, wide=wide)
            run.progress("Writing")
            write_bytes(path, content)


def render(
    data: Dataset, extension: str, program: str | None = None, *, wide: bool = False
) -> bytes:
    if program not in (None, *PROGRAMS):
        raise StammbaumError(f"‘{program}’ is not one of {', '.join(PROGRAMS)}.")
    if wide and (extension != ".xlsx" or not data.wordlist):
        raise StammbaumError("The wide layout is for writing a wordlist to Excel (.xlsx).")
    if extension in TABLES:
        return _table(data, extension, program, wide)
    program = None if program == "edictor" else program
    name = nexus.DIALECTS[program].name
    graphs = [r.value for r in data.results if isinstance(r.value, Tree | TreeSample | Descent)]
    if extension in NEWICK and graphs and isinstance(graphs[-1], Descent):
        return newick.write_descent(graphs[-1].names, graphs[-1].parents(), name).encode()
    if extension in NEXUS:
        return _nexus(data, program, trees_only=extension == ".trees").encode()
    if extension in NEWICK:
        trees = _required(_trees(data), "a tree")
        return "".join(newick.write(t, name, annotated=not program) + "\n" for t in trees).encode()
    if extension in PHYLIP:
        return _phylip(data, program).encode()
    if extension == ".zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in _cldf_files(data).items():
                archive.writestr(member, content)
        return packed.getvalue()
    known = ", ".join([".stammbaum", *TABLES, NEXUS[0], NEWICK[0], PHYLIP[0], ".zip"])
    raise StammbaumError(
        f"‘{extension}’ is no format that Stammbaum writes. Use {known}, or a folder for CLDF."
    )


def _required(found: list[Tree], what: str) -> list[Tree]:
    if not found:
        raise StammbaumError(f"This format holds {what}, and there is none to write.")
    return found


def _trees(data: Dataset) -> list[Tree]:
    """The newest tree, or all trees of the newest sample."""
    for result in reversed(data.results):
        if isinstance(result.value, Tree):
            return [result.value]
        if isinstance(result.value, TreeSample):
            return list(result.value.trees)
    return []


def _characters(data: Dataset) -> CharacterMatrix | None:
    """Other programs would use screened characters, so they are left out."""
    matrix = all_characters(data)
    if matrix and any(character.excluded for character in matrix.characters):
        return matrix.select(np.flatnonzero([not c.excluded for c in matrix.characters]))
    return matrix


def _table(data: Dataset, extension: str, program: str | None, wide: bool) -> bytes:
    rows: Rows
    last = data.results[-1] if data.results else None
    if wide:
        rows = tables.wide_rows(data.wordlist)
    elif data.wordlist and (data.wordlist.concepts or not data.characters):
        rows = own_format.table(data.wordlist, numbered=program == "edictor")
    elif data.characters:
        rows = tables.character_rows(data.characters)
    elif data.distances:
        alike = any(result.facts.get("similarity") for result in data.results[-1:])
        rows = tables.distance_rows(data.distances, as_similarity=alike)
    elif last and isinstance(last.value, Points):
        places = zip(last.value.languages, last.value.coordinates.tolist(), strict=True)
        rows = [["Language", *last.value.axes], *([name, *at] for name, at in places)]
    elif last and (arcs := last.facts.get("arcs")):
        rows = [
            list(arcs[0]),
            *([c if isinstance(c, float) else str(c) for c in arc.values()] for arc in arcs),
        ]
    elif last and (scores := last.facts.get("by_language")):
        rows = [["Language", "Delta", "Q-residual"], *([n, *s.values()] for n, s in scores.items())]
    else:
        raise StammbaumError(
            "A table holds words, characters or distances, and there are none to write."
        )
    return tables.excel(rows, wide=True) if wide else tables.table(rows, extension)


def _nexus(data: Dataset, program: str | None, trees_only: bool) -> str:
    if trees_only:
        return nexus.write(program, trees=_required(_trees(data), "trees"))
    characters = _characters(data)
    if data.wordlist or (characters and program not in (None, "splitstree")):
        return nexus.write(program, characters)
    networks = [r for r in data.results if type(r.value) in (SplitSystem, Network)]
    graph = nexus_graph.of(networks[-1], data.views.get(networks[-1].id)) if networks else None
    splits = next((r.value for r in networks[-1:] if isinstance(r.value, SplitSystem)), None)
    if not (characters or data.distances or networks or _trees(data)):
        raise StammbaumError("There is nothing to write as NEXUS yet.")
    comment = " ".join(f"{r.title}. {r.summary}" for r in data.results if r.summary)
    trees = _trees(data)
    if networks and trees and set(networks[-1].value.languages) != set(trees[0].languages):
        trees = []
    return nexus.write(program, characters, data.distances, trees, splits, comment, graph)


def _phylip(data: Dataset, program: str | None) -> str:
    if data.distances and not data.wordlist:
        return phylip.write(data.distances, escaped if program else phylip.whole_name)
    if characters := _characters(data):
        table = nexus.columns(characters, nexus.DIALECTS["iqtree"])
        return phylip.write_characters([escaped(n) for n in characters.languages], table.rows)
    raise StammbaumError("PHYLIP holds distances or characters, and there are none to write.")


def _cldf_files(data: Dataset) -> dict[str, bytes]:
    if not data.wordlist.words:
        raise StammbaumError(
            "CLDF is written from words, and there are none. Name a file with an extension."
        )
    return cldf.files(data)


def _write_cldf(data: Dataset, path: Path) -> None:
    files = _cldf_files(data)
    folder = path
    if path.suffix.lower() == ".json":
        folder, files[path.name] = path.parent, files.pop(cldf.METADATA)
    clashes = [name for name in files if (folder / name).exists()]
    if clashes and list(files)[-1] not in clashes:
        raise StammbaumError(
            f"This would overwrite {clashes[0]}, which is part of something else. Choose an empty "
            "folder."
        )
    folder.mkdir(exist_ok=True)
    # Every file is written out before the first one takes its place.
    with ExitStack() as stack:
        for name, content in reversed(files.items()):
            stack.enter_context(replacing(folder / name)).write_bytes(content)
