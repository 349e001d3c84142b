"""Finding languages, concepts and words by what a person calls them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.wordlist import Concept, Language, Word, Wordlist, name_key

Named = TypeVar("Named", Language, Concept)


def place_of(name: str, names: Iterable[str], kind: str) -> int:
    """The exact name, or else the same in another case or with `_` for spaces."""
    known = list(names)
    for key in (str, name_key, lambda text: name_key(text.replace("_", " "))):
        if key(name) in (keys := list(map(key, known))):
            return keys.index(key(name))
    raise StammbaumError(
        f"There is no {kind} ‘{name}’" + (f", only {listing(known)}." if known else ".")
    )


def named(name: str, rows: Mapping[int, Named], kind: str) -> Named:
    return list(rows.values())[place_of(name, (row.name for row in rows.values()), kind)]


def address(wordlist: Wordlist, word: Word) -> str:
    language, concept = wordlist.languages[word.language], wordlist.concepts[word.concept]
    return f"{language.name}|{concept.name}|{word.form}"


def word_at(wordlist: Wordlist, given: str) -> Word:
    """By its ID, or as `language|concept`, with `|form` added where there are synonyms."""
    if "|" not in given:
        found = [word for word in wordlist.words.values() if word.key == given]
    else:
        language, concept, *form = given.split("|", 2)
        cell = (
            named(language, wordlist.languages, "language").id,
            named(concept, wordlist.concepts, "concept").id,
        )
        found = [word for word in wordlist.words.values() if word[1:3] == cell]
        found = [word for word in found if not form or name_key(word.form) == name_key(form[0])]
    if not found:
        raise StammbaumError(f"There is no word ‘{given}’. Give an ID, or language|concept.")
    if found[1:]:
        choices = listing([address(wordlist, word) for word in found])
        raise StammbaumError(f"‘{given}’ could be any of {choices}.")
    return found[0]
