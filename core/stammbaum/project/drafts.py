"""Projects that have no file name yet live in the user's data folder, so a crash loses nothing."""

from __future__ import annotations

import secrets
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.folders import data_folder
from stammbaum.model.run import Run
from stammbaum.project.lock import Lock
from stammbaum.project.project import Project
from stammbaum.project.store import EXTENSION, Store


class Draft(NamedTuple):
    path: Path
    title: str
    edits: int
    changed: datetime


def _folder() -> Path:
    return data_folder() / "drafts"


def _new_path() -> Path:
    with concerning(_folder()):
        _folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    return _folder() / f"{secrets.token_hex(8)}{EXTENSION}"


def start(content: Dataset, run: Run) -> Project:
    return Project(_new_path(), run, content)


def copy_of(path: Path, run: Run) -> Project:
    """For a project that is read-only or open elsewhere."""
    draft = _new_path()
    with closing(Store(path)) as original:
        original.copy_to(draft, f"{path.stem} (copy)")
    return Project(draft, run)


def is_draft(path: Path) -> bool:
    return path.parent == _folder()


def is_untouched(project: Project) -> bool:
    """A draft in which no work was done can go without asking."""
    return is_draft(project.path) and not project.revision


def discard(path: Path) -> None:
    assert is_draft(path)
    with suppress(OSError):
        path.unlink()


def abandoned() -> list[Draft]:
    """Those that no window has open, newest first."""
    found = []
    for path in _folder().glob(f"[!.]*{EXTENSION}"):
        with suppress(StammbaumError, OSError), Lock(path):
            changed = datetime.fromtimestamp(path.stat().st_mtime)
            try:
                with closing(Store(path)) as store:
                    found.append(Draft(path, store.title or "Untitled", store.position, changed))
            except StammbaumError:
                # It is still offered, and opening it then says what is wrong.
                found.append(Draft(path, "Unreadable project", 0, changed))
    return sorted(found, key=lambda draft: draft.changed, reverse=True)
