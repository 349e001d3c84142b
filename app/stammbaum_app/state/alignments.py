"""Alignments that are made for display, for the sets that have none of their own."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from stammbaum.kernels.cache import COMPILED
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.segments import tokens
from stammbaum_app.state.session import Session


class Alignments(QObject):
    def __init__(self, session: Session, arrived: Callable[[], None]) -> None:
        super().__init__(session)
        self._session, self._arrived = session, arrived
        self._rows: dict[int, list[str]] = {}
        self._concept = 0
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._align)

    def request(self, concept: int | None) -> None:
        self._concept = concept or 0
        self._pause.start(150)

    def sounds(self, word: Word) -> list[str]:
        """The word's own alignment or else ours, as long as it still spells the word."""
        sounds = tokens(word)
        for aligned in (word.alignment.split(), self._rows.get(word.id)):
            if aligned and [s for s in aligned if s not in "-()"] == [
                s for s in sounds if s != "-"
            ]:
                return aligned
        return sounds if word.segments else word.alignment.split() or sounds

    def _align(self) -> None:
        session = self._session
        if session.is_closed or self._concept not in session.wordlist.concepts:
            return None
        if not COMPILED.exists():
            # Compiling here would make typing sluggish, and another process is already at it.
            return self._pause.start(2000)
        groups = [slot.members for slot in session.set_names.slots(self._concept).values()]
        groups += [
            list(item.words) for item in session.suggestions.of(self._concept) if item.kind == "new"
        ]
        sets = [
            words
            for words in groups
            if len(words) > 1 and not any(word.alignment for word in words)
        ]

        def work(run: Run) -> dict[int, list[str]]:
            from stammbaum.cognacy.multiple import rows_by_word

            run.threads = 1
            return rows_by_word(sets, run)

        return session.jobs.start(self, "", work, self._keep, lambda _: None)

    def _keep(self, rows: dict[int, list[str]]) -> None:
        self._rows = rows
        self._arrived()
