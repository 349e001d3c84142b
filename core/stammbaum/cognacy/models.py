"""The trained models: plain arrays, which `resources/training/` rebuilds."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy.network import Network
from stammbaum.model.arrays import Floats


class Models(NamedTuple):
    #: Log-odds between ASJP classes, with the cost of a gap in the last row and column.
    pmi: Floats
    #: Weights of the five features and the bias, already scaled to give log-odds.
    svm: Floats
    stages: tuple[Network, ...]

    def arrays(self) -> dict[str, np.ndarray]:
        staged = {
            f"{n}.{name}": part
            for n, stage in enumerate(self.stages)
            for name, part in stage._asdict().items()
        }
        return {"pmi": self.pmi, "svm": self.svm, **staged}


@cache
def shipped() -> Models:
    with (
        files("stammbaum_resources").joinpath("models/cognates.npz").open("rb") as stream,
        np.load(stream) as arrays,
    ):
        count = sum(name.endswith(".output") for name in arrays)
        stages = (
            Network(*(arrays[f"{n}.{name}"] for name in Network._fields)) for n in range(count)
        )
        return Models(arrays["pmi"], arrays["svm"], tuple(stages))
