"""Small files in each format, written from the formats' descriptions."""

import numpy as np
import pytest

import stammbaum
from stammbaum.io import newick
from tests.support.wordlists import by_form, forms

ASJP = """\
     2    28  1700     1    92    72
(I4,20X,10A1)
   1                    I
  19                    fish

p
b

NORTH{Fam.GENUS|Family,Branch@Family}
 1   27.50   81.50        4700   nor   nrt
1 I\tkw~a, %ma //
19 fish\tXXX //
SOUTH{Fam.GENUS|Family,Branch@Family}
 1   25.00   80.00         100   sou   sth
1 I\tka // rare
19 fish\tNA //
"""
DYEN = """\
An introduction, with an example:
a 002 ASHES
b                      002
  002 01 Example         NOT DATA
and more prose.
a 001 ALL
b                      001
  001 01 Upper A         AKA, UKU
b                      200
c                         200  2  201
  001 02 Lower B         BAT
b                      201
c                         200  2  201
c                         201  3  202
  001 03 Middle          BET
b                      202
  001 04 Outer           PIT
a 002 ASHES
b                      000
  002 01 Upper A
b                      002
  002 02 Lower B         SU
  002 03 Middle          SO
b                      100
  002 04 Outer           ZI
"""
WORDSURV_6 = """<?xml version="1.0" encoding="UTF-8"?>
<survey><word_lists>
<word_list id="1"><name>Hill</name></word_list><word_list id="2"><name>Coast</name></word_list>
</word_lists><glosses><gloss id="5"><name>hand</name><part_of_speech>N</part_of_speech><transcriptions>
<transcription><word_list_id>1</word_list_id><name>lima,rima</name></transcription>
<transcription><word_list_id>2</word_list_id><name>ima</name></transcription>
</transcriptions></gloss></glosses></survey>"""
WORDSURV_7 = (
    "Survey,Valley\nFull title,\nPlace,\nDescription,\n,\n"
    + "Hill,\nInterviewer,Date,Place\nGloss,Transcription,Notes\nhand,lima\n,rima,rare\nwater,wai\nfire,\n,\n"
    + "Coast,\nInterviewer,Date,Place\nGloss,Transcription,Notes\nhand,ima\nwater,vai\nfire,afi\n"
)


def test_asjp(file):
    wordlist = stammbaum.read(file(ASJP)).wordlist
    words = by_form(wordlist)
    assert list(words) == ["kw~a", "ma", "ka", "NA"]
    assert (words["kw~a"].segments, words["ma"].loan, words["ka"].comment) == (
        "kw~ a",
        True,
        "rare",
    )
    assert wordlist.languages[1].extra["Latitude"] == "27.50"


def test_asjp_table(file):
    text = "names\twls_fam\twls_gen\te\thh\tlat\tlon\tpop\twcode\tiso\tI\tyou\twe\n"
    text += "NORTH\tF\tG\tF,G\tF,G\t1.5\t2\t10\t\tnrt\tkw~a, %ma\ttu\tXXX\nSOUTH\tF\tG\tF,G\tF,G\t1\t2\t5\t\tsth\tka\tti\tnu\n"
    words = by_form(stammbaum.read(file(text)).wordlist)
    assert sorted(words) == ["ka", "kw~a", "ma", "nu", "ti", "tu"] and words["ma"].loan


def test_dyens_links_are_pairwise_and_not_transitive(file):
    data = stammbaum.read(file(DYEN))
    assert sorted(by_form(data.wordlist)) == ["AKA", "BAT", "BET", "PIT", "SO", "SU", "UKU", "ZI"]
    matrix = stammbaum.distances(data).value
    assert matrix.languages == ("Upper A", "Lower B", "Middle", "Outer")
    assert (matrix.values[1, 2], matrix.values[1, 3]) == (0, 1)
    assert (matrix.denominators[1, 3], matrix.denominators[2, 3]) == (2, 1)
    assert stammbaum.distances(data, doubt="cognate").value.values[2, 3] == 0.5


def test_wordsurv(file):
    hands = [("Coast", "hand", "ima"), ("Hill", "hand", "lima"), ("Hill", "hand", "rima")]
    assert forms(stammbaum.read(file(WORDSURV_6)).wordlist) == hands
    others = [("Coast", "fire", "afi"), ("Coast", "water", "vai"), ("Hill", "water", "wai")]
    assert forms(stammbaum.read(file(WORDSURV_7)).wordlist) == sorted(hands + others)


def test_cog_with_a_row_of_categories(file):
    wordlist = stammbaum.read(
        file(
            "\thand\teat\twater\n\tNoun\tVerb\tNoun\nHill\tlima/rima\tkan\twai\nCoast\tima\tkani, kai\tvai\n"
        )
    ).wordlist
    assert [row.name for row in wordlist.languages.values()] == ["Hill", "Coast"] and len(
        wordlist.words
    ) == 8
    assert list(wordlist.concepts[2].extra.values()) == ["Verb"]


def test_starling(file):
    text = "Number\tWord\tHill\tHill #\tCoast\tCoast #\n0\t\t20\t\t19\t\n1\thand\tlima {rima}\t1\tima\t1\n2\twater\twai\t1\tagua\t-1\n3\tfire\t\t-1\tafi\t2\n"
    data = stammbaum.read(file(text))
    words = by_form(data.wordlist)
    assert list(words) == ["lima", "ima", "wai", "agua", "afi"] and not data.origins[0].skipped
    assert words["lima"].extra == {"Spelling": "rima"} and words["agua"].loan


def test_columns_lined_up_with_spaces(file):
    text = "Gloss    Hill     Coast\nhand     lima     ima\nwater             vai\nbig toe  api nui  afi\n"
    assert ("Coast", "water", "vai") in forms(stammbaum.read(file(text)).wordlist)


@pytest.mark.parametrize(
    "text",
    [
        "3\nOld Irish 0 0.1 0.2\nSite 2 0.1 0 0.3\nC 0.2 0.3 0\n",
        " 3\nOld Irish\nSite 2 0.1\nC 0.2 0.3\n",
        "3\nOld Irish 0\nSite 2 0.1 0\nC 0.2 0.3 0\n",
        "3\nOld Irish 0.1 0.2\nSite 2 0.3\nC\n",
        "3\r\n\r\nOld Irish 0 0,1\r\n 0,2\r\nSite 2 0,1 0\r\n 0,3\r\nC 0,2 0,3\r\n 0\r\n",
        "#nexus\nbegin distances; dimensions ntax=3; matrix 'Old Irish' 0 'Site 2' .1 0 C .2 .3 0; end;",
        ",Old Irish,Site 2,C\nOld Irish,100,90,80\nSite 2,,100,70\nC,,,100\n",
    ],
)
def test_distance_matrices(file, text):
    matrix = stammbaum.read(file(text)).distances
    assert matrix.languages == ("Old Irish", "Site 2", "C")
    assert matrix.values == pytest.approx(np.array([[0, 0.1, 0.2], [0.1, 0, 0.3], [0.2, 0.3, 0]]))


@pytest.mark.parametrize(
    "body",
    [
        "matrix Wari' 01?2\n'b c' 0 (12) 1 -;",
        "format interleave; matrix\nWari' 01\n'b c' 0{1,2}\n[a [nested; ] comment]\nWari' ?2\n'b c' 1?\n;",
        "format matchchar=. missing=x; matrix\nWari'\n01\nX2\n'b c' .(12)1x;",
    ],
)
def test_nexus_matrices(file, body):
    matrix = stammbaum.read(
        file(f"#NEXUS\nBegin Data; Dimensions NTAX = 2 nchar=4; {body} End;")
    ).characters
    cells = zip(matrix.language, matrix.state_character[matrix.state], matrix.state, strict=True)
    assert matrix.languages == ("Wari'", "b c")
    assert {f"{a}{b}={matrix.state_names[s]}" for a, b, s in cells} == {
        "00=0",
        "01=1",
        "03=2",
        "10=0",
        "11=1",
        "11=2",
        "12=1",
    }


def test_a_ladder_of_ten_thousand_leaves_is_read_written_and_laid_out(file, tmp_path):
    text = "(" * 9999 + "L0:1" + "".join(f",L{n}:1):1" for n in range(1, 10_000)) + ";"
    stammbaum.convert(file(text), tmp_path / "a.stammbaum")
    (result,) = stammbaum.read(tmp_path / "a.stammbaum").results
    assert newick.write(result.value) == text
    from stammbaum.figures.layout import first_view, lay_out

    for unrooted in (False, True):
        view = (
            first_view(result)
            ._replace(outgroup=("L0",))
            .styled(shape="unrooted" if unrooted else "auto")
        )
        assert len(lay_out(result, view).tips) == 10_000
