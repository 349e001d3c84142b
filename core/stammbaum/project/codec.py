"""Rows as JSON. Only the types listed here can come out of a file, and never any code."""

from __future__ import annotations

import base64
import zlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from pydantic_core import to_json

from stammbaum.model import limits
from stammbaum.model.character_rows import CharacterRow
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Origin, Skipped
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.network import Descent, Network
from stammbaum.model.points import Points
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.model.wordlist import CognateSet, Concept, Language, Options, Word

#: Tables of flat rows, which are stored without the fields that have their default value.
FLAT: dict[str, Any] = {
    "language": Language,
    "concept": Concept,
    "word": Word,
    "cognate_set": CognateSet,
    "view": View,
    "character": CharacterRow,
    "option": Options,
}
TABLES = (*FLAT, "matrix", "origin", "result")
_NESTED: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        Character,
        CharacterMatrix,
        Descent,
        DistanceMatrix,
        Network,
        Origin,
        Points,
        Posterior,
        Result,
        Skipped,
        SplitSystem,
        Suggestions,
        Tree,
        TreeSample,
    )
}
_DTYPES = {"f": "<f8", "i": "<i8", "b": "?"}


def dumps(data: Any) -> str:
    return to_json(data).decode()


def encode(table: str, row: Any) -> Any:
    if row is None or table not in FLAT:
        return _pack(row)
    optional = row._field_defaults
    return {
        name: value
        for name, value in zip(row._fields, row, strict=True)
        if value or name not in optional
    }


def decode(table: str, data: Any) -> Any:
    if data is None or table not in FLAT:
        return _unpack(data)
    if table == "view":
        data = _with_style(data)
    return FLAT[table](**{name: tuple(v) if type(v) is list else v for name, v in data.items()})


def _with_style(view: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 had fields of their own for these two settings."""
    view = dict(view)
    older = {"shape": view.pop("unrooted", 0) and "unrooted", "overlay": view.pop("overlay", 0)}
    return {"style": {name: value for name, value in older.items() if value}} | view


def inflate(packed: bytes) -> bytes:
    return zlib.decompressobj().decompress(packed, 2 * limits.FILE_BYTES)


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        content = zlib.compress(value.astype(_DTYPES[value.dtype.kind]).tobytes(), 1)
        return {
            "array": value.dtype.kind,
            "shape": value.shape,
            "data": base64.b64encode(content).decode(),
        }
    if type(value).__name__ in _NESTED:
        names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        return {
            "type": type(value).__name__,
            **{name: _pack(getattr(value, name)) for name in names},
        }
    if isinstance(value, tuple):
        return [item if type(item) is str else _pack(item) for item in value]
    # Mappings hold plain JSON, and are wrapped so that their keys are never mistaken for ours.
    return {"plain": value} if isinstance(value, dict) else value


def _unpack(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(item if type(item) is str else _unpack(item) for item in data)
    if not isinstance(data, dict):
        return data
    if "array" in data:
        content = inflate(base64.b64decode(data["data"]))
        return np.frombuffer(content, _DTYPES[data["array"]]).reshape(data["shape"])
    if "type" in data:
        return _NESTED[data["type"]](**{k: _unpack(v) for k, v in data.items() if k != "type"})
    return data["plain"]
