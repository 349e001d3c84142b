"""Edits to results: how they are shown, removing them, and rearranging a tree by hand."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from stammbaum.methods.settings import CharacterSettings
from stammbaum.model.result import EDITED, Result, View
from stammbaum.model.tree import Tree
from stammbaum.phylo.arrange import regraft
from stammbaum.project.project import Project
from stammbaum.project.store import Change, Edit


def set_view(project: Project, name: str, view: View) -> Edit:
    return Edit(name, [Change("view", view.id, project.tables["view"].get(view.id), view)])


def remove(project: Project, number: int) -> Edit:
    result = project.tables["result"][number]
    return Edit(f"Remove {result.title}", [Change("result", number, result, None)])


def move_branch(
    project: Project, result: Result, shown: Tree, moved: Collection[str], target: Collection[str]
) -> Edit:
    """A computed or imported tree stays as it is, and its copy is changed."""
    tree = regraft(shown, shown.ancestor_of(moved), shown.ancestor_of(target))
    if result.method == EDITED:
        changes = [Change("result", result.id, result, replace(result, value=tree))]
    else:
        settings = {n: v for n, v in result.settings.items() if n in CharacterSettings.model_fields}
        summary = f"Rearranged by hand from ‘{result.title}’."
        copy = Result(
            tree, "Edited tree", EDITED, settings, summary=summary, id=project.fresh_result_id()
        )
        changes = [Change("result", copy.id, None, copy)]
    view = View(changes[0].id, order=shown.languages)
    return Edit("Move a branch", changes + set_view(project, "", view).changes)
