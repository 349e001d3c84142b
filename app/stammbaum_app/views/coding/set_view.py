"""One cognate set: its members in all meanings, what is known about it, and its past."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QPlainTextEdit, QTabWidget

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import DONOR, SOURCE, CognateSet
from stammbaum.phonetics.alignment import Unit, coded_units
from stammbaum.project import edits, sets
from stammbaum_app.render.stamps import SOUND_WIDTH
from stammbaum_app.state.alignments import Alignments
from stammbaum_app.state.concept_model import marks
from stammbaum_app.state.session import Highlight, Session
from stammbaum_app.state.set_names import set_name
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.coding.cells import SoundCells
from stammbaum_app.views.coding.keys import judgement_actions
from stammbaum_app.views.coding.set_finder import SetFinder
from stammbaum_app.views.widgets import (
    Line,
    Table,
    button,
    column,
    panel,
    row,
    table_action,
    taking_ipa,
)

_SOUNDS, _DONOR = 3, 5


class _Members(TableModel):
    word_columns = (2,)

    def __init__(self, session: Session) -> None:
        super().__init__(
            ["Language", "Meaning", "Form", "Sounds", "Marks", "Borrowed from"], session
        )
        self.session = session
        self.alignments = Alignments(session, self._groups, self.repaint_all)

    def _groups(self) -> list[list[Unit]]:
        groups = ([u for u in self.rows if (u.part is None) == whole] for whole in (True, False))
        return [units for units in groups if units]

    def text(self, row: int, column: int) -> str:
        word, wordlist = self.rows[row].word, self.session.wordlist
        if column < 2:
            found = (wordlist.languages, wordlist.concepts)[column].get(word[1 + column])
            return found.name if found else ""
        sounds = self.rows[row].as_word().segments
        return str(
            (word.form, sounds, ", ".join(marks(word)), word.extra.get(DONOR, ""))[column - 2]
        )

    def can_edit(self, row: int, column: int) -> bool:
        return column == _DONOR

    def edit(self, row: int, column: int, text: str) -> bool:
        return self.session.edit(edits.set_donor, [self.rows[row].word], text)


class SetView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.number = session, 0
        self.title, self._counts = Line("heading"), Line("muted")
        self.fields: dict[str, Any] = {
            "root": taking_ipa(QLineEdit()),
            "donor": QLineEdit(placeholderText="if the whole set goes back to a loan"),
            f"extra:{SOURCE}": QLineEdit(),
            "note": QPlainTextEdit(tabChangesFocus=True),
        }
        self.fields["note"].setFixedHeight(50)
        form = QFormLayout(verticalSpacing=4, horizontalSpacing=10)
        form.setContentsMargins(12, 4, 12, 4)
        names = ("Reconstruction", "Borrowed from", "Sources", "Notes")
        for name, (field, editor) in zip(names, self.fields.items(), strict=True):
            form.addRow(name, editor)
            editor.setAccessibleName(name)
            editor.installEventFilter(self)
            if isinstance(editor, QLineEdit):
                editor.returnPressed.connect(partial(self._commit, field))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Parts of the set")
        self.tabs.addTab(self._member_table(), "Members")
        self.tabs.addTab(self._link_page(), "Links")
        self.history = TableModel(["Step", "Edit", "What it did to this set"], self)
        self.tabs.addTab(Table(self.history, "History of the set", (50, 220), 24), "History")
        self.details = TableModel(["Column", "Text"], self)
        self.tabs.addTab(
            Table(self.details, "Other columns of the set", (180,), 24), "From the File"
        )
        self.tabs.currentChanged.connect(self._read_history)
        heading = row(self.title, self._counts, 1, margins=(12, 8, 12, 2), spacing=12)
        self.setLayout(column(heading, form, self.tabs, 1, spacing=0))
        self.setFocusProxy(self.table)

    def _member_table(self) -> Table:
        self.members = _Members(self.session)
        self.table = Table(self.members, "Members of the set", (130, 110, 110, 160, 90))
        cells = SoundCells(lambda place: self.members.alignments.of(self.members.rows[place]), self)
        self.table.setItemDelegateForColumn(_SOUNDS, cells)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table_action(self.table, "Show in Concept View", self._reveal, "Return", "Enter")
        table_action(self.table, "Name the Donor", self._type_donor, "Shift+L")
        clipboard.add_copying(
            self.table,
            self.session.said.emit,
            lambda: clipboard.alignment_rows(
                self.session, self.members.rows, self.members.alignments.ready
            ),
            "the Alignment",
        )
        judgement_actions(self.table, self.session, self._selected)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self.table.doubleClicked.connect(lambda i: None if i.column() == _DONOR else self._reveal())
        self.members.dataChanged.connect(self._fit_sounds)
        return self.table

    def _link_page(self) -> QFrame:
        self.links = TableModel(["This set is", "Set", "Meaning"], self)
        self.links.word_columns = (1,)
        self.link_table = Table(self.links, "Linked sets", (160, 160))
        self.link_table.activated.connect(
            lambda i: self.session.set_requested.emit(self.links.rows[i.row()][3])
        )
        self.finder = SetFinder(self.session)
        self.finder.chosen.connect(lambda other: self._link(other, self._kind))
        self.finder.closed.connect(self.link_table.setFocus)
        self._kind: sets.Link = "possibly_related"
        self.possibly = button(
            "Possibly Related To…", partial(self._find, "possibly_related"), "small"
        )
        buttons = row(
            self.possibly,
            button("Cognate With…", partial(self._find, "related"), "small"),
            button(
                "Unlink",
                table_action(self.link_table, "Unlink", self._unlink, "Del").trigger,
                "small",
            ),
            None,
            margins=(10, 8, 10, 0),
        )
        return panel(column(buttons, self.finder, self.link_table, 1))

    @property
    def about(self) -> CognateSet | None:
        return self.session.wordlist.sets.get(self.number)

    def show_set(self, number: int) -> None:
        session, wordlist, other_set = self.session, self.session.wordlist, number != self.number
        self.number = number
        about, words = self.about, session.project.members(number)
        self.setEnabled(about is not None)
        units = [Unit(w) for w in words if number in w.sets]
        units += [
            u
            for w in words
            for u in coded_units(w)
            if u.part is not None and u.cognate_set == number
        ]
        units.sort(key=lambda unit: (unit.word.concept, unit.word.language))
        if [unit.key for unit in units] == [unit.key for unit in self.members.rows]:
            self.members.rows = units
        else:
            self.members.replace_rows(units)
            wanted = set(session.selection)
            self.table.select_rows([n for n, unit in enumerate(units) if unit.word.id in wanted])
        self.members.alignments.request()
        self.members.repaint_all()
        self.title.setText(set_name(wordlist, number, [u.as_word() for u in units]) or "No set")
        sizes = ((len(words), "word"), (len({word.concept for word in words}), "meaning"))
        self._counts.setText(" · ".join(counted(*size) for size in sizes))
        for field, editor in self.fields.items():
            if other_set or not editor.hasFocus():
                (editor.setPlainText if field == "note" else editor.setText)(self._text(field))
                editor.setCursorPosition(0) if field != "note" else None
        self.links.replace_rows(self._link_rows())
        self.tabs.setTabText(1, f"Links ({len(self.links.rows)})" if self.links.rows else "Links")
        self.details.replace_rows(
            [cell for cell in about.extra.items() if cell[0] != SOURCE] if about else []
        )
        self.tabs.setTabVisible(3, bool(self.details.rows))
        self._read_history()
        names = frozenset(wordlist.languages[word.language].name for word in words)
        session.set_highlight(Highlight(names, 0, f"Set {self.title.text()}"))

    def _fit_sounds(self) -> None:
        self.table.setColumnWidth(
            _SOUNDS, max(120, SOUND_WIDTH * self.members.alignments.width + 12)
        )

    def _text(self, field: str) -> str:
        about = self.about or CognateSet(0)
        return str(getattr(about, field, None) or about.extra.get(field.removeprefix("extra:"), ""))

    def _link_rows(self) -> list[tuple[str, str, str, int]]:
        wordlist, rows = self.session.wordlist, []
        for other, kind in sets.links_of(wordlist).get(self.number, {}).items():
            members = self.session.project.members(other)
            meanings = dict.fromkeys(wordlist.concepts[word.concept].name for word in members)
            rows.append(
                (sets.LINKS[kind], set_name(wordlist, other, members), ", ".join(meanings), other)
            )
        return rows

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not self.session.is_closed:
            self._commit(next(field for field, editor in self.fields.items() if editor is watched))
        return False

    def _commit(self, field: str) -> None:
        editor = self.fields[field]
        text = editor.toPlainText() if field == "note" else editor.text()
        if self.about and text != self._text(field):
            self.session.edit(edits.set_text, "cognate_set", self.about, field, text)

    def _read_history(self) -> None:
        if self.tabs.currentIndex() == 2:
            work = partial(sets.past, self.session.project.path, self.number)
            untouched = [("", "Not edited since it was imported", "")]
            self.session.jobs.start(
                self, "", work, lambda found: self.history.replace_rows(found or untouched)
            )

    def _selected(self) -> list[Unit]:
        return [self.members.rows[place] for place in self.table.selected_rows()]

    def _share_selection(self) -> None:
        if units := self._selected():
            self.session.selection = [unit.word.id for unit in units]

    def _reveal(self) -> None:
        for unit in self._selected()[:1]:
            self.session.reveal(unit.word.concept, self.session.selection)

    def _type_donor(self) -> None:
        if self.table.currentIndex().isValid():
            self.table.setCurrentIndex(self.table.currentIndex().siblingAtColumn(_DONOR))
            self.table.edit(self.table.currentIndex())

    def _find(self, kind: sets.Link) -> None:
        self._kind = kind
        self.finder.open(self.members.rows[0].word.concept if self.members.rows else 0)

    def _link(self, other: int, kind: sets.Link | None) -> None:
        self.session.edit(sets.link, self.session.project, self.number, other, kind)

    def _unlink(self) -> None:
        for place in self.link_table.selected_rows()[:1]:
            self._link(self.links.rows[place][3], None)
