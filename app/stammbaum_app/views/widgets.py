"""Small building blocks. Text given to them is always shown as plain text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QStyledItemDelegate,
    QTableView,
    QToolButton,
    QWidget,
)

from stammbaum_app.render import theme
from stammbaum_app.render.fonts import word_font
from stammbaum_app.state import keymap
from stammbaum_app.state.table_model import Index, TableModel

Part = QWidget | QLayout | int | None
#: A property of the editors in which X-SAMPA may be typed.
TAKES_IPA = "takesIpa"
Keys = str | QKeySequence.StandardKey


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class Line(QLabel):
    """One line that ends in an ellipsis if it must, so a long name never widens the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    widget = QPushButton(no_mnemonic(text), autoDefault=False)
    widget.setProperty("role", role)
    if icon:
        widget.setIcon(theme.icon(icon))
        widget.setIconSize(QSize(20, 20))
    widget.clicked.connect(lambda: clicked())
    return widget


def action(
    owner: QWidget,
    text: str,
    triggered: Callable[[], object],
    keys: Keys | Sequence[str] = "",
    icon: str = "",
    place: str = "",
) -> QAction:
    """With a `place`, it is a command: it is in the palette, and its keys can be changed."""
    made = QAction(text, owner)
    if isinstance(keys, QKeySequence.StandardKey):
        made.setShortcuts(keys)
    elif keys:
        made.setShortcuts(
            [QKeySequence(key) for key in ([keys] if isinstance(keys, str) else keys)]
        )
    if icon:
        made.setIcon(theme.icon(icon))
        made.setIconVisibleInMenu(False)
    made.triggered.connect(lambda: triggered())
    if place:
        keymap.register(made, place)
    return made


def table_action(
    table: QWidget,
    text: str,
    triggered: Callable[[], object],
    *keys: str,
    icon: str = "",
    place: str = "",
) -> QAction:
    """Its keys work while that widget has the focus, so never while typing."""
    made = action(table, text, triggered, keys, icon, place or table.accessibleName())
    made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    made.setShortcutVisibleInContextMenu(True)
    table.addAction(made)
    return made


def key_button(for_action: QAction) -> QPushButton:
    """It names its key."""
    made = button("", for_action.trigger, "small")

    def name() -> None:
        key = keymap.shown(for_action)
        made.setText(for_action.text() + f" ({key})" * bool(key))

    for_action.changed.connect(name)
    name()
    return made


class Hints(QLabel):
    """A line that names keys as they are now."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "muted")
        self._parts: Sequence[str | tuple[QAction, str]] = ()
        self._watched: set[QAction] = set()

    def show_hints(self, *parts: str | tuple[QAction, str]) -> None:
        self._parts = parts
        for new in {part[0] for part in parts if isinstance(part, tuple)} - self._watched:
            self._watched.add(new)
            new.changed.connect(self._write)
        self._write()

    def _write(self) -> None:
        texts = (
            part if isinstance(part, str) else (key := keymap.shown(part[0])) and f"{key} {part[1]}"
            for part in self._parts
        )
        self.setText(" · ".join(text.replace(" ", "\u00a0") for text in texts if text))


def taking_ipa(editor: QLineEdit) -> QLineEdit:
    editor.setProperty(TAKES_IPA, True)
    return editor


class WordEditors(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor, model = super().createEditor(parent, option, index), index.model()
        if isinstance(model, TableModel) and index.column() in model.word_columns:
            editor.setProperty(TAKES_IPA, True)
            editor.setFont(word_font())
        return editor


def tool(for_action: QAction, *, with_text: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setIconSize(QSize(18, 18))
    widget.setDefaultAction(for_action)
    widget.setAccessibleName(for_action.text())
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def search_box(hint: str, edited: Callable[[str], object]) -> QLineEdit:
    box = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    box.setAccessibleName(hint)
    box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    box.textChanged.connect(edited)
    return box


def load_styles() -> None:
    """Qt is slow to make its first search box and to load a font. Do it while no one waits."""
    search_box("", print).deleteLater()
    QFontMetrics(word_font()).horizontalAdvance("ŋə")


def _box(
    direction: QBoxLayout.Direction, parts: Sequence[Part], margins: Sequence[int], spacing: int
) -> QBoxLayout:
    """None is a stretch, and a number gives the part before it that share of the spare room."""
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*(list(margins) * 4)[:4])
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.setStretch(layout.count() - 1, part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margins: Sequence[int] = (0,), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, spacing)


def column(*parts: Part, margins: Sequence[int] = (0,), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, spacing)


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def message(parent: QWidget, text: str, detail: str = "") -> QMessageBox:
    """The caller may add buttons, and then opens it."""
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Stammbaum")
    box.setText(f"{text}\n\n{detail}" if detail else text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


class Table(QTableView):
    """Whole rows, of one height, with a selection that is read as ranges."""

    def __init__(
        self, model: TableModel, name: str, widths: Sequence[int] = (), row_height: int = 28
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(model)
        self.setItemDelegate(WordEditors(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(
            QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed
        )
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # With the table's own selection, the header asks every row whether it is selected.
        header.setSelectionModel(QItemSelectionModel(model, header))
        for place, width in enumerate(widths):
            header.resizeSection(place, width)
        header.setStretchLastSection(True)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        ranges = (range(spans.at(n).top(), spans.at(n).bottom() + 1) for n in range(spans.count()))
        return sorted({row for found in ranges for row in found})

    def select_rows(self, rows: Sequence[int]) -> None:
        """`rows` ascend. The first becomes current."""
        model, chosen, start = self.model(), QItemSelection(), 0
        for place, number in enumerate(rows):
            if place + 1 == len(rows) or rows[place + 1] != number + 1:
                chosen.select(
                    model.index(rows[start], 0), model.index(number, model.columnCount() - 1)
                )
                start = place + 1
        flag = QItemSelectionModel.SelectionFlag
        if rows:
            current = model.index(rows[0], max(self.currentIndex().column(), 0))
            self.selectionModel().setCurrentIndex(current, flag.NoUpdate)
        self.selectionModel().select(chosen, flag.ClearAndSelect)
