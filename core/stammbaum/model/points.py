"""Languages as points: on a map, or in a plot of their distances."""

from __future__ import annotations

from dataclasses import dataclass

from stammbaum.model.arrays import Floats, ReadOnlyArrays


@dataclass(frozen=True, eq=False)
class Points(ReadOnlyArrays):
    languages: tuple[str, ...]
    #: Rows of x and y, which on a map are longitude and latitude.
    coordinates: Floats
    axes: tuple[str, ...]
    on_map: bool = False

    def __repr__(self) -> str:
        return f"<Points: {len(self.languages)} languages>"
