"""The bundled example."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib.resources import files

from stammbaum.io.read import read
from stammbaum.io.source import Source
from stammbaum.io.tables.reading import Reading
from stammbaum.methods import COMMANDS, METHODS, Method
from stammbaum.model.dataset import Dataset
from stammbaum.model.language_facts import LATITUDE, LONGITUDE
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample

_GROUPS = ("Germanic", "Romance", "Balto-Slavic")
_CAPITALS = (
    "51.5/-0.1 52.5/13.4 52.4/4.9 59.3/18.1 48.9/2.4 41.9/12.5 "
    "40.4/-3.7 38.7/-9.1 55.8/37.6 52.2/21 50.1/14.4 54.7/25.3"
)


def example() -> Dataset:
    """Twelve European languages and 100 meanings, model-labelled and for demonstration only."""
    content = files("stammbaum_resources").joinpath("examples/european.tsv").read_bytes()
    data = read([Source("european.tsv", content)], Reading(encoding="utf-8"), Run())
    languages = {
        n: row._replace(
            group=_GROUPS[(n - 1) // 4],
            extra=dict(zip((LATITUDE, LONGITUDE), place.split("/"), strict=True)),
        )
        for (n, row), place in zip(data.wordlist.languages.items(), _CAPITALS.split(), strict=True)
    }
    caveat = data.origins[0].skipped[0].text
    return replace(
        data,
        title="Example (model-labelled)",
        wordlist=replace(data.wordlist, languages=languages),
        origins=(replace(data.origins[0], notes=(caveat,), skipped=(), reading=None),),
        files=(),
    )


def trial_runs(
    data: Dataset, run: Run, *, everything: bool
) -> Iterator[tuple[str, Callable[[], Result]]]:
    """A short run of each quick method or of all, the most often wanted first."""
    defaults = [command.default_method for command in COMMANDS.values()]

    def trial(method: Method) -> Result:
        given = data
        if not method.accepts(data):
            trees = (METHODS[name](data, {}, run.quiet()).value for name in ("nj", "upgma"))
            sample = TreeSample(tuple(tree for tree in trees if isinstance(tree, Tree)))
            given = replace(data, results=(Result(sample, "Trees"),))
        return method(
            given, {"sweeps": 20, "clock": "strict"} if method.name == "bayes" else {}, run.quiet()
        )

    for method in sorted(
        METHODS.values(),
        key=lambda m: (m.name != "neighbornet", m.name not in defaults, not m.quick),
    ):
        if everything or (method.quick and method.name in defaults):
            yield method.name, partial(trial, method)


def warm_up(run: Run, *, everything: bool) -> None:
    """Run methods once, which compiles their kernels or loads them from the cache."""
    from stammbaum.cognacy.patterns import find_patterns
    from stammbaum.kernels.cache import ALIGNING, COMPILED

    data = example()
    # First, because editing an alignment calls these kernels from the main thread.
    find_patterns(data.wordlist, run)
    ALIGNING.touch()
    for _, work in trial_runs(data, run, everything=everything):
        work()
    if everything:
        COMPILED.touch()
