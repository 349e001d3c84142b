import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from stammbaum.methods import METHODS
from stammbaum.project import edits
from stammbaum_app.views.figures.comparison import Comparison
from stammbaum_app.views.settings_form import SettingsForm


def run(user, name, **settings):
    user.workspace.analyses.run(METHODS[name], settings)
    user.settle()


@pytest.fixture
def romance(coder):
    return [row.name for row in coder.session.wordlist.languages.values() if row.group == "Romance"]


def test_changes_lead_to_words_and_a_character_is_painted(coder, romance, tmp_path):
    run(coder, "parsimony", outgroup="Balto-Slavic")
    page = coder.page
    page.details.setCurrentIndex(1)
    coder.click_split(romance)
    change = page.panels.changes.rows[0][-1]
    coder.click_row(page.panels.change_table, 0)
    drawing = page.canvas.drawing
    assert drawing.remarks[drawing.split_of(frozenset(romance))] == change["to"]
    page.panels.change_table.activated.emit(page.panels.changes.index(0, 0))
    assert coder.view.title.text() == change["character"] and set(coder.session.selection) == set(
        change["words"]
    )
    page.export_to(tmp_path / "a.svg")
    coder.settle()
    assert change["to"] in (tmp_path / "a.svg").read_text("utf-8")


def test_a_tree_is_rearranged_by_hand_scored_and_compared(coder, romance):
    run(coder, "parsimony")
    best, length = coder.page, coder.page.result.facts["length"]
    coder.click_split(["English"])
    coder.press("X")
    coder.click_split(["French"])
    coder.press("V")
    coder.settle()
    page = coder.page
    assert page is not best and page.canvas.drawing.split_of(frozenset(["English", "French"])) >= 0
    assert page.panels.fit.history.length > length and "Length" in page.panels.summary.text()
    dialog = Comparison(page, coder.session, page.result, print)
    coder.settle()
    assert dialog.model.rows[0][0] == "contradicted" and "Robinson–Foulds" in dialog.figures.text()
    dialog.close()
    coder.session.undo()
    coder.settle()
    assert coder.page is best


def test_a_contact_edge_is_clicked_and_its_loans_are_reviewed(coder):
    words = {
        (coder.session.wordlist.languages[w.language].name, w.concept): w
        for w in coder.session.wordlist.words.values()
    }
    concept = next(c.id for c in coder.session.wordlist.concepts.values() if c.name == "dog")
    coder.session.edit(edits.assign, [words["Polish", concept]], words["German", concept].sets[0])
    run(coder, "compatibility", outgroup="Romance")
    coder.page.add_contacts.trigger()
    coder.dialog(SettingsForm).accept()
    coder.settle()
    page, canvas = coder.page, coder.page.canvas
    x, y = canvas.shown.frame.place(canvas.drawing.contacts[0]).reshape(2, 2).mean(axis=0)
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))
    assert page.contacts.isVisible() and page.contacts.crossing.rows
    page.find_loans.trigger()
    coder.dialog(SettingsForm).accept()
    coder.settle()
    item = coder.page.queue.rows[0]
    coder.focus()
    coder.page.table.setFocus()
    coder.press("A")
    assert item.kind == "loan" and coder.session.wordlist.words[item.words[0].id].loan


@pytest.mark.parametrize(
    "name", [name for name, method in METHODS.items() if method.command == "tree"]
)
def test_every_form_fits_a_small_screen_and_gives_the_defaults(coder, name, monkeypatch):
    asked = []
    monkeypatch.setattr(
        coder.workspace.analyses,
        "run",
        lambda method, settings, seed: asked.append(method.checked(settings)),
    )
    form = SettingsForm(coder.window, coder.workspace.analyses, METHODS[name])
    assert form.sizeHint().height() < 700
    form.accept()
    assert asked == [METHODS[name].settings()]
