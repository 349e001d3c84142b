"""Every method and export in the window, on one project. `run.py` starts this."""

import itertools
import resource
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from stammbaum.methods import METHODS
from stammbaum_app.jobs.warm_up import WarmUp
from stammbaum_app.views.application import prepare
from stammbaum_app.views.reporting import ReportDialog
from stammbaum_app.views.window import Window

path, patience = Path(sys.argv[1]), float(sys.argv[2])
application = QApplication([])
prepare(application)
window = Window()
window.show()
said, beats = [], []
window.complain = lambda error: said.append(f"refused: {error}")
pulse = QTimer(interval=5)
pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
pulse.start()


def step(name, action):
    said.clear()
    beats[:] = [started := time.perf_counter()]
    action()
    application.processEvents()
    while not window.jobs.idle or (window.session and not window.session.jobs.idle):
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if beats[-1] - started > patience and window.session and not said:
            said.append("cancelled")
            window.session.jobs.cancel_visible()
    application.processEvents()
    # The real event loop does this by itself.
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    beats.append(time.perf_counter())
    freeze = 1000 * max(b - a for a, b in itertools.pairwise(beats))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    held = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20
    print(
        f"  {name:<34}{beats[-1] - started:6.2f} s, freeze {freeze:4.0f} ms, {memory:5.0f} MB, then {held:5.0f}",
        *(s[:60] for s in said),
        flush=True,
    )


def pan(canvas):
    frames = []
    for count in range(60):
        started = time.perf_counter()
        canvas._pan(5, 25 * (-1) ** (count // 30 + 1))
        canvas.viewport().repaint()
        frames.append(1000 * (time.perf_counter() - started))
    print(
        f"  {'  a frame while panning':<34}median {sorted(frames)[30]:.0f} ms, worst {max(frames):.0f} ms"
    )


def figure():
    page = window.workspace.results.page
    if page and page.result.is_drawable:
        step("  as PDF", partial(page.export_to, path.with_name("figure.pdf")))
        pan(page.canvas)


step("ready", WarmUp(window.jobs).start)
step("opened", lambda: window.open([path]))
figure()
for name in sys.argv[3:] or METHODS:
    if METHODS[name].accepts(window.session.project.data):
        step(
            name,
            partial(
                window.workspace.analyses.run,
                METHODS[name],
                {"sweeps": 20} if name == "bayes" else {},
            ),
        )
        if name in ("nj", "neighbornet", "map") and not said:
            figure()
step("report", lambda: ReportDialog(window, window.session).write(path.with_name("report.pdf")))
if window.session.wordlist:
    step("stability", partial(window.workspace.show_tab, 9))
window.workspace.analyses.stop()
window.session.close()
