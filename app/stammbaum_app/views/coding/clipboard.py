"""Blocks of cells on the clipboard, for spreadsheets, Word and LaTeX."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from stammbaum.io.tables.markup import html_table, latex_table
from stammbaum.model.errors import StammbaumError
from stammbaum.phonetics.alignment import Unit
from stammbaum_app.state.alignments import Aligned
from stammbaum_app.state.session import Session
from stammbaum_app.views.widgets import table_action


def put(block: list[list[str]]) -> None:
    text, data = io.StringIO(), QMimeData()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(block)
    data.setText(text.getvalue())
    data.setHtml(f"<meta charset='utf-8'>{html_table(block)}")
    QApplication.clipboard().setMimeData(data)


def add_copying(
    table: QWidget,
    say: Callable[[str], object],
    block: Callable[[], list[list[str]]],
    what: str = "the Table",
) -> list[QAction]:
    def copy(as_latex: bool) -> None:
        if rows := block():
            QApplication.clipboard().setText(latex_table(rows)) if as_latex else put(rows)
            say(f"Copied {what.lower()}.")

    if table.contextMenuPolicy() == Qt.ContextMenuPolicy.DefaultContextMenu:
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return [
        table_action(table, f"Copy {what}", partial(copy, False), "Ctrl+C"),
        table_action(table, f"Copy {what} as LaTeX", partial(copy, True), "Ctrl+Shift+C"),
    ]


def alignment_rows(
    session: Session, units: Sequence[Unit], aligned: Callable[[Unit], Aligned]
) -> list[list[str]]:
    return [
        [session.wordlist.languages[unit.word.language].name, *found.alignment.rows[found.place]]
        for unit in units
        for found in [aligned(unit)]
    ]


def take() -> list[list[str]]:
    text = io.StringIO(QApplication.clipboard().text())
    try:
        return [row or [""] for row in csv.reader(text, csv.excel_tab, strict=True)]
    except csv.Error as error:
        raise StammbaumError("A quotation mark in the copied cells is never closed.") from error
