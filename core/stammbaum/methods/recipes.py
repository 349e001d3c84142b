"""How a result was made: as a command that repeats it, and as a paragraph for a paper."""

from __future__ import annotations

import os
import shlex
import subprocess
from functools import cache
from importlib.resources import files
from typing import Any

from stammbaum.methods import METHODS
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result


def _chosen(result: Result) -> dict[str, Any]:
    """The settings that are not at their defaults."""
    fields = METHODS[result.method].settings.model_fields
    return {
        name: value
        for name, value in result.settings.items()
        if name in fields
        and (tuple(value) if type(value) is list else value) != fields[name].default
    }


def command_line(data: Dataset, result: Result) -> str:
    """For this system's shell. Empty for a result that no method made."""
    if result.method not in METHODS:
        return ""
    inputs = [file.name for file in data.files] or [f"{data.title}.stammbaum"]
    words = ["stammbaum", METHODS[result.method].command]
    words += [f"./{name}" if name.startswith("-") else name for name in inputs]
    words += ["--method", result.method]
    for name, value in _chosen(result).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{'' if value else 'no-'}{flag}")
            continue
        for one in value if isinstance(value, list | tuple) else [value]:
            text = f"{one:.15g}" if isinstance(one, float) else str(one)
            words += [f"--{flag}={text}"] if text.startswith("-") else [f"--{flag}", text]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*words, "--seed", str(result.seed)])


def methods_paragraph(result: Result) -> str:
    if result.method not in METHODS:
        return result.summary or "This was imported, and not computed by Stammbaum."
    method, fields = METHODS[result.method], METHODS[result.method].settings.model_fields
    cites = f" ({'; '.join(method.cites)})" * bool(method.cites)
    settings = "; ".join(
        f"{(fields[name].title or name).lower()}: {_worded(value)}"
        for name, value in _chosen(result).items()
        if method.settings.page_of(name)
    )
    defaults = f"Settings were the defaults{f', except {settings}' * bool(settings)}."
    return (
        f"Method: {method.title}{cites}, in Stammbaum {result.version}. {result.summary} "
        f"{defaults} The random seed was {result.seed}."
    )


def _worded(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " and ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


@cache
def _references() -> dict[str, str]:
    lines = files("stammbaum_resources").joinpath("references.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def references(result: Result) -> list[str]:
    cites = METHODS[result.method].cites if result.method in METHODS else ()
    return [_references()[cite] for cite in cites]
