"""Tables for Word and for LaTeX. Whatever a cell holds stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape

Rows = Iterable[Iterable[str | float]]
# Excel's and LibreOffice's ways to say that a cell is text, so that `-an` is no formula.
_TEXT_CELL = "<td style='mso-number-format:\"\\@\"' sdnum='1033;0;@'>{}</td>"
_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # After the end of a row, these would be taken for its options.
    "[": "{[}",
    "*": "{*}",
}


def _texts(rows: Rows) -> list[list[str]]:
    return [
        [cell if isinstance(cell, str) else f"{round(cell, 3):g}" for cell in row] for row in rows
    ]


def html_table(rows: Rows) -> str:
    lines = ("".join(_TEXT_CELL.format(escape(cell)) for cell in row) for row in _texts(rows))
    return f"<table cellpadding='2'><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def _latex(text: str) -> str:
    plain = "".join(_LATEX.get(sign, sign) for sign in re.sub(r"[\x00-\x1f]", " ", text))
    return re.sub(r"([-',])(?=\1)", r"\1{}", plain)


def latex_table(rows: Rows) -> str:
    """It needs no package. IPA letters need XeLaTeX or LuaLaTeX, and a font that has them."""
    texts = _texts(rows)
    width = max(map(len, texts), default=1)
    lines = (" & ".join(map(_latex, row)) + r" \\" for row in texts)
    return "\n".join([rf"\begin{{tabular}}{{{'l' * width}}}", *lines, r"\end{tabular}", ""])
