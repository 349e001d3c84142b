"""Per-user folders. STAMMBAUM_HOME moves them all, for portable use and tests."""

import os
import sys
import time
import traceback
from pathlib import Path

import platformdirs

from stammbaum.model.version import VERSION


def data_folder() -> Path:
    home = os.environ.get("STAMMBAUM_HOME")
    return Path(home) if home else platformdirs.user_data_path("Stammbaum", appauthor=False)


def cache_folder() -> Path:
    home = os.environ.get("STAMMBAUM_HOME")
    if home:
        return Path(home) / "cache"
    return platformdirs.user_cache_path("Stammbaum", appauthor=False)


def logged(error: BaseException) -> str:
    """Write down an error that no one foresaw, and say so in plain words."""
    log = data_folder() / "errors.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as stream:
            print(f"Stammbaum {VERSION} on {sys.platform}, {time.ctime()}", file=stream)
            traceback.print_exception(error, file=stream)
    except OSError:
        return f"It was: {error!r}."
    return f"The details are in {log}. Please send that file to the developers."
