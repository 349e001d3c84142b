"""From settings and the languages' own dates to what a Bayesian run requires of its trees."""

from __future__ import annotations

from collections.abc import Sequence

from stammbaum.methods import groups
from stammbaum.methods.groups import Calibration
from stammbaum.methods.stochastic import BayesSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic.timing import Group, Timing

YEARS = 1000.0
# A split cannot be sampled at exactly one age, so it gets this much room on either side.
_ROOM = 0.005


def _in_millennia(found: Calibration) -> Group:
    values, middle = [value / YEARS for value in found.values], found.middle / YEARS
    if found.kind == "lognormal":
        values[1] = found.values[1]
    elif found.kind == "uniform" and values[0] == values[1]:
        if len(found.languages) == 1:
            return Group(found.languages, middle=middle)
        values = [middle * (1 - _ROOM), middle * (1 + _ROOM)]
    return Group(found.languages, found.kind, tuple(values), middle or values[1] / 2)


def _ancestry(
    texts: Sequence[str], names: Sequence[str], data: Dataset
) -> list[tuple[str, tuple[str, ...]]]:
    found = []
    for text in texts:
        first, sign, rest = text.replace("→", ">").replace("->", ">").partition(">")
        ancestor = groups.group(first, names, data) if sign else ()
        below = (
            tuple(n for n in groups.group(rest, names, data) if n not in ancestor) if sign else ()
        )
        if len(ancestor) != 1 or not below:
            raise StammbaumError(
                f"‘{text}’ should name one ancestor and its descendants, like Latin>French,Italian."
            )
        found.append((ancestor[0], below))
    return found


def timing_of(data: Dataset, names: Sequence[str], settings: BayesSettings, run: Run) -> Timing:
    ancestry = _ancestry(settings.ancestor, names, data)
    typed = [groups.calibration(text, names, data) for text in settings.calibrate]
    has_dates = bool(typed or ancestry or settings.rate)
    clock = run.settled["clock"] = (
        settings.clock if settings.clock != "auto" else "relaxed" if has_dates else "none"
    )
    if clock == "none" and has_dates:
        raise StammbaumError(
            "Calibrations, ancestors and a clock rate need a strict or relaxed clock."
        )
    if clock != "none" and (settings.outgroup or settings.root != "none"):
        raise StammbaumError(
            "A clock finds the root itself. To force one, require the other languages as a group."
        )
    if clock != "none":
        given = {found.languages for found in typed}
        typed += groups.own_ages(data, [name for name in names if (name,) not in given], run)
    dated = [_in_millennia(found) for found in typed]
    clades = groups.clades(settings.constrain, names, data)
    clades += [clade for ancestor, below in ancestry for clade in (below, (ancestor, *below))]
    every = [*dated, *(Group(clade) for clade in clades if len(clade) > 1)]
    groups.require_nested([group.languages for group in every if not group.is_loose])
    ancient = {group.languages[0] for group in dated if len(group.languages) == 1}
    prior = settings.tree_prior if settings.tree_prior != "auto" else "fbd" if ancient else "yule"
    if undated := [ancestor for ancestor, _ in ancestry if ancestor not in ancient]:
        raise StammbaumError(f"To be an ancestor, {undated[0]} needs a date.")
    if (ancient and prior == "yule") or (ancestry and prior != "fbd"):
        raise StammbaumError(
            f"The {prior} prior has no {'ancestors' if ancestry else 'ancient languages'}. Use fbd."
        )
    if clock != "none":
        run.settled["tree_prior"] = prior
        counts = {"dated group": len(dated) - len(ancient), "ancient language": len(ancient)}
        known = "".join(f", {counted(count, what)}" for what, count in counts.items() if count)
        run.sentences.append(f"{clock.title()} clock, {prior} prior{known}.")
    return Timing(
        clock,
        prior,
        every,
        [name for name, _ in ancestry],
        settings.sampled_ancestors == "yes",
        float(settings.living),
    )
