"""The `key=value` notes on a tree's nodes, as BEAST and FigTree write them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

_ENTRY = re.compile(r"""\s*([^=,]+?)\s*=\s*(\{[^{}]*\}|"[^"]*"|[^,]*),?""")
HEIGHT, CONTACT = "height", "contact"
#: On the root of a Bayesian tree, so that they go wherever the tree goes.
UNCONVERGED, PRIOR = "unconverged", "prior_only"
#: Between a reconstructed state and its probability.
CHANCE = "\u2009"


def parse(note: str) -> dict[str, str]:
    return {key: value.strip('"') for key, value in _ENTRY.findall(note)}


def numbers(value: str) -> list[float]:
    """Those of `2.5` or `{1,2}`; none if it is anything else."""
    try:
        found = [float(part) for part in value.strip("{}").split(",")]
    except ValueError:
        return []
    return found if all(map(math.isfinite, found)) else []


def listed(values: Iterable[float]) -> str:
    return "{" + ",".join(f"{value:.6g}" for value in values) + "}"


def age_range(note: str) -> list[float]:
    """The ends of a node's 95% interval, if it has one."""
    ranges = (v for key, v in parse(note).items() if re.fullmatch(r"(height|age)_95%_?\w*", key))
    return next((found for found in map(numbers, ranges) if len(found) == 2), [])


def caveat(note: str) -> str:
    """What a root's note says against trusting its tree."""
    found = parse(note)
    return " ".join(
        ["Unconverged run."] * (UNCONVERGED in found)
        + ["Prior only, without data."] * (PRIOR in found)
    )


def marks(note: str) -> str:
    """The part of a note that `caveat` reads."""
    return marked(UNCONVERGED in parse(note), PRIOR in parse(note))


def marked(unconverged: bool, prior_only: bool) -> str:
    return ",".join([f"{UNCONVERGED}=true"] * unconverged + [f"{PRIOR}=true"] * prior_only)
