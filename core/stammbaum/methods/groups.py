"""Groups of languages and their ages, as they are typed into settings."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from stammbaum.model import language_facts
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.fingerprint import DATES
from stammbaum.model.naming import place_of
from stammbaum.model.run import Run
from stammbaum.model.wordlist import name_key

_ARITY = {"uniform": (2,), "normal": (2,), "lognormal": (2, 3)}


def group(text: str, languages: Sequence[str], data: Dataset) -> tuple[str, ...]:
    """Names of languages or subgroups, with commas between. A name may itself hold a comma."""
    known = {name_key(name): [name] for name in languages}
    for row in data.wordlist.languages.values():
        if (
            row.name in languages
            and row.group
            and name_key(row.group) not in map(name_key, languages)
        ):
            known.setdefault(name_key(row.group), []).append(row.name)
    parts, found = [part for part in text.split(",") if part.strip()], []
    while parts:
        size = next(
            (n for n in range(len(parts), 0, -1) if name_key(",".join(parts[:n])) in known), 1
        )
        name, parts = ",".join(parts[:size]).strip(), parts[size:]
        exact = [name] if name in languages else known.get(name_key(name))
        found += exact or [languages[place_of(name, languages, "language or subgroup")]]
    if not found:
        raise StammbaumError("A group needs the name of a language or a subgroup.")
    return tuple(dict.fromkeys(found))


def clades(texts: Sequence[str], languages: Sequence[str], data: Dataset) -> list[tuple[str, ...]]:
    groups = [group(text, languages, data) for text in texts]
    require_nested(groups)
    return groups


def require_nested(groups: Sequence[Sequence[str]]) -> None:
    for place, first in enumerate(map(set, groups)):
        for second in map(set, groups[:place]):
            if first & second and not (first <= second or second <= first):
                raise StammbaumError(
                    f"No tree has both of two groups that share {min(first & second)}, since only "
                    f"one has {min(first - second)} and only the other {min(second - first)}."
                )


class Calibration(NamedTuple):
    """The age in years of some languages' last common ancestor, or of one language."""

    languages: tuple[str, ...]
    kind: str
    #: The two ends; the mean and deviation; or the median, the log's deviation and an offset.
    values: tuple[float, ...]

    @property
    def middle(self) -> float:
        first, second, *offset = self.values
        return (first + second) / 2 if self.kind == "uniform" else first + sum(offset)

    @property
    def span(self) -> tuple[float, float]:
        """All of it, or its middle 95%."""
        first, second, *offset = self.values
        if self.kind == "lognormal":
            return sum(offset) + first / math.exp(1.96 * second), sum(offset) + first * math.exp(
                1.96 * second
            )
        return (
            (first, second)
            if self.kind == "uniform"
            else (max(first - 1.96 * second, 0), first + 1.96 * second)
        )


def calibration(text: str, languages: Sequence[str], data: Dataset) -> Calibration:
    names, _, age = text.rpartition("=")
    age = re.sub(r"\s|years?|bp", "", age.lower())
    kind, *parts = age.split(":") if age[:1].isalpha() else ["", *re.split("[-–:±]", age)]
    kind = kind or ("normal" if "±" in age else "uniform")
    try:
        values = tuple(map(float, parts * 2 if len(parts) == 1 and kind == "uniform" else parts))
    except ValueError:
        values = ()
    sound = len(values) in _ARITY.get(kind, ()) and all(0 <= value < 1e7 for value in values)
    if sound and kind == "uniform":
        values = tuple(sorted(values))
    if (
        not names
        or not sound
        or not values[1]
        or (kind == "lognormal" and not (values[0] and values[1] < 10))
    ):
        raise StammbaumError(
            f"‘{text}’ is no calibration. Write it like French,Italian=1500-2000, or with "
            "uniform:LOW:HIGH, normal:MEAN:SD or lognormal:MEDIAN:SIGMA:OFFSET, in years."
        )
    return Calibration(group(names, languages, data), kind, values)


def own_ages(data: Dataset, languages: Sequence[str], run: Run) -> list[Calibration]:
    """Those of the language table. A date that cannot be read must not pass for the present."""
    run.aspects.add(DATES)
    found = []
    for row in (row for row in data.wordlist.languages.values() if row.name in languages):
        written, span = language_facts.text(row, language_facts.DATE), language_facts.age(row)
        if written.strip() and span is None:
            raise StammbaumError(
                f"The date of {row.name}, ‘{written}’, cannot be read. In the language table, "
                "write it like 400 BC or 2000-2400 BP, or clear it."
            )
        if span and span[1] > 0:
            law = language_facts.age_law(row) or ("uniform", span)
            found.append(Calibration((row.name,), *law))
    return found
