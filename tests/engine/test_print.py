"""Figures for print. Text is measured as 0.55 of its size for each letter."""

import shlex
from dataclasses import replace

import numpy as np
import pytest

import stammbaum
from stammbaum.api.drawing import view_of
from stammbaum.api.dressing import drawing_of
from stammbaum.cli.main import main
from stammbaum.figures.marks import Dot, Text
from stammbaum.figures.page import Printed
from stammbaum.figures.style import POINTS_PER_MM
from stammbaum.io import newick
from stammbaum.io.tables.markup import latex_table
from stammbaum.methods import METHODS, recipes
from stammbaum.model.dataset import Dataset
from stammbaum.model.points import Points
from stammbaum.model.result import Result, View
from tests.engine.test_figures import network
from tests.support.trees import random_tree


def measure(text):
    return 0.55 * len(text)


def drawn(result, data=None, view=None, **style):
    data = data or Dataset()
    return drawing_of(data, result, (view or view_of(data, result)).styled(**style), strict=True)


def texts(drawing):
    sheet = Printed(drawing).sheet(measure)
    return sheet, [mark for mark in sheet.marks if isinstance(mark, Text)]


def corners(text):
    along, at = np.exp(1j * np.radians(text.angle)), complex(text.x, text.y)
    width = measure(text.text) * text.size
    return at + along * (
        np.array([0, width, width, 0]) + 0.36j * text.size * np.array([-1, -1, 1, 1])
    )


def overlap(a, b):
    """By the separating-axis test."""
    axes = (np.conj(box[n + 1] - box[n]) for box in (a, b) for n in (0, 1))
    return all(
        (a * axis).real.max() > (b * axis).real.min()
        and (b * axis).real.max() > (a * axis).real.min()
        for axis in axes
    )


def assert_clean(drawing):
    sheet, written = texts(drawing)
    boxes = np.array(list(map(corners, written)))
    assert boxes.real.min() > -0.5 and boxes.real.max() < sheet.size[0] + 0.5
    assert boxes.imag.min() > -0.5 and boxes.imag.max() < sheet.size[1] + 0.5
    middle, reach = boxes.mean(axis=1), abs(boxes[:, 0] - boxes[:, 2]) / 2
    for a, b in np.argwhere(np.triu(abs(middle[:, None] - middle) < reach[:, None] + reach, 1)):
        assert not overlap(boxes[a], boxes[b]), (written[a], written[b])
    assert {text.text for text in written} >= set(drawing.captions) - {""}
    return sheet


def supported(size):
    tree = random_tree(size, size)
    return replace(tree, support=np.random.default_rng(1).uniform(2, 100, len(tree.parent)))


FIGURES = {
    "rectangular": supported,
    "circular": supported,
    "unrooted": supported,
    "equal-angle": lambda size: network(size, 2),
    "outline": lambda size: network(size, 3),
    "auto": lambda size: Points(
        tuple(f"Language {n}" for n in range(size)),
        np.random.default_rng(size).normal((20, 10), 6, (size, 2)),
        ("x", "y"),
        on_map=size != 30,
    ),
}


@pytest.mark.parametrize("size", [5, 30, 160])
@pytest.mark.parametrize("shape", FIGURES)
def test_every_language_is_named_and_no_text_touches_another_or_the_edge(shape, size):
    sheet = assert_clean(drawn(Result(FIGURES[shape](size), ""), shape=shape))
    assert sheet.size[0] == pytest.approx(170 * POINTS_PER_MM) and not sheet.note


@pytest.fixture(scope="module")
def example():
    data = stammbaum.example()
    results = (
        stammbaum.tree(data, bootstrap=20),
        stammbaum.tree(data, "upgma"),
        stammbaum.network(data),
    )
    return replace(data, results=tuple(replace(r, id=n) for n, r in enumerate(results, 1)))


@pytest.mark.parametrize("column", ["single", "double"])
@pytest.mark.parametrize(
    "style",
    [
        {"shade": ["all", "West=English,German,Dutch"]},
        {"shade": ["all"], "shape": "circular"},
        {"shade": ["all"], "shape": "unrooted"},
        {"collapse": ["Romance"], "lengths": False},
        {"matrix": ["dog", "tree"], "dots": "dog"},
        {"beside": 2},
        {"label_by": "length", "colour_by": "support", "bar_by": "support"},
        {"names": "numbers", "shape": "unrooted"},
        {"character": "dog"},
    ],
    ids=str,
)
def test_styles_stay_clean_in_a_column(example, style, column):
    assert_clean(drawn(example.results[0], example, column=column, **style))


def test_a_size_is_kept_or_else_the_figure_says_why_not():
    result = Result(supported(40), "")
    sheet = assert_clean(drawn(result, width=100, height=120))
    assert np.divide(sheet.size, POINTS_PER_MM) == pytest.approx((100, 120)) and not sheet.note
    assert "larger than asked" in assert_clean(drawn(result, height=40)).note


def test_a_name_placed_by_hand_keeps_its_place_beside_its_tip_in_another_network():
    for seed in (1, 2):
        sheet, _ = texts(
            drawn(Result(network(12, seed), ""), view=View(placed=(["L3", 2.0, -1.0],)))
        )
        handle = next(handle for handle in sheet.handles if handle.name == "L3")
        moved = np.subtract((handle.text.x, handle.text.y), handle.tip) / (1.17 * handle.text.size)
        assert moved == pytest.approx((2, -1))


def tree_of(text):
    return Result(newick.parse(text, 0, {})[0], "")


def test_a_collapsed_group_takes_one_row_and_never_swallows_a_stranger():
    drawing = drawn(tree_of("(((a:1,b:2):1,x:1):1,(c:1,d:1):1);"), collapse=["G=a,b,c"])
    assert drawing.captions == ("G (2)", "", "x", "c", "d") and drawing.rows == 4
    assert drawing.side(drawing.split_of(frozenset("ab"))) == ("a", "b")


def test_a_fork_is_turned_round_and_a_tree_flipped():
    result = tree_of("((a,b),(c,(d,e)));")
    assert drawn(result, swap=["c,e"]).languages == tuple("abdec")
    assert drawn(result, flip=True).languages == tuple("edcba")


def test_annotations_become_labels_colours_and_bars():
    result = tree_of(
        "((a[&place=north]:1,b[&place=south]:1)[&height_range={0.5,1.5},place=north]:1,c:2);"
    )
    drawing = drawn(result, label_by="Place", colour_by="place", bar_by="height_range")
    assert drawing.captions == ("a  north", "b  south", "c") and drawing.remarks == {0: "north"}
    assert [drawing.pens[t].text if t >= 0 else "" for t in drawing.tones[:4]] == [
        "north",
        "north",
        "south",
        "",
    ]
    assert drawing.bars.tolist() == [[1.5, 0.5, 0.5, 0.5]]
    with pytest.raises(stammbaum.StammbaumError, match="no annotation ‘rate’, only height_range"):
        drawn(result, label_by="rate")


def test_a_tanglegram_marks_what_is_contradicted_and_not_what_is_unresolved():
    ours, theirs = (
        tree_of("((((a,b),c),(d,e)),((f,g),h),z);"),
        tree_of("(((A,C),B),(D,E),(F,G,H),Y);"),
    )
    drawing = drawn(ours, Dataset(results=(theirs,)), beside=1)
    for side, wrong in ((drawing, "ab"), (drawing.beside, "ac")):
        assert {frozenset(side.side(s)) for s in side.line_split[side.tones == 0]} == {
            frozenset(wrong)
        }
        assert sorted(side.languages) == list("abcdefgh")


def test_subgroups_differ_in_shape_too(example):
    dots = [
        m
        for m in Printed(drawn(example.results[2], example)).sheet(measure).marks
        if isinstance(m, Dot)
    ]
    assert len({dot.symbol for dot in dots}) == len({dot.colour for dot in dots}) == 3


def test_a_group_that_has_gone_does_not_take_the_figure_with_it(example):
    drawing = drawing_of(example, example.results[0], View().styled(shade=["Celtic", "Romance"]))
    assert [group.name for group in drawing.groups] == ["Romance"] and "Celtic" in drawing.note


def test_a_map_puts_towns_on_land_and_ships_at_sea_across_the_date_line():
    places = {"Suva": (178.0, -17.8), "Savaiʻi": (-172.45, -13.6), "ship": (-177, -16)}
    drawing = drawn(Result(Points(tuple(places), np.array(list(places.values())), (), True), ""))

    def on_land(tip):
        rings = ((ring - tip) @ (1, 1j) for ring in drawing.areas[0].rings)
        return any(abs(np.angle(np.roll(z, 1) / z).sum()) > 1 for z in rings)

    assert list(map(on_land, drawing.tips)) == [True, True, False]
    assert np.hypot(*(drawing.tips[0] - drawing.tips[1])) == pytest.approx(1124, rel=0.02)


def test_the_command_of_a_result_repeats_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    settings = {
        "constrain": ["French,English", "Czech,Polish"],
        "min_coverage": 12.5,
        "unscreened": True,
    }
    result = stammbaum.tree(
        stammbaum.example(), "parsimony", out="-it's $a.stammbaum", seed=5, **settings
    )
    command = stammbaum.info("-it's $a.stammbaum")["results"][0]["command"]
    assert main([*shlex.split(command)[1:], "-o", "again.stammbaum"]) == 0
    again = stammbaum.read("again.stammbaum").results[-1]
    assert (again.settings, again.seed) == (result.settings, 5)
    assert newick.write(again.value) == newick.write(result.value)


def test_every_citation_has_its_reference():
    for method in METHODS.values():
        found = recipes.references(Result(None, "", method.name))
        assert [text.split(",")[0] for text in found] == [
            cite.split()[0].strip(",") for cite in method.cites
        ]


def test_latex_takes_every_sign_as_text():
    assert latex_table([["<i>x</i> & y_1%", r"\a{b}~^#$"], ["[ə]--", 0.12345]]).splitlines()[
        1:3
    ] == [
        r"\textless{}i\textgreater{}x\textless{}/i\textgreater{} \& y\_1\% & \textbackslash{}a\{b\}\textasciitilde{}\textasciicircum{}\#\$ \\",
        r"{[}ə]-{}- & 0.123 \\",
    ]
