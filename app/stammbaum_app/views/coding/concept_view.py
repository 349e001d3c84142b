"""The main view: one meaning, all languages, words grouped by set."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDropEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QInputDialog, QMenu

from stammbaum.model.errors import counted
from stammbaum.model.wordlist import DONOR, Status, Word
from stammbaum.phonetics.alignment import Unit
from stammbaum.project import edits, morphemes, reviewing
from stammbaum.project.store import Change
from stammbaum_app.render.stamps import SOUND_WIDTH
from stammbaum_app.state import keymap
from stammbaum_app.state.concept_model import COMMENT, FORM, SOUNDS, ConceptModel
from stammbaum_app.state.session import Highlight, Session, touches
from stammbaum_app.state.set_names import Slot
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.coding.alignment_keys import AlignmentKeys
from stammbaum_app.views.coding.cells import WordCells
from stammbaum_app.views.coding.keys import judgement_actions
from stammbaum_app.views.coding.set_finder import SetFinder
from stammbaum_app.views.coding.set_strip import SetStrip
from stammbaum_app.views.coding.whole_word_rule import WholeWordRule
from stammbaum_app.views.widgets import Hints, Line, Table, button, column, row, table_action

_CODING = {
    "New Set": "new set",
    "Unrelated": "unrelated",
    "Loan": "loan",
    "Find a Set…": "find set",
    "Next Sound": "align",
}
_OFFERED = {
    "Accept Suggestion": "accepts the suggestion",
    "Accept All Here, Go to Next": "accepts all here",
    "New Set": "new set",
}
_ALIGNING = {
    "Show the Correspondence": "examples",
    "Insert a Gap": "gap",
    "Remove a Gap": "no gap",
    "Slide Right": "slide",
    "Join Two Sounds": "join",
    "Split a Sound": "split",
    "Cut or Join Morphemes": "morpheme",
    "Leave the Column Out": "leave out",
}


class _WordTable(Table):
    dropped_on = Signal(int)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped_on.emit(self.indexAt(event.position().toPoint()).row())
        self.setState(QAbstractItemView.State.NoState)


class ConceptView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.session, self.model = session, ConceptModel(session)
        self._is_stale = False
        names = [language.name for language in session.wordlist.languages.values()]
        needed = self.fontMetrics().horizontalAdvance(max(names, key=len, default="")) + 20
        widths = (116, min(max(needed, 136), 200), 112, 180, 60)
        self.table = _WordTable(self.model, "Concept view", widths)
        self.table.setItemDelegate(WordCells(self.model, self.table))
        self.table.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.table.setDragDropOverwriteMode(True)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.strip, self.finder = SetStrip(session), SetFinder(session)
        self.title, self.counts = Line("heading"), Line("muted")
        self._review = button("", self._toggle_review, "small")
        self._review.setToolTip(
            "Ctrl+Enter marks it reviewed and goes to the next unfinished concept"
        )
        self._by_morpheme = button("Morphemes", self._toggle_morphemes, "small")
        self._by_morpheme.setCheckable(True)
        self.rule = WholeWordRule(session)
        heading = row(
            self.title,
            self.counts,
            1,
            self._by_morpheme,
            self._review,
            margins=(12, 8, 12, 2),
            spacing=12,
        )
        self._hint = Hints()
        hint = row(self._hint, margins=(12, 4))
        strip = row(self.strip, margins=(8, 0, 0, 2))
        self.setLayout(
            column(heading, self.rule, strip, self.finder, self.table, 1, hint, spacing=0)
        )
        self.setFocusProxy(self.table)
        self.aligner = AlignmentKeys(self.table, self.model)
        self._add_actions()
        self.menu.addSeparator()
        self.menu.addActions(
            clipboard.add_copying(
                self.table, session.said.emit, self._aligned_rows, "the Alignment"
            )
        )
        self.aligner.moved.connect(self._give_hints)
        session.correspondences.arrived.connect(self._give_hints)
        session.correspondences.arrived.connect(self.table.viewport().update)

        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self.table.customContextMenuRequested.connect(self._pop_up)
        self.model.dataChanged.connect(self._fit_sounds)
        self.table.dropped_on.connect(self._drop_on_row)
        self.strip.dropped_on.connect(self._join)
        self.strip.clicked.connect(
            lambda index: self._select_set(self.strip.slots.rows[index.row()])
        )
        self.strip.doubleClicked.connect(
            lambda index: self._name_set(self.strip.slots.rows[index.row()])
        )
        self.finder.chosen.connect(self._assign)
        self.finder.closed.connect(self.table.setFocus)
        session.changed.connect(self._on_change)
        session.revealed.connect(self.show_selection)
        session.moved.connect(self.show_selection)
        session.suggested.connect(self._show_offers)
        self.show_selection()

    def _add_actions(self) -> None:
        self.menu, self._keys = QMenu("&Code", self), dict(self.aligner.actions)

        def add(text: str, triggered: Callable[[], object], *keys: str) -> None:
            self._keys[text] = table_action(self.table, text, triggered, *keys)
            self.menu.addAction(self._keys[text])

        self.strip.chips.keys = [
            table_action(
                self.table, f"Put in Set {chr(65 + n)}", partial(self._put_in, n), str(n + 1)
            )
            for n in range(9)
        ]
        self.menu.addMenu("Put in Set").addActions(self.strip.chips.keys)
        add("Find a Set…", self._find_set, "/")
        judgements = judgement_actions(self.table, self.session, self._units, self._advance)
        self._keys |= judgements
        self.menu.addActions(list(judgements.values()))
        add("Name the Donor…", self._name_donor, "Shift+L")
        self.menu.addSeparator()
        add("Accept Suggestion", self._accept, "Return", "Enter")
        add("Accept All Here, Go to Next", self._accept_all, "Shift+Return", "Shift+Enter")
        self.menu.addSeparator()
        self.menu.addMenu("Align").addActions(list(self.aligner.actions.values()))
        add("Code Morphemes or Whole Words", self._toggle_morphemes, "P")
        add("Edit Form", partial(self._type_in, FORM), "F2")
        add("Edit Sounds", partial(self._type_in, SOUNDS), "Shift+F2")
        add("Comment", partial(self._type_in, COMMENT), "C")
        add("Add Synonym…", self._add_synonym, "A")
        add("Set’s Root…", self._name_current_set, "O")
        add("Show the Set", self._show_set, "S")
        self.menu.addSeparator()
        add("Select Identical Forms", self._select_identical, "I")
        add("Regroup Rows", self._regroup, "R")
        add("Next Concept", partial(self._step, 1), "Ctrl+Down")
        add("Previous Concept", partial(self._step, -1), "Ctrl+Up")
        add("Reviewed, Go to Next", self._finish, "Ctrl+Return", "Ctrl+Enter")

    def _give_hints(self) -> None:
        if self.model.cursor is not None:
            self.session.correspondences.find_when_idle()
            first, hints = self.aligner.about_column(), _ALIGNING
        elif not self.model.by_morpheme and self.session.suggestions.of(self.model.concept or 0):
            first, hints = "", _OFFERED
        else:
            keys = [keymap.shown(self.strip.chips.keys[end]) for end in (0, -1)]
            first, hints = f"{'–'.join(keys)} put in set", _CODING
        self._hint.show_hints(first, *((self._keys[name], text) for name, text in hints.items()))

    def _toggle_morphemes(self) -> None:
        self.model.by_morpheme = not self.model.by_morpheme
        self._show_offers()
        if self.model.by_morpheme:
            self.table.select_rows(self.table.selected_rows()[:1])
        self.table.setFocus()

    def show_selection(self) -> None:
        wanted = set(self.session.selection)
        self.finder.dismiss()
        if self.model.concept != self.session.concept or self._is_stale:
            self._is_stale = False
            self.model.show(self.session.concept)
        rows = [place for place, found in enumerate(self.model.rows) if found.word in wanted]
        self.table.select_rows(rows or [0][: len(self.model.rows)])
        hint = QAbstractItemView.ScrollHint
        self.table.scrollTo(
            self.model.index(rows[0] if rows else 0, 0),
            hint.PositionAtTop if rows[1:] else hint.EnsureVisible,
        )
        self._describe()
        self._share_selection(highlight=bool(rows))

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.show_selection()

    def _on_change(self, changes: list[Change]) -> None:
        if not touches(changes, "word", "language", "concept", "cognate_set", "option"):
            return
        session, concepts = self.session, self.session.wordlist.concepts
        if session.concept not in concepts:
            gone = session.concept or 0
            session.concept = next(
                (n for n in concepts if n > gone), next(reversed(list(concepts)), None)
            )
            session.selection = []
            session.moved.emit()
            return
        if not self.isVisible():
            # It is brought up to date when it is next shown.
            self._is_stale = True
            return
        before, current = self.model.rows, max(self.table.currentIndex().row(), 0)
        scrolled = self.table.verticalScrollBar().value()
        self.model.follow_edit(changes)
        if self.model.rows is not before and self.model.rows:
            self.table.verticalScrollBar().setValue(scrolled)
            self.table.select_rows([min(current, len(self.model.rows) - 1)])
        self._describe()
        marked = session.highlight
        self._share_selection(highlight=bool(marked.languages))
        if marked.of_figure:
            session.set_highlight(marked)

    def _describe(self) -> None:
        concept = self.session.wordlist.concepts.get(self.model.concept or 0)
        slots = list(self.model.names.slots(concept.id).values()) if concept else []
        words = self.session.project.words_of(concept.id) if concept else []
        uncoded = sum(not word.sets and word.status is Status.UNCODED for word in words)
        parts = [
            counted(len(words), "word"),
            counted(sum(bool(slot.members) for slot in slots), "set"),
        ]
        self.title.setText(concept.name if concept else "")
        self.counts.setText(" · ".join(parts + [f"{uncoded} uncoded"] * bool(uncoded)))
        self._review.setText("✓ Reviewed" if concept and concept.reviewed else "Mark reviewed")
        self.strip.slots.replace_rows(slots)
        has_parts = any(word.parts and not word.sets for word in words)
        self.rule.refresh(has_parts)
        self._by_morpheme.setChecked(self.model.by_morpheme)
        self._by_morpheme.setVisible(
            has_parts or self.model.by_morpheme or any("+" in word.segments for word in words)
        )
        self.model.alignments.request()
        self._fit_sounds()
        self._give_hints()

    def _fit_sounds(self) -> None:
        longest = max(self.model.alignments.width, self.model.longest_loose_word(), 5)
        self.table.setColumnWidth(SOUNDS, SOUND_WIDTH * min(longest, 60) + 12)

    def _units(self) -> list[Unit]:
        return [unit for place in self.table.selected_rows() if (unit := self.model.unit(place))]

    def _aligned_rows(self) -> list[list[str]]:
        """The selected words or, for just one, its whole set."""
        units, aligned = self._units(), self.model.alignments.ready
        return clipboard.alignment_rows(
            self.session, aligned(units[0]).units if len(units) == 1 else units, aligned
        )

    def _selected(self) -> list[Word]:
        return list({unit.word.id: unit.word for unit in self._units()}.values())

    def _share_selection(self, *_: Any, highlight: bool = True) -> None:
        words, session = self._selected(), self.session
        session.selection = [word.id for word in words]
        slots = [self.model.names.of(*unit) for unit in self._units()]
        common = (
            [slot for slot in slots[0] if all(slot in found for found in slots)] if slots else []
        )
        if self.model.cursor is not None:
            self._give_hints()
        if not highlight or not words:
            return session.set_highlight(Highlight())
        members = common[0].members if common else words
        names = frozenset(session.wordlist.languages[word.language].name for word in members)
        caption = f"‘{self.title.text()}’: " + (
            f"set {common[0].letter} {common[0].name}" if common else "the selected words"
        )
        return session.set_highlight(Highlight(names, common[0].place if common else 1, caption))

    def _advance(self) -> None:
        if rows := self.table.selected_rows():
            self.table.select_rows([min(rows[-1] + 1, len(self.model.rows) - 1)])

    def _put_in(self, place: int) -> None:
        slots = self.strip.slots.rows
        if place > len(slots):
            self.session.said.emit(f"There is no set {place + 1} yet. N makes a new set.")
        elif self._join(slots[place] if place < len(slots) else None):
            self._advance()

    def _join(self, slot: Slot | None) -> bool:
        session, words = self.session, self._selected()
        if not words:
            return False
        if slot and slot.group[0] in session.wordlist.sets:
            return self._code(slot.group[0])
        if self.model.by_morpheme:
            units = self._units() + (slot.units if slot else [])
            return session.edit(morphemes.new_set, session.project, units)
        # Words grouped only by their morphemes first need a whole-word set.
        others = [word for word in slot.members if word not in words] if slot else []
        return session.edit(edits.new_set, session.project, words + others)

    def _code(self, cognate_set: int) -> bool:
        if self.model.by_morpheme:
            return self.session.edit(morphemes.assign, self._units(), cognate_set)
        return self.session.edit(edits.assign, self._selected(), cognate_set)

    def _assign(self, cognate_set: int) -> None:
        if self._selected() and self._code(cognate_set):
            self._advance()

    def _accept(self) -> None:
        session = self.session
        for word in self._selected()[: not self.model.by_morpheme]:
            found = session.suggestions.about(word.concept, word.id)
            if found and session.edit(reviewing.accept, session.project, found[1]):
                offered = {
                    w.id for item in session.suggestions.of(word.concept) for w in item.words
                }
                rows = [place for place, row in enumerate(self.model.rows) if row.word in offered]
                self.table.select_rows(rows[:1] or self.table.selected_rows())

    def _accept_all(self) -> None:
        session = self.session
        items = session.suggestions.of(self.model.concept or 0)
        if not session.suggestions.review:
            session.said.emit("There are no suggestions yet. Choose Cognates above.")
        elif session.edit(reviewing.accept_all, session.project, items, False):
            self._finish()

    def _show_offers(self) -> None:
        self.model.concept = None
        self.show_selection()

    def _drop_on_row(self, place: int) -> None:
        target = self.model.unit(place) if place >= 0 else None
        if target and target not in self._units():
            alone = Slot(0, (0,), "", [target.word])
            alone.units = [target]
            self._join(next(iter(self.model.names.of(*target)), alone))

    def _select_set(self, slot: Slot) -> None:
        keys = {unit.key for unit in slot.units}
        rows = [place for place, row in enumerate(self.model.rows) if row[1:] in keys]
        self.table.select_rows(rows)
        self.table.scrollTo(self.table.currentIndex(), QAbstractItemView.ScrollHint.PositionAtTop)
        self.table.setFocus()

    def _show_set(self) -> None:
        for unit in self._units()[:1]:
            if number := unit.cognate_set or next(iter(unit.word.all_sets), 0):
                self.session.set_requested.emit(number)

    def _name_donor(self) -> None:
        if words := self._selected():
            known = words[0].extra.get(DONOR, "")
            donor, accepted = QInputDialog.getText(self, "Loan", "Borrowed from:", text=known)
            if accepted:
                self.session.edit(edits.set_donor, words, donor)

    def _find_set(self) -> None:
        if self.model.concept and self._selected():
            self.finder.open(self.model.concept, self.model.by_morpheme)

    def _type_in(self, place: int) -> None:
        index = self.table.currentIndex().siblingAtColumn(place)
        if index.isValid() and self.model.can_edit(index.row(), place):
            self.table.setCurrentIndex(index)
            self.table.edit(index)

    def _add_synonym(self) -> None:
        session, place = self.session, self.table.currentIndex().row()
        if place >= 0:
            language = self.model.rows[place].language
            form, accepted = QInputDialog.getText(
                self, "Add Synonym", "Another word for this meaning:"
            )
            if accepted and session.edit(
                edits.add_word, session.project, language, self.model.concept, form
            ):
                session.reveal(self.model.concept or 0, [session.project.next_id("word") - 1])

    def _name_current_set(self) -> None:
        for unit in self._units()[:1]:
            for slot in self.model.names.of(*unit)[:1]:
                self._name_set(slot)

    def _name_set(self, slot: Slot) -> None:
        if about := self.session.wordlist.sets.get(slot.group[0]):
            root, accepted = QInputDialog.getText(
                self, f"Set {slot.letter}", "Root or label:", text=about.root
            )
            if accepted:
                self.session.edit(edits.set_text, "cognate_set", about, "root", root)

    def _select_identical(self) -> None:
        forms = {unit.as_word().form for unit in self._units()}
        units = map(self.model.unit, range(len(self.model.rows)))
        self.table.select_rows(
            [n for n, unit in enumerate(units) if unit and unit.as_word().form in forms]
        )

    def _regroup(self) -> None:
        if self.model.concept:
            self.model.names.regroup(self.model.concept)
            self._show_offers()

    def _concepts_after(self, step: int) -> list[int]:
        concepts = list(self.session.wordlist.concepts)[::step]
        place = concepts.index(self.model.concept) if self.model.concept in concepts else 0
        return concepts[place + 1 :] + concepts[:place]

    def _step(self, step: int) -> None:
        for concept in self._concepts_after(step)[:1]:
            self.session.reveal(concept)

    def _toggle_review(self) -> None:
        if concept := self.session.wordlist.concepts.get(self.model.concept or 0):
            self.session.edit(
                edits.set_reviewed, self.session.project, concept, not concept.reviewed
            )
            self.table.setFocus()

    def _finish(self) -> None:
        concepts = self.session.wordlist.concepts
        if self.model.concept and self.session.edit(
            edits.set_reviewed, self.session.project, concepts[self.model.concept], True
        ):
            unfinished = [
                number for number in self._concepts_after(1) if not concepts[number].reviewed
            ]
            self.session.reveal(unfinished[0]) if unfinished else self.session.said.emit(
                "Every concept is reviewed."
            )

    def _pop_up(self, point: QPoint) -> None:
        self.menu.popup(self.table.viewport().mapToGlobal(point))
