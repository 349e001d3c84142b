"""Analysing a layer of suggestions in place of the user's own coding."""

from __future__ import annotations

from dataclasses import replace

from stammbaum.cognacy.layers import coded_by
from stammbaum.methods.declare import find
from stammbaum.model.dataset import Dataset
from stammbaum.model.fingerprint import FORMS, LAYERS
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions


def with_result(data: Dataset, result: Result) -> Dataset:
    layer, view = result.value, data.views.get(result.id)
    assert isinstance(layer, Suggestions)
    wordlist = coded_by(data.wordlist, layer, view.threshold if view else None)
    return replace(data, wordlist=wordlist, fingerprints={})


def with_coding(data: Dataset, coding: str, run: Run) -> Dataset:
    """The newest layer of the method `coding`, which is run first if the data have none."""
    if coding == "own":
        return data
    method = find("cognates", coding)
    stored = [r for r in data.results if r.method == coding and isinstance(r.value, Suggestions)]
    result = stored[-1] if stored else method(data, {}, replace(run, sentences=[], facts={}))
    run.aspects |= {LAYERS, FORMS}
    kept = "your coding completed by " * bool(result.settings.get("complete"))
    run.sentences.append(f"Cognates: {kept}the method ‘{coding}’, not checked by hand.")
    return with_result(data, result)
