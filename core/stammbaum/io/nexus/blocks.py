"""Cutting a NEXUS file into blocks and commands."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from stammbaum.io.names import unescaped
from stammbaum.io.source import line_at
from stammbaum.model.errors import StammbaumError

# An apostrophe inside a bare word, as in Wari', opens no quotation.
_QUOTED = r"(?<![^\s=,(;\]])'(?:[^']|'')*+'"
_LANDMARK = re.compile(r"[;\[]|'(?<![^\s=,(;\]]')(?:[^']|'')*+'")
_BRACKET = re.compile(r"[\[\]]")
_NAME = re.compile(r"\s*+([^\s;]*+)")
_WORD = re.compile(rf"""{_QUOTED}|"[^"]*+"|[=,/]|[^\s=,/]++""")


@dataclass
class Command:
    name: str
    #: What follows the name, with comments blanked out so that positions still match the file.
    body: str
    start: int
    text: str = field(repr=False)

    def fault(self, cause: str, offset: int = 0) -> StammbaumError:
        return StammbaumError(cause, place=line_at(self.text, self.start + offset))

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.body)

    def entries(self) -> list[list[str]]:
        """The words between commas."""
        entries: list[list[str]] = [[]]
        for word in self.words:
            if word == ",":
                entries.append([])
            else:
                entries[-1].append(word)
        return [entry for entry in entries if entry]


@dataclass
class Block:
    name: str
    commands: list[Command]

    def get(self, name: str) -> Command | None:
        return next((command for command in self.commands if command.name == name), None)

    def require(self, name: str) -> Command:
        if command := self.get(name):
            return command
        raise self.commands[0].fault(f"The {self.name.upper()} block has no {name.upper()}.")

    def options(self, name: str) -> dict[str, str]:
        """A command's `key=value` pairs; a key alone has the value `yes`."""
        command = self.get(name)
        words = [*(command.words if command else ()), "", ""]
        return {
            word.lower(): unescaped(words[place + 2]) if words[place + 1] == "=" else "yes"
            for place, word in enumerate(words[:-2])
            if word != "=" and words[place - 1] != "="
        }

    def count(self, name: str) -> int | None:
        value = self.options("dimensions").get(name)
        if value is not None and not re.fullmatch("[0-9]{1,9}", value):
            raise self.require("dimensions").fault(f"{name.upper()} is not a whole number.")
        return None if value is None else int(value)


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    is_open = False
    for command in _commands(text):
        if command.name == "begin" and command.words:
            found.append(Block(command.words[0].lower(), [command]))
            is_open = True
        elif command.name in ("end", "endblock"):
            is_open = False
        elif is_open:
            found[-1].commands.append(command)
    return found


def _commands(text: str) -> list[Command]:
    commands, pieces = [], []
    start = copied = position = re.search("#nexus", text, re.IGNORECASE).end()  # type: ignore[union-attr]
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark[0] == "[":
            position = _comment_end(text, landmark.start())
            pieces += [text[copied : landmark.start()], " " * (position - landmark.start())]
            copied = position
        elif landmark[0] == ";":
            whole = "".join([*pieces, text[copied : landmark.start()]])
            name = _NAME.match(whole)
            assert name
            commands.append(Command(name[1].lower(), whole[name.end() :], start + name.end(), text))
            pieces, start, copied = [], position, position
    rest = "".join([*pieces, text[copied:]]).split(None, 1)
    if rest and rest[0].lower() in ("matrix", "tree", "translate", "taxlabels"):
        cause = f"The file ends in the middle of {rest[0].upper()}, without a semicolon."
        raise StammbaumError(cause, place=line_at(text, len(text)))
    return commands


def _comment_end(text: str, start: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    raise StammbaumError("This comment is never closed.", place=line_at(text, start))
