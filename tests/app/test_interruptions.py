import re
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QUrl

import stammbaum
from stammbaum.methods import METHODS
from stammbaum_app.state.review import OpenSuggestions
from stammbaum_app.views import application
from stammbaum_app.views.manual import PAGES, Manual

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_edits_an_undo_and_closing_during_a_run_lose_nothing(coder, method, tmp_path):
    coder.window.save_as(path := tmp_path / "a.stammbaum")
    endless = {"sweeps": 10**6, "bootstrap": 100_000}
    settings = {
        name: value for name, value in endless.items() if name in method.settings.model_fields
    }
    if method.accepts(coder.session.project.data):
        coder.workspace.analyses.run(method, settings)
    coder.press("L", "D", "Ctrl+Z")
    jobs = coder.session.jobs
    assert coder.window.close() and jobs.idle
    word = stammbaum.read(path).wordlist.words[1]
    assert word.loan and not word.doubt


def test_an_unforeseen_error_is_told_and_logged_and_editing_goes_on(coder, home):
    application._report(coder.window, KeyError("odd"))
    assert (
        "Your work is saved" in coder.answer("OK")
        and "KeyError" in (home / "errors.log").read_text()
    )
    coder.press("L")
    assert coder.word(0).loan


def test_the_manual_has_every_page_and_its_links_and_pictures_lead_somewhere(user):
    assert {*PAGES, "contributing"} == {path.stem for path in DOCS.glob("*.md")}
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for target, heading in re.findall(
            r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")
        ):
            assert (page.parent / target).exists(), (page, target)
            headings = (
                re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8"))
                if heading
                else [""]
            )
            assert heading in [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
            ], (page, heading)
    manual = Manual(user.window)
    manual.show()
    manual.text.anchorClicked.emit(QUrl("formats.md#limits"))
    assert (
        manual.text.toPlainText().startswith("Formats")
        and manual.text.verticalScrollBar().value() > 500
    )
    manual.search.setText("tanglegram")
    assert manual.text.textCursor().selectedText().lower() == "tanglegram"


def test_a_cancelled_job_lets_go_of_its_arrays(coder):
    held = []

    def work(run):
        array = np.zeros(10)
        held.append(weakref.ref(array))
        run.cancel()
        run.progress("Working", 0.5)

    coder.session.jobs.start("work", "", work)
    coder.settle()
    assert held[0]() is None


def test_a_long_queue_is_filled_in_slices_and_whole(coder, monkeypatch):
    coder.workspace.analyses.run(METHODS["sca"], {})
    coder.settle()
    page = coder.workspace.results.page
    whole = list(page.queue.rows)
    monkeypatch.setattr(OpenSuggestions.catch_up, "__defaults__", (100,))
    page.show_result()
    assert whole and not page.queue.rows and not page.accept_all.isEnabled()
    coder.wait(lambda: page.queue.rows)
    assert page.queue.rows == whole
