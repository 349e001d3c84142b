"""The figures of docs/accuracy.md. Each family is scored by models trained without it.

Run `uv run python resources/training/evaluate.py [families] [others]`.
"""

from __future__ import annotations

import sys
from dataclasses import replace

import numpy as np
from sources import DATA, FAMILIES
from train import train

from stammbaum.api import read
from stammbaum.cognacy import detect
from stammbaum.cognacy.layers import agreement, coded_by
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Wordlist

DEVELOPMENT = {
    "Austroasiatic": ["data-aa-58-200.tsv"],
    "Austronesian": ["data-an-45-210.tsv", "abvd.tsv"],
    "Indo-European": ["data-ie-42-208.tsv", "ielex.tsv"],
    "Pama-Nyungan": ["data-pn-67-183.tsv"],
    "Sino-Tibetan": ["data-st-64-110.tsv", "sinotibetan-data.tsv"],
}
_OTHERS = (
    ("Mayan", "Uralic", "Chapacuran", "Andean", "Tai-Kadai", "Japonic", "Trans-New-Guinea"),
    ("Mixe-Zoque", "Turkic", "Arawakan", "Koreanic", "Hmong-Mien", "Torricelli", "Alor-Pantar"),
)


def f_score(gold: Wordlist, scorer: detect.Scorer, *, partial: bool = False) -> float:
    layer = detect.detect(gold, scorer, Run(), partial=partial)
    return agreement(gold, coded_by(gold, layer), partial=partial).overall.f


def with_a_fifth_coded(gold: Wordlist, scorer: detect.Scorer) -> tuple[float, float]:
    """F on the other four fifths, without the coded fifth and with it."""
    given = set(
        np.random.default_rng(0)
        .permutation(list(gold.concepts))[: len(gold.concepts) // 5]
        .tolist()
    )
    blanked = {
        n: w if w.concept in given else w._replace(sets=(), loan=False)
        for n, w in gold.words.items()
    }
    start = replace(gold, words=blanked)
    rest = replace(
        gold, words={n: word for n, word in gold.words.items() if word.concept not in given}
    )
    layers = (detect.detect(start, scorer, Run(), complete=complete) for complete in (False, True))
    without, helped = (agreement(rest, coded_by(start, layer)).overall.f for layer in layers)
    return without, helped


def report(path: str, without: tuple[str, ...]) -> None:
    gold, models = read(DATA / path).wordlist, train(without)
    auto = detect.by_auto(models)
    scorers = (detect.by_sca(), detect.by_lexstat(1000, True), detect.by_svm(models, 1000), auto)
    figures = [*(f_score(gold, scorer) for scorer in scorers), *with_a_fifth_coded(gold, auto)]
    print(f"{path.rpartition('/')[2]:<24}", *(f"{figure:7.3f}" for figure in figures), flush=True)


def families() -> None:
    for family, names in DEVELOPMENT.items():
        for name in names:
            report(f"wordlists/dev/{name}", (family,))
    gold = read(DATA / "as-saved/sinitic.tsv").wordlist
    scorers = (
        detect.by_sca(),
        detect.by_lexstat(1000, True),
        detect.by_svm(train(("Sino-Tibetan",)), 1000),
        detect.by_auto(train(("Sino-Tibetan",))),
    )
    print(
        f"{'sinitic.tsv, partial':<24}",
        *(f"{f_score(gold, s, partial=True):7.3f}" for s in scorers),
    )


def others() -> None:
    for group in _OTHERS:
        for path in (path for path, family in FAMILIES.items() if family in group):
            report(path, group)


if __name__ == "__main__":
    print(
        f"{'':<24}", *(f"{name:>7}" for name in ("sca", "lexstat", "svm", "auto", "4/5", "helped"))
    )
    for part in sys.argv[1:] or ("families", "others"):
        {"families": families, "others": others}[part]()
