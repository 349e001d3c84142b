import threading

import pytest

import stammbaum
from stammbaum.methods import METHODS
from stammbaum.project import edits
from stammbaum_app.render import theme
from stammbaum_app.views.settings_form import SettingsForm

SLAVIC = {"Russian", "Polish", "Czech"}


@pytest.fixture
def tree(coder):
    coder.press("Ctrl+T")
    coder.settle()
    return coder


def test_rerooting_is_drawn_exported_and_undone(tree, tmp_path):
    before = tree.page.canvas.drawing.languages
    tree.click_split(SLAVIC)
    tree.page.reroot.trigger()
    tree.settle()
    assert set(tree.page.canvas.drawing.languages[:3]) == SLAVIC
    tree.page.ladderise.trigger()
    tree.settle()
    assert set(tree.page.canvas.drawing.languages[-3:]) == SLAVIC
    tree.page.export_to(tmp_path / "a.nwk")
    tree.settle()
    assert (
        stammbaum.read(tmp_path / "a.nwk").results[0].value.languages
        == tree.page.canvas.drawing.languages
    )
    tree.press("Ctrl+Z", "Ctrl+Z")
    tree.settle()
    assert tree.page.canvas.drawing.languages == before


def test_the_unrooted_view_keeps_the_selection_and_search_marks_languages(tree):
    tree.click_split(SLAVIC)
    tree.page.unrooted.trigger()
    tree.settle()
    canvas = tree.page.canvas
    assert (
        canvas.drawing.directions is not None
        and set(canvas.drawing.side(canvas.selected)) == SLAVIC
    )
    tree.page.search.setText("ish")
    assert tree.page.marked == {"English", "Swedish", "Spanish", "Polish"}
    scale = canvas.frame().scale
    canvas.zoom(2)
    assert canvas.frame().scale == pytest.approx(2 * scale)


def test_a_result_that_cannot_be_refreshed_stays_and_says_why(tree):
    session = tree.session
    session.edit(edits.uncode, list(session.wordlist.words.values()))
    tree.settle()
    assert tree.page.notice.isVisible() and "No word is coded" in tree.workspace.analyses.error(
        tree.page.number
    )
    tree.press("Ctrl+Z")
    tree.settle()
    assert not tree.page.notice.isVisible()


def test_a_removed_result_comes_back_with_undo(tree):
    tree.workspace.results.tabCloseRequested.emit(0)
    assert tree.page is None and not tree.workspace.dock.isVisible()
    tree.press("Ctrl+Z")
    tree.settle()
    assert tree.page.canvas.isVisible() and len(tree.page.canvas.shown.labels) == 12


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_runs_from_its_form(coder, method):
    if method.name == "consensus":
        coder.workspace.analyses.run(METHODS["parsimony"], {"report": "all"})
        coder.settle()
    form = SettingsForm(coder.window, coder.workspace.analyses, method)
    assert form.editors.keys() == method.settings.model_fields.keys() - {"tree"}
    typed = {"threshold": 0.5, "loans": "missing", "rule": "strict"}
    typed = {name: value for name, value in typed.items() if name in form.editors}
    for name, value in typed.items():
        editor = form.editors[name]
        editor.setText("0,5") if name == "threshold" else editor.setCurrentText(value)
    form.accept()
    coder.settle()
    assert coder.page.result.method == method.name
    assert typed.items() <= coder.page.result.settings.items()


def test_long_work_runs_in_another_thread_and_stops_on_cancel(coder):
    threads, delivered = [], []

    def endless(run):
        threads.append(threading.current_thread())
        while True:
            run.progress("Counting", 0.5)

    coder.session.jobs.start("key", "Long work", endless, delivered.append)
    coder.wait(lambda: threads and coder.window.status.cancel.isVisible())
    coder.press("L")
    coder.window.status.cancel.click()
    coder.settle()
    assert coder.word(0).loan and not delivered and threads != [threading.main_thread()]


def test_an_imported_tree_leads_to_the_words(coder, file):
    coder.window.opener.import_into(
        coder.session, [file("((russian,polish,czech),(English,German),Unknown_One);")]
    )
    from stammbaum_app.views.importing.differences import Differences

    dialog = coder.dialog(Differences)
    coder.wait(dialog.accept_button.isEnabled)
    dialog.accept_button.click()
    coder.settle()
    coder.click_split({"russian", "polish", "czech"})
    assert coder.page.evidence.models[0].rows[0].languages >= SLAVIC


def test_a_matrix_has_evidence_too(user, shared):
    user.open(shared / "nexus/huon.stree6")
    user.click_split({"mesem", "nabak"})
    user.click_row(user.page.evidence.tables[0], 0)
    assert user.page.marked == {"mesem", "nabak"}


def test_the_figure_follows_the_theme(tree):
    for choice, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        theme.apply(choice)
        tree.wait(
            lambda colours=colours: (
                tree.page.canvas.grab().toImage().pixelColor(2, 2).name() == colours.base
            )
        )


def test_a_distance_leads_to_its_words_and_follows_an_edit(coder):
    coder.window.menus.quick["distances"].trigger()
    coder.settle()
    page = coder.page
    coder.click_row(page.table, 1)
    before = page.pair_summary.text()
    assert before.startswith(f"German and English: {1 - float(page.model.text(1, 0)):.1%} cognate")
    coder.click_row(page.words, 2)
    assert [word.form for word in coder.session.selected_words()] == ["we", "wir"]
    coder.press("U")
    coder.settle()
    assert page.pair.text(2, 3) == "different"
    assert page.pair_summary.text() != before
