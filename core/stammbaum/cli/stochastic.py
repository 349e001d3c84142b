"""The commands around likelihood and Bayesian results."""

from __future__ import annotations

import argparse

from stammbaum import api
from stammbaum.cli.common import Commands, add_command, add_common, print_json, read, say
from stammbaum.cli.options import add_fields, given
from stammbaum.methods.stochastic import BayesSettings, ModelSettings


def add_all(commands: Commands) -> None:
    parser = add_command(
        commands, "weigh", "each meaning's support for one tree over another", _weigh
    )
    parser.add_argument("--tree", required=True)
    parser.add_argument("--reference", required=True)
    add_fields(parser.add_argument_group("settings"), ModelSettings.model_fields)

    about = "the probability and age of a group in a project's newest Bayesian result"
    parser = commands.add_parser("group", help=about, description=about.capitalize() + ".")
    parser.add_argument("project", metavar="PROJECT")
    parser.add_argument(
        "languages", metavar="LANGUAGES", help="names or subgroups, with commas between"
    )
    add_common(parser)
    parser.set_defaults(run=_group)

    parser = add_command(commands, "beast", "write a dated Bayesian analysis for BEAST 2", _beast)
    parser.add_argument("-o", "--out", required=True, help="the XML file to write")
    parser.add_argument("--seed", type=int, help="for the first tree")
    add_fields(parser.add_argument_group("settings"), BayesSettings.model_fields)


def _weigh(arguments: argparse.Namespace) -> None:
    facts = api.weigh(
        read(arguments),
        arguments.tree,
        arguments.reference,
        **given(arguments, ModelSettings.model_fields),
    )
    if arguments.json:
        return print_json(facts)
    say(
        "The tree is ahead by {difference:.2f}, with standard error {standard_error:.2f}.".format(
            **facts
        )
    )
    return print(
        *(f"{found['difference']:8.3f}  {found['meaning']}" for found in facts["meanings"]),
        sep="\n",
    )


def _group(arguments: argparse.Namespace) -> None:
    facts = api.group(arguments.project, arguments.languages)
    if not facts["converged"]:
        say("Warning: The run is unconverged.")
    if arguments.json:
        return print_json(facts)
    age = (
        "\nage          {median:.5g} (95%: {low:.5g} to {high:.5g})".format(**facts["age"])
        if "age" in facts
        else ""
    )
    return print(f"probability  {facts['probability']:.4f}{age}")


def _beast(arguments: argparse.Namespace) -> None:
    api.beast(
        read(arguments), arguments.out, **given(arguments, ["seed", *BayesSettings.model_fields])
    )
    if arguments.json:
        print_json({"output": arguments.out})
