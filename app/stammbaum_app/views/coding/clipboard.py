"""Blocks of cells on the clipboard, as spreadsheets put and take them."""

from __future__ import annotations

import csv
import io
from html import escape

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from stammbaum.model.errors import StammbaumError

# Excel's and LibreOffice's ways to say that a cell is text, so that `-an` is no formula.
_TEXT_CELL = "<td style='mso-number-format:\"\\@\"' sdnum='1033;0;@'>{}</td>"


def put(block: list[list[str]]) -> None:
    text, data = io.StringIO(), QMimeData()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(block)
    rows = ("".join(_TEXT_CELL.format(escape(cell)) for cell in row) for row in block)
    data.setText(text.getvalue())
    data.setHtml(f"<meta charset='utf-8'><table><tr>{'</tr><tr>'.join(rows)}</tr></table>")
    QApplication.clipboard().setMimeData(data)


def take() -> list[list[str]]:
    text = io.StringIO(QApplication.clipboard().text())
    try:
        return [row or [""] for row in csv.reader(text, csv.excel_tab, strict=True)]
    except csv.Error as error:
        raise StammbaumError("A quotation mark in the copied cells is never closed.") from error
