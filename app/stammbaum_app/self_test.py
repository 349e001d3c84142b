"""Every method and export, on the example. It shows that an installed program is complete."""

from __future__ import annotations

import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import stammbaum
from stammbaum.api.example import trial_runs
from stammbaum.api.painting import PICTURES
from stammbaum.io.write import PROGRAMS
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import ProjectUnavailable
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.project.project import Project
from stammbaum.studies import SIMULATIONS
from stammbaum_app.render.export import platform_arguments
from stammbaum_app.render.fonts import word_font
from stammbaum_app.views.application import prepare
from stammbaum_app.views.manual import PAGES, Manual
from stammbaum_app.views.window import Window

_Check = tuple[str, Callable[[], object]]


def _round_trip(
    source: Dataset | Result, path: Path, key: str, count: int, **options: object
) -> bool:
    stammbaum.convert(source, path, **options)  # type: ignore[arg-type]
    return bool(stammbaum.info(path)[key] == count)


def _drawn(data: Dataset, path: Path, number: int) -> bool:
    stammbaum.draw(data, path, result=number)
    return path.stat().st_size > 1000


def _edits_and_locks(data: Dataset, path: Path) -> bool:
    stammbaum.convert(data, path)
    with stammbaum.edit(path) as editor:
        editor.mark("loan", "English|hand")
        try:
            Project(path).close()
        except ProjectUnavailable:
            stammbaum.convert(path, copy := path.with_name("copy.stammbaum"))
        else:
            return False
    stammbaum.convert(copy, path, replace=True)
    return bool(stammbaum.info(path)["borrowed"] == stammbaum.info(data)["borrowed"] + 1)


def _in_the_window(path: Path, results: int) -> bool:
    window, loop, tick = Window(), QEventLoop(), QTimer(interval=100)

    def quit_when_idle() -> None:
        if window.jobs.idle and (not window.session or window.session.jobs.idle):
            loop.quit()

    tick.timeout.connect(quit_when_idle)
    tick.start()
    window.show()
    window.open([path])
    loop.exec()
    assert window.workspace and window.session
    for place in range(results):
        window.workspace.results.setCurrentIndex(place)
        loop.exec()
    shown, manual = window.workspace.results.count(), Manual(window)
    for page in PAGES:
        manual.show_page(page)
        assert len(manual.text.toPlainText()) > 500
    window.workspace.analyses.stop()
    window.session.close()
    window.jobs.shut_down()
    return shown == results


def _checks(folder: Path) -> Iterator[_Check]:
    data, results = stammbaum.example(), list[Result]()
    for name, work in trial_runs(data, Run(), everything=True):
        yield f"method {name}", partial(lambda work: results.append(work()), work)
    for extension in (".tsv", ".csv", ".xlsx", ".zip", ".cldf", ".stammbaum"):
        yield (
            f"words as {extension}",
            partial(
                _round_trip, data, folder / f"wörter{extension}", "words", len(data.wordlist.words)
            ),
        )
    for program in PROGRAMS:
        yield (
            f"NEXUS for {program}",
            partial(_round_trip, data, folder / f"{program}.nex", "languages", 12, program=program),
        )
    by_method = {result.method: result for result in results}
    for method, extension in (
        ("cognate", ".phy"),
        ("cognate", ".xlsx"),
        ("nj", ".nwk"),
        ("bayes", ".nex"),
        ("neighbornet", ".nex"),
    ):
        yield (
            f"{method} as {extension}",
            partial(_round_trip, by_method[method], folder / (method + extension), "languages", 12),
        )
    yield "LaTeX", partial(stammbaum.convert, by_method["cognate"], folder / "table.tex")
    yield "BEAST", partial(stammbaum.beast, data, folder / "beast.xml", clock="strict")
    yield "samples", partial(stammbaum.write_samples, by_method["bayes"], folder / "run")
    whole = replace(data, results=tuple(replace(r, id=n) for n, r in enumerate(results, 1)))
    drawable = [result for result in whole.results if result.is_drawable]
    for place, result in enumerate(drawable):
        extension = PICTURES[place % len(PICTURES)]
        yield (
            f"{result.method} as {extension}",
            partial(_drawn, whole, folder / f"figure{extension}", result.id),
        )
    for extension in (".html", ".pdf"):
        yield (
            f"report as {extension}",
            partial(stammbaum.report, whole, folder / f"report{extension}"),
        )
    for name in SIMULATIONS:
        yield f"simulate {name}", partial(stammbaum.simulate, name, folder / name)
    yield "a study", partial(stammbaum.study, "nj-upgma", out=folder / "study", trees=50)
    yield "edits and locks", partial(_edits_and_locks, whole, folder / "ŋ 1#%.stammbaum")
    yield (
        "the IPA font",
        lambda: not getattr(sys, "frozen", False) or "Charis" in word_font().family(),
    )
    yield (
        "the window and the manual",
        partial(_in_the_window, folder / "copy.stammbaum", len(results)),
    )


def run(for_qt: list[str]) -> int:
    QApplication.setDesktopSettingsAware(False)
    prepare(QApplication([*platform_arguments(), *for_qt]))
    failed: list[object] = []
    sys.excepthook = lambda *error: failed.append(traceback.print_exception(*error))
    with tempfile.TemporaryDirectory(prefix="Stammbaum é ") as folder:
        for name, check in _checks(Path(folder)):
            before = len(failed)
            try:
                failed += [name] * (check() is False)
            except Exception:
                sys.excepthook(*sys.exc_info())
            print("FAILED" if len(failed) > before else "ok    ", name, flush=True)
    print(f"{len(failed)} checks failed." if failed else "Everything works.")
    return int(bool(failed))
