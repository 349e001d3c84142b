"""Time Stammbaum beside its peers. docs/speed.md has the figures and says how to run this."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
DATA = HERE.parents[2] / "shared" / "data"
PROGRAM = [sys.executable, "-m", "stammbaum_app"]


def command(*arguments, repeats=3):
    """The best wall time of a whole command, its CPU time and its peak memory, as text."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, arguments
        runs.append(
            (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
        )
    return "{:.2f} s, CPU {:.2f} s, {:.0f} MB".format(*min(runs))


def timed(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return f"{min(times):.3f} s"


def report(job, figure):
    print(f"{job:<62}{figure}", flush=True)


def big_wordlist(path, words):
    """IE-CoR's words, repeated for as many more languages as it takes."""
    import stammbaum

    wordlist = stammbaum.read(DATA / "cldf/iecor").wordlist
    rows = list(wordlist.words.values())
    with path.open("w", encoding="utf-8") as stream:
        stream.write("ID\tDOCULECT\tCONCEPT\tFORM\tTOKENS\tCOGID\n")
        for number in range(words):
            copy, word = number // len(rows), rows[number % len(rows)]
            names = f"{wordlist.languages[word.language].name} {copy}\t{wordlist.concepts[word.concept].name}"
            stream.write(f"{number + 1}\t{names}\t{word.form}\t{word.segments}\t{word.sets[0]}\n")
    return path


def networks(folder):
    from dataclasses import replace

    import stammbaum
    from stammbaum.methods import METHODS
    from stammbaum.model.run import Run

    pn67 = DATA / "reference/pn67.nex"
    report(
        "NeighborNet, pn67.nex, whole command",
        command(*PROGRAM, "network", pn67, "-o", folder / "a.nex"),
    )
    script = f"""library(phangorn); x <- phyDat(read.nexus.data("{pn67}"), type="USER", levels=c("0", "1"), ambiguity="?")
        write.nexus.networx(neighborNet(dist.hamming(x, exclude="pairwise")), "{folder / "r.nex"}")"""
    report("  phangorn", command("Rscript", "-e", script, repeats=1))
    splitspy = """import sys; from splitspy.nnet.nnet_algo import neighbor_net
rows = [line.split() for line in open(sys.argv[1])][1:]
neighbor_net([row[0] for row in rows], [list(map(float, row[1:])) for row in rows])"""
    stammbaum.distances(pn67, out=folder / "pn67.phy")
    report(
        "  SplitsPy, given the distances",
        command(sys.executable, "-c", splitspy, folder / "pn67.phy", repeats=1),
    )

    data, method = stammbaum.read(DATA / "cldf/iecor"), METHODS["neighbornet"]
    first = method(data, {}, Run())
    report("NeighborNet, IE-CoR, from words to splits", timed(lambda: method(data, {}, Run())))
    words = {**data.wordlist.words, 9: data.wordlist.words[9]._replace(loan=True)}
    edited = replace(data, wordlist=replace(data.wordlist, words=words))
    report("  after one edit", timed(lambda: method(edited, {}, Run(previous=first.value))))
    report(
        "  whole command, from CLDF",
        command(*PROGRAM, "network", DATA / "cldf/iecor", "-o", folder / "a.nex"),
    )
    stammbaum.distances(data, out=folder / "iecor.phy", program="paup")
    report(
        "  SplitsPy, given the distances",
        command(sys.executable, "-c", splitspy, folder / "iecor.phy", repeats=1),
    )


def trees(folder):
    import numpy as np
    import skbio

    import stammbaum
    from stammbaum.model.distances import DistanceMatrix
    from stammbaum.model.run import Run
    from stammbaum.phylo.joining import neighbor_joining

    source, tree = DATA / "reference/iecor160.nex", (*PROGRAM, "tree", "--threads", 1)
    score = stammbaum.tree(source, "parsimony").facts["score"]
    figure = command(*tree, source, "--method", "parsimony")
    report("Parsimony, iecor160.nex, whole command", f"{figure}, length {score}")
    script = f"""library(phangorn); x <- phyDat(read.nexus.data("{source}"), type="USER", levels=c("0", "1"), ambiguity="?")
        set.seed(1); cat(parsimony(pratchet(x, trace=0), x), file="{folder / "score"}")"""
    figure = command("Rscript", "-e", script, repeats=1)
    report("  phangorn's pratchet", f"{figure}, length {(folder / 'score').read_text()}")

    points = np.random.default_rng(1).random((2000, 20))
    values = np.array([abs(points - point).sum(axis=1) for point in points])
    names = tuple(map(str, range(len(points))))
    ours, theirs = DistanceMatrix(names, values), skbio.DistanceMatrix(values, names)
    report("NJ, 2,000 taxa, the call", timed(lambda: neighbor_joining(ours, Run(threads=1))))
    report("  scikit-bio", timed(lambda: skbio.tree.nj(theirs)))
    report(
        "1,000 NJ bootstraps, IE-CoR, whole command",
        command(*tree, DATA / "cldf/iecor", "--bootstrap", 1000, repeats=1),
    )
    ringe = DATA / "ringe-taylor/ringe_screened_dataset.csv"
    report(
        "Compatibility tree and its contact edges, Ringe-Taylor",
        command(*PROGRAM, "network", ringe, "--method", "contact", "--threads", 1, repeats=1),
    )


def likelihood(folder):
    for name in ("ie42", "pn67", "iecor160"):
        source = DATA / f"reference/{name}.nex"
        arguments = ("--method", "ml", "--ascertainment", "none", "--threads", 1)
        figure = command(
            *PROGRAM, "tree", source, *arguments, "-o", folder / f"{name}.stammbaum", repeats=1
        )
        score = stammbaum_facts(folder / f"{name}.stammbaum")["score"]
        report(f"Maximum likelihood, {name}.nex", f"{figure}, {score:.2f}")
        arguments = f"-st BIN -m GTR2+FO+G4 -nt 1 -seed 1 -pre {folder / name}".split()
        figure = command("iqtree2", "-s", source, *arguments, repeats=1)
        score = (folder / f"{name}.log").read_text().rpartition("BEST SCORE FOUND :")[2].split()[0]
        report("  IQ-TREE", f"{figure}, {score}")


def stammbaum_facts(project):
    import stammbaum

    return stammbaum.read(project).results[-1].facts


def bayes(folder):
    subprocess.run([sys.executable, HERE / "bayes.py", folder], check=True)


def cognates(folder):
    import stammbaum

    source, out = DATA / "wordlists/dev/data-ie-42-208.tsv", folder / "coded.tsv"
    for method in ("auto", "lexstat", "svm", "sca"):
        figure = command(*PROGRAM, "cognates", source, "--method", method, "-o", out)
        # The trained methods have seen this family, so their scores would flatter them.
        if method in ("lexstat", "sca"):
            figure += f", F {stammbaum.score(source, out)['f']:.3f}"
        report(f"Cognates, {source.name}, {method}", figure)
    script = f"""from lingpy import LexStat
lex = LexStat("{source}")
lex.get_scorer(runs=1000)
lex.cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="cogid", override=True)
lex.output("tsv", filename="{folder / "lingpy"}", prettify=False, ignore="all")"""
    figure = command(sys.executable, "-c", script, repeats=1)
    report(
        "  LingPy's LexStat-Infomap",
        f"{figure}, F {stammbaum.score(source, folder / 'lingpy.tsv')['f']:.3f}",
    )
    report(
        "Cognates, IE-CoR, auto",
        command(*PROGRAM, "cognates", DATA / "cldf/iecor", "-o", out, repeats=1),
    )


def reading(folder):
    import stammbaum

    for path in sorted((DATA / "as-saved").glob("[a-z]*")):
        report(f"Reading {path.name}", timed(lambda path=path: stammbaum.info(path)))
    for words in (25_000, 250_000, 1_000_000):
        path = big_wordlist(folder / f"{words}.tsv", words)
        converting = command(
            *PROGRAM, "convert", path, folder / "a.stammbaum", "--replace", repeats=1
        )
        report(f"{words:,} words into a project, whole command", converting)


def window(folder):
    for path in (DATA / "cldf/iecor", big_wordlist(folder / "big.tsv", 250_000)):
        subprocess.run([sys.executable, HERE / "window.py", path, str(time.time())], check=True)


def tenfold(path):
    """IE-CoR with each language twice and each meaning five times, and a seventh of the words changed."""
    import random

    import stammbaum

    wordlist, chance = stammbaum.read(DATA / "cldf/iecor").wordlist, random.Random(1)
    with path.open("w", encoding="utf-8") as stream:
        stream.write("ID\tDOCULECT\tCONCEPT\tFORM\tTOKENS\tCOGID\n")
        for number, (twin, copy, word) in enumerate(
            itertools.product(range(2), range(5), wordlist.words.values()), 1
        ):
            step, own = (
                (-1, 10**6 + number)
                if chance.random() < 1 / 7
                else (1, 10**4 * copy + word.sets[0])
            )
            names = f"{wordlist.languages[word.language].name} {twin}\t{wordlist.concepts[word.concept].name} {copy}"
            stream.write(
                f"{number}\t{names}\t{word.form[::step]}\t{' '.join(word.segments.split()[::step])}\t{own}\n"
            )
    return path


def sweep(folder):
    """Every method: in the window, and then from Python, the command line and the frozen program."""
    import stammbaum
    from stammbaum.methods import METHODS

    frozen = HERE.parents[1] / "dist/stammbaum/stammbaum"
    small = DATA / "wordlists/train/birchallchapacuran"
    for name, source in (
        ("small", small),
        ("IE-CoR", DATA / "cldf/iecor"),
        ("tenfold", tenfold(folder / "ten.tsv")),
    ):
        print(name, flush=True)
        data = stammbaum.convert(source, project := folder / "sweep.stammbaum", replace=True)
        for method in map(METHODS.get, ("neighbornet", "nj", "auto")[: 2 + (name == "small")]):
            call = partial(getattr(stammbaum, method.command), data, method.name)
            report(f"  {method.name}, from Python", timed(call, 2))
            for route, program in (("command line", PROGRAM), ("frozen", [frozen]))[
                : 1 + frozen.exists()
            ]:
                report(
                    f"    {route}",
                    command(*program, method.command, project, "--method", method.name, repeats=2),
                )
        subprocess.run([sys.executable, HERE / "sweep.py", project, "12"], check=True)


def figures(folder):
    import numpy as np

    import stammbaum
    from stammbaum.model.dataset import Dataset
    from stammbaum.model.distances import DistanceMatrix

    many = stammbaum.simulate("characters", languages=500, contacts=50)
    stammbaum.distances(many, out=folder / "500.phy")
    report(
        "NeighborNet, 500 simulated languages",
        command(*PROGRAM, "network", folder / "500.phy", repeats=1),
    )
    points = np.random.default_rng(1).random((2000, 20))
    values = np.array([abs(points - point).sum(axis=1) for point in points])
    stammbaum.tree(
        Dataset(distances=DistanceMatrix(tuple(f"L{n}" for n in range(2000)), values)),
        out=folder / "2000.nwk",
    )
    print("A tree of 2,000 leaves", flush=True)
    stammbaum.convert(folder / "2000.nwk", folder / "2000.stammbaum")
    subprocess.run([sys.executable, HERE / "sweep.py", folder / "2000.stammbaum", "12"], check=True)


def messages(folder):
    for name, source, *more in (
        ("42 by 208", "wordlists/dev/data-ie-42-208.tsv"),
        ("a forest of IE-CoR", "cldf/iecor", "--parents", 1),
    ):
        report(
            f"Minimum message length, {name}",
            command(*PROGRAM, "tree", DATA / source, "--method", "mml", *more, repeats=1),
        )


def studies(folder):
    import stammbaum

    report(
        "Simulating 30 languages, the call", timed(partial(stammbaum.simulate, "characters"), 20)
    )
    for number, arguments in enumerate(
        (
            ["nj-upgma"],
            ["my-data", DATA / "wordlists/dev/data-ie-42-208.tsv"],
            ["methods", "--networks=32", "--datasets=4"],
        )
    ):
        report(
            f"Study {arguments[0]}",
            command(*PROGRAM, "study", *arguments, "-o", folder / f"study{number}", repeats=1),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("STAMMBAUM_HOME", scratch)
        report("Compiling the kernels, once", command(*PROGRAM, "--compile-kernels", repeats=1))
        parts = (
            "networks trees likelihood bayes cognates reading window figures messages studies sweep"
        )
        for name in sys.argv[1:] or parts.split():
            globals()[name](Path(scratch))
