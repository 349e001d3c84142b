"""Every kind of edit, as a named list of row changes for `Project.apply`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from importlib.resources import files
from typing import Any, Literal

from stammbaum.model import language_facts
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.wordlist import (
    DONOR,
    FIRST_FORM,
    FIRST_NAME,
    CognateSet,
    Concept,
    Language,
    Word,
    name_key,
    tidy,
)
from stammbaum.phonetics.segments import CUTS, cut, sounds
from stammbaum.phonetics.spelling import rules_of
from stammbaum.project import characters
from stammbaum.project.project import CHARACTERS, Project, as_tables
from stammbaum.project.store import Change, Edit

Kind = Literal["language", "concept"]
Flag = Literal["loan", "doubt", "excluded"]
STANDARD_LISTS = ("Swadesh 100", "Swadesh 207", "Leipzig-Jakarta")
LANGUAGE_FIELDS = ("group", "glottocode", *language_facts.FACTS)
_FLAG_NAMES = {"loan": "borrowed", "doubt": "doubtful", "excluded": "excluded"}


def _updated(table: str, rows: Iterable[Any], **fields: Any) -> list[Change]:
    return [Change(table, row.id, row, row._replace(**fields)) for row in rows]


def _removed(table: str, rows: Iterable[Any]) -> list[Change]:
    return [Change(table, row.id, row, None) for row in rows]


def _added(table: str, row: Any) -> Change:
    return Change(table, row.id, None, row)


def _these(words: Sequence[Word]) -> str:
    return f"‘{words[0].form}’" if len(words) == 1 else counted(len(words), "word")


def assign(words: Sequence[Word], cognate_set: int) -> Edit:
    return Edit(
        f"Code {_these(words)}",
        _updated("word", words, sets=(cognate_set,), unrelated=False, machine=False),
    )


def new_set(project: Project, words: Sequence[Word]) -> Edit:
    row = CognateSet(project.next_id("cognate_set"))
    changes = [_added("cognate_set", row), *assign(words, row.id).changes]
    return Edit(f"New set for {_these(words)}", changes)


def merge_sets(project: Project, words: Sequence[Word]) -> Edit:
    """All members of these words' sets, in any concept, join the first. So do the words."""
    numbers = list(dict.fromkeys(number for word in words for number in word.sets))
    if not numbers:
        return new_set(project, words)
    return merge(project, numbers, assign([w for w in words if not w.sets], numbers[0]).changes)


def merge(project: Project, numbers: Sequence[int], joining: Sequence[Change] = ()) -> Edit:
    """Make one set of several, after the changes to words in `joining`."""
    wordlist, gone = project.wordlist, set(numbers[1:])
    rows = [wordlist.sets[number] for number in numbers]

    def renumbered(found: Iterable[int], but: int = 0) -> tuple[int, ...]:
        return tuple(
            dict.fromkeys(m for n in found if (m := numbers[0] if n in gone else n) != but)
        )

    def joined(texts: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(filter(None, texts)))

    headings = dict.fromkeys(name for row in rows for name in row.extra)
    merged = rows[0]._replace(
        root=joined(row.root for row in rows),
        donor=joined(row.donor for row in rows),
        note=joined(row.note for row in rows),
        related=tuple(n for row in rows for n in row.related),
        possibly_related=tuple(n for row in rows for n in row.possibly_related),
        extra={name: joined(row.extra.get(name, "") for row in rows) for name in headings},
    )
    words = {word.id: word for number in gone for word in project.members(number)}
    words |= {change.id: change.after for change in joining}
    changes = [
        Change(
            "word",
            word.id,
            wordlist.words[word.id],
            word._replace(
                sets=renumbered(word.sets),
                parts=tuple(numbers[0] if part in gone else part for part in word.parts),
            ),
        )
        for word in words.values()
    ]
    for row in wordlist.sets.values():
        new = merged if row.id == merged.id else row
        if new is merged or row.related or row.possibly_related:
            related, possibly = (renumbered(n, row.id) for n in (new.related, new.possibly_related))
            changes.append(
                Change(
                    "cognate_set",
                    row.id,
                    row,
                    new._replace(related=related, possibly_related=possibly),
                )
            )
    return Edit(f"Merge {counted(len(numbers), 'set')}", changes)


def uncode(words: Sequence[Word]) -> Edit:
    fields = {
        "sets": (),
        "parts": (),
        "unrelated": False,
        "loan": False,
        "doubt": False,
        "machine": False,
    }
    return Edit(f"Uncode {_these(words)}", _updated("word", words, **fields))


def mark_unrelated(words: Sequence[Word]) -> Edit:
    changes = _updated("word", words, sets=(), parts=(), unrelated=True, loan=False, machine=False)
    return Edit(f"Mark {_these(words)} unrelated", changes)


def toggle(words: Sequence[Word], flag: Flag) -> Edit:
    value = not all(getattr(word, flag) for word in words)
    name = f"Mark {_these(words)} {'' if value else 'not '}{_FLAG_NAMES[flag]}"
    return Edit(name, _updated("word", words, **{flag: value}))


def new_word(number: int, language: Language, concept: int, form: str) -> Word:
    form, rules = _required(form, "A word needs a form."), rules_of(language)
    return Word(number, language.id, concept, form, rules(form) if rules else "")


def add_word(project: Project, language: int, concept: int, form: str) -> Edit:
    word = new_word(project.next_id("word"), project.tables["language"][language], concept, form)
    return Edit(f"Add ‘{word.form}’", [_added("word", word)])


def set_form(word: Word, form: str, language: Language | None = None) -> Edit:
    after = respelled(word, form, language)
    return Edit(f"Change ‘{word.form}’ to ‘{after.form}’", [Change("word", word.id, word, after)])


def respelled(word: Word, form: str, language: Language | None = None) -> Word:
    form = _required(form, "A word needs a form. To take it out, use Remove Word.")
    if form == word.form:
        return word
    # Segments that only followed from the old form would now contradict the new one.
    rules, segments = language and rules_of(language), word.segments
    if rules and segments in ("", rules(word.form)):
        segments = rules(form)
    elif segments and "".join(sounds(word)) == "".join(sounds(word._replace(segments=""))):
        segments = " ".join(_cut_like(segments.split(), cut(form)))
    return word._replace(
        form=form,
        segments=segments,
        original=word.original or word.form,
        extra={FIRST_FORM: word.form, **word.extra},
    )


def _cut_like(old: list[str], new: list[str]) -> list[str]:
    """`new` with the morpheme boundaries of `old`, so that each morpheme keeps its set."""
    plain = [token for token in old if token not in CUTS]
    blocks = SequenceMatcher(None, plain, new).get_opcodes()
    for place, token in reversed(list(enumerate(old))):
        if token in CUTS:
            before = sum(other not in CUTS for other in old[:place])
            _, a, _, b, end = next((c for c in reversed(blocks) if c[1] <= before), blocks[0])
            new.insert(min(b + before - a, end), token)
    return new


def _with_text(row: Any, field: str, text: str) -> Any:
    """A field that starts with `extra:` is an extra column."""
    text = text.strip() if field in ("comment", "note") else tidy(text)
    if not field.startswith("extra:"):
        return row._replace(**{field: text})
    cells = {**row.extra, field.removeprefix("extra:"): text}
    return row._replace(extra={name: cell for name, cell in cells.items() if cell})


def set_text(table: str, row: Any, field: str, text: str) -> Edit:
    return set_texts(table, row, {field: text})


def set_texts(table: str, row: Any, texts: Mapping[str, str]) -> Edit:
    after = row
    for field, text in texts.items():
        after = _with_text(after, field, text)
    names = ", ".join(field.removeprefix("extra:").lower() for field in texts)
    return Edit(f"Edit {names}", [Change(table, row.id, row, after)])


def describe_languages(described: Sequence[tuple[Language, Mapping[str, str]]]) -> Edit:
    """Each language with texts for some of `LANGUAGE_FIELDS`."""
    changes = []
    for language, texts in described:
        own = {field: text for field, text in texts.items() if field in language._fields}
        for fact in texts.keys() - own.keys():
            heading = language_facts.heading(language, fact)
            own[f"extra:{heading}"] = language_facts.checked(fact, texts[fact])
        changes += set_texts("language", language, dict(sorted(own.items()))).changes
    what = described[0][0].name if len(described) == 1 else counted(len(described), "language")
    return Edit(f"Describe {what}", changes)


def set_donor(words: Sequence[Word], donor: str) -> Edit:
    """Naming a donor makes a word a loan."""
    changes = [
        change._replace(after=change.after._replace(loan=word.loan or bool(tidy(donor))))
        for word in words
        for change in set_text("word", word, f"extra:{DONOR}", donor).changes
    ]
    return Edit(f"Name the donor of {_these(words)}", changes)


def remove_words(words: Sequence[Word]) -> Edit:
    return Edit(f"Remove {_these(words)}", _removed("word", words))


def add_names(project: Project, kind: Kind, names: Sequence[str]) -> Edit:
    names = _unused(project, kind, [name for name in names if tidy(name)])
    make = Language if kind == "language" else Concept
    rows = [make(number, name) for number, name in enumerate(names, project.next_id(kind))]
    what = f"{kind} {names[0]}" if len(names) == 1 else counted(len(names), kind)
    return Edit(f"Add {what}", [_added(kind, row) for row in rows])


def add_standard_list(project: Project, title: str) -> Edit:
    """Those of its concepts that the project does not have yet."""
    taken = {name_key(row.name) for row in project.wordlist.concepts.values()}
    text = files("stammbaum_resources").joinpath("concepts", f"{title}.txt").read_text("utf-8")
    return add_names(project, "concept", [n for n in text.split("\n") if name_key(n) not in taken])


def rename(project: Project, kind: Kind, number: int, name: str) -> Edit:
    row = project.tables[kind][number]
    (name,) = _unused(project, kind, [_required(name, f"A {kind} needs a name.")], number)
    if name == row.name:
        return Edit("", [])
    changes = _updated(kind, [row], name=name, extra={FIRST_NAME: row.name, **row.extra})
    for view in project.tables["view"].values() if kind == "language" else ():
        order, outgroup = (
            tuple(name if n == row.name else n for n in names)
            for names in (view.order, view.outgroup)
        )
        changes += _updated("view", [view], order=order, outgroup=outgroup)
    if kind == "language":
        changes += characters.follow_languages(project, {row.name: name})
    return Edit(f"Rename {row.name} to {name}", changes)


def remove(project: Project, kind: Kind, numbers: Sequence[int]) -> Edit:
    """Their words go with them, and come back with undo."""
    rows, doomed = [project.tables[kind][number] for number in numbers], set(numbers)
    words = [word for word in project.wordlist.words.values() if getattr(word, kind) in doomed]
    what = f"{kind} {rows[0].name}" if len(rows) == 1 else counted(len(rows), kind)
    changes = _removed("word", words) + _removed(kind, rows)
    if kind == "language":
        changes += characters.follow_languages(project, dict.fromkeys(row.name for row in rows))
    return Edit(f"Remove {what}", changes)


def set_reviewed(project: Project, concept: Concept, reviewed: bool) -> Edit:
    """Reviewing a concept makes its machine-coded words the reviewer's own."""
    seen = _updated("word", project.words_of(concept.id) if reviewed else (), machine=False)
    name = f"Mark ‘{concept.name}’ {'reviewed' if reviewed else 'not reviewed'}"
    return Edit(name, _updated("concept", [concept], reviewed=reviewed) + seen)


def take_in(project: Project, before: Dataset, merged: Dataset, name: str) -> Edit:
    """What merging a file added to `before` or changed in it."""
    old = as_tables(before)
    changes = [
        Change(table, number, old[table].get(number), row)
        for table, rows in as_tables(merged).items()
        for number, row in rows.items()
        if row is not old[table].get(number) and (table, number) != ("matrix", CHARACTERS)
    ]
    if merged.characters and merged.characters is not before.characters:
        changes += characters.merged_in(project, merged.characters)
    return Edit(f"Import {name}", changes)


def _required(text: str, complaint: str) -> str:
    if not tidy(text):
        raise StammbaumError(complaint)
    return tidy(text)


def _unused(project: Project, kind: Kind, names: Sequence[str], but: int = 0) -> list[str]:
    taken = {name_key(row.name) for row in project.tables[kind].values() if row.id != but}
    for name in names:
        if name_key(name) in taken:
            raise StammbaumError(f"There is already a {kind} called ‘{tidy(name)}’.")
        taken.add(name_key(name))
    return [tidy(name) for name in names]
