"""Figures as SVG, PDF and PNG."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from stammbaum.figures.drawing import Drawing
from stammbaum.figures.scene import Scene, page
from stammbaum.io.atomic import write_bytes
from stammbaum.model.errors import StammbaumError
from stammbaum_app.render.paint import Ink, lettering, paint_lines, paint_names, paint_scale

PICTURES = (".pdf", ".svg", ".png")
_DOTS_PER_INCH = 300
_MOST_PIXELS, _LONGEST_SIDE = 100_000_000, 32_000
# PDF allows 14,400 points. A taller tree is cut into pages that can be printed.
_TALLEST_PAGE, _PRINTED_PAGE = 14_400, 800


def start_without_window() -> None:
    # Only Linux may lack a screen, and only there does the offscreen platform find the fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    if not QGuiApplication.instance():
        QGuiApplication(["stammbaum", *platform])


def export(drawing: Drawing, path: Path, marked: Collection[str] = ()) -> None:
    extension = path.suffix.lower()
    if extension not in PICTURES:
        raise StammbaumError(f"A figure is written as {', '.join(PICTURES)}.", file=path)
    # XML cannot hold control characters at all.
    plain = partial(re.sub, r"[\x00-\x1f\ufffe\uffff]", " ")
    drawing = replace(
        drawing,
        languages=tuple(map(plain, drawing.languages)),
        suffixes={plain(name): plain(text) for name, text in drawing.suffixes.items()},
        remarks={split: plain(text) for split, text in drawing.remarks.items()},
    )
    ink = Ink(text_size=9 if len(drawing.languages) < 40 else 7, line_width=0.6, marked=marked)
    scene = page(drawing, lettering(drawing.captions, ink.text_size))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {".pdf": _pdf, ".svg": _svg, ".png": _png}[extension](scene, ink, buffer)
    write_bytes(path, bytes(buffer.data().data()))


def _paint(painter: QPainter, scene: Scene, ink: Ink) -> None:
    for part in (paint_lines, paint_names, paint_scale):
        part(painter, scene, ink)


def _pdf(scene: Scene, ink: Ink, buffer: QBuffer) -> None:
    width, height = scene.frame.size
    step = height
    if width > _TALLEST_PAGE:
        raise StammbaumError(
            "This figure is too wide for PDF. Write SVG, or draw the tree with a root."
        )
    if height > _TALLEST_PAGE:
        step = _PRINTED_PAGE // scene.frame.scale[1] * scene.frame.scale[1]
    writer = QPdfWriter(buffer)
    writer.setCreator("Stammbaum")
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(width, step), QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    # Pages break between two rows.
    top = (
        0
        if step == height
        else (scene.tips[0, 1] - scene.frame.scale[1] / 2) % scene.frame.scale[1]
    )
    with QPainter(writer) as painter:
        while top < height:
            painter.resetTransform()
            painter.scale(writer.resolution() / 72, writer.resolution() / 72)
            painter.translate(0, -top)
            _paint(painter, scene.band(top, top + step), ink)
            top += step
            if top < height:
                writer.newPage()


def _svg(scene: Scene, ink: Ink, buffer: QBuffer) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(72)
    generator.setSize(QSize(*map(math.ceil, scene.frame.size)))
    generator.setViewBox(QRectF(0, 0, *map(math.ceil, scene.frame.size)))
    generator.setTitle("Figure")
    generator.setDescription("Drawn by Stammbaum")
    with QPainter(generator) as painter:
        _paint(painter, scene, ink)


def _png(scene: Scene, ink: Ink, buffer: QBuffer) -> None:
    width, height = scene.frame.size
    scale = min(
        _DOTS_PER_INCH / 72,
        math.sqrt(_MOST_PIXELS / width / height),
        _LONGEST_SIDE / max(width, height),
    )
    if scale < 1:
        raise StammbaumError("This figure is too large to be readable as PNG. Write PDF or SVG.")
    image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        _paint(painter, scene, ink)
    image.setDotsPerMeterX(round(scale * 72 / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    image.save(buffer, "PNG")  # type: ignore[call-overload]
