import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QHeaderView, QScrollBar, QWidget

import stammbaum
from stammbaum_app.state import keymap
from stammbaum_app.views.keys.palette import commands
from stammbaum_app.views.keys.sheet import ShortcutSheet
from stammbaum_app.views.typing.previewed import Replace, SpellingRules
from stammbaum_app.views.workspace import TABS

HEAD = "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tALIGNMENT\tSTATUS\tDOUBT\n"


@pytest.fixture
def aligner(user, file):
    rows = "1\tA\thand\tt a k u\t1\tt a k u\n2\tB\thand\ta k u\t1\ta k u -\n3\tC\thand\ta k\t1\ta k - -\n4\tD\thand\tk u l i\t2\t\n5\tA\tarm\tt a k\t1\tt a k -\n"
    user.open(file(HEAD + rows, "a.tsv"))
    return user


def rows(user):
    return [word.alignment for word in user.session.wordlist.words.values()]


def test_selected_rows_move_together_and_a_new_member_is_fitted(aligner):
    aligner.press("Down", "Shift+Down", "Right", "Space")
    assert rows(aligner) == ["t a k u", "- a k u", "- a k -", "", "t a k -"]
    aligner.press("Esc", "Down", "1")
    assert rows(aligner) == [
        "t a k u - -",
        "- a k u - -",
        "- a k - - -",
        "- - k u l i",
        "t a k - - -",
    ]
    aligner.press("Ctrl+Z", "Ctrl+Z")
    assert rows(aligner) == ["t a k u", "a k u -", "a k - -", "", "t a k -"]


def test_words_are_cut_and_their_morphemes_coded_with_the_same_keys(user, file):
    user.open(file(HEAD + "1\tA\tmoon\tj e l a\t\t\n2\tB\tmoon\tj e\t\t\n", "a.tsv"))
    user.press("Right", "Right", "Right", "+", "Esc", "P", "N", "N", "1")
    first, second = user.session.wordlist.words.values()
    assert (first.segments, first.alignment) == ("j e + l a", "")
    assert first.parts[0] == second.parts[0] != first.parts[1]
    user.press("P")
    assert len(user.view.strip.slots.rows) == 2 and user.view.rule.isVisible()
    user.view.rule.box.setFocus()
    user.press("Down")
    assert len(user.view.strip.slots.rows) == 1 and user.session.wordlist.whole_words == "any"


def test_the_set_view_shows_other_meanings_and_edits_the_set(aligner):
    aligner.press("S")
    aligner.settle()
    view = aligner.workspace.sets.view
    assert [view.members.text(row, 1) for row in range(4)] == ["hand", "hand", "hand", "arm"]
    aligner.press("Shift+L")
    aligner.type("Persian")
    aligner.press("Return")
    view.fields["root"].setFocus()
    aligner.type("*taku")
    aligner.press("Tab")
    view.tabs.setCurrentIndex(1)
    view.possibly.click()
    aligner.type("kuli")
    aligner.press("Return")
    view.tabs.setCurrentIndex(2)
    aligner.settle()
    wordlist = aligner.session.wordlist
    assert wordlist.words[1].loan and wordlist.words[1].extra["Donor"] == "Persian"
    assert (wordlist.sets[1].root, wordlist.sets[1].possibly_related) == ("*taku", (2,))
    assert [event.name for event in view.history.rows] == [
        "Link two sets",
        "Edit root",
        "Name the donor of ‘taku’",
    ]


def test_a_column_leads_to_its_correspondence_and_back_to_a_word(coder):
    coder.session.reveal(
        next(c.id for c in coder.session.wordlist.concepts.values() if c.name == "name")
    )
    coder.press("Right", "K")
    coder.settle()
    page = coder.workspace.patterns
    assert (
        page.isVisible() and page.examples.headings[1] == "name" and len(page.examples.headings) > 2
    )
    assert page.summary.text().startswith("n")
    page.example_table.activated.emit(page.examples.index(0, 2))
    assert coder.view.isVisible() and coder.view.title.text() == page.examples.headings[2]


def test_characters_are_typed_and_reach_the_tree(coder, monkeypatch):
    coder.press("Ctrl+T")
    coder.settle()
    monkeypatch.setattr(
        "stammbaum_app.views.coding.character_table.ask_for_lines", lambda *_: ["odd"]
    )
    coder.press("Ctrl+8", "Ins")
    QApplication.clipboard().setText("morph\t500\t\t\t1\t2\t2\t2\t1\t2\t2\t2\t2\t2\t2\t2")
    coder.press("Ctrl+V")
    coder.settle()
    page, names = coder.page, [row.name for row in coder.session.wordlist.languages.values()]
    assert "100 meanings and 1 character" in page.summary.text()
    assert ("+ New group", {names[0], names[4]}) in [
        (verb, set(side)) for verb, _, side in page.regrouped.model.rows
    ]
    coder.press("Right", "Right", "Right")
    coder.type("areal")
    coder.press("Return")
    coder.settle()
    assert "Screened out: 1 character" in page.summary.text()
    assert ("− No longer a group", {names[0], names[4]}) in [
        (verb, set(side)) for verb, _, side in page.regrouped.model.rows
    ]


def test_a_language_gets_a_colour_a_place_and_spelling_rules(coder):
    coder.press("Ctrl+4", "Right", "Right")
    QApplication.clipboard().setText("F80\t52,5 N\t1°30′W\t900 CE")
    coder.press("Ctrl+V")
    assert dict(coder.session.wordlist.languages[1].extra) == {
        "Color": "#ff8800",
        "Latitude": "52.5",
        "Longitude": "-1.5",
        "Date": "900 CE",
    }
    coder.workspace.languages.rules.trigger()
    dialog = coder.dialog(SpellingRules)
    dialog.rules.setPlainText("oops")
    coder.settle()
    assert "Line 1" in dialog.outcome.text() and not dialog.apply.isEnabled()
    dialog.rules.setPlainText("th > θ\noo > uː")
    dialog.overwrite.setChecked(True)
    coder.settle()
    assert ("tooth", "t uː θ") in [item[1:3] for item in dialog.model.rows]
    dialog.apply.click()
    assert "t uː θ" in [word.segments for word in coder.session.wordlist.words.values()]


def test_ipa_comes_from_xsampa_the_palette_and_input_methods(coder):
    coder.press("Ctrl+2", "Ctrl+Shift+X")
    coder.type("t_ha:r\\`")
    coder.press("Ctrl+J")
    coder.type("velar nasal")
    coder.press("Return")
    coder.focus()
    coder.press("Return")
    event = QInputMethodEvent()
    event.setCommitString("ɓã")
    QApplication.sendEvent(QApplication.focusWidget(), event)
    coder.press("Return")
    coder.settle()
    assert [coder.workspace.grid.model.text(row, 0) for row in (0, 1)] == ["tʰaːɻŋ", "ɓã"]


def test_search_by_class_and_previewed_replace(aligner):
    words = aligner.workspace.words
    aligner.press("Ctrl+3")
    words.options["sounds"].trigger()
    words.search.setText("[stop] / _#")
    aligner.settle()
    assert words.model.rows == [3, 5]
    aligner.press("Ctrl+H")
    dialog = aligner.dialog(Replace)
    dialog.by.setText("x")
    aligner.settle()
    assert [item.new for item in dialog.model.rows] == [
        "a x",
        "t a x",
    ] and not aligner.session.project.undo_name
    dialog.apply.click()
    assert rows(aligner)[2::2] == ["a x - -", "t a x -"]


def test_a_colleague_is_reconciled_in_the_queue(coder, tmp_path):
    stammbaum.cognates(stammbaum.example(), "sca", out=tmp_path / "anna.tsv")
    coder.window.opener.load_colleague(coder.session, [tmp_path / "anna.tsv"])
    coder.settle()
    page = coder.page
    before, left = page.counts.text(), len(page.queue.rows)
    page.order.activated.emit(1)
    coder.press("Ctrl+9")
    coder.settle()
    top = coder.workspace.impact.model.rows[0][-1]
    assert page.queue.rows[0].signature == top.question.item.signature
    page.table.setFocus()
    coder.press("A", "R")
    coder.settle()
    assert "κ" in before != page.counts.text() and len(page.queue.rows) <= left - 2


def test_the_palette_runs_commands_and_keys_can_be_changed_for_good(start):
    user = start()
    user.open_example()
    user.press("Ctrl+P")
    user.type("loan")
    user.press("Return")
    user.focus()
    assert user.word(0).loan
    user.press("F1")
    sheet = user.dialog(ShortcutSheet)
    sheet.search.setText("coding/loan")
    for key, said in (
        ("N", "N is the key of ‘New Set’. Change that one first."),
        ("Q", "Changed."),
    ):
        sheet.table.activated.emit(sheet.model.index(0, 0))
        sheet.keys.setKeySequence(QKeySequence(key))
        sheet.keys.editingFinished.emit()
        assert sheet.advice.text() == said
    sheet.accept()
    again = start()
    again.open_example()
    again.press("L", "Q")
    assert again.word(0).loan and "Q\u00a0loan" in again.view._hint.text()


def test_no_two_commands_at_hand_share_a_key(coder):
    coder.press("Ctrl+T")
    coder.settle()
    found = commands(coder.window)
    for name in {action.objectName() for action in found}:
        keymap.assign(found, name, None)
    assert len(found) > 100


def test_the_layout_is_remembered(start):
    user = start()
    user.open_example()
    user.press("Ctrl+T", "Ctrl+6")
    user.settle()
    user.workspace.dock.move_to("Below")
    user.workspace.remember_layout()
    again = start()
    again.open_example()
    workspace = again.workspace
    assert workspace.dockWidgetArea(workspace.dock) == Qt.DockWidgetArea.BottomDockWidgetArea
    assert [name for n, name in enumerate(TABS) if workspace.tabs.isTabVisible(n)] == list(TABS[:6])


def test_a_branch_and_its_words_are_reached_by_keyboard_and_every_control_has_a_name(coder):
    for method in ("Ctrl+G", "Ctrl+T"):
        coder.press(method)
        coder.settle()
    coder.press("F6", "N")
    coder.settle()
    assert coder.page.side and coder.page.evidence.models[0].rows
    unnamed = [
        widget
        for widget in coder.window.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
        and not widget.accessibleName()
        if not (isinstance(widget, QAbstractButton) and widget.text())
        and not isinstance(widget, QHeaderView | QScrollBar)
        if not widget.parentWidget().accessibleName() and widget.window() is coder.window
    ]
    assert unnamed == []
