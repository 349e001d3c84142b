"""A posterior sample as the log and tree files that Tracer and FigTree read."""

from __future__ import annotations

from dataclasses import replace

from stammbaum.io.nexus.write import write
from stammbaum.model import node_notes
from stammbaum.model.posterior import Posterior
from stammbaum.model.run import Run


def log_text(posterior: Posterior, number: int) -> str:
    rows = ("\t".join(f"{value:.12g}" for value in row) for row in posterior.log[number].tolist())
    return "\n".join(["\t".join(posterior.columns), *rows]) + "\n"


def trees_text(posterior: Posterior, number: int, run: Run) -> str:
    trees = []
    for place, sweep in enumerate(posterior.log[number, :, 0].tolist()):
        run.progress("Writing trees", place / posterior.log.shape[1])
        trees.append(replace(posterior.sampled(number, place), name=f"STATE_{sweep:.0f}"))
    return write(None, trees=trees, comment=node_notes.caveat(posterior.annotations[0]))
