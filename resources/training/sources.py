"""The Creative Commons wordlists that the models learn from. docs/accuracy.md credits them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ageing import aged

from stammbaum.api import read
from stammbaum.cognacy.auto import pair_weights
from stammbaum.cognacy.corpus import Corpus, encode
from stammbaum.model.arrays import Floats
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
_TRAIN = "wordlists/train/"
#: Each file with its families. A file is left out whenever one of them is being scored.
FAMILIES = {
    "wordlists/dev/abvd.tsv": "Austronesian",
    "wordlists/dev/ielex.tsv": "Indo-European",
    "cldf/iecor": "Indo-European",
    _TRAIN + "central_asian.tsv": "Turkic Indo-European",
    _TRAIN + "savelyevturkic": "Turkic",
    _TRAIN + "bai.tsv": "Sino-Tibetan",
    _TRAIN + "chinese_1964.tsv": "Sino-Tibetan",
    _TRAIN + "chinese_2004.tsv": "Sino-Tibetan",
    _TRAIN + "tujia.tsv": "Sino-Tibetan",
    _TRAIN + "lolo_burmese.tsv": "Sino-Tibetan",
    "as-saved/khobwa.csv": "Sino-Tibetan",
    "as-saved/karen.csv": "Sino-Tibetan",
    _TRAIN + "mon_khmer.tsv": "Austroasiatic",
    "as-saved/aslian.xls": "Austroasiatic",
    "as-saved/khasian.tsv": "Austroasiatic",
    _TRAIN + "japanese.tsv": "Japonic",
    _TRAIN + "ob_ugrian.tsv": "Uralic",
    _TRAIN + "huon.tsv": "Trans-New-Guinea",
    _TRAIN + "kadai.tsv": "Tai-Kadai",
    _TRAIN + "kamasau.tsv": "Torricelli",
    _TRAIN + "mayan.tsv": "Mayan",
    _TRAIN + "miao_yao.tsv": "Hmong-Mien",
    _TRAIN + "mixe_zoque.tsv": "Mixe-Zoque",
    _TRAIN + "birchallchapacuran": "Chapacuran",
    _TRAIN + "chaconarawakan": "Arawakan",
    _TRAIN + "crossandean": "Andean",
    _TRAIN + "leekoreanic": "Koreanic",
    _TRAIN + "robinsonap": "Alor-Pantar",
}
# Large lists are seen at several sizes, since users' lists come in all of them.
_SIZES = (40, 22, 12, 12, 6)


class Lesson(NamedTuple):
    source: str
    corpus: Corpus
    #: For each pair: whether it is cognate, and how much it matters for B-cubed scores.
    truth: Floats
    weight: Floats
    aged: bool


@cache
def _lessons_of(source: str) -> list[Lesson]:
    words = [word for word in read(DATA / source).wordlist.words.values() if word.sets]
    if source == "cldf/iecor":
        words = [word for word in words if word.transcription]
    languages, chance = sorted({word.language for word in words}), np.random.default_rng(0)
    sizes = [
        min(len(languages), _SIZES[0]),
        *(size for size in _SIZES[1:] if size < 0.7 * len(languages)),
    ]
    subsets = (set(chance.choice(languages, size, replace=False).tolist()) for size in sizes)
    lists = [[word for word in words if word.language in kept] for kept in subsets]
    older = [aged(found, int(chance.integers(1 << 30)) + len(words)) for found in lists[:2]]
    return [_lesson(source, found, n >= len(lists)) for n, found in enumerate(lists + older)]


def _lesson(source: str, words: list[Word], is_aged: bool) -> Lesson:
    corpus = encode(words, Run())
    states = [(word.concept, word.sets[0]) for word in corpus.words]
    _, label, sizes = np.unique(states, axis=0, return_inverse=True, return_counts=True)
    a, b = (label[units] for units in corpus.pair_units())
    return Lesson(source, corpus, (a == b).astype(float), pair_weights(sizes[a], sizes[b]), is_aged)


def lessons(without: Collection[str] = ()) -> Iterator[Lesson]:
    for source, families in FAMILIES.items():
        if set(families.split()).isdisjoint(without):
            yield from _lessons_of(source)
