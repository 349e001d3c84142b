"""Whether a wide table has its languages in columns or in rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from stammbaum.io.tables.cells import is_blank, is_code, likeness
from stammbaum.io.tables.reading import Layout, Role
from stammbaum.io.tables.vocabulary import gloss_share, heading_role, is_gloss_list
from stammbaum.model.errors import Ambiguous


def orientation(rows: list[list[str]], blocks: list[list[list[str]]]) -> Layout:
    """The strongest kind of evidence decides; `rows` are the first block's, from its heading on."""
    columns = [list(column) for column in zip(*rows[:400], strict=True) if any(column)]
    corner = {heading_role(column[0]) for column in columns[:4]}
    top = [cell for cell in rows[0][1:] if cell]
    side = [cell for cell in columns[0][1:] if cell]
    glosses = max(gloss_share(column[1:]) for column in columns[:3]) - max(
        gloss_share(row[1:]) for row in rows[:3]
    )
    # A language with English-looking words also counts as glosses, so only the first do here.
    first_glosses = gloss_share(side) - gloss_share(top)
    left = next(place for place in range(len(rows[0])) if any(row[place] for row in rows))
    bodies = [[row[left + 1 : 200] for row in block[1:200]] for block in blocks[:20]]
    along = _resemblance(row for body in bodies for row in body)
    down = _resemblance(column for body in bodies for column in zip(*body, strict=True))
    size = len(side) / max(len(set(top)), 1)
    last = [column for column in columns[3:][-4:] if is_gloss_list(column[0], column[1:])]
    evidence = (
        bool(last) and gloss_share(top) < 0.3,
        (Role.WEIGHT in corner) - (Role.WEIGHT in map(heading_role, side[:3])),
        _lead(first_glosses, 0.15),
        _lead(glosses, 0.3),
        _lead(along - down, 0.08) if along and down else 0,
        (Role.CONCEPT in corner) - (Role.LANGUAGE in corner),
        (size >= 3) - (size <= 1 / 3),
        len(set(top) - set(side)) <= (len(top) > 2),
    )
    for lead in evidence:
        if lead:
            return "languages-in-columns" if lead > 0 else "languages-in-rows"
    answers = {
        "languages-in-columns": f"The languages are {', '.join(top[:3])}…",
        "languages-in-rows": f"The languages are {', '.join(side[:3])}…",
    }
    raise Ambiguous("Are the languages in the columns or in the rows?", "layout", answers)


def _lead(difference: float, margin: float) -> int:
    return (difference > margin) - (difference < -margin)


def _resemblance(lines: Iterable[Sequence[str]]) -> float:
    """How alike neighbouring words are. Words of one meaning are more alike than one language's."""
    scores = []
    for line in lines:
        words = [cell for cell in line if not is_blank(cell) and not is_code(cell)]
        scores += [likeness(a, b) for a, b in pairwise(words)]
    return sum(scores) / len(scores) + 1e-9 if len(scores) >= 12 else 0.0
