"""The entry point of the command line: parse, run, and turn failures into one message."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from stammbaum.cli import commands, figures, stochastic, studies, trees, workbench
from stammbaum.cli.common import Commands, say
from stammbaum.model.errors import StammbaumError
from stammbaum.model.version import VERSION


def _parser() -> tuple[argparse.ArgumentParser, Commands]:
    parser = argparse.ArgumentParser(
        prog="stammbaum",
        description="Cognates, trees and split networks. With no command, or just a FILE, the "
        "window opens.",
        epilog="‘stammbaum self-test’ checks that an installation is complete.",
    )
    parser.add_argument("--version", action="version", version=f"Stammbaum {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    commands.add_all(subparsers)
    trees.add_all(subparsers)
    stochastic.add_all(subparsers)
    workbench.add_all(subparsers)
    figures.add_all(subparsers)
    studies.add_all(subparsers)
    return parser, subparsers


def command_names() -> list[str]:
    return list(_parser()[1].choices)


def main(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parsed = _parser()[0].parse_args(arguments)
    # Rows hold no cycles, and looking for some among millions of them is slow.
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 1000)
    try:
        parsed.run(parsed)
        sys.stdout.flush()
    except StammbaumError as error:
        say(f"stammbaum: {error}")
        return 1
    except MemoryError:
        say("stammbaum: There is not enough memory for this.")
        return 1
    except KeyboardInterrupt:
        say("stammbaum: Cancelled.")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        gc.set_threshold(*thresholds)
    return 0
