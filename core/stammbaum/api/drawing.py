"""Drawing from Python. The painter needs Qt, so it runs in a process of its own."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

from stammbaum.api.files import Input, PathLike, check_output, read
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result, View
from stammbaum.model.run import Run
from stammbaum.model.splits import SplitSystem
from stammbaum.project import project


def chosen_figure(
    data: Dataset,
    number: int | None,
    unrooted: bool,
    outgroup: list[str] | None,
    root: str | None = None,
    overlay: bool = False,
) -> tuple[Result, View]:
    """Result `number`, counting from 1, or else the newest that can be drawn."""
    from stammbaum.figures.layout import first_view

    if number is not None and not 1 <= number <= len(data.results):
        raise StammbaumError(f"There is no result {number}; there are {len(data.results)}.")
    results = data.results if number is None else data.results[number - 1 : number]
    drawable = [result for result in results if result.is_drawable]
    if not drawable:
        raise StammbaumError(
            "There is no tree or network to draw. Make one with ‘tree’ or ‘network’."
        )
    result = drawable[-1]
    view = data.views.get(result.id) or first_view(result)
    if outgroup or root:
        if isinstance(result.value, SplitSystem):
            raise StammbaumError("A split network has no root, so it takes no outgroup.")
        if unknown := set(outgroup or ()) - set(result.value.languages):
            raise StammbaumError(f"The tree has no language ‘{min(unknown)}’.")
        view = view._replace(
            outgroup=tuple(outgroup or ()), root="" if outgroup else root or "", order=()
        )
    if overlay and not isinstance(result.value, Posterior):
        raise StammbaumError("An overlay needs a Bayesian result, or a project that has one.")
    return result, view._replace(
        unrooted=unrooted or view.unrooted, overlay=overlay or view.overlay
    )


def draw(
    source: Input,
    out: PathLike,
    *,
    result: int | None = None,
    unrooted: bool = False,
    outgroup: list[str] | None = None,
    root: Literal["midpoint", "mad"] | None = None,
    character: str | None = None,
    overlay: bool = False,
) -> None:
    """Draw a tree or network as SVG, PDF or PNG, with the states of a `character` if given."""
    data = read(source)
    check_output(data, Path(out), replace=False)
    figure, view = chosen_figure(data, result, unrooted, outgroup, root, overlay)
    alone = replace(
        data if character else Dataset(),
        results=(replace(figure, id=1, inputs={}),),
        views={1: view._replace(id=1)},
    )
    with tempfile.TemporaryDirectory() as folder:
        project.save(alone, path := Path(folder) / "figure.stammbaum", Run())
        command = [
            "-P",
            "-X",
            "utf8",
            "-m",
            "stammbaum_app",
            "draw",
            str(path),
            f"--out={Path(out)}",
            *[f"--character={character}"] * bool(character),
        ]
        done = subprocess.run([sys.executable, *command], capture_output=True, encoding="utf-8")
    if done.returncode:
        raise StammbaumError(done.stderr.strip().removeprefix("stammbaum: "))
