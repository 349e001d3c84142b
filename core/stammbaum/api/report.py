"""A report of chosen results, as one HTML or PDF file."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from stammbaum.api.describe import counts
from stammbaum.api.drawing import numbered, view_of
from stammbaum.api.files import Input, Options, PathLike, check_output, read
from stammbaum.io.atomic import write_bytes
from stammbaum.io.tables.markup import html_table
from stammbaum.io.tables.write import distance_rows
from stammbaum.methods import recipes
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.result import Result
from stammbaum.model.run import Run

if TYPE_CHECKING:
    from stammbaum.api.painting import Document
    from stammbaum.figures.marks import Figure

_TABLED_LANGUAGES = 14
_STYLE = """body{font:11pt/1.45 sans-serif;max-width:180mm;margin:2em auto;padding:0 1em}
svg{max-width:100%;height:auto}pre{white-space:pre-wrap;background:#f3f3f0;padding:.6em}
table{border-collapse:collapse}td,th{padding:.1em .7em .1em 0;text-align:left}
.small{font-size:8pt}h2{margin-top:2em}"""


def report(
    source: Input,
    out: PathLike,
    *,
    results: Sequence[int] | None = None,
    reading: Options = None,
    run: Run | None = None,
) -> None:
    """Of the `results` with these numbers, or of all: figures, methods, commands and references."""
    from stammbaum.api import painting

    data, path, run = read(source, reading), Path(out), run or Run()
    check_output(data, path, replace=False)
    chosen = data.results if results is None else [numbered(data, int(n)) for n in results]
    if not chosen:
        raise StammbaumError("There is no result to report. Open a project that has some.")
    with concerning(path):
        if path.suffix.lower() not in (".html", ".htm", ".pdf"):
            raise StammbaumError("A report is written as .html or .pdf.")
        parts: list[tuple[str, Figure | None]] = [(_about_data(data), None)]
        for number, result in enumerate(chosen, 1):
            run.progress("Drawing the figures", number / len(chosen))
            parts.append(_section(data, result, number))
        if cited := sorted({text for result in chosen for text in recipes.references(result)}):
            parts.append(("<h2>References</h2>" + "".join(map(_paragraph, cited)), None))
        document = painting.Document(data.title, parts)
        is_pdf = path.suffix.lower() == ".pdf"
        content = painting.paint([(document, ".pdf")])[0].content if is_pdf else as_html(document)
        run.progress("Writing")
        write_bytes(path, content)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _about_data(data: Dataset) -> str:
    sizes = [
        (name.replace("_", " ").capitalize(), f"{n:,}") for name, n in counts(data).items() if n
    ]
    read_from = "".join(
        _paragraph(f"Read from {origin.name} ({origin.format}). {' '.join(origin.notes)}")
        for origin in data.origins
    )
    return f"<h1>{escape(data.title)}</h1>{html_table([('Data', 'Count'), *sizes])}{read_from}"


def _section(data: Dataset, result: Result, number: int) -> tuple[str, Figure | None]:
    from stammbaum.api.dressing import drawing_of
    from stammbaum.figures.page import Printed

    text = f"<h2>{number}. {escape(result.title)}</h2>"
    text += _paragraph(recipes.methods_paragraph(result))
    stale = ["The data have changed since this was computed."] * (not data.is_current(result))
    text += "".join(f"<p><b>Warning.</b> {escape(w)}</p>" for w in [*result.warnings, *stale])
    if command := recipes.command_line(data, result):
        text += f"<pre style='white-space:pre-wrap'>{escape(command)}</pre>"
    value = result.value
    if isinstance(value, DistanceMatrix) and len(value.languages) <= _TABLED_LANGUAGES:
        rows = distance_rows(value, as_similarity=bool(result.facts.get("similarity")))
        text += f"<div class='small'>{html_table(rows)}</div>"
    if not result.is_drawable:
        return text, None
    return text, Printed(drawing_of(data, result, view_of(data, result)))


def as_html(document: Document) -> bytes:
    from stammbaum.api import painting

    pictures = iter(painting.paint([(figure, ".svg") for _, figure in document.parts if figure]))
    body = "".join(
        text + (next(pictures).content.decode().partition("?>")[2] if figure else "")
        for text, figure in document.parts
    )
    head = f"<meta charset='utf-8'><title>{escape(document.title)}</title><style>{_STYLE}</style>"
    return (
        f"<!DOCTYPE html>\n<html lang='en'><head>{head}</head><body>{body}</body></html>".encode()
    )
