"""Gathering a table of languages by concepts. See `block` for lines and strips."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from stammbaum.io.builder import described
from stammbaum.io.tables.cells import is_blank, whole_number
from stammbaum.io.tables.entries import Entry, Harvest
from stammbaum.io.tables.fields import OF_WORD, fields_of
from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.shape import Shape
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.wordlist import NO_EXTRA, name_key


def gather(shape: Shape, harvest: Harvest, run: Run) -> None:
    for start, stop in pairwise([*shape.blocks, len(shape.rows)]):
        rows = {n: shape.rows[n] for n in range(start, stop) if shape.rows[n] is not Role.SKIP}
        _Block(shape, harvest, rows).gather(run)


class _Block:
    def __init__(self, shape: Shape, harvest: Harvest, rows: dict[int, Role]) -> None:
        self.shape, self.harvest, self.builder = shape, harvest, harvest.builder
        self.across = shape.layout == "languages-in-columns"
        columns = dict(enumerate(shape.columns))
        self.lines, self.strips = (rows, columns) if self.across else (columns, rows)
        for row in rows:
            for column, role in columns.items():
                if role is Role.SKIP and shape.sheet.rows[row][column]:
                    harvest.skip(shape.sheet, row, column, "its column is not read")
        named = _having(self.lines, Role.LANGUAGE)
        if not named:
            raise StammbaumError("No row or column is marked as the languages' names.")
        self.names = named[0]
        strips = [s for s, role in self.strips.items() if role is Role.FORM or role in OF_WORD]
        self.fields = fields_of(
            {strip: self.cell(self.names, strip) for strip in strips},
            {s: self.cell(n, s) for n in _having(self.lines, Role.HEADER) for s in strips},
        )

    def place(self, line: int, strip: int) -> tuple[int, int]:
        return (line, strip) if self.across else (strip, line)

    def cell(self, line: int, strip: int) -> str:
        row, column = self.place(line, strip)
        return self.shape.sheet.rows[row][column]

    def label(self, line: int, role: Role) -> str:
        return next((self.cell(line, strip) for strip in self.by_role.get(role, ())), "")

    def gather(self, run: Run) -> None:
        self.by_role = {role: _having(self.strips, role) for role in set(self.strips.values())}
        languages = self._languages()
        beside = self._beside()
        below = {a: b for a, b in pairwise(self.lines) if self.lines[b] is Role.CODE}
        for line, concept in self._concepts(languages):
            run.progress("Reading words", line / max(self.lines))
            letters = self._letters(line, len(languages))
            root = self.label(line, Role.ROOT)
            for place, (strip, language) in enumerate(languages.items()):
                cells = {
                    role.value: cell for role, s in beside[strip] if (cell := self.cell(line, s))
                }
                code = cells.pop("code", "")
                if self.shape.codes == "none":
                    code = ""
                elif self.shape.codes == "set-per-row":
                    code = self.label(line, Role.CODE) or root or f"line {line + 1}"
                    cells |= {"root": root} if root else {}
                elif letters:
                    code = letters[place]
                elif line in below:
                    code = self.cell(below[line], strip)
                if (text := self.cell(line, strip)) or (code and self.shape.codes != "set-per-row"):
                    where = (self.shape.sheet, *self.place(line, strip), language, concept)
                    self.harvest.entries.append(Entry(*where, text, code, cells or NO_EXTRA))

    def _languages(self) -> dict[int, int]:
        languages: dict[int, int] = {}
        name = ""
        facts = [
            (n, role)
            for n, role in self.lines.items()
            if role in (Role.GLOTTOCODE, Role.GROUP, Role.EXTRA)
        ]
        for strip in self.by_role.get(Role.FORM, ()):
            # A name in a merged cell stands over the first of its columns only.
            field = self.fields.get(strip)
            name = field.language if field else self.cell(self.names, strip) or name
            if not self.cell(self.names, strip) and not any(
                self.cell(n, strip) for n in self.lines
            ):
                continue
            if not name:
                place = self.shape.sheet.place(*self.place(self.names, strip))
                raise StammbaumError("These words have no language's name.", place=place)
            languages[strip] = number = self.builder.language(name)
            fields = {
                role.value: self.cell(n, strip) for n, role in facts if role is not Role.EXTRA
            }
            extra = {
                self.label(n, Role.CONCEPT) or f"Line {n + 1}": self.cell(n, strip)
                for n, role in facts
                if role is Role.EXTRA and self.cell(n, strip)
            }
            self.builder.languages[number] = described(
                self.builder.languages[number], fields, extra
            )
        if len(set(languages.values())) < len(languages):
            self.harvest.notes.append("Lists with the same name are read as one language.")
        return languages

    def _beside(self) -> dict[int, list[tuple[Role, int]]]:
        """For each strip of words, those that say more about them: by heading, else by place."""
        forms, codes = (self.by_role.get(role, []) for role in (Role.FORM, Role.CODE))
        beside: dict[int, list[tuple[Role, int]]] = {strip: [] for strip in forms}
        names = {s: name_key(self.cell(self.names, s)) for s in self.strips}
        names |= {strip: name_key(field.language) for strip, field in self.fields.items()}
        named = {names[strip]: strip for strip in reversed(forms)}
        codes_first = len(codes) == len(forms) and all(s - 1 in codes for s in forms)
        latest = None
        for strip, role in self.strips.items():
            if role is Role.FORM:
                latest = strip
            elif role in OF_WORD:
                owner = strip + 1 if codes_first and role is Role.CODE else latest
                if strip in self.fields and (owner is None or names[owner] != names[strip]):
                    # A shortened name is understood only right beside its words.
                    owner = named.get(
                        names[strip], owner if owner in (strip - 1, strip + 1) else None
                    )
                if owner is not None:
                    beside[owner].append((role, strip))
                elif strip in self.fields:
                    place = self.shape.sheet.place(*self.place(self.names, strip))
                    language = self.fields[strip].language
                    raise StammbaumError(f"No words are headed ‘{language}’.", place=place)
        return beside

    def _concepts(self, languages: dict[int, int]) -> Iterator[tuple[int, int]]:
        concept, last_gloss, last_number, last_full = 0, "", "", False
        known: dict[str, int] = {}
        by_sets = self.shape.codes == "set-per-row"
        for line in _having(self.lines, Role.DATA):
            gloss, number = (
                self.label(line, Role.CONCEPT),
                whole_number(self.label(line, Role.NUMBER)),
            )
            words = sum(not is_blank(self.cell(line, strip)) for strip in languages)
            full = words > max(3, 0.8 * len(languages))
            same_gloss = name_key(gloss) in ("", name_key(last_gloss))
            if by_sets and name_key(gloss) in known:
                concept = known[name_key(gloss)]
            elif not gloss and not number:
                if not concept or not any(self.cell(line, strip) for strip in languages):
                    for strip in languages:
                        if self.cell(line, strip):
                            self.harvest.skip(
                                self.shape.sheet, *self.place(line, strip), "it has no concept"
                            )
                    continue
            # Two full lines under one gloss are two meanings; a thin second line has synonyms.
            elif self.shape.content != "words" or not (
                same_gloss and number in ("", last_number) and not (gloss and full and last_full)
            ):
                concept = self.harvest.concept(gloss or number, number, set(languages.values()))
                known[name_key(gloss or number)] = concept
                last_gloss, last_number = gloss, number
            last_full = full
            facts = {
                self._heading(strip, role): cell
                for role in (Role.EXTRA, Role.WEIGHT)
                for strip in self.by_role.get(role, ())
                if (cell := self.cell(line, strip))
            }
            row = self.builder.concepts[concept]
            # Later lines of a concept may have other notes, and none is lost.
            merged = {
                k: f"{row.extra[k]}; {v}" for k, v in facts.items() if row.extra.get(k, v) != v
            }
            self.builder.concepts[concept] = row._replace(extra={**row.extra, **facts, **merged})
            yield line, concept

    def _heading(self, strip: int, role: Role) -> str:
        return (
            "weight"
            if role is Role.WEIGHT
            else self.cell(self.names, strip) or f"Heading {strip + 1}"
        )

    def _letters(self, line: int, languages: int) -> str:
        if self.shape.codes != "letters":
            return ""
        letters = re.sub(r"\s", "", self.label(line, Role.LETTERS))
        if letters and len(letters) != languages:
            where = self.place(line, self.by_role[Role.LETTERS][0])
            self.harvest.skip(self.shape.sheet, *where, f"it should have {languages} letters")
            return ""
        return letters


def _having(roles: dict[int, Role], role: Role) -> list[int]:
    return [place for place, found in roles.items() if found is role]
