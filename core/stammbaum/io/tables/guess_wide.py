"""Roles in a table of languages by concepts.

The rules are written for languages in columns. With languages in rows they see the transpose, in
which a *line* is one of the sheet's columns and a *strip* one of its rows.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

from stammbaum.io.tables.cells import is_blank, is_code, is_number
from stammbaum.io.tables.orientation import orientation
from stammbaum.io.tables.reading import SENTENCES, Codes, Content, Reading, Role
from stammbaum.io.tables.shape import (
    Shape,
    chosen_columns,
    chosen_rows,
    filled,
    is_remark,
    require_aligned,
)
from stammbaum.io.tables.sheets import Sheet
from stammbaum.io.tables.vocabulary import CHARACTER_HEADINGS, gloss_share, heading_role, plain
from stammbaum.model.errors import Ambiguous, StammbaumError

GLUED = re.compile(r"(.*[^\d\s])\s?(\d{1,3})")
_OF_LANGUAGE = {Role.GLOTTOCODE, Role.GROUP, Role.EXTRA, Role.COMMENT, Role.ID}
_OF_WORD = {Role.CODE, Role.SEGMENTS, Role.COMMENT, Role.LOAN, Role.DOUBT, Role.ALIGNMENT}


def guess(sheet: Sheet, reading: Reading) -> Shape:
    fixed_rows, fixed_columns = chosen_rows(sheet, reading), chosen_columns(sheet, reading)
    used = [n for n, row in enumerate(sheet.rows) if not is_remark(row) or n in fixed_rows]
    used = _without_titles(
        sheet, [n for n in used if fixed_rows.get(n) is not Role.SKIP], fixed_rows
    )
    blocks = _blocks(sheet, used)
    first = [sheet.rows[n] for n in blocks[0] if filled(sheet.rows[n]) > 1]
    if len(first) < 2:
        raise StammbaumError("There is a heading, but no words below it.")
    layout = reading.layout or orientation(
        first, [[sheet.rows[n] for n in block] for block in blocks]
    )
    if layout not in ("languages-in-columns", "languages-in-rows"):
        raise StammbaumError("No block of rows under a language's name was found.")
    across = layout == "languages-in-columns"
    shape = Shape(sheet, layout, [Role.SKIP] * len(sheet.rows), [Role.SKIP] * sheet.width)
    shape.blocks = [block[0] for block in blocks]
    for block in reversed(blocks):
        # Without a word in it, a row is a footnote or a heading, unless it names a concept.
        block = [n for n in block if across or filled(sheet.rows[n]) > 1 or n in fixed_rows]
        cells = [sheet.rows[n] for n in block]
        rows = {place: fixed_rows[n] for place, n in enumerate(block) if n in fixed_rows}
        if across:
            table = _Table(cells, rows, fixed_columns, reading, across)
            table.skip_footnotes([n > 0 and not any(sheet.rows[n - 1]) for n in block])
        else:
            table = _Table(
                [list(c) for c in zip(*cells, strict=True)], fixed_columns, rows, reading, across
            )
        row_roles, column_roles = (
            (table.lines, table.strips) if across else (table.strips, table.lines)
        )
        for n, role in zip(block, row_roles, strict=True):
            shape.rows[n] = role
        for column, role in enumerate(column_roles):
            shape.columns[column] = shape.columns[column] if role is Role.SKIP else role
        shape.codes, shape.content = table.codes, table.content
    if not across and shape.codes in ("next-row", "next-column"):
        shape.codes = "next-row" if shape.codes == "next-column" else "next-column"
    require_aligned(
        shape,
        max(
            blocks[0][:3],
            key=lambda n: heading_role(sheet.rows[n][0]) is not None or n == blocks[0][0],
        ),
    )
    return shape


def _without_titles(sheet: Sheet, used: list[int], fixed: dict[int, Role]) -> list[int]:
    """The heading is the first row that is about as wide as the table, or is labelled as one."""

    def reach(row: list[str]) -> int:
        return max(column for column, cell in enumerate(row) if cell) + 1

    rows = [n for n in used[:300] if filled(sheet.rows[n]) > 1]
    if not rows:
        raise StammbaumError("No row is left that has more than one cell.")
    far = median_high(reach(sheet.rows[n]) for n in rows)
    # The last column may hold codes, which often have no heading.
    coded = _coded([sheet.rows[n][far - 1] for n in rows]) > 0.7

    def is_heading(row: list[str]) -> bool:
        labelled = any(heading_role(cell) is Role.CONCEPT for cell in row[:3])
        return reach(row) >= far - coded or (
            filled(row) > 2 and (labelled or filled(row) > 0.7 * far)
        )

    start = next(n for n in rows if is_heading(sheet.rows[n]))
    return [n for n in used if n >= start or n in fixed]


def _blocks(sheet: Sheet, used: list[int]) -> list[list[int]]:
    """Sheets laid out for printing repeat their heading, with the same corner cell."""
    heading = sheet.rows[used[0]]
    left = min(
        next(c for c, cell in enumerate(sheet.rows[n]) if cell) for n in used if any(sheet.rows[n])
    )
    corner, blocks = heading[left].casefold(), [[used[0]]]
    for previous, n in pairwise(used):
        row = sheet.rows[n]
        words = [cell for cell in row[left + 1 :] if cell]
        same_corner = row[left].casefold() == corner and words and len(blocks[-1]) > 1
        # A blank corner proves little: rows of codes and of synonyms have one too.
        below = [sheet.rows[m][left] for m in range(n + 1, min(n + 3, len(sheet.rows)))]
        restarts = any(
            label and label == sheet.rows[m][left] for label in below for m in blocks[0][1:4]
        )
        fresh = (corner and (n > previous + 1 or gloss_share(words) > 0.3)) or restarts
        if row == heading or (same_corner and fresh and _coded(words) < 0.5):
            blocks.append([])
        blocks[-1].append(n)
    return [block for block in blocks if len(block) > 1] or [used]


def _coded(cells: Sequence[str]) -> float:
    """The share of the filled cells that look like codes."""
    cells = [cell for cell in cells[:500] if not is_blank(cell)]
    return sum(map(is_code, cells)) / len(cells) if cells else 0.0


def _script(cells: Sequence[str]) -> str:
    letters = [sign for cell in cells[:60] for sign in cell if sign.isalpha()]
    scripts = Counter(unicodedata.name(letter, "?").split()[0] for letter in letters)
    return scripts.most_common(1)[0][0] if scripts else ""


class _Table:
    """One block, with concepts on its lines and languages in its strips."""

    def __init__(
        self,
        cells: list[list[str]],
        lines: dict[int, Role],
        strips: dict[int, Role],
        reading: Reading,
        across: bool,
    ) -> None:
        self.cells, self.reading, self.fixed_lines, self.fixed_strips = (
            cells,
            reading,
            lines,
            strips,
        )
        self.lines = [
            lines.get(n, Role.DATA if any(line) else Role.SKIP) for n, line in enumerate(cells)
        ]
        self.strips = [strips.get(n, Role.FORM) for n in range(len(cells[0]))]
        # From here on, codes are placed as the transpose sees them.
        swap: dict[str | None, Codes] = {"next-row": "next-column", "next-column": "next-row"}
        self.wanted = reading.codes if across else swap.get(reading.codes, reading.codes)
        self._find_names()
        self._find_labels()
        self._find_language_facts()
        self._find_extras()
        self.content = reading.content or self._content()
        self.codes = self._find_codes() if self.content == "words" else "none"

    def _body(self, strip: int) -> list[str]:
        return [self.cells[n][strip] for n, role in enumerate(self.lines) if role is Role.DATA]

    def _where(self, role: Role) -> list[int]:
        return [strip for strip, found in enumerate(self.strips) if found is role]

    def _find_names(self) -> None:
        """Among the first lines, find the languages' names and any headings below them."""
        top = [n for n, role in enumerate(self.lines) if role is Role.DATA][:4]
        if Role.LANGUAGE not in self.lines:

            def fitness(n: int) -> tuple[bool, bool, bool]:
                line = self.cells[n]
                names = [cell for cell in line[1:] if cell]
                labelled = any(
                    heading_role(cell) in (Role.LANGUAGE, Role.CONCEPT) for cell in line[:3]
                )
                fields = sum(
                    heading_role(name) in (Role.FORM, Role.CODE) for name in names
                ) > 0.7 * len(names)
                wordy = sum(map(is_number, names)) <= len(names) / 2
                return (
                    not fields,
                    labelled and (n == top[0] or gloss_share(line[:3]) == 0),
                    wordy and bool(names),
                )

            if not top:
                raise StammbaumError("No row or column with the languages' names was found.")
            self.lines[max(top[:-1] or top, key=fitness)] = Role.LANGUAGE
        named = self.lines.index(Role.LANGUAGE)
        self.names = self.cells[named]
        self.headings = [""] * len(self.names)
        for n in top:
            roles = [heading_role(cell) for cell in self.cells[n] if cell]
            if n not in self.fixed_lines and n < named:
                self.lines[n] = Role.EXTRA
            elif (
                n > named
                and roles.count(Role.FORM) > 1
                and all(roles)
                and n not in self.fixed_lines
            ):
                self.lines[n] = Role.HEADER
        if Role.HEADER in self.lines:
            self.headings = self.cells[self.lines.index(Role.HEADER)]

    def _find_labels(self) -> None:
        """Item numbers and glosses stand before the first language."""
        for strip in range(len(self.strips)):
            if Role.CONCEPT in self.strips:
                return
            body = [cell for cell in self._body(strip) if cell]
            if strip in self.fixed_strips:
                continue
            later = map(heading_role, self.names[strip + 1 : strip + 4])
            is_concept = heading_role(self.names[strip]) is Role.CONCEPT
            if not body:
                self.strips[strip] = Role.SKIP
            elif sum(map(is_number, body)) > 0.8 * len(body) and not is_concept:
                self.strips[strip] = Role.EXTRA if Role.NUMBER in self.strips else Role.NUMBER
            elif (
                not is_concept and Role.CONCEPT in later and gloss_share(body) < 0.5
            ) or heading_role(self.names[strip]) is Role.EXTRA:
                self.strips[strip] = Role.EXTRA
            else:
                self.strips[strip] = Role.CONCEPT
        if Role.CONCEPT not in self.strips and Role.NUMBER not in self.strips:
            raise StammbaumError("No row or column of concepts was found.")

    def _find_language_facts(self) -> None:
        """Dates, Glottocodes and the like stand before the first concept."""
        label = (self._where(Role.CONCEPT) or self._where(Role.NUMBER))[0]
        leading = [n for n, role in enumerate(self.lines) if role is Role.DATA]
        roles = [
            heading_role(self.cells[n][label]) if self.cells[n][label] else Role.EXTRA
            for n in leading
        ]
        for place, (n, role) in enumerate(zip(leading, roles, strict=True)):
            line = self.cells[n]
            numbered = any(line[strip] not in ("", "0") for strip in self._where(Role.NUMBER))
            # A heading that we do not know is a fact too, if it stands between two that we do.
            between = (
                place
                and roles[place + 1 : place + 2] == [Role.EXTRA]
                and self.cells[leading[place + 1]][label]
            )
            if numbered or not (
                role in _OF_LANGUAGE or (between and not gloss_share([line[label]]))
            ):
                return
            if n not in self.fixed_lines:
                self.lines[n] = (
                    role if role is Role.GLOTTOCODE or role is Role.GROUP else Role.EXTRA
                )

    def _find_extras(self) -> None:
        strips = [strip for strip in self._where(Role.FORM) if strip not in self.fixed_strips]
        usual_script = Counter(_script(self._body(strip)) for strip in strips[:40])
        leading = True
        for strip in strips:
            name, body = self.names[strip], self._body(strip)
            role = heading_role(self.headings[strip] or name)
            values = [cell for cell in body if cell]
            before = self.names[strip - 1]
            suffix = name[len(before) :] if before and name.startswith(before) else ""
            if not name and not values:
                found = Role.SKIP
            elif not leading and (self.headings[strip] or suffix):
                own = role if self.headings[strip] else heading_role(suffix)
                found = own if own in _OF_WORD else Role.EXTRA if own is Role.EXTRA else Role.FORM
            elif role is Role.WEIGHT:
                found = Role.WEIGHT
            elif leading and self._is_letters(values, len(strips)):
                found = Role.LETTERS
            elif leading and role in (Role.CODE, Role.ROOT):
                found = role if role not in self.strips else Role.EXTRA
            elif role is Role.COMMENT and not leading and self.names.count(name) > 1:
                found = Role.COMMENT
            elif (
                role in (Role.EXTRA, Role.COMMENT, Role.ID)
                or (role is Role.NUMBER and name != "N" and leading)
                or (leading and (not name or name[0] == "#" or "gloss" in name.casefold()))
                or (leading and role is Role.CONCEPT and plain(name) != "english")
            ):
                found = Role.EXTRA
            else:
                found = Role.FORM
                if leading and heading_role(self.names[strip]) is None and len(usual_script) == 2:
                    # A second gloss, in the script of the national language.
                    own_script = _script(body)
                    found = Role.EXTRA if own_script in ("HANGUL", "CJK", "THAI") else found
            self.strips[strip] = found
            leading = leading and found is not Role.FORM
        if Role.FORM not in self.strips:
            raise StammbaumError("No language with words was found.")

    def _is_letters(self, values: list[str], strips: int) -> bool:
        if self.wanted not in (None, "letters") or (len(values) < 3 and not self.wanted):
            return False
        sizes = Counter(len(value) for value in values if re.fullmatch(r"[A-Za-z\d*?.\-]+", value))
        size, count = sizes.most_common(1)[0] if sizes else (0, 0)
        # Unlike words of equal length, such strings nearly all begin with the first class.
        begin = Counter(value[0].lower() for value in values).most_common(1)
        return (
            max(3, strips - 4) <= size < strips
            and count > 0.9 * len(values)
            and begin[0][1] > count / 2
        )

    def _content(self) -> Content:
        strips = self._where(Role.FORM)
        labels = {cell.casefold() for s in self._where(Role.CONCEPT) for cell in self._body(s)}
        if sum(self.names[strip].casefold() in labels for strip in strips) > 0.9 * len(strips):
            return "distances"
        cells = [cell for strip in strips[:60] for cell in self._body(strip)[:60]]
        corner = {plain(self.names[strip]) for strip in self._where(Role.CONCEPT)}
        if corner & CHARACTER_HEADINGS and gloss_share(list(labels)) < 0.3:
            return "characters"
        return "characters" if _coded(cells) > 0.9 else "words"

    def _find_codes(self) -> Codes:
        wanted, forms = self.wanted, self._where(Role.FORM)
        beside = [s for s in forms[1:] if s not in self.fixed_strips and self._holds_codes(s)]
        for strip in beside:
            if strip - 1 not in beside or self.strips[strip - 1] is Role.FORM:
                self.strips[strip] = Role.CODE
        for strip in self._where(Role.FORM):
            if (
                not self.names[strip]
                and not self.headings[strip]
                and strip not in self.fixed_strips
            ):
                self.strips[strip] = Role.SKIP
        forms = self._where(Role.FORM)
        below = self._code_lines(forms)
        if wanted == "next-row" or (not wanted and len(below) > self.lines.count(Role.DATA) / 6):
            for n in below:
                self.lines[n] = Role.CODE
        if wanted:
            return wanted
        if Role.CODE in self.lines:
            return "next-row"
        if Role.LETTERS in self.strips:
            return "letters"
        if Role.CODE in self.strips[forms[0] :]:
            return "next-column"
        return self._set_per_row(forms) or self._glued(forms) or "none"

    def _holds_codes(self, strip: int) -> bool:
        name, before = self.names[strip], self.names[strip - 1]
        body = self._body(strip)
        unnamed = not name or name == before or heading_role(name) in (Role.CODE, Role.NUMBER)
        marked = bool(before) and heading_role(name.removeprefix(before).strip()) in (
            Role.CODE,
            Role.NUMBER,
        )
        if self.strips[strip - 1] is Role.EXTRA or heading_role(self.headings[strip]) is Role.FORM:
            return False
        if marked or heading_role(name) is Role.CODE or (unnamed and self.wanted == "next-column"):
            return True
        if unnamed:
            return _coded(body) > 0.5 or all(map(is_blank, body))
        return _coded(body) > 0.9 and any(cell[:1].isdigit() for cell in body)

    def _code_lines(self, forms: list[int]) -> list[int]:
        labels = self._where(Role.CONCEPT)
        found: list[int] = []
        for above, n in pairwise(n for n, role in enumerate(self.lines) if role is Role.DATA):
            line = self.cells[n]
            unnamed = all(
                line[s] in ("", self.cells[above][s])
                or heading_role(line[s]) in (Role.CODE, Role.NUMBER)
                or heading_role(line[s].removeprefix(self.cells[above][s]).strip())
                in (Role.CODE, Role.NUMBER)
                for s in labels
            )
            cells = [line[strip] for strip in forms]
            coded = _coded(cells) > 0.5 or all(map(is_blank, cells))
            if unnamed and coded and found[-1:] != [above] and n not in self.fixed_lines:
                found.append(n)
        return found

    def _set_per_row(self, forms: list[int]) -> Codes | None:
        glosses = self._body((self._where(Role.CONCEPT) or self._where(Role.NUMBER))[0])
        rows = list(zip(*map(self._body, forms), strict=True))
        shares = [sum(not is_blank(cell) for cell in row) / len(row) for row in rows]
        repeats = [
            n for n in range(1, len(rows)) if shares[n] and glosses[n] in ("", glosses[n - 1])
        ]
        if Role.CODE in self.strips or (Role.ROOT in self.strips and repeats):
            return "set-per-row"
        # A synonym stands below another word, whereas a new set fills the gaps above it.
        under = [
            is_blank(above)
            for n in repeats
            for above, cell in zip(rows[n - 1], rows[n], strict=True)
            if not is_blank(cell)
        ]
        if len(repeats) > len(rows) / 10 and sum(under) > len(under) / 2:
            answers = {
                "set-per-row": SENTENCES["codes"]["set-per-row"],
                "none": "The lines only hold synonyms",
            }
            raise Ambiguous(
                "Concepts run over several lines. Is each line a cognate set?", "codes", answers
            )
        return None

    def _glued(self, forms: list[int]) -> Codes | None:
        codes: dict[int, set[int]] = defaultdict(set)
        words = inner = ending = 0
        for strip in forms:
            for line, cell in enumerate(self._body(strip)[:300]):
                for word in () if is_blank(cell) else re.split(r"\s*[,;/~]\s*", cell):
                    words += 1
                    if found := GLUED.fullmatch(word):
                        ending += 1
                        inner += any(map(str.isdigit, found[1]))
                        codes[line].add(int(found[2]))
        if ending <= 0.7 * words or inner > 0.02 * words:
            return None
        # Codes count up from the start in every concept, and tones do not.
        counting = sum(min(c) <= 1 and max(c) - min(c) < len(c) for c in codes.values()) / len(
            codes
        )
        if 0.5 < counting < 0.9:
            answers = {"glued": SENTENCES["codes"]["glued"], "none": "They are tones"}
            raise Ambiguous("Words end in digits. Are these cognate codes?", "codes", answers)
        return "glued" if counting >= 0.9 else None

    def skip_footnotes(self, after_gap: list[bool]) -> None:
        """A lone cell is a concept without words only where a concept could stand."""
        full = [n for n, line in enumerate(self.cells) if filled(line) > 1]
        ended = False
        for n, line in enumerate(self.cells):
            if filled(line) == 1 and self.lines[n] is Role.DATA and n not in self.fixed_lines:
                strip, text = next((s, cell) for s, cell in enumerate(line) if cell)
                ended |= n > full[-1] and after_gap[n]
                prose = (
                    len(text.split()) > 4
                    or text.endswith(":")
                    or (text.isupper() and len(text) > 3)
                )
                is_concept = self.strips[strip] is Role.CONCEPT and Role.NUMBER not in self.strips
                if self.strips[strip] is not Role.FORM and (ended or prose or not is_concept):
                    self.lines[n] = Role.SKIP
