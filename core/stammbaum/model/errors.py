"""Failures that are explained to the user, never shown as a traceback."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from shlex import quote


class StammbaumError(Exception):
    """One message that names the file, the place and the cause."""

    def __init__(self, cause: str, *, file: Path | str | None = None, place: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


class ProjectUnavailable(StammbaumError):
    """The project can be read but not edited where it is; a copy can be."""


class Ambiguous(StammbaumError):
    """A file has several plausible readings that give different data."""

    def __init__(self, question: str, option: str, answers: Mapping[str, str]) -> None:
        flag = "--" + option.replace("_", "-")
        choices = "; ".join(f"{flag} {quote(value)} ({text})" for value, text in answers.items())
        super().__init__(f"{question} Choose one: {choices}.")
        self.question, self.option, self.answers = question, option, answers


class Cancelled(Exception):
    """The user stopped a run."""


@contextmanager
def concerning(file: Path | str) -> Iterator[None]:
    """Name `file` in errors raised inside, and turn the system's errors into ours."""
    try:
        yield
    except StammbaumError as error:
        error.file = error.file or file
        raise
    except OSError as error:
        raise StammbaumError(f"{error.strerror or error}.", file=file) from error


def listing(names: Sequence[str], most: int = 8) -> str:
    """Names for a message, cut short when there are many."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")
