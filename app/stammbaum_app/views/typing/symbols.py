"""The IPA palette: symbols by their description, the project's own first."""

from __future__ import annotations

import unicodedata
from collections import Counter
from itertools import islice

from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QWidget

from stammbaum.phonetics.features import chart, code_points, description, features
from stammbaum.phonetics.segments import canonical, tokens
from stammbaum.phonetics.xsampa import CODES
from stammbaum_app.state.session import Session
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views.picker import Picker

# Enough to rank a project's sounds, and few enough to count between two frames.
_SAMPLE = 4000
_TYPED_AS = {sign: code for code, sign in reversed(CODES.items())}


class _Symbols(TableModel):
    word_columns, word_pixels = (0,), 18

    def text(self, row: int, column: int) -> str:
        sound = self.rows[row]
        signs = sound if sound in _TYPED_AS else unicodedata.normalize("NFD", sound)
        code = "".join(_TYPED_AS.get(sign, sign) for sign in signs)
        carrier = "◌" * bool(unicodedata.combining(sound[0]))
        return (carrier + sound, code * code.isascii(), description(sound))[column]


class SymbolPalette(Picker):
    def __init__(self, parent: QWidget, session: Session) -> None:
        words = session.wordlist.words
        sample = islice(words.values(), 0, None, 1 + len(words) // _SAMPLE)
        own = Counter(token for word in sample for token in tokens(word) if not token.isascii())
        common = (sound.rpartition("/")[2] for sound, _ in own.most_common() if canonical(sound))
        self._sounds = list(dict.fromkeys([*filter(description, common), *chart()]))
        model = _Symbols(["Symbol", "X-SAMPA", "Description"])
        super().__init__(parent, "Describe a sound, as in ‘velar nasal’", model, (70, 90))
        if isinstance(parent, QLineEdit) and (text := parent.selectedText() or parent.text()):
            self.note.setText(f"{text[:20]}: {', '.join(code_points(text[:20]))}")
            self.note.show()

    def matching(self, words: list[str]) -> list[str]:
        def fits(sound: str, exactly: bool) -> bool:
            names = (*features(sound), sound)
            return all(any(n == w if exactly else n.startswith(w) for n in names) for w in words)

        found = [sound for sound in self._sounds if fits(sound, exactly=False)]
        return sorted(found, key=lambda sound: not fits(sound, exactly=True))


def insert_symbol(window: QWidget, session: Session) -> None:
    """Into the text that is being typed, or into the current cell, or else onto the clipboard."""
    table = QApplication.focusWidget()
    if isinstance(table, QAbstractItemView) and table.currentIndex().isValid():
        model, index = table.model(), table.currentIndex()
        if isinstance(model, TableModel) and model.word_columns:
            column = index.column()
            column = column if column in model.word_columns else next(iter(model.word_columns))
            if model.can_edit(index.row(), column):
                table.setCurrentIndex(index.siblingAtColumn(column))
                table.edit(table.currentIndex())
    editor = QApplication.focusWidget()
    if isinstance(editor, QLineEdit):
        if editor is not table:
            editor.end(False)
        # As the editor's child, the palette does not end the editing.
        palette = SymbolPalette(editor, session)
        palette.chosen.connect(lambda sound: editor.insert(sound))
    else:
        palette = SymbolPalette(window, session)
        palette.chosen.connect(QApplication.clipboard().setText)
        palette.chosen.connect(lambda sound: session.said.emit(f"{sound} is on the clipboard."))
    palette.pop_up()
