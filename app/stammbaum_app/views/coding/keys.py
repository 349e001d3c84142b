"""The coding keys. They work while a table of words has the focus, so never while typing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from stammbaum.model.wordlist import Word
from stammbaum.project import edits
from stammbaum.project.edits import Edit
from stammbaum.project.project import Project
from stammbaum_app.state.session import Session
from stammbaum_app.views.widgets import action


class Judgement(NamedTuple):
    text: str
    keys: tuple[str, ...]
    edit: Callable[[Project, list[Word]], Edit]
    #: Whether the word is now done with, so that the next one is selected.
    advances: bool = False


JUDGEMENTS = (
    Judgement("New Set", ("N",), edits.new_set, advances=True),
    Judgement("Merge Sets", ("M",), edits.merge_sets),
    Judgement("Unrelated", ("U",), lambda _, words: edits.mark_unrelated(words), advances=True),
    Judgement("Uncoded", ("Del",), lambda _, words: edits.uncode(words)),
    Judgement("Loan", ("L",), lambda _, words: edits.toggle(words, "loan")),
    Judgement("Doubtful", ("D",), lambda _, words: edits.toggle(words, "doubt")),
    Judgement("Excluded", ("X",), lambda _, words: edits.toggle(words, "excluded")),
    Judgement("Remove Word", ("Ctrl+Del",), lambda _, words: edits.remove_words(words)),
)


def table_action(table: QWidget, text: str, triggered: Callable[[], object], *keys: str) -> QAction:
    made = action(table, text, triggered, keys)
    made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    made.setShortcutVisibleInContextMenu(True)
    table.addAction(made)
    return made


def judgement_actions(
    table: QWidget, session: Session, advance: Callable[[], None]
) -> list[QAction]:
    def judge(judgement: Judgement) -> None:
        words = session.selected_words()
        if words and session.edit(judgement.edit, session.project, words) and judgement.advances:
            advance()

    return [table_action(table, j.text, partial(judge, j), *j.keys) for j in JUDGEMENTS]
