"""Code the five lists of the study `cognates` with models that were trained without their family.

Run `uv run python resources/training/held_out.py FOLDER`, and give the study `--codings FOLDER`.
"""

import sys
from pathlib import Path

from evaluate import DEVELOPMENT
from sources import DATA
from train import train

from stammbaum.api import convert, read
from stammbaum.cognacy import detect
from stammbaum.cognacy.layers import coded_by
from stammbaum.model.dataset import Dataset
from stammbaum.model.run import Run

if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    for family, (name, *_) in DEVELOPMENT.items():
        words, models = read(DATA / "wordlists/dev" / name).wordlist, train((family,))
        for method, scorer in (
            ("svm", detect.by_svm(models, 1000)),
            ("auto", detect.by_auto(models)),
        ):
            coded = coded_by(words, detect.detect(words, scorer, Run()))
            convert(Dataset(wordlist=coded), folder / f"{Path(name).stem}.{method}.tsv")
