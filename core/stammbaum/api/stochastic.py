"""Around likelihood and Bayesian results: their files, and questions to put to them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from stammbaum.api.files import Input, Options, PathLike, check_output, read
from stammbaum.io import atomic
from stammbaum.methods.groups import group as group_named
from stammbaum.methods.stochastic import BayesSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result
from stammbaum.model.run import DEFAULT_SEED, Run


def _newest(data: Dataset) -> tuple[Result, Posterior]:
    if found := data.newest(Posterior):
        return found
    raise StammbaumError("This needs a Bayesian result, or a project that has one.")


def sample_paths(prefix: PathLike, runs: int) -> list[Path]:
    return [Path(f"{prefix}.{n + 1}.{kind}") for n in range(runs) for kind in ("log", "trees")]


def write_samples(source: Input, prefix: PathLike, *, run: Run | None = None) -> list[Path]:
    """`PREFIX.N.log` and `PREFIX.N.trees` for each run, burn-in included."""
    from stammbaum.io.samples import log_text, trees_text

    data = read(source)
    posterior = _newest(data)[1]
    paths = sample_paths(prefix, len(posterior.log))
    for path in paths:
        check_output(data, path, replace=False)
    for number in range(len(posterior.log)):
        atomic.write_bytes(paths[2 * number], log_text(posterior, number).encode())
        atomic.write_bytes(
            paths[2 * number + 1], trees_text(posterior, number, run or Run()).encode()
        )
    return paths


def group(source: Input, languages: str) -> dict[str, Any]:
    """The `probability` of a group in the newest Bayesian result, and its ancestor's `age`."""
    data = read(source)
    result, posterior = _newest(data)
    names = group_named(languages, posterior.leaf_names, data)
    return {"languages": names, **posterior.group(names), "converged": result.facts["converged"]}


def beast(
    source: Input,
    out: PathLike,
    *,
    seed: int = DEFAULT_SEED,
    reading: Options = None,
    run: Run | None = None,
    **settings: Any,
) -> None:
    """Write the analysis that `tree(source, "bayes", **settings)` would run, for BEAST 2."""
    from stammbaum.methods.beast import beast_xml

    data = read(source, reading)
    check_output(data, Path(out), replace=False)
    chosen = BayesSettings.checked(settings, "BEAST")
    atomic.write_bytes(Path(out), beast_xml(data, chosen, run or Run(seed)))
