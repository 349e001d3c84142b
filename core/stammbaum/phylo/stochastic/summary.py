"""One tree for a posterior sample: the one whose groups are together the most credible."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any

import numpy as np

from stammbaum.model import node_notes
from stammbaum.model.posterior import Posterior, clades_of, interval, sums_below, tree_of
from stammbaum.model.tree import Tree
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.stochastic.sampler import Runs
from stammbaum.phylo.stochastic.states import leaf_keys


def summarised(runs: Runs, years: float) -> Posterior:
    """Ages are multiplied by `years`. A node has the median of the samples that have its group."""
    names, dated, leaves = runs.patterns.languages, runs.timing.dated, len(runs.patterns.languages)
    parents = runs.parents[:, : runs.samples].astype(np.int64)
    sizes = runs.sizes[:, : runs.samples].astype(float) * years
    links = parents[:, runs.burn_in :].reshape(-1, 2 * leaves - 1)
    values = sizes[:, runs.burn_in :].reshape(links.shape)
    keys = sums_below(links, leaf_keys(leaves))
    keys = keys if dated else np.minimum(keys, leaf_keys(leaves).sum() - keys)
    # An unrooted tree has one branch twice, once with no length.
    counted = dated | (values > 0)
    _, group = np.unique(keys, return_inverse=True)
    group = group.reshape(keys.shape)
    shares = np.bincount(group[counted], minlength=group.max() + 1) / len(links)
    best = int(np.log(np.where(counted, shares[group], 1)).sum(axis=1).argmax())
    order = np.argsort(group[counted], kind="stable")
    bounds, by_group = (
        np.searchsorted(group[counted][order], np.arange(len(shares) + 1)),
        values[counted][order],
    )
    spans = [
        interval(by_group[bounds[g] : bounds[g + 1]] if shares[g] else np.zeros(1))
        for g in group[best].tolist()
    ]
    medians, above = np.array([span["median"] for span in spans]), links[best]
    notes = [
        f"posterior={shares[g]:.4g}" * (n >= leaves) for n, g in enumerate(group[best].tolist())
    ]
    if dated:
        # Medians of different samples need not be in order.
        for node in np.argsort(values[best], kind="stable").tolist():
            if above[node] < len(medians):
                medians[above[node]] = max(medians[above[node]], medians[node])
        is_ancestor = (np.take_along_axis(values, links[:, :leaves], 1) == values[:, :leaves]).mean(
            axis=0
        )
        for node, span in enumerate(spans):
            ends = node_notes.listed((span["low"], span["high"]))
            notes[node] = f"{notes[node]},height={medians[node]:.8g},height_95%_HPD={ends}".strip(
                ","
            )
            notes[node] += (
                f",ancestor={is_ancestor[node]:.4g}" if node < leaves and is_ancestor[node] else ""
            )
    tree = tree_of(
        above, np.append(medians, 0)[above] - medians if dated else medians, names, dated
    )
    bits, places = Bits(names), np.arange(len(above))
    node_of = dict(zip(clades_of(above)[::-1], places[::-1].tolist(), strict=True))
    nodes = [node_of[mask] for mask in bits.clades(tree)]
    support = [
        100 * shares[group[best, n]] if place and n >= leaves else np.nan
        for place, n in enumerate(nodes)
    ]
    tree = replace(
        tree,
        support=np.array(support),
        annotations=tuple(notes[n] if p or dated else "" for p, n in enumerate(nodes)),
    )
    return Posterior(
        **own_fields(tree),
        leaf_names=names,
        parents=parents,
        sizes=sizes,
        log=runs.log_in(years),
        columns=runs.columns,
        burn_in=runs.burn_in,
    )


def own_fields(tree: Tree) -> dict[str, Any]:
    return {field.name: getattr(tree, field.name) for field in fields(Tree)}
