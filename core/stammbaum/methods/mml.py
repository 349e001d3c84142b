"""Minimum message length: the methods and their settings."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import GivenTree, LanguageChoice
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import counted
from stammbaum.model.network import Descent
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions

_CITES = ("Ooi & Dowe 2005", "Wallace & Boulton 1968", "Allison, Wallace & Yee 1992")


class _Refinements(Settings):
    page = "Model"
    sources: bool = Field(
        default=True, title="New words", description="A word may be new, and not its parent's."
    )
    frequencies: bool = Field(
        default=True,
        title="Letter frequencies",
        description="Each language states its own, and the lengths of its words.",
    )
    substitutions: bool = Field(
        default=True, title="Substitutions", description="Learn what each sound tends to become."
    )
    summed: bool = Field(
        default=True, title="All alignments", description="Sum over them, and state none."
    )
    grammar: bool = Field(
        default=True, title="Grammar", description="Also send the character table, if there is one."
    )
    unobserved: bool = Field(
        default=True,
        title="Unobserved ancestors",
        description="Add one between three neighbours wherever that shortens the message.",
    )


class _Published(Settings):
    page = "Parameters"
    edits: Literal["indels", "copy-change"] = Field(
        default="indels",
        title="Edits",
        description="‘copy-change’, in the published scheme, has no insertions or deletions. It "
        "takes only the concepts whose words are equally long.",
    )
    inserts: Literal["symbols", "letters"] = Field(
        default="symbols",
        title="An insertion is among",
        description="In the published scheme: the letters and the end mark, or the letters alone.",
    )
    tie: float = Field(
        default=4,
        ge=0,
        title="Tie (bits)",
        description="An arc has no direction if the reverse costs at most this much more.",
    )


class MessageSettings(_Published, _Refinements, LanguageChoice):
    scheme: Literal["refined", "published"] = Field(
        default="refined",
        title="Scheme",
        description="Ooi and Dowe's own, or with the refinements under Model.",
    )
    parents: int | None = Field(
        default=None,
        ge=1,
        le=2,
        title="Most parents",
        description="With 1, the result is a forest. By default 2, except in the published scheme "
        "with insertions and deletions, whose authors allowed 1.",
    )
    symbols: Literal["auto", "letters", "sounds", "classes"] = Field(
        default="auto",
        title="Symbols",
        description="The forms' plain letters, their sounds or sound classes. ‘auto’ takes letters "
        "in the published scheme, and else sounds. Lengths compare only for the same symbols.",
    )
    dates: bool = Field(
        default=True,
        title="Use dates",
        description="By the dates in the language table, no parent is younger than its child.",
    )


@method("mml", command="tree", title="Minimum message length", takes=("wordlist",), cites=_CITES)
def mml(data: Dataset, settings: MessageSettings, run: Run) -> Descent:
    """Links the languages so that their words are told most briefly as changes of each other's.

    It needs no cognate coding, and allows two parents.
    """
    from stammbaum.methods.messages import shortest_message

    return shortest_message(data, settings, run)


class SecondParentSettings(MessageSettings, GivenTree):
    pass


@method(
    "mml-loans",
    command="cognates",
    title="Words from second parents",
    takes=("wordlist",),
    cites=_CITES[:1],
)
def second_parents(data: Dataset, settings: SecondParentSettings, run: Run) -> Suggestions:
    """The words that minimum message length credits to a second parent, as candidate loans."""
    from stammbaum.methods.messages import Explanation

    found = settings.result(data, run, Descent)
    if found is None or "arcs" not in found.facts:
        found = mml(
            data,
            MessageSettings.among(settings.model_dump()).model_dump(),
            replace(run, sentences=[], facts={}, settled={}),
        )
    told = Explanation(data, found, run)
    words = [word for child in range(len(found.value.languages)) for word in told.loans(child)]
    run.sentences.append(
        f"{counted(len(words), 'candidate loan')} in {counted(told.concepts, 'meaning')}."
    )
    return Suggestions.of_loans(found.value.languages, np.array(sorted(words), np.int64))
