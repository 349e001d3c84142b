"""How a table is read: one small piece of data that is guessed, edited and remembered."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from stammbaum.model.errors import StammbaumError


class Role(StrEnum):
    """What a row or a column holds."""

    HEADER = "header"
    DATA = "data"
    SKIP = "skip"
    EXTRA = "extra"
    LANGUAGE = "language"
    CONCEPT = "concept"
    NUMBER = "number"
    FORM = "form"
    CODE = "code"
    LETTERS = "letters"
    ID = "id"
    ORIGINAL = "original"
    SEGMENTS = "segments"
    ALIGNMENT = "alignment"
    PARTS = "parts"
    ROOT = "root"
    STATUS = "status"
    LOAN = "loan"
    DOUBT = "doubt"
    EXCLUDED = "excluded"
    MACHINE = "machine"
    COMMENT = "comment"
    GLOTTOCODE = "glottocode"
    GROUP = "group"
    WEIGHT = "weight"


Layout = Literal["long", "languages-in-columns", "languages-in-rows", "varieties"]
Content = Literal["words", "characters", "distances", "similarities"]
Codes = Literal[
    "none", "column", "next-column", "next-row", "set-per-row", "letters", "glued", "sheet"
]

#: Each value as the sentence that reports it and offers it.
SENTENCES: dict[str, dict[str, str]] = {
    "layout": {
        "long": "Each row is one word",
        "languages-in-columns": "Each language has a column",
        "languages-in-rows": "Each language has a row",
        "varieties": "Each language has a block of rows",
    },
    "content": {
        "words": "The cells are words",
        "characters": "The cells are character states",
        "distances": "The cells are distances",
        "similarities": "The cells are shares or percentages of similarity",
    },
    "codes": {
        "none": "There are no cognate codes",
        "column": "Codes have their own column",
        "next-column": "Codes stand to the right of the words",
        "next-row": "Codes stand below the words",
        "set-per-row": "Words on one line form a cognate set",
        "letters": "Codes are a string with a letter per language",
        "glued": "Digits at the end of a word are its code",
        "sheet": "Codes are in a second sheet or file",
    },
    "scope": {
        "concept": "Codes restart in each concept",
        "global": "Codes run through the whole list",
    },
    "zero": {"class": "0 is a class", "uncoded": "0 means not coded"},
    "across_files": {
        "shared": "A code means the same set in every file",
        "separate": "Each file has its own codes",
    },
}


class Reading(BaseModel):
    """Whatever is None is guessed from the cells."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    sheet: str | None = Field(default=None, title="Sheet", description="The sheet to read.")
    encoding: str | None = Field(
        default=None, title="Encoding", description="Such as utf-8, cp1252 or mac-roman."
    )
    separator: Literal["tab", "comma", "semicolon", "bar", "spaces"] | None = Field(
        default=None, title="Separator", description="What separates the cells of a text file."
    )
    layout: Layout | None = Field(default=None, title="Layout", description="The table's shape.")
    content: Content | None = Field(
        default=None, title="Content", description="What the cells of a wide table hold."
    )
    codes: Codes | None = Field(
        default=None, title="Codes", description="Where the cognate codes are."
    )
    scope: Literal["concept", "global"] | None = Field(
        default=None, title="Scope", description="Whether codes restart in each concept."
    )
    zero: Literal["class", "uncoded"] | None = Field(
        default=None, title="Zero", description="What the code 0 means."
    )
    across_files: Literal["shared", "separate"] | None = Field(
        default=None, title="Several files", description="Whether files share their codes."
    )
    missing_marks: tuple[str, ...] | None = Field(
        default=None, title="Missing word", description="Cells that mean that no word is known."
    )
    uncoded_marks: tuple[str, ...] | None = Field(
        default=None, title="Not coded", description="Codes that mean that a word is not coded."
    )
    loan_marks: tuple[str, ...] | None = Field(
        default=None, title="Loan", description="Codes that mark a loan; negative ones always do."
    )
    synonym_marks: tuple[str, ...] | None = Field(
        default=None, title="Synonyms split at", description="Signs between synonyms in a cell."
    )
    columns: dict[str, Role] = Field(
        default={}, title="Columns", description="A column's role, such as C=concept."
    )
    rows: dict[int, Role] = Field(
        default={}, title="Rows", description="A row's role, such as 2=skip."
    )

    @classmethod
    def checked(cls, fields: Mapping[str, Any]) -> Reading:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            option = ".".join(map(str, problem["loc"]))
            raise StammbaumError(f"Reading option ‘{option}’: {problem['msg']}.") from error

    def plain(self) -> dict[str, Any]:
        """The fields that are set, as JSON data."""
        return self.model_dump(mode="json", exclude_defaults=True)
