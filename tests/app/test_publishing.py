import html
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import stammbaum
from stammbaum.methods import METHODS
from stammbaum.project import edits
from stammbaum_app.views.figures.comparison import Comparison
from stammbaum_app.views.figures.editor import FigureEditor
from stammbaum_app.views.reporting import ReportDialog

NASTY = "<i>x</i> & y_1%"
ROMANCE = {"French", "Italian", "Spanish", "Portuguese"}


def run(user, method, **settings):
    user.workspace.analyses.run(METHODS[method], settings)
    user.settle()
    return user.page


def drag(widget, start, end):
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=QPoint(*map(int, start)))
    QTest.mouseMove(widget, QPoint(*map(int, end)))
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=QPoint(*map(int, end)))


def edited(user):
    user.page.edit_figure.trigger()
    editor = user.page.findChild(FigureEditor)
    user.wait(lambda: editor.paper.sheet)
    return editor


def test_the_export_is_the_preview_and_a_dragged_name_outlives_an_edit(coder, tmp_path):
    page, editor = run(coder, "neighbornet"), edited(coder)
    editor.fields.editors["column"].setCurrentText("single")
    editor.fields.editors["font_size"].setText("6,5")
    coder.wait(
        lambda: editor.size_text.text().startswith("85 ×") and "6.5 pt" in editor.size_text.text()
    )
    handle, scale = editor.paper.sheet.handles[0], editor.paper.scale
    start = np.array([handle.text.x + 3, handle.text.y]) * scale
    drag(editor.paper, start, start + np.array([0, 20]))
    coder.settle()
    dpi = 72 * editor.paper.image.width() / editor.paper.sheet.size[0]
    page.restyle("", dpi=round(dpi))
    page.export_to(tmp_path / "a.png")
    coder.settle()
    small = (
        image.scaled(60, 60, mode=Qt.TransformationMode.SmoothTransformation)
        for image in (editor.paper.image, QImage(str(tmp_path / "a.png")))
    )
    shown, written = (
        np.array([image.pixelColor(x, y).lightness() for x in range(60) for y in range(60)])
        for image in small
    )
    assert np.corrcoef(shown, written)[0, 1] > 0.97
    editor.accept()
    coder.session.edit(edits.uncode, list(coder.session.wordlist.words.values())[:60])
    coder.settle()
    assert page.result.facts["meanings"] < 100 and list(page.canvas.drawing.placed) == [handle.name]


def test_a_mistake_in_the_editor_is_named_and_not_kept(coder):
    page, editor = run(coder, "nj"), edited(coder)
    editor.fields.editors["shade"].setPlainText("Celtic")
    coder.wait(lambda: "no language or subgroup ‘Celtic’" in editor.fault.text())
    assert not page.view.style


def test_a_network_is_thinned_turned_and_bent(coder):
    page = run(coder, "neighbornet")
    before = page.canvas.drawing
    page.slider.setValue(page.slider.maximum())
    coder.settle()
    assert len(page.canvas.drawing.weights) == 13
    coder.session.undo()
    page.rotate.trigger()
    coder.settle()
    assert page.canvas.drawing.tips @ (1, 1j) == pytest.approx(
        before.tips @ (1, 1j) * np.exp(1j * np.radians(15))
    )
    coder.click_split(ROMANCE)
    scene = page.canvas.shown
    line = scene.lines[scene.line_split == page.canvas.selected][0].reshape(2, 2)
    across = (line[1] - line[0])[::-1] * (-0.3, 0.3)
    drag(page.canvas.viewport(), line.mean(axis=0), line.mean(axis=0) + across)
    coder.settle()
    ((side, degrees),) = page.view.turned
    assert set(side) == ROMANCE and abs(degrees) == pytest.approx(31, abs=4)
    assert "not ancestors" in page.canvas.drawing.footnote and len(page.scores.rows) == 12


def test_a_branch_is_collapsed_shaded_and_seen_on_the_map(coder):
    places, tree = run(coder, "map"), run(coder, "upgma")
    coder.click_split(ROMANCE)
    assert places.marked == ROMANCE
    tree.collapse.trigger()
    tree.toggle_group("Shade", "shade", "Latin’s heirs")
    coder.settle()
    assert "Romance (4)" in tree.canvas.drawing.captions
    assert tree.canvas.drawing.groups == (("Latin’s heirs", ROMANCE),)
    tree.collapse.trigger()
    coder.settle()
    assert tree.canvas.drawing.rows == 12
    coder.workspace.results.setCurrentWidget(places)
    coder.settle()
    x, y = places.canvas.shown.tips[places.canvas.drawing.languages.index("Russian")]
    QTest.mouseClick(
        places.canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y))
    )
    assert tree.marked == {"Russian"}


def test_two_trees_stand_side_by_side(coder):
    run(coder, "upgma")
    page = run(coder, "nj")
    Comparison(page, coder.session, page.result, page._put_beside).side_by_side.click()
    coder.settle()
    assert page.canvas.drawing.titles == ("Neighbor joining", "UPGMA")


def test_a_median_networks_edge_leads_to_its_words(coder):
    page = run(coder, "median-joining")
    coder.click_split(ROMANCE)
    assert page.evidence.models[0].rows[0].languages == ROMANCE


@pytest.fixture
def nasty(themed):
    data = stammbaum.example()
    languages = dict(data.wordlist.languages)
    languages[1] = languages[1]._replace(name=NASTY)
    data = replace(data, title=NASTY, wordlist=replace(data.wordlist, languages=languages))
    return replace(
        data, results=(stammbaum.distances(data), stammbaum.plot(data), stammbaum.tree(data))
    )


def test_a_name_stays_text_in_every_picture(nasty, tmp_path):
    for name in ("a.svg", "a.pdf", "a.tif", "a.png"):
        stammbaum.draw(nasty, tmp_path / name, width=101.6, dpi=600, palette="grey")
    assert NASTY in [element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()]
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert NASTY in " ".join(page.extract_text().split()) and page.mediabox.width == 288
    fonts = (
        font["/DescendantFonts"][0].get_object()
        for font in (f.get_object() for f in page["/Resources"]["/Font"].values())
    )
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    for image in (QImage(str(tmp_path / name)) for name in ("a.tif", "a.png")):
        assert (image.width(), round(image.dotsPerMeterX() * 0.0254), image.allGray()) == (
            2400,
            600,
            True,
        )
    stammbaum.draw(nasty, tmp_path / "a.svg", outlines=True)
    assert "<text" not in (tmp_path / "a.svg").read_text()


def test_a_report_is_whole_in_one_file(nasty, tmp_path):
    stammbaum.report(nasty, tmp_path / "a.html")
    text = (tmp_path / "a.html").read_text()
    assert text.count("<svg") == 2 and "<i>" not in text and html.escape(NASTY) in text
    assert not re.search(r"(src|href)=", text)
    stammbaum.report(nasty, tmp_path / "a.pdf", results=[3])
    words = " ".join(
        " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages).split()
    )
    for expected in (NASTY, "Saitou, N.", "seed was 1", "--method nj", "1,200", "Lithuanian"):
        assert expected in words


def test_the_window_writes_a_report_of_the_ticked_results(coder, tmp_path):
    run(coder, "nj"), run(coder, "scaling")
    dialog = ReportDialog(coder.window, coder.session)
    dialog.choices.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.write(tmp_path / "a.html")
    coder.settle()
    assert re.findall("<h2>(.*?)</h2>", (tmp_path / "a.html").read_text()) == [
        "1. Scaling plot",
        "References",
    ]


def test_an_alignment_is_copied_for_word_and_for_latex(coder, tmp_path):
    coder.press("Ctrl+C")
    copied = QApplication.clipboard().mimeData()
    rows = [line.split("\t") for line in copied.text().splitlines()]
    assert len(rows) == copied.html().count("<tr>") == 12 and len(set(map(len, rows))) == 1
    coder.press("Ctrl+Shift+C")
    stammbaum.sets(stammbaum.example(), "English|I", out=tmp_path / "a.tex")
    assert QApplication.clipboard().text() == (tmp_path / "a.tex").read_text()


def test_an_arc_leads_to_its_words_and_loans_and_every_picture_warns(coder, tmp_path):
    page = run(coder, "mml", languages="English,German,French,Spanish", unobserved=False)
    edge = next(
        n
        for n, arc in enumerate(page.result.facts["arcs"])
        if {arc["parent"], arc["child"]} == {"English", "German"}
    )
    page.select_split(edge)
    coder.settle()
    assert ("hand", "h a n d", "h a n d", "100%") in [found[:4] for found in page.words.rows]
    coder.click_row(page.word_table, 0)
    assert len(coder.session.selected_words()) == 2
    assert page.parts.rows[0][1] == f"{page.result.facts['score']:,.1f}"
    page.restyle("", legend=False)
    page.export_to(tmp_path / "a.svg")
    coder.settle()
    assert "relatedness, not descent" in (tmp_path / "a.svg").read_text()
    page._review()
    coder.settle()
    assert coder.page.result.method == "mml-loans"
