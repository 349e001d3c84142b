"""Reading a tree: how the characters fit it, and how it differs from another."""

from __future__ import annotations

from statistics import fmean, pstdev
from typing import Any

from stammbaum.api.files import Input, Options, read
from stammbaum.api.looking import about_word
from stammbaum.figures.layout import shown_tree
from stammbaum.methods.settings import CharacterSettings
from stammbaum.methods.stochastic import ModelSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.result import Result, View
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo import comparing
from stammbaum.phylo.linking import named_like


def _newest(data: Dataset) -> tuple[Result, Tree | TreeSample]:
    found: tuple[Result, Tree | TreeSample] | None = data.newest(Tree, TreeSample)
    if found:
        return found
    raise StammbaumError("There is no tree here.", file=data.files[-1].name if data.files else None)


def compare(tree: Input, reference: Input) -> dict[str, Any]:
    """On the languages that both have. For several trees, the figures are means."""
    ours, theirs = _newest(read(tree))[1], _newest(read(reference))[1]
    if isinstance(theirs, TreeSample):
        raise StammbaumError("The reference must be one tree. Make a consensus of these first.")
    trees = [named_like(one, theirs.languages) for one in ours.trees]
    found = [comparing.compare(one, theirs, Run()) for one in trees]
    facts: dict[str, Any] = found[0]._asdict()
    if found[1:]:
        columns = dict(zip(facts, zip(*found, strict=True), strict=True))
        facts = {name: fmean(values) for name, values in columns.items()}
        facts |= {"trees": len(found), "quartet_distance_sd": pstdev(columns["quartet_distance"])}
    else:
        verdicts = comparing.verdicts(trees[0], theirs)
        facts["groups"] = [{"languages": group, "verdict": verdict} for group, verdict in verdicts]
    return {**facts, "unshared": sorted(set(trees[0].languages) ^ set(theirs.languages))}


def fit(
    source: Input,
    tree: Input | None = None,
    *,
    character: str | None = None,
    model: str | None = None,
    reading: Options = None,
    **settings: Any,
) -> dict[str, Any]:
    """Score a tree, by default the source's newest, and list the changes on its branches.

    With a `model`, or on a likelihood tree, a `character` also gets probabilities for its states.
    """
    from stammbaum.methods.fit import Fit

    data, run = read(source, reading), Run()
    holder = data if tree is None else read(tree)
    result, value = _newest(holder)
    shown = shown_tree(value, holder.views.get(result.id) or View())
    CharacterSettings.checked(settings, "Fit")
    ModelSettings.checked({"model": model or "auto"}, "Fit")
    with concerning(data.files[-1].name if data.files else ""):
        found = Fit(data, shown, {**result.settings, **settings}, run)
    history, words = found.history, data.wordlist.words
    states = found.painted(found.place(character)) if character else None
    chances = None
    if character and (model or "model" in result.settings):
        from stammbaum.methods.likelihood import ancestral

        chosen = {**result.settings, **settings, **({"model": model} if model else {})}
        chances = ancestral(data, shown, chosen, character, run.quiet())
    return {
        **run.facts,
        "summary": found.summary,
        "steps": [
            {"character": about.name, "steps": int(steps), "least": int(least)}
            for about, steps, least in zip(
                found.matrix.characters, history.steps, history.least, strict=True
            )
        ],
        "branches": [
            {
                "languages": shown.languages[slice(*shown.spans[node])],
                **({"state": states[node]} if states else {}),
                **({"probabilities": chances[node]} if chances else {}),
                "changes": [
                    change
                    | {"words": [about_word(data.wordlist, words[w]) for w in change["words"]]}
                    for change in found.changes(node)
                ],
            }
            for node in range(len(shown.parent))
        ],
    }


def weigh(
    source: Input,
    tree: Input,
    reference: Input,
    *,
    reading: Options = None,
    run: Run | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """By how much each meaning's log-likelihood prefers `tree` to `reference`."""
    from stammbaum.methods.likelihood import weighed

    ModelSettings.checked(settings, "Weigh")
    (result, ours), theirs = _newest(read(tree)), _newest(read(reference))[1]
    if not (isinstance(ours, Tree) and isinstance(theirs, Tree)):
        raise StammbaumError("Meanings can be weighed only between two single trees.")
    return weighed(
        read(source, reading),
        ours,
        named_like(theirs, ours.languages),
        {**result.settings, **settings},
        run or Run(),
    )
