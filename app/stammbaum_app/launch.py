"""The entry point. It adds the window and `draw` to the engine's command line, loading Qt late."""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stammbaum.cli.common import Commands


def main() -> int:
    # Our matrices are small, and idle BLAS threads would only spin beside our own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if arguments == ["--compile-kernels"]:
        from stammbaum.api.example import warm_up
        from stammbaum.model.run import Run

        warm_up(Run(), everything=True)
        return 0
    if not arguments or all(map(_is_file_name, arguments)):
        return _open_window([Path(argument) for argument in arguments])
    from stammbaum.cli.main import main as run_command

    return run_command(arguments, _add_draw)


def _is_file_name(argument: str) -> bool:
    """Commands are bare words, and win over a file or folder that happens to share their name."""
    if not argument.isalpha():
        return not argument.startswith("-")
    from stammbaum.cli.main import command_names

    return Path(argument).exists() and argument not in command_names(_add_draw)


def _open_window(paths: list[Path]) -> int:
    from stammbaum_app.views.application import run

    return run(paths)


def _add_draw(commands: Commands) -> None:
    from stammbaum.cli.common import add_common

    parser = commands.add_parser("draw", help="draw a tree or network without opening a window")
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="+",
        help="a tree, network or project; also the data, for --character",
    )
    parser.add_argument("-o", "--out", required=True, help="an .svg, .pdf or .png file")
    parser.add_argument(
        "--result", type=int, metavar="N", help="which of a project's results, as info numbers them"
    )
    parser.add_argument("--overlay", action="store_true", help="also draw the sampled trees")
    parser.add_argument("--unrooted", action="store_true", help="draw a tree without a root")
    parser.add_argument(
        "--outgroup", nargs="+", metavar="LANGUAGE", help="root the tree beside these"
    )
    parser.add_argument("--root", choices=("midpoint", "mad"), help="another way to root it")
    parser.add_argument("--character", metavar="NAME", help="paint its ancestral states")
    add_common(parser)
    parser.set_defaults(run=_draw)


def _draw(arguments: argparse.Namespace) -> None:
    from stammbaum.api.drawing import chosen_figure
    from stammbaum.api.files import check_output, read
    from stammbaum.cli.common import print_json, say
    from stammbaum.figures.layout import lay_out
    from stammbaum.model.errors import concerning
    from stammbaum_app.render.export import export, start_without_window

    data = read(arguments.file)
    check_output(data, Path(arguments.out), replace=False)
    with concerning(arguments.file[-1]):
        result, view = chosen_figure(
            data,
            arguments.result,
            arguments.unrooted,
            arguments.outgroup,
            arguments.root,
            arguments.overlay,
        )
        painter = None
        if arguments.character:
            from stammbaum.methods.fit import painted

            painter = partial(painted, data, result.settings, arguments.character)
        drawing = lay_out(result, view, painter)
    start_without_window()
    export(drawing, Path(arguments.out))
    say(" ".join(filter(None, (f"{result.title}.", result.summary, drawing.note))))
    if not data.is_current(result):
        say("Warning: The data have changed since this result was computed.")
    if arguments.json:
        print_json(
            {"output": arguments.out, "title": result.title, "languages": len(drawing.languages)}
        )
