"""Running methods on the open project, and keeping quick results up to date."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from stammbaum.figures.layout import first_view
from stammbaum.methods import METHODS, Method
from stammbaum.model.errors import StammbaumError
from stammbaum.model.result import Result, View
from stammbaum.model.run import DEFAULT_SEED, Run
from stammbaum.project.store import Change
from stammbaum_app.state.session import Session, touches

# Long enough not to compete with a run of keystrokes.
_PAUSE_MS = 300


class Analyses(QObject):
    #: The id of a result that the user asked for.
    arrived = Signal(object)
    status_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._errors: dict[int, str] = {}
        #: What each method's form last held, so that a mistake or a cancel loses no typing.
        self.typed: dict[str, Mapping[str, Any]] = {}
        self._watched: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._refresh_watched)
        session.changed.connect(self._on_change)
        session.jobs.changed.connect(self.status_changed)

    def run(self, method: Method, settings: Mapping[str, Any], seed: int = DEFAULT_SEED) -> None:
        data = self._session.project.snapshot()

        def work(run: Run) -> tuple[Result, View]:
            run.seed = seed
            result = method(data, settings, run)
            return result, first_view(result)

        self._session.jobs.start(
            (method.name, repr(settings), seed), method.title, work, self._keep_new
        )

    def _keep_new(self, made: tuple[Result, View]) -> None:
        result, view = made
        project = self._session.project
        # Asking twice for the same thing shows the one result, not a pile of copies.
        recipe = (result.method, result.settings, result.seed)
        twin = next(
            (r for r in project.data.results if (r.method, r.settings, r.seed) == recipe), None
        )
        kept = (replace(result, id=twin.id), None) if twin else (result, view)
        if self._session.write(lambda: project.keep_result(*kept)):
            self.arrived.emit(twin.id if twin else project.data.results[-1].id)

    def watch(self, number: int | None) -> None:
        """Only the result in view is refreshed; the others catch up when they are shown."""
        self._watched = number
        self._refresh_watched()

    def refresh(self, number: int) -> None:
        project = self._session.project
        old, data = project.tables["result"][number], project.snapshot()

        def work(run: Run) -> Result:
            run.seed, run.previous = old.seed, old.value
            return replace(METHODS[old.method](data, old.settings, run), id=number)

        def done(result: Result) -> None:
            if number in project.tables["result"]:
                self._session.write(lambda: project.keep_result(result))

        def failed(error: StammbaumError) -> None:
            self._errors[number] = str(error)

        self._errors.pop(number, None)
        self._session.jobs.start(("refresh", number), f"Updating {old.title}", work, done, failed)

    def is_updating(self, number: int) -> bool:
        waiting = self._pause.isActive() and number == self._watched and self._needs_refresh()
        return waiting or self._session.jobs.is_running(("refresh", number))

    def error(self, number: int) -> str:
        return self._errors.get(number, "")

    def _needs_refresh(self) -> bool:
        project = self._session.project
        result = project.tables["result"].get(self._watched or 0)
        method = METHODS.get(result.method) if result else None
        return bool(
            result
            and method
            and method.is_quick(result.settings)
            and not project.data.is_current(result)
        )

    def _refresh_watched(self) -> None:
        if self._watched and self._needs_refresh():
            self.refresh(self._watched)

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "word", "language", "cognate_set", "matrix", "character", "option"):
            self._session.jobs.cancel(("refresh", self._watched))
        self._pause.start()
        self.status_changed.emit()

    def stop(self) -> None:
        self._pause.stop()
