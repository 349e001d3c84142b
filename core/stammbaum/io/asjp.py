"""The text format of the ASJP database: a preamble, then one block per language."""

from __future__ import annotations

import re

from stammbaum.io.builder import Builder
from stammbaum.model.dataset import Dataset, Origin, Skipped

_LANGUAGE = re.compile(r"([^\s{]+)\{([^}]*)\}")
_ITEM = re.compile(r"(\d+)\.? +([^\t]+?) *(?:\t| {2,})(.*)")
_FACTS = {"Latitude": slice(2, 10), "Longitude": slice(10, 18), "ISO 639-3": slice(39, 42)}


def looks_like(text: str) -> bool:
    return bool(
        re.search(r"^[^\s{]++\{[^}\n]*+\}\s*\n.*\n\d+\.? .*//", text[:20_000], re.MULTILINE)
    )


def read(text: str, name: str) -> Dataset:
    builder, skipped = Builder(), []
    concepts: dict[int, int] = {}
    language = named_at = 0
    for number, line in enumerate(text.split("\n"), 1):
        if head := _LANGUAGE.match(line):
            group = head[2].partition("|")[0]
            language = builder.new_language(head[1], group=group, extra={"Classification": head[2]})
            named_at = number
        elif not language or not line.strip():
            continue
        elif item := _ITEM.match(line):
            if int(item[1]) not in concepts:
                concepts[int(item[1])] = builder.new_concept(item[2], key=item[1])
            cell, _, comment = (part.strip() for part in item[3].partition("//"))
            forms = [form for part in cell.split(",") if (form := part.strip()) not in ("", "XXX")]
            for place, form in enumerate(forms):
                plain = form.removeprefix("%")
                builder.word(
                    language,
                    concepts[int(item[1])],
                    plain,
                    segments=" ".join(_sounds(plain)),
                    original=cell if cell != plain else "",
                    split_off=place > 0,
                    loan=plain != form,
                    comment=comment,
                )
        elif number == named_at + 1:
            facts = {key: line[span].strip() for key, span in _FACTS.items() if line[span].strip()}
            row = builder.languages[language]
            builder.languages[language] = row._replace(extra={**row.extra, **facts})
        else:
            skipped.append(Skipped(f"line {number}", line, "neither a language nor a word"))
    notes = ("Commas separate synonyms, % marks a loan and XXX a missing word.",)
    origin = Origin(name, "ASJP", notes, tuple(skipped))
    return Dataset(wordlist=builder.finish(), origins=(origin,))


def _sounds(form: str) -> list[str]:
    """`~` joins the two symbols before it and `$` the three; `*` and `"` modify one."""
    sounds: list[str] = []
    for symbol in form.replace(" ", "+"):
        if joined := {"~": 2, "$": 3, "*": 1, '"': 1}.get(symbol):
            sounds[-joined:] = ["".join(sounds[-joined:]) + symbol]
        else:
            sounds.append(symbol)
    return sounds
