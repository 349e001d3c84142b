"""What a study finds: sentences, tables and plots, with a 95% interval on every estimate."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from stammbaum.figures.plot import Plot

# Student's t for a few degrees of freedom. Beyond, a series is as good.
_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        reach = max(abs(self.low), abs(self.high))
        digits = 0 if reach >= 100 else 1 if reach >= 2 else 2 if reach >= 0.5 else 3
        return "{} ({} to {})".format(
            *(f"{round(n, digits) + 0:.{digits}f}".replace("-", "−") for n in self)
        )


def mean_of(values: ArrayLike, least: float = -math.inf) -> Estimate:
    """Of independent values. One alone has no interval."""
    known = np.asarray(values, float).ravel()
    mean, free = float(known.mean()), len(known) - 1
    t = free and _T.get(free, 1.96 + 2.372 / free + 2.82 / free**2 + 2.56 / free**3)
    reach = free and t * float(known.std(ddof=1)) / math.sqrt(len(known))
    return Estimate(mean, max(mean - reach, least), mean + reach)


def percent_of(count: float, total: int) -> Estimate:
    """With Wilson's interval."""
    middle = (count + 1.92) / (total + 3.84)
    reach = 1.96 * math.sqrt(count * (total - count) / total + 0.96) / (total + 3.84)
    return Estimate(100 * count / total, 100 * max(middle - reach, 0), 100 * min(middle + reach, 1))


def among(value: float, draws: ArrayLike) -> Estimate:
    """With the middle 95% of the draws."""
    return Estimate(
        float(value), *np.nanquantile(np.asarray(draws, float), (0.025, 0.975)).tolist()
    )


Cell = str | float | Estimate


class Table(NamedTuple):
    name: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def texts(self) -> list[list[str]]:
        shown = ([f"{c:.4g}" if isinstance(c, float) else str(c) for c in row] for row in self.rows)
        return [list(self.headings), *shown]

    def numbers(self) -> Iterator[list[str | float]]:
        """For a spreadsheet: each estimate takes three columns."""
        wide = [
            any(isinstance(c, Estimate) for c in column) for column in zip(*self.rows, strict=True)
        ]
        yield [
            heading + end
            for heading, three in zip(self.headings, wide, strict=False)
            for end in ("", " low", " high")[: 1 + 2 * three]
        ]
        for row in self.rows:
            yield [
                round(part, 6) if isinstance(part, float) else part
                for cell, three in zip(row, wide, strict=True)
                for part in (
                    cell if isinstance(cell, Estimate) else (cell, "", "")[: 1 + 2 * three]
                )
            ]


class Findings(NamedTuple):
    sentences: list[str]
    tables: list[Table]
    plots: dict[str, Plot]
    title: str = ""
    #: The settings and the seed, in words.
    recipe: str = ""
