"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stammbaum.model.errors import StammbaumError, concerning


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    with concerning(path):
        target = path.resolve()
        if not target.parent.is_dir():
            raise StammbaumError("The folder for this file does not exist.")
        if target.exists() and not target.is_file():
            raise StammbaumError("This is not an ordinary file, so it cannot be replaced.")
        scratch = target.with_name(f".{secrets.token_hex(6)}{target.suffix}")
        try:
            scratch.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("rb+") as stream:
                os.fsync(stream.fileno())
            scratch.replace(target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
