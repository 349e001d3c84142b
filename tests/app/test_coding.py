from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QInputDialog

import stammbaum
from stammbaum_app.state.concept_model import SET


def go_to(user, name):
    user.press("Ctrl+F")
    user.type(name)
    user.press("Return")
    assert user.view.title.text() == name


def letters(user):
    return "".join(user.view.model.text(row, SET)[0] for row in range(len(user.view.model.rows)))


def test_keys_code_and_advance_while_rows_and_letters_stay_put(coder):
    go_to(coder, "blood")
    assert letters(coder) == "AAAABBBBCCCC"
    coder.press("3", "N", "4", "U")
    assert letters(coder) == "CDDuBBBBCCCC" and coder.view.table.selected_rows() == [4]
    coder.press("Shift+Down", "1", "Up", "Del")
    assert letters(coder) == "CDDuAuBBCCCC"
    assert [coder.word(row).status for row in (3, 5)] == ["unrelated", "uncoded"]
    assert stammbaum.read(coder.session.project.path).wordlist.words == coder.session.wordlist.words
    coder.press("R")
    assert letters(coder) == "uAAAAABBCCDu"
    coder.press(*["Ctrl+Z"] * 6)
    assert coder.session.wordlist.words == stammbaum.example().wordlist.words


def test_flags_merge_and_identical_forms(coder):
    go_to(coder, "blood")
    coder.press("L", "D", "X")
    assert coder.view.model.text(0, SET).endswith("borrowed, doubtful, excluded")
    coder.press("L", "Down", "Down", "Down", "Shift+Down", "M")
    assert letters(coder) == "AAAAAAAACCCC" and not coder.word(0).loan
    coder.press("Down", "I")
    assert [coder.word(row).form for row in coder.view.table.selected_rows()] == [
        "sangue",
        "sangue",
    ]


def test_keys_are_silent_while_typing(coder):
    coder.press("F2")
    coder.type("n1lx/")
    coder.press("Return", "C")
    coder.type("check 2")
    coder.press("Return")
    word = coder.word(0)
    assert (word.form, word.comment, word.original, word.loan, word.sets) == (
        "n1lx/",
        "check 2",
        "I",
        False,
        coder.word(1).sets,
    )


def test_the_finder_reaches_a_set_of_another_meaning(coder):
    coder.press("/")
    coder.settle()
    coder.type("krew")
    coder.press("Return")
    assert coder.word(0).sets == next(
        word.sets for word in coder.session.wordlist.words.values() if word.form == "krew"
    )
    assert coder.view.table.hasFocus()


def test_dragging_words_onto_a_set(coder):
    go_to(coder, "blood")
    strip, data = coder.view.strip, coder.view.model.mimeData([])
    point = QPointF(strip.visualRect(strip.slots.index(2, 0)).center())
    strip.dropEvent(
        QDropEvent(
            point,
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    assert letters(coder) == "CAAABBBBCCCC"


def test_reviewing_moves_on_and_undo_shows_what_it_undid(coder):
    coder.press("N", "Ctrl+Return")
    assert coder.session.wordlist.concepts[1].reviewed and coder.view.title.text() == "you (sg.)"
    coder.press("Ctrl+Z", "Ctrl+Z")
    assert coder.view.title.text() == "I"


def test_a_project_from_nothing(user, monkeypatch):
    user.window.opener.new()
    user.settle()
    for adder, names in (
        (user.workspace.languages.add, "Hill\nCoast <b>"),
        (user.workspace.concepts.add, "hand\n\nwater"),
    ):
        monkeypatch.setattr(
            QInputDialog, "exec", lambda box, names=names: box.setTextValue(names) or 1
        )
        adder.trigger()
    assert user.workspace.grid.isVisible()
    user.press("Ctrl+1")
    assert [user.view.model.text(row, SET) for row in (0, 1)] == ["unknown"] * 2
    for form in ("lima", "rima"):
        user.press("F2")
        user.type(form)
        user.press("Return", "1")
    assert letters(user) == "AA"
    user.press("Ctrl+4", "Down", "Ctrl+Del")
    assert len(user.session.wordlist.languages) == len(user.session.wordlist.words) == 1
    user.workspace.concepts.remove.trigger()
    assert user.view.title.text() == "water"
    assert stammbaum.info(user.session.project.path)["concepts"] == 1


def test_the_word_table_filters_sorts_edits_and_leads_back(coder):
    coder.press("Ctrl+3", "Ctrl+F")
    words = coder.workspace.words
    words.search.setText("CORAC\u0327")
    coder.settle()
    assert [words.model.text(0, column) for column in range(3)] == [
        "Portuguese",
        "heart",
        "coração",
    ]
    words.search.setText("heart")
    words.table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    coder.settle()
    forms = [words.model.text(row, 2) for row in range(12)]
    assert forms == sorted(forms, key=str.casefold, reverse=True)
    coder.click_row(words.table, 1)
    coder.press("L", "Return")
    (selected,) = coder.view.table.selected_rows()
    assert coder.view.isVisible() and (coder.word(selected).form, coder.word(selected).loan) == (
        forms[1],
        True,
    )
