"""Time the real window on one file. `run.py` starts this and passes the time at which it did."""

import itertools
import resource
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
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


def rest(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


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


def keystrokes(name, keys):
    times = []
    for key in keys.split():
        combination = QKeySequence(key)[0]
        started = time.perf_counter()
        QTest.keyClick(window.windowHandle(), combination.key(), combination.keyboardModifiers())
        application.processEvents()
        times.append(1000 * (time.perf_counter() - started))
        rest(80)
    print(f"  {name:<60}median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
    if "-v" in sys.argv:
        print("   ", *(f"{key}:{took:.0f}" for key, took in zip(keys.split(), times, strict=True)))
    rest(2000)
    while busy():
        rest(20)


step("opened", lambda: window.open([path]))
step("kernels loaded, in the background", WarmUp(window.jobs).start)
small = len(window.session.wordlist.languages) < 1000
step(
    "network drawn" if small else "tree drawn",
    window.menus.quick["network" if small else "tree"].trigger,
)
keystrokes("a coding keystroke, saved and painted, beside the figure", "2 1 N 3 L D " * 6)
keystrokes("undo", "Ctrl+Z " * 20)
keystrokes("the next concept", "Ctrl+Down " * 20)
keystrokes(
    "an alignment keystroke", "Right Right " + "Space Backspace Alt+Right Alt+Left " * 5 + "Esc"
)
step(
    "figure refreshed",
    lambda: window.workspace.analyses.refresh(window.workspace.results.page.number),
)
step("a split's evidence listed", lambda: window.workspace.results.page.select_split(40))
keystrokes("a view, shown for the first time", "Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+6 Ctrl+8 Ctrl+1")
keystrokes("a view, shown again", "Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+6 Ctrl+8 Ctrl+1 " * 3 + "Ctrl+2")
keystrokes("typing over a grid cell", "A B Return " * 8)
step("word table shown", lambda: window.workspace.show_tab(2))
step("word table filtered", lambda: window.workspace.words.search.setText("an"))
step("filter taken off", window.workspace.words.search.clear)
step(
    "word table sorted",
    lambda: window.workspace.words.table.sortByColumn(2, Qt.SortOrder.AscendingOrder),
)
step("Select All", window.workspace.words.table.selectAll)
step("correspondences found", lambda: window.workspace.show_tab(6))
print(f"  {'peak memory':<60}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
window.workspace.analyses.stop()
window.session.close()
