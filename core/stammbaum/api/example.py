"""The bundled example."""

from __future__ import annotations

from dataclasses import replace
from importlib.resources import files

from stammbaum.io.read import read
from stammbaum.io.source import Source
from stammbaum.io.tables.reading import Reading
from stammbaum.methods import METHODS
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import Run

_GROUPS = ("Germanic", "Romance", "Balto-Slavic")


def example() -> Dataset:
    """Twelve European languages and 100 meanings, model-labelled and for demonstration only."""
    content = files("stammbaum_resources").joinpath("examples/european.tsv").read_bytes()
    data = read([Source("european.tsv", content)], Reading(encoding="utf-8"), Run())
    languages = {
        n: row._replace(group=_GROUPS[(n - 1) // 4]) for n, row in data.wordlist.languages.items()
    }
    caveat = data.origins[0].skipped[0].text
    return replace(
        data,
        title="Example (model-labelled)",
        wordlist=replace(data.wordlist, languages=languages),
        origins=(replace(data.origins[0], notes=(caveat,), skipped=(), reading=None),),
        files=(),
    )


def warm_up(run: Run, *, everything: bool) -> None:
    """Run methods once, which compiles their kernels or loads them from the cache."""
    from stammbaum.cognacy.patterns import find_patterns
    from stammbaum.kernels.cache import COMPILED

    data = example()
    # First, because editing an alignment calls these kernels from the main thread.
    find_patterns(data.wordlist, run)
    for method in sorted(METHODS.values(), key=lambda m: (not m.quick, m.command == "distances")):
        if (method.quick or everything) and method.accepts(data):
            method(data, {"sweeps": 20, "clock": "strict"} if method.name == "bayes" else {}, run)
    if everything:
        COMPILED.touch()
