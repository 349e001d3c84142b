"""Each command's options, and how it reports. The work is done by `stammbaum.api`."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from functools import partial
from typing import Any, TypeAlias

from stammbaum import api
from stammbaum.api.compute import command, output_of
from stammbaum.api.files import as_reading
from stammbaum.cli.options import add_fields, given
from stammbaum.io.tables.reading import Reading
from stammbaum.io.write import PROGRAMS, render
from stammbaum.methods import COMMANDS, METHODS
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import counted
from stammbaum.model.run import DEFAULT_SEED, Run

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_FILE = "a project, wordlist, CLDF dataset, matrix or tree file; several files are read as one"
_SHOWN = 20
_PAIR_SETTINGS = {
    name: field for name, field in DistanceSettings.model_fields.items() if name != "correction"
}


def say(message: str) -> None:
    """To standard error, in place of any progress line."""
    print("\r\033[K" * sys.stderr.isatty() + message, file=sys.stderr)


def _progress(stage: str, share: float | None) -> None:
    if sys.stderr.isatty():
        print(
            f"\r\033[K{stage}…", "" if share is None else f"{share:.0%}", end="\r", file=sys.stderr
        )


def print_json(facts: dict[str, Any]) -> None:
    print(json.dumps(facts, ensure_ascii=False))


def add_all(commands: Commands) -> None:
    parser = _add(commands, "info", "show what a file holds, how it was read and what was skipped")
    parser.set_defaults(run=_info)

    parser = _add(commands, "convert", "write another format, chosen by the extension of OUT")
    parser.add_argument("out", metavar="OUT")
    parser.add_argument("--wide", action="store_true", help="in Excel, give each language a column")
    parser.add_argument(
        "--align", action="store_true", help="align the sets that have no alignment"
    )
    _add_writing(parser)
    parser.set_defaults(run=_convert)

    parser = _add(commands, "import", "add a file to a project, keeping its coding", project=True)
    parser.add_argument("--dry-run", action="store_true", help="only show the differences")
    parser.set_defaults(run=_import)

    parser = _add(
        commands, "check", "list look-alike letters, duplicates, unknown symbols and gaps"
    )
    parser.add_argument("--repaired", metavar="OUT", help="write a copy with the suggested repairs")
    parser.set_defaults(run=_check)

    parser = _add(commands, "pair", "list the words behind the distance between two languages")
    parser.add_argument("first", metavar="LANGUAGE")
    parser.add_argument("second", metavar="LANGUAGE")
    add_fields(parser.add_argument_group("settings"), _PAIR_SETTINGS)
    parser.set_defaults(run=_pair)

    about_score = "B-cubed precision, recall and F of one coding against another"
    parser = commands.add_parser("score", help=about_score, description=about_score + ".")
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED")
    parser.add_argument("--partial", action="store_true", default=None, help="score morphemes")
    parser.add_argument("--by-concept", action="store_true", help="also list each concept")
    add_common(parser)
    parser.set_defaults(run=_score)

    for name, about in COMMANDS.items():
        parser = _add(commands, name, about.help)
        methods = [method for method in METHODS.values() if method.command == name]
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
        _add_writing(parser)
        parser.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="N")
        parser.add_argument("--threads", type=int, metavar="N")
        fields = {
            n: field for method in methods for n, field in method.settings.model_fields.items()
        }
        add_fields(parser.add_argument_group("settings"), fields)
        parser.set_defaults(run=partial(_compute, name, list(fields)))


def _add(
    commands: Commands, name: str, about: str, *, project: bool = False
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")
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
    """For commands that use neither chance nor threads, since a script may pass them to all."""
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    for unused in ("--seed", "--threads"):
        parser.add_argument(unused, type=int, help=argparse.SUPPRESS)


def _add_writing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--for",
        dest="program",
        choices=PROGRAMS,
        type=str.lower,
        help="the program that will read it",
    )
    parser.add_argument("--replace", action="store_true", help="overwrite an existing project")


def _reading(arguments: argparse.Namespace) -> Reading:
    return Reading.checked(
        as_reading(arguments.reading).plain() | given(arguments, Reading.model_fields)
    )


def _read(arguments: argparse.Namespace) -> Dataset:
    data = api.read(arguments.files, _reading(arguments), run=Run(on_progress=_progress))
    for origin in data.origins if not data.is_project else ():
        if origin.notes:
            say(f"{origin.name}: {' '.join(origin.notes)}")
        if origin.skipped:
            say(
                f"{origin.name}: Rows or cells skipped: {len(origin.skipped):,}; ‘stammbaum info’ "
                "lists them."
            )
    return data


def _info(arguments: argparse.Namespace) -> None:
    facts = api.info(arguments.files, _reading(arguments))
    if arguments.json:
        return print_json(facts)
    print(f"{facts['title']} ({', '.join(facts['formats']) or 'project'})")
    for name, count in facts.items():
        if isinstance(count, int) and (count or name in ("languages", "words", "cognate_sets")):
            print(f"  {name.replace('_', ' '):<14}{count:>10,}")
    results = [
        f"{number}. {result['title']}{' (out of date)' * result['out_of_date']}. "
        f"{result['summary']}"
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
    options = {name: getattr(arguments, name) for name in ("program", "wide", "align", "replace")}
    data = api.convert(_read(arguments), arguments.out, **options, run=Run(on_progress=_progress))
    if arguments.json:
        print_json({"output": arguments.out, **api.info(data)})


def _import(arguments: argparse.Namespace) -> None:
    found = api.import_into(
        arguments.project, arguments.files, dry_run=arguments.dry_run, reading=_reading(arguments)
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


def _check(arguments: argparse.Namespace) -> None:
    findings = api.check(_read(arguments), repaired=arguments.repaired)
    if arguments.json:
        return print_json({"findings": findings})
    for found in findings:
        where = ", ".join(filter(None, (found["language"], found["concept"], found["text"])))
        repair = "" if found["repair"] is None else f" → {found['repair'] or '(remove)'}"
        print(f"{where}: {found['problem']}{repair}")
    return say(counted(len(findings), "finding") + ".")


def _pair(arguments: argparse.Namespace) -> None:
    settings = given(arguments, _PAIR_SETTINGS)
    facts = api.pair(_read(arguments), arguments.first, arguments.second, **settings)
    if arguments.json:
        return print_json(facts)
    for meaning in facts["meanings"]:
        print(meaning["concept"], *map("; ".join, meaning["words"]), meaning["verdict"], sep="\t")
    return say(facts["summary"])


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
    options = given(arguments, ["out", "program", "replace", "seed", "threads", *settings])
    data, extension = _read(arguments), COMMANDS[name].extension
    result = command(name)(data, arguments.method, on_progress=_progress, **options)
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
