"""The `method` decorator and the registry that it fills."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, get_type_hints

from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError
from stammbaum.model.result import Result, Value
from stammbaum.model.run import Run


class Command(NamedTuple):
    help: str
    default_method: str
    #: What is printed when no output file is named.
    extension: str


COMMANDS = {
    "cognates": Command("detect cognates", "auto", ".tsv"),
    "distances": Command("compute the distances between languages", "default", ".phy"),
    "tree": Command("infer a tree", "nj", ".nwk"),
    "network": Command("infer a network, or contact edges", "neighbornet", ".nex"),
    "plot": Command("place the languages on a map, or by their distances", "map", ".tsv"),
}


@dataclass(frozen=True)
class Method:
    name: str
    command: str
    title: str
    description: str
    settings: type[Settings]
    compute: Callable[[Dataset, Any, Run], Value]
    #: The parts of a dataset that it can work from; any one is enough.
    takes: tuple[str, ...]
    cites: tuple[str, ...]
    #: Quick results are recomputed after each edit. Others are marked out of date.
    quick: bool

    def is_quick(self, settings: Mapping[str, Any]) -> bool:
        return self.quick and not settings.get("bootstrap") and settings.get("distance") != "ldnd"

    def accepts(self, data: Dataset) -> bool:
        return any(getattr(data, part) for part in self.takes)

    def checked(self, settings: Mapping[str, Any]) -> Settings:
        return self.settings.checked(settings, self.title)

    def __call__(self, data: Dataset, settings: Mapping[str, Any], run: Run) -> Result:
        if not self.accepts(data):
            needs = " or ".join(_PARTS[part] for part in self.takes)
            raise StammbaumError(f"{self.title} needs {needs}, and there is none here.")
        chosen = self.checked(settings)
        run.progress(self.title)
        value = self.compute(data, chosen, run)
        run.progress(self.title, 1.0)
        settled = chosen.model_dump(mode="json")
        settled |= {name: value for name, value in run.settled.items() if name in settled}
        return Result(
            value,
            self.title,
            self.name,
            settled,
            run.seed,
            data.inputs(run.aspects),
            " ".join(run.sentences),
            tuple(run.warnings),
            {"languages": len(value.languages), **run.facts},
        )


_PARTS = {
    "wordlist": "a wordlist",
    "characters": "a character matrix",
    "distances": "a distance matrix",
    "samples": "several trees",
    "language_table": "a table of languages",
}
METHODS: dict[str, Method] = {}


def method(
    name: str,
    *,
    command: str,
    title: str,
    takes: tuple[str, ...] = ("wordlist", "characters", "distances"),
    cites: tuple[str, ...] = (),
    quick: bool = False,
) -> Callable[[Callable[[Dataset, Any, Run], Value]], Method]:
    """Register `function(data, settings, run)`, which imports its algorithm when called."""

    def register(function: Callable[[Dataset, Any, Run], Value]) -> Method:
        settings = get_type_hints(function)["settings"]
        description = " ".join((function.__doc__ or "").split())
        METHODS[name] = Method(
            name, command, title, description, settings, function, takes, cites, quick
        )
        return METHODS[name]

    return register


def find(command: str, name: str | None) -> Method:
    offered = {key: found for key, found in METHODS.items() if found.command == command}
    key = (name or COMMANDS[command].default_method).lower()
    if key not in offered:
        raise StammbaumError(f"There is no method ‘{name}’. Choose from {', '.join(offered)}.")
    return offered[key]
