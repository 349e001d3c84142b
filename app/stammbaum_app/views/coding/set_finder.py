"""Finding any set by form, root or meaning, without leaving the keyboard."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stammbaum.model.run import Run, paced
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phonetics.alignment import Unit
from stammbaum.phonetics.segments import searchable
from stammbaum_app.state.session import Session
from stammbaum_app.state.set_names import set_name
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.picker import Steering
from stammbaum_app.views.widgets import Table, column, search_box, taking_ipa

_MOST = 200


class Found(NamedTuple):
    name: str
    meaning: str
    forms: str
    number: int
    haystack: str
    letter: str = ""


def entries(wordlist: Wordlist, words: Iterable[Word], run: Run) -> list[Found]:
    members: dict[int, list[Word]] = defaultdict(list)
    for word in paced(words):
        for number in word.sets:
            members[number].append(word)
        for part, coded in enumerate(word.parts):
            if coded:
                members[coded].append(Unit(word, part).as_word())
    found = []
    for number, group in run.each("Listing sets", list(members.items())):
        meaning = ", ".join(dict.fromkeys(wordlist.concepts[word.concept].name for word in group))
        name = set_name(wordlist, number, group)
        forms = ", ".join(dict.fromkeys(word.form for word in group))
        found.append(Found(name, meaning, forms, number, searchable(f"{name}\n{meaning}\n{forms}")))
    return found


class SetFinder(QFrame):
    chosen = Signal(int)
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.hide()
        self._session = session
        self._here: list[Found] = []
        self._elsewhere: list[Found] = []
        self.box = search_box(
            "Letter, root, form or meaning. Enter chooses, Esc closes", self._filter
        )
        taking_ipa(self.box)
        self._model = TableModel(["Set", "Meaning", "Forms"], self)
        self._table = Table(self._model, "Matching sets", (150, 110), 24)
        self._table.setProperty("role", "framed")
        self._table.setFixedHeight(176)
        Steering(self.box, self._table, self._choose, self.dismiss)
        self.setLayout(column(self.box, self._table, margins=(10, 4)))

    def open(self, concept: int, by_morpheme: bool = False) -> None:
        session, wordlist = self._session, self._session.project.snapshot().wordlist
        slots = (session.morpheme_names if by_morpheme else session.set_names).slots(concept)
        letters = {group[0]: slot.letter for group, slot in slots.items()}
        self._here = [
            found._replace(
                name=f"{letters[found.number]}  {found.name}",
                letter=letters[found.number].casefold(),
            )
            for found in entries(wordlist, session.project.words_of(concept), Run())
            if found.number in letters
        ]
        self._here.sort(key=lambda found: (len(found.letter), found.letter))
        self._elsewhere = []

        def work(run: Run) -> list[Found]:
            return [
                f
                for f in entries(wordlist, wordlist.words.values(), run)
                if f.number not in letters
            ]

        session.jobs.start(self, "", work, self._add_elsewhere)
        self.box.clear()
        self._filter()
        self.show()
        self.box.setFocus()

    def _add_elsewhere(self, found: list[Found]) -> None:
        self._elsewhere = found
        if self.box.text():
            self._filter()

    def _filter(self, *_: object) -> None:
        text = searchable(self.box.text().strip())
        rows = [
            f
            for f in self._here + (self._elsewhere if text else [])
            if text in f.haystack or text == f.letter
        ]
        self._model.replace_rows(
            sorted(rows, key=lambda found: found.letter != text or not text)[:_MOST]
        )
        self._table.select_rows([0] if rows else [])

    def _choose(self, *_: object) -> None:
        rows = self._table.selected_rows()
        self.dismiss()
        if rows:
            self.chosen.emit(self._model.rows[rows[0]].number)

    def dismiss(self) -> None:
        if not self.isHidden():
            self.closed.emit()
            self.hide()
