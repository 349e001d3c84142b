"""What the window's views show: sets, sound correspondences and search results."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from stammbaum.api.files import Input, Options, PathLike, check_output, read
from stammbaum.io.atomic import write_bytes
from stammbaum.io.tables.write import table
from stammbaum.io.write import TABLES
from stammbaum.model.errors import StammbaumError
from stammbaum.model.naming import address, word_at
from stammbaum.model.run import Run
from stammbaum.model.wordlist import DONOR, SOURCE, Word, Wordlist
from stammbaum.phonetics.alignment import units_by_set
from stammbaum.phonetics.search import Query, SoundPattern, TextPattern
from stammbaum.project import respelling
from stammbaum.project.sets import links_of, past


def _wordlist(source: Input, reading: Options) -> Wordlist:
    if not (wordlist := read(source, reading).wordlist).words:
        raise StammbaumError("There are no words here.")
    return wordlist


def about_word(wordlist: Wordlist, word: Word) -> dict[str, Any]:
    return {
        "language": wordlist.languages[word.language].name,
        "concept": wordlist.concepts[word.concept].name,
        "form": word.form,
        "word": address(wordlist, word),
    }


def sets(
    source: Input, word: str | None = None, *, out: PathLike | None = None, reading: Options = None
) -> list[dict[str, Any]]:
    """Every set or, with their alignments and history, those of one word.

    `out` gets those alignments as a table.
    """
    from stammbaum.cognacy.fitting import alignments

    data = read(source, reading)
    wordlist, run = _wordlist(data, None), Run()
    members, links = units_by_set(wordlist.words.values()), links_of(wordlist)
    numbers = sorted(members) if word is None else word_at(wordlist, word).all_sets
    found = []
    for number in numbers:
        row, units = wordlist.sets[number], members.get(number, [])
        about: dict[str, Any] = {
            "set": number,
            "root": row.root,
            "donor": row.donor,
            "note": row.note,
            "source": row.extra.get(SOURCE, ""),
            "links": links.get(number, {}),
            "members": [
                about_word(wordlist, w)
                | {"morpheme": None if part is None else part + 1, "doubt": w.doubt}
                | {"loan": w.loan, "donor": w.extra.get(DONOR, "")}
                for w, part in units
            ],
        }
        if word is not None and units:
            (aligned,) = alignments([[unit.as_word() for unit in units]], run)
            for place, member in enumerate(about["members"]):
                member["alignment"] = aligned.text(place)
            steps = past(data.files[0], number, run) if data.is_project and data.files else []
            about["history"] = [event._asdict() for event in steps]
        found.append(about)
    if out is not None:
        check_output(data, path := Path(out), replace=False)
        if word is None or path.suffix.lower() not in TABLES:
            raise StammbaumError(
                f"Name a word, and a file that ends in one of {', '.join(TABLES)}."
            )
        rows = [[m["language"], *m["alignment"].split()] for s in found for m in s["members"]]
        write_bytes(path, table(rows, path.suffix.lower()))
    return found


def correspondences(source: Input, *, reading: Options = None) -> dict[str, Any]:
    """The recurring patterns, commonest first, and the members that break them."""
    from stammbaum.cognacy.patterns import Cell, find_patterns

    wordlist = _wordlist(source, reading)
    found, names = find_patterns(wordlist, Run()), [r.name for r in wordlist.languages.values()]

    def odd(cell: Cell) -> dict[str, Any]:
        return about_word(wordlist, cell.unit.word) | {
            "sound": cell.sound,
            "expected": cell.expected,
        }

    patterns = []
    for number in range(len(found)):
        sites = found.examples(number)
        patterns.append(
            {
                "name": found.name(number),
                "reflexes": {n: s for n, s in zip(names, found.reflexes(number), strict=True) if s},
                "examples": [
                    {"set": site.cognate_set, "column": site.column + 1}
                    for site in map(found.sites.__getitem__, sites)
                ],
                "exceptions": [odd(cell) for site in sites for cell in found.cells(site, odd=True)],
            }
        )
    irregular = [
        about_word(wordlist, item.unit.word) | {"problem": item.problem} for item in found.irregular
    ]
    return {"patterns": patterns, "irregular": irregular}


def search(
    source: Input,
    text: str,
    *,
    sounds: bool = False,
    ignore_tone: bool = False,
    ignore_diacritics: bool = False,
    replace: str | None = None,
    field: respelling.Field = "form",
    reading: Options = None,
) -> list[dict[str, Any]]:
    """The words that match. With `replace`, what each would become; nothing is changed."""
    wordlist, query = (
        _wordlist(source, reading),
        Query(text, sounds, ignore_tone, ignore_diacritics),
    )
    words = list(wordlist.words.values())
    if replace is None:
        pattern = SoundPattern(query) if sounds else TextPattern(query)
        return [about_word(wordlist, word) for word in pattern.matching(words, Run())]
    return [
        about_word(wordlist, item.word) | {"old": item.old, "new": item.new}
        for item in respelling.replacements(wordlist, words, query, replace, field, Run())
    ]
