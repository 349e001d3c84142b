"""The command palette: any command that is at hand, by typing part of its name."""

from __future__ import annotations

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from stammbaum_app.state import keymap
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.picker import Picker


def commands(window: QWidget) -> list[QAction]:
    return [action for action in window.findChildren(QAction) if "/" in action.objectName()]


class CommandPalette(Picker):
    def __init__(self, window: QWidget) -> None:
        self._entries = [
            (
                keymap.plain_text(action),
                place * (place != keymap.EVERYWHERE),
                keymap.shown(action),
                action,
            )
            for action in commands(window)
            if action.isEnabled()
            and isinstance(owner := action.parent(), QWidget)
            and owner.isVisible()
            for place, _ in [keymap.place_and_name(action)]
        ]
        model = TableModel(["Command", "Where", "Key"])
        super().__init__(window, "Type a command", model, (290, 170))
        self.chosen.connect(lambda entry: entry[-1].trigger())

    def matching(self, words: list[str]) -> list[tuple[str, str, str, QAction]]:
        found = [e for e in self._entries if all(w in f"{e[0]} {e[1]}".casefold() for w in words)]
        return sorted(
            found,
            key=lambda entry: (
                not entry[0].casefold().startswith(" ".join(words)),
                "…" in entry[0],
            ),
        )
