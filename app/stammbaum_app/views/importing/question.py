"""A notice that says what went wrong, or asks which of two readings is meant."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from stammbaum.model.errors import Ambiguous, StammbaumError
from stammbaum_app.views.widgets import button, column, label


class Question(QFrame):
    #: A reading's option and its value.
    answered = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.text = label(wrap=True)
        self.answers: list[QPushButton] = []
        self._parts = column(self.text, margins=(12, 10))
        self.setLayout(self._parts)
        self.hide()

    def ask(self, error: StammbaumError) -> None:
        for old in self.answers:
            old.deleteLater()
        self.answers = []
        if isinstance(error, Ambiguous):
            self.text.setText(error.question)
            for value, meaning in error.answers.items():
                text = f"{value}: {meaning}" if error.option in ("sheet", "columns") else meaning
                self.answers.append(
                    button(text[:70], partial(self.answered.emit, error.option, value))
                )
                self._parts.addWidget(self.answers[-1])
        else:
            self.text.setText(
                f"{error.place.capitalize()}: {error.cause}" if error.place else error.cause
            )
        self.show()
