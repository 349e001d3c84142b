"""Independent tasks on a Dask cluster. A task whose worker dies is done again by another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from stammbaum.model.errors import StammbaumError

_PATIENCE, _BATCHES = 10, 500


@cache
def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise StammbaumError(
            "A cluster needs Dask. Install Stammbaum with its extra ‘cluster’."
        ) from error
    try:
        return Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StammbaumError(f"No Dask scheduler answers at {address}.") from error


def _each(held: list[Callable[[Any], Any]], items: Sequence[Any]) -> list[Any]:
    return list(map(held[0], items))


def answers(
    address: str, work: Callable[[Any], Any], items: Sequence[Any], waiting: Callable[[], None]
) -> Iterator[tuple[int, Any]]:
    """Places in `items` with their answers, as they arrive. `waiting` may raise, to stop."""
    client = _client(address)
    from distributed import KilledWorker

    # As a task of its own, the work is sent once and not with every item.
    held, step = client.submit(lambda: [work], pure=False), len(items) // _BATCHES + 1
    starts = {
        client.submit(_each, held, items[n : n + step], pure=False): n
        for n in range(0, len(items), step)
    }
    finished = SimpleQueue[Any]()
    for future in starts:
        future.add_done_callback(finished.put)
    try:
        while starts:
            waiting()
            with suppress(Empty):
                future = finished.get(timeout=0.1)
                yield from enumerate(future.result(), starts.pop(future))
    except (OSError, KilledWorker, CancelledError, ImportError) as error:
        _client.cache_clear()
        raise StammbaumError(f"The cluster at {address} failed: {error}") from error
    finally:
        for future in starts:
            future.release()
