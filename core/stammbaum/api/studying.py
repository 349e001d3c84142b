"""Simulating data, running studies, and the stability of characters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from os import PathLike as IsPath
from pathlib import Path
from typing import Any

import numpy as np

from stammbaum.api import painting
from stammbaum.api.compute import new_run
from stammbaum.api.files import Input, Options, PathLike, check_output, convert, read
from stammbaum.api.report import as_html
from stammbaum.io.atomic import write_bytes
from stammbaum.io.tables.markup import html_table
from stammbaum.io.tables.write import tsv
from stammbaum.methods.settings import DataSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.run import DEFAULT_SEED, Run
from stammbaum.model.version import VERSION
from stammbaum.project.store import EXTENSION
from stammbaum.studies import SIMULATIONS, STUDIES
from stammbaum.studies.findings import Findings
from stammbaum.studies.tasks import Tasks

JOURNAL = "finished.jsonl"


def _folder(out: PathLike) -> Path:
    with concerning(folder := Path(out)):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def simulate(
    kind: str,
    out: PathLike | None = None,
    *,
    seed: int = DEFAULT_SEED,
    replace: bool = False,
    **settings: Any,
) -> Dataset:
    """`characters` or `words`, with their true history. `out` is a folder or a project."""
    chosen = SIMULATIONS.find(kind)
    chance = np.random.default_rng(new_run(seed).seed)
    data: Dataset = chosen.compute(chosen.settings.checked(settings, chosen.title), chance)
    if out is not None and Path(out).suffix.lower() == EXTENSION:
        convert(data, out, replace=replace)
    elif out is not None:
        alone = Dataset(data.title, data.wordlist, data.characters)
        convert(alone, _folder(out) / ("wordlist.tsv" if data.wordlist else "characters.nex"))
        convert(data.results[-1], Path(out) / "true-tree.nwk")
    return data


def study(
    name: str,
    sources: Input | Sequence[Input] = (),
    out: PathLike | None = None,
    *,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    cluster: str | None = None,
    reading: Options = None,
    on_progress: Callable[[str, float | None], None] | None = None,
    **settings: Any,
) -> Findings:
    """Each source is a dataset of its own. Run again with the same folder, it resumes."""
    run = new_run(seed, threads, cluster, on_progress)
    chosen = STUDIES.find(name)
    chosen.settings.checked(settings, chosen.title)
    many = isinstance(sources, Sequence) and not isinstance(sources, str | IsPath)
    datasets = [read(source, reading, run=run) for source in (sources if many else [sources])]  # type: ignore[union-attr,arg-type]
    findings = conducted(name, datasets, settings, None if out is None else Path(out), run)
    if out is not None:
        write_findings(
            findings, Path(out), Dataset(files=tuple(f for d in datasets for f in d.files))
        )
    return findings


def conducted(
    name: str, datasets: Sequence[Dataset], settings: dict[str, Any], folder: Path | None, run: Run
) -> Findings:
    chosen = STUDIES.find(name)
    if chosen.needs and not datasets:
        raise StammbaumError(f"The study ‘{chosen.name}’ needs {chosen.needs}. Name the files.")
    checked = chosen.settings.checked(settings, chosen.title)
    findings: Findings = chosen.compute(
        checked, datasets, Tasks(run, folder and _folder(folder) / JOURNAL)
    )
    told = checked.model_dump(exclude={"references", "codings"})
    used = "; ".join(
        f"{key.replace('_', ' ')}: {value}"
        for key, value in told.items()
        if value not in (None, "", ())
    )
    recipe = f"Study ‘{chosen.name}’ in Stammbaum {VERSION}, with seed {run.seed}; {used}."
    return findings._replace(title=chosen.title, recipe=f"{recipe} Intervals are 95%.")


def write_findings(findings: Findings, folder: Path, inputs: Dataset) -> None:
    """A TSV file for each table, a PDF for each plot, and all of it as one page."""
    said = "".join(f"<p>{escape(text)}</p>" for text in (*findings.sentences, findings.recipe))
    parts = [
        (f"<h1>{escape(findings.title)}</h1>{said}", None),
        *(("", plot) for plot in findings.plots.values()),
        *(
            (f"<h2>{escape(t.title)}</h2><div class='small'>{html_table(t.texts())}</div>", None)
            for t in findings.tables
        ),
    ]
    plots = painting.paint([(plot, ".pdf") for plot in findings.plots.values()])
    files = {
        **{f"{table.name}.tsv": tsv(table.numbers()) for table in findings.tables},
        **{
            f"{name}.pdf": painted.content
            for name, painted in zip(findings.plots, plots, strict=True)
        },
        "report.html": as_html(painting.Document(findings.title, parts)),
    }
    for name in files:
        check_output(inputs, folder / name, replace=False)
    for name, content in files.items():
        write_bytes(_folder(folder) / name, content)


def stability(
    source: Input, *, reading: Options = None, run: Run | None = None, **settings: Any
) -> dict[str, Any]:
    """Four measures for each meaning or character. Higher values are more stable."""
    from stammbaum.methods import prepare
    from stammbaum.methods.stable import stabilities

    run, chosen = run or Run(), DataSettings.checked(settings, "Stability")
    data = prepare.prepared(read(source, reading), chosen, run)
    matrix = prepare.characters(data, chosen, run)
    found, basis = stabilities(data, matrix, run)
    rows = [
        {"character": character.name, "concept": character.concept}
        | {
            name: None if np.isnan(values[n]) else float(values[n])
            for name, values in found.items()
        }
        for n, character in enumerate(matrix.characters)
    ]
    return {"summary": f"Measured within {basis}.", "characters": rows}
