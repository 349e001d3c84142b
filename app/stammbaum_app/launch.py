"""The entry point. It adds the window and a painter to the command line, loading Qt late."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stammbaum.api.painting import Order, Painted


def main() -> int:
    try:
        return _start(sys.argv[1:])
    except Exception as error:
        from stammbaum.model.folders import logged

        print(f"stammbaum: Something went wrong inside Stammbaum. {logged(error)}", file=sys.stderr)
        return 70


def _start(arguments: list[str]) -> int:
    # Our matrices are small, and idle BLAS threads would only spin beside our own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments[:1] in (["self-test"], ["--self-test"]):
        from stammbaum_app import self_test

        return self_test.run(arguments[1:])
    if arguments == ["--compile-kernels"]:
        from stammbaum.api.example import warm_up
        from stammbaum.model.run import Run

        warm_up(Run(), everything=True)
        return 0
    if not arguments or all(map(_is_file_name, arguments)):
        return _open_window([Path(argument) for argument in arguments])
    from stammbaum.api import painting
    from stammbaum.cli.main import main as run_command

    painting.paint = _paint
    return run_command(arguments)


def _is_file_name(argument: str) -> bool:
    """Commands are bare words, and win over a file or folder that happens to share their name."""
    if not argument.isalpha():
        return not argument.startswith("-")
    from stammbaum.cli.main import command_names

    return Path(argument).exists() and argument not in command_names()


def _open_window(paths: list[Path]) -> int:
    from stammbaum_app.views.application import run

    return run(paths)


def _paint(order: Order) -> list[Painted]:
    from stammbaum_app.render.export import render

    return render(order)
