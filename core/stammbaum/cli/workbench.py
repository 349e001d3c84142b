"""The commands that look at a wordlist and edit a project as the window's views do."""

from __future__ import annotations

import argparse
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args, get_origin, get_type_hints

from stammbaum import api
from stammbaum.api.editing import Editor
from stammbaum.cli.common import Commands, add_command, add_common, print_json, read, say
from stammbaum.cli.options import add_fields, given
from stammbaum.methods.settings import ComparisonSettings, DistanceSettings
from stammbaum.model.errors import counted, listing

_PAIR_SETTINGS = {
    name: field for name, field in DistanceSettings.model_fields.items() if name != "correction"
}
_SEARCH = ("sounds", "ignore_tone", "ignore_diacritics", "replace", "field")


def add_all(commands: Commands) -> None:
    add = partial(add_command, commands)
    parser = add("check", "list look-alike letters, duplicates, unknown symbols and gaps", _check)
    parser.add_argument("--repaired", metavar="OUT", help="write a copy with the suggested repairs")

    parser = add("pair", "list the words behind the distance between two languages", _pair)
    parser.add_argument("first", metavar="LANGUAGE")
    parser.add_argument("second", metavar="LANGUAGE")
    add_fields(parser.add_argument_group("settings"), _PAIR_SETTINGS)

    parser = add("sets", "list the cognate sets and their members", _sets)
    parser.add_argument("--word", help="only this word's, aligned and with their history")
    parser.add_argument("-o", "--out", help="write the word's alignment as .html, .tex or .xlsx")

    add("correspondences", "list sound correspondences and the words that break them", _patterns)

    parser = add(
        "search", "find words by text or by sound class, or preview a replacement", _search
    )
    parser.add_argument("text", metavar="TEXT", help="with --sounds, such as '[voiced stop] / V_#'")
    _add_keywords(parser, api.search, _SEARCH)

    parser = add("reconcile", "compare the coding with a colleague's", _reconcile)
    parser.add_argument("colleague", metavar="COLLEAGUE")
    parser.add_argument("-o", "--out", help="a project to write, with their coding as a layer")
    parser.add_argument("--replace", action="store_true", help="overwrite an existing project")

    parser = add("impact", "rank doubtful and disputed judgements by their effect", _impact)
    parser.add_argument("--threads", type=int, metavar="N")
    parser.add_argument("--seed", type=int, help=argparse.SUPPRESS)
    add_fields(parser.add_argument_group("settings"), ComparisonSettings.model_fields)

    parser = commands.add_parser("edit", help="change a project", description=Editor.__doc__)
    parser.add_argument("project", metavar="PROJECT")
    parser.add_argument("--new", action="store_true", help="start an empty project of this name")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, method in vars(Editor).items():
        if not name.startswith("_"):
            about = method.__doc__
            parser = actions.add_parser(name.replace("_", "-"), help=about, description=about)
            _add_keywords(parser, method, tuple(inspect.signature(method).parameters)[1:])
            add_common(parser)
            parser.set_defaults(run=partial(_edit, method))


def _add_keywords(
    parser: argparse.ArgumentParser, function: Callable[..., Any], names: tuple[str, ...]
) -> None:
    """A function's parameters as arguments, so that the two cannot drift apart."""
    hints, parameters = get_type_hints(function), inspect.signature(function).parameters
    for name in names:
        kind, options = parameters[name].kind, dict[str, Any]()
        if get_origin(hints[name]) is Literal:
            options = {"choices": get_args(hints[name]), "type": str.lower}
        elif hints[name] is bool:
            options = {"action": "store_true"}
        if kind is inspect.Parameter.KEYWORD_ONLY:
            flag = "--" + name.replace("_", "-")
            parser.add_argument(flag, default=parameters[name].default, **options)
        else:
            many = {"nargs": "*"} if kind is inspect.Parameter.VAR_POSITIONAL else {}
            parser.add_argument(name, **options, **many)  # type: ignore[arg-type]


def _edit(method: Callable[..., str], arguments: argparse.Namespace) -> None:
    positional, keywords = list[str](), {}
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        value = getattr(arguments, name)
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords[name] = value
        else:
            positional += value if parameter.kind is parameter.VAR_POSITIONAL else [value]
    with api.edit(arguments.project, new=arguments.new) as editor:
        done = method(editor, *positional, **keywords)
    print_json({"done": done}) if arguments.json else say(done or "Nothing changed.")


def _check(arguments: argparse.Namespace) -> None:
    findings = api.check(read(arguments), repaired=arguments.repaired)
    if arguments.json:
        return print_json({"findings": findings})
    for found in findings:
        where = ", ".join(filter(None, (found["language"], found["concept"], found["text"])))
        repair = "" if found["repair"] is None else f" → {found['repair'] or '(remove)'}"
        print(f"{where}: {found['problem']}{repair}")
    return say(counted(len(findings), "finding") + ".")


def _pair(arguments: argparse.Namespace) -> None:
    settings = given(arguments, _PAIR_SETTINGS)
    facts = api.pair(read(arguments), arguments.first, arguments.second, **settings)
    if arguments.json:
        return print_json(facts)
    for meaning in facts["meanings"]:
        print(meaning["concept"], *map("; ".join, meaning["words"]), meaning["verdict"], sep="\t")
    return say(facts["summary"])


def _sets(arguments: argparse.Namespace) -> None:
    found = api.sets(read(arguments), arguments.word, out=arguments.out)
    if arguments.json:
        return print_json({"sets": found})
    for about in found:
        print(f"Set {about['set']}", about["root"])
        notes = {name: about[name] for name in ("donor", "note", "source")}
        notes |= {f"set {other}": kind.replace("_", " ") for other, kind in about["links"].items()}
        print(*(f"  {name}: {text}\n" for name, text in notes.items() if text), sep="", end="")
        for member in about["members"]:
            marks = [mark for mark in ("doubt", "loan") if member[mark]] + [member["donor"]]
            print("", member["word"], member.get("alignment", ""), " ".join(marks), sep="\t")
        for event in about.get("history", ()):
            print(f"  step {event['step']}, {event['name']}: {event['what']}")
    return say(counted(len(found), "set") + ".")


def _patterns(arguments: argparse.Namespace) -> None:
    facts = api.correspondences(read(arguments))
    if arguments.json:
        return print_json(facts)
    names = list(dict.fromkeys(name for found in facts["patterns"] for name in found["reflexes"]))
    print("Examples", "Exceptions", *names, sep="\t")
    for found in facts["patterns"]:
        sounds = (found["reflexes"].get(name, "") for name in names)
        print(len(found["examples"]), len(found["exceptions"]), *sounds, sep="\t")
    for member in facts["irregular"]:
        say(f"Irregular: {member['word']}: {member['problem']}")
    return say(counted(len(facts["patterns"]), "pattern") + ".")


def _search(arguments: argparse.Namespace) -> None:
    found = api.search(read(arguments), arguments.text, **given(arguments, _SEARCH))
    if arguments.json:
        return print_json({"words": found})
    for word in found:
        print(word["word"], *([word["old"], word["new"]] if "new" in word else []), sep="\t")
    return say(counted(len(found), "word") + ".")


def _reconcile(arguments: argparse.Namespace) -> None:
    options = given(arguments, ("out", "replace"))
    facts = api.reconcile(read(arguments), arguments.colleague, **options)
    if arguments.json:
        return print_json(facts)
    for found in facts["differences"]:
        sides = (listing([word["word"] for word in found[side]], 4) for side in ("words", "others"))
        print(found["kind"], *sides, sep="\t")
    return say(facts["summary"])


def _impact(arguments: argparse.Namespace) -> None:
    settings = given(arguments, ["threads", *ComparisonSettings.model_fields])
    ranked = api.impact(read(arguments), **settings)
    if arguments.json:
        return print_json({"judgements": ranked})
    print("Groups", "Lengths", "Source", "Change", "Words", sep="\t")
    for found in ranked:
        words = listing([word["word"] for word in found["words"]], 4)
        effect = len(found["vanished"]), f"{found['shift']:.2%}"
        print(*effect, found["source"], found["change"], words, sep="\t")
    return say(counted(len(ranked), "open judgement") + ".")
