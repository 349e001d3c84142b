"""Analysing a layer of suggestions in place of the user's own coding."""

from __future__ import annotations

from dataclasses import replace

from stammbaum.cognacy.colleague import COLLEAGUE
from stammbaum.cognacy.layers import coded_by
from stammbaum.methods.declare import find
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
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
    stored = [r for r in data.results if r.method == coding and isinstance(r.value, Suggestions)]
    if coding == COLLEAGUE:
        if not stored:
            raise StammbaumError("No colleague's coding has been loaded into this project.")
        run.aspects.add(LAYERS)
        run.sentences.append(f"Cognates: the c{stored[-1].title[1:]}.")
        return with_result(data, stored[-1])
    quiet = replace(run, sentences=[], facts={})
    result = stored[-1] if stored else find("cognates", coding)(data, {}, quiet)
    run.aspects |= {LAYERS, FORMS}
    kept = "your coding completed by " * bool(result.settings.get("complete"))
    run.sentences.append(f"Cognates: {kept}the method ‘{coding}’, not checked by hand.")
    return with_result(data, result)
