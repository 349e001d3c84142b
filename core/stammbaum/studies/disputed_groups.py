"""The study `indo-european` (Nakhleh, Warnow, Ringe & Evans 2005), for any data and groups."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.methods.encoding import plain_characters
from stammbaum.methods.finishing import resampled_trees
from stammbaum.methods.groups import group
from stammbaum.methods.settings import DataSettings
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, listing
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import consensus
from stammbaum.studies import inference
from stammbaum.studies.catalogue import SLOW, GroupStudy
from stammbaum.studies.findings import Cell, Findings, Table, percent_of
from stammbaum.studies.tasks import Tasks

#: The languages of Ringe and Taylor, by their codes.
_BRANCHES = {
    "Anatolian": "HI,LU,LY",
    "Tocharian": "TA,TB",
    "Celtic": "OI,WE",
    "Italic": "LA,OS,UM",
    "Germanic": "GO,ON,OE,OG",
    "Albanian": "AL",
    "Greek": "GK",
    "Armenian": "AR",
    "Balto-Slavic": "OC,PR,LI,LT",
    "Indo-Iranian": "VE,AV,PE",
}
_DISPUTED = {
    "Italo-Celtic": "Italic Celtic",
    "Greco-Armenian": "Greek Armenian",
    "Anatolian–Tocharian": "Anatolian Tocharian",
    "Satem core": "Balto-Slavic Indo-Iranian",
    "Germanic with Italic and Celtic": "Germanic Italic Celtic",
}


class _Question(NamedTuple):
    groups: dict[str, tuple[str, ...]]
    subgroups: dict[str, tuple[str, ...]]
    place: tuple[str, ...]
    outgroup: tuple[str, ...]


def _question(settings: GroupStudy, data: Dataset, languages: Sequence[str]) -> _Question:
    subgroups = {name: tuple(codes.split(",")) for name, codes in _BRANCHES.items()}
    is_known = {code for codes in subgroups.values() for code in codes} == set(languages)
    if not is_known:
        names = sorted({row.group for row in data.language_table if row.name in languages} - {""})
        subgroups = {name: group(name, languages, data) for name in names}

    def members(text: str) -> tuple[str, ...]:
        parts = (",".join(subgroups.get(part.strip().title(), [part])) for part in text.split(","))
        return group(",".join(parts), languages, data) if text else ()

    typed = (text.rpartition("=") for text in settings.groups)
    groups = {name.strip() or text: members(text) for name, _, text in typed}
    if is_known and not groups:
        groups = {name: members(text.replace(" ", ",")) for name, text in _DISPUTED.items()}
    if not (groups := groups or subgroups):
        raise StammbaumError("Name the groups to look for, or give the languages subgroups.")
    place, outgroup = (
        settings.place or "Germanic" * is_known,
        settings.outgroup or "Anatolian" * is_known,
    )
    if place and not outgroup:
        raise StammbaumError("The place of a group depends on the root, so name an outgroup too.")
    return _Question(groups, subgroups, members(place), members(outgroup))


def _has(tree: Tree, groups: Sequence[Sequence[str]]) -> list[bool]:
    bits = Bits(sorted(tree.languages))
    splits = set(map(bits.split, bits.clades(tree)))
    return [bits.split(bits.of(members)) in splits for members in groups]


def _nearest(tree: Tree, asked: _Question) -> str:
    tree = arrange.root_on(tree, asked.outgroup)
    node = tree.ancestor_of(asked.place)
    if np.diff(tree.spans[node])[0] > len(asked.place):
        return "no group"
    kin = set(tree.languages[slice(*tree.spans[tree.parent[node]])]) - set(asked.place)
    whole = [name for name, members in asked.subgroups.items() if kin.issuperset(members)]
    return listing(whole + sorted(kin.difference(*map(asked.subgroups.__getitem__, whole))))


def _analyse(
    matrices: dict[str, tuple[CharacterMatrix, _Question]],
    settings: GroupStudy,
    run: Run,
    task: tuple[str, str],
) -> dict[str, Any]:
    (matrix, asked), method, run = matrices[task[0]], task[1], run.quiet()
    matrix, groups = inference.for_method(method, matrix), list(asked.groups.values())
    if method == "gray-atkinson":
        result, others = inference.posterior(inference.alone(matrix), settings.sweeps, run)
        tree = consensus(others, "majority", run)
        # Samples are correlated, so they count as no more than their effective number.
        total = max(min(len(others), round(result.facts["min_ess"])), 1)
    else:
        infer = partial(inference.inferred, method)
        tree, total = infer(matrix, settings.sweeps, run), settings.bootstrap * (method not in SLOW)
        others = resampled_trees(matrix, lambda drawn, own: infer(drawn, 0, own), total, run)
    return {
        "found": _has(tree, groups),
        "shares": np.mean([_has(one, groups) for one in others or [tree]], axis=0).tolist(),
        "total": total,
        "subgroups": sum(_has(tree, list(asked.subgroups.values()))),
        "nearest": _nearest(tree, asked) if asked.place else "",
    }


def study(settings: GroupStudy, datasets: Sequence[Dataset], tasks: Tasks) -> Findings:
    methods, matrices = inference.chosen(settings.methods), {}
    for number, data in enumerate(datasets, 1):
        whole = plain_characters(data, DataSettings(), tasks.run.quiet(), 4)
        asked, lexical = (
            _question(settings, data, whole.languages),
            [c.type == "lexical" for c in whole.characters],
        )
        name = data.title + f" {number}" * (data.title in matrices)
        matrices[name] = whole, asked
        if any(lexical) and not all(lexical):
            matrices[f"{name}, lexical"] = whole.select(np.flatnonzero(lexical)), asked
    every = [
        (name, method)
        for name, (matrix, _) in matrices.items()
        for method in methods
        # With equal weights, a weighted method would only repeat the plain one.
        if not method.startswith("weighted")
        or len({c.weight for c in matrix.characters}) > 1
        or method.removeprefix("weighted-") not in methods
    ]
    given = (
        settings.sweeps,
        settings.bootstrap,
        [(inference.digest(m), a) for m, a in matrices.values()],
    )
    answers = tasks.answers(
        "Inferring", partial(_analyse, matrices, settings, tasks.run), every, given
    )
    names = list(dict.fromkeys(name for _, asked in matrices.values() for name in asked.groups))
    found, support, series = list[list[Cell]](), list[list[Cell]](), dict[str, dict[str, Any]]()
    for (data_name, method), answer in zip(every, answers, strict=True):
        asked, start = matrices[data_name][1], [data_name, inference.title(method)]
        has = dict(zip(asked.groups, answer["found"], strict=True))
        subgroups = f"{answer['subgroups']} of {len(asked.subgroups)}"
        found.append(
            [
                *start,
                subgroups,
                *(("yes" if has[n] else "no") if n in has else "" for n in names),
                answer["nearest"],
            ]
        )
        if total := answer["total"]:
            shares = dict(zip(asked.groups, answer["shares"], strict=True))
            cells = [percent_of(shares[n] * total, total) if n in shares else "" for n in names]
            support.append([*start, *cells])
            series.setdefault(data_name, {})[start[1]] = [cell or (np.nan,) * 3 for cell in cells]
    sentences = [
        f"{name}: in {sum(row[3 + n] == 'yes' for row in found)} of {len(found)} analyses."
        for n, name in enumerate(names)
    ]
    places = (
        [name[:22] for name in names] if len(names) < 7 else [str(n + 1) for n in range(len(names))]
    )
    panels = [
        Panel(name, "Group", "Support (%)", places, own, False) for name, own in series.items()
    ]
    kin = f"Nearest to {settings.place or 'Germanic'}" if any(row[-1] for row in found) else ""
    return Findings(
        sentences,
        [
            Table(
                "groups",
                "The groups in each tree",
                ["Data", "Method", "Subgroups", *names, kin],
                found,
            ),
            Table(
                "support",
                "Bootstrap support or posterior probability (%)",
                ["Data", "Method", *names],
                support,
            ),
        ],
        {"support": Plot(panels, 1)} if panels else {},
    )
