"""The coding keys, which every table of words has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from stammbaum.model.wordlist import Word
from stammbaum.phonetics.alignment import Unit
from stammbaum.project import edits, morphemes
from stammbaum.project.project import Project
from stammbaum.project.store import Edit
from stammbaum_app.state.session import Session
from stammbaum_app.views.widgets import table_action


class Judgement(NamedTuple):
    text: str
    keys: tuple[str, ...]
    edit: Callable[[Project, list[Word]], Edit]
    #: Whether the word is now done with, so that the next one is selected.
    advances: bool = False
    for_morphemes: Callable[[Project, list[Unit]], Edit] | None = None


JUDGEMENTS = (
    Judgement("New Set", ("N",), edits.new_set, True, morphemes.new_set),
    Judgement("Merge Sets", ("M",), edits.merge_sets, False, morphemes.merge_sets),
    Judgement(
        "Unrelated", ("U",), lambda _, words: edits.mark_unrelated(words), True, morphemes.set_apart
    ),
    Judgement(
        "Uncoded",
        ("Del",),
        lambda _, words: edits.uncode(words),
        False,
        lambda _, units: morphemes.assign(units, None),
    ),
    Judgement("Loan", ("L",), lambda _, words: edits.toggle(words, "loan")),
    Judgement("Doubtful", ("D",), lambda _, words: edits.toggle(words, "doubt")),
    Judgement("Excluded", ("X",), lambda _, words: edits.toggle(words, "excluded")),
    Judgement("Remove Word", ("Ctrl+Del",), lambda _, words: edits.remove_words(words)),
)


def judgement_actions(
    table: QWidget,
    session: Session,
    selected: Callable[[], list[Unit]] | None = None,
    advance: Callable[[], None] = lambda: None,
) -> dict[str, QAction]:
    def judge(judgement: Judgement) -> None:
        units = selected() if selected else list(map(Unit, session.selected_words()))
        if not units:
            return
        if judgement.for_morphemes and units[0].part is not None:
            parts = [unit for unit in units if unit.part is not None]
            done = session.edit(judgement.for_morphemes, session.project, parts)
        else:
            words = list({unit.word.id: unit.word for unit in units}.values())
            done = session.edit(judgement.edit, session.project, words)
        if done and judgement.advances:
            advance()

    return {
        j.text: table_action(table, j.text, partial(judge, j), *j.keys, place="Coding")
        for j in JUDGEMENTS
    }
