"""What all commands share: their file arguments, reading, and reporting."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from stammbaum import api
from stammbaum.api.files import as_reading
from stammbaum.cli.options import add_fields, given
from stammbaum.io.tables.reading import Reading
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import DEFAULT_SEED, Run

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_FILE = "a project, wordlist, CLDF dataset, matrix or tree file; several files are read as one"


def say(message: str) -> None:
    """To standard error, in place of any progress line."""
    print("\r\033[K" * sys.stderr.isatty() + message, file=sys.stderr)


def progress(stage: str, share: float | None) -> None:
    if sys.stderr.isatty():
        print(
            f"\r\033[K{stage}…", "" if share is None else f"{share:.0%}", end="\r", file=sys.stderr
        )


def print_json(facts: dict[str, Any]) -> None:
    print(json.dumps(facts, ensure_ascii=False))


def add_command(
    commands: Commands,
    name: str,
    about: str,
    run: Callable[[argparse.Namespace], None],
    *,
    project: bool = False,
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")
    parser.set_defaults(run=run)
    if project:
        parser.add_argument("project", metavar="PROJECT")
    parser.add_argument("files", metavar="FILE", nargs="+", help=_FILE)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    group = parser.add_argument_group(
        "reading a table", "Whatever is not given is guessed from the cells."
    )
    group.add_argument(
        "--reading", metavar="JSON", help="a file of these options, as info --json prints"
    )
    add_fields(group, Reading.model_fields)
    return parser


def add_common(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_unused(parser)


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="N")
    parser.add_argument("--threads", type=int, metavar="N")
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="a Dask scheduler, for replicates and independent runs"
    )


def add_unused(parser: argparse.ArgumentParser) -> None:
    """For commands that use neither chance nor threads, since a script may pass them to all."""
    for unused in ("--seed", "--threads"):
        parser.add_argument(unused, type=int, help=argparse.SUPPRESS)


def reading(arguments: argparse.Namespace) -> Reading:
    return Reading.checked(
        as_reading(arguments.reading).plain() | given(arguments, Reading.model_fields)
    )


def read(arguments: argparse.Namespace) -> Dataset:
    data = api.read(arguments.files, reading(arguments), run=Run(on_progress=progress))
    for origin in data.origins if not data.is_project else ():
        if origin.notes:
            say(f"{origin.name}: {' '.join(origin.notes)}")
        if origin.skipped:
            say(
                f"{origin.name}: Rows or cells skipped: {len(origin.skipped):,}; ‘stammbaum info’ "
                "lists them."
            )
    return data
