"""The status bar: messages, progress with Cancel, and where the work is saved."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QStatusBar

from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.views.widgets import button, label, panel, row


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self._watched: list[Jobs] = []
        self._stage, self.saved = label(), label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", self._cancel, "small")
        self.busy = panel(
            row(None, self._stage, self._bar, self.cancel, margins=(16, 0, 0, 0), spacing=8)
        )
        self.typing = label("X-SAMPA", "strong")
        self.addPermanentWidget(self.busy)
        self.addPermanentWidget(self.typing)
        self.typing.hide()
        self.addPermanentWidget(panel(row(self.saved, margins=(10, 0))))
        self.setFixedHeight(self.cancel.sizeHint().height() + 10)
        self.busy.hide()

    def watch(self, *jobs: Jobs) -> None:
        for new in jobs:
            if new not in self._watched:
                new.changed.connect(self._show_progress)
        self._watched = list(jobs)
        self._show_progress()

    def say(self, text: str) -> None:
        self.showMessage(text, 8000)

    def _show_progress(self) -> None:
        running = [job for jobs in self._watched for job in jobs.visible]
        self.busy.setVisible(bool(running))
        if running:
            job = running[-1]
            self._stage.setText(
                job.title if job.stage == job.title else f"{job.title}: {job.stage.lower()}"
            )
            self._bar.setRange(0, 0 if job.share is None else 1000)
            self._bar.setValue(round(1000 * (job.share or 0)))

    def _cancel(self) -> None:
        for jobs in self._watched:
            jobs.cancel_visible()
        self.say("Cancelled.")
