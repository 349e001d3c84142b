"""The words of one language for one concept, as a cell of text that can be typed over."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from stammbaum.io.tables.cells import is_blank, split_synonyms
from stammbaum.model.errors import counted
from stammbaum.model.wordlist import Word, tidy
from stammbaum.project import edits
from stammbaum.project.project import Project
from stammbaum.project.store import Change

_BETWEEN = ";"


def cell_text(words: Sequence[Word]) -> str:
    return f"{_BETWEEN} ".join(word.form for word in words)


def words_by_language(project: Project, concept: int) -> dict[int, list[Word]]:
    found: dict[int, list[Word]] = {}
    for word in project.words_of(concept):
        found.setdefault(word.language, []).append(word)
    return found


def fill(project: Project, texts: Mapping[tuple[int, int], str]) -> edits.Edit:
    """Give each (language, concept) its text. A word that is only respelled keeps its coding."""
    changes: list[Change] = []
    numbers = count(project.next_id("word"))
    present = {concept: words_by_language(project, concept) for concept in {c for _, c in texts}}
    for (language, concept), text in texts.items():
        words, forms = _unmatched(present[concept].get(language, []), tidy(text))
        for word, form in zip(words, forms, strict=False):
            changes += edits.set_form(word, form).changes
        changes += edits.remove_words(words[len(forms) :]).changes
        for form in forms[len(words) :]:
            word = Word(next(numbers), language, concept, form)
            changes.append(Change("word", word.id, None, word))
    verbs = {"Change" if c.before and c.after else "Add" if c.after else "Remove" for c in changes}
    verb = verbs.pop() if len(verbs) == 1 else "Change"
    return edits.Edit(f"{verb} {counted(len(changes), 'word')}", changes)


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
