"""Running a declared method on any input."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace as replaced
from pathlib import Path
from typing import Any, Protocol

from stammbaum.api.coding import coded
from stammbaum.api.drawing import draw
from stammbaum.api.files import Input, Options, PathLike, check_output, convert, read
from stammbaum.api.painting import PICTURES
from stammbaum.api.stochastic import write_samples
from stammbaum.methods import COMMANDS, find
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.result import Result
from stammbaum.model.run import DEFAULT_SEED, Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.project.store import EXTENSION


class Command(Protocol):
    def __call__(self, source: Input, method: str | None = None, **options: Any) -> Result: ...


def output_of(data: Dataset, result: Result, extension: str) -> Dataset:
    """A project keeps the data too, so that its figure leads back to the words."""
    if extension.lower() == EXTENSION:
        return replaced(data, results=(*data.results, result))
    return coded(data, result) if isinstance(result.value, Suggestions) else read(result)


def new_run(
    seed: int,
    threads: int | None = None,
    cluster: str | None = None,
    on_progress: Callable[[str, float | None], None] | None = None,
) -> Run:
    if seed < 0 or (threads is not None and threads < 1):
        raise StammbaumError("The seed must be 0 or more, and the threads 1 or more.")
    run = Run(seed, on_progress=on_progress, cluster=cluster)
    run.threads = threads or run.threads
    return run


def command(name: str) -> Command:
    def compute(
        source: Input,
        method: str | None = None,
        *,
        out: PathLike | None = None,
        samples: PathLike | None = None,
        program: str | None = None,
        replace: bool = False,
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
        cluster: str | None = None,
        reading: Options = None,
        on_progress: Callable[[str, float | None], None] | None = None,
        **settings: Any,
    ) -> Result:
        chosen, run = find(name, method), new_run(seed, threads, cluster, on_progress)
        data = read(source, reading, run=run)
        if out is not None:
            check_output(data, Path(out), replace)
        if samples is not None and (chosen.name != "bayes" or not Path(samples).parent.is_dir()):
            raise StammbaumError(
                "Samples come from the method ‘bayes’, and go to a folder that exists."
            )
        with concerning(data.files[-1].name if data.files else ""):
            result = chosen(data, settings, run)
        if out is not None and Path(out).suffix.lower() in PICTURES:
            draw(replaced(data, results=(result,)), out)
        elif out is not None:
            convert(
                output_of(data, result, Path(out).suffix),
                out,
                program=program,
                replace=replace,
                run=run,
            )
        if samples is not None:
            write_samples(replaced(data, results=(result,)), samples, run=run)
        return result

    compute.__name__ = compute.__qualname__ = name
    compute.__doc__ = (
        f"{COMMANDS[name].help.capitalize()}. Other keywords are the method's settings."
    )
    return compute


cognates, plot = command("cognates"), command("plot")
distances, tree, network = command("distances"), command("tree"), command("network")
