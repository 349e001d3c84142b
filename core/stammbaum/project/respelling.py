"""Changing many words at once: replacing, and transcribing by a language's spelling rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.language_facts import SPELLING
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Language, Word, Wordlist, tidy
from stammbaum.phonetics.alignment import GAP, is_stale, without_gaps
from stammbaum.phonetics.search import Query, SoundPattern, TextPattern
from stammbaum.phonetics.segments import tokens
from stammbaum.phonetics.spelling import rules_of, transcriber
from stammbaum.project import edits
from stammbaum.project.store import Change, Edit

Field = Literal["form", "segments", "comment"]
_FIRST_SEGMENTS = "Segments as imported"


class Rewrite(NamedTuple):
    word: Word
    old: str
    new: str
    after: Word


def with_segments(word: Word, text: str) -> Word:
    """As many sounds as before keep their places in the alignment."""
    new, row = text.split(), word.alignment
    if row and not is_stale(word) and len(without_gaps(new)) == len(without_gaps(row.split())):
        sounds = iter(without_gaps(new))
        row = " ".join(cell if cell in (GAP, "(", ")") else next(sounds) for cell in row.split())
    kept = {_FIRST_SEGMENTS: word.segments, **word.extra} if word.segments else word.extra
    return word._replace(segments=" ".join(new), alignment=row, extra=kept)


def replacements(
    wordlist: Wordlist, words: Sequence[Word], query: Query, by: str, field: Field, run: Run
) -> list[Rewrite]:
    """A search by sounds always changes the segments."""
    pattern = SoundPattern(query) if query.sounds else TextPattern(query)
    found = []
    for word in run.each("Replacing", words):
        if isinstance(pattern, SoundPattern):
            old, new = (" ".join(row) for row in (tokens(word), pattern.replaced(tokens(word), by)))
        else:
            old = getattr(word, field)
            new = pattern.replaced(old, by)
        if new is old or tidy(new) == tidy(old):
            continue
        if field == "comment" and not query.sounds:
            after = word._replace(comment=new.strip())
        elif not tidy(new):
            raise StammbaumError(f"Nothing would be left of ‘{old}’.")
        elif query.sounds or field == "segments":
            after = with_segments(word, tidy(new))
        else:
            after = edits.respelled(word, new, wordlist.languages[word.language])
        found.append(Rewrite(word, old, tidy(new), after))
    return found


def transcriptions(
    language: Language, words: Iterable[Word], rules: str, overwrite: bool = False
) -> list[Rewrite]:
    """Segments that the earlier rules did not make are kept, unless `overwrite`."""
    earlier, now = rules_of(language), transcriber(rules)
    found = []
    for word in words:
        new = now(word.form) if rules.strip() else ""
        ours = not word.transcription or (
            earlier is not None and word.segments == earlier(word.form)
        )
        after = word
        if ours:
            after = with_segments(word, new)._replace(extra=word.extra)
        elif overwrite and new and new != word.segments:
            after = with_segments(word, new)
        found.append(Rewrite(word, word.form, " ".join(tokens(after)), after))
    return found


def rewrite(wordlist: Wordlist, found: Sequence[Rewrite]) -> Edit:
    """A word that has changed since the preview is left alone."""
    changes = [
        Change("word", item.word.id, item.word, item.after)
        for item in found
        if wordlist.words.get(item.word.id) == item.word != item.after
    ]
    return Edit(f"Replace in {counted(len(changes), 'word')}", changes)


def set_rules(wordlist: Wordlist, language: Language, rules: str, overwrite: bool) -> Edit:
    words = [word for word in wordlist.words.values() if word.language == language.id]
    changes = rewrite(wordlist, transcriptions(language, words, rules, overwrite)).changes
    extra = {
        name: text for name, text in {**language.extra, SPELLING: rules.strip()}.items() if text
    }
    changes.append(Change("language", language.id, language, language._replace(extra=extra)))
    return Edit(f"Transcribe {language.name}", changes)
