"""The manual, which comes with the program."""

from __future__ import annotations

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from stammbaum_app.views.widgets import column, row, search_box

PAGES = """
tutorial window coding choosing figures formats methods likelihood mml studies accuracy scripting
speed
""".split()
_PICTURE_WIDTH = 720


def _path(name: str) -> Path:
    return Path(str(files("stammbaum_manual").joinpath(name)))


class _Text(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        image, ratio = QImage(str(_path(QUrl(name).path()))), self.devicePixelRatioF()
        width = min(image.width(), round(_PICTURE_WIDTH * ratio))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget, page: str = PAGES[0]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Stammbaum Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages = {name: _path(f"{name}.md").read_text("utf-8") for name in PAGES}
        self.contents, self.text = QListWidget(), _Text(openLinks=False)
        self.contents.setAccessibleName("Contents")
        self.contents.setProperty("role", "cards")
        self.contents.setFixedWidth(200)
        self.contents.addItems(
            [text.partition("\n")[0].strip("# ") for text in self._pages.values()]
        )
        self.contents.currentRowChanged.connect(self._show)
        self.text.setAccessibleName("Page")
        self.text.anchorClicked.connect(
            lambda url: self.show_page(Path(url.path()).stem, url.fragment())
        )
        self.search = search_box("Search", self._filter)
        self.search.setFixedWidth(200)
        self.search.returnPressed.connect(self._find_next)
        self.setLayout(row(column(self.search, self.contents), self.text, 1, margins=(10,)))
        self.resize(_PICTURE_WIDTH + 300, min(800, parent.height() - 30))
        self.show_page(page)

    def show_page(self, name: str, heading: str = "") -> None:
        if name in PAGES:
            self.contents.setCurrentRow(PAGES.index(name))
        block = self.text.document().begin()
        while heading and block.isValid():
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == heading:
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(int(top))
            block = block.next()

    def _show(self, place: int) -> None:
        document = self.text.document()
        document.setMarkdown(
            self._pages[PAGES[place]], QTextDocument.MarkdownFeature.MarkdownDialectGitHub
        )
        document.setDocumentMargin(22)
        block = document.begin()
        while block.isValid():
            style, cursor = block.blockFormat(), QTextCursor(block)
            if style.headingLevel():
                style.setTopMargin(22 * bool(block.position()))
                style.setBottomMargin(6)
            elif table := cursor.currentTable():
                frame = table.format()
                frame.setCellPadding(4)
                frame.setBottomMargin(10)
                table.setFormat(frame)
            cursor.setBlockFormat(style)
            block = block.next()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _filter(self, wanted: str) -> None:
        having = [
            place
            for place, text in enumerate(self._pages.values())
            if wanted.casefold() in text.casefold()
        ]
        for place in range(len(PAGES)):
            self.contents.item(place).setHidden(place not in having)
        if having and self.contents.currentRow() not in having:
            self.contents.setCurrentRow(having[0])
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(wanted)

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self._filter(self.search.text())
