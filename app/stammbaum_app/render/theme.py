"""Light and dark colours, and icons."""

from __future__ import annotations

from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

_RESOURCES = Path(str(files("stammbaum_resources")))


class Theme(NamedTuple):
    window: str
    base: str
    text: str
    muted: str
    border: str
    edge: str
    hover: str
    selection: str
    accent: str
    on_accent: str
    notice: str
    warning: str
    line: str
    #: For sets and subgroups. The first eight can be told apart with any colour vision.
    series: tuple[str, ...]


LIGHT = Theme(
    window="#f5f5f2",
    base="#ffffff",
    text="#1e2428",
    muted="#667078",
    border="#e1e2de",
    edge="#c6c9c6",
    hover="#e9eae6",
    selection="#d6ebe6",
    accent="#1f6f63",
    on_accent="#ffffff",
    notice="#fbf3d9",
    warning="#95560a",
    line="#39434a",
    series=(
        "#0072b2",
        "#d55e00",
        "#00875f",
        "#b5519a",
        "#a87900",
        "#3d93c4",
        "#6a4fb8",
        "#882255",
        "#5f7f1c",
        "#1b8a94",
        "#9a5b32",
        "#59667a",
    ),
)
DARK = Theme(
    window="#212529",
    base="#181b1e",
    text="#e4e7e9",
    muted="#98a2aa",
    border="#32383d",
    edge="#4b535a",
    hover="#2e3439",
    selection="#214640",
    accent="#55c2af",
    on_accent="#10201d",
    notice="#3b3420",
    warning="#e6b366",
    line="#b9c2c9",
    series=(
        "#5aaef0",
        "#ff9352",
        "#3fcf9f",
        "#e58fcd",
        "#e8bd45",
        "#93d3f5",
        "#a794f0",
        "#ec7a9c",
        "#a6c956",
        "#52cad4",
        "#d19b73",
        "#9eabc0",
    ),
)
_current = LIGHT


def current() -> Theme:
    return _current


def series(number: int) -> str:
    return _current.series[number % len(_current.series)]


@lru_cache(1024)
def tint(colour: str, strength: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(strength)
    return tinted


def apply(choice: str) -> None:
    """`light`, `dark`, or anything else to follow the system."""
    global _current
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = _current = DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(theme.window), QColor(theme.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), theme.base),
        ((role.AlternateBase,), theme.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for part in roles:
            palette.setColor(part, QColor(colour))
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, tint(theme.muted, 0.65))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    sheet = Template((_RESOURCES / "style.qss").read_text("utf-8"))
    application.setStyleSheet(
        sheet.safe_substitute(theme._asdict(), icons=(_RESOURCES / "icons").as_posix())
    )


def logo() -> QIcon:
    return QIcon(str(_RESOURCES / "icons/stammbaum.svg"))


def icon(name: str) -> QIcon:
    """A mid-grey line drawing, which shows on both themes."""
    return QIcon(str(_RESOURCES / f"icons/{name}.svg"))
