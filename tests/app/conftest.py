import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from stammbaum_app.views.application import prepare
from stammbaum_app.views.window import Window


class User:
    """Works the window with keys and clicks."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = Window()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1366, 768)
        self.window.show()
        self.focus()

    def focus(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    workspace = property(lambda self: self.window.workspace)
    session = property(lambda self: self.window.session)
    view = property(lambda self: self.workspace.concept_view)
    page = property(lambda self: self.workspace.results.page)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        def quiet():
            updating = (
                self.workspace
                and self.page
                and self.workspace.analyses.is_updating(self.page.number)
            )
            return (
                self.window.jobs.idle
                and (not self.session or self.session.jobs.idle)
                and not updating
            )

        for _ in range(2):
            self.qtbot.wait(5)
            self.wait(quiet)

    def open(self, *paths):
        self.window.open(list(paths))
        self.settle()

    def open_example(self):
        self.window.opener.example()
        self.settle()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget(), combination.key(), combination.keyboardModifiers()
            )
            QApplication.processEvents()

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)

    def click_row(self, table, row):
        point = table.visualRect(table.model().index(row, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def click_split(self, languages):
        canvas = self.page.canvas
        split, scene = canvas.drawing.split_of(frozenset(languages)), canvas.shown
        middles = scene.lines[scene.line_split == split].reshape(-1, 2, 2).mean(axis=1).round()
        x, y = next(
            p
            for p in middles
            if scene.split_at(*p, 6) == split and scene.language_at(*p, 4) is None
        )
        QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(int(x), int(y)))
        self.settle()

    def dialog(self, kind=QMessageBox):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def answer(self, text):
        box = self.dialog()
        said = box.text()
        next(button for button in box.buttons() if button.text().replace("&", "") == text).click()
        self.focus()
        return said

    def word(self, row):
        return self.view.model.word(row)

    def leave(self):
        """As a kill leaves things: nothing is saved, asked or tidied."""
        while box := QApplication.activeModalWidget():
            box.done(0)
        if self.session:
            self.workspace.analyses.stop()
            self.session.close()
        self.window.jobs.shut_down()
        self.window.hide()
        self.window.deleteLater()


@pytest.fixture(scope="session")
def themed(qapp):
    prepare(qapp)


@pytest.fixture
def start(qtbot, home, themed):
    users = []
    yield lambda: users.append(User(qtbot)) or users[-1]
    for user in users:
        user.leave()


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def coder(user):
    user.open_example()
    return user
