"""The commands that simulate data and run studies."""

from __future__ import annotations

import argparse
from functools import partial

from stammbaum import api
from stammbaum.cli.common import (
    Commands,
    add_command,
    add_running,
    add_unused,
    print_json,
    progress,
    read,
    say,
)
from stammbaum.cli.options import add_fields, given
from stammbaum.methods.settings import DataSettings
from stammbaum.studies import SIMULATIONS, STUDIES
from stammbaum.studies.declare import Declared


def add_all(commands: Commands) -> None:
    for command, about, registry, run in (
        ("simulate", "make data with a known history", SIMULATIONS, _simulate),
        ("study", "compare methods, with tables and plots", STUDIES, _study),
    ):
        names = commands.add_parser(command, help=about).add_subparsers(
            metavar="NAME", required=True
        )
        for declared in registry.values():
            parser = names.add_parser(
                declared.name, help=declared.title, description=declared.description
            )
            parser.set_defaults(run=partial(run, declared))
            parser.add_argument("--json", action="store_true", help="print one JSON object")
            add_running(parser)
            if registry is STUDIES:
                parser.add_argument("files", metavar="FILE", nargs="*", help=declared.needs)
                parser.add_argument(
                    "-o", "--out", metavar="FOLDER", help="run again, it goes on from there"
                )
            else:
                parser.add_argument(
                    "-o", "--out", required=True, help="a folder, or a .stammbaum project"
                )
                parser.add_argument(
                    "--replace", action="store_true", help="overwrite an existing project"
                )
            add_fields(parser.add_argument_group("settings"), declared.settings.model_fields)

    parser = add_command(
        commands, "stability", "measure how slowly each character changes", _stability
    )
    add_fields(parser.add_argument_group("settings"), DataSettings.model_fields)
    add_unused(parser)


def _simulate(declared: Declared, arguments: argparse.Namespace) -> None:
    options = given(arguments, ["seed", "replace", *declared.settings.model_fields])
    data = api.simulate(declared.name, arguments.out, **options)
    facts = api.info(data)
    if arguments.json:
        return print_json({"output": arguments.out, **facts, **data.results[-1].facts})
    return say(f"{data.title} of {facts['languages']} languages, in {arguments.out}.")


def _study(declared: Declared, arguments: argparse.Namespace) -> None:
    options = given(arguments, ["seed", "threads", "cluster", *declared.settings.model_fields])
    found = api.study(
        declared.name, arguments.files, arguments.out, on_progress=progress, **options
    )
    if arguments.json:
        tables = {}
        for table in found.tables:
            head, *rows = table.numbers()
            tables[table.name] = [
                {str(k): v if v == v else None for k, v in zip(head, row, strict=True)}
                for row in rows
            ]
        return print_json({"output": arguments.out, "summary": found.sentences, "tables": tables})
    print(found.title, *found.sentences, "", found.tables[0].title, sep="\n")
    return print(*("\t".join(row) for row in found.tables[0].texts()), sep="\n")


def _stability(arguments: argparse.Namespace) -> None:
    facts = api.stability(read(arguments), **given(arguments, DataSettings.model_fields))
    if arguments.json:
        return print_json(facts)
    say(facts["summary"])
    names = [name for name in facts["characters"][0] if name not in ("character", "concept")]
    print("character", *names, sep="\t")
    for row in facts["characters"]:
        print(
            row["character"], *("" if row[n] is None else f"{row[n]:.3f}" for n in names), sep="\t"
        )
    return None
