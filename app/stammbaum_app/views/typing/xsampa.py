"""Turning X-SAMPA into the IPA while it is typed."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from stammbaum.phonetics.xsampa import to_ipa
from stammbaum_app.views.widgets import TAKES_IPA

_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class XSampaTyping(QObject):
    """A code can grow (`r`, `r\\`), so the keys since the cursor last moved are converted anew."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_on = False
        self._keys = ""
        self._left: tuple[str, int] | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _: QWidget | None, now: QWidget | None) -> None:
        self._left = None
        if isinstance(now, QLineEdit) and now.property(TAKES_IPA):
            now.installEventFilter(self)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if not self.is_on or event.type() != QEvent.Type.KeyPress:
            return False
        assert isinstance(event, QKeyEvent) and isinstance(editor, QLineEdit)
        typed = event.text()
        # Windows reports AltGr, which some layouts need for \ and @, as Ctrl+Alt.
        command = (
            event.modifiers() & _COMMAND and not event.modifiers() & Qt.KeyboardModifier.AltModifier
        )
        if not typed or not typed.isprintable() or command:
            return False
        if editor.hasSelectedText() or self._left != (editor.text(), editor.cursorPosition()):
            self._keys = ""
        elif size := len(to_ipa(self._keys).encode("utf-16-le")) // 2:
            editor.setSelection(editor.cursorPosition() - size, size)
        self._keys += typed
        editor.insert(to_ipa(self._keys))
        self._left = editor.text(), editor.cursorPosition()
        return True
