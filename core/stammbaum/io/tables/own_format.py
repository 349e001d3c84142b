"""The long table that Stammbaum writes, which LingPy and EDICTOR also read.

Columns about a language, concept or set carry a prefix and are filled on its first row only.
After the prefix, a name that starts with `#` is one of our own fields.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from stammbaum.io.tables.reading import Role
from stammbaum.io.tables.shape import Shape
from stammbaum.io.tables.vocabulary import heading_role
from stammbaum.model.errors import StammbaumError
from stammbaum.model.wordlist import CognateSet, Word, Wordlist
from stammbaum.phonetics.segments import tokens

LANGUAGE, CONCEPT, SET, WORD = "LANGUAGE:", "CONCEPT:", "SET:", "WORD:"
AUTOMATIC, MORE_SETS, MACHINE = "AUTOMATIC_TOKENS", "MORE_COGIDS", "MACHINE_CODED"
CONVENTIONS: dict[str, Any] = {
    "scope": "global",
    "missing_marks": (),
    "synonym_marks": (),
    "loan_marks": (),
}
_ALWAYS = ("ID", "DOCULECT", "CONCEPT", "FORM", "TOKENS", "COGID", "STATUS", "DOUBT")
_USUAL = ("ALIGNMENT", "COGIDS", "VALUE", "ROOT", "NOTE", "EXCLUDED", "GLOTTOCODE", "SUBGROUP")
# LingPy takes these for its own columns too.
_ALIASES = {"orthography", "sonars", "classes", "weights", "numbers", "langid", "prostrings", "iso"}
# A TSV cell cannot hold these, since LingPy and EDICTOR know no quoting.
_PICTURES = {"\t": "␉", "\n": "␊", "\r": "␍"}
_PICTURED, _UNPICTURED = (
    str.maketrans(_PICTURES),
    str.maketrans({b: a for a, b in _PICTURES.items()}),
)
_FORMULA = re.compile(r"'*[=+\-@]")


def is_ours(shape: Shape) -> bool:
    return shape.layout == "long" and {Role.STATUS, Role.DOUBT, Role.ID} <= set(shape.columns)


def take(extra: dict[str, str], prefix: str) -> dict[str, str]:
    """Remove and return the cells whose headings have this prefix."""
    if not extra:
        return {}
    return {name[len(prefix) :]: extra.pop(name) for name in list(extra) if name.startswith(prefix)}


def take_own(extra: dict[str, str]) -> tuple[dict[str, str], bool, str]:
    """Leave a word's own extra cells, and return its sets', the automatic flag and more codes."""
    found = take(extra, SET), bool(extra.pop(AUTOMATIC, "")), extra.pop(MORE_SETS, "")
    extra.update(take(extra, WORD))
    return found


def described_sets(word: Word) -> list[int]:
    """The first has the `SET:` columns, and the rest share one, as a JSON list."""
    return [*word.sets, *filter(None, word.parts)]


def other_sets(cell: str) -> list[dict[str, str]]:
    try:
        return [
            {str(name): str(text) for name, text in about.items()}
            for about in json.loads(cell or "[]")
        ]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise StammbaumError(f"A cell of the column {SET}#others is damaged.") from error


def for_tsv(cell: str) -> str:
    cell = cell if cell.isprintable() else cell.translate(_PICTURED)
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell


def for_csv(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def from_csv(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def restored(rows: list[list[str]], separator: str | None) -> list[list[str]]:
    if separator == "tab":
        return [[c if c.isascii() else c.translate(_UNPICTURED) for c in row] for row in rows]
    if separator:
        return [list(map(from_csv, row)) for row in rows]
    return rows


def table(wordlist: Wordlist, *, numbered: bool = False) -> Iterator[list[str]]:
    """The heading and then the rows. `numbered` gives the whole-number IDs that EDICTOR needs."""
    records = list(_records(wordlist, numbered))
    used = dict.fromkeys(name for record in records for name in record)
    others = sorted(used, key=lambda name: name.startswith((LANGUAGE, CONCEPT, SET)))
    headings = list(dict.fromkeys([*_ALWAYS, *(name for name in _USUAL if name in used), *others]))
    yield headings
    for record in records:
        yield [record.get(name, "") for name in headings]


def _records(wordlist: Wordlist, numbered: bool) -> Iterator[dict[str, str]]:
    languages, concepts = dict(wordlist.languages), dict(wordlist.concepts)
    undescribed = dict(wordlist.sets)
    ids = _ids(wordlist, numbered)
    headings: dict[str, str] = {}

    def about(language: int | None, concept: int | None) -> dict[str, str]:
        cells: dict[str, str] = {}
        if language is not None:
            row = wordlist.languages[language]
            cells |= {"DOCULECT": row.name, "GLOTTOCODE": row.glottocode, "SUBGROUP": row.group}
            if languages.pop(language, None):
                cells |= _prefixed(LANGUAGE, {"#id": row.key, **row.extra})
        if concept is not None:
            cells["CONCEPT"] = wordlist.concepts[concept].name
            if item := concepts.pop(concept, None):
                own = {"#id": item.key, "#reviewed": "1" * item.reviewed}
                cells |= _prefixed(CONCEPT, {**own, **item.extra})
        return cells

    for word in wordlist.words.values():
        cells = {"ID": ids[word.id], **about(word.language, word.concept), **_word_cells(word)}
        if numbered and word.key != ids[word.id]:
            cells["SOURCE_ID"] = word.key
        for name, cell in word.extra.items():
            cells[headings.get(name) or headings.setdefault(name, _extra_heading(name))] = cell
        if word.all_sets:
            cells["ROOT"] = wordlist.sets[word.all_sets[0]].root
            first, *rest = (_set_cells(undescribed.pop(n, None)) for n in described_sets(word))
            cells |= _prefixed(SET, {name: cell for name, cell in first.items() if name != "#root"})
            if any(rest):
                cells[SET + "#others"] = json.dumps(rest, ensure_ascii=False)
        yield {name: cell for name, cell in cells.items() if cell}
    if not numbered:
        wordless = [about(n, None) for n in list(languages)] + [
            about(None, n) for n in list(concepts)
        ]
        yield from ({name: cell for name, cell in cells.items() if cell} for cells in wordless)


def _ids(wordlist: Wordlist, numbered: bool) -> dict[int, str]:
    """The words' own IDs, with unused numbers in place of missing or repeated ones."""
    keys = {word.key for word in wordlist.words.values()}
    used, ids, fresh = set(), {}, 0
    for word in wordlist.words.values():
        key = word.key
        if not key or key in used or (numbered and not re.fullmatch("[1-9][0-9]*", key)):
            while str(fresh := max(fresh + 1, word.id)) in keys:
                pass
            key = str(fresh)
        used.add(key)
        ids[word.id] = key
    return ids


def _word_cells(word: Word) -> dict[str, str]:
    return {
        "FORM": word.form,
        "TOKENS": " ".join(tokens(word)),
        "COGID": "".join(map(str, word.sets[:1])),
        "STATUS": word.status.value,
        "DOUBT": "1" * word.doubt,
        "ALIGNMENT": word.alignment,
        "COGIDS": " ".join(str(part or 0) for part in word.parts),
        "VALUE": word.original,
        "NOTE": word.comment,
        "EXCLUDED": "1" * word.excluded,
        MACHINE: "1" * word.machine,
        MORE_SETS: " ".join(map(str, word.sets[1:])),
        AUTOMATIC: "" if word.segments else "1",
    }


def _set_cells(row: CognateSet | None) -> dict[str, str]:
    if row is None:
        return {}
    own = {
        "#root": row.root,
        "#id": row.key if row.key != str(row.id) else "",
        "#donor": row.donor,
        "#note": row.note,
        "#related": " ".join(map(str, row.related)),
        "#possibly_related": " ".join(map(str, row.possibly_related)),
    }
    return {name: cell for name, cell in {**own, **row.extra}.items() if cell}


def _prefixed(prefix: str, cells: Mapping[str, str]) -> dict[str, str]:
    return {prefix + name: cell for name, cell in cells.items()}


def _extra_heading(name: str) -> str:
    """Prefixed if a reader could take it for a column with a meaning."""
    reserved = name.startswith((LANGUAGE, CONCEPT, SET, WORD, AUTOMATIC, MORE_SETS))
    known = heading_role(name) not in (None, Role.EXTRA) or name.casefold() in _ALIASES
    return WORD + name if reserved or known else name
