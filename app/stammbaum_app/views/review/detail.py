"""One suggestion's words, aligned, with the sound correspondences for and against it."""

from __future__ import annotations

from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame

from stammbaum.cognacy.explain import Explanation, explain
from stammbaum.cognacy.review import Item
from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import BACKGROUND, FONT, FOREGROUND, TableModel
from stammbaum_app.views.widgets import Table, column, label, row

_FIRST_SOUND = 3


class _AlignmentModel(TableModel):
    moving = 0

    def look(self, row: int, column: int, role: int) -> Any:
        if role == FONT and column >= _FIRST_SOUND:
            return word_font(14)
        if (
            role == BACKGROUND
            and row < self.moving
            and column >= _FIRST_SOUND
            and self.text(row, column) != "-"
        ):
            return theme.tint(theme.series(4), 0.18)
        if role == FOREGROUND and (row >= self.moving and column < _FIRST_SOUND):
            return QColor(theme.current().muted)
        return super().look(row, column, role)


class Detail(QFrame):
    def __init__(self, session: Session, *, scored: bool) -> None:
        super().__init__()
        self._session, self._scored = session, scored
        self.model = _AlignmentModel(parent=self)
        self._table = Table(self.model, "Alignment", row_height=24)
        self._table.setSelectionMode(Table.SelectionMode.NoSelection)
        self._table.horizontalHeader().setStretchLastSection(False)
        self._table.horizontalHeader().setMinimumSectionSize(20)
        self.evidence = label(wrap=True)
        self.setLayout(
            column(row(self.evidence, margins=(10, 6, 10, 0)), self._table, 1, spacing=0)
        )

    def show_item(self, item: Item | None) -> None:
        session, review = self._session, self._session.suggestions.review
        if item is None or review is None:
            session.jobs.cancel(self)
            self.model.replace_rows([])
            return self.evidence.clear()
        wordlist = session.project.snapshot().wordlist

        def show(found: Explanation) -> None:
            width = len(found.rows[0][1])
            self.model.headings = ["Language", "Form", "Score", *[""] * width]
            self.model.moving = len(item.words)
            scores = [
                review.score(word) if word in item.words and len(found.rows) > 1 else None
                for word, _ in found.rows
            ]
            self.model.replace_rows(
                [
                    (
                        wordlist.languages[word.language].name,
                        word.form,
                        f"{score[0]:.2f}" if score else "",
                        *sounds,
                    )
                    for (word, sounds), score in zip(found.rows, scores, strict=True)
                ]
            )
            for place, size in enumerate([150, 110, 48, *[30] * width]):
                self._table.setColumnWidth(place, size)
            self._table.setColumnHidden(2, not self._scored)
            names = [wordlist.languages[word.language].name for word in found.pair or ()]
            self.evidence.setText(
                _sentence(found, names, review.score(item.words[0]) if self._scored else None)
            )

        return session.jobs.start(self, "", lambda run: explain(wordlist, review, item, run), show)


def _sentence(found: Explanation, names: list[str], score: tuple[float, float] | None) -> str:
    if not names:
        return f"No other word is like it; the closest set scores {score[1]:.2f}." if score else ""
    regular = [f"{a}:{b} ({count})" for a, b, count in found.correspondences if count > 1]
    odd = [f"{a}:{b}" for a, b, count in found.correspondences if count < 2 and a != b]
    return (
        f"{' and '.join(names)}\nFor, with the number of other meanings: "
        f"{', '.join(regular) or 'nothing'}\n"
        f"Against, seen once or never elsewhere: {', '.join(odd) or 'nothing'}"
    )
