"""Unfinished Bayesian runs, kept in the user's data folder until they are taken up again."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any
from zipfile import BadZipFile

import numpy as np

from stammbaum.io import atomic
from stammbaum.kernels.cache import FOLDER
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.folders import data_folder
from stammbaum.model.run import Run

_DAYS = 90
_UNREADABLE = (OSError, ValueError, KeyError, EOFError, BadZipFile)
# These say when to stop, and do not change what is drawn.
_OPEN = ("minutes", "sweeps", "ess")


class Checkpoint:
    def __init__(
        self, data: Dataset, settings: Mapping[str, Any], derived: object, run: Run
    ) -> None:
        """`derived` is whatever else the run depends on, such as the members of subgroups."""
        inputs = data.inputs(run.aspects)
        self._about = {
            "inputs": inputs,
            "settings": settings,
            "seed": run.seed,
            "kernels": FOLDER.name,
        }
        same = self._about | {"settings": {k: v for k, v in settings.items() if k not in _OPEN}}
        name = blake2b(json.dumps([same, derived]).encode(), digest_size=12).hexdigest()
        self._path, self._run = data_folder() / "runs" / f"{name}.npz", run

    def save(self, arrays: list[np.ndarray]) -> None:
        """A run goes on even if it cannot be saved."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic.replacing(self._path) as scratch:
                np.savez(scratch, *arrays, about=json.dumps(self._about))
        except (OSError, StammbaumError) as error:
            warning = f"The run could not be saved to resume later: {error}"
            self._run.warnings += [warning] * (warning not in self._run.warnings)

    def restore(self, arrays: Callable[[], list[np.ndarray]], most: float) -> None:
        """The first array starts with the sweeps done, and decides the sizes of the others."""
        try:
            with self._path.open("rb") as stream, np.load(stream) as saved:
                found = [saved[f"arr_{place}"] for place in range(len(arrays()))]
        except _UNREADABLE:
            return
        if found[0][0] <= most:
            arrays()[0][:] = found[0]
            for array, earlier in zip(arrays(), found, strict=True):
                array[:] = earlier

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
            for path in self._path.parent.glob("*.npz"):
                if time.time() - path.stat().st_mtime > _DAYS * 86_400:
                    path.unlink()


def unfinished(data: Dataset) -> tuple[dict[str, Any], int] | None:
    """The settings and seed of the newest run on just these data that was cut short."""
    for path in sorted(
        (data_folder() / "runs").glob("[!.]*.npz"), key=lambda p: -p.stat().st_mtime
    ):
        with (
            suppress(*_UNREADABLE),
            path.open("rb") as stream,
            np.load(stream) as saved,
        ):
            about = json.loads(str(saved["about"]))
            if about["kernels"] == FOLDER.name and data.inputs(about["inputs"]) == about["inputs"]:
                return about["settings"], about["seed"]
    return None
