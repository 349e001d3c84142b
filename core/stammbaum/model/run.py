"""What a long computation is given: progress, cancellation, threads and chance."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeVar

from stammbaum.model import cluster
from stammbaum.model.errors import Cancelled

Item = TypeVar("Item")
Answer = TypeVar("Answer")

DEFAULT_SEED = 1
#: A window clears this while it answers a key or a click. Python runs one thread at a time, so
#: without that each of a repaint's thousands of calls would queue behind the work.
NO_ONE_WAITS = threading.Event()
NO_ONE_WAITS.set()
_STRIDE = 256


def _give_way() -> None:
    if not NO_ONE_WAITS.is_set() and threading.current_thread() is not threading.main_thread():
        NO_ONE_WAITS.wait(0.5)


def paced(items: Iterable[Item]) -> Iterator[Item]:
    """For a long loop in Python, which would otherwise slow the window down."""

    def batches(rest: Iterator[Item]) -> Iterator[list[Item]]:
        while batch := list(islice(rest, _STRIDE)):
            _give_way()
            yield batch

    return chain.from_iterable(batches(iter(items)))


@dataclass
class Run:
    seed: int = DEFAULT_SEED
    threads: int = field(default_factory=lambda: os.cpu_count() or 1)
    on_progress: Callable[[str, float | None], None] | None = None
    #: The address of a Dask scheduler, for `spread`.
    cluster: str | None = None
    #: The value this run replaces. A method may start from it but must reach the same answer.
    previous: object = None
    #: What the method has to say about its result.
    sentences: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    #: What settings such as `auto` came to, so that repeating a result never switches its method.
    settled: dict[str, Any] = field(default_factory=dict)
    #: The aspects of the data that were read; see `fingerprint`.
    aspects: set[str] = field(default_factory=set)
    #: What a long run can show meanwhile, and a request to give its result as it stands.
    live: object = None
    enough: threading.Event = field(default_factory=threading.Event)
    _stop: threading.Event = field(default_factory=threading.Event)

    def quiet(self, seed: int | None = None) -> Run:
        """For a part of the work that says nothing, uses one thread and stops when this does."""
        return Run(self.seed if seed is None else seed, 1, _stop=self._stop)

    def __reduce__(self) -> tuple[object, ...]:
        """In another process it is a quiet run."""
        return Run, (self.seed, 1)

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def stop_if_cancelled(self) -> None:
        _give_way()
        if self.cancelled:
            raise Cancelled

    def progress(self, stage: str, share: float | None = None) -> None:
        """Report, and stop here if cancelled. Call it about every 50 ms."""
        self.stop_if_cancelled()
        if self.on_progress:
            self.on_progress(stage, share)

    def each(self, stage: str, items: Sequence[Item]) -> Iterator[Item]:
        """The items, with progress reported often enough for light work on each."""
        for done, item in enumerate(paced(items)):
            if done % 4096 == 0:
                self.progress(stage, done / len(items))
            yield item

    def map(
        self, stage: str, work: Callable[[Item], Answer], items: Sequence[Item]
    ) -> list[Answer]:
        """Do independent slices of work on the run's threads, keeping their order."""
        answers = []
        pool = ThreadPoolExecutor(self.threads)
        apply = pool.map if self.threads > 1 and len(items) > 1 else map
        try:
            self.progress(stage, 0.0)
            for answer in apply(work, items):
                answers.append(answer)
                self.progress(stage, len(answers) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return answers

    def spread(
        self,
        stage: str,
        work: Callable[[Item], Answer],
        items: Sequence[Item],
        arrived: Callable[[int, Answer], None] = lambda *_: None,
    ) -> list[Answer]:
        """Like `map`, but on the cluster if there is one. `work` may change nothing outside it."""

        def here(place: int) -> Answer:
            arrived(place, answer := work(items[place]))
            return answer

        if not self.cluster or not items:
            return self.map(stage, here, range(len(items)))
        found: dict[int, Answer] = {}
        for place, answer in cluster.answers(
            self.cluster, work, items, lambda: self.progress(stage, len(found) / len(items))
        ):
            arrived(place, found.setdefault(place, answer))
        return [found[place] for place in range(len(items))]
