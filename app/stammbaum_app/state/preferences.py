"""What is remembered between starts. Whatever the file holds, reading it never stalls or fails."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from stammbaum.io.atomic import write_bytes
from stammbaum.model.errors import StammbaumError
from stammbaum.model.folders import data_folder

_RECENT = 10


def _load() -> dict[str, Any]:
    path = data_folder() / "preferences.json"
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size < 100_000:
            stored = json.loads(path.read_bytes())
            return stored if isinstance(stored, dict) else {}
    return {}


def text(name: str) -> str:
    value = _load().get(name)
    return value if isinstance(value, str) else ""


def mapping(name: str) -> dict[str, Any]:
    value = _load().get(name)
    return value if isinstance(value, dict) else {}


def store(name: str, value: object) -> None:
    # Losing a preference is not worth interrupting anyone.
    with suppress(OSError, StammbaumError):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_bytes(
            data_folder() / "preferences.json", json.dumps(_load() | {name: value}).encode()
        )


def recent() -> list[Path]:
    """They are not looked at until chosen: a vanished network drive can block for minutes."""
    stored = _load().get("recent")
    paths = stored[:_RECENT] if isinstance(stored, list) else []
    return [Path(path) for path in paths if isinstance(path, str) and path.isprintable()]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent()])
    store("recent", [str(path) for path in paths][:_RECENT])
