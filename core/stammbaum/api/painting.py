"""Turning figures into files. That needs Qt, which the engine never loads."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from stammbaum.figures.marks import Figure
from stammbaum.io.atomic import write_bytes
from stammbaum.model.errors import StammbaumError, concerning

PICTURES = (".pdf", ".svg", ".png", ".tif", ".tiff")


class Document(NamedTuple):
    """Pieces of HTML, each perhaps followed by a figure."""

    title: str
    parts: Sequence[tuple[str, Figure | None]]


class Painted(NamedTuple):
    content: bytes
    #: What had to give way.
    note: str = ""


#: Things to paint, each with the extension of its format.
Order = Sequence[tuple[Figure | Document, str]]


def _in_another_process(order: Order) -> list[Painted]:
    command = [sys.executable, "-P", "-m", "stammbaum_app.render"]
    done = subprocess.run(command, input=pickle.dumps(order), capture_output=True)
    if done.returncode:
        raise StammbaumError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return list(pickle.loads(done.stdout))


#: The application puts its own painter here. A script's figures are painted out of its way.
paint: Callable[[Order], list[Painted]] = _in_another_process


def write_figure(figure: Figure, path: Path) -> str:
    """Returns what had to give way."""
    with concerning(path):
        if path.suffix.lower() not in PICTURES:
            raise StammbaumError(f"A figure is written as {', '.join(PICTURES)}.")
        ((content, note),) = paint([(figure, path.suffix.lower())])
        write_bytes(path, content)
    return note
