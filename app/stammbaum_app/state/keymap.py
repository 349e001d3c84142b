"""The keys that a user has chosen. An action is known by its place and its first text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from PySide6.QtGui import QAction, QKeySequence

from stammbaum.model.errors import StammbaumError
from stammbaum_app.state import preferences

EVERYWHERE = "Everywhere"
_SHORTER = {"Return": "Enter", "Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_FORMAT = QKeySequence.SequenceFormat


def plain_text(action: QAction) -> str:
    return action.text().replace("&&", "\0").replace("&", "").replace("\0", "&").split("\t")[0]


def register(action: QAction, place: str) -> None:
    action.setObjectName(f"{place}/{plain_text(action)}")
    action.setProperty("usual", [key.toString() for key in action.shortcuts()])
    chosen = preferences.mapping("keys").get(action.objectName())
    if isinstance(chosen, str):
        action.setShortcut(QKeySequence(chosen))


def place_and_name(action: QAction) -> tuple[str, str]:
    place, _, name = action.objectName().partition("/")
    return place, name


def shown(action: QAction) -> str:
    text = action.shortcut().toString(_FORMAT.NativeText)
    return re.sub(r"\w+", lambda name: _SHORTER.get(name[0], name[0]), text)


def assign(actions: Sequence[QAction], name: str, key: QKeySequence | None) -> None:
    """None restores the usual keys."""
    own = [action for action in actions if action.objectName() == name]
    keys = list(map(QKeySequence, own[0].property("usual") or ())) if key is None else [key]
    _require_free([action for action in actions if action not in own], own, keys)
    chosen = {other: text for other, text in preferences.mapping("keys").items() if other != name}
    preferences.store("keys", chosen if key is None else {**chosen, name: key.toString()})
    for action in own:
        action.setShortcuts(keys)


def _require_free(others: list[QAction], own: list[QAction], keys: list[QKeySequence]) -> None:
    owners, place = [action.parent() for action in own], place_and_name(own[0])[0]
    for other in others:
        where, name = place_and_name(other)
        if other.parent() in owners or EVERYWHERE in (where, place):
            for key in keys:
                if not key.isEmpty() and key in other.shortcuts():
                    text = key.toString(_FORMAT.NativeText)
                    raise StammbaumError(f"{text} is the key of ‘{name}’. Change that one first.")
