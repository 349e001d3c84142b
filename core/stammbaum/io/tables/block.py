"""Roles within one block of a wide table.

The rules are written for languages in columns. With languages in rows they see the transpose, in
which a *line* is one of the sheet's columns and a *strip* one of its rows.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from stammbaum.io.tables.cells import is_blank, is_code, is_number, is_prose
from stammbaum.io.tables.fields import OF_WORD, fields_of, roles_of
from stammbaum.io.tables.reading import Codes, Content, Reading, Role
from stammbaum.io.tables.shape import (
    filled,
)
from stammbaum.io.tables.vocabulary import (
    CHARACTER_HEADINGS,
    gloss_share,
    heading_role,
    is_gloss_list,
    plain,
)
from stammbaum.model.errors import StammbaumError

_OF_LANGUAGE = {Role.GLOTTOCODE, Role.GROUP, Role.EXTRA, Role.COMMENT, Role.ID}
_STATES = {"yes", "no", "present", "absent", "true", "false", "+"}


def coded_share(cells: Sequence[str]) -> float:
    """The share of the filled cells that look like codes."""
    cells = [cell for cell in cells[:500] if not is_blank(cell)]
    return sum(map(is_code, cells)) / len(cells) if cells else 0.0


def _script(cells: Sequence[str]) -> str:
    letters = [sign for cell in cells[:60] for sign in cell if sign.isalpha()]
    scripts = Counter(unicodedata.name(letter, "?").split()[0] for letter in letters)
    return scripts.most_common(1)[0][0] if scripts else ""


def _is_varied(cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells[:200] if not is_blank(cell)]
    return len(set(cells)) > len(cells) / 2 and coded_share(cells) < 0.5


def _is_no_language(cells: Sequence[str], leading: bool) -> bool:
    """Figures, sentences or a few values over and over, beside strips of real words."""
    cells = [cell for cell in cells[:200] if not is_blank(cell)]
    if sum(cell[0].isdigit() and not cell[-1].isalpha() for cell in cells) > 0.8 * len(cells):
        # After a language they may be its codes.
        return leading
    few = len(cells) >= 8 and len(set(cells)) <= min(4, len(cells) / 4)
    sentences = [cell for cell in cells if is_prose(cell) and re.search(r"^[A-Z].*[.?!]$", cell)]
    return few or len(sentences) > 0.7 * len(cells)


class Block:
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
            dict(strips),
        )
        self.lines = [
            lines.get(n, Role.DATA if any(line) else Role.SKIP) for n, line in enumerate(cells)
        ]
        self.strips = [strips.get(n, Role.FORM) for n in range(len(cells[0]))]
        # From here on, codes are placed as the transpose sees them.
        swap: dict[str | None, Codes] = {"next-row": "next-column", "next-column": "next-row"}
        self.wanted = reading.codes if across else swap.get(reading.codes, reading.codes)
        self._find_names()
        self._find_square()
        self.order = self._reading_order()
        self._find_labels()
        self._require_names()
        self._find_language_facts()
        self._find_fields()
        self._find_extras()
        self.content = reading.content or self._content()

    def body(self, strip: int) -> list[str]:
        return [self.cells[n][strip] for n, role in enumerate(self.lines) if role is Role.DATA]

    def where(self, role: Role) -> list[int]:
        return [strip for strip, found in enumerate(self.strips) if found is role]

    def _find_names(self) -> None:
        """Among the first lines, find the languages' names and any headings below them."""
        top = [n for n, role in enumerate(self.lines) if role is Role.DATA][:4]
        if Role.LANGUAGE not in self.lines:
            down = {line[0].casefold() for line in self.cells if not is_number(line[0])}

            def fitness(n: int) -> tuple[bool, bool, bool, bool]:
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
                    # In a table of distances, the same names run down the side.
                    len(down & {name.casefold() for name in names}) >= max(2, 0.6 * len(names)),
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
                and sum(map(bool, roles)) > 0.6 * len(roles)
                and n not in self.fixed_lines
            ):
                self.lines[n] = Role.HEADER
        if Role.HEADER in self.lines:
            self.headings = self.cells[self.lines.index(Role.HEADER)]

    def _reading_order(self) -> list[int]:
        """Left to right, or the other way if the glosses stand at the right."""
        strips = list(range(len(self.strips)))
        headed = [s for s in strips if is_gloss_list(self.names[s], self.body(s))]
        if (
            not headed
            or headed[0] < max(3, len(strips) - 4)
            or self.fixed_strips.get(0) is Role.CONCEPT
        ):
            return strips
        return strips[::-1]

    def _find_square(self) -> None:
        """Where the same names run both ways, each is a language, even one like ‘English’."""
        across = {name.casefold(): strip for strip, name in enumerate(self.names) if name}
        strips = range(len(self.strips))
        for strip in (*strips[:3], *strips[-3:]) if not self.fixed_strips else ():
            down = [cell.casefold() for cell in self.body(strip) if cell]
            named = {across[name] for name in down if name in across and not is_number(name)}
            if len(named) >= max(0.8 * len(down), 0.6 * len(across), 2):
                self.fixed_strips = dict.fromkeys(named, Role.FORM) | {strip: Role.CONCEPT}
                self.strips[strip] = Role.CONCEPT
                return

    def _find_labels(self) -> None:
        """Item numbers and glosses stand before the first language, unless headed otherwise."""
        for strip in self.order:
            if Role.CONCEPT in self.strips:
                return
            body = [cell for cell in self.body(strip) if cell]
            if strip in self.fixed_strips:
                continue
            place = self.order.index(strip)
            later = [heading_role(self.names[s]) for s in self.order[place + 1 : place + 4]]
            is_concept = heading_role(self.names[strip]) is Role.CONCEPT
            if not body and is_concept and Role.NUMBER not in self.strips:
                raise StammbaumError(f"There is nothing under ‘{self.names[strip]}’.")
            if not body:
                self.strips[strip] = Role.SKIP
                if is_concept:
                    return
            elif heading_role(self.names[strip]) is Role.WEIGHT:
                continue
            elif sum(map(is_number, body)) > 0.8 * len(body) and not is_concept:
                self.strips[strip] = Role.EXTRA if Role.NUMBER in self.strips else Role.NUMBER
            elif not is_concept and Role.CONCEPT in later and gloss_share(body) < 0.5:
                # It may yet be a set, a weight or a string of codes.
                telling = heading_role(self.names[strip]) in (Role.CODE, Role.ROOT, Role.WEIGHT)
                if not telling and not self._is_letters(body, len(self.strips) - 1):
                    self.strips[strip] = Role.EXTRA
            elif heading_role(self.names[strip]) is Role.EXTRA:
                self.strips[strip] = Role.EXTRA
            else:
                self.strips[strip] = Role.CONCEPT
        if Role.CONCEPT not in self.strips and Role.NUMBER not in self.strips:
            raise StammbaumError("No row or column of concepts was found.")

    def _require_names(self) -> None:
        """Without a heading, the first concept's words would become the languages' names."""
        names = [self.names[strip] for strip in self.where(Role.FORM) if self.names[strip]]
        corner = next((self.names[strip] for strip in self.where(Role.CONCEPT)), "")
        if (
            Role.LANGUAGE not in self.fixed_lines.values()
            and not heading_role(corner)
            and len(corner.split()) < 3
            and gloss_share([corner])
            and sum(not name[0].isupper() for name in names) > len(names) / 2
        ):
            raise StammbaumError(
                f"The table begins with the words for ‘{corner}’. Add the languages' names before "
                "them."
            )

    def _find_fields(self) -> None:
        free = [strip for strip in self.where(Role.FORM) if strip not in self.fixed_strips]
        self.fields = fields_of(
            {strip: self.names[strip] for strip in free}, dict(enumerate(self.headings))
        )
        for strip, role in roles_of(self.fields).items():
            self.strips[strip] = self.fixed_strips[strip] = role

    def _find_language_facts(self) -> None:
        """Dates, Glottocodes and the like stand before the first concept."""
        label = (self.where(Role.CONCEPT) or self.where(Role.NUMBER))[0]
        leading = [n for n, role in enumerate(self.lines) if role is Role.DATA]
        roles = [
            heading_role(self.cells[n][label]) if self.cells[n][label] else Role.EXTRA
            for n in leading
        ]
        for place, (n, role) in enumerate(zip(leading, roles, strict=True)):
            line = self.cells[n]
            numbered = any(line[strip] not in ("", "0") for strip in self.where(Role.NUMBER))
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
        strips = [
            s for s in self.order if self.strips[s] is Role.FORM and s not in self.fixed_strips
        ]
        usual_script = Counter(_script(self.body(strip)) for strip in strips[:40])
        wordy = 2 * sum(_is_varied(self.body(strip)) for strip in strips[:40]) > len(strips[:40])
        first_field = min(map(self.order.index, self.fields), default=len(self.order))
        leading = True
        for strip in strips:
            leading &= self.order.index(strip) < first_field
            name, body = self.names[strip], self.body(strip)
            role = heading_role(self.headings[strip] or name)
            values = [cell for cell in body if cell]
            before = self.names[strip - 1]
            suffix = name[len(before) :] if before and name.startswith(before) else ""
            if not name and not values:
                found = Role.SKIP
            elif not leading and (self.headings[strip] or suffix):
                own = role if self.headings[strip] else heading_role(suffix)
                found = own if own in OF_WORD else Role.EXTRA if own is Role.EXTRA else Role.FORM
            elif role is Role.WEIGHT:
                found = Role.WEIGHT
            elif (leading or strip in strips[-3:]) and self._is_letters(values, len(strips)):
                found = Role.LETTERS
            elif leading and role in (Role.CODE, Role.ROOT):
                found = role if role not in self.strips else Role.EXTRA
            elif role is Role.COMMENT and not leading and self.names.count(name) > 1:
                found = Role.COMMENT
            elif (
                role in (Role.EXTRA, Role.COMMENT, Role.ID, Role.EXCLUDED)
                or (role is Role.NUMBER and name != "N" and leading)
                or (leading and (not name or name[0] == "#" or "gloss" in name.casefold()))
                or (leading and role is Role.CONCEPT and plain(name) != "english")
                or (wordy and (leading or (name and not role)) and _is_no_language(values, leading))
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
        values = [re.sub(r"(?<!\S)(\S) ", r"\1", value) for value in values]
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
        strips = self.where(Role.FORM)
        labels = {cell.casefold() for s in self.where(Role.CONCEPT) for cell in self.body(s)}
        # A triangle without its diagonal lacks one name on each side.
        matching = sum(self.names[strip].casefold() in labels for strip in strips)
        if matching > 0.9 * len(strips) or matching == len(strips) - 1 > 1:
            return "distances"
        cells = [cell for strip in strips[:60] for cell in self.body(strip)[:60]]
        corner = {plain(self.names[strip]) for strip in self.where(Role.CONCEPT)}
        if corner & CHARACTER_HEADINGS and gloss_share(list(labels)) < 0.3:
            return "characters"
        given = [cell.casefold() for cell in cells if not is_blank(cell)]
        stated = sum(cell in _STATES for cell in given) > 0.4 * len(given)
        return "characters" if stated or coded_share(cells) > 0.9 else "words"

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
                is_word = self.strips[strip] is Role.FORM and not (ended and prose)
                if not is_word and (ended or prose or not is_concept):
                    self.lines[n] = Role.SKIP
