"""The registries of simulations and studies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, get_type_hints

from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError

Function = TypeVar("Function", bound=Callable[..., Any])


class Declared(NamedTuple):
    name: str
    title: str
    description: str
    settings: type[Settings]
    compute: Callable[..., Any]
    #: What it must be given, in words, if anything.
    needs: str = ""


class Registry(dict[str, Declared]):
    def add(self, name: str, title: str, needs: str = "") -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            about = " ".join((function.__doc__ or "").split())
            self[name] = Declared(
                name, title, about, get_type_hints(function)["settings"], function, needs
            )
            return function

        return register

    def find(self, name: str) -> Declared:
        if name.lower() not in self:
            raise StammbaumError(f"There is no ‘{name}’. Choose from {', '.join(self)}.")
        return self[name.lower()]


#: `function(settings, chance)` gives a dataset whose last result is its true history.
SIMULATIONS = Registry()
#: `function(settings, datasets, tasks)` gives findings.
STUDIES = Registry()
