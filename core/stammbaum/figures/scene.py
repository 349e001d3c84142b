"""A drawing at a given size, with its names and numbers placed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stammbaum.figures import labels
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.frames import Frame, Lettering
from stammbaum.figures.labels import Label, Room
from stammbaum.figures.marks import Text
from stammbaum.model.arrays import Floats, Ints

#: The size of support values beside that of names.
SMALL = 0.8
DOT = 0.24
_MOST_NUMBERS = 300


@dataclass(frozen=True, eq=False)
class Scene:
    drawing: Drawing
    frame: Frame
    lettering: Lettering
    #: The places in the drawing of the lines in view, those lines, and their splits.
    shown: Ints
    lines: Floats
    line_split: Ints
    tips: Floats
    labels: list[Label]
    numbers: list[Text]
    #: How many languages in view have no room for their name.
    unnamed: int
    #: The centre and radius of the ring that the names stand on, if they do.
    ring: tuple[Floats, float] | None
    room: Room

    def split_at(self, x: float, y: float, within: float) -> int:
        line = self.line_at(x, y, within)
        return NO_SPLIT if line is None else int(self.line_split[line])

    def line_at(self, x: float, y: float, within: float) -> int | None:
        return _nearest(self.lines, x, y, within)

    def contact_at(self, x: float, y: float, within: float) -> int | None:
        return _nearest(self.frame.place(self.drawing.contacts), x, y, within)

    def language_at(self, x: float, y: float, within: float) -> int | None:
        for label in self.labels:
            if labels.covers(
                label, self.lettering.widths[label.language], self.lettering.height, x, y
            ):
                return label.language
        distance = np.hypot(*(self.tips - (x, y)).T)
        return int(distance.argmin()) if distance.min() <= within else None


def _nearest(lines: Floats, x: float, y: float, within: float) -> int | None:
    if not len(lines):
        return None
    start, along = lines[:, :2] - (x, y), lines[:, 2:] - lines[:, :2]
    share = -(start * along).sum(axis=1) / np.fmax(np.square(along).sum(axis=1), 1e-12)
    distance = np.hypot(*(start + share.clip(0, 1)[:, None] * along).T)
    return int(distance.argmin()) if distance.min() <= within else None


def compose(
    drawing: Drawing,
    lettering: Lettering,
    frame: Frame,
    first: Sequence[int] = (),
    *,
    ring: tuple[Floats, float] | None = None,
    far: bool = False,
) -> Scene:
    """Where names compete for room, those in `first` win. With `far`, they try distant places."""
    tips, lines, line = frame.place(drawing.tips), frame.place(drawing.lines), lettering.height
    widths, shown, outline = lettering.widths, _in_view(lines, frame), frame.place(drawing.outline)
    room = Room(frame.size, outline[_in_view(outline, frame)])
    if drawing.axes:
        tips = labels.parted(tips, 2.1 * DOT * lettering.size)
        room.confine(frame.place(drawing.bounds))
    if drawing.spokes:
        ring = frame.shift, float(drawing.bounds[1, 0] * frame.scale[0] + 0.3 * line)
    left = -widths if drawing.directions is None else 0
    in_view = (tips[:, 0] >= left) & (tips[:, 1] >= 0) & (tips <= frame.size).all(axis=1)
    visible = np.flatnonzero((in_view | bool(ring)) & (widths > 0))
    if drawing.directions is not None and not ring:
        room.keep_free(tips[in_view], DOT * lettering.size * bool(drawing.dots))
        # Outer tips have the fewest places in a network, and inner ones on a map.
        middle = np.median(tips, axis=0) if drawing.axes else tips.mean(axis=0)
        outer = np.hypot(*(tips[visible] - middle).T)
        visible = visible[np.argsort(outer if drawing.axes else -outer, kind="stable")]
    by_hand = [
        room.by_hand(n, tips[n], line * np.array(drawing.placed[name]), widths[n], line)
        for n in visible.tolist()
        if (name := drawing.languages[n]) in drawing.placed
    ]
    preferred, fixed = set(first), {label.language for label in by_hand}
    wanted = sorted(
        (n for n in visible.tolist() if n not in fixed), key=lambda n: n not in preferred
    )
    if drawing.directions is None:
        placed = labels.in_rows(frame.place(drawing.name_starts), line, wanted)
    elif drawing.spokes and ring:
        placed = labels.on_spokes(drawing.directions, widths, line, *ring, wanted)
    elif ring:
        placed = labels.on_ring(tips, drawing.directions, widths, line, *ring, wanted)
    else:
        # Digits have no tails, and can stand closer.
        tall = line * (0.75 if all(drawing.captions[n].isdecimal() for n in wanted) else 1)
        placed = room.beside_tips(tips, drawing.directions, widths, tall, wanted, far)
    numbers = _numbers(drawing, lines, outline, frame, lettering, room)
    return Scene(
        drawing,
        frame,
        lettering,
        shown,
        lines[shown],
        drawing.line_split[shown],
        tips,
        by_hand + placed,
        numbers,
        len(wanted) - len(placed),
        ring,
        room,
    )


def _in_view(lines: Floats, frame: Frame) -> Ints:
    low, high = np.minimum(lines[:, :2], lines[:, 2:]), np.maximum(lines[:, :2], lines[:, 2:])
    return np.flatnonzero(((high >= 0) & (low <= frame.size)).all(axis=1))


def _texts(drawing: Drawing, splits: Ints) -> dict[int, str]:
    """The remarks on these splits or, if the drawing has none, their support."""
    style, support = drawing.style, drawing.support
    if drawing.remarks or style.character or not style.support or not len(support):
        return {n: drawing.remarks[n] for n in splits.tolist() if n in drawing.remarks}
    sizes = np.diff(drawing.arcs)[:, 0] if drawing.sides is None else drawing.sides.sum(axis=1)
    wanted = (support >= style.least_support) & (sizes > 1)
    wanted &= (sizes < len(drawing.languages) - 1) | (drawing.directions is None) | drawing.spokes
    digits = 0 if (support > 1.001).any() else 2
    return {n: f"{support[n]:.{digits}f}" for n in splits[wanted[splits]].tolist()}


def _numbers(
    drawing: Drawing, lines: Floats, outline: Floats, frame: Frame, lettering: Lettering, room: Room
) -> list[Text]:
    size, line, found = SMALL * lettering.size, lettering.height, []
    if drawing.directions is None:
        if frame.scale[1] < 0.99 * line:
            return []
        splits = _in_view(lines[: len(drawing.weights)], frame)
        splits = splits[lines[splits, 2] > lines[splits, 0]]
        room = Room(frame.size, lines[_in_view(lines, frame)])
        for split, text in _texts(drawing, splits).items():
            (start, y, end, _), width = lines[split], lettering.width(text, SMALL)
            above = y - 0.5 * size - (0.2 * line if len(drawing.bars) else 0.05 * line)
            x = end - (0.9 if len(drawing.arrows) else 0.15) * line - width
            # A short branch lends the room before it, if no other line runs there.
            if (
                start < x
                or room.take(np.array([(x, above - 0.4 * size, x + width, y - 0.1 * size)])) == 0
            ):
                found.append(Text(text, x, above, size))
        return found
    near = _in_view(outline, frame)
    near = near[drawing.outline_split[near] != NO_SPLIT]
    along = (outline[near, 2:] - outline[near, :2]) @ (1, 1j)
    texts = _texts(drawing, np.unique(drawing.outline_split[near]))
    for place in np.argsort(-abs(along), kind="stable"):
        if abs(along[place]) < 0.8 * line or len(found) >= _MOST_NUMBERS:
            break
        if text := texts.get(split := int(drawing.outline_split[near[place]]), ""):
            half = np.array([lettering.width(text, SMALL) / 2, 0.42 * size])
            normal = np.array([along[place].imag, -along[place].real]) / abs(along[place])
            away = normal * (abs(normal) @ half + 0.12 * size)
            middles = outline[near[place]].reshape(2, 2).mean(axis=0) + np.array([away, -away])
            if (side := room.take(np.hstack([middles - half, middles + half]))) is not None:
                found.append(Text(text, middles[side, 0] - half[0], middles[side, 1], size))
                del texts[split]
    return found
