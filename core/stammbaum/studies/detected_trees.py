"""The study `cognates` (Rama, List, Wahle & Jäger 2018)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.io import newick
from stammbaum.io.read import read
from stammbaum.io.source import Source
from stammbaum.io.tables.reading import Reading
from stammbaum.methods import find
from stammbaum.methods.layers import with_result
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.fingerprint import CODING, FORMS
from stammbaum.model.result import IMPORTED
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange, comparing
from stammbaum.phylo.linking import link_names
from stammbaum.studies import inference
from stammbaum.studies.catalogue import CognateStudy
from stammbaum.studies.findings import Cell, Findings, Table, among, mean_of
from stammbaum.studies.tasks import Tasks

_EXPERTS, _COMPARED = "experts", 100


def _with_glottocodes(data: Dataset, folder: Path) -> Dataset:
    """From the folder's tables that have the columns DOCULECT and GLOTTOCODE."""
    codes = {}
    for path in sorted(folder.glob("*.tsv")):
        head, *rows = [line.split("\t") for line in Source.at(path).decode()[0].splitlines()] or [
            []
        ]
        for cells in (dict(zip(map(str.upper, head), row, strict=False)) for row in rows):
            codes[cells.get("DOCULECT")] = cells.get("GLOTTOCODE", "")
    languages = data.wordlist.languages.items()
    known = {
        n: row._replace(glottocode=row.glottocode or codes.get(row.name, ""))
        for n, row in languages
    }
    return replace(data, wordlist=replace(data.wordlist, languages=known))


def _reference(data: Dataset, folder: str, run: Run) -> Tree:
    """The one that has most of the languages. Of several with one Glottocode, the first counts."""
    results = [result for result in data.results if result.method == IMPORTED]
    if folder:
        with concerning(folder):
            data, paths = _with_glottocodes(data, Path(folder)), sorted(Path(folder).iterdir())
        for path in (p for p in paths if p.is_file() and p.suffix != ".tsv"):
            if (stem := path.name.partition(".")[0]) and stem in data.title:
                results += read([path], Reading(), run).results
    trees = []
    for tree in (result.value for result in results if isinstance(result.value, Tree)):
        names = {
            name: sorted(found)[:1] for name, found in link_names(tree.languages, data).items()
        }
        if len(linked := [n for found in names.values() for n in found]) == len(set(linked)) > 3:
            trees.append(arrange.relabelled(tree, names))
    if not trees:
        raise StammbaumError(
            f"There is no reference tree for ‘{data.title}’. Import one, or name a folder of "
            "references."
        )
    return max(trees, key=lambda tree: len(tree.languages))


def _distances(
    lists: list[tuple[dict[str, Dataset], Tree]], sweeps: int, run: Run, task: tuple[int, str]
) -> dict[str, Any]:
    (codings, reference), coding, run = lists[task[0]], task[1], run.quiet()
    data = codings[_EXPERTS]
    data = codings.get(coding) or with_result(data, find("cognates", coding)(data, {}, run.quiet()))
    result, trees = inference.posterior(data, sweeps, run)
    trees = trees[:: max(len(trees) // _COMPARED, 1)]
    found = [comparing.compare(tree, reference, run).quartet_distance for tree in trees]
    return {
        "distances": found,
        "converged": result.facts["converged"],
        "spread": result.facts["split_spread"],
    }


def study(settings: CognateStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    run, lists = tasks.run, []
    detectors = list(
        dict.fromkeys(
            find("cognates", name).name for name in re.findall(r"[\w-]+", settings.detectors)
        )
    )
    for data in datasets:
        if not data.wordlist.sets:
            raise StammbaumError(
                f"‘{data.title}’ has no coded words to compare the detectors with."
            )
        codings = {_EXPERTS: data}
        for name in detectors if settings.codings else ():
            if (path := Path(settings.codings, f"{data.title}.{name}.tsv")).exists():
                codings[name] = read([path], Reading(), run)
        lists.append((codings, _reference(data, settings.references, run)))
    if settings.codings and not any(len(codings) > 1 for codings, _ in lists):
        raise StammbaumError("No coding for these lists is here.", file=settings.codings)
    names = [_EXPERTS, *detectors]
    given = [
        (
            {n: (d.fingerprint(CODING), d.fingerprint(FORMS)) for n, d in codings.items()},
            newick.write(tree),
        )
        for codings, tree in lists
    ]
    every = [(number, name) for number in range(len(lists)) for name in names]
    work = partial(_distances, lists, settings.sweeps, run)
    answers = tasks.answers("Sampling trees", work, every, (given, settings.sweeps))
    found = [among(np.mean(answer["distances"]), answer["distances"]) for answer in answers]
    means = np.reshape([estimate.value for estimate in found], (len(lists), len(names)))
    rows: list[list[Cell]] = [
        [data.title, len(tree.languages), *found[n * len(names) :][: len(names)]]
        for n, (data, (_, tree)) in enumerate(zip(datasets, lists, strict=True))
    ]
    sentences = []
    for name, further in zip(detectors, (means[:, 1:] - means[:, :1]).T, strict=True):
        shown = f"{mean_of(further)}, on average" if lists[1:] else f"{further[0]:.3f}"
        sentences.append(f"With ‘{name}’ the distance exceeds the experts’ by {shown}.")
    if short := sum(not answer["converged"] for answer in answers):
        sentences.append(
            f"{short} of {len(answers)} analyses are unconverged after {settings.sweeps:,} "
            "sweeps. The two runs "
            f"differ on the splits by up to {max(answer['spread'] for answer in answers):.1%}."
        )
    if any(
        name in detectors and name not in codings
        for name in ("svm", "auto")
        for codings, _ in lists
    ):
        sentences.append(
            "‘svm’ and ‘auto’ were trained on published lists, and are flattered if these are "
            "among them."
        )
    series = {name: found[n :: len(names)] for n, name in enumerate(names)}
    panel = Panel(
        "Posterior trees against the reference",
        "Wordlist",
        "Quartet distance",
        [d.title[:20] for d in datasets],
        series,
        False,
    )
    rows += [["Mean", "", *(mean_of(column, 0) for column in means.T)]] * (len(lists) > 1)
    title = "Generalised quartet distance: the mean and the middle 95% of the posterior"
    return Findings(
        sentences,
        [Table("quartets", title, ["Wordlist", "Languages compared", *names], rows)],
        {"quartets": Plot([panel])},
    )
