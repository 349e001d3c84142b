"""A study's independent, seeded tasks. Each answer is kept as it arrives."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from stammbaum.model.errors import concerning
from stammbaum.model.run import Run
from stammbaum.model.version import VERSION

Task = TypeVar("Task")


def chance_for(run: Run, *numbers: int) -> np.random.Generator:
    return np.random.default_rng([run.seed, *numbers])


class Tasks:
    def __init__(self, run: Run, journal: Path | None = None) -> None:
        self.run, self._journal, self._writing = run, journal, Lock()
        self._known: dict[str, Any] = {}
        with concerning(journal or ""):
            lines = journal.read_bytes().splitlines() if journal and journal.exists() else []
        for line in lines:
            # A kill can cut a line short.
            with suppress(ValueError, TypeError):
                self._known.update([json.loads(line)])

    def answers(
        self, stage: str, work: Callable[[Task], Any], tasks: Sequence[Task], given: object = None
    ) -> list[Any]:
        """An answer is plain JSON, and depends on nothing but the seed, its task and `given`."""
        from stammbaum.kernels.cache import FOLDER

        about = ascii((VERSION, FOLDER.name, stage, self.run.seed, given))
        keys = [blake2b(f"{about}{task!a}".encode(), digest_size=12).hexdigest() for task in tasks]
        due = [place for place, key in enumerate(keys) if key not in self._known]

        def keep(place: int, answer: Any) -> None:
            key = keys[due[place]]
            self._known[key] = json.loads(line := json.dumps(answer))
            if self._journal:
                with self._writing, concerning(self._journal), self._journal.open("ab") as stream:
                    stream.write(f'\n["{key}", {line}]'.encode())

        self.run.spread(stage, work, [tasks[place] for place in due], keep)
        return [self._known[key] for key in keys]
