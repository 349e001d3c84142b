"""Settings, declared once. Forms, command-line options and keywords are made from them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from stammbaum.model.errors import StammbaumError


class Settings(BaseModel):
    """Each field needs a default, a title and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    #: The tab of the form for the fields that a class declares itself. Empty hides them.
    page: ClassVar[str] = "Method"

    @classmethod
    def checked(cls, given: Mapping[str, Any], title: str) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "is not a setting" if problem["type"] == "extra_forbidden" else problem["msg"]
            raise StammbaumError(f"{title}: ‘{problem['loc'][0]}’: {cause}.") from error

    @classmethod
    def among(cls, settings: Mapping[str, Any]) -> Self:
        """From those of another method, as far as they are the same."""
        return cls(**{name: value for name, value in settings.items() if name in cls.model_fields})

    @classmethod
    def page_of(cls, field: str) -> str:
        owner = next(c for c in reversed(cls.__mro__) if field in getattr(c, "model_fields", ()))
        return str(vars(owner).get("page", Settings.page))

    @field_validator("*", mode="before")
    @classmethod
    def _lines_as_list(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str) and cls.model_fields[info.field_name or ""].default == ():
            return tuple(line.strip() for line in value.splitlines() if line.strip())
        return value
