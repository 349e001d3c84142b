"""Headings and glosses that show what a row or column holds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from stammbaum.io.tables.reading import Role

# Where a table has several headings of one role, the earliest in its list wins.
_HEADINGS = {
    Role.ID: "id wordid formid rowid",
    Role.LANGUAGE: "doculect language languagename languages taxon taxa variety varieties dialect "
    "dialects lect lang village site names languageid "
    "sprache langue lengua idioma língua bahasa язык",
    Role.CONCEPT: "concept gloss meaning concepts glosses meanings englishgloss conceptname "
    "parameter english sense translation parameterid feature character bedeutung konzept sens "
    "significado glosa concepto conceito значение",
    Role.NUMBER: "itemnumber itemno conceptnumber number no nr num n item # nº № conceptid",
    Role.FORM: "form ipa transcription word counterpart phonetic phonemic lexeme reflex forms "
    "words response wordform orthography orthographic orth spelling "
    "wort mot forme forma palabra palavra слово форма",
    Role.ORIGINAL: "value entry original",
    Role.SEGMENTS: "tokens segments ipatokens",
    Role.CODE: "cogid cognatesetid cognateset cognateclass cognateid cognacy cognate cognates cog "
    "cognatecode cognategroup cogset kognat kognaten cognat cognado когнат set class code codes cc",
    Role.PARTS: "cogids partialid partialids partialcognates",
    Role.ALIGNMENT: "alignment alm",
    Role.ROOT: "root protoform etymon reconstruction",
    Role.STATUS: "status",
    Role.LOAN: "loan borrowed borrowing loanword",
    Role.DOUBT: "doubt doubtful uncertain",
    Role.EXCLUDED: "excluded exclude",
    Role.MACHINE: "machinecoded",
    Role.COMMENT: "note comment notes comments remark remarks bemerkung bemerkungen anmerkung "
    "anmerkungen kommentar remarque remarques commentaire notas comentario примечание",
    Role.GLOTTOCODE: "glottocode glottolog",
    Role.GROUP: "subgroup group branch clade family",
    Role.WEIGHT: "weight weights",
    Role.EXTRA: "source sources reference references page pos partofspeech wordclass category "
    "domain semanticdomain semanticfield field type chartype concepticon concepticonid "
    "concepticongloss iso isocode iso6393 latitude longitude lat lon long date speaker location "
    "definition description direction wlsfam wlsgen hh pop wcode",
}
_RANKED = {
    heading: (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split())
}
CHARACTER_HEADINGS = {"feature", "character", "features", "characters", "trait"}


def plain(heading: str) -> str:
    """`Cognate_Class` and `cognate class:` alike."""
    return heading if heading == "#" else re.sub(r"[\W_]+", "", heading.casefold())


def heading_role(heading: str) -> Role | None:
    return _RANKED.get(plain(heading), (None, 0))[0]


def heading_rank(heading: str) -> int:
    return _RANKED[plain(heading)][1]


@cache
def _glosses() -> frozenset[str]:
    return frozenset(
        files("stammbaum_resources").joinpath("glosses.txt").read_text("utf-8").split()
    )


def gloss_share(labels: Sequence[str]) -> float:
    """How many of these labels are everyday meanings."""
    labels = list(dict.fromkeys(label for label in labels if label))[:400]
    words = (re.findall(r"[^\W\d_]+", label.casefold().removeprefix("to ")) for label in labels)
    return sum(bool(found) and found[0] in _glosses() for found in words) / max(len(labels), 1)


def is_gloss_list(heading: str, labels: Sequence[str]) -> bool:
    """Under the heading `English` there could also be transcribed words."""
    if heading_role(heading) is not Role.CONCEPT:
        return False
    return plain(heading) != "english" or gloss_share(labels) > 0.5
