"""The main window, which shows the start screen or one project."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QStackedWidget

from stammbaum.io.source import Source
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.project import drafts
from stammbaum.project.project import Project
from stammbaum.project.store import EXTENSION
from stammbaum_app.jobs.jobs import Jobs
from stammbaum_app.jobs.right_of_way import RightOfWay
from stammbaum_app.state import preferences
from stammbaum_app.state.session import Session
from stammbaum_app.views import saving
from stammbaum_app.views.manual import PAGES, Manual
from stammbaum_app.views.menus import Menus
from stammbaum_app.views.opening import Opener, let_go
from stammbaum_app.views.start_screen import StartScreen
from stammbaum_app.views.status import Status
from stammbaum_app.views.widgets import load_styles, message
from stammbaum_app.views.workspace import Workspace

_USUAL_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.jobs = Jobs(self)
        self.opener = Opener(self, self.jobs)
        self.start_screen = StartScreen(
            self.ask_open, self.opener.new, self.opener.example, self.show_manual
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_screen)
        self.setCentralWidget(self._pages)
        self.status = Status()
        self.setStatusBar(self.status)
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray.fromBase64(preferences.text("window").encode()))
        self.jobs.failed.connect(self.complain)
        self.opener.opened.connect(self._show_project)
        self.start_screen.chosen.connect(lambda path: self.open([path]))
        self._show_start()
        self.winId()
        QTimer.singleShot(50, self, load_styles)
        RightOfWay(self.windowHandle())

    @property
    def session(self) -> Session | None:
        return self.workspace.session if self.workspace else None

    def show_manual(self, page: str = PAGES[0]) -> None:
        Manual(self, page).show()

    def complain(self, error: StammbaumError) -> None:
        box = message(self, str(error))
        box.setIcon(QMessageBox.Icon.Warning)
        box.open()

    def open(self, inputs: Sequence[Path | Source]) -> None:
        if not (self.session and list(inputs) == [self.session.project.path]):
            self.opener.open(inputs)

    def _ask_files(self, title: str) -> list[Path]:
        names, _ = QFileDialog.getOpenFileNames(self, title, preferences.text("folder"))
        if names:
            preferences.store("folder", str(Path(names[0]).parent))
        return [Path(name) for name in names]

    def ask_open(self) -> None:
        if paths := self._ask_files("Open"):
            self.open(paths)

    def ask_open_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "Open a Folder", preferences.text("folder")
        ):
            self.open([Path(name)])

    def ask_open_with_preview(self) -> None:
        if paths := self._ask_files("Open with Preview"):
            self.opener.open(paths, preview=True)

    def ask_import(self) -> None:
        if self.session and (paths := self._ask_files("Import into This Project")):
            self.opener.import_into(self.session, paths)

    def ask_colleague(self) -> None:
        if self.session and (paths := self._ask_files("Load a Colleague’s Coding")):
            self.opener.load_colleague(self.session, paths)

    def paste(self) -> None:
        self._take(QApplication.clipboard().mimeData())

    def _take(self, given: QMimeData) -> None:
        """Dropped or pasted data go into the open project, unless they are a project themselves."""
        paths = [Path(url.toLocalFile()) for url in given.urls() if url.isLocalFile()]
        inputs: Sequence[Path | Source] = paths or [
            Source("Pasted cells", given.text().encode("utf-8-sig"))
        ]
        if not paths and not given.text().strip():
            self.status.say("There are no cells to paste. Copy some in a spreadsheet first.")
        elif self.session and not any(path.suffix.lower() == EXTENSION for path in paths):
            self.opener.import_into(self.session, inputs)
        else:
            self.open(inputs)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())

    def _show_project(self, project: Project, made_from: Dataset | None) -> None:
        if not self.close_project():
            let_go(project) if made_from else project.close()
            return
        session = Session(project, made_from.files if made_from else ())
        self.workspace = Workspace(session)
        session.setParent(self.workspace)
        session.failed.connect(self.complain)
        session.said.connect(self.status.say)
        self._pages.addWidget(self.workspace)
        self._pages.setCurrentWidget(self.workspace)
        self.status.watch(self.jobs, session.jobs)
        self.menus.attach(self.workspace)
        self._show_where_saved()
        self.workspace.focus_view()
        for origin in made_from.origins[:1] if made_from else ():
            self.status.say(" ".join(origin.notes))
        # The collector would otherwise walk all the rows now and then, mid-keystroke.
        gc.freeze()

    def _show_start(self) -> None:
        self.status.watch(self.jobs)
        self.status.saved.clear()
        self.menus.attach(None)
        self.start_screen.refresh()
        self.start_screen.setFocus()
        self.setWindowTitle("Stammbaum")

    def _show_where_saved(self) -> None:
        assert self.session
        project = self.session.project
        if drafts.is_draft(project.path):
            name, where = project.title, "Every edit is kept. Save to give it a file name."
        else:
            name, where = project.path.stem, f"Every edit is saved in {project.path.name}"
            preferences.remember(project.path)
        self.status.saved.setText(where)
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – Stammbaum")

    def save(self) -> bool:
        if self.session and not drafts.is_draft(self.session.project.path):
            self.status.say("Every edit is saved as you make it.")
            return True
        return self.ask_save_as()

    def ask_save_as(self) -> bool:
        chosen = self.session and saving.ask_where(
            self, "Save As", self.session.project.title, saving.PROJECT
        )
        return self.save_as(chosen[0]) if isinstance(chosen, tuple) else False

    def save_as(self, path: Path) -> bool:
        assert self.session
        old = self.session.project.path
        try:
            if path.suffix.lower() != EXTENSION:
                raise StammbaumError(
                    f"A project’s name ends in {EXTENSION}. For other formats, use Export."
                )
            self.session.project.save_as(path)
        except StammbaumError as error:
            self.complain(error)
            return False
        if drafts.is_draft(old) and old != self.session.project.path:
            drafts.discard(old)
        self._show_where_saved()
        return True

    def export_data(self, *, characters: bool = False) -> None:
        if session := self.session:
            data = session.project.snapshot()
            data = Dataset(data.title, characters=data.characters) if characters else data
            formats = (
                saving.WORDS
                if data.wordlist
                else (saving.WORDS[0]._replace(name="Excel"), *saving.CHARACTERS)
            )
            if chosen := saving.ask_where(self, "Export Data", data.title, formats):
                saving.export(session, data, *chosen)

    def close_project(self) -> bool:
        """False if the user chose to stay."""
        if not self.workspace or not self.session:
            return True
        # Moving the focus commits a cell that is still being typed in.
        self.workspace.tabs.tabBar().setFocus()
        project = self.session.project
        discard = drafts.is_untouched(project)
        if drafts.is_draft(project.path) and not discard:
            answer = self._ask_about_draft(project.title)
            if answer == "Cancel" or (answer == "Save…" and not self.ask_save_as()):
                return False
            discard = answer == "Discard"
        self.workspace.remember_layout()
        self.workspace.analyses.stop()
        self.session.close()
        if discard:
            drafts.discard(project.path)
        self._pages.removeWidget(self.workspace)
        self.workspace.deleteLater()
        self.workspace = None
        gc.unfreeze()
        self._show_start()
        return True

    def _ask_about_draft(self, title: str) -> str:
        box = message(
            self,
            f"‘{title}’ has no file name yet.",
            "If you keep it for later, it waits on the start screen.",
        )
        roles, answer = QMessageBox.ButtonRole, ["Cancel"]
        for text, role in (
            ("Save…", roles.AcceptRole),
            ("Keep for Later", roles.ActionRole),
            ("Discard", roles.DestructiveRole),
            ("Cancel", roles.RejectRole),
        ):
            box.addButton(text, role)
        box.buttonClicked.connect(lambda clicked: answer.append(clicked.text()))
        box.exec()
        return answer[-1]

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.close_project())
        if event.isAccepted():
            preferences.store("window", bytes(self.saveGeometry().toBase64().data()).decode())
            self.hide()
            self.jobs.shut_down()
