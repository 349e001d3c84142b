from PySide6.QtCore import Qt

from stammbaum.studies import SIMULATIONS, STUDIES
from stammbaum_app.views.figures.preview import Paper
from stammbaum_app.views.settings_form import Form
from stammbaum_app.views.studying import FindingsView, ask_simulation, ask_study
from stammbaum_app.views.workspace import TABS


def fill(user, **typed):
    form = user.dialog(Form)
    for name, text in typed.items():
        form.editors[name].setText(text)
    form.accept()
    user.settle()
    user.settle()


def test_a_simulation_opens_with_its_true_history_and_can_be_studied(user, tmp_path):
    ask_simulation(user.window, SIMULATIONS["characters"])
    fill(user, languages="10", contacts="2", lexical="60", morphological="0")
    assert user.page.result.title == "True history" and len(user.page.canvas.drawing.contacts) == 2
    ask_study(user.window, STUDIES["my-data"])
    fill(user, methods="nj, parsimony", replicates="4")
    view = user.window.findChild(FindingsView)
    assert "recovers the history best" in view.findings.sentences[0] and view.findChild(Paper).sheet
    view.save(tmp_path)
    user.settle()
    assert "<svg" in (tmp_path / "Stammbaum study 1/report.html").read_text()


def test_simulated_words_show_their_history(user):
    ask_simulation(user.window, SIMULATIONS["words"])
    fill(user, history="A>C, B>C")
    user.page.select_split(1)
    assert len(user.session.wordlist.words) == 150 and len(user.page.canvas.drawing.arrows) == 2


def test_stability_is_a_sortable_column_that_leads_to_the_meaning(coder):
    coder.workspace.show_tab(TABS.index("Stability"))
    coder.settle()
    view = coder.workspace.stability
    assert view.model.text(0, 1) == "1" and len(view.model.rows) == 100
    view.table.sortByColumn(5, Qt.SortOrder.DescendingOrder)
    changes = [row["changes per language"] for row in view.model.rows]
    assert changes == sorted(changes, reverse=True) and changes[0] > 0.4
    view.table.activated.emit(view.model.index(0, 0))
    assert coder.view.title.text() == view.model.text(0, 0)
