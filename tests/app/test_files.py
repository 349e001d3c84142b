import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import stammbaum
from stammbaum.project import drafts
from stammbaum_app.views import saving
from stammbaum_app.views.importing.differences import Differences
from stammbaum_app.views.importing.preview import Preview

SHEET = (
    "Title\nGloss\tA\t\tB\t\nhand\tlima\t0\tima\t0\nwater\twai\t0\tsu\t1\nfire\tapi\t0\tafi\t0\n"
)


def test_the_preview_shows_live_counts_and_its_choices_are_kept(user, file):
    user.open(file(SHEET))
    preview = user.dialog(Preview)
    assert preview.counts.text() == "2 languages · 3 concepts · 6 words · 4 sets"
    assert [cell.text for cell in preview.skipped.rows] == ["Title"]
    zero = preview.boxes["zero"]
    zero.setCurrentIndex(zero.findText("0 means not coded"))
    zero.activated.emit(zero.currentIndex())
    preview.sheet.role_chosen.emit("rows", 5, "skip")
    user.wait(lambda: preview.counts.text() == "2 languages · 2 concepts · 4 words · 1 set")
    preview.accept_button.click()
    user.settle()
    assert user.session.project.data.origins[0].choices == {
        "zero": "uncoded",
        "rows": {"5": "skip"},
    }


def test_pasted_cells_that_are_ambiguous_ask_a_question(user):
    QApplication.clipboard().setText("\tP\tQ\nR\taba\toko\nS\tulu\timi\n")
    user.press("Ctrl+V")
    preview = user.dialog(Preview)
    assert not preview.accept_button.isEnabled()
    preview.question.answers[1].click()
    user.wait(preview.accept_button.isEnabled)
    preview.accept_button.click()
    user.settle()
    assert [row.name for row in user.session.wordlist.languages.values()] == ["R", "S"]


def test_importing_shows_the_differences_and_is_one_step(coder, file):
    coder.window.opener.import_into(
        coder.session, [file("ID\tDOCULECT\tCONCEPT\tFORM\n1\tDanish\tblood\tblod\n")]
    )
    dialog = coder.dialog(Differences)
    coder.wait(dialog.accept_button.isEnabled)
    assert (
        dialog.totals.text() == "Language added: 1 · Word added: 1"
        and len(coder.session.wordlist.words) == 1200
    )
    dialog.accept_button.click()
    assert len(coder.session.wordlist.words) == 1201
    coder.session.undo()
    assert (len(coder.session.wordlist.words), len(coder.session.wordlist.languages)) == (1200, 12)


def test_bad_input_is_a_message_and_the_project_stays_open(coder, file):
    coder.open(file("((a,<b>b);", "tree.nwk"))
    assert "tree.nwk, line 1" in coder.answer("OK") and len(coder.session.wordlist.words) == 1200


def test_saving_moves_the_draft_and_a_second_window_gets_a_copy(coder, start, tmp_path):
    coder.press("L")
    path = tmp_path / "Mön & co.stammbaum"
    assert coder.window.save_as(path) and coder.window.windowTitle().startswith("Mön & co")
    second = start()
    assert second.window.start_screen.unsaved.count() == 0
    second.click_row(second.window.start_screen.recent, 0)
    assert "open in another window" in second.answer("Open a Copy")
    second.settle()
    second.press("Ctrl+Z")
    assert not second.word(0).loan and stammbaum.read(path).wordlist.words[1].loan


@pytest.mark.parametrize(
    ("answer", "closed", "kept"),
    [("Cancel", False, 0), ("Keep for Later", True, 1), ("Discard", True, 0)],
)
def test_closing_unnamed_work_asks(coder, answer, closed, kept):
    coder.press("L")
    QTimer.singleShot(0, lambda: coder.answer(answer))
    assert coder.window.close_project() == closed
    assert len(drafts.abandoned()) == kept


def test_an_edit_that_cannot_be_written_is_not_shown(coder):
    coder.session.project._store._connection.execute("PRAGMA query_only = ON")
    coder.press("L")
    assert "read-only" in coder.answer("OK") and not coder.word(0).loan


@pytest.mark.parametrize("chosen", saving.WORDS, ids=lambda chosen: chosen.name)
def test_every_export_opens_again(coder, tmp_path, monkeypatch, chosen):
    path = tmp_path / f"out{chosen.extension}"
    monkeypatch.setattr(saving, "ask_where", lambda *_: (path, chosen))
    coder.press("Ctrl+Shift+E")
    coder.settle()
    assert stammbaum.info(path)["languages"] == 12


@pytest.mark.parametrize(
    "stored",
    [
        "{",
        "[" * 50_000,
        '{"recent": [1, "\\u0000", "/gone/a.stammbaum"], "theme": 3, "folder": {}}',
    ],
    ids=range(3),
)
def test_no_stored_setting_stops_the_next_start(home, start, stored):
    (home / "preferences.json").write_text(stored)
    (home / "drafts").mkdir()
    (home / "drafts/broken.stammbaum").write_text("rubbish")
    user = start()
    user.click_row(user.window.start_screen.unsaved, 0)
    assert "damaged" in user.answer("OK")
    user.open_example()
    assert len(user.session.wordlist.words) == 1200
