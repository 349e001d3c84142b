"""A monitor for each Bayesian run that goes on, and the way back to one that was cut short."""

from __future__ import annotations

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from stammbaum.methods import METHODS
from stammbaum_app.jobs.jobs import Job
from stammbaum_app.state.analyses import Analyses
from stammbaum_app.state.session import Session


class Monitors(QObject):
    def __init__(self, parent: QWidget, session: Session, analyses: Analyses) -> None:
        super().__init__(parent)
        self._parent, self._session, self._analyses = parent, session, analyses
        self.open: dict[Job, QDialog] = {}
        session.jobs.changed.connect(self._match_jobs)

    def _match_jobs(self) -> None:
        running = [job for job in self._session.jobs.visible if job.context.live]
        for job in self.open.keys() - running:
            self.open.pop(job).deleteLater()
        for job in set(running) - self.open.keys():
            from stammbaum_app.views.figures.traces import Monitor

            self.open[job] = Monitor(self._parent, job.title, job.context)
            self.open[job].show()

    def resume(self) -> None:
        """Or show the run that is going on."""
        from stammbaum.methods.checkpoints import unfinished

        for monitor in self.open.values():
            monitor.show()
        if self.open:
            return
        if found := unfinished(self._session.project.data):
            self._analyses.run(METHODS["bayes"], *found)
        else:
            self._session.said.emit("No run on the data as they are now was cut short.")
