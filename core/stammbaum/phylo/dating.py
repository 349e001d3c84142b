"""Glottochronology: the formulas that turn a distance into years."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stammbaum.model.arrays import Floats

# The share alike that stands in for none at all, where a formula has no value.
LEAST_ALIKE = 0.005


class Formula(NamedTuple):
    """The years since a split are `years(rate) * curve(alike(distance))`."""

    title: str
    distance: str
    usual_rate: float
    rate_name: str
    alike: Callable[[Floats], Floats]
    curve: Callable[[Floats], Floats]
    years: Callable[[float], float]
    rate: Callable[[float], float]

    def elapsed(self, distance: Floats) -> Floats:
        return self.curve(np.clip(self.alike(distance), LEAST_ALIKE, 1))


def _by_retention(title: str, distance: str, usual: float, start: float) -> Formula:
    return Formula(
        title,
        distance,
        usual,
        "retention per millennium",
        lambda apart: (1 - apart) / start,
        lambda alike: 0.0 - np.log(alike),
        lambda rate: -500 / math.log(rate),
        lambda years: math.exp(-500 / years),
    )


FORMULAS = {
    "swadesh": _by_retention("Swadesh", "cognate", 0.86, 1),
    "starostin": Formula(
        "Starostin",
        "cognate",
        0.05,
        "λ",
        lambda apart: 1 - apart,
        lambda alike: np.sqrt((0.0 - np.log(alike)) / np.sqrt(alike)),
        lambda rate: 1000 / math.sqrt(2 * rate),
        lambda years: (1000 / years) ** 2 / 2,
    ),
    "serva-petroni": Formula(
        "Serva and Petroni",
        "levenshtein",
        1750,
        "ε",
        lambda apart: 1 - 1.09 * apart,
        lambda alike: 0.0 - np.log(alike),
        float,
        float,
    ),
    "asjp": _by_retention("ASJP", "ldnd", 0.72, 0.92),
}


def usual_rate(name: str, meanings: int) -> float:
    """A longer list has less stable meanings (Lees 1953)."""
    return 0.805 if name == "swadesh" and meanings > 150 else FORMULAS[name].usual_rate


def pair_date(name: str, alike: float, meanings: int) -> dict[str, float | None]:
    """With the ends of a 95% Wilson interval. With no cognate there is only a lower bound."""
    spread = 1.959964**2 / meanings
    middle = (alike + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (alike * (1 - alike) + spread / 4)) / (1 + spread)
    formula, shares = FORMULAS[name], {"years": alike, "low": middle + half, "high": middle - half}
    scale = formula.years(usual_rate(name, meanings))
    return {
        key: float(scale * formula.curve(np.array(min(share, 1)))) if share > 1e-12 else None
        for key, share in shares.items()
    }
