"""Getting the kernels ready before the first click needs them."""

from __future__ import annotations

import importlib
import sys

from PySide6.QtCore import QObject, QProcess, QTimer

from stammbaum.kernels.cache import COMPILED
from stammbaum.model.run import Run
from stammbaum_app.jobs.jobs import Jobs


class WarmUp(QObject):
    """Compiling holds the interpreter for seconds, so a child process does it. We only load."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._child = QProcess(self)
        self._child.finished.connect(self._load)

    def start(self) -> None:
        if COMPILED.exists():
            self._load()
        else:
            module = [] if getattr(sys, "frozen", False) else ["-P", "-m", "stammbaum_app"]
            self._child.start(sys.executable, [*module, "--compile-kernels"])

    def stop(self) -> None:
        self._child.finished.disconnect(self._load)
        self._child.kill()
        self._child.waitForFinished()

    def _load(self) -> None:
        """Not while a file is being opened, which it would slow down."""
        if self._jobs.visible:
            return QTimer.singleShot(200, self, self._load)

        def load(run: Run) -> None:
            from stammbaum.api.example import warm_up

            warm_up(run, everything=False)
            importlib.import_module("pyqtgraph")

        return self._jobs.start("warm-up", "", load)
