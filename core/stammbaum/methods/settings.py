"""Settings that several methods share."""

import re
from typing import Literal

from pydantic import Field

from stammbaum.methods.declare import Settings
from stammbaum.model.characters import KINDS, kind_named
from stammbaum.model.errors import StammbaumError

Distance = Literal["auto", "cognate", "hamming", "levenshtein", "given"]


class DataSettings(Settings):
    """The switches that every analysis has."""

    coding: Literal["own", "colleague", "auto", "lexstat", "svm", "sca"] = Field(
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
    weights: Literal["given", "equal"] = Field(
        default="given", title="Weights", description="The characters' own weights, or 1 for all."
    )

    def kinds(self) -> list[str]:
        """Empty for all."""
        names = [n for n in re.findall(r"\w+", self.characters.lower()) if n != "and"]
        if unknown := [name for name in names if name != "all" and not kind_named(name)]:
            raise StammbaumError(
                f"‘{unknown[0]}’ is no type of character. Choose from {', '.join(KINDS)}."
            )
        return [] if "all" in names else list(dict.fromkeys(map(kind_named, names)))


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
