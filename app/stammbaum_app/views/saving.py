"""Choosing where and in what format to export."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog, QWidget

from stammbaum.api.files import check_output, convert
from stammbaum.model.dataset import Dataset
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.project.store import EXTENSION
from stammbaum_app.state import preferences
from stammbaum_app.state.session import Session


class Format(NamedTuple):
    name: str
    extension: str
    program: str | None = None
    wide: bool = False

    @property
    def filter(self) -> str:
        return f"{self.name} (*{self.extension})"


PROJECT = (Format("Stammbaum project", EXTENSION),)
PICTURES = tuple(Format(name, f".{name.lower()}") for name in ("PDF", "SVG", "PNG", "TIFF"))
TREE = (*PICTURES, Format("Newick", ".nwk"), Format("NEXUS", ".nex"))
NETWORK = (*PICTURES, Format("NEXUS for SplitsTree", ".nex"))
DESCENT = (*PICTURES, Format("Extended Newick", ".nwk"), Format("The arcs, for Excel", ".xlsx"))
POINTS = (*PICTURES, Format("Excel", ".xlsx"))
REPORT = (Format("PDF", ".pdf"), Format("Web page", ".html"))
DISTANCES = (
    Format("Excel", ".xlsx"),
    Format("PHYLIP", ".phy"),
    Format("NEXUS", ".nex"),
    Format("CSV", ".csv"),
    Format("LaTeX", ".tex"),
)
CHARACTERS = (
    Format("NEXUS", ".nex"),
    Format("NEXUS for MrBayes", ".nex", "mrbayes"),
    Format("NEXUS for BEAST", ".nex", "beast"),
    Format("NEXUS for IQ-TREE", ".nex", "iqtree"),
    Format("NEXUS for PAUP", ".nex", "paup"),
    Format("NEXUS for SplitsTree", ".nex", "splitstree"),
    Format("PHYLIP", ".phy"),
)
WORDS = (
    Format("Excel, one word per row", ".xlsx"),
    Format("Excel, one column per language", ".xlsx", wide=True),
    Format("TSV for EDICTOR and LingPy", ".tsv", "edictor"),
    Format("TSV", ".tsv"),
    Format("CSV", ".csv"),
    Format("CLDF, zipped", ".zip"),
    *CHARACTERS,
)


def ask_where(
    parent: QWidget, title: str, name: str, formats: Sequence[Format]
) -> tuple[Path, Format | None] | None:
    """The format is None if the name that was typed ends in another one's extension."""
    dialog = QFileDialog(parent, title, preferences.text("folder"))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    by_filter = {found.filter: found for found in formats}
    dialog.setNameFilters(list(by_filter))
    # With a default suffix, the question about overwriting is asked of the final name.
    dialog.setDefaultSuffix(formats[0].extension)
    dialog.filterSelected.connect(
        lambda chosen: dialog.setDefaultSuffix(by_filter[chosen].extension)
    )
    dialog.selectFile(re.sub(r'[\\/:*?"<>|.]', " ", name).strip() or "Untitled")
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path, chosen = (
        Path(dialog.selectedFiles()[0]),
        by_filter.get(dialog.selectedNameFilter(), formats[0]),
    )
    preferences.store("folder", str(path.parent))
    return path, chosen if path.suffix.lower() == chosen.extension else None


def in_background(session: Session, path: Path, write: Callable[[Run], object]) -> None:
    """If `write` returns a text, that is said too."""
    inputs = Dataset(files=(session.project.path, *session.inputs))

    def work(run: Run) -> str:
        check_output(inputs, path, replace=False)
        note = write(run)
        return f"Exported to {path}" + (f". {note}" if note and isinstance(note, str) else "")

    session.jobs.start(path, f"Writing {path.name}", work, session.said.emit)


def export(session: Session, content: Dataset | Result, path: Path, chosen: Format | None) -> None:
    program, wide = chosen[2:] if chosen else (None, False)
    in_background(
        session, path, lambda run: convert(content, path, program=program, wide=wide, run=run)
    )
