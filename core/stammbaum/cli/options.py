"""Command-line options generated from settings classes."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    """The values of a `Literal` field, optional or not."""
    kinds = (field.annotation, *get_args(field.annotation))
    return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())


def add_fields(group: argparse._ActionsContainer, fields: Mapping[str, FieldInfo]) -> None:
    """Values stay text; the settings class converts and checks them."""
    for name, field in fields.items():
        origins = {get_origin(kind) for kind in (field.annotation, *get_args(field.annotation))}
        options: dict[str, Any] = {"help": (field.description or "").replace("%", "%%")}
        if choices := choices_of(field):
            options |= {"choices": choices, "type": str.lower}
        elif field.annotation is bool:
            switch = argparse.BooleanOptionalAction if field.default else "store_true"
            options |= {"action": switch, "default": None}
        elif dict in origins:
            options |= {"action": "extend", "type": _pairs, "metavar": "PLACE=ROLE,…"}
        elif field.default == ():
            options |= {"action": "append", "metavar": "TEXT"}
            options["help"] += " Repeat the option for each."
        elif tuple in origins:
            options |= {"action": "extend", "type": _marks, "metavar": "MARK"}
            options["help"] += " Repeat the option for each; an empty one means none."
        if field.default and field.annotation is not bool:
            options["help"] += f" Default: {field.default}."
        group.add_argument("--" + name.replace("_", "-"), **options)


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    values = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    pairs = [
        n
        for n, value in values.items()
        if isinstance(value, list) and value and isinstance(value[0], tuple)
    ]
    return values | {name: dict(values[name]) for name in pairs}


def _marks(text: str) -> list[str]:
    return [text] if text else []


def _pairs(text: str) -> list[tuple[str, str]]:
    pairs = [part.strip().partition("=") for part in text.split(",")]
    if not all(sign for _, sign, _ in pairs):
        raise argparse.ArgumentTypeError(f"‘{text}’ should look like C=concept,D=form")
    return [(place, role.lower()) for place, _, role in pairs]
