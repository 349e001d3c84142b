"""Per-user folders. STAMMBAUM_HOME moves them all, for portable use and tests."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    home = os.environ.get("STAMMBAUM_HOME")
    return Path(home) if home else platformdirs.user_data_path("Stammbaum", appauthor=False)


def cache_folder() -> Path:
    home = os.environ.get("STAMMBAUM_HOME")
    if home:
        return Path(home) / "cache"
    return platformdirs.user_cache_path("Stammbaum", appauthor=False)
