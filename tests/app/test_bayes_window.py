from PySide6.QtTest import QTest

from stammbaum.methods import METHODS
from stammbaum_app.views.figures.comparison import Comparison
from stammbaum_app.views.settings_form import SettingsForm
from tests.app.test_trees import run


def monitor_of(user):
    user.wait(lambda: user.workspace.monitors.open)
    (monitor,) = user.workspace.monitors.open.values()
    user.wait(lambda: monitor.traces.live.log.shape[1] > 30)
    return monitor


def test_a_family_is_dated_with_a_pause_and_exported(coder, tmp_path):
    form = SettingsForm(coder.window, coder.workspace.analyses, METHODS["bayes"])
    form.editors["calibrate"].setPlainText("Romance=1700-2000")
    form.editors["sweeps"].setText("1000000")
    form.accept()
    monitor = monitor_of(coder)
    done = monitor.traces.live.log[0, -1, 0]
    monitor.cancel.click()
    coder.settle()
    assert coder.page is None and not coder.workspace.monitors.open
    coder.workspace.monitors.resume()
    monitor = monitor_of(coder)
    assert monitor.traces.live.log[0, -1, 0] >= done
    monitor.stop.click()
    coder.settle()
    page = coder.page
    assert page.canvas.drawing.present > 1700 and len(page.canvas.drawing.bars) == 11
    page.asked.setText("romance")
    QTest.keyClick(page.asked, "\r")
    page.overlay.trigger()
    coder.settle()
    assert "100.0%" in page.answer.text() and "years" in page.answer.text()
    assert len(page.canvas.drawing.overlay) > 200
    for name in ("a.pdf", "a.log", "a.xml"):
        page.export_to(tmp_path / name)
        coder.settle()
    assert {"a.pdf", "a.1.log", "a.2.trees", "a.xml"} <= {path.name for path in tmp_path.iterdir()}


def test_a_mistyped_calibration_is_still_in_the_form(coder):
    form = SettingsForm(coder.window, coder.workspace.analyses, METHODS["bayes"])
    form.editors["calibrate"].setPlainText("Romance=1700-2000\nKlingon=300")
    form.accept()
    assert "Klingon" in coder.answer("OK")
    again = SettingsForm(coder.window, coder.workspace.analyses, METHODS["bayes"])
    assert again.editors["calibrate"].toPlainText() == "Romance=1700-2000\nKlingon=300"


def test_a_likelihood_tree_paints_probabilities_and_weighs_meanings(coder):
    run(coder, "nj")
    run(coder, "ml", constrain=["English,French"])
    coder.page.panels.paint("dog")
    coder.settle()
    assert any(text.endswith("%") for text in coder.page.canvas.drawing.remarks.values())
    dialog = Comparison(coder.page, coder.session, coder.page.result, print)
    dialog.weigh.click()
    coder.settle()
    assert "behind" in dialog.figures.text() and len(dialog.meanings.rows) == 100
