"""From data and settings to a tree with contact edges."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from stammbaum.figures.layout import shown_tree
from stammbaum.methods import fit, groups, prepare
from stammbaum.methods.encoding import encoded
from stammbaum.methods.finishing import rooted
from stammbaum.model import language_facts, limits, node_notes
from stammbaum.model.arrays import Bools
from stammbaum.model.characters import CharacterMatrix
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.result import View
from stammbaum.model.run import Run
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo import arrange
from stammbaum.phylo.ancestral import reconstruct
from stammbaum.phylo.contact import Contacts
from stammbaum.phylo.parsimony import Search

if TYPE_CHECKING:
    from stammbaum.methods.of_trees import ContactSettings


def contact_tree(data: Dataset, settings: ContactSettings, run: Run) -> Tree:
    matrix = encoded(data, settings, run)
    limits.require_within(
        len(matrix.languages), limits.CONTACT_LANGUAGES, "languages for contact edges"
    )
    tree, matrix = _base(data, matrix, settings, run)
    history = reconstruct(tree, matrix, run)
    fit.describe(history, run)
    contacts = Contacts(history, _allowed(tree, data, settings), run)
    networks, exhausted = contacts.perfect(settings.edges, settings.beam)
    if networks:
        if settings.solution > len(networks):
            raise StammbaumError(f"There is no solution {settings.solution}, only {len(networks)}.")
        network = networks[settings.solution - 1]
        crossings, ends = contacts.crossings(network), contacts.ends_by_branch(network)
        proven = exhausted >= len(network) - 1
        run.sentences.append(
            f"A perfect network with {counted(len(network), 'contact edge')}, "
            + ("proven to be the fewest." if proven else "found heuristically: fewer may do.")
            + f" It is solution {settings.solution} of {'at least ' * (exhausted < len(network))}"
            f"{len(networks)}." * bool(network)
        )
    else:
        ranked = list(contacts.ranked(settings.ranked))
        network, crossings = tuple(edge for edge, _ in ranked), [found for _, found in ranked]
        ends = {}
        for number, edge in enumerate(network):
            for node in edge[:2]:
                ends.setdefault(node, []).append(number)
        proven = exhausted >= settings.edges
        run.sentences.append(
            f"With up to {counted(settings.edges, 'edge')}, no network "
            f"{'is' if proven else 'was found to be'} "
            "perfect. These edges are ranked heuristically, by the changes that each saves alone."
        )
    wordlist = prepare.prepared(data, settings, run.quiet()).wordlist

    def below(node: int) -> tuple[str, ...]:
        return tree.languages[slice(*tree.spans[node])]

    run.facts.update(perfect=bool(networks), proven=proven, edges=len(network))
    run.facts["solutions"] = [
        [[below(node) for node in edge[:2]] for edge in found] for found in networks
    ]
    run.facts["contacts"] = [
        {
            "between": [below(node) for node in edge[:2]],
            "characters": [
                {
                    "character": contacts.matrix.characters[character].name,
                    "concept": contacts.matrix.characters[character].concept,
                    "state": fit.state_name(contacts.matrix, wordlist, state),
                    "recipients": recipients,
                    "words": fit.words_with(contacts.matrix, state, recipients)
                    if recipients
                    else [],
                }
                for character, state, recipients in found
            ],
        }
        for edge, found in zip(network, crossings, strict=True)
    ]
    notes = list(tree.annotations)
    for node, edges in ends.items():
        own = f"{node_notes.CONTACT}={node_notes.listed(n + 1 for n in edges)}"
        notes[node] = ",".join(filter(None, (notes[node], own)))
    return replace(tree, annotations=tuple(notes))


def _base(
    data: Dataset, matrix: CharacterMatrix, settings: ContactSettings, run: Run
) -> tuple[Tree, CharacterMatrix]:
    """The given tree, resolved and rooted, or else the best by compatibility."""
    result = settings.result(data, run, Tree, TreeSample)
    if result is None or not isinstance(result.value, Tree | TreeSample):
        tree = Search(matrix, True).best(4, 20, 1, run).trees[0]
        run.sentences.append("The tree is by maximum compatibility.")
    else:
        view = data.views.get(result.id) or View()
        tree = shown_tree(result.value, view)
        tree = replace(tree, rooted=bool(view.outgroup or view.root) or result.value.rooted)
        matrix = fit.for_leaves(matrix, tree, data, run)
        run.sentences.append(f"The tree is from ‘{result.title}’.")
        kept = [name for name in tree.languages if name in matrix.languages]
        if len(tree.parent) != 2 * len(kept) - 1 or max(map(len, tree.children())) > 2:
            clades = [set(tree.languages[slice(*span)]) for span in tree.spans[1:]]
            own = matrix.of_languages(np.array([matrix.languages.index(name) for name in kept]))
            was_rooted, tree = tree.rooted, Search(own, True, clades).best(2, 10, 1, run).trees[0]
            tree = replace(arrange.root_on(tree, clades[0]), rooted=was_rooted)
            run.sentences.append("Its open forks were resolved by compatibility.")
    if not tree.has_lengths:
        tree = reconstruct(tree, matrix, run).with_lengths()
    how = "midpoint" if settings.root == "none" and not tree.rooted else settings.root
    if how != settings.root and not settings.outgroup:
        run.warnings.append("No root was given, so it is at the midpoint.")
    tree = rooted(tree, how, settings.outgroup, data, run)
    notes = (
        ",".join(
            f"{k}={v}" for k, v in node_notes.parse(n).items() if k.startswith(node_notes.HEIGHT)
        )
        for n in tree.annotations
    )
    return replace(tree, annotations=tuple(notes)), matrix


def _allowed(tree: Tree, data: Dataset, settings: ContactSettings) -> Bools:
    parent, (start, stop) = tree.parent.tolist(), tree.spans.T
    youngest, oldest = np.zeros(len(parent)), np.full(len(parent), np.inf)
    for node, note in enumerate(tree.annotations):
        youngest[node], oldest[node] = node_notes.age_range(note) or (0, np.inf)
    ages = {row.name: language_facts.age(row) for row in data.wordlist.languages.values()}
    youngest[tree.leaves] = np.fmax(
        youngest[tree.leaves], [(ages.get(n) or (0,))[0] for n in tree.languages]
    )

    def inside(names: tuple[str, ...]) -> np.ndarray:
        marked = np.cumsum([0, *(name in names for name in tree.languages)])
        return marked[stop] - marked[start]

    for text in settings.calibrate:
        known = groups.calibration(text, tree.languages, data)
        node = tree.ancestor_of(known.languages)
        youngest[node], oldest[node] = known.span
    for node in range(len(parent) - 1, 0, -1):
        youngest[parent[node]] = max(youngest[parent[node]], youngest[node])
    for node in range(1, len(parent)):
        oldest[node] = min(oldest[node], oldest[parent[node]])
    # A branch must begin before the other ends.
    allowed = oldest[parent][:, None] > youngest
    for text in settings.forbid:
        first, bar, second = text.partition("|")
        if not bar:
            raise StammbaumError(f"‘{text}’ should be two groups with a | between them.")
        a, b = (
            inside(groups.group(side, tree.languages, data)) == stop - start
            for side in (first, second)
        )
        allowed[np.ix_(a, b)] = False
    return allowed
