"""The decorator that every kernel uses."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from stammbaum.model.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba misses edits to a kernel that is called from another file, so any edit moves the cache.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE = cache_folder() / f"kernels-{blake2b(_SOURCES, digest_size=8).hexdigest()}"


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the code in the user's own folder."""
    # Restored afterwards, because the caller's program may use Numba too.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)
    try:
        options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
        return cast(Function, numba.njit(cache=True, **options)(function))
    finally:
        numba.config.CACHE_DIR = theirs
