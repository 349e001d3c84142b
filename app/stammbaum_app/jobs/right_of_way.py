"""Background work pauses while the window answers a key or a click."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QWindow

from stammbaum.model.run import NO_ONE_WAITS

_Type = QEvent.Type
_INPUT = {_Type.ShortcutOverride, _Type.KeyPress, _Type.MouseButtonPress, _Type.Wheel}


class RightOfWay(QObject):
    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        # The first timer fires when the event is handled, and the second after the repaint.
        self._handled = QTimer(self, singleShot=True, interval=0)
        self._painted = QTimer(self, singleShot=True, interval=10)
        self._handled.timeout.connect(self._painted.start)
        self._painted.timeout.connect(NO_ONE_WAITS.set)
        self.destroyed.connect(lambda: NO_ONE_WAITS.set())
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            NO_ONE_WAITS.clear()
            self._painted.stop()
            self._handled.start()
        return False
