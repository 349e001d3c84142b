"""Where the figures are: beside the tables, below them or in their own window. It is remembered."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from stammbaum_app.state import preferences

_Area = Qt.DockWidgetArea
SIDES = {
    "Right": _Area.RightDockWidgetArea,
    "Left": _Area.LeftDockWidgetArea,
    "Below": _Area.BottomDockWidgetArea,
}


class FigureDock(QDockWidget):
    def __init__(self, host: QMainWindow, content: QWidget) -> None:
        super().__init__("Figures", host)
        self._host = host
        self.setWidget(content)
        self.setTitleBarWidget(QWidget())
        self.topLevelChanged.connect(self._show_title)
        host.addDockWidget(SIDES.get(preferences.text("figure side"), SIDES["Right"]), self)
        self.hide()

    def _show_title(self, floating: bool) -> None:
        self.setTitleBarWidget(None if floating else QWidget())  # type: ignore[arg-type]

    def _is_below(self) -> bool:
        return self._host.dockWidgetArea(self) == SIDES["Below"]

    def appear(self) -> None:
        if self.isHidden():
            self.show()
            self._take_share()
            if geometry := preferences.text("figure window"):
                self.setFloating(True)
                self.restoreGeometry(QByteArray.fromBase64(geometry.encode()))

    def _take_share(self) -> None:
        stored, below = preferences.text("figure share"), self._is_below()
        share = min(max(int(stored), 20), 80) if stored.isdecimal() and len(stored) < 3 else 47
        size = (self._host.height() if below else self._host.width()) * share // 100
        direction = Qt.Orientation.Vertical if below else Qt.Orientation.Horizontal
        self._host.resizeDocks([self], [size], direction)

    def move_to(self, side: str) -> None:
        preferences.store("figure side", side)
        preferences.store("figure window", "")
        self.setFloating(False)
        self._host.addDockWidget(SIDES[side], self)
        self._take_share()

    def remember(self) -> None:
        tables = self._host.centralWidget()
        if not self.isVisible() or not (tables and tables.isVisible()):
            return
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        preferences.store("figure window", geometry if self.isFloating() else "")
        if not self.isFloating():
            host = self._host
            share = (
                self.height() / host.height() if self._is_below() else self.width() / host.width()
            )
            preferences.store("figure share", str(round(100 * share)))
