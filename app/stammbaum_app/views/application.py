"""Starting and ending the Qt application."""

from __future__ import annotations

import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from stammbaum.api import painting
from stammbaum.model.folders import data_folder
from stammbaum_app.jobs.warm_up import WarmUp
from stammbaum_app.render import theme
from stammbaum_app.render.export import render
from stammbaum_app.state import preferences
from stammbaum_app.views.widgets import message
from stammbaum_app.views.window import Window


def prepare(application: QApplication) -> None:
    application.setApplicationName("Stammbaum")
    application.setStyle("Fusion")
    application.setWindowIcon(theme.logo())
    theme.apply(preferences.text("theme"))
    painting.paint = render
    # Each of the hundreds of calls into Python in a repaint waits this long for a busy worker.
    sys.setswitchinterval(0.0002)
    # Rows hold no cycles, and searching them for some would stall the window while a file is read.
    gc.set_threshold(20_000, 20, 1000)


def run(paths: list[Path]) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        print(
            "stammbaum: There is no screen for the window. See --help for commands.",
            file=sys.stderr,
        )
        return 1
    application = QApplication(sys.argv[:1])
    prepare(application)
    application.styleHints().colorSchemeChanged.connect(
        lambda: theme.apply(preferences.text("theme"))
    )
    # Nothing is ever unsaved, so Ctrl+C may simply end the program.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    sys.excepthook = lambda *error: _report(window, *error)
    window.show()
    warm_up = WarmUp(window.jobs)
    if paths:
        window.open(paths)
    QTimer.singleShot(100, warm_up.start)
    status = application.exec()
    warm_up.stop()
    window.jobs.shut_down()
    return status


def _report(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    log = data_folder() / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as stream:
            traceback.print_exception(kind, error, trace, file=stream)
    # An error in painting would otherwise open a message with every repaint.
    if not QApplication.activeModalWidget():
        text = "Something went wrong inside Stammbaum. Your work is saved."
        message(
            window, text, f"The details are in {log}. Please send that file to the developers."
        ).open()
