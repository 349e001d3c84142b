"""Roles in a table with one word per row."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import combinations

from stammbaum.io.tables.cells import is_blank, is_code, is_number, is_prose, whole_number
from stammbaum.io.tables.code_evidence import groups_like_words
from stammbaum.io.tables.reading import SENTENCES, Reading, Role
from stammbaum.io.tables.shape import (
    WORD_ROLES,
    Shape,
    chosen_columns,
    chosen_rows,
    filled,
    first_column,
    is_remark,
    require_aligned,
)
from stammbaum.io.tables.sheets import Sheet, column_letter
from stammbaum.io.tables.vocabulary import gloss_share, heading_rank, heading_role, plain
from stammbaum.model.errors import Ambiguous, StammbaumError
from stammbaum.model.wordlist import Status, tidy

_MEANING_ROLES = (Role.CONCEPT, Role.NUMBER)
_GLOTTOCODE = re.compile(r"[a-z]{4}\d{4}")
_WORD_CLASSES = {"n", "v", "a", "p", "adj", "adv", "num", "pro", "pron"}
_SAMPLE = 20_000


def by_headings(sheet: Sheet, reading: Reading) -> Shape | None:
    chosen = chosen_rows(sheet, reading)
    given = [row for row, role in chosen.items() if role is Role.HEADER]
    for header in given or [row for row in range(min(200, len(sheet.rows))) if row not in chosen]:
        headings = sheet.rows[header]
        if is_remark(headings) or (not given and sum(map(bool, map(heading_role, headings))) < 2):
            continue
        body = [row for row in sheet.rows[header + 1 : header + _SAMPLE] if filled(row) > 1]
        roles = _heading_roles(headings, body)
        fixed = chosen_columns(sheet, reading)
        roles = [
            fixed.get(column, Role.EXTRA if role in fixed.values() else role)
            for column, role in enumerate(roles)
        ]
        if _is_complete(roles, headings, body, forced=reading.layout == "long"):
            if Role.LANGUAGE in roles:
                free = [column for column in range(len(roles)) if column not in fixed]
                _weigh_codes(roles, headings, body, free)
                if Role.LANGUAGE not in fixed.values():
                    _find_dialects(roles, headings, body, free)
            shape = _shape(sheet, reading, roles, header)
            if Role.LANGUAGE in roles or sheet.rows.count(headings) == 1:
                require_aligned(shape, header)
            return shape
    return None


def _heading_roles(headings: list[str], body: list[list[str]]) -> list[Role]:
    roles = [Role.EXTRA] * len(headings)
    known = [column for column, heading in enumerate(headings) if heading_role(heading)]
    # An empty column loses to a filled one of the same role.
    known.sort(key=lambda c: (not any(row[c] for row in body), heading_rank(headings[c])))
    for column in known:
        role = heading_role(headings[column])
        values = [row[column] for row in body if row[column]]
        if role is Role.NUMBER and len(set(values)) == len(values):
            role = Role.ID
        if role is Role.STATUS and not {value.casefold() for value in values} <= set(Status):
            continue
        # `Class` may well be a word class.
        if plain(headings[column]) in ("class", "code", "set") and _share(values, is_code) < 0.5:
            continue
        if role and role not in roles and role is not Role.WEIGHT:
            roles[column] = role
    return roles


def _weigh_codes(
    roles: list[Role], headings: list[str], body: list[list[str]], free: list[int]
) -> None:
    """A heading may promise codes that are none, and codes may stand under any heading."""
    concept = first_column(roles, _MEANING_ROLES)
    word = first_column(roles, WORD_ROLES)
    for column in free:
        values = [row[column] for row in body if row[column]]
        if roles[column] is Role.CODE and values:
            word_classes = plain(headings[column]) == "class" and all(
                value.casefold() in _WORD_CLASSES for value in values
            )
            if (word_classes and {"n", "v"} <= set(map(str.casefold, values))) or _share(
                values, is_prose
            ) > 0.5:
                roles[column] = Role.EXTRA
    for column in free:
        if Role.CODE in roles or Role.PARTS in roles:
            return
        # Tones go with cognates too, where they correspond regularly.
        unknown = not heading_role(headings[column]) and "ton" not in plain(headings[column])
        if (
            roles[column] is Role.ROOT
            or (unknown and _share([whole_number(row[column]) for row in body], is_code) > 0.9)
        ) and groups_like_words((row[concept], row[word], row[column]) for row in body):
            roles[column] = Role.CODE


def _find_dialects(
    roles: list[Role], headings: list[str], body: list[list[str]], free: list[int]
) -> None:
    """A second column of names counts if it tells apart whole lists of one language."""
    language = roles.index(Role.LANGUAGE)
    concept = first_column(roles, _MEANING_ROLES)
    for column in free:
        if roles[column] is Role.EXTRA and heading_role(headings[column]) is Role.LANGUAGE:
            finer = {(row[language], row[concept], row[column]) for row in body}
            gain = len(finer) - len({cell[:2] for cell in finer})
            if gain > len({row[concept] for row in body}) / 2:
                roles[column] = Role.LANGUAGE
                return


def without_headings(sheet: Sheet, reading: Reading) -> Shape | None:
    """Glosses and words, and nothing else, are the list of the language that names the file."""
    rows = [n for n, row in enumerate(sheet.rows) if filled(row) > 1 and not is_remark(row)]
    gloss, word = sheet.rows[rows[0]][:2]
    if sheet.width > 2 or heading_role(gloss) or heading_role(word) or not gloss_share([gloss]):
        return None
    return _shape(sheet, reading, [Role.CONCEPT, Role.FORM], rows[0], headed=False)


def _is_complete(
    roles: list[Role], headings: list[str], body: list[list[str]], forced: bool
) -> bool:
    if set(roles).isdisjoint(WORD_ROLES) or set(roles).isdisjoint(_MEANING_ROLES):
        return False
    if Role.LANGUAGE in roles:
        # In a wide table with the corner `Language`, the glosses may include `word` and `meaning`.
        return len(headings) < 60 or gloss_share(headings) < 0.3
    # Without a language column it is one language's list, unless other columns hold words too.
    unknown = [c for c, heading in enumerate(headings) if heading and not heading_role(heading)]
    forms = [heading for heading in headings if heading_role(heading) is Role.FORM]
    word = first_column(roles, WORD_ROLES)
    wordy = _share([row[word] for row in body], is_number) < 0.5
    others = [c for c in unknown if sum(bool(row[c]) for row in body) > len(body) / 2]
    return forced or (wordy and not others and len(set(forms)) == len(forms))


def _share(values: list[str], test: Callable[[str], object]) -> float:
    values = [value for value in values[:2000] if not is_blank(value)]
    return sum(map(bool, map(test, values))) / len(values) if values else 1.0


def _shape(
    sheet: Sheet, reading: Reading, roles: list[Role], start: int, *, headed: bool = True
) -> Shape:
    headings = sheet.rows[start] if headed else None
    # A lone cell may be a word whose names stand above it, but at the left it is a footnote.
    left = min(column for column, role in enumerate(roles) if role is not Role.EXTRA)
    rows = [
        Role.SKIP
        if row == headings or is_remark(row) or (filled(row) < 2 and any(row[: left + 1]))
        else Role.DATA
        for row in sheet.rows
    ]
    rows[: start + headed] = [Role.SKIP] * start + [Role.HEADER] * headed
    for number, role in chosen_rows(sheet, reading).items():
        rows[number] = role
    coded = Role.CODE in roles or Role.PARTS in roles
    return Shape(sheet, "long", rows, roles, reading.codes or ("column" if coded else "none"))


def by_contents(sheet: Sheet, reading: Reading) -> Shape | None:
    """Without known headings, languages and concepts are the columns that repeat and cross."""
    usual = [
        n for n, row in enumerate(sheet.rows[:_SAMPLE]) if filled(row) > 2 and not is_remark(row)
    ]
    columns = [[tidy(sheet.rows[n][c]) for n in usual] for c in range(min(sheet.width, 40))]
    chosen = chosen_columns(sheet, reading)
    roles = [chosen.get(column, Role.EXTRA) for column in range(sheet.width)]
    free = [c for c, values in enumerate(columns) if c not in chosen and any(values)]
    if Role.LANGUAGE not in roles or set(roles).isdisjoint(_MEANING_ROLES):
        pair = _crossing(columns, [c for c in range(len(columns)) if c in free or c in chosen])
        if pair:
            language, concept = _which_is_which(pair, columns, roles)
            roles[language], roles[concept] = Role.LANGUAGE, Role.CONCEPT
    if Role.LANGUAGE in roles and Role.CONCEPT in roles:
        _other_roles(columns, [c for c in free if roles[c] is Role.EXTRA], roles)
    if set(roles).isdisjoint(WORD_ROLES) or Role.LANGUAGE not in roles or Role.CONCEPT not in roles:
        if reading.layout != "long":
            return None
        raise StammbaumError(
            "It is not clear which columns hold the language, the concept and the word. "
            "Name them, as in --columns A=language,B=concept,C=form."
        )
    languages, concepts = (columns[roles.index(role)] for role in (Role.LANGUAGE, Role.CONCEPT))
    # A heading occurs only once in its column, unlike the languages and concepts below it.
    headed = languages.count(languages[0]) == 1 and concepts.count(concepts[0]) == 1
    return _shape(sheet, reading, roles, usual[0], headed=headed)


def _crossing(columns: list[list[str]], candidates: list[int]) -> tuple[int, int] | None:
    def names(values: list[str]) -> bool:
        repeated = 2 <= len(set(values[1:])) <= len(values) / 2
        repeated &= _share(values[1:], _GLOTTOCODE.fullmatch) < 0.9
        return repeated and _share(values, is_code) < 0.5 and not any(map(is_blank, values[:200]))

    # In a wide table, words of two related languages can repeat and cross by chance.
    if len(columns[0]) < max(6, 2 * sum(map(any, columns))):
        return None
    best, found = 0.0, None
    for a, b in combinations([c for c in candidates if names(columns[c])], 2):
        pairs = len(set(zip(columns[a], columns[b], strict=True)))
        # Nearly every row is another pair, and a good part of all possible pairs occurs.
        distinct, dense = (
            pairs / len(columns[a]),
            pairs / len(set(columns[a])) / len(set(columns[b])),
        )
        enough = pairs >= 1.2 * max(len(set(columns[a])), len(set(columns[b])))
        if distinct > 0.6 and dense > 0.35 and enough and distinct * dense > best + 0.02:
            best, found = distinct * dense, (a, b)
    return found


def _which_is_which(
    pair: tuple[int, int], columns: list[list[str]], roles: list[Role]
) -> tuple[int, int]:
    a, b = pair
    if roles[a] is Role.LANGUAGE or roles[b] is Role.CONCEPT:
        return a, b
    if roles[b] is Role.LANGUAGE or roles[a] is Role.CONCEPT:
        return b, a
    lead = gloss_share(columns[b]) - gloss_share(columns[a])
    ratio = len(set(columns[b])) / len(set(columns[a]))
    if abs(lead) < 0.15 and 1 / 3 < ratio < 3:
        answers = {f"{column_letter(c)}=language": f"such as {columns[c][-1]}" for c in pair}
        raise Ambiguous(
            f"{SENTENCES['layout']['long']}, but which column has the languages?",
            "columns",
            answers,
        )
    return (a, b) if (lead > 0 if abs(lead) >= 0.15 else ratio > 1) else (b, a)


def _other_roles(columns: list[list[str]], free: list[int], roles: list[Role]) -> None:
    def follows(column: int, role: Role) -> bool:
        """Whether each language, or each concept, has one value in this column."""
        key = columns[roles.index(role)]
        return len(set(zip(key, columns[column], strict=True))) <= 1.02 * len(set(key)) + (
            len(key) > 30
        )

    for column in free:
        values = columns[column]
        numeric = _share(values[1:], is_number) > 0.95
        spaced = _share(values, lambda v: re.fullmatch(r"\S{1,4}( \S{1,4})+", v)) > 0.8
        if follows(column, Role.LANGUAGE):
            is_glottocode = _share(values[1:], _GLOTTOCODE.fullmatch) > 0.9
            role = Role.GLOTTOCODE if is_glottocode else Role.EXTRA
        elif follows(column, Role.CONCEPT):
            distinct = len(set(values)) > 0.9 * len(set(columns[roles.index(Role.CONCEPT)]))
            role = Role.NUMBER if numeric and distinct else Role.EXTRA
        elif numeric and len(set(values)) == len(values):
            role = Role.ID
        elif _share(values[1:], is_code) > 0.8:
            role = Role.CODE
        elif sum(map(bool, values)) < len(values) / 2:
            role = Role.EXTRA
        else:
            role = Role.SEGMENTS if spaced else Role.FORM
        roles[column] = Role.EXTRA if role in roles else role
