"""Names in tree files: quoted where the format allows it, reversibly escaped where not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from stammbaum.model.errors import StammbaumError

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*")
_ESCAPE = re.compile(r"_x([0-9A-F]{2,6})_|__")
# An underscore is escaped too, wherever it could be taken for part of an escape.
_UNSAFE = re.compile(r"^[0-9.]|[^A-Za-z0-9_.]|_(?=x[0-9A-F]|[^A-Za-z0-9.])")


def quoted(name: str) -> str:
    if _PLAIN.fullmatch(name) and not _ESCAPE.search(name):
        return name
    return "'" + name.replace("'", "''") + "'"


def escaped(name: str) -> str:
    """Only ASCII letters, digits, `.` and `_`: a space is `__` and `é` is `_xE9_`."""
    return _UNSAFE.sub(lambda m: "__" if m[0] == " " else f"_x{ord(m[0]):02X}_", name)


def unescaped(token: str) -> str:
    """The name that a bare or quoted token stands for."""
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return token[1:-1].replace(token[0] * 2, token[0])
    if "_" not in token:
        return token
    try:
        name = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else " ", token)
        name.encode()
    except ValueError:
        return token
    return name if escaped(name) == token else token


def require_distinct(names: Sequence[str], place: str = "") -> None:
    if len(set(names)) < len(names):
        name = Counter(names).most_common(1)[0][0]
        raise StammbaumError(f"The name ‘{name}’ occurs twice.", place=place)
