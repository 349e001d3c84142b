"""What any tree can be given afterwards: bootstrap support and a root."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from stammbaum.methods.groups import group
from stammbaum.methods.settings import TreeSettings
from stammbaum.model.arrays import Ints
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import arrange, recoding
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import from_groups, with_support


def draws(meaning: Ints, replicates: int, run: Run) -> Ints:
    """Replicates by columns: how often each is drawn. The columns of a meaning go together."""
    size = int(meaning.max()) + 1
    chance = np.random.default_rng([run.seed, 1])
    return chance.multinomial(size, np.full(size, 1 / size), replicates)[:, meaning]


def resampled_trees(
    matrix: CharacterMatrix,
    infer: Callable[[CharacterMatrix, Run], Tree],
    replicates: int,
    run: Run,
) -> list[Tree]:
    if not replicates:
        return []
    counts, bits = draws(recoding.meanings(matrix), replicates, run), Bits(matrix.languages)
    if matrix.is_binary and not any(character.group for character in matrix.characters):
        run.warnings.append(
            "The file does not group its columns by meaning, so each was drawn alone."
        )

    def replicate(number: int) -> Tree:
        try:
            return infer(
                recoding.reweighted(matrix, counts[number]), run.quiet(run.seed + number + 1)
            )
        except StammbaumError:
            # It drew no informative character, and so supports no group.
            return from_groups(bits, {}, {}, False)

    return run.spread("Bootstrapping", replicate, range(replicates))


def finished(
    tree: Tree, replicates: Sequence[Tree], data: Dataset, settings: TreeSettings, run: Run
) -> Tree:
    if replicates:
        tree = with_support(tree, replicates, run)
        run.sentences.append(
            f"Support: percent of {counted(len(replicates), 'bootstrap replicate')}."
        )
    return rooted(tree, settings.root, settings.outgroup, data, run)


def rooted(tree: Tree, how: str, outgroup: str, data: Dataset, run: Run) -> Tree:
    if outgroup:
        names, bits = group(outgroup, tree.languages, data), Bits(tree.languages)
        if len(names) == len(tree.languages):
            raise StammbaumError("The outgroup cannot be all the languages.")
        if bits.split(bits.of(names)) not in map(bits.split, bits.clades(tree)):
            run.warnings.append(
                "The outgroup is no group in this tree; the root is on the nearest branch."
            )
        return arrange.root_on(tree, names)
    if how == "mad":
        tree, ambiguity = arrange.least_deviation(tree)
        run.facts["root_ambiguity"] = ambiguity
        run.sentences.append(
            f"Rooted by minimal ancestor deviation, with ambiguity {ambiguity:.2f}."
        )
    return arrange.midpoint(tree) if how == "midpoint" else tree
