"""Which open judgements matter most: the tree with each one decided one way, and the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stammbaum.cognacy.review import Item, Review, carried_out
from stammbaum.methods import prepare
from stammbaum.methods.measure import measure
from stammbaum.methods.settings import ComparisonSettings
from stammbaum.model.arrays import Floats
from stammbaum.model.dataset import Dataset
from stammbaum.model.distances import DistanceMatrix
from stammbaum.model.errors import StammbaumError
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.tree import Tree
from stammbaum.model.wordlist import Word, Wordlist
from stammbaum.phylo import distances
from stammbaum.phylo.bipartitions import Bits, Regrouping, regrouping
from stammbaum.phylo.coding import cognate_characters
from stammbaum.phylo.joining import neighbor_joining


class Question(NamedTuple):
    #: ‘doubtful’, ‘possibly related’, or the title of the layer that disputes it.
    source: str
    change: str
    words: tuple[Word, ...]
    #: One concept, without and with the change.
    answers: tuple[Wordlist, Wordlist]
    item: Item | None = None


class Impact(NamedTuple):
    question: Question
    groups: Regrouping
    #: How much the inner branches' lengths change, as a share of their sum.
    shift: float


def impacts(data: Dataset, settings: ComparisonSettings, run: Run) -> list[Impact]:
    """On the neighbor-joining tree of the cognates, with the greatest effect first."""
    if not data.wordlist.words:
        raise StammbaumError("Weighing judgements needs a coded wordlist.")
    data = prepare.prepared(replace(data, characters=None), settings, run)
    plain = settings.model_copy(update={"correction": "none", "coding": "own", "min_coverage": 0})
    whole = measure(data, "cognate", plain, run, least=4).matrix
    assert whole.denominators is not None
    everyone = [row.name for row in data.wordlist.languages.values()]
    rows = np.array([everyone.index(name) for name in whole.languages])
    bits, quiet = Bits(whole.languages), Run(threads=1)
    totals = np.array([whole.values * whole.denominators, whole.denominators])
    concepts = _by_concept(data.wordlist)

    def counts(concept: Wordlist) -> Floats:
        matrix = cognate_characters(concept, settings.loans)
        found = distances.unshared(matrix, quiet, settings.synonyms, settings.doubt).select(rows)
        return np.array([found.values, found.denominators], float)

    def tree(summed: Floats) -> Tree:
        # Rounding keeps the order of adding from deciding a tie.
        shares = (summed[0] / np.fmax(summed[1], 1)).round(12)
        matrix = DistanceMatrix(whole.languages, shares, summed[1].astype(np.int64))
        return neighbor_joining(
            matrix if settings.correction == "none" else distances.corrected(matrix), quiet
        )

    def weigh(questions: Sequence[Question]) -> list[Impact]:
        now = concepts[questions[0].words[0].concept]
        rest, found = totals - counts(now), []
        for question in questions:
            run.stop_if_cancelled()
            before, after = (
                standing if answer is now else tree(rest + counts(answer))
                for answer in question.answers
            )
            old, new = bits.splits(before), bits.splits(after)
            moved = sum(abs(old.get(n, 0) - new.get(n, 0)) for n in old.keys() | new.keys())
            found.append(
                Impact(question, regrouping(before, after), moved / (sum(old.values()) or 1))
            )
        return found

    standing = tree(totals)
    layers = [
        (result.title, Review(result.value, view.threshold if view else None))
        for result in data.results
        for view in [data.views.get(result.id)]
        if isinstance(result.value, Suggestions)
    ]
    asked = [found for c in concepts.values() if (found := list(_questions(c, layers)))]
    weighed = [impact for found in run.map("Weighing judgements", weigh, asked) for impact in found]
    return sorted(weighed, key=lambda impact: (-len(impact.groups.vanished), -impact.shift))


def _by_concept(wordlist: Wordlist) -> dict[int, Wordlist]:
    return {
        concept: replace(
            wordlist,
            words={word.id: word for word in own},
            sets={n: wordlist.sets[n] for word in own for n in word.sets},
        )
        for concept, own in wordlist.by_concept().items()
    }


def _with(concept: Wordlist, words: Sequence[Word]) -> Wordlist:
    return replace(concept, words={**concept.words, **{word.id: word for word in words}})


def _questions(concept: Wordlist, layers: Sequence[tuple[str, Review]]) -> Iterator[Question]:
    words = [word for word in concept.words.values() if not word.excluded]
    for word in words:
        if word.doubt and word.all_sets:
            sure = word._replace(doubt=False)
            alone = sure._replace(sets=(), parts=(), unrelated=True)
            answers = _with(concept, [alone]), _with(concept, [sure])
            yield Question("doubtful", "keep in its set", (word,), answers)
    pairs = {
        (min(row.id, other), max(row.id, other))
        for row in concept.sets.values()
        for other in row.possibly_related
        if other in concept.sets
    }
    for pair in sorted(pairs):
        members = tuple(word for word in words if set(word.sets) & set(pair))
        if members:
            answers = _decided(concept, pair, joined=False), _decided(concept, pair, joined=True)
            yield Question("possibly related", "join the sets", members, answers)
    for title, review in layers:
        for item in review.items(list(concept.words.values())):
            if not item.fills_gap:
                answers = concept, _with(concept, carried_out(item))
                yield Question(title, item.kind, item.words, answers, item)


def _decided(concept: Wordlist, pair: tuple[int, int], *, joined: bool) -> Wordlist:
    sets = {
        one: row._replace(
            related=row.related + (other,) * joined,
            possibly_related=tuple(n for n in row.possibly_related if n != other),
        )
        for one, other in (pair, pair[::-1])
        for row in [concept.sets[one]]
    }
    return replace(concept, sets={**concept.sets, **sets})
