"""The format of Dyen, Kruskal & Black (1992), whose judgements are pairwise."""

from __future__ import annotations

import re

from stammbaum.io.builder import Builder
from stammbaum.io.tables.cells import split_synonyms
from stammbaum.model.dataset import Dataset, Origin, Skipped

_START = re.compile(r"^a \d{3} .*\n+b +\d{3} *\n", re.MULTILINE)
_MEANING = re.compile(r"a (\d{3}) +(\S.*)")
_CLASS = re.compile(r"b +(\d{3})")
_LINK = re.compile(r"c +(\d{3}) +([23]) +(\d{3})")
_FORM = re.compile(r"  \d{3} (\d\d) (\S.{0,14})(.*)")
_MISSING, _UNIQUE = 0, 1


def looks_like(text: str) -> bool:
    return bool(_START.search(text[:200_000]))


def read(text: str, name: str) -> Dataset:
    builder, skipped = Builder(), []
    # The introduction quotes examples, but the data are what follows the last first meaning.
    starts = list(_START.finditer(text))
    start = [found for found in starts if found[0][:5] == min(s[0][:5] for s in starts[:9])][-1]
    first_line = text.count("\n", 0, start.start()) + 1
    concept = code = 0
    for number, line in enumerate(text[start.start() :].split("\n"), first_line):
        if found := _MEANING.match(line):
            concept, code = builder.new_concept(found[2], key=found[1]), _MISSING
        elif found := _CLASS.match(line):
            code = int(found[1])
        elif found := _LINK.match(line):
            a, b = (builder.cognate_set((concept, int(ccn)), ccn) for ccn in (found[1], found[3]))
            kind = "related" if found[2] == "2" else "possibly_related"
            links = {*getattr(builder.sets[a], kind), b}
            builder.sets[a] = builder.sets[a]._replace(**{kind: tuple(sorted(links))})  # type: ignore[arg-type]
        elif found := _FORM.match(line):
            language, cell = builder.language(found[2], key=found[1]), found[3].strip()
            if code == _MISSING:
                if cell:
                    skipped.append(Skipped(f"line {number}", cell, "class 000 means missing"))
                continue
            builder.cell(
                language,
                concept,
                cell,
                split_synonyms(cell, ",") or ["?"],
                sets=()
                if code == _UNIQUE
                else (builder.cognate_set((concept, code), f"{code:03}"),),
                unrelated=code == _UNIQUE,
                doubt=100 <= code < 200 or code >= 400,
            )
        elif line.strip():
            skipped.append(Skipped(f"line {number}", line, "not a meaning, class, link or form"))
    notes = (
        "Class 001 is unrelated to all others; classes 100–199 and 400–499 are doubtful.",
        "Links between classes count in shared-cognate distances, and are not transitive.",
    )
    origin = Origin(name, "Dyen", notes, tuple(skipped))
    return Dataset(wordlist=builder.finish(), origins=(origin,))
