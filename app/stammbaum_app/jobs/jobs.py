"""Running engine code in QThreads, with progress and cancellation."""

from __future__ import annotations

import gc
import time
import traceback
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from stammbaum.model.errors import Cancelled, StammbaumError
from stammbaum.model.run import NO_ONE_WAITS, Run

_LONG_SECONDS = 5


class Job(QThread):
    progressed = Signal()
    #: Chosen anew at each start of the program, since the data are sent there.
    cluster: str | None = None

    def __init__(
        self,
        title: str,
        work: Callable[[Run], Any],
        done: Callable[[Any], object],
        failed: Callable[[StammbaumError], object] | None,
        dropped: Callable[[Any], object] | None,
    ) -> None:
        super().__init__()
        self.title, self.work = title, work
        self.done, self.failed, self.dropped = done, failed, dropped
        self.context = Run(on_progress=self._report, cluster=self.cluster)
        self.stage: str = title
        self.share: float | None = None
        self.value: Any = None
        self.error: BaseException | None = None
        self.began = time.monotonic()
        self._reported = 0.0

    def _report(self, stage: str, share: float | None) -> None:
        self.stage, self.share = stage, share
        if time.monotonic() - self._reported > 0.08:
            self._reported = time.monotonic()
            self.progressed.emit()

    def run(self) -> None:
        try:
            self.value = self.work(self.context)
        except Cancelled:
            self.error = Cancelled()
        except MemoryError:
            self.error = StammbaumError("There is not enough memory for this.")
        except BaseException as error:
            # Raised again in the main thread, which reports it.
            self.error = error
            # Its frames would keep the work's arrays alive.
            traceback.clear_frames(error.__traceback__)


class Jobs(QObject):
    """Callbacks run in the main thread, and never for a job that was cancelled or superseded."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._is_shut = False
        self._running: list[Job] = []
        self._latest: dict[Hashable, Job] = {}

    def start(
        self,
        key: Hashable,
        title: str,
        work: Callable[[Run], Any],
        done: Callable[[Any], object] = lambda _: None,
        failed: Callable[[StammbaumError], object] | None = None,
        dropped: Callable[[Any], object] | None = None,
    ) -> None:
        """A job replaces any with the same `key`. One without a `title` runs unseen.

        `dropped` disposes of a value that arrives after its job was cancelled.
        """
        if self._is_shut:
            return
        self.cancel(key)
        job = self._latest[key] = Job(title, work, done, failed, dropped)
        self._running.append(job)
        job.progressed.connect(self.changed)
        job.finished.connect(self._collect)
        job.start()
        self.changed.emit()

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def visible(self) -> list[Job]:
        return [job for job in self._running if job.title and not job.context.cancelled]

    def is_running(self, key: Hashable) -> bool:
        return key in self._latest and not self._latest[key].context.cancelled

    def cancel(self, key: Hashable) -> None:
        if job := self._latest.pop(key, None):
            job.context.cancel()

    def cancel_visible(self) -> None:
        for job in self.visible:
            job.context.cancel()
        self.changed.emit()

    def shut_down(self) -> None:
        self._is_shut = True
        NO_ONE_WAITS.set()
        for job in self._running:
            job.context.cancel()
        for job in list(self._running):
            self._deliver(job)

    @Slot()
    def _collect(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self._running:
            self._deliver(job)

    def _deliver(self, job: Job) -> None:
        job.wait()
        self._running.remove(job)
        self._latest = {key: other for key, other in self._latest.items() if other is not job}
        job.deleteLater()
        if time.monotonic() - job.began > _LONG_SECONDS:
            # The application seldom collects cycles, and a long run can leave gigabytes in them.
            QTimer.singleShot(0, self, gc.collect)
        try:
            if job.context.cancelled or isinstance(job.error, Cancelled):
                if job.dropped and job.error is None:
                    job.dropped(job.value)
            elif isinstance(job.error, StammbaumError):
                (job.failed or self.failed.emit)(job.error)
            elif job.error:
                raise job.error
            else:
                job.done(job.value)
        finally:
            self.changed.emit()
