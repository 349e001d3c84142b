"""The commands that read, write and compute. The work is done by `stammbaum.api`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from functools import partial

from stammbaum import api
from stammbaum.api.compute import command, output_of
from stammbaum.cli.common import (
    Commands,
    add_command,
    add_common,
    add_running,
    print_json,
    progress,
    read,
    reading,
    say,
)
from stammbaum.cli.options import add_fields, given
from stammbaum.io.write import PROGRAMS, render
from stammbaum.methods import COMMANDS, METHODS
from stammbaum.model.run import Run

_SHOWN = 20


def add_all(commands: Commands) -> None:
    add_command(
        commands, "info", "show what a file holds, how it was read and what was skipped", _info
    )

    parser = add_command(
        commands, "convert", "write another format, chosen by the extension of OUT", _convert
    )
    parser.add_argument("out", metavar="OUT")
    parser.add_argument("--wide", action="store_true", help="in Excel, give each language a column")
    parser.add_argument("--align", action="store_true", help="align the words that have no row")
    parser.add_argument(
        "--characters", action="store_true", help="write the character table without the words"
    )
    _add_writing(parser)

    parser = add_command(
        commands, "import", "add a file to a project, keeping its coding", _import, project=True
    )
    parser.add_argument("--dry-run", action="store_true", help="only show the differences")

    about_score = "B-cubed precision, recall and F of one coding against another"
    parser = commands.add_parser("score", help=about_score, description=about_score + ".")
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED")
    parser.add_argument("--partial", action="store_true", default=None, help="score morphemes")
    parser.add_argument("--by-concept", action="store_true", help="also list each concept")
    add_common(parser)
    parser.set_defaults(run=_score)

    for name, about in COMMANDS.items():
        methods = [method for method in METHODS.values() if method.command == name]
        fields = {
            n: f for method in reversed(methods) for n, f in method.settings.model_fields.items()
        }
        parser = add_command(commands, name, about.help, partial(_compute, name, list(fields)))
        parser.add_argument(
            "--method",
            choices=[method.name for method in methods],
            type=str.lower,
            help=" ".join(f"{m.name}: {m.description}" for m in methods)
            + f" Default: {about.default_method}.",
        )
        parser.add_argument(
            "-o", "--out", help="the file to write; otherwise the result is printed"
        )
        parser.set_defaults(samples=None)
        if name == "tree":
            parser.add_argument(
                "--samples",
                metavar="PREFIX",
                help="with bayes, also write PREFIX.N.log and PREFIX.N.trees for each run",
            )
        _add_writing(parser)
        add_running(parser)
        add_fields(parser.add_argument_group("settings"), fields)


def _add_writing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--for",
        dest="program",
        choices=PROGRAMS,
        type=str.lower,
        help="the program that will read it",
    )
    parser.add_argument("--replace", action="store_true", help="overwrite an existing project")


def _info(arguments: argparse.Namespace) -> None:
    facts = api.info(arguments.files, reading(arguments))
    if arguments.json:
        return print_json(facts)
    print(f"{facts['title']} ({', '.join(facts['formats']) or 'project'})")
    for name, count in facts.items():
        if isinstance(count, int) and (count or name in ("languages", "words", "cognate_sets")):
            print(f"  {name.replace('_', ' '):<14}{count:>10,}")
    results = [
        f"{number}. {result['title']}{' (out of date)' * result['out_of_date']}. "
        f"{result['summary']}" + f"\n     {result['command']}" * bool(result["command"])
        for number, result in enumerate(facts["results"], 1)
    ]
    skipped = [
        f"{cell['place']}: {cell['reason']}: {cell['text'][:60]!r}" for cell in facts["skipped"]
    ]
    for heading, lines in (
        ("How it was read", facts["notes"]),
        ("Skipped", skipped),
        ("Results", results),
    ):
        if lines:
            print(f"\n{heading}", *lines, sep="\n  ")
    return None


def _convert(arguments: argparse.Namespace) -> None:
    options = {
        name: getattr(arguments, name)
        for name in ("program", "wide", "align", "characters", "replace")
    }
    data = api.convert(read(arguments), arguments.out, **options, run=Run(on_progress=progress))
    if arguments.json:
        print_json({"output": arguments.out, **api.info(data)})


def _import(arguments: argparse.Namespace) -> None:
    found = api.import_into(
        arguments.project, arguments.files, dry_run=arguments.dry_run, reading=reading(arguments)
    )
    totals = Counter(difference.kind for difference in found)
    if arguments.json:
        return print_json({"counts": totals, "differences": [row._asdict() for row in found]})
    for kind, count in totals.items():
        print(f"{kind}: {count:,}")
        for row in [row for row in found if row.kind == kind and row.where][:_SHOWN]:
            print(" ", row.where, " → ".join(filter(None, (row.old, row.new))))
    if not found:
        print("The project already has everything in this file.")
    return None


def _score(arguments: argparse.Namespace) -> None:
    facts = api.score(arguments.gold, arguments.predicted, partial=arguments.partial)
    if facts["unmatched"]:
        say(
            f"Warning: {facts['unmatched']:,} words of GOLD are not in PREDICTED, and were not "
            "scored."
        )
    if arguments.json:
        return print_json(facts)
    overall = f"All {facts['scored']:,} {'morphemes' if facts['partial'] else 'words'}"
    print("precision  recall      F")
    for name, found in [*facts["concepts"].items()] * arguments.by_concept + [(overall, facts)]:
        print(f"{found['precision']:9.3f}{found['recall']:8.3f}{found['f']:7.3f}  {name}")
    return None


def _compute(name: str, settings: list[str], arguments: argparse.Namespace) -> None:
    options = given(
        arguments, ["out", "samples", "program", "replace", "seed", "threads", "cluster", *settings]
    )
    data, extension = read(arguments), COMMANDS[name].extension
    result = command(name)(data, arguments.method, on_progress=progress, **options)
    extension = ".tsv" if result.facts.get("similarity") else extension
    say(f"{result.title}. {result.summary}")
    for warning in result.warnings:
        say(f"Warning: {warning}")
    text = (
        ""
        if arguments.out
        else render(output_of(data, result, extension), extension, arguments.program).decode()
    )
    if arguments.json:
        about = {
            key: getattr(result, key)
            for key in ("method", "settings", "seed", "summary", "warnings")
        }
        output = {"output": arguments.out} if arguments.out else {"text": text}
        print_json(
            {**about, **({"score": None} if name == "tree" else {}), **result.facts, **output}
        )
    else:
        sys.stdout.write(text)
