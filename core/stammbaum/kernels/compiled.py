"""The decorator that every kernel uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from stammbaum.kernels.cache import FOLDER

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **more: bool) -> Function:
    """Compile on first use, release the GIL, and cache the code in the user's own folder."""
    # Restored afterwards, because the caller's program may use Numba too.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(FOLDER)
    try:
        options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
        return cast(Function, numba.njit(cache=True, **options, **more)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inner_kernel(function: Function) -> Function:
    """For tiny, hot kernels that allocate nothing, and so need not count references to arrays."""
    return kernel(function, _nrt=False)
