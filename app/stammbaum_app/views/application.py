"""Starting and ending the Qt application."""

from __future__ import annotations

import gc
import os
import platform
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from stammbaum.api import painting
from stammbaum.model.folders import logged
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
    application = (_MacApplication if platform.system() == "Darwin" else QApplication)(sys.argv[:1])
    prepare(application)
    application.styleHints().colorSchemeChanged.connect(
        lambda: theme.apply(preferences.text("theme"))
    )
    # Nothing is ever unsaved, so Ctrl+C may simply end the program.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    sys.excepthook = lambda kind, error, trace: _report(window, error)
    if isinstance(application, _MacApplication):
        application.file_opened.connect(window.open)
    window.show()
    warm_up = WarmUp(window.jobs)
    if paths:
        window.open(paths)
    QTimer.singleShot(100, warm_up.start)
    status = application.exec()
    warm_up.stop()
    window.jobs.shut_down()
    return status


def _report(window: Window, error: BaseException) -> None:
    where = logged(error)
    # An error in painting would otherwise open a message with every repaint.
    if not isinstance(QApplication.activeModalWidget(), QMessageBox):
        message(window, "Something went wrong inside Stammbaum. Your work is saved.", where).open()


class _MacApplication(QApplication):
    """On macOS a file that is double-clicked comes as an event, and not as an argument."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit([Path(event.file())])
        return super().event(event)
