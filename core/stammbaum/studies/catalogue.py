"""The studies and their settings. Each imports its work when it is run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.studies.declare import STUDIES
from stammbaum.studies.findings import Findings
from stammbaum.studies.simulations import number
from stammbaum.studies.tasks import Tasks

QUICK = "upgma,nj,parsimony,weighted-parsimony,compatibility,weighted-compatibility"
SLOW = "gray-atkinson,ml"


def _methods(default: str) -> Any:
    offered = f"{QUICK},{SLOW}".replace(",", ", ")
    return Field(default=default, title="Methods", description=f"‘all’, or any of {offered}.")


class Sweeps(Settings):
    page = "Run"
    sweeps: int = number(500, 10**7, "Sweeps", "The length of each Bayesian run.", 20)


class MethodStudy(Sweeps):
    methods: str = _methods(QUICK)
    conditions: Literal["all", "main"] = Field(
        default="all",
        title="Conditions",
        description="All 28, or only screened and unscreened data with no contact edge and with "
        "three.",
    )
    networks: int = number(8, 10_000, "Networks", "For each condition. The source has 32.", 2)
    datasets: int = number(1, 1000, "Datasets", "For each network. The source has 4.", 1)
    languages: int = number(30, 300, "Languages", "In each network.", 8)


@STUDIES.add("methods", "Which method recovers a known tree?")
def methods(settings: MethodStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Barbançon and colleagues' simulation: the methods' errors across homoplasy, contact, clock
    deviation, heterotachy and types of character."""
    from stammbaum.studies.known_trees import study

    return study(settings, tasks)


class GroupStudy(Sweeps):
    methods: str = _methods("all")
    groups: tuple[str, ...] = Field(
        default=(),
        title="Groups",
        description="Such as West=English,Dutch. By default, the disputed groups of the "
        "Ringe–Taylor data, or else the subgroups.",
    )
    place: str = Field(
        default="", title="Place of", description="A group whose nearest kin are asked."
    )
    outgroup: str = Field(default="", title="Outgroup", description="It roots the trees for that.")
    bootstrap: int = number(
        100, 10_000, "Bootstrap replicates", "For all but the likelihood methods."
    )


@STUDIES.add(
    "indo-european",
    "Which disputed groups does each method find?",
    "characters or a coded wordlist",
)
def indo_european(settings: GroupStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Each method on each dataset, whole and lexical only, as a table of disputed groups. It knows
    those of Ringe and Taylor's Indo-European data, and takes any others."""
    from stammbaum.studies.disputed_groups import study

    return study(settings, datasets, tasks)


class JoiningStudy(Settings):
    trees: int = number(1000, 1_000_000, "Trees", "How many random trees to draw.", 20)
    leaves: int = number(15, 500, "Leaves", "In each tree.", 5)
    edge_noise: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Edge noise",
        description="Edges are 1, give or take this. By default 0.75, or as in a given dated tree.",
    )
    distance_noise: float = number(
        0.1, 1, "Distance noise", "The relative error of a measured distance."
    )


@STUDIES.add("nj-upgma", "When does UPGMA beat neighbor joining?")
def nj_upgma(settings: JoiningStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Bayrasheva and colleagues' comparison on balanced and distorted trees. Given a dated tree, it
    also analyses that tree's edge lengths."""
    from stammbaum.studies.distortion import study

    return study(settings, datasets, tasks)


class StabilityStudy(Settings):
    rarest: float = number(8, 50, "Rarest (%)", "Leave out the features of fewer languages.")
    commonest: float = number(95, 100, "Commonest (%)", "Leave out the features of more.", 50)
    coverage: float = number(
        31, 100, "Least coverage (%)", "Of the languages that trees are built for."
    )
    halvings: int = number(
        20, 10_000, "Halvings", "How often the families are parted at random.", 2
    )


@STUDIES.add(
    "stability",
    "Do stable features give better trees?",
    "features and a classification, as in WALS",
)
def stability(settings: StabilityStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Ranks features by four measures of stability, and builds trees from each quarter of the
    ranking and from a random quarter."""
    from stammbaum.studies.quartiles import study

    return study(settings, datasets[-1], tasks)


class CognateStudy(Sweeps):
    detectors: str = Field(
        default="lexstat,svm,auto",
        title="Detectors",
        description="The methods that code the words.",
    )
    references: str = Field(
        default="",
        title="Reference trees",
        description="A folder of trees that are named like the wordlists. By default, each list's "
        "own imported tree.",
    )
    codings: str = Field(
        default="",
        title="Ready codings",
        description="A folder of files such as LIST.auto.tsv, to use in place of a detector's.",
    )


@STUDIES.add(
    "cognates", "Are automatic cognates good enough?", "coded wordlists and reference trees"
)
def cognates(settings: CognateStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Rama and colleagues' test: Bayesian trees from experts' and from automatic cognates, by their
    quartet distance to a reference."""
    from stammbaum.studies.detected_trees import study

    return study(settings, datasets, tasks)


class OwnStudy(Sweeps):
    methods: str = _methods("upgma,nj,parsimony,compatibility,ml")
    replicates: int = number(20, 10_000, "Replicates", "How many datasets like yours to draw.", 4)


@STUDIES.add("my-data", "Which method suits my data?", "characters or a coded wordlist")
def my_data(settings: OwnStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    """Simulates data like yours on known trees, and says which method recovers those best and how
    many branches to expect wrong."""
    from stammbaum.studies.own_data import study

    return study(settings, datasets[-1], tasks)
