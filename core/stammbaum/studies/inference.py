"""The methods that studies compare, each from a matrix to one tree."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from stammbaum.methods import METHODS
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.fingerprint import MATRICES
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree
from stammbaum.phylo import distances
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.consensus import consensus
from stammbaum.phylo.joining import neighbor_joining, upgma
from stammbaum.phylo.parsimony import Search
from stammbaum.phylo.recoding import reweighted
from stammbaum.studies.catalogue import QUICK, SLOW

_PATIENCE, _KEPT, _SAMPLED = 3, 10, 200
_TITLES = {"upgma": "UPGMA", "nj": "NJ", "ml": "ML", "gray-atkinson": "Gray–Atkinson"}


def title(method: str) -> str:
    return _TITLES.get(method, method.replace("-", " ").capitalize())


def chosen(typed: str) -> list[str]:
    known, names = f"{QUICK},{SLOW}".split(","), re.findall(r"[\w-]+", typed.lower())
    if "all" not in names and (not names or set(names) - set(known)):
        raise StammbaumError(f"The methods are ‘all’, or any of {', '.join(known)}; not ‘{typed}’.")
    return [name for name in known if name in names or "all" in names]


def unweighted(matrix: CharacterMatrix) -> CharacterMatrix:
    return reweighted(matrix, np.array([1 / (c.weight or 1) for c in matrix.characters]))


def posterior(data: Dataset, sweeps: int, run: Run) -> tuple[Result, list[Tree]]:
    """As Gray and Atkinson did it: presence and absence, with gamma rates."""
    result = METHODS["bayes"](data, {"model": "binary", "weights": "equal", "sweeps": sweeps}, run)
    assert isinstance(result.value, Posterior)
    return result, result.value.some_trees(_SAMPLED)


def inferred(method: str, matrix: CharacterMatrix, sweeps: int, run: Run) -> Tree:
    """The matrix has the weights that the method is to use. Ties give a majority consensus."""
    if method in ("upgma", "nj"):
        apart = distances.unshared(matrix, run)
        return (
            upgma(apart, run)
            if method == "upgma"
            else neighbor_joining(distances.corrected(apart), run)
        )
    if method == "gray-atkinson":
        return consensus(posterior(alone(matrix), sweeps, run)[1], "majority", run)
    if method == "ml":
        settings = {"model": "binary", "starts": 1, "patience": 0}
        tree = METHODS["ml"](alone(matrix), settings, run).value
        assert isinstance(tree, Tree)
        return tree
    found = Search(matrix, method.endswith("compatibility")).best(
        1, _PATIENCE, _KEPT, run, prove=False
    )
    return consensus(found.trees, "majority", run) if found.trees[1:] else found.trees[0]


def alone(matrix: CharacterMatrix) -> Dataset:
    """Without the wordlist that its characters may have come from."""
    return Dataset(
        characters=replace(
            matrix, characters=tuple(c._replace(concept=None) for c in matrix.characters)
        )
    )


def digest(matrix: CharacterMatrix) -> int:
    return Dataset(characters=matrix).fingerprint(MATRICES)


def for_method(method: str, matrix: CharacterMatrix) -> CharacterMatrix:
    return matrix if method.startswith("weighted") else unweighted(matrix)


def errors(tree: Tree, truth: Tree) -> tuple[float, float, int, int]:
    """The percentages of missed and of false splits, and then their counts."""
    bits = Bits(truth.languages)
    found, wanted = bits.splits(tree).keys(), bits.splits(truth).keys()
    missed, false = len(wanted - found), len(found - wanted)
    return 100 * missed / max(len(wanted), 1), 100 * false / max(len(found), 1), missed, false
