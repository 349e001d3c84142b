"""The rule by which words that are coded by morpheme are cognate as wholes."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QFrame

from stammbaum.model.wordlist import WHOLE_WORDS
from stammbaum.project import morphemes
from stammbaum_app.state.session import Session
from stammbaum_app.views.widgets import label, row


class WholeWordRule(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.box = session, QComboBox()
        caption = "Whole words are cognate if"
        self.box.setAccessibleName(caption)
        self.box.addItems(list(WHOLE_WORDS.values()))
        self.box.activated.connect(
            lambda place: session.edit(
                morphemes.set_rule, session.project, list(WHOLE_WORDS)[place]
            )
        )
        self.setLayout(row(label(caption, "muted"), self.box, None, margins=(12, 2, 12, 4)))

    def refresh(self, applies: bool) -> None:
        self.box.setCurrentText(WHOLE_WORDS[self._session.wordlist.whole_words])
        self.setVisible(applies)
