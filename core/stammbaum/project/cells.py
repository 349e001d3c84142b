"""The words of one language for one concept, as a cell of text that can be typed over."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from stammbaum.io.merge import is_respelling
from stammbaum.io.tables.cells import is_blank, split_synonyms
from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Word, tidy
from stammbaum.project import edits
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit

_BETWEEN = ";"


def cell_text(words: Sequence[Word]) -> str:
    return f"{_BETWEEN} ".join(word.form for word in words)


def words_by_language(project: Project, concept: int) -> dict[int, list[Word]]:
    found: dict[int, list[Word]] = {}
    for word in project.words_of(concept):
        found.setdefault(word.language, []).append(word)
    return found


def fill(project: Project, texts: Mapping[tuple[int, int], str]) -> Edit:
    """Give each (language, concept) its text. A word that is only respelled keeps its coding.

    Another word takes its place uncoded, so a block pasted one row off codes nothing wrongly.
    """
    changes: list[Change] = []
    numbers = count(project.next_id("word"))
    present = {concept: words_by_language(project, concept) for concept in {c for _, c in texts}}
    for (language, concept), text in texts.items():
        words, forms = _unmatched(present[concept].get(language, []), tidy(text))
        speaker = project.tables["language"][language]
        for form in forms:
            if word := next((w for w in words if _is_corrected(w, form)), None):
                words.remove(word)
                changes += edits.set_form(word, form, speaker).changes
            else:
                word = edits.new_word(next(numbers), speaker, concept, form)
                changes.append(Change("word", word.id, None, word))
        changes += edits.remove_words(words).changes
    added, removed = (sum(not change[side] for change in changes) for side in (2, 3))
    verb = {added: "Add", removed: "Remove"}.get(len(changes), "Change")
    return Edit(f"{verb} {counted(len(changes) - min(added, removed), 'word')}", changes)


def _is_corrected(word: Word, form: str) -> bool:
    # In a word of two or three letters, one letter is much.
    return is_respelling(word.form, form, lenient=max(len(word.form), len(form)) <= 3)


def _unmatched(words: Sequence[Word], text: str) -> tuple[list[Word], list[str]]:
    """The words that are no longer in the text, and the forms that are new in it."""
    forms, gone = split_synonyms(text, _BETWEEN), []
    for word in words:
        # A form can itself hold the sign that separates synonyms.
        parts = split_synonyms(word.form, _BETWEEN)
        starts = (n for n in range(len(forms)) if forms[n : n + len(parts)] == parts)
        if (start := next(starts, None)) is None:
            gone.append(word)
        else:
            del forms[start : start + len(parts)]
    return gone, [form for form in forms if not is_blank(form)]
