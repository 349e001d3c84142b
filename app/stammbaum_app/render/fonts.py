"""Fonts that cover the IPA."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from PySide6.QtGui import QFont, QFontDatabase

from stammbaum.model.naming import place_of

_WORDS = ("Charis SIL", "Charis", "Gentium Plus", "Gentium", "Doulos SIL", "Noto Serif", "Cambria")
_NAMES = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans")


@cache
def _installed() -> frozenset[str]:
    # Executables carry Charis in this folder; a checkout uses the system's fonts.
    bundled = files("stammbaum_resources").joinpath("fonts")
    for file in bundled.iterdir() if bundled.is_dir() else ():
        QFontDatabase.addApplicationFont(str(file))
    return frozenset(QFontDatabase.families())


def _font(preferred: tuple[str, ...], pixels: int) -> QFont:
    font = QFont()
    font.setFamilies([name for name in preferred if name in _installed()] or [font.family()])
    font.setPixelSize(pixels)
    return font


@cache
def word_font(pixels: int = 15) -> QFont:
    return _font(_WORDS, pixels)


def installed_as(name: str) -> str:
    families = sorted(_installed())
    return families[place_of(name, families, "font")]


@cache
def figure_font(pixels: int, family: str = "") -> QFont:
    """Unhinted, so that text has the same width on every device and at every scale."""
    font = _font((family, *_NAMES, *_WORDS), pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
