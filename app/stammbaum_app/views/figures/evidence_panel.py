"""The cognate sets for and against the selected branch or split."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QHeaderView

from stammbaum.model.errors import counted, listing
from stammbaum.phylo.linking import link_names
from stammbaum_app.state.session import Highlight, Session
from stammbaum_app.state.table_model import TableModel, plain_tip
from stammbaum_app.state.witnesses import Testimony, testimonies
from stammbaum_app.views.widgets import Line, Table, button, column, label, panel, row

_SIDES = (
    ("For", "Found on one side only, in more than half of its languages"),
    ("Against", "Present and absent on both sides, so they cut across this grouping"),
)


class _TestimonyModel(TableModel):
    word_columns, word_pixels = (1,), 14


class EvidencePanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._session = session
        self._side: Sequence[str] = ()
        self._title, self._names = label(role="strong"), Line("muted")
        self._words = button("Their words", self._show_words, "small")
        self.models = [_TestimonyModel(["Meaning", "Set", "Here", "Rest"], self) for _ in _SIDES]
        self.tables = [
            Table(model, name, (80, 80, 58, 62), 24)
            for model, (name, _) in zip(self.models, _SIDES, strict=True)
        ]
        self._captions = [label(name, "strong") for name, _ in _SIDES]
        lists = []
        for table, model, caption, (_, meaning) in zip(
            self.tables, self.models, self._captions, _SIDES, strict=True
        ):
            caption.setToolTip(meaning)
            table.setSelectionMode(Table.SelectionMode.SingleSelection)
            table.horizontalHeader().setStretchLastSection(False)
            for place in (0, 1):
                table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            for signal in (table.clicked, table.activated):
                signal.connect(partial(self._open, model))
            lists.append(column(row(caption, margins=(4, 0)), table, spacing=0))
        self._lists = panel(row(*lists, spacing=14))
        self._nothing = label(
            "There is no cognate coding for these languages yet, so there are no sets to list.",
            "muted",
            wrap=True,
        )
        self._nothing.hide()
        heading = row(self._title, self._names, 1, self._words, margins=(4, 0), spacing=10)
        self.setLayout(column(heading, self._lists, 1, self._nothing, 1, margins=(8, 4, 8, 0)))

    def show_split(
        self, side: Sequence[str], everyone: Sequence[str], length: str, settings: Mapping[str, Any]
    ) -> None:
        data, same = self._session.project.snapshot(), side == self._side
        self._side = side
        self._title.setText(counted(len(side), "language") + length)
        self._names.setText(listing(side, 12))
        self._names.setToolTip(plain_tip(", ".join(side)) or "")
        self._words.setVisible(bool(data.wordlist))
        for model in () if same else self.models:
            model.replace_rows([])
        self._session.jobs.start(
            self, "", partial(testimonies, data, side, everyone, settings), self._fill
        )

    def _fill(self, found: tuple[list[Testimony], list[Testimony]] | None) -> None:
        self._lists.setVisible(found is not None)
        self._nothing.setVisible(found is None)
        for place, rows in enumerate(found or ()):
            bar = self.tables[place].verticalScrollBar()
            scrolled = bar.value()
            self.models[place].replace_rows(rows)
            bar.setValue(scrolled)
            self._captions[place].setText(f"{_SIDES[place][0]} ({len(rows):,})")

    def _open(self, model: TableModel, index: Any) -> None:
        testimony: Testimony = model.rows[index.row()]
        for table in self.tables:
            if table.model() is not model:
                table.clearSelection()
        if testimony.concept is None:
            self._session.character_requested.emit(testimony.meaning)
            self._session.set_highlight(
                Highlight(testimony.languages, 0, f"{testimony.meaning}: {testimony.name}")
            )
        else:
            self._session.reveal(testimony.concept, testimony.words)

    def _show_words(self) -> None:
        linked = link_names(self._side, self._session.project.data)
        self._session.languages_requested.emit(
            frozenset(name for names in linked.values() for name in names)
        )
