"""The study `methods` (Barbançon, Evans, Nakhleh, Ringe & Warnow 2013)."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run
from stammbaum.phylo.recoding import reweighted
from stammbaum.simulation.histories import random_contacts, random_tree
from stammbaum.studies import inference
from stammbaum.studies.catalogue import MethodStudy
from stammbaum.studies.findings import Cell, Estimate, Findings, Table, mean_of
from stammbaum.studies.simulations import CharacterSimulation, characters_on
from stammbaum.studies.tasks import Tasks, chance_for

_MORPHOLOGICAL_WEIGHT = 50
#: How many points of missed splits still count as slightly worse.
_SLIGHT = 3


class Condition(NamedTuple):
    screened: bool
    contacts: int = 0
    clock_deviation: float = 0.3
    heterotachy: float = 1.2
    morphological: int = 60


_VARIED = {
    "contacts": ("Contact edges", (0, 1, 2, 3)),
    "clock_deviation": ("Clock deviation", (0.15, 0.3)),
    "heterotachy": ("Heterotachy", (0.0, 0.6, 1.2, 1.8)),
    "morphological": ("Morphological characters", (0, 60)),
}
_MAIN = [Condition(screened, contacts) for screened in (True, False) for contacts in (0, 3)]
CONDITIONS = list(
    dict.fromkeys(
        base._replace(**{name: value})  # type: ignore[arg-type]
        for base in _MAIN
        for name, (_, values) in _VARIED.items()
        for value in values
    )
)


def _replicate(
    methods: list[str], languages: int, sweeps: int, run: Run, task: tuple[Condition, int, int]
) -> list[tuple[float, float]]:
    """A network has the same tree in every condition, so that conditions compare in pairs."""
    condition, network, dataset = task
    shaping = chance_for(run, network)
    tree = random_tree(languages, 1, shaping)
    contacts = random_contacts(tree, 3, 0, shaping, at_most=True)
    contacts = [
        contacts[n] for n in sorted(shaping.permutation(len(contacts))[: condition.contacts])
    ]
    settings = CharacterSimulation(
        lexical=360 - condition.morphological,
        morphological=condition.morphological,
        clock_deviation=condition.clock_deviation,
        heterotachy=condition.heterotachy,
        homoplasy=1 if condition.screened else 13,
        morphological_homoplasy=0 if condition.screened else 24,
        borrowing=(6 if condition.screened else 7) / 3,
    )
    chance = chance_for(run, network, dataset + 1, CONDITIONS.index(condition))
    plain = characters_on(tree, contacts, settings, chance)[0]
    weighted = reweighted(
        plain, np.where(np.arange(360) < settings.lexical, 1, _MORPHOLOGICAL_WEIGHT)
    )
    matrices = (weighted if method.startswith("weighted") else plain for method in methods)
    return [
        inference.errors(inference.inferred(method, matrix, sweeps, run.quiet()), tree)[:2]
        for method, matrix in zip(methods, matrices, strict=True)
    ]


def study(settings: MethodStudy, tasks: Tasks) -> Findings:
    methods = inference.chosen(settings.methods)
    conditions = CONDITIONS if settings.conditions == "all" else _MAIN
    given = (methods, settings.languages, settings.sweeps)
    every = list(product(conditions, range(settings.networks), range(settings.datasets)))
    answers = tasks.answers(
        "Simulating and inferring", partial(_replicate, *given, tasks.run), every, given
    )
    shape = (len(conditions), settings.networks, settings.datasets, len(methods), 2)
    rates = dict(zip(conditions, np.reshape(answers, shape).mean(axis=2), strict=True))
    titles = list(map(inference.title, methods))
    rows = [
        [
            "screened" if condition.screened else "unscreened",
            *condition[1:],
            name,
            *(mean_of(own[:, place, kind], 0) for kind in (0, 1)),
        ]
        for condition, own in rates.items()
        for place, name in enumerate(titles)
    ]
    headings = [
        "Data",
        *(heading for heading, _ in _VARIED.values()),
        "Method",
        "Missed (%)",
        "False (%)",
    ]
    missed = {condition: own[..., 0] for condition, own in rates.items()}
    overall: list[list[Cell]] = [
        [
            name,
            *(
                mean_of(np.mean([m[:, n] for c, m in missed.items() if c.screened == s], axis=0), 0)
                for s in (True, False)
            ),
        ]
        for n, name in enumerate(titles)
    ]
    size = (
        f"{len(every):,} datasets of {settings.languages} languages. Intervals are over networks."
    )
    return Findings(
        [size, *_observations(missed, methods)],
        [
            Table(
                "overall",
                "Missed splits (%), over all conditions",
                ["Method", "Screened", "Unscreened"],
                overall,
            ),
            Table("errors", "Errors in each condition", headings, rows),
        ],
        {"missed": Plot(list(_panels(missed, titles)))},
    )


def _panels(missed: dict[Condition, Floats], titles: list[str]) -> Iterator[Panel]:
    for (name, (heading, values)), screened in product(_VARIED.items(), (True, False)):
        row = [Condition(screened, 3)._replace(**{name: value}) for value in values]  # type: ignore[arg-type]
        if len(row := [condition for condition in row if condition in missed]) > 1:
            yield Panel(
                ("Screened" if screened else "Unscreened")
                + ", three contact edges" * (name != "contacts"),
                heading,
                "Missed splits (%)",
                [f"{getattr(condition, name):g}" for condition in row],
                {
                    title: [mean_of(missed[c][:, n], 0) for c in row]
                    for n, title in enumerate(titles)
                },
            )


def _verdict(*tests: bool) -> str:
    return "Holds" if all(tests) else "Holds in part" if any(tests) else "Does not hold"


def _observations(missed: dict[Condition, Floats], methods: list[str]) -> Iterator[str]:
    """The source's five, each by differences within a network. All are points of missed splits."""
    means, title = np.mean(list(missed.values()), axis=0), inference.title
    best, worst = int(means.mean(axis=0).argmin()), int(means.mean(axis=0).argmax())
    gap = mean_of(means[:, worst] - means[:, best])
    yield (
        f"1. ‘The choice of method matters.’ {_verdict(gap.low > 0)}: {title(methods[worst])} "
        "misses "
        f"{gap} points more than {title(methods[best])}."
    )
    by_characters = [n for n, name in enumerate(methods) if name not in ("upgma", "nj")]
    if "nj" in methods and by_characters:
        beaten = {
            title(methods[n]): sum(
                own[:, n].mean() < own[:, methods.index("nj")].mean() for own in missed.values()
            )
            for n in by_characters
        }
        counts = ", ".join(f"{name} in {count}" for name, count in beaten.items())
        yield (
            "2. ‘Distance methods are worse than character methods.’ "
            f"{_verdict(*(count >= 0.9 * len(missed) for count in beaten.values()))}. Of "
            f"{len(missed)} "
            f"conditions, NJ is beaten by {counts}."
        )
    plain = (
        [n for n in by_characters if not methods[n].startswith("weighted")]
        or by_characters
        or [best]
    )

    def effect(
        name: str, old: object, new: object, among: list[int], screened: bool | None = None
    ) -> Estimate:
        pairs = [
            missed[after][:, among] - own[:, among]
            for before, own in missed.items()
            if getattr(before, name) == old and screened in (None, before.screened)
            if (after := before._replace(**{name: new})) in missed  # type: ignore[arg-type]
        ]
        return mean_of(np.mean(pairs, axis=(0, 2)))

    if len(missed) < len(CONDITIONS):
        yield "Observations 3 to 5 need all the conditions."
        return
    weighted = [n for n in by_characters if n not in plain]
    morphology = {
        f"{name} methods on {'screened' if screened else 'unscreened'} data": effect(
            "morphological", 0, 60, among, screened
        )
        for name, among in (("unweighted", plain), ("weighted", weighted))
        for screened in (True, False)
        if among
    }
    yield (
        "3. ‘Morphological characters help.’ "
        f"{_verdict(*(e.high < 0 for e in morphology.values()))}. In "
        "place of lexical ones, they change the error of "
        f"{'; of '.join(f'{n} by {e}' for n, e in morphology.items())}."
    )
    harms = {
        "homoplasy": effect("screened", True, False, plain),
        "three contact edges": effect("contacts", 0, 3, plain),
        "twice the clock deviation": effect("clock_deviation", 0.15, 0.3, plain),
    }
    yield (
        "4. ‘A little more homoplasy, borrowing or clock deviation does little harm.’ "
        f"{_verdict(*(e.high < _SLIGHT for e in harms.values()))}, if little is under {_SLIGHT} "
        "points. For "
        f"unweighted character methods: {'; '.join(f'{n} {e}' for n, e in harms.items())}."
    )
    helps = {title(name): effect("heterotachy", 0.0, 1.2, [n]) for n, name in enumerate(methods)}
    yield (
        f"5. ‘Some heterotachy helps.’ {_verdict(*(e.high < 0 for e in helps.values()))}. From "
        "none to "
        f"moderate: {'; '.join(f'{n} {e}' for n, e in helps.items())}."
    )
