"""The programs that exports are meant for really read them."""

import shutil
import subprocess
from dataclasses import replace

import commonnexus
import pytest

import stammbaum
from tests.support.wordlists import forms

ODD = ["Old Irish (north)", "Old Irish (south)", "Wari'", "Mòré, ʔ-dialect", "2nd [site]; x:y"]


@pytest.fixture
def data():
    example = stammbaum.example()
    languages = dict(example.wordlist.languages)
    for number, name in enumerate(ODD, 1):
        languages[number] = languages[number]._replace(name=name)
    words = {n: word for n, word in example.wordlist.words.items() if n % 37}
    words[9999] = words[1]._replace(id=9999, form="synonym", sets=(), unrelated=True)
    return replace(example, wordlist=replace(example.wordlist, languages=languages, words=words))


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def assert_has_the_real_names(tree_file, data):
    assert set(stammbaum.read(tree_file).results[0].value.languages) == {
        row.name for row in data.wordlist.languages.values()
    }


def test_mrbayes(program, data, tmp_path):
    stammbaum.convert(data, tmp_path / "a.nex", program="mrbayes")
    script = "set autoclose=yes; lset coding=noabsencesites; mcmc ngen=200 samplefreq=20 nruns=1 nchains=1; sumt; quit;"
    with (tmp_path / "a.nex").open("a") as stream:
        stream.write(f"begin mrbayes; {script} end;\n")
    run(tmp_path, program("mb"), "a.nex")
    assert_has_the_real_names(tmp_path / "a.nex.con.tre", data)


@pytest.mark.parametrize("name", ["a.nex", "a.phy"])
def test_iqtree(program, data, tmp_path, name):
    stammbaum.convert(data, tmp_path / name, program="iqtree")
    run(tmp_path, program("iqtree2"), "-s", name, "-st", "BIN", "-m", "JC2", "-fast", "-nt", "1")
    assert_has_the_real_names(tmp_path / f"{name}.treefile", data)


def test_multistate_characters_in_mrbayes_and_iqtree(program, file, tmp_path):
    rows = "\n".join(f"F{n},{n % 3},{n % 2}/2,?,{n % 4},1" for n in range(30))
    table = file(f"Feature,A,B,C,D,E\n{rows}\nG,1,2,3,3,2\n")
    stammbaum.convert(table, tmp_path / "m.nex", program="mrbayes")
    assert "5 taxa and 31 characters" in run(tmp_path, program("mb"), "m.nex")
    stammbaum.convert(table, tmp_path / "i.nex", program="iqtree")
    assert "5 sequences" in run(
        tmp_path, program("iqtree2"), "-s", "i.nex", "-m", "JC2", "-fast", "-nt", "1"
    )


def test_beast_sees_a_partition_per_meaning_that_starts_with_an_absent_column(
    program, data, tmp_path
):
    program("beast2-mcmc")
    stammbaum.convert(data, tmp_path / "a.nex", program="beast")
    (tmp_path / "Check.java").write_text(
        """public class Check { public static void main(String[] arguments) throws Exception {
            var parser = new beast.base.parser.NexusParser();
            parser.parseFile(new java.io.File("a.nex"));
            System.out.println("taxa " + parser.m_alignment.getTaxonCount());
            for (var part : parser.filteredAlignments) {
                part.initAndValidate();
                boolean absent = true;
                for (int state : part.getPattern(part.getPatternIndex(0))) absent &= state != 1;
                System.out.println("part " + absent);
            } } }"""
    )
    said = run(
        tmp_path, program("java"), "-cp", "/usr/share/beast2-mcmc/*:/usr/share/java/*", "Check.java"
    )
    assert "taxa 12" in said and said.count("part true") == 100


@pytest.mark.parametrize("target", [None, "paup", "splitstree"])
def test_standard_nexus_has_a_column_per_set_and_keeps_synonyms(data, tmp_path, target):
    stammbaum.convert(data, tmp_path / "a.nex", program=target)
    first = next(
        iter(commonnexus.Nexus.from_file(tmp_path / "a.nex").characters.get_matrix().values())
    )
    assert list(first.values()).count("1") == sum(
        word.language == 1 for word in data.wordlist.words.values()
    )


def test_phangorn_reads_our_network(program, data, tmp_path):
    result = stammbaum.network(data, out=tmp_path / "a.nex", program="paup")
    script = 's <- phangorn::read.nexus.splits("a.nex"); cat(length(s), length(attr(s, "labels")), sum(attr(s, "weights")))'
    said = list(map(float, run(tmp_path, program("Rscript"), "-e", script).split()))
    assert said == pytest.approx([len(result.value.weights), 12, result.value.weights.sum()])


@pytest.mark.parametrize(
    "source", ["as-saved/turkic.tsv", "as-saved/koreanic.xlsx", "wordlists/train/chaconarawakan"]
)
def test_lingpy(lingpy, shared, tmp_path, source):
    wordlist = stammbaum.convert(shared / source, tmp_path / "a.tsv", program="edictor").wordlist
    theirs = lingpy.Wordlist(str(tmp_path / "a.tsv"))
    assert sorted(
        tuple(row[1:]) for row in theirs.iter_rows("doculect", "concept", "form")
    ) == forms(wordlist)
    assert {theirs[n, "cogid"] for n in theirs} - {""} == {
        word.sets[0] for word in wordlist.words.values() if word.sets
    }


def test_ods_as_libreoffice_writes_it(shared, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    run(
        tmp_path,
        "soffice",
        f"-env:UserInstallation={tmp_path.as_uri()}",
        "--headless",
        "--convert-to",
        "ods",
        shared / "as-saved/koreanic.xlsx",
    )
    assert forms(stammbaum.read(tmp_path / "koreanic.ods").wordlist) == forms(
        stammbaum.read(shared / "as-saved/koreanic.xlsx").wordlist
    )
