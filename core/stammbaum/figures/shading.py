"""Named groups, shaded behind their languages. A shade never takes in a language of another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from stammbaum.figures.drawing import NO_SPLIT, Group
from stammbaum.figures.frames import margins, nesting
from stammbaum.figures.marks import Colour, Mark, Shape, Text, box, thick, xy
from stammbaum.figures.scene import Scene
from stammbaum.model.arrays import Floats

_STRENGTH = 0.14


def marks(scene: Scene) -> Iterator[Mark]:
    drawing, taken = scene.drawing, list[tuple[int, float, float]]()
    for place, (group, level) in enumerate(zip(drawing.groups, nesting(drawing), strict=True)):
        own = {drawing.dots.get(name, "") for name in group.members}
        colour = own.pop() if len(own) == 1 and not own & {"", "line"} else place
        if drawing.directions is None:
            yield from _bands(scene, group, level, colour)
        elif scene.ring:
            yield from _sectors(scene, group, level, colour, taken)
        else:
            yield from _patches(scene, group, colour)


def _runs(scene: Scene, group: Group) -> Iterator[list[int]]:
    names = scene.drawing.languages
    for inside, run in groupby(range(len(names)), lambda n: names[n] in group.members):
        if inside:
            yield list(run)


def _bands(scene: Scene, group: Group, level: int, colour: Colour) -> Iterator[Mark]:
    drawing, frame, lettering = scene.drawing, scene.frame, scene.lettering
    kept = margins(drawing, lettering, frame.size[0])
    each = kept.groups / (max(nesting(drawing)) + 1)
    right = frame.size[0] - kept.beside - kept.groups + each * (level + 1) - 1
    for run in _runs(scene, group):
        split = drawing.split_of(frozenset(drawing.languages[n] for n in run))
        left = scene.tips[run, 0].min() - 0.3 * lettering.height
        if split != NO_SPLIT and drawing.sides is None and drawing.arcs[split, 0] == run[0]:
            left = frame.place(drawing.lines[split])[::2].mean()
        top, bottom = scene.tips[[run[0], run[-1]], 1] + 0.47 * frame.scale[1] * np.array([-1, 1])
        yield Shape([box(left, top, right, bottom)], colour, _STRENGTH)
        if bottom - top > 0.85 * lettering.height:
            x = right - lettering.width(group.name) - 0.4 * lettering.height
            yield Text(group.name, x, (top + bottom) / 2, lettering.size)


def _sectors(
    scene: Scene, group: Group, level: int, colour: Colour, taken: list[tuple[int, float, float]]
) -> Iterator[Mark]:
    assert scene.ring
    (centre, radius), lettering, line = scene.ring, scene.lettering, scene.lettering.height
    ends = {at.language: at.leader for at in scene.labels if at.leader}
    outer, runs = radius + lettering.widths.max() + 0.6 * line, list(_runs(scene, group))
    if (
        runs[1:]
        and not runs[0][0]
        and runs[-1][-1] == len(scene.tips) - 1
        and not scene.drawing.present
    ):
        runs = [runs[-1] + runs[0], *runs[1:-1]]
    for run in runs:
        points = np.array([ends[n] for n in run if n in ends]).reshape(-1, 2)
        if not len(points):
            continue
        angles = np.unwrap(np.angle((points - centre) @ (1, 1j)))
        first, last = angles.min() - line / 2 / radius, angles.max() + line / 2 / radius
        arc = np.exp(1j * np.linspace(first, last, 40))
        yield Shape([centre + xy(np.append(arc * radius, arc[::-1] * outer))], colour, _STRENGTH)
        middle, half = (first + last) / 2, (lettering.width(group.name) + line) / 2 / outer
        for tier in (
            (level, level + 1) if run is max(runs, key=len) or last - first > 2 * half else ()
        ):
            if all(
                tier != other or abs(np.angle(np.exp(1j * (middle - at)))) > half + reach
                for other, at, reach in taken
            ):
                taken.append((tier, middle, half))
                along = 1j * np.exp(1j * middle) * (-1 if np.sin(middle) > 0 else 1)
                start = np.exp(1j * middle) * (outer + (0.7 + 1.1 * tier) * line)
                x, y = centre + xy(np.array(start - along * lettering.width(group.name) / 2))
                yield Text(group.name, x, y, lettering.size, np.degrees(np.angle(along)))
                break


def _patches(scene: Scene, group: Group, colour: Colour) -> Iterator[Mark]:
    """Round the members' tips, joined along their shortest links that pass no stranger."""
    drawing, line = scene.drawing, scene.lettering.height
    inside = np.array([name in group.members for name in drawing.languages])
    if not inside.any():
        return
    own, others = scene.tips[inside] @ (1, 1j), scene.tips[~inside] @ (1, 1j)
    circle = 0.75 * line * np.exp(-2j * np.pi * np.arange(24) / 24)
    rings: list[Floats] = list(xy(own[:, None] + circle))
    for place in range(1, len(own)):
        a, b = own[place], own[abs(own[:place] - own[place]).argmin()]
        if not (abs(others - (a + b) / 2) < abs(a - b) / 2).any():
            rings += thick(xy(np.array([a, b])).reshape(1, 4), 1.5 * line)
    yield Shape(rings, colour, 1.4 * _STRENGTH)
    outward = own.mean() - (scene.tips @ (1, 1j)).mean()
    furthest = xy(own)[(own * outward.conjugate()).real.argmax()]
    width = scene.lettering.width(group.name, 1.2)
    if at := scene.room.beside(furthest, float(np.angle(outward)), width, 1.2 * line, far=True):
        yield Text(group.name, at.x, at.y, 1.2 * scene.lettering.size, 0, colour)
