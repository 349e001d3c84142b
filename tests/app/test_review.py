import stammbaum
from stammbaum.methods import METHODS
from stammbaum.project import edits
from stammbaum_app.views.importing.preview import Preview
from tests.support.wordlists import partition


def statuses(user):
    return [word.status for word in user.session.wordlist.words.values()]


def test_from_an_uncoded_survey_to_a_network(user, shared):
    user.open(shared / "as-saved/hruso.tsv")
    user.dialog(Preview).accept()
    user.settle()
    user.focus()
    user.press("Ctrl+G")
    user.settle()
    assert set(statuses(user)) == {"uncoded"} and user.view.model.suggestion(
        user.word(0)
    ).startswith("→ new")
    user.press("N", "Return")
    user.press(*["Shift+Return"] * 10)
    wordlist = user.session.wordlist
    reviewed = {row.id for row in wordlist.concepts.values() if row.reviewed}
    mine = {n: word for n, word in wordlist.words.items() if word.concept in reviewed}
    assert len(reviewed) == 10 and all(word.sets and not word.machine for word in mine.values())

    user.press("Ctrl+G")
    user.settle()
    assert f"{len(mine)} judgements" in user.page.summary.text()
    assert reviewed.isdisjoint(item.concept for item in user.page.queue.rows)
    user.page.figures["network"].trigger()
    user.settle()
    assert "your coding completed by the method ‘auto’" in user.page.summary.text()
    assert (
        user.page.result.facts["meanings"] == 307
        and mine.items() <= user.session.wordlist.words.items()
    )


def second_opinion(coder):
    coder.press("Ctrl+G")
    coder.settle()
    coder.click_row(coder.page.table, 0)
    return coder.page


def test_the_queue_accepts_rejects_and_defers_with_one_key(coder):
    before = partition(coder.session.wordlist)
    page = second_opinion(coder)
    first, second, third = page.queue.rows[:3]
    assert (
        partition(coder.session.wordlist) == before
        and first.margin <= second.margin <= page.queue.rows[-1].margin
    )
    assert (
        len(page.detail.model.rows) == len(first.words + first.others)
        and page.detail.evidence.text()
    )
    coder.press("D")
    assert (
        page.queue.rows[-1].signature == first.signature and page.item.signature == second.signature
    )
    coder.press("R")
    assert page.item.signature == third.signature and partition(coder.session.wordlist) == before
    coder.press("A")
    assert partition(coder.session.wordlist) != before
    coder.workspace.analyses.run(METHODS["auto"], {})
    coder.settle()
    assert {second.signature, third.signature}.isdisjoint(
        item.signature for item in page.queue.rows
    )


def test_a_rejected_word_stays_out_of_that_set_in_later_runs(coder):
    session = coder.session
    (word,) = [word for word in session.wordlist.words.values() if word.form == "bloed"]
    session.edit(edits.uncode, [word])
    page = second_opinion(coder)
    assert [(item.kind, item.target) for item in page.queue.rows] == [("add", word.sets[0])]
    coder.press("R", "Ctrl+G")
    coder.settle()
    assert [item.kind for item in page.queue.rows] == ["new"]


def test_accepting_all_is_one_step_and_its_words_stay_marked(coder, tmp_path):
    session = coder.session
    session.edit(
        edits.uncode, [word for word in session.wordlist.words.values() if word.concept > 50]
    )
    before = dict(session.wordlist.words)
    second_opinion(coder).accept_all.click()
    assert "uncoded" not in statuses(coder)
    stammbaum.convert(session.project.path, tmp_path / "a.tsv")
    assert all(
        word.machine == (word.concept > 50)
        for word in stammbaum.read(tmp_path / "a.tsv").wordlist.words.values()
    )
    coder.press("Ctrl+Z")
    assert session.wordlist.words == before


def test_the_slider_answers_at_once_and_figures_follow_it(coder):
    coder.press("Ctrl+Return")
    page = second_opinion(coder)
    page.figures["tree"].trigger()
    coder.settle()
    tree, said = coder.page.result, page.counts.text()
    page.slider.setValue(180)
    assert page.counts.text() != said and "reviewed concepts" in page.counts.text()
    coder.wait(lambda: page.threshold == 0.9)
    coder.settle()
    assert coder.page.result.value.depths().max() > tree.value.depths().max()
