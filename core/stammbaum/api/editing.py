"""The window's edits, for scripts. Each method of `Editor` is an action of `stammbaum edit`."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, Self

from stammbaum.api.files import PathLike, check_output
from stammbaum.io.source import Source
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.naming import named, place_of, word_at
from stammbaum.model.run import Run
from stammbaum.model.wordlist import SOURCE, WholeWords, Word
from stammbaum.phonetics.alignment import Unit, morphemes_of, typed_row
from stammbaum.phonetics.search import Query
from stammbaum.phonetics.xsampa import to_ipa
from stammbaum.project import aligning, cells, characters, edits, morphemes, respelling, sets
from stammbaum.project.project import Project
from stammbaum.project.store import EXTENSION, Change, Edit, is_project


class Editor:
    """Each call is saved as one undo step, and returns that step's name.

    A word is its ID or `language|concept[|form]`; add `@2` for its second morpheme.
    """

    def __init__(self, project: PathLike, *, new: bool = False) -> None:
        path = Path(project)
        if not (path.suffix.lower() == EXTENSION if new else is_project(path)):
            raise StammbaumError(
                f"Only a project ({EXTENSION}) is edited. ‘convert’ makes one.", file=path
            )
        if new:
            check_output(Dataset(), path, replace=False)
        self._project = Project(path, content=Dataset(path.stem) if new else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._project.close()

    def _apply(self, edit: Edit) -> str:
        return edit.name if self._project.apply(*aligning.kept_aligned(self._project, edit)) else ""

    def _word(self, given: str) -> Word:
        return word_at(self._project.wordlist, given)

    def _unit(self, given: str) -> Unit:
        name, at, number = given.rpartition("@")
        if not (at and number.isdecimal()):
            return Unit(self._word(given))
        units = morphemes_of(self._word(name))
        if not 1 <= int(number) <= len(units):
            raise StammbaumError(f"‘{name}’ has no morpheme {number}. Cut it with ‘segment’.")
        return units[int(number) - 1]

    def _set(self, given: str) -> int:
        if number := self._unit(given).cognate_set:
            return number
        raise StammbaumError(f"‘{given}’ is in no set.")

    def add(self, kind: Literal["language", "concept", "character", "list"], *names: str) -> str:
        """Add languages, concepts, characters, or the concepts of a standard list."""
        project, lists = self._project, edits.STANDARD_LISTS
        if kind == "list":
            title = lists[place_of(" ".join(names).replace("–", "-"), lists, "list")]
            return self._apply(edits.add_standard_list(project, title))
        if kind == "character":
            return self._apply(characters.add(project, names))
        return self._apply(edits.add_names(project, kind, names))

    def type(self, language: str, concept: str, text: str, *, xsampa: bool = False) -> str:
        """Type over a cell of the grid. A semicolon separates synonyms."""
        wordlist = self._project.wordlist
        cell = (
            named(language, wordlist.languages, "language").id,
            named(concept, wordlist.concepts, "concept").id,
        )
        return self._apply(cells.fill(self._project, {cell: to_ipa(text) if xsampa else text}))

    def code(self, *words: str, like: str | None = None) -> str:
        """Put words or morphemes in a new set, or in the set of another."""
        units, project = [self._unit(word) for word in words], self._project
        if len({unit.part is None for unit in units + [self._unit(w) for w in [like] if w]}) > 1:
            raise StammbaumError("Code either whole words or morphemes, not both at once.")
        if not units:
            return ""
        if units[0].part is not None:
            return self._apply(
                morphemes.assign(units, self._set(like))
                if like
                else morphemes.new_set(project, units)
            )
        whole = [unit.word for unit in units]
        return self._apply(
            edits.assign(whole, self._set(like)) if like else edits.new_set(project, whole)
        )

    def merge(self, first: str, *others: str) -> str:
        """Merge the sets of these words or morphemes."""
        numbers = list(dict.fromkeys(map(self._set, (first, *others))))
        return self._apply(edits.merge(self._project, numbers))

    def mark(
        self,
        mark: Literal["unrelated", "uncoded", "loan", "doubt", "excluded"],
        *words: str,
        off: bool = False,
        donor: str | None = None,
    ) -> str:
        """Mark words, or take a mark off. A donor goes with ‘loan’."""
        found = [self._word(word) for word in words]
        if mark == "unrelated" or mark == "uncoded":
            plain = off or mark == "uncoded"
            return self._apply(edits.uncode(found) if plain else edits.mark_unrelated(found))
        if donor and mark == "loan" and not off:
            return self._apply(edits.set_donor(found, donor))
        return self._apply(edits.toggle([w for w in found if getattr(w, mark) == off], mark))

    def segment(self, word: str, segments: str) -> str:
        """Give a word's sounds, with spaces between them and + between morphemes."""
        return self._apply(aligning.set_segments(self._word(word), segments))

    def align(self, word: str, row: str, *more: str) -> str:
        """Give words their rows of an alignment: WORD ROW WORD ROW…, with - for a gap."""
        if len(more) % 2:
            raise StammbaumError("Each word needs a row.")
        rows = [
            (self._word(w), r) for w, r in zip((word, *more[::2]), (row, *more[1::2]), strict=True)
        ]
        changes = [
            Change("word", w.id, w, w._replace(alignment=" ".join(typed_row(w, text))))
            for w, text in rows
        ]
        return self._apply(Edit("Align words", changes))

    def whole_words(self, rule: WholeWords) -> str:
        """Say which morphemes two words must share to be cognate as wholes."""
        return self._apply(morphemes.set_rule(self._project, rule))

    def set(
        self,
        word: str,
        *,
        root: str | None = None,
        donor: str | None = None,
        note: str | None = None,
        source: str | None = None,
    ) -> str:
        """Describe the set that a word is in."""
        row = self._project.wordlist.sets[self._set(word)]
        texts = {"root": root, "donor": donor, "note": note, f"extra:{SOURCE}": source}
        return self._apply(edits.set_texts("cognate_set", row, _given(texts)))

    def link(
        self, first: str, second: str, *, kind: Literal["possibly", "cognate", "none"] = "possibly"
    ) -> str:
        """Link the sets of two words as possibly related or as cognate, or unlink them."""
        links: dict[str, sets.Link] = {"possibly": "possibly_related", "cognate": "related"}
        numbers = self._set(first), self._set(second)
        return self._apply(sets.link(self._project, *numbers, links.get(kind)))

    def language(
        self,
        name: str,
        *,
        group: str | None = None,
        glottocode: str | None = None,
        colour: str | None = None,
        latitude: str | None = None,
        longitude: str | None = None,
        date: str | None = None,
    ) -> str:
        """Describe a language."""
        row = named(name, self._project.wordlist.languages, "language")
        values = (group, glottocode, colour, latitude, longitude, date)
        texts = _given(dict(zip(edits.LANGUAGE_FIELDS, values, strict=True)))
        return self._apply(edits.describe_languages([(row, texts)]))

    def character(
        self,
        name: str,
        *states: str,
        type: str | None = None,
        weight: str | None = None,
        direction: str | None = None,
        excluded: str | None = None,
    ) -> str:
        """Set a character's states, as LANGUAGE=1/2. An empty reason ends its exclusion."""
        project = self._project
        known = project.characters.characters if project.characters else ()
        place = place_of(name, (character.name for character in known), "character")
        fields = zip(characters.FIELDS[1:], (type, weight, direction, excluded), strict=True)
        texts: dict[tuple[int, characters.Cell], str] = {}
        columns = characters.languages(project)
        for language, sign, text in (state.partition("=") for state in states):
            if not sign:
                raise StammbaumError(f"‘{language}’ should look like Latin=1.")
            texts[place, ("state", columns[place_of(language, columns, "language")])] = text
        texts |= {(place, field): str(text) for field, text in fields if text is not None}
        return self._apply(characters.fill(project, texts))

    def transcribe(self, language: str, rules: str, *, overwrite: bool = False) -> str:
        """Give a language the spelling-to-IPA rules in a file, and segment its words by them."""
        wordlist = self._project.wordlist
        row = named(language, wordlist.languages, "language")
        with concerning(Path(rules)):
            text = Source.at(Path(rules)).decode()[0]
            edit = respelling.set_rules(wordlist, row, text, overwrite)
        return self._apply(edit)

    def replace(
        self,
        find: str,
        by: str,
        *,
        field: respelling.Field = "form",
        sounds: bool = False,
        ignore_tone: bool = False,
        ignore_diacritics: bool = False,
    ) -> str:
        """Replace text or sounds in all words. ‘search --replace’ shows what it would do."""
        wordlist, query = (
            self._project.wordlist,
            Query(find, sounds, ignore_tone, ignore_diacritics),
        )
        words = list(wordlist.words.values())
        found = respelling.replacements(wordlist, words, query, by, field, Run())
        return self._apply(respelling.rewrite(wordlist, found))

    def undo(self) -> str:
        """Undo the last step."""
        name = self._project.undo_name
        return f"Undo {name}" if self._project.undo() else ""

    def redo(self) -> str:
        """Redo the step that was last undone."""
        name = self._project.redo_name
        return f"Redo {name}" if self._project.redo() else ""


def _given(texts: dict[str, str | None]) -> dict[str, str]:
    return {field: str(text) for field, text in texts.items() if text is not None}


def edit(project: PathLike, *, new: bool = False) -> Editor:
    """Open a project for editing, or with `new` start an empty one. Use it in a `with` block."""
    return Editor(project, new=new)
