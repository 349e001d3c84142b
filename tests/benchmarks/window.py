"""Time the real window on one file. `run.py` starts this and passes the time at which it did."""

import itertools
import resource
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stammbaum_app.jobs.warm_up import WarmUp
from stammbaum_app.views.application import prepare
from stammbaum_app.views.window import Window

path, launched = Path(sys.argv[1]), float(sys.argv[2])
application = QApplication([])
prepare(application)
window = Window()
window.show()
QTest.qWaitForWindowExposed(window)
window.activateWindow()
print(f"{path.name}\n  {'window shown':<60}{time.time() - launched:.2f} s")
beats = []
pulse = QTimer(interval=5)
pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
pulse.start()


def busy():
    return not window.jobs.idle or (window.session and not window.session.jobs.idle)


def step(name, action):
    beats[:] = [started := time.perf_counter()]
    action()
    application.processEvents()
    while busy():
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    application.processEvents()
    beats.append(time.perf_counter())
    freeze = max(b - a for a, b in itertools.pairwise(beats))
    print(f"  {name:<60}{beats[-1] - started:.2f} s, longest freeze {1000 * freeze:.0f} ms")


def keystrokes(name, keys, modifier=Qt.KeyboardModifier.NoModifier):
    times = []
    for key in keys:
        started = time.perf_counter()
        QTest.keyClick(window.workspace.concept_view.table, key, modifier)
        application.processEvents()
        times.append(1000 * (time.perf_counter() - started))
        QTest.qWait(60)
    print(f"  {name:<60}median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


step("opened", lambda: window.open([path]))
step("kernels loaded, in the background", WarmUp(window.jobs).start)
small = len(window.session.wordlist.languages) < 1000
step(
    "network drawn" if small else "tree drawn",
    window.menus.quick["network" if small else "tree"].trigger,
)
keystrokes("a coding keystroke, saved and painted, beside the figure", "21n3ld" * 6)
keystrokes("undo", "z" * 20, Qt.KeyboardModifier.ControlModifier)
keystrokes("the next concept", [Qt.Key.Key_Down] * 20, Qt.KeyboardModifier.ControlModifier)
step(
    "figure refreshed",
    lambda: window.workspace.analyses.refresh(window.workspace.results.page.number),
)
step("a split's evidence listed", lambda: window.workspace.results.page.select_split(40))
step("grid shown", lambda: window.workspace.show_tab(1))
step("a grid cell typed over", lambda: window.workspace.grid.model.fill({(0, 0): "new"}))
step("word table shown", lambda: window.workspace.show_tab(2))
step(
    "word table sorted",
    lambda: window.workspace.words.table.sortByColumn(2, Qt.SortOrder.AscendingOrder),
)
step("Select All", window.workspace.words.table.selectAll)
print(f"  {'peak memory':<60}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
window.workspace.analyses.stop()
window.session.close()
