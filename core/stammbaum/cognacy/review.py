"""The differences between a layer and the user's coding, as items to accept or reject."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from stammbaum.model.fingerprint import digest
from stammbaum.model.suggestions import Suggestions
from stammbaum.model.wordlist import Status, Word

Kind = Literal["new", "add", "move", "merge", "split", "loan", "inherited"]


class Item(NamedTuple):
    kind: Kind
    words: tuple[Word, ...]
    #: The set that they would join and its members; or none, and the members they would leave.
    target: int | None
    others: tuple[Word, ...]
    #: How far the threshold would have to move to change this suggested set.
    margin: float

    @property
    def concept(self) -> int:
        return self.words[0].concept

    @property
    def signature(self) -> str:
        return f"{self.kind}-{digest(str(sorted(word.id for word in self.words)).encode()):x}"

    @property
    def fills_gap(self) -> bool:
        """Whether accepting it changes no judgement."""
        return self.kind in ("new", "add")


class Review:
    def __init__(self, layer: Suggestions, threshold: float | None = None) -> None:
        self.layer, self.threshold = layer, threshold or layer.threshold
        ids = [] if layer.partial else layer.words.tolist()
        self.label = dict(zip(ids, layer.labels(threshold).tolist(), strict=False))
        starts = np.flatnonzero(between := layer.joins < self.threshold)
        weakest = np.minimum.reduceat(np.where(between, np.inf, layer.joins), starts)
        nearest = np.fmax(
            layer.joins[starts], np.append(layer.joins[starts[1:]], 0)[: len(starts)]
        ).clip(0)
        self._margins = np.fmin(weakest - self.threshold, self.threshold - nearest).tolist()
        self._loans, self._inherited = set(layer.loans.tolist()), set(layer.inherited.tolist())
        self._place = {number: place for place, number in enumerate(ids)}

    def score(self, word: Word) -> tuple[float, float] | None:
        """With the rest of its suggested set, and with the likeliest other."""
        place = self._place.get(word.id)
        return None if place is None else (self.layer.inside[place], self.layer.outside[place])

    def items(self, concept_words: Sequence[Word]) -> list[Item]:
        members: dict[int, list[Word]] = defaultdict(list)
        clusters: dict[int, list[Word]] = defaultdict(list)
        for word in concept_words:
            for number in word.sets:
                members[number].append(word)
            # Loans and words coded by morpheme are judgements of another kind.
            if word.id in self.label and not (
                word.loan or word.excluded or (word.all_sets and not word.sets)
            ):
                clusters[self.label[word.id]].append(word)
        votes = Counter(
            (w.sets[0], label) for label, words in clusters.items() for w in words if w.sets
        )
        home = {number: label for (number, label), _ in reversed(votes.most_common())}
        found = (
            item
            for label, words in clusters.items()
            for item in self._differences(words, label, home, members)
        )
        return [
            item for item in (*found, *self._borrowing(concept_words)) if not _was_rejected(item)
        ]

    def _borrowing(self, words: Sequence[Word]) -> Iterator[Item]:
        for word in words if self._loans or self._inherited else ():
            if word.id in (self._inherited if word.loan else self._loans) and not word.excluded:
                fellows = (w for w in words if w is not word and set(w.sets) & set(word.sets))
                yield Item("inherited" if word.loan else "loan", (word,), None, tuple(fellows), 0.5)

    def _differences(
        self, words: list[Word], label: int, home: dict[int, int], members: dict[int, list[Word]]
    ) -> Iterator[Item]:
        def item(
            kind: Kind, moving: Sequence[Word], target: int | None, others: Sequence[Word] = ()
        ) -> Item:
            return Item(
                kind,
                tuple(moving),
                target,
                tuple(members[target] if target else others),
                self._margins[label],
            )

        present = [
            number for number, _ in Counter(w.sets[0] for w in words if w.sets).most_common()
        ]
        if uncoded := [word for word in words if word.status is Status.UNCODED]:
            yield item("add", uncoded, present[0]) if present else item("new", uncoded, None)
        if self.layer.complete:
            # It took the judgements as given, so it has no second opinion on later ones either.
            return
        residents = [number for number in present if home[number] == label]
        for number in present:
            here = [word for word in words if word.sets[:1] == (number,)]
            if number in residents[1:]:
                yield item("merge", members[number], residents[0])
            elif number not in residents and residents:
                yield item("move", here, residents[0])
            elif number not in residents:
                yield item(
                    "split", here, None, [word for word in members[number] if word not in here]
                )
        if residents:
            yield from (
                item("move", [word], residents[0])
                for word in words
                if word.status is Status.UNRELATED
            )


def carried_out(item: Item) -> list[Word]:
    """Its words as they would be. A set that is new has the number -1."""
    if item.kind in ("loan", "inherited"):
        return [word._replace(loan=item.kind == "loan") for word in item.words]
    return [word._replace(sets=(item.target or -1,), unrelated=False) for word in item.words]


def _was_rejected(item: Item) -> bool:
    if any(word.declined and item.signature in word.declined for word in item.words):
        return True
    others = {word.id for word in item.others} if item.target else set()
    return all(not others.isdisjoint(word.not_with) for word in item.words)
