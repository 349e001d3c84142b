"""The languages, with their subgroups, colours, places and dates."""

from __future__ import annotations

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QColorDialog, QFrame, QInputDialog

from stammbaum.model import language_facts
from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Language
from stammbaum.project import edits
from stammbaum.project.store import Change
from stammbaum_app.state.name_models import LanguageModel
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.views.coding.names import ask_for_names, remove_names
from stammbaum_app.views.coding.sheet import Sheet
from stammbaum_app.views.typing.previewed import SpellingRules
from stammbaum_app.views.widgets import Line, action, button, column, row, table_action

_ADVICE = {
    "Colour": "Such as #1f6f63. It marks the language in figures.",
    "Latitude": "Such as -12.5 or 12°30′ S",
    "Longitude": "Such as -12.5 or 12°30′ W",
    "Date": "When it was recorded, if long ago: 800 CE, 500–300 BCE or 1200 BP",
    "Unknown": "Concepts for which it has no word",
}


class LanguageTable(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, LanguageModel(session)
        self.table = table = Sheet(session, self.model, "Languages", 78)
        table.verticalHeader().setFixedWidth(190)
        for place, width in {0: 130, 1: 90, 2: 96, 3: 90, 4: 90, 5: 120}.items():
            table.setColumnWidth(place, width)
        self.add = action(self, "Add Languages…", lambda: ask_for_names(self, session, "language"))
        self.rules = table_action(table, "Spelling Rules…", self._edit_rules)
        commands = {
            "Add…": self.add,
            "Rename…": table_action(table, "Rename Language…", self._rename),
            "Remove": table_action(table, "Remove Language", self._remove, "Ctrl+Del"),
            "Colour…": table_action(table, "Choose a Colour…", self._choose_colour),
            "Spelling Rules…": self.rules,
        }
        self._count, self._advice = Line("muted"), Line("muted")
        buttons = (button(text, act.trigger, "small") for text, act in commands.items())
        top = row(*buttons, self._count, 1, margins=(10, 8, 12, 2), spacing=8)
        self.setLayout(column(top, table, row(self._advice, margins=(12, 0, 8, 4)), spacing=4))
        self.setFocusProxy(table)
        table.selectionModel().selectionChanged.connect(self._highlight)
        session.changed.connect(self._on_change)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _on_change(self, changes: list[Change]) -> None:
        if self.isVisible() and touches(changes, "language", "concept", "word"):
            self._reload()

    def _reload(self) -> None:
        self.model.reload()
        self._count.setText(counted(len(self.model.rows), "language"))
        if self.model.rows and not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(self.model.index(0, 0))

    def _selected(self) -> list[Language]:
        return [self.model.language(place) for place in self.table.block()[0]]

    def _highlight(self) -> None:
        names = frozenset(language.name for language in self._selected())
        self.session.set_highlight(Highlight(names, 1, "The selected languages"))
        self._advice.setText(
            _ADVICE.get(self.model.headings[self.table.currentIndex().column()], "")
        )

    def _rename(self) -> None:
        for language in self._selected()[:1]:
            name, accepted = QInputDialog.getText(
                self, "Rename Language", "Name:", text=language.name
            )
            if accepted:
                self.session.edit(edits.rename, self.session.project, "language", language.id, name)

    def _remove(self) -> None:
        remove_names(self.session, "language", [language.id for language in self._selected()])

    def _choose_colour(self) -> None:
        for language in self._selected()[:1]:
            colour = QColorDialog.getColor(
                QColor(language_facts.colour(language) or "#1f6f63"), self
            )
            if colour.isValid():
                place = self.model.headings.index("Colour")
                self.model.fill({(down, place): colour.name() for down in self.table.block()[0]})

    def _edit_rules(self) -> None:
        for language in self._selected()[:1]:
            SpellingRules(self, self.session, language).open()
