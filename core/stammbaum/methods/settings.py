"""Settings that several methods share."""

from typing import Literal

from pydantic import Field

from stammbaum.methods.declare import Settings

Distance = Literal["auto", "cognate", "hamming", "levenshtein", "given"]


class ComparisonSettings(Settings):
    coding: Literal["own", "auto", "lexstat", "svm", "sca"] = Field(
        default="own",
        title="Cognates from",
        description="Your own coding, or the newest suggestions of a method, which is run if "
        "need be.",
    )
    correction: Literal["auto", "none", "log"] = Field(
        default="auto",
        title="Correction",
        description="‘log’ takes −ln(share alike), which allows for repeated replacement. ‘auto’ "
        "does so for neighbor joining on cognates or multistate characters, and nowhere else.",
    )
    loans: Literal["unrelated", "missing", "cognate"] = Field(
        default="unrelated",
        title="Count loans as",
        description="A borrowed word matches no other word, is left out, or counts with its set.",
    )
    doubt: Literal["missing", "cognate", "unrelated"] = Field(
        default="missing",
        title="Count doubtful matches as",
        description="In shared-cognate distances, a meaning whose only match is doubtful is left "
        "out, or counts as cognate or as not.",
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
