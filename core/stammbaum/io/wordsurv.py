"""WordSurv 6 XML. Version 7 writes a table, which `tables.varieties` reads."""

from __future__ import annotations

from xml.etree import ElementTree

from stammbaum.io.builder import Builder
from stammbaum.io.tables.cells import split_synonyms
from stammbaum.model.dataset import Dataset, Origin, Skipped
from stammbaum.model.errors import StammbaumError


def looks_like(text: str) -> bool:
    return text.lstrip().startswith(("<?xml", "<survey", "<!"))


def read(text: str, name: str) -> Dataset:
    if "<!ENTITY" in text:
        raise StammbaumError("XML that defines its own entities is not read.")
    try:
        survey = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise StammbaumError("The XML is damaged.", place=f"line {error.position[0]}") from error
    if survey.tag != "survey":
        raise StammbaumError("The only XML that Stammbaum reads is a WordSurv 6 survey.")
    builder, skipped = Builder(), []
    languages = {
        (key := variety.get("id", "")): builder.new_language(
            variety.findtext("name", "").strip() or f"List {key}", key=key, extra=_other(variety)
        )
        for variety in survey.iterfind("word_lists/word_list")
    }
    for number, gloss in enumerate(survey.iterfind("glosses/gloss"), 1):
        meaning = gloss.findtext("name", "").strip() or f"Gloss {number}"
        concept = builder.new_concept(meaning, key=gloss.get("id", ""), extra=_other(gloss))
        for entry in gloss.iterfind("transcriptions/transcription"):
            cell = entry.findtext("name", "").strip()
            language = languages.get(entry.findtext("word_list_id", "").strip())
            if cell and not language:
                skipped.append(Skipped(f"gloss {meaning}", cell, "its word list is not declared"))
            elif language:
                builder.cell(
                    language, concept, cell, split_synonyms(cell, ","), extra=_other(entry)
                )
    if not languages:
        raise StammbaumError("This survey has no word lists.")
    notes = ("Commas separate synonyms.",)
    origin = Origin(name, "WordSurv 6", notes, tuple(skipped))
    return Dataset(wordlist=builder.finish(), origins=(origin,))


def _other(element: ElementTree.Element) -> dict[str, str]:
    texts = {child.tag: (child.text or "").strip() for child in element}
    return {
        tag: text for tag, text in texts.items() if text and tag not in ("name", "word_list_id")
    }
