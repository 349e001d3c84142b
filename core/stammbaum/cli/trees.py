"""The commands that read trees."""

from __future__ import annotations

import argparse

from stammbaum import api
from stammbaum.cli.common import Commands, add_command, add_common, print_json, read, say
from stammbaum.cli.options import add_fields, given
from stammbaum.methods.settings import CharacterSettings
from stammbaum.methods.stochastic import ModelSettings
from stammbaum.model.errors import listing


def add_all(commands: Commands) -> None:
    about = "Robinson–Foulds and quartet distances from a tree to a reference"
    parser = commands.add_parser("compare", help=about, description=about + ".")
    parser.add_argument("tree", metavar="TREE")
    parser.add_argument("reference", metavar="REFERENCE")
    parser.add_argument("--groups", action="store_true", help="also list the reference's groups")
    add_common(parser)
    parser.set_defaults(run=_compare)

    parser = add_command(commands, "fit", "score a tree on the characters; give both as FILE", _fit)
    parser.add_argument("--changes", action="store_true", help="also list those on each branch")
    parser.add_argument("--character", metavar="NAME", help="also give its ancestral states")
    add_fields(parser, {"model": ModelSettings.model_fields["model"]})
    add_fields(parser.add_argument_group("settings"), CharacterSettings.model_fields)

    parser = add_command(commands, "arcs", "align a language's words with its parents'", _arcs)
    parser.add_argument("language", metavar="LANGUAGE")


def _arcs(arguments: argparse.Namespace) -> None:
    found = api.arcs(read(arguments), arguments.language)
    if arguments.json:
        return print_json({"arcs": found})
    for arc in found:
        print(f"{arc['parent']} > {arc['child']}")
        for word in arc["words"]:
            rows = (" ".join(word[side]) for side in ("parent", "child"))
            print("", word["concept"], *rows, f"{word['share']:.0%}", sep="\t")
        print(
            "",
            *(f"{c['parent']}:{c['child']} {c['count']}" for c in arc["correspondences"]),
            sep="  ",
        )
    return None if found else say("It has no parent.")


def _compare(arguments: argparse.Namespace) -> None:
    facts = api.compare(arguments.tree, arguments.reference)
    if facts["unshared"]:
        say(f"Warning: Left out, being in only one tree: {listing(facts['unshared'])}.")
    if arguments.json:
        return print_json(facts)
    for name, value in facts.items():
        if not isinstance(value, list):
            print(f"{name.replace('_', ' '):<22}{value:.4g}")
    for group in facts.get("groups", ()) if arguments.groups else ():
        print(f"{group['verdict']:<14}{listing(group['languages'])}")
    return None


def _fit(arguments: argparse.Namespace) -> None:
    settings = given(arguments, ["model", *CharacterSettings.model_fields])
    facts = api.fit(read(arguments), character=arguments.character, **settings)
    if arguments.json:
        return print_json(facts)
    print(facts["summary"], f"Incompatible: {', '.join(facts['incompatible']) or 'none'}", sep="\n")
    for branch in facts["branches"] if arguments.changes or arguments.character else ():
        chances = [f"{s} {p:.1%}" for s, p in branch.get("probabilities", {}).items() if p >= 0.01]
        print(listing(branch["languages"]), ", ".join(chances) or branch.get("state", ""), sep="\t")
        for change in branch["changes"] * arguments.changes:
            print(
                f"\t{change['character']}: {change['from']} > {change['to']}"
                + "?" * (not change["certain"])
            )
    return None
