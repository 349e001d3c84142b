"""The project's sound correspondences, found when a view first wants them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from stammbaum.cognacy.patterns import Irregular, Patterns, find_patterns
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.phonetics.alignment import GAP, Unit
from stammbaum.project.store import Change

if TYPE_CHECKING:
    from stammbaum_app.state.session import Session

# Above this, finding them takes too long to be repeated unasked.
_LIGHT_WORDS = 60_000


class Correspondences(QObject):
    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.patterns: Patterns | None = None
        self.problem, self.is_stale = "", True
        self._irregular: dict[tuple[int, int | None], Irregular] = {}
        self._pause = QTimer(self, singleShot=True, interval=1500)
        self._pause.timeout.connect(lambda: self.find(seen=False))

    def follow(self, changes: list[Change]) -> None:
        if any(change.table in ("word", "language") for change in changes):
            self.is_stale = True
            self._session.jobs.cancel(self)
            if self._pause.isActive():
                self._pause.start()

    def find_when_idle(self) -> None:
        if self.is_stale and len(self._session.wordlist.words) < _LIGHT_WORDS:
            self._pause.start(1500 if self.patterns is not None else 200)

    def find(self, *, seen: bool = True) -> None:
        session = self._session
        if session.is_closed or not self.is_stale or session.jobs.is_running(self):
            return
        wordlist = session.project.snapshot().wordlist

        def work(run: Run) -> tuple[Patterns, list[Irregular]]:
            found = find_patterns(wordlist, run)
            return found, found.irregular

        def keep(found: tuple[Patterns | None, list[Irregular]], problem: str = "") -> None:
            self.patterns, self.problem, self.is_stale = found[0], problem, False
            self._irregular = {item.unit.key: item for item in found[1]}
            self.arrived.emit()

        def failed(error: StammbaumError) -> None:
            keep((None, []), str(error))

        session.jobs.start(self, "Finding correspondences" * seen, work, keep, failed)

    def irregular(self, unit: Unit) -> Irregular | None:
        found = self._irregular.get(unit.key)
        return found if found and found.unit == unit else None

    def site(self, unit: Unit, row: list[str], column: int) -> int | None:
        """That of a column of the unit's row."""
        if self.patterns is None or self.is_stale or row[column : column + 1] in ([], [GAP]):
            return None
        sound = sum(cell != GAP for cell in row[:column])
        return self.patterns.site_at(unit.cognate_set or 0, unit.key, sound)
