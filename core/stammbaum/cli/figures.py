"""The commands that make figures and reports."""

from __future__ import annotations

import argparse

from stammbaum import api
from stammbaum.cli.common import Commands, add_command, add_unused, print_json, read, say
from stammbaum.cli.options import add_fields, given
from stammbaum.figures.style import Style

_STYLE = {name: field for name, field in Style.model_fields.items() if name != "beside"}


def add_all(commands: Commands) -> None:
    parser = add_command(commands, "draw", "draw a result without opening a window", _draw)
    parser.add_argument("-o", "--out", required=True, help="a .pdf, .svg, .png or .tif file")
    parser.add_argument(
        "--result", type=int, metavar="N", help="which of a project's results, as info numbers them"
    )
    parser.add_argument("--unrooted", action="store_true", help="short for --shape unrooted")
    parser.add_argument(
        "--outgroup", nargs="+", metavar="LANGUAGE", help="root the tree beside these"
    )
    parser.add_argument("--root", choices=("midpoint", "mad"), help="another way to root it")
    parser.add_argument(
        "--beside", metavar="TREE", help="a file, or the number of a result, for a tanglegram"
    )
    add_fields(parser.add_argument_group("style"), _STYLE)
    add_unused(parser)

    parser = add_command(commands, "report", "write figures, methods and references", _report)
    parser.add_argument("-o", "--out", required=True, help="an .html or .pdf file")
    parser.add_argument("--results", type=int, nargs="+", metavar="N", help="by default, all")
    add_unused(parser)


def _draw(arguments: argparse.Namespace) -> None:
    options = given(arguments, ["result", "unrooted", "outgroup", "root", "beside", *_STYLE])
    facts = api.draw(read(arguments), arguments.out, **options)
    say(f"{facts['title']}. {facts['summary']}".strip())
    for warning in facts["warnings"]:
        say(f"Warning: {warning}")
    if arguments.json:
        print_json(facts)


def _report(arguments: argparse.Namespace) -> None:
    api.report(read(arguments), arguments.out, results=arguments.results)
    if arguments.json:
        print_json({"output": arguments.out})
