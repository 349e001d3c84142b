"""A Bayesian run from start to summary: when to look, when to save and when to stop."""

from __future__ import annotations

import math
import time
from dataclasses import replace

import numpy as np

from stammbaum.methods import finishing
from stammbaum.methods.checkpoints import Checkpoint
from stammbaum.methods.dates import YEARS, timing_of
from stammbaum.methods.modelling import modelled, patterns_of, starter
from stammbaum.methods.stochastic import BayesSettings
from stammbaum.model import limits, node_notes
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import Cancelled, StammbaumError, counted
from stammbaum.model.posterior import Live, Posterior, interval
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic.chain import TUNING
from stammbaum.phylo.stochastic.diagnostics import Diagnosis
from stammbaum.phylo.stochastic.patterns import Model, Patterns
from stammbaum.phylo.stochastic.sampler import KEPT, Runs
from stammbaum.phylo.stochastic.summary import own_fields, summarised
from stammbaum.phylo.stochastic.timing import Timing

_SLICE_SECONDS, _SAVE_SECONDS, _LEAST = 0.25, 20.0, 20
# Short runs can agree merely because neither has met a rarely visited peak.
_SHORTEST = 2000


def analysis(
    data: Dataset, settings: BayesSettings, run: Run
) -> tuple[CharacterMatrix, Model, Timing, float]:
    """Last comes the number of years in a unit of age, which is 1 if nothing gives a date."""
    matrix, model = modelled(data, settings, run)
    timing = timing_of(data, matrix.languages, settings, run)
    in_years = timing.dated and bool(settings.rate or any(group.middle for group in timing.groups))
    rate = settings.rate if in_years else 1.0 if timing.dated else settings.branch_mean
    if timing.dated and not in_years:
        run.warnings.append(
            "Nothing gives a date, so ages are in changes for each column, not in years."
        )
    return (
        matrix,
        model._replace(fixed={**model.fixed, **({"rate": rate} if rate else {})}),
        timing,
        YEARS if in_years else 1.0,
    )


def started(
    matrix: CharacterMatrix, patterns: Patterns, timing: Timing, settings: BayesSettings, run: Run
) -> Runs:
    size = len(matrix.languages)
    limits.require_within(
        settings.runs * KEPT * 2 * size, limits.SAMPLE_NODES, "nodes in a sample of trees"
    )

    def start_with(clades: list[tuple[str, ...]]) -> Runs:
        start = starter(matrix, [clade for clade in clades if 1 < len(clade) < size - 1], 0, run)
        trees = run.map("Starting", start, np.random.default_rng(run.seed).spawn(settings.runs))
        return Runs(patterns, timing, trees, float(not settings.prior_only), run)

    try:
        return start_with([group.languages for group in timing.groups if not group.is_loose])
    except StammbaumError:
        # The dates may fit only trees that the words do not favour.
        return start_with([group.languages for group in timing.groups])


def _next_look(sweeps: int) -> int:
    """Fixed in advance, so that where a run stops does not depend on the computer."""
    look = 2 * TUNING
    while look <= sweeps:
        look = math.ceil(look * 1.1)
    return look


def _lacking(found: Diagnosis, sweeps: int, settings: BayesSettings) -> str:
    """Empty if it has converged."""
    return found.words(settings.ess) or "the runs agree, but are too short to trust" * (
        sweeps < _SHORTEST
    )


def _show(
    runs: Runs,
    found: Diagnosis | None,
    looked: int,
    pace: float,
    settings: BayesSettings,
    years: float,
    run: Run,
) -> None:
    needed, words = 0.0, "Tuning the moves." if runs.sweeps < TUNING else "Gathering samples."
    if found:
        needed = max(looked * min(found.work_needed(settings.ess), 50), _SHORTEST)
        lacking = _lacking(found, looked, settings)
        words = f"Not converged yet: {lacking}." if lacking else "Converged."
    needed = settings.sweeps or needed
    left = max(needed - runs.sweeps, 0.05 * runs.sweeps) * pace if needed else None
    log = runs.log_in(years, 1 + runs.samples // 500)
    run.live = Live(runs.columns, log, runs.burn_in * int(runs.counts[1]), words, left)
    run.progress(
        f"Sweep {runs.sweeps:,}, {run.live.time_left}",
        min(runs.sweeps / needed, 0.95) if needed else None,
    )


def _sample(
    runs: Runs, checkpoint: Checkpoint, settings: BayesSettings, years: float, run: Run
) -> bool:
    """Whether it came to its own end."""
    began = saved = time.monotonic()
    found, looked, first, pace = None, 0, runs.sweeps, _SLICE_SECONDS
    while runs.sweeps != settings.sweeps:
        look = _next_look(runs.sweeps - 1)
        if runs.sweeps == look or (found is None and runs.sweeps > 2 * TUNING):
            found, looked = runs.diagnosis(), runs.sweeps
            if (
                runs.sweeps == look
                and not settings.sweeps
                and not _lacking(found, looked, settings)
            ):
                break
        _show(runs, found, looked, pace, settings, years, run)
        late = time.monotonic() - began > 60 * (settings.minutes or math.inf)
        if (late or run.enough.is_set()) and runs.sweeps >= _LEAST:
            return False
        until = min(_next_look(runs.sweeps), settings.sweeps or math.inf)
        runs.advance(
            int(min(until - runs.sweeps, 1 + _SLICE_SECONDS * (20 if run.cluster else 1) / pace))
        )
        pace = (time.monotonic() - began) / (runs.sweeps - first)
        if time.monotonic() - saved > _SAVE_SECONDS:
            checkpoint.save(runs.arrays())
            saved = time.monotonic()
    return True


def _marginal(runs: Runs, stones: int, run: Run) -> None:
    steps = []
    for number in range(stones):
        run.progress("Stepping stones", number / stones)
        steps.append(runs.stone(number, stones, 300))
    each = np.sum(steps, axis=0)
    run.facts.update(marginal_likelihood=float(each.mean()), marginal_likelihoods=each.tolist())
    run.sentences.append(
        f"Log marginal likelihood {each.mean():,.1f}; the runs differ by {np.ptp(each):.1f}."
    )


def posterior_tree(data: Dataset, settings: BayesSettings, run: Run) -> Posterior:
    matrix, model, timing, years = analysis(data, settings, run)
    runs = started(matrix, patterns := patterns_of(matrix, model, run), timing, settings, run)
    chosen = BayesSettings.among(dict(settings) | run.settled).model_dump(mode="json")
    checkpoint = Checkpoint(
        data,
        chosen,
        [timing, matrix.languages, patterns.codes.shape],
        run,
    )
    checkpoint.restore(runs.arrays, settings.sweeps or math.inf)
    try:
        ended = _sample(runs, checkpoint, settings, years, run)
    except (Cancelled, KeyboardInterrupt):
        checkpoint.save(runs.arrays())
        raise
    if not ended or settings.stones:
        checkpoint.save(runs.arrays())
    tree = _described(runs, settings, years, run)
    if ended and settings.stones and not settings.prior_only:
        _marginal(runs, settings.stones, run)
    if ended:
        checkpoint.remove()
    rooted = finishing.rooted(tree, settings.root, settings.outgroup, data, run)
    marks = node_notes.marked(not run.facts["converged"], settings.prior_only)
    notes = (",".join(filter(None, (rooted.annotations[0], marks))), *rooted.annotations[1:])
    return replace(tree, **own_fields(replace(rooted, annotations=notes)))


def _described(runs: Runs, settings: BayesSettings, years: float, run: Run) -> Posterior:
    run.progress("Summarising")
    tree, found = summarised(runs, years), runs.diagnosis()
    lacking = _lacking(found, runs.sweeps, settings)
    values = dict(zip(tree.columns, tree.kept(tree.log).T, strict=True))
    parameters = {
        name: {"mean": float(v.mean()), **interval(v)}
        for name, v in values.items()
        if name != "state"
    }
    run.facts.update(
        score=parameters["likelihood"]["mean"],
        converged=not lacking,
        min_ess=found.min_ess,
        ess=found.sizes,
        r_hat=found.r_hat,
        split_spread=found.split_spread,
        sweeps=runs.sweeps,
        parameters=parameters,
    )
    if settings.prior_only:
        run.sentences.append("The data were ignored: this is the prior.")
    if years > 1:
        age = run.facts["root_age"] = interval(values["root_age"])
        run.sentences.append(
            "Root: {median:,.0f} years ago (95%: {low:,.0f} to {high:,.0f}).".format(**age)
        )
    notes = ((tree.labels[leaf], node_notes.parse(tree.annotations[leaf])) for leaf in tree.leaves)
    if ancestors := {name: float(note["ancestor"]) for name, note in notes if "ancestor" in note}:
        run.facts["ancestors"] = ancestors
    length = f"{counted(settings.runs, 'run')} of {counted(runs.sweeps, 'sweep')}"
    if not lacking:
        run.sentences.append(
            f"Converged in {length}, with {found.min_ess:,.0f} effective samples or more."
        )
    else:
        run.warnings.append(f"Unconverged after {length}: {lacking}.")
    run.sentences.append("Support: posterior probability in percent.")
    return tree
