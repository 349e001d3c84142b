"""The whole loop on IE-CoR. The first half runs in a program of its own, which is killed."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PySide6.QtWidgets import QApplication

from tests.support.trees import network_splits


def tips(page):
    return dict(zip(page.canvas.drawing.languages, page.canvas.drawing.tips @ (1, 1j), strict=True))


@pytest.mark.skipif("STAMMBAUM_WALK" not in os.environ, reason="run by the test below")
def test_until_the_kill(user, shared, monkeypatch):
    folder = Path(os.environ["STAMMBAUM_WALK"])
    monkeypatch.setenv("STAMMBAUM_HOME", str(folder / "home"))
    user.open(shared / "cldf/iecor")
    wordlist = user.session.wordlist
    assert (len(wordlist.languages), len(wordlist.concepts), len(wordlist.words)) == (
        160,
        170,
        25731,
    )
    assert "Stammbaum" in user.window.windowTitle()
    assert QApplication.focusWidget() is user.view.table and user.view.table.selected_rows() == [0]

    for keys in ("Ctrl+T", "Ctrl+K"):
        user.press(keys)
        user.settle()
    original, drawn = network_splits(user.page.result.value), tips(user.page)
    germanic = {row.name for row in wordlist.languages.values() if row.group == "Germanic"}
    user.click_split(germanic)
    supporting = user.page.evidence.models[0].rows
    assert supporting[0].languages == germanic and user.page.evidence.models[1].rows

    user.click_row(user.page.evidence.tables[0], 0)
    assert user.view.title.text() == supporting[0].meaning and user.page.marked == germanic
    user.press("Down", "N")
    user.settle()
    edited = network_splits(user.page.result.value)
    assert edited != pytest.approx(original) and user.session.project.data.is_current(
        user.page.result
    )
    moved = [abs(tip - drawn[name]) for name, tip in tips(user.page).items()]
    assert np.median(moved) < 0.02

    user.press("Ctrl+Z")
    user.settle()
    assert network_splits(user.page.result.value) == pytest.approx(original)
    user.page.export_to(folder / "network.pdf")
    user.settle()
    os.write(int(os.environ["STAMMBAUM_WALK_PIPE"]), b"done")
    user.qtbot.wait(60_000)


def test_the_work_is_there_after_a_kill(start, shared, tmp_path):
    listen, tell = os.pipe()
    environment = os.environ | {"STAMMBAUM_WALK": str(tmp_path), "STAMMBAUM_WALK_PIPE": str(tell)}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        f"{__file__}::test_until_the_kill",
    ]
    with subprocess.Popen(command, env=environment, pass_fds=[tell]) as first:
        os.close(tell)
        finished = os.read(listen, 4)
        first.kill()
    os.close(listen)
    assert finished == b"done"
    assert "Luxembourgish" in pypdf.PdfReader(tmp_path / "network.pdf").pages[0].extract_text()

    user = start()
    offered = user.window.start_screen.unsaved
    assert offered.count() == 1 and offered.item(0).text().startswith("iecor")
    user.click_row(offered, 0)
    project = user.session.project
    assert len(project.wordlist.words) == 25731 and project.redo_name.startswith("New set")
    assert [result.method for result in project.data.results] == ["nj", "neighbornet"]
    assert all(map(project.data.is_current, project.data.results)) and user.page.canvas.shown.labels
