"""One editor at a time. The system releases the lock if its holder is killed."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from stammbaum.model.errors import ProjectUnavailable


class Lock:
    def __init__(self, project: Path) -> None:
        import filelock

        target = project.resolve()
        read_only = ProjectUnavailable("The project or its folder is read-only.", file=project)
        if not target.parent.is_dir():
            raise ProjectUnavailable("The folder for this file does not exist.", file=project)
        if target.exists() and not os.access(target, os.W_OK):
            raise read_only
        self._path = target.with_name(f".{target.name}.lock")
        self._lock = filelock.FileLock(self._path, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except filelock.Timeout as error:
            raise ProjectUnavailable(
                "The project is open in another window.", file=project
            ) from error
        except PermissionError as error:
            raise read_only from error
        except OSError as error:
            raise ProjectUnavailable(f"{error.strerror}.", file=project) from error

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._path.unlink()
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
