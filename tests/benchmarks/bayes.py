"""Effective samples for each second of CPU time, beside MrBayes and BEAST 2 on the same models."""

import csv
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np

import stammbaum
from stammbaum.phylo.bipartitions import Bits
from stammbaum.phylo.stochastic.diagnostics import diagnose

SOURCE = Path(__file__).parents[3] / "shared/data/reference/ie42.nex"
FOLDER = Path(sys.argv[1])


def cpu_seconds(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, arguments)), cwd=FOLDER, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(name, seconds, logs, trees, columns, rooted):
    """Every program's files are judged alike, without their first quarter."""
    traces, keys, numbers = {column: [] for column in columns}, [], {}
    for log, path in zip(logs, trees, strict=True):
        lines = [line for line in (FOLDER / log).read_text().splitlines() if line[0] not in "#["]
        rows = list(csv.DictReader(lines, delimiter="\t"))
        for column in columns:
            key = next(key for key in rows[0] if key.lower().endswith(column))
            traces[column].append([float(row[key]) for row in rows[len(rows) // 4 :]])
        sample = stammbaum.read(FOLDER / path).results[0].value.trees[len(rows) // 4 :]
        bits = Bits(sorted(sample[0].languages))
        groups = ([c if rooted else bits.split(c) for c in bits.clades(tree)] for tree in sample)
        keys.append([[numbers.setdefault(c, len(numbers)) for c in tree] for tree in groups])
    sizes = diagnose({c: np.array(t) for c, t in traces.items()}, np.array(keys)).sizes
    rates = ", ".join(f"{column} {size / seconds:.2f}" for column, size in sizes.items())
    print(f"{name:<24}CPU {seconds:.0f} s; a second: {rates}", flush=True)


def ours(name, *more):
    arguments = ("--method", "bayes", "--ascertainment", "absent", "--threads", 1, "--sweeps", 3500)
    program = (sys.executable, "-m", "stammbaum_app", "tree", SOURCE)
    seconds = cpu_seconds(*program, *arguments, *more, "--samples", "s")
    files = (["s.1.log", "s.2.log"], ["s.1.trees", "s.2.trees"])
    report(name, seconds, *files, ("likelihood", "length"), "--clock" in more)


ours("Undated, ie42.nex", "--branch-mean", 0.1)
stammbaum.convert(SOURCE, FOLDER / "m.nex", program="mrbayes")
(FOLDER / "run.nex").write_text("""#NEXUS
begin mrbayes; set autoclose=yes nowarn=yes; execute m.nex;
set seed=1 swapseed=1 usebeagle=yes beagleprecision=double beaglesse=yes beaglescaling=dynamic;
lset coding=noabsencesites rates=gamma ngammacat=4;
prset statefreqpr=dirichlet(1,1) shapepr=exponential(1) brlenspr=unconstrained:exponential(10);
mcmc ngen=300000 samplefreq=100 nruns=1 nchains=1 filename=m; end;""")
report("  MrBayes", cpu_seconds("mb", "run.nex"), ["m.p"], ["m.t"], ("lnl", "tl"), False)

ours("Strict clock, ie42.nex", "--clock", "strict")
stammbaum.beast(SOURCE, FOLDER / "b.xml", clock="strict", ascertainment="absent")
text = (FOLDER / "b.xml").read_text().replace('"10000000"', '"150000"')
(FOLDER / "b.xml").write_text(text.replace('logEvery="1000"', 'logEvery="100"'))
seconds = cpu_seconds("beast2-mcmc", "-seed", 1, "-threads", 1, "-beagle_SSE", "b.xml")
report("  BEAST 2", seconds, ["b.log"], ["b.trees"], ("likelihood", "length"), True)
