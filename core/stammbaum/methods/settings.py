"""Settings that several methods share."""

import re
from typing import Literal

from pydantic import Field

from stammbaum.model.characters import KINDS, kind_named
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError
from stammbaum.model.fingerprint import TREE
from stammbaum.model.result import Result
from stammbaum.model.run import Run

Distance = Literal["auto", "cognate", "hamming", "logdet", "levenshtein", "ldn", "ldnd", "given"]
CODED = ("wordlist", "characters")


class LanguageChoice(Settings):
    page = "Words"
    languages: str = Field(
        default="",
        title="Languages",
        description="Use only these languages or subgroups, with commas between.",
    )


class _Selection(Settings):
    page = "Characters"
    characters: str = Field(
        default="all",
        title="Characters",
        description=f"‘all’, or any of {', '.join(KINDS)}.",
    )
    unscreened: bool = Field(
        default=False,
        title="Unscreened",
        description="Also use the characters that are marked as excluded.",
    )
    weights: Literal["given", "equal", "stability"] = Field(
        default="given",
        title="Weights",
        description="The characters' own weights, 1 for all, or more for the more stable.",
    )
    most_stable: float = Field(
        default=100, gt=0, le=100, title="Most stable (%)", description="Use only this share."
    )
    stability: Literal["wichmann-holman", "maslova", "nichols", "solovyev"] = Field(
        default="wichmann-holman", title="Stability by", description="The measure for those two."
    )

    def kinds(self) -> list[str]:
        """Empty for all."""
        names = [n for n in re.findall(r"\w+", self.characters.lower()) if n != "and"]
        if unknown := [name for name in names if name != "all" and not kind_named(name)]:
            raise StammbaumError(
                f"‘{unknown[0]}’ is no type of character. Choose from {', '.join(KINDS)}."
            )
        return [] if "all" in names else list(dict.fromkeys(map(kind_named, names)))


class DataSettings(_Selection, LanguageChoice):
    """The switches that every analysis has."""

    page = "Words"
    coding: Literal["own", "colleague", "auto", "lexstat", "svm", "sca", "loans"] = Field(
        default="own",
        title="Cognates from",
        description="Your own coding, a colleague's, or the newest suggestions of a method, which "
        "is run if need be.",
    )
    loans: Literal["unrelated", "missing", "cognate"] = Field(
        default="unrelated",
        title="Count loans as",
        description="A borrowed word matches no other word, is left out, or counts with its set.",
    )
    doubt: Literal["missing", "cognate", "unrelated"] = Field(
        default="missing",
        title="Count doubtful matches as",
        description="A doubtful match is left out, or counts as cognate or as not. ‘cognate’ also "
        "joins sets that are possibly related.",
    )
    min_coverage: float = Field(
        default=0,
        ge=0,
        le=100,
        title="Least coverage (%)",
        description="Leave out languages that have fewer of the meanings or characters.",
    )
    morphemes: Literal["project", "all", "any", "commonest"] = Field(
        default="project",
        title="Morphemes to share",
        description="Which morphemes two words must share to be cognate as wholes. A project has "
        "its own rule, and other files have ‘all’.",
    )


class ComparisonSettings(DataSettings):
    correction: Literal["auto", "none", "log"] = Field(
        default="auto",
        title="Correction",
        description="‘log’ takes −ln(share alike), which allows for repeated replacement. ‘auto’ "
        "does so for neighbor joining on cognates or multistate characters, and nowhere else.",
    )
    synonyms: Literal["any", "mean"] = Field(
        default="any",
        title="Synonyms",
        description="In shared-cognate distances, a meaning is cognate if any pair of its words "
        "is, or counts as the share of its pairs that are.",
    )


class DistanceSettings(ComparisonSettings):
    distance: Distance = Field(
        default="auto",
        title="Distance",
        description="‘auto’ takes a loaded matrix as given, Hamming on binary characters, shared "
        "cognates on a coded list or multistate characters, and Levenshtein on an uncoded list.",
    )


class CharacterSettings(DataSettings):
    page = "Characters"
    states: Literal["multistate", "binary"] = Field(
        default="multistate",
        title="Coding",
        description="One character with many states for each meaning, or presence and absence of "
        "each set.",
    )
    polymorphism: Literal["any", "commonest", "split", "binary", "drop"] = Field(
        default="any",
        title="Several states",
        description="Where a language has several: any may count; only its commonest does; the "
        "character is split into several, coded as presence and absence, or left out.",
    )
    missing: Literal["any", "own", "drop"] = Field(
        default="any",
        title="Missing cells",
        description="They may be any state, are a state of their own, or their character is left "
        "out.",
    )


class RootSettings(Settings):
    page = "Support and Root"
    root: Literal["none", "midpoint", "mad"] = Field(
        default="none",
        title="Root",
        description="As the method leaves it, halfway along the longest path, or by minimal "
        "ancestor deviation.",
    )
    outgroup: str = Field(
        default="",
        title="Outgroup",
        description="Languages or a subgroup, with commas between. The root is put beside them.",
    )


class TreeSettings(RootSettings):
    page = "Support and Root"
    bootstrap: int = Field(
        default=0,
        ge=0,
        le=100_000,
        title="Bootstrap replicates",
        description="How often to draw the meanings anew. Each branch then shows the percentage of "
        "replicates that have it.",
    )


class GivenTree(Settings):
    page = ""
    tree: int | None = Field(
        default=None,
        ge=0,
        title="Tree",
        description="Which result to start from, as ‘info’ numbers them; by default the newest. "
        "0 is none.",
    )

    def result(self, data: Dataset, run: Run, *kinds: type) -> Result | None:
        found = [result for result in data.results if isinstance(result.value, kinds)]
        if self.tree is None:
            # A network of contact edges is no tree to start from.
            found = [result for result in found if "contacts" not in result.facts]
        elif self.tree:
            # Once it has run, a method knows the result by its id.
            by_place = data.results[self.tree - 1 : self.tree]
            found = [r for r in found if r.id == self.tree] or [r for r in found if r in by_place]
            if not found:
                raise StammbaumError("The tree that this starts from is not there.")
        chosen = found[-1] if found and self.tree != 0 else None
        run.settled["tree"] = chosen.id if chosen else 0
        run.aspects |= {f"{TREE}{chosen.id}"} if chosen else set()
        return chosen
