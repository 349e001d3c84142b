"""Edits that accept or reject suggestions."""

from __future__ import annotations

from collections.abc import Sequence

from stammbaum.cognacy.layers import coded_by
from stammbaum.cognacy.review import Item
from stammbaum.model.errors import counted
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import CognateSet
from stammbaum.project import edits
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit


def accept(project: Project, item: Item) -> Edit:
    if item.kind in ("loan", "inherited"):
        return edits.toggle(item.words, "loan")
    if item.target is None:
        return edits.new_set(project, item.words)
    if item.kind == "merge":
        return edits.merge_sets(
            project,
            [
                item.others[0]._replace(sets=(item.target,)),
                item.words[0]._replace(sets=item.words[0].sets[:1]),
            ],
        )
    return edits.assign(item.words, item.target)


def accept_all(project: Project, items: Sequence[Item], machine: bool) -> Edit:
    """Only uncoded words are coded. With `machine`, they stay marked as not looked at."""
    changes, fresh = [], project.next_id("cognate_set")
    for item in (item for item in items if item.fills_gap):
        number = item.target or fresh
        if not item.target:
            changes.append(Change("cognate_set", fresh, None, CognateSet(fresh)))
            fresh += 1
        changes += [
            Change("word", w.id, w, w._replace(sets=(number,), machine=machine)) for w in item.words
        ]
    return Edit(f"Accept {counted(sum(item.fills_gap for item in items), 'suggestion')}", changes)


def accept_morphemes(project: Project, layer: Suggestions, threshold: float | None) -> Edit:
    old = project.wordlist
    new = coded_by(old, layer, threshold, keep=True)
    changes = [
        Change("cognate_set", n, None, row) for n, row in new.sets.items() if n not in old.sets
    ]
    changes += [Change("word", n, old.words[n], word) for n, word in new.words.items()]
    return Edit("Accept partial cognates", changes)


def reject(item: Item) -> Edit:
    """A word that was refused a set stays out of it, and a group is not offered again."""
    first = item.words[0]
    if item.target and (len(item.words) == 1 or item.kind == "merge"):
        others = tuple(word.id for word in item.others)
        changes = [
            Change("word", w.id, w, w._replace(not_with=w.not_with + others)) for w in item.words
        ]
    else:
        changes = [
            Change(
                "word", first.id, first, first._replace(declined=(*first.declined, item.signature))
            )
        ]
    return Edit(f"Reject the suggestion for ‘{first.form}’", changes)
