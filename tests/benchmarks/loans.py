"""Candidate loans on IE-CoR, with its own marks hidden, against those marks."""

from pathlib import Path

import stammbaum

data = stammbaum.read(Path(__file__).parents[3] / "shared/data/cldf/iecor")
words, sets = data.wordlist.words, data.wordlist.sets
parallel = {n for word in words.values() if word.loan for n in word.sets}
single = {n for n, row in sets.items() if row.donor} - parallel
shared = {n for n in sets if len({w.language for w in words.values() if n in w.sets}) > 1}
print(
    f"Sets in two languages or more: {len(shared)}; parallel {len(parallel & shared)}, single {len(single & shared)}"
)
for ranked in (10, 50):
    layer = stammbaum.cognates(
        data, "loans", loans="cognate", ranked=ranked, outgroup="Anatolian"
    ).value
    found = {n for word in layer.loans.tolist() for n in words[word].sets}
    print(f"{ranked} edges, {len(found)} sets", end="")
    for name, marked in (("parallel", parallel), ("single", single)):
        hits = len(found & marked)
        print(
            f"; {name}: precision {hits / len(found):.2f}, recall {hits / len(marked):.2f}", end=""
        )
    print()
