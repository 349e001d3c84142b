"""The study `stability` (Bayrasheva, Faskhutdinov & Solovyev)."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from stammbaum.figures.plot import Panel, Plot
from stammbaum.methods.prepare import characters
from stammbaum.methods.settings import DataSettings
from stammbaum.model.arrays import Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset, Place
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.phylo import comparing, distances
from stammbaum.phylo.coding import settled
from stammbaum.phylo.joining import neighbor_joining
from stammbaum.phylo.recoding import as_binary
from stammbaum.phylo.stability import MEASURES, Stability, classification_tree
from stammbaum.studies import inference
from stammbaum.studies.catalogue import StabilityStudy
from stammbaum.studies.findings import Cell, Findings, Table, among, mean_of
from stammbaum.studies.tasks import Tasks, chance_for

_QUARTERS = ("most stable", "second", "third", "least stable")
_CASES = ("Measured on other families", "Measured on the same families")
_SCORES = ("Reference splits found (%)", "Robinson–Foulds distance", "Quartet distance")
_LEAST = 8


def _scores(
    sample: CharacterMatrix, features: Ints, places: dict[str, Place], run: Run
) -> list[float]:
    """Languages that share no feature are taken to be as far apart as any two."""
    apart = distances.hamming(sample.select(np.sort(features)), run)
    assert apart.denominators is not None
    values = np.where(apart.denominators > 0, apart.values, np.nan)
    values = np.nan_to_num(values, nan=float(np.nanmean(values))) * ~np.eye(len(values), dtype=bool)
    reference = classification_tree({name: places[name] for name in sample.languages})
    found = comparing.compare(neighbor_joining(replace(apart, values=values), run), reference, run)
    return [100 * (1 - found.false_negative_rate), found.robinson_foulds, found.quartet_distance]


def _halving(
    sample: CharacterMatrix, stability: Stability, places: dict[str, Place], run: Run, number: int
) -> dict[str, object]:
    chance, run = chance_for(run, number), run.quiet()
    family = np.array([stability.families.index(places[name].path[0]) for name in sample.languages])
    for _ in range(1000):
        tested = chance.random(len(stability.families)) < 0.5
        if min(tested[family].sum(), (~tested[family]).sum()) >= max(_LEAST, len(family) / 4):
            break
    else:
        raise StammbaumError("The families cannot be parted into two halves of a useful size.")
    score = partial(
        _scores, sample.of_languages(np.flatnonzero(tested[family])), places=places, run=run
    )
    # Equal values are ranked at random.
    order, rows = chance.permutation(len(sample.characters)), []
    for families in (~tested, tested):
        found = stability.measures(families)
        for name in MEASURES:
            ranked = order[np.argsort(-found[name][order], kind="stable")]
            rows += [score(quarter) for quarter in np.array_split(ranked, 4)]
    baseline = np.mean([score(quarter) for quarter in np.array_split(order, 4)], axis=0)
    own = stability.measures(tested)
    return {
        "quarters": rows,
        "random": baseline.tolist(),
        "measures": [own[n].tolist() for n in MEASURES],
    }


def study(settings: StabilityStudy, data: Dataset, tasks: Tasks) -> Findings:
    run, places = tasks.run, data.classification
    whole = settled(characters(data, DataSettings(), run.quiet()), "missing")
    whole = whole.of_languages(np.flatnonzero([name in places for name in whole.languages]))
    covered = np.flatnonzero(100 * whole.known().mean(axis=1) >= settings.coverage)
    relatives = Counter(places[whole.languages[n]].path[0] for n in covered)
    rows = np.array(
        [n for n in covered if relatives[places[whole.languages[n]].path[0]] > 1], np.int64
    )
    if len(rows) < 2 * _LEAST or sum(size > 1 for size in relatives.values()) < 4:
        raise StammbaumError(
            f"This needs at least {2 * _LEAST} well-covered languages in 4 families, with columns "
            "Family "
            "and Genus. For one family, see the stability of its characters instead."
        )
    binary = as_binary(whole)
    present = binary.of_languages(rows).presence()
    shares = 100 * (present == 1).sum(axis=0) / np.fmax((present >= 0).sum(axis=0), 1)
    enough = 4 * (present >= 0).sum(axis=0) >= len(rows)
    kept = np.flatnonzero((shares >= settings.rarest) & (shares <= settings.commonest) & enough)
    if len(kept) < 8:
        raise StammbaumError("Fewer than 8 features pass the frequency filter.")
    binary = binary.select(kept)
    sample, stability = binary.of_languages(rows), Stability(binary, places, run)
    given = (inference.digest(binary), rows.tolist(), places)
    work = partial(_halving, sample, stability, places, run)
    answers = tasks.answers("Building trees", work, range(settings.halvings), given)
    scores = np.reshape([a["quarters"] for a in answers], (len(answers), 2, len(MEASURES), 4, 3))
    baseline = np.array([a["random"] for a in answers])
    chance = [mean_of(baseline[:, n]) for n in range(3)]
    table: list[list[Cell]] = [["", "Random", "any", *chance]]
    sentences = [
        f"{len(kept)} of {len(shares)} binary features pass the frequency filter. Trees are built "
        "for half "
        f"the families of {len(rows)} languages, {len(answers)} times. Intervals are over those "
        "halvings, "
        "which overlap, and so say nothing of other languages."
    ]
    for case, (measure, name) in ((c, m) for c in range(2) for m in enumerate(MEASURES.values())):
        own = scores[:, case, measure]
        table += [
            [_CASES[case], name, q, *(mean_of(own[:, n, s]) for s in range(3))]
            for n, q in enumerate(_QUARTERS)
        ]
        if not case:
            lead, best = (
                mean_of(own[:, 3, 0] - own[:, 0, 0]),
                int(own[..., 0].mean(axis=0).argmax()),
            )
            verdict = "holds" if best == 3 and lead.low > 0 else "does not hold"
            sentences.append(
                f"{name}: ‘the least stable quarter is best’ {verdict}. It finds {lead} points "
                "more of the "
                f"reference than the most stable. The {_QUARTERS[best]} quarter is best, and "
                "differs from a random "
                f"one by {mean_of(own[:, best, 0] - baseline[:, 0])}."
            )
    panels = [
        Panel(
            title,
            "Quarter",
            _SCORES[score],
            _QUARTERS,
            {
                name: [mean_of(scores[:, case, m, q, score]) for q in range(4)]
                for m, name in enumerate(MEASURES.values())
            }
            | {"Random": [chance[score]] * 4},
        )
        for score in (0, 2)
        for case, title in enumerate(_CASES)
    ]
    everywhere, halves = stability.measures(), np.array([a["measures"] for a in answers], float)
    # A half of the families has half of the changes.
    halves[:, list(MEASURES).index("solovyev")] *= 2
    halves = np.where(np.isnan(halves), np.array([everywhere[n] for n in MEASURES]), halves)
    features: list[list[Cell]] = [
        [
            c.name,
            float(shares[kept[n]]),
            *(
                among(everywhere[m][n], np.nan_to_num(halves[:, p, n]))
                for p, m in enumerate(MEASURES)
            ),
        ]
        for n, c in enumerate(binary.characters)
    ]
    return Findings(
        sentences,
        [
            Table(
                "quartiles",
                "NJ trees against the classification",
                ["Stability", "Measure", "Quarter", *_SCORES],
                table,
            ),
            Table(
                "features",
                "Stability, with its range over halves of the families",
                ["Feature", "Frequency (%)", *MEASURES.values()],
                features,
            ),
        ],
        {"quartiles": Plot(panels)},
    )
