"""The first screen: Open, New, the example, unsaved work and recent projects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem

from stammbaum.model.errors import counted
from stammbaum.project import drafts
from stammbaum_app.render import theme
from stammbaum_app.state import preferences
from stammbaum_app.views.widgets import button, column, label, panel, row

_PATH = Qt.ItemDataRole.UserRole


class StartScreen(QFrame):
    chosen = Signal(object)

    def __init__(
        self,
        open_file: Callable[[], None],
        new: Callable[[], None],
        example: Callable[[], None],
        tutorial: Callable[[], None],
    ) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(theme.logo().pixmap(64, 64))
        tagline = label("From wordlist to family tree, and back to the words", "muted")
        self.open_button = button("  Open a wordlist or project…", open_file, "large", "open")
        choices = column(
            self.open_button,
            button("  New project", new, "large", "new"),
            button("  Try the example", example, "large", "example"),
            button("  Read the ten-minute tutorial", tutorial, "large", "recipe"),
            label(
                "You can also drop files here, or paste cells from a spreadsheet. Excel, CSV, "
                "TSV, CLDF, NEXUS and Newick open as they were saved.",
                "muted",
                wrap=True,
            ),
            None,
            spacing=10,
        )
        self.unsaved, self.recent = self._list("Unsaved work"), self._list("Recent projects")
        self._unsaved_title = label("Unsaved work, kept for you", "strong")
        self._no_recent = label("Projects that you save will be listed here.", "muted")
        titles = (self._unsaved_title, label("Recent projects", "strong"), self._no_recent)
        for title in titles:
            title.setIndent(10)
        lists = column(titles[0], self.unsaved, *titles[1:], self.recent, None)
        heading = row(
            logo, column(label("Stammbaum", "title"), tagline, spacing=0), None, spacing=18
        )
        card = panel(column(heading, row(choices, 4, lists, 5, spacing=36), spacing=34))
        card.setFixedWidth(740)
        self.setLayout(column(None, row(None, card, None), None, None))
        self.setFocusProxy(self.open_button)

    def _list(self, name: str) -> QListWidget:
        found = QListWidget()
        found.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        found.setProperty("role", "cards")
        found.setAccessibleName(name)
        found.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        found.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (found.itemClicked, found.itemActivated):
            signal.connect(lambda item: self.chosen.emit(Path(item.data(_PATH))))
        return found

    def refresh(self) -> None:
        unsaved = [
            (
                draft.path,
                f"{draft.title}\n{counted(draft.edits, 'edit')}, last on "
                f"{draft.changed:%d %B %Y at %H:%M}",
            )
            for draft in drafts.abandoned()
        ]
        _fill(self.unsaved, unsaved, 3)
        _fill(
            self.recent, [(path, f"{path.stem}\n{path.parent}") for path in preferences.recent()], 5
        )
        self._unsaved_title.setVisible(bool(unsaved))
        self._no_recent.setVisible(not self.recent.count())


def _fill(widget: QListWidget, entries: Sequence[tuple[Path, str]], most: int) -> None:
    widget.clear()
    for path, text in entries:
        item = QListWidgetItem(text, widget)
        item.setData(_PATH, str(path))
    widget.setVisible(bool(entries))
    widget.ensurePolished()
    widget.setFixedHeight(max(widget.sizeHintForRow(0), 0) * min(len(entries), most) + 4)
