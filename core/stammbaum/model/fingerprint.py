"""Fingerprints tell whether a result still matches the data.

Each aspect of the data has its own, so correcting a spelling does not outdate a cognate tree.
A fingerprint is the sum of its rows' hashes: an edit updates it at once, and undo restores it.
"""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from operator import attrgetter

from pydantic_core import to_json

from stammbaum.model.wordlist import CognateSet, Language, Options, Word

CODING = "coding"
FORMS = "forms"
MATRICES = "matrices"
LAYERS = "layers"
DATES = "dates"
GROUPS = "groups"
PLACES = "places"
#: Followed by the id of a result: that tree, and where it is rooted.
TREE = "tree "
ASPECTS = (CODING, FORMS, MATRICES, LAYERS)

_MODULUS = 1 << 96
_PLACE = ("language", "concept", "loan", "excluded")
_FIELDS: dict[tuple[str, type], attrgetter[object]] = {
    (CODING, Word): attrgetter(*_PLACE, "sets", "parts", "unrelated", "doubt"),
    (CODING, Language): attrgetter("id", "name"),
    (CODING, CognateSet): attrgetter("id", "related", "possibly_related"),
    (CODING, Options): attrgetter("whole_words"),
    (FORMS, Word): attrgetter(*_PLACE, "form", "segments", "transcription"),
    (FORMS, Language): attrgetter("id", "name"),
}


def digest(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=12).digest())


def fingerprint(aspect: str, rows: Iterable[object]) -> int:
    total = 0
    for row in rows:
        if isinstance(row, CognateSet) and not (row.related or row.possibly_related):
            continue
        if fields := _FIELDS.get((aspect, type(row))):
            total += digest(to_json(fields(row)))
    return total % _MODULUS


def updated(old: int, aspect: str, changes: Iterable[tuple[object, object]]) -> int:
    """Each change is a row before and after."""
    removed, added = [], []
    for before, after in changes:
        fields = _FIELDS.get((aspect, type(before)))
        if not (fields and after and fields(before) == fields(after)):
            removed.append(before)
            added.append(after)
    return (old - fingerprint(aspect, removed) + fingerprint(aspect, added)) % _MODULUS
