"""The alignments on show. What no one has aligned is aligned in the background."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from stammbaum.cognacy.fitting import alignments, fitted, is_complete
from stammbaum.kernels.cache import ALIGNING
from stammbaum.model.run import Run
from stammbaum.phonetics.alignment import Alignment, Unit, without_gaps
from stammbaum.phonetics.segments import tokens
from stammbaum_app.state.session import Session


class Aligned(NamedTuple):
    """A unit's row is `alignment.rows[place]`."""

    units: Sequence[Unit]
    alignment: Alignment
    place: int


def _content(units: Sequence[Unit]) -> Hashable:
    return tuple([(w.id, part, w.form, w.segments, w.alignment) for w, part in units])


class Alignments(QObject):
    def __init__(
        self, session: Session, groups: Callable[[], list[list[Unit]]], arrived: Callable[[], None]
    ) -> None:
        super().__init__(session)
        self._session, self._groups, self._arrived = session, groups, arrived
        self._made: dict[Hashable, Alignment] = {}
        self._rows: dict[Hashable, Aligned] = {}
        self._waiting: list[list[Unit]] = []
        self.width = 0
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._align)

    def request(self) -> None:
        """Call it when the words have changed. Until new rows arrive, the old ones stay."""
        self._session.jobs.cancel(self)
        old, self._made, self._waiting = self._made, {}, []
        for units in self._groups():
            content = _content(units)
            if content in old and self._rows.get(units[0].key, (None,))[0] == units:
                self._made[content] = old[content]
            elif content in old:
                self._keep(units, content, old[content])
            elif units[0].word.alignment and is_complete(words := [u.as_word() for u in units]):
                self._keep(units, content, fitted(words))
            else:
                self._waiting.append(units)
        shown = [
            *(a.ignored for a in self._made.values()),
            *[range(self.width)] * bool(self._waiting),
        ]
        self.width = max(map(len, shown), default=0)
        self._pause.start(60) if self._waiting else self._pause.stop()

    def _keep(self, units: Sequence[Unit], content: Hashable, alignment: Alignment) -> None:
        self._made[content] = alignment
        self._rows |= {u.key: Aligned(units, alignment, place) for place, u in enumerate(units)}

    def forget(self) -> None:
        self._rows.clear()
        self.width = 0

    def of(self, unit: Unit) -> Aligned:
        found = self._rows.get(unit.key)
        if found and _content([found.units[found.place]]) == _content([unit]):
            return found
        return Aligned([unit], Alignment.of_row(without_gaps(tokens(unit.as_word()))), 0)

    def ready(self, unit: Unit) -> Aligned:
        """For editing, which cannot wait."""
        for units in self._waiting:
            if unit in units:
                self._take([units], _aligned([units], Run()))
                break
        return self.of(unit)

    def _align(self) -> None:
        if self._session.is_closed:
            return None
        if not ALIGNING.exists():
            # Compiling here would make typing sluggish, and another process is already at it.
            return self._pause.start(2000)
        groups = self._waiting
        return self._session.jobs.start(
            self,
            "",
            lambda run: _aligned(groups, run),
            lambda made: self._take(groups, made),
            lambda _: None,
        )

    def _take(self, groups: list[list[Unit]], made: list[Alignment]) -> None:
        for units, alignment in zip(groups, made, strict=True):
            self._keep(units, _content(units), alignment)
        self._waiting = [units for units in self._waiting if _content(units) not in self._made]
        self.width = max(len(alignment.ignored) for alignment in self._made.values())
        self._arrived()


def _aligned(groups: list[list[Unit]], run: Run) -> list[Alignment]:
    run.threads = 1
    return alignments([[unit.as_word() for unit in units] for units in groups], run)
