"""Gathering a table with one word per row."""

from __future__ import annotations

from stammbaum.io.builder import described
from stammbaum.io.tables import own_format
from stammbaum.io.tables.cells import is_yes, whole_number
from stammbaum.io.tables.entries import Entry, Harvest
from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.shape import WORD_ROLES, Shape, first_column
from stammbaum.io.tables.sheets import column_letter
from stammbaum.model.run import Run
from stammbaum.model.wordlist import NO_EXTRA, name_key

_NOT_OF_WORD = (Role.EXTRA, Role.SKIP, Role.LANGUAGE, Role.CONCEPT, Role.NUMBER)


def gather(shape: Shape, harvest: Harvest, run: Run) -> None:
    sheet, builder = shape.sheet, harvest.builder
    numbers = [number for number, role in enumerate(shape.rows) if role is Role.DATA]
    headings = sheet.rows[shape.rows.index(Role.HEADER)] if Role.HEADER in shape.rows else []
    rows = [sheet.rows[number] for number in numbers]
    if own_format.is_ours(shape):
        rows = own_format.restored(rows, sheet.separator)
    extra_names = _extra_names(shape, headings)
    by_role = [(r.value, c) for c, r in enumerate(shape.columns) if r not in _NOT_OF_WORD]
    word_column = first_column(shape.columns, WORD_ROLES)
    names = _labels(shape, rows, Role.LANGUAGE) or [sheet.name] * len(rows)
    items = [whole_number(item) for item in _labels(shape, rows, Role.NUMBER)] or [""] * len(rows)
    glosses = _labels(shape, rows, Role.CONCEPT) or items
    languages = {name: builder.language(name) for name in dict.fromkeys(names) if name}
    concepts = _concepts(glosses, items, harvest)
    for row, number, name, gloss, item in zip(rows, numbers, names, glosses, items, strict=True):
        if number % 4096 == 0:
            run.progress("Reading words", number / len(sheet.rows))
        cells = {role: row[column] for role, column in by_role if row[column]}
        extra = {heading: row[column] for column, heading in extra_names if row[column]}
        language, concept = languages.get(name), concepts.get((gloss, item))
        if language and (extra or "glottocode" in cells or "group" in cells):
            facts = {role: cells.pop(role, "") for role in ("glottocode", "group")}
            more = own_format.take(extra, own_format.LANGUAGE)
            known = builder.languages[language]
            if (
                more
                or (facts["glottocode"] and not known.glottocode)
                or (facts["group"] and not known.group)
            ):
                builder.languages[language] = described(
                    known, facts | {"key": more.pop("#id", "")}, more
                )
        if concept and (more := own_format.take(extra, own_format.CONCEPT)):
            fields = {"key": more.pop("#id", ""), "reviewed": is_yes(more.pop("#reviewed", ""))}
            builder.concepts[concept] = described(builder.concepts[concept], fields, more)
        text = (
            cells.pop("form", "")
            or cells.pop("original", "")
            or "".join(cells.get("segments", "").split())
        )
        if language and concept:
            if item and name_key(gloss) != name_key(builder.concepts[concept].name):
                extra["Gloss"] = gloss
            code = cells.pop("code", "") if shape.codes != "none" else ""
            harvest.entries.append(
                Entry(
                    sheet,
                    number,
                    word_column,
                    language,
                    concept,
                    text,
                    code,
                    cells or NO_EXTRA,
                    extra or NO_EXTRA,
                )
            )
        elif text:
            harvest.skip(
                sheet, number, None, f"it names no {'concept' if language else 'language'}"
            )


def _extra_names(shape: Shape, headings: list[str]) -> list[tuple[int, str]]:
    names: dict[str, int] = {}
    for column, role in enumerate(shape.columns):
        if role is Role.EXTRA:
            letter = column_letter(column)
            name = (headings[column] if headings else "") or f"Column {letter}"
            names[f"{name} ({letter})" if name in names else name] = column
    return [(column, name) for name, column in names.items()]


def _labels(shape: Shape, rows: list[list[str]], role: Role) -> list[str]:
    """The names in a role's columns, such as a language's and its dialect's, put together."""
    columns = [_run_on(shape, rows, c) for c, found in enumerate(shape.columns) if found is role]
    if len(columns) == 1:
        return columns[0]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*columns, strict=True)]


def _run_on(shape: Shape, rows: list[list[str]], column: int) -> list[str]:
    """Where each name is given only once, as in merged cells, it holds for the rows below."""
    labels = [row[column] for row in rows]
    given = [label for label in labels if label]
    if (
        len(given) < len(labels)
        and len(set(given)) > 0.9 * len(given)
        and not own_format.is_ours(shape)
    ):
        for place in range(1, len(labels)):
            labels[place] = labels[place] or labels[place - 1]
    return labels


def _concepts(glosses: list[str], items: list[str], harvest: Harvest) -> dict[tuple[str, str], int]:
    pairs = [pair for pair in dict.fromkeys(zip(glosses, items, strict=True)) if any(pair)]
    distinct = len({(name_key(gloss), item) for gloss, item in pairs})
    # Numbers that restart in each section, or differ from list to list, identify nothing.
    numbered = all(item for _, item in pairs) and len({item for _, item in pairs}) > 0.9 * distinct
    numbered &= len({name_key(gloss) for gloss, _ in pairs}) > 0.8 * distinct
    found: dict[str, int] = {}
    taken: set[int] = set()
    for gloss, item in pairs:
        if (key := item if numbered else name_key(gloss or item)) not in found:
            found[key] = harvest.builder.concept(gloss or item, item if numbered else "", taken)
            taken.add(found[key])
    if numbered and pairs:
        harvest.notes.append("Item numbers identify the concepts.")
    return {
        (gloss, item): found[item if numbered else name_key(gloss or item)] for gloss, item in pairs
    }
