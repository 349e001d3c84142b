"""Finding the shortest message for a wordlist, and telling what is in it."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from stammbaum.methods import prepare
from stammbaum.methods.groups import own_ages
from stammbaum.methods.mml import MessageSettings
from stammbaum.model import limits
from stammbaum.model.characters import MISSING
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.fingerprint import FORMS, MATRICES
from stammbaum.model.network import Descent
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.phonetics.segments import compared_by_spelling
from stammbaum.phylo.linking import link_names
from stammbaum.phylo.mml import lexicon as lexicons
from stammbaum.phylo.mml.coder import PUBLISHED, Coder, Fit, Scheme
from stammbaum.phylo.mml.history import History
from stammbaum.phylo.mml.lexicon import Lexicon
from stammbaum.phylo.mml.search import MOST_ENUMERATED, Parents
from stammbaum.phylo.recoding import without_polymorphism

OPERATIONS = ("copy", "change", "insert", "delete")
_SWITCHES = ("sources", "frequencies", "substitutions", "summed")
_RUNNERS_UP = 8


def _scheme(settings: MessageSettings) -> Scheme:
    if settings.scheme == "published":
        return PUBLISHED._replace(
            indels=settings.edits == "indels", insert_stops=settings.inserts == "symbols"
        )
    if settings.edits != "indels" or settings.inserts != "symbols":
        raise StammbaumError(
            "‘edits’ and ‘inserts’ belong to the published scheme. Choose that too."
        )
    return Scheme(**{name: getattr(settings, name) for name in _SWITCHES})


def _lexicon(data: Dataset, settings: MessageSettings, run: Run) -> Lexicon:
    data, refined = prepare.of_languages(data, settings.languages), settings.scheme == "refined"
    symbols = (
        ("sounds" if refined else "letters") if settings.symbols == "auto" else settings.symbols
    )
    run.settled["symbols"] = symbols
    run.aspects.add(FORMS)
    found, left_out = lexicons.read(data.wordlist, symbols, settings.edits != "indels")
    run.facts["words_left_out"] = dict(left_out)
    for reason, count in left_out.items():
        said = run.sentences if "synonyms" in reason else run.warnings
        said.append(f"Left out {reason}: {counted(count, 'word')}.")
    if len(found.languages) < 2:
        raise StammbaumError(
            " ".join(
                [
                    "At least 2 languages with words that the model can take are needed.",
                    *run.warnings,
                ]
            )
        )
    limits.require_within(len(found.languages), limits.MESSAGE_LANGUAGES, "languages")
    if lacking := [row.name for row in data.language_table if row.name not in found.languages]:
        run.warnings.append(f"Left out, having no words: {listing(lacking)}.")
    spelled = compared_by_spelling(data.wordlist, list(data.wordlist.words.values()))
    if symbols != "letters" and 0 < len(spelled) < len(found.languages):
        run.warnings.append(f"Compared by spelling, for lack of segments: {listing(spelled)}.")
    if not (refined and settings.grammar):
        return found
    run.aspects.add(MATRICES)
    if not data.characters:
        return found
    used = np.flatnonzero([c.weight > 0 and not c.excluded for c in data.characters.characters])
    matrix = without_polymorphism(data.characters.select(used), "commonest")
    table = np.full((len(matrix.languages) + 1, len(matrix.characters)), MISSING)
    owner = matrix.state_character[matrix.state]
    table[matrix.language, owner] = matrix.state - np.searchsorted(matrix.state_character, owner)
    row = {
        n: place
        for place, own in enumerate(link_names(matrix.languages, data).values())
        for n in own
    }
    return replace(found, features=table[[row.get(name, -1) for name in found.languages]])


def shortest_message(data: Dataset, settings: MessageSettings, run: Run) -> Descent:
    scheme, lexicon = _scheme(settings), _lexicon(data, settings, run)
    count = len(lexicon.languages)
    ages = np.zeros((count, 2))
    for known in own_ages(data, lexicon.languages, run) if settings.dates else ():
        ages[lexicon.languages.index(known.languages[0])] = known.span
    by_shape = scheme.published and count <= MOST_ENUMERATED
    unobserved = settings.unobserved and not scheme.published
    most = settings.parents or (1 if scheme.published and scheme.indels else 2)
    history = History(lexicon, scheme, ages, most, by_shape, unobserved, run)
    fits, lexicon = history.fits(), history.coder.lexicon
    names, arcs = lexicon.names, []
    for arc in history.arcs:
        fit, place = fits[arc.child], history.parents[arc.child].index(arc.parent)
        pairs = zip(lexicon.words[arc.parent], lexicon.words[arc.child], strict=True)
        shared = sum(bool(len(old) and len(new)) for old, new in pairs)
        counts = fit.operations[place, : 4 if scheme.indels else 2] + 0.5
        saved = history.coder.fit(arc.child).bits - fit.bits
        arcs.append(
            {
                "parent": names[arc.parent],
                "child": names[arc.child],
                "support": _finite(arc.support),
                "reversal": _finite(arc.reversal),
                "tied": arc.reversal <= settings.tie,
                "share": float(fit.sources[:, place].sum() / fit.sources.sum()),
                "shared_words": shared,
                "saved_per_word": saved / max(shared, 1),
                **dict.fromkeys(OPERATIONS, 0.0),
                **dict(zip(OPERATIONS, (counts / counts.sum()).tolist(), strict=False)),
            }
        )
    order = sorted(range(len(arcs)), key=lambda n: (history.arcs[n].child, -arcs[n]["share"]))
    arcs = [arcs[n] for n in order]
    _describe(history, fits, arcs, run)
    return Descent(
        lexicon.languages,
        np.arange(count),
        len(names),
        np.array([history.arcs[n][:2] for n in order], np.int64).reshape(-1, 2),
        np.array([history.arcs[n].support for n in order]),
        names=names,
        tied=np.array([arc["tied"] for arc in arcs], bool),
        shares=np.array([arc["share"] for arc in arcs]),
        operations=np.array([[arc[op] for op in OPERATIONS] for arc in arcs]).reshape(-1, 4),
    )


def _finite(bits: float) -> float | None:
    return bits if bits < math.inf else None


def _describe(history: History, fits: list[Fit], arcs: list[dict[str, Any]], run: Run) -> None:
    coder, parents = history.coder, history.parents
    lexicon, names, count = coder.lexicon, coder.lexicon.names, len(coder.lexicon.languages)
    score, alone = history.total(parents), history.unrelated

    def attested(node: int) -> list[str]:
        """Through unobserved ancestors to the nearest attested ones."""
        above = ([names[p]] if p < count else attested(p) for p in parents[node])
        return sorted({name for found in above for name in found})

    def differences(rival: Parents) -> dict[str, list[str]]:
        pairs = enumerate(zip(parents, rival, strict=True))
        return {names[n]: [names[p] for p in new] for n, (old, new) in pairs if old != new}

    savings = {}
    if not coder.scheme.published:
        for name in (name for name in _SWITCHES if getattr(coder.scheme, name)):
            without = history.fits(Coder(lexicon, coder.scheme._replace(**{name: False})))
            savings[name] = sum(fit.bits for fit in without) - sum(fit.bits for fit in fits)
        savings["unobserved"] = history.saved_by_unobserved
        if lexicon.features.size:
            plain = sum(coder.fit(node).grammar for node in range(count))
            savings["grammar"] = plain - sum(fit.grammar for fit in fits)
    rivals = list(history.rivals.items())[:_RUNNERS_UP]
    run.facts.update(
        score=score,
        unrelated=alone,
        exact=history.search.is_exact,
        parents={names[node]: attested(node) for node in range(count)},
        arcs=arcs,
        topology=history.topology(parents),
        parts=[
            {
                "language": names[node],
                "parents": [names[p] for p in own],
                "bits": fit.bits,
                "alone": coder.fit(node).bits if node < count else 0.0,
            }
            for node, (own, fit) in enumerate(zip(parents, fits, strict=True))
        ],
        runners_up=[{"more": more, "parents": differences(rival)} for rival, more in rivals],
        savings=savings,
        unobserved=[[names[n] for n in triple] for triple in lexicon.medians],
    )
    hidden = f", with {counted(len(lexicon.medians), 'unobserved ancestor')}" * bool(
        lexicon.medians
    )
    tied = sum(arc["tied"] for arc in arcs)
    run.sentences.insert(
        0,
        f"{'Published' if coder.scheme.published else 'Refined'} scheme, on the "
        f"{run.settled['symbols']} of {counted(lexicon.ids.shape[1], 'meaning')}: {score:,.1f} "
        "bits, "
        f"against {alone:,.1f} if unrelated. {counted(len(arcs), 'arc')}{hidden}"
        f"{f'; direction tied in {tied}' * bool(tied)}. The search was "
        + (
            "heuristic."
            if not history.search.is_exact
            else f"exact{' given those' * bool(hidden)}."
        ),
    )


class Explanation:
    """The words behind the arcs of a result, as the data now have them."""

    def __init__(self, data: Dataset, result: Result, run: Run) -> None:
        assert isinstance(result.value, Descent)
        settings, quiet = MessageSettings.among(result.settings), run.quiet()
        lexicon, self._wordlist = _lexicon(data, settings, quiet), data.wordlist
        run.aspects |= quiet.aspects
        if lexicon.languages != result.value.languages:
            raise StammbaumError("The languages have changed since this result. Update it first.")
        triples = [list(map(lexicon.languages.index, t)) for t in result.facts["unobserved"]]
        self._coder = Coder(lexicon.with_medians(triples), _scheme(settings))
        self._parents, self.concepts = result.value.parents(), lexicon.ids.shape[1]

    def loans(self, child: int) -> list[int]:
        if len(self._parents[child]) < 2:
            return []
        sources = self._coder.fit(child, self._parents[child]).sources
        return list(self._coder.lexicon.ids[child][sources[:, 1] > 0.5].tolist())

    def arc(self, parent: int, child: int) -> dict[str, Any]:
        """Its words, the most surely inherited first, and the sounds that correspond in those."""
        coder, lexicon, place = self._coder, self._coder.lexicon, self._parents[child].index(parent)
        fit, words, pairs = coder.fit(child, self._parents[child]), [], Counter[tuple[str, str]]()
        table = None if fit.tables is None else fit.tables[place]
        for concept in np.argsort(-fit.sources[:, place].round(2), kind="stable").tolist():
            if len(lexicon.words[parent][concept]) and len(lexicon.words[child][concept]):
                columns, share = (
                    coder.aligned(child, parent, table, concept),
                    fit.sources[concept, place],
                )
                pairs.update(columns if share > 0.5 else ())
                meaning = self._wordlist.words[int(lexicon.ids[:, concept].max())].concept
                words.append(
                    {
                        "concept": self._wordlist.concepts[meaning].name,
                        "parent": [old for old, _ in columns],
                        "child": [new for _, new in columns],
                        "share": float(share),
                        "words": [
                            int(lexicon.ids[n, concept])
                            for n in (parent, child)
                            if n < len(lexicon.ids)
                        ],
                    }
                )
        return {
            "parent": lexicon.names[parent],
            "child": lexicon.names[child],
            "words": words,
            "correspondences": [
                {"parent": a, "child": b, "count": n} for (a, b), n in pairs.most_common()
            ],
        }
