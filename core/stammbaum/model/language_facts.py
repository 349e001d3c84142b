"""A language's colour, position and date.

They live in its extra columns, under the names that CLDF datasets use, so every format keeps them.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress

from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import Language

COLOUR, LATITUDE, LONGITUDE, DATE, SPELLING = (
    "Color",
    "Latitude",
    "Longitude",
    "Date",
    "Spelling rules",
)
FACTS = (COLOUR, LATITUDE, LONGITUDE, DATE)
#: The year from which ages are counted.
PRESENT = 2000
_SPELLINGS = {COLOUR: ("colour",), LATITUDE: ("lat",), LONGITUDE: ("lon", "long")}
_ERA = r"(bp|bce|bc|ce|ad|years ago|ago)"
_DATE = re.compile(rf"{_ERA}? ?(\d{{1,6}}) ?{_ERA}?(?: ?(?:[-–—]|to) ?(\d{{1,6}}) ?{_ERA}?)?")
_DEGREES = re.compile(
    r"([-+−]?)(\d{1,3}(?:\.\d*)?) ?°? ?(?:(\d\d?(?:\.\d*)?) ?['′’] ?)?"
    r"(?:(\d\d?(?:\.\d*)?) ?[\"″”] ?)?([nsew]?)"
)


def heading(language: Language, fact: str) -> str:
    """The extra column that holds a fact, however its file spelled it."""
    names = (fact.casefold(), *_SPELLINGS.get(fact, ()))
    return next((name for name in language.extra if name.casefold() in names), fact)


def age_law(language: Language) -> tuple[str, tuple[float, ...]] | None:
    """The distribution in IE-CoR's columns, as a calibration has it, unless a date is typed."""
    extra = language.extra
    if extra.get(heading(language, DATE)):
        return None
    with suppress(KeyError, ValueError):
        mean, spread = (float(extra[f"normal{name}"]) for name in ("Mean", "StDev"))
        if 0 <= mean < 1e6 and 0 <= spread < 1e6:
            return ("normal", (mean, spread)) if spread else ("uniform", (mean, mean))
    with suppress(KeyError, ValueError):
        mean, spread, offset = (float(extra[f"logNormal{n}"]) for n in ("Mean", "StDev", "Offset"))
        if 0 < mean < 1e6 and 0 < spread < 10 and 0 <= offset < 1e6:
            return "lognormal", (mean * math.exp(-(spread**2) / 2), spread, offset)
    return None


def text(language: Language, fact: str) -> str:
    """A distribution of ages is shown as two deviations either way."""
    if fact != DATE or not (law := age_law(language)):
        return language.extra.get(heading(language, fact), "")
    kind, (first, second, *offset) = law
    if kind == "lognormal":
        first, second = (offset[0] + first * math.exp(side * second) for side in (-2, 2))
    elif kind == "normal":
        first, second = max(first - 2 * second, 0), first + 2 * second
    return f"{round(first)}–{round(second)} BP"


def shown(language: Language, fact: str) -> str:
    """Tidied, or else as the file had it."""
    try:
        return checked(fact, text(language, fact))
    except StammbaumError:
        return text(language, fact)


def checked(fact: str, typed: str) -> str:
    typed = " ".join(typed.split())
    return typed and _TIDIED[fact](typed)


def colour(language: Language) -> str:
    """`#rrggbb`, or empty."""
    with suppress(StammbaumError):
        return checked(COLOUR, text(language, COLOUR))
    return ""


def position(language: Language) -> tuple[float, float] | None:
    with suppress(StammbaumError, ValueError):
        north, east = (checked(fact, text(language, fact)) for fact in (LATITUDE, LONGITUDE))
        return float(north), float(east)
    return None


def age(language: Language) -> tuple[float, float] | None:
    """The least and the greatest number of years before the present."""
    with suppress(StammbaumError):
        return _years(text(language, DATE))
    return None


def _colour(typed: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", typed.lower())):
        raise StammbaumError(f"‘{typed}’ is no colour. Type one like #1f6f63.")
    return "#" + (found[1] if found[1][3:] else "".join(2 * digit for digit in found[1]))


def _degrees(typed: str, most: int, signs: str) -> str:
    found = _DEGREES.fullmatch(typed.lower().replace(",", "."))
    if found and found[5] in signs:
        value = sum(float(found[2 + n] or 0) / 60**n for n in range(3))
        if value <= most:
            negative = found[1] in ("-", "−") or found[5] == signs[1]
            return f"{-value if negative and value else value:.6f}".rstrip("0").rstrip(".")
    raise StammbaumError(
        f"‘{typed}’ is not between −{most} and {most} degrees. Type it like 12.5 or "
        f"12°30′ {signs[0].upper()}."
    )


def _years(typed: str) -> tuple[float, float]:
    found = _DATE.fullmatch(re.sub(r"(?<=[a-z])\.|(?<=\d),(?=\d{3})", "", typed.lower()))
    era = found and (found[1] or found[3] or found[5])
    if not found or not era:
        raise StammbaumError(
            f"‘{typed}’ is no date. Say which era it is in: 800 CE, 500–300 BCE or 1200 BP."
        )
    ages = []
    for year, own in ((found[2], era), (found[4] or found[2], found[5] or era)):
        sign = {"bc": 1, "bce": 1, "ce": -1, "ad": -1}.get(own)
        ages.append(max(PRESENT + sign * float(year), 0.0) if sign else float(year))
    return min(ages), max(ages)


_TIDIED: dict[str, Callable[[str], str]] = {
    COLOUR: _colour,
    LATITUDE: lambda typed: _degrees(typed, 90, "ns"),
    LONGITUDE: lambda typed: _degrees(typed, 180, "ew"),
    DATE: lambda typed: _years(typed) and typed,
}
