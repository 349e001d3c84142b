"""Methods that start from trees: consensus, contact edges and the loans that those suggest."""

from __future__ import annotations

from typing import Literal

import numpy as np
from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import CODED, CharacterSettings, GivenTree, RootSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree, TreeSample

_NAKHLEH = ("Nakhleh, Ringe & Warnow 2005",)


class SampleSettings(GivenTree):
    burn_in: float = Field(
        default=0,
        ge=0,
        lt=100,
        title="Burn-in (%)",
        description="The share of the trees to drop from the start, as for a Bayesian run.",
    )

    def trees(self, data: Dataset, run: Run) -> tuple[Tree, ...]:
        result = self.result(data, run, TreeSample)
        if result is None or not isinstance(result.value, TreeSample):
            raise StammbaumError("This needs a file or a result with several trees.")
        return result.value.trees[int(len(result.value.trees) * self.burn_in / 100) :]


class ConsensusSettings(RootSettings, SampleSettings):
    rule: Literal["majority", "strict", "greedy"] = Field(
        default="majority",
        title="Rule",
        description="The groups in more than half of the trees, in all of them, or as many of the "
        "commonest as fit together.",
    )


@method("consensus", command="tree", title="Consensus", takes=("samples",))
def consensus(data: Dataset, settings: ConsensusSettings, run: Run) -> Tree:
    """What the trees of a sample have in common."""
    from stammbaum.methods.finishing import rooted
    from stammbaum.phylo.consensus import consensus

    trees = settings.trees(data, run)
    run.sentences.append(
        f"{settings.rule.title()} consensus of {counted(len(trees), 'tree')}, with percentages."
    )
    return rooted(consensus(trees, settings.rule, run), settings.root, settings.outgroup, data, run)


class _Beam(Settings):
    page = "Run"
    beam: int = Field(
        default=300,
        ge=1,
        le=100_000,
        title="Beam",
        description="Beyond two edges, only this many of the best networks are extended.",
    )


class ContactSettings(RootSettings, _Beam, CharacterSettings, GivenTree):
    edges: int = Field(
        default=3,
        ge=1,
        le=6,
        title="Most edges",
        description="How many edges a perfect network may have.",
    )
    ranked: int = Field(
        default=10,
        ge=1,
        le=500,
        title="Edges to rank",
        description="How many single edges to show if no such network is perfect.",
    )
    solution: int = Field(
        default=1, ge=1, title="Solution", description="Which of several perfect networks to show."
    )
    forbid: tuple[str, ...] = Field(
        default=(),
        title="No contact between",
        description="Two groups, such as Tocharian|Irish,Welsh, whose branches never met.",
    )
    calibrate: tuple[str, ...] = Field(
        default=(),
        title="Known splits",
        description="Such as French,Italian=1500-2000, in years ago. With the languages' own "
        "dates, "
        "they rule out contact between branches that did not coexist.",
    )


@method("contact", command="network", title="Contact edges", takes=CODED, cites=_NAKHLEH)
def contact(data: Dataset, settings: ContactSettings, run: Run) -> Tree:
    """A rooted tree with the fewest contacts that explain its incompatible characters as loans."""
    from stammbaum.methods.contacts import contact_tree

    return contact_tree(data, settings, run)


@method("loans", command="cognates", title="Candidate loans", takes=("wordlist",), cites=_NAKHLEH)
def loans(data: Dataset, settings: ContactSettings, run: Run) -> Suggestions:
    """The coded words that cross contact edges, for review."""
    from stammbaum.methods.contacts import contact_tree

    tree = contact_tree(data, settings, run)
    words = {
        w for edge in run.facts["contacts"] for found in edge["characters"] for w in found["words"]
    }
    run.sentences.append(f"{counted(len(words), 'candidate loan')}.")
    return Suggestions.of_loans(tree.languages, np.array(sorted(words), np.int64))
