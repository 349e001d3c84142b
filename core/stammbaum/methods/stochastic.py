"""Maximum likelihood and Bayesian inference."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import CODED, DataSettings, GivenTree, RootSettings, TreeSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree


class _Fixed(Settings):
    page = "Parameters"
    frequency: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        title="Frequency",
        description="The share of presence in the long run or, in the unbounded model, the "
        "homoplasy factor.",
    )
    shape: float | None = Field(
        default=None,
        ge=0.02,
        le=200,
        title="Gamma shape",
        description="The smaller it is, the more the rates differ.",
    )
    recurring: str = Field(
        default="h",
        title="State that can recur",
        description="In the unbounded model, the one state that may arise twice.",
    )
    noise: float = Field(
        default=0.05,
        ge=0,
        lt=1,
        title="Share off the tree",
        description="In the unbounded model, the characters that borrowing or error has spoilt.",
    )


class ModelSettings(_Fixed, DataSettings):
    model: Literal["auto", "binary", "covarion", "dollo", "multistate", "unbounded"] = Field(
        default="auto",
        title="Model",
        description="How characters change. ‘auto’ is binary for cognates and multistate for "
        "features.",
    )
    gamma: int = Field(
        default=4,
        ge=1,
        le=32,
        title="Rate categories",
        description="1 gives all characters one rate.",
    )
    rates: Literal["column", "meaning"] = Field(
        default="column",
        title="A rate for each",
        description="Each set has its own rate, or shares its meaning's.",
    )
    ascertainment: Literal["auto", "none", "absent", "variable", "meaning"] = Field(
        default="auto",
        title="Ascertainment",
        description="What could never be recorded: sets absent everywhere, constant characters, "
        "or sets absent wherever their meaning is known.",
    )
    constrain: tuple[str, ...] = Field(
        default=(),
        title="Required groups",
        description="Languages or subgroups, with commas between, that must form a group.",
    )


class LikelihoodSettings(TreeSettings, ModelSettings, GivenTree):
    page = "Run"
    search: Literal["tree", "lengths", "parameters"] = Field(
        default="tree",
        title="Estimate",
        description="The tree; or, for a tree that is given, its lengths or only the model's "
        "parameters.",
    )
    starts: int = Field(
        default=4, ge=1, le=64, title="Random starts", description="Independent searches."
    )
    patience: int = Field(
        default=2,
        ge=0,
        le=100_000,
        title="Patience",
        description="The search ends after this many rounds without a gain.",
    )


@method("ml", command="tree", title="Maximum likelihood", takes=CODED, cites=("Felsenstein 1981",))
def ml(data: Dataset, settings: LikelihoodSettings, run: Run) -> Tree:
    """The tree that makes the data most probable under a model of change."""
    from stammbaum.methods.likelihood import most_likely_tree

    return most_likely_tree(data, settings, run)


class _Dates(Settings):
    page = "Dates"
    clock: Literal["auto", "none", "strict", "relaxed"] = Field(
        default="auto",
        title="Clock",
        description="With a clock the tree is dated; a relaxed one lets rates differ between "
        "branches. ‘auto’ is relaxed if there are calibrations.",
    )
    calibrate: tuple[str, ...] = Field(
        default=(),
        title="Calibrations",
        description="Years ago, for one language or the last common ancestor of several: "
        "French,Italian=1500-2000 "
        "or Latin=2050±75. Languages also have the dates in their table.",
    )
    ancestor: tuple[str, ...] = Field(
        default=(),
        title="Known ancestors",
        description="An ancient language and all its descendants, such as Latin>French,Italian.",
    )
    rate: float | None = Field(
        default=None,
        gt=0,
        le=1e4,
        title="Clock rate",
        description="Changes in a column in a millennium, if that is known.",
    )


class _Priors(Settings):
    page = "Priors"
    tree_prior: Literal["auto", "yule", "coalescent", "uniform", "fbd"] = Field(
        default="auto",
        title="Dated trees",
        description="‘auto’ is Yule or, with ancient languages, fossilised birth–death (fbd).",
    )
    sampled_ancestors: Literal["yes", "no"] = Field(
        default="yes",
        title="Sampled ancestors",
        description="Whether, under fbd, an ancient language may be a direct ancestor.",
    )
    living: float = Field(
        default=1,
        gt=0,
        le=1,
        title="Share sampled",
        description="Under fbd, the share of the family's living languages in the data.",
    )
    branch_mean: float | None = Field(
        default=None,
        ge=1e-6,
        le=100,
        title="Mean branch",
        description="Without a clock, the prior's mean length. It is otherwise estimated.",
    )
    prior_only: bool = Field(
        default=False,
        title="Without data",
        description="Show what the priors and calibrations alone imply.",
    )


class BayesSettings(RootSettings, ModelSettings, _Dates, _Priors):
    page = "Run"
    runs: int = Field(
        default=2, ge=2, le=32, title="Independent runs", description="They go on until they agree."
    )
    ess: float = Field(
        default=200,
        ge=10,
        le=2000,
        title="Effective samples",
        description="The least that every quantity must have.",
    )
    sweeps: int | None = Field(
        default=None,
        ge=20,
        title="Sweeps",
        description="A fixed length instead. A sweep tries each part of the tree several times.",
    )
    minutes: float | None = Field(
        default=None,
        gt=0,
        title="Time limit (minutes)",
        description="Stop then, converged or not. Running it again goes on.",
    )
    stones: int = Field(
        default=0,
        ge=0,
        le=1000,
        title="Stepping stones",
        description="With about 30, it also estimates the marginal likelihood, to compare models.",
    )


@method(
    "bayes",
    command="tree",
    title="Bayesian inference",
    takes=CODED,
    cites=("Gray & Atkinson 2003",),
)
def bayes(data: Dataset, settings: BayesSettings, run: Run) -> Tree:
    """How probable each group is and, with calibrations, how old."""
    from stammbaum.methods.bayes import posterior_tree

    return posterior_tree(data, settings, run)
