"""The concept list, with adding, renaming and removing."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QFrame,
    QInputDialog,
    QListView,
    QPlainTextEdit,
    QStyledItemDelegate,
    QWidget,
)

from stammbaum.project import edits
from stammbaum.project.store import Change
from stammbaum_app.render import theme
from stammbaum_app.render.stamps import PLAIN, write
from stammbaum_app.state.name_models import ConceptListModel
from stammbaum_app.state.session import Session, touches
from stammbaum_app.state.table_model import Index
from stammbaum_app.views.coding.cells import is_selected
from stammbaum_app.views.widgets import (
    action,
    column,
    row,
    search_box,
    table_action,
    tool,
)


def ask_for_lines(parent: QWidget, kind: str) -> list[str]:
    """A row of names that is pasted from a spreadsheet does as well as a column."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(f"Add {kind.title()}s")
    dialog.setLabelText("One name on each line. Ctrl+Enter adds them.")
    dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
    dialog.addAction(action(dialog, "Add", dialog.accept, ("Ctrl+Return", "Ctrl+Enter")))
    for editor in dialog.findChildren(QPlainTextEdit):
        editor.setTabChangesFocus(True)
    text = dialog.textValue() if dialog.exec() else ""
    dialog.deleteLater()
    return text.replace("\t", "\n").splitlines()


def ask_for_names(parent: QWidget, session: Session, kind: edits.Kind) -> None:
    session.edit(edits.add_names, session.project, kind, ask_for_lines(parent, kind))


def remove_names(session: Session, kind: edits.Kind, numbers: list[int]) -> None:
    if numbers and session.edit(edits.remove, session.project, kind, numbers):
        session.said.emit("Removed, with all its words. Undo brings it back.")


class _ConceptCells(QStyledItemDelegate):
    """A ring that fills as words are judged, and becomes a tick once the concept is reviewed."""

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(80, 26)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model, colours, area = index.model(), theme.current(), QRectF(option.rect)
        assert isinstance(model, ConceptListModel)
        share, reviewed = model.progress(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected(option):
            painter.fillRect(area, QColor(colours.selection))
        write(
            painter,
            area.adjusted(32, 0, -4, 0),
            model.text(index.row(), 0),
            PLAIN,
            colours.text,
        )
        ring = QRectF(area.left() + 13, area.center().y() - 5, 10, 10)
        if reviewed:
            painter.setPen(QPen(QColor(colours.accent), 2))
            corner = ring.bottomLeft() + (ring.topRight() - ring.topLeft()) * 0.35
            painter.drawPolyline(
                [(ring.topLeft() + ring.bottomLeft()) / 2, corner, ring.topRight()]
            )
        else:
            painter.setPen(QPen(QColor(colours.edge), 1.6))
            painter.drawEllipse(ring)
            painter.setPen(QPen(QColor(colours.accent), 1.6))
            painter.drawArc(ring, 90 * 16, -round(share * 360 * 16))
        painter.restore()


class ConceptList(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.model = session, ConceptListModel(session)
        self.list = QListView(uniformItemSizes=True)
        self.list.setProperty("role", "sidebar")
        self.list.setAccessibleName("Concepts")
        self.list.setModel(self.model)
        self.list.setItemDelegate(_ConceptCells(self.list))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rename = table_action(
            self.list, "Rename Concept", lambda: self.list.edit(self.list.currentIndex()), "F2"
        )
        self.remove = table_action(self.list, "Remove Concept", self._remove, "Ctrl+Del")
        self.add = action(
            self, "Add Concepts…", lambda: ask_for_names(self, session, "concept"), icon="plus"
        )
        self.search = search_box("Concepts", self._filter)
        self.search.returnPressed.connect(self._open_first)
        self.setLayout(
            column(
                row(self.search, tool(self.add), margins=(8, 6, 4, 2), spacing=2),
                self.list,
                spacing=2,
            )
        )
        self.list.selectionModel().currentChanged.connect(self._browse)
        self.list.clicked.connect(lambda index: session.reveal(self.model.rows[index.row()]))
        for signal in (session.revealed, session.moved):
            signal.connect(self._follow)
        session.changed.connect(self._on_change)
        self._follow()

    def _open_first(self) -> None:
        if self.model.rows:
            self.session.reveal(self.model.rows[0])

    def _filter(self, text: str) -> None:
        self.model.search = text
        self.model.reload()
        self._follow()

    def _on_change(self, changes: list[Change]) -> None:
        if touches(changes, "concept", "word"):
            self.model.follow(changes)
            self._follow()

    def _follow(self) -> None:
        if self.session.concept in self.model.rows:
            self.list.setCurrentIndex(
                self.model.index(self.model.rows.index(self.session.concept), 0)
            )

    def _browse(self, index: Index) -> None:
        if index.isValid() and self.model.rows[index.row()] != self.session.concept:
            self.session.concept, self.session.selection = self.model.rows[index.row()], []
            self.session.moved.emit()

    def _remove(self) -> None:
        remove_names(
            self.session, "concept", [self.session.concept] if self.session.concept else []
        )
