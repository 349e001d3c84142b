"""The grid and the checks, worked by keyboard."""

import random

from PySide6.QtWidgets import QApplication

from stammbaum.project import edits


def cells(user):
    model = user.workspace.grid.model
    return [[model.text(r, c) for c in range(len(model.headings))] for r in range(len(model.rows))]


def survey(user):
    user.window.opener.new()
    user.settle()
    user.session.edit(edits.add_names, user.session.project, "language", ["Aka", "Bor", "Cim"])
    user.workspace.add_standard_list("Swadesh 100")


def test_a_survey_is_typed_from_nothing(user):
    survey(user)
    for form in ("na", "ki; kiu"):
        user.type(form[0])
        user.type(form[1:])
        user.press("Return")
    QApplication.clipboard().setText("ni\t-\r\nku\tku\r\n")
    user.press("Up", "Up", "Right", "Ctrl+V")
    assert cells(user)[:3] == [["na", "ni", ""], ["ki; kiu", "ku", "ku"], ["", "", ""]]
    assert len(user.session.wordlist.words) == 6
    user.press("Ctrl+Z")
    assert cells(user)[:2] == [["na", "", ""], ["ki; kiu", "", ""]]


def test_standard_lists_add_only_what_is_missing(user):
    survey(user)
    user.workspace.add_standard_list("Swadesh 207")
    assert len(user.session.wordlist.concepts) == 207


def test_a_correction_keeps_the_coding(coder):
    before = coder.session.wordlist.words[2]
    coder.press("Ctrl+2", "Right", "F2", "End")
    coder.type("e; ick")
    coder.press("Return")
    after = coder.session.wordlist.words[2]
    assert (after.form, after.sets) == ("iche", before.sets)
    coder.press("Up", "Ctrl+Return")
    assert {word.form for word in coder.session.selected_words()} == {"iche", "ick"}
    assert coder.view.isVisible()


def test_copied_cells_come_back_and_stay_text(user):
    survey(user)
    chance, model = random.Random(1), user.workspace.grid.model
    forms = ["=a", "-an", '"ta', "<b>u", "a, b", "na", "x (a; b)", "ṽaː", ""]
    model.fill({(r, c): chance.choice(forms) for r in range(12) for c in range(3)})
    user.press(*["Shift+Down"] * 11, "Shift+Right", "Shift+Right", "Ctrl+C")
    assert "<b>" not in QApplication.clipboard().mimeData().html()
    before = cells(user)
    user.press("Del")
    assert not user.session.wordlist.words
    user.press("Ctrl+V")
    assert cells(user) == before


def test_a_block_that_does_not_fit_changes_nothing(user):
    survey(user)
    QApplication.clipboard().setText("a\tb\tc\td\n")
    user.press("Ctrl+V")
    assert "do not fit" in user.answer("OK")
    assert not user.session.wordlist.words


def test_swapping_keeps_the_cell(coder):
    coder.press("Ctrl+2", "Down", "Down", "Right")
    before, grid = cells(coder), coder.workspace.grid
    grid._transpose()
    assert cells(coder) == [list(column) for column in zip(*before, strict=True)]
    assert grid.table.currentIndex().data() == before[2][1]


def test_a_finding_is_repaired_only_on_request(coder):
    coder.workspace.grid.model.fill({(0, 1): "i\u0441h"})
    coder.press("Ctrl+5")
    coder.settle()
    assert coder.session.wordlist.words[2].form == "i\u0441h"
    coder.press("Return")
    assert coder.session.selection == [2]
    coder.press("Ctrl+5", "R")
    coder.settle()
    assert coder.session.wordlist.words[2].form == "ich"
    assert not coder.workspace.checks.model.rows


def test_another_word_typed_over_a_cell_does_not_inherit_its_coding(coder):
    coder.press("Ctrl+2", "Right")
    coder.type("wasser")
    coder.press("Return")
    (word,) = coder.workspace.grid.model.words(0, 1)
    assert (word.form, word.sets) == ("wasser", ())
    assert "start uncoded" in coder.window.status.currentMessage()
