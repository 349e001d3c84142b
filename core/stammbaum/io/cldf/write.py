"""Writing a wordlist as CLDF."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from stammbaum.io.cldf.columns import CLASHING, JUDGEMENT
from stammbaum.model.dataset import Dataset
from stammbaum.model.wordlist import Concept, Language, Status, Word, Wordlist

METADATA = "cldf-metadata.json"
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_PROPERTIES = {
    "ID": "id",
    "Name": "name",
    "Glottocode": "glottocode",
    "Language_ID": "languageReference",
    "Parameter_ID": "parameterReference",
    "Form": "form",
    "Value": "value",
    "Segments": "segments",
    "Comment": "comment",
    "Form_ID": "formReference",
    "Cognateset_ID": "cognatesetReference",
    "Segment_Slice": "segmentSlice",
    "Alignment": "alignment",
}
_LISTS = {"Segments": " ", "Alignment": " ", "Segment_Slice": " ", "Source": ";"}
_TARGETS = {
    "Language_ID": "languages.csv",
    "Parameter_ID": "parameters.csv",
    "Form_ID": "forms.csv",
    "Cognateset_ID": "cognatesets.csv",
}
# Extra columns that get their CLDF meaning back if every value is of the right kind.
_RESTORED = {
    "Latitude": ("latitude", r"-?(90(\.0*)?|[1-8]?\d(\.\d*)?)"),
    "Longitude": ("longitude", r"-?(180(\.0*)?|(1[0-7]\d|\d?\d)(\.\d*)?)"),
    "ISO639P3code": ("iso639P3code", "[a-z]{3}"),
    "Concepticon_ID": ("concepticonReference", r"\d+"),
    "Glottocode": ("glottocode", "[a-z0-9]{4}[1-9][0-9]{3}"),
}
_Row = tuple[dict[str, str], Mapping[str, str]]


def files(data: Dataset) -> dict[str, bytes]:
    """The dataset's files by name, the metadata last."""
    kept = [origin.kept for origin in data.origins if origin.format == "CLDF"]
    sources = "\n".join(dict.fromkeys(part["sources"] for part in kept if "sources" in part))
    cited = set(re.findall(r"@\w+\s*\{\s*([^,\s]+)", sources))
    out: dict[str, bytes] = {}
    described = []
    for url, (component, rows) in _tables(data.wordlist).items():
        if rows or component == "FormTable":
            out[url], description = _table(rows, cited, url)
            described.append({"url": url, "dc:conformsTo": _TERMS + component, **description})
    for table in (table for part in kept for table in part["tables"]):
        url = re.sub(r"[^\w.-]", "_", table["description"]["url"]).lstrip(".")
        if url not in out and url not in (METADATA, "sources.bib"):
            out[url] = _csv(table["rows"])
            # Their references may be out of date after editing, so they go back as plain tables.
            columns = [_column(name, place) for place, name in enumerate(table["rows"][0])]
            described.append({"url": url, "tableSchema": {"columns": columns}})
    metadata: dict[str, Any] = {
        "@context": "http://www.w3.org/ns/csvw",
        "dc:conformsTo": _TERMS + "Wordlist",
        "dc:title": data.title,
        **(kept[0]["properties"] if kept else {}),
        "dialect": {"commentPrefix": None},
        "tables": described,
    }
    if sources:
        out["sources.bib"], metadata["dc:source"] = sources.encode(), "sources.bib"
    out[METADATA] = json.dumps(metadata, indent=2, ensure_ascii=False).encode()
    return out


def _identifiers(
    rows: Mapping[int, Language] | Mapping[int, Concept] | Mapping[int, Word],
) -> dict[int, str]:
    """The rows' own keys where CLDF allows them, and numbers for the rest."""
    keys = {row.key for row in rows.values()}
    used, names = set(), {}
    for number, row in rows.items():
        name = row.key
        if name in used or not re.fullmatch(r"[A-Za-z0-9_-]+", name):
            name = str(number)
            while name in keys or name in used:
                name += "_"
        used.add(name)
        names[number] = name
    return names


def _flag(value: bool) -> str:
    return "true" if value else ""


def _tables(wordlist: Wordlist) -> dict[str, tuple[str, list[_Row]]]:
    languages, concepts = _identifiers(wordlist.languages), _identifiers(wordlist.concepts)
    words = _identifiers(wordlist.words)
    forms: list[_Row] = []
    cognates: list[_Row] = []
    for word in wordlist.words.values():
        judged = [(number, "") for number in word.sets]
        judged += [(part, str(place)) for place, part in enumerate(word.parts, 1) if part]
        extra, of_judgement = dict(word.extra), {}
        for name in word.extra if judged else ():
            if name.startswith(JUDGEMENT):
                of_judgement[name.removeprefix(JUDGEMENT)] = extra.pop(name)
        form = {
            "ID": words[word.id],
            "Language_ID": languages[word.language],
            "Parameter_ID": concepts[word.concept],
            "Value": word.original or word.form,
            "Form": word.form,
            "Segments": word.segments,
            "Comment": word.comment,
            "Loan": _flag(word.loan),
            "Stammbaum_Status": Status.UNRELATED if word.unrelated else word.status,
            "Stammbaum_Doubt": _flag(word.doubt and not judged),
            "Stammbaum_Excluded": _flag(word.excluded),
            "Stammbaum_Machine": _flag(word.machine),
            "Stammbaum_Alignment": "" if word.sets else word.alignment,
            "Stammbaum_Morphemes": str(len(word.parts) or ""),
            "Stammbaum_ID": word.key if word.key != words[word.id] else "",
        }
        forms.append((form, extra))
        for number, piece in judged:
            judgement = {
                "ID": str(len(cognates) + 1),
                "Form_ID": words[word.id],
                "Cognateset_ID": str(number),
                "Segment_Slice": piece,
                "Alignment": "" if piece else word.alignment,
                "Doubt": _flag(word.doubt),
            }
            cognates.append((judgement, of_judgement))
    sets: list[_Row] = [
        (
            {
                "ID": str(row.id),
                "Root_Form": row.root,
                "Comment": row.note,
                "Donor": row.donor,
                "Related": " ".join(map(str, row.related)),
                "Possibly_Related": " ".join(map(str, row.possibly_related)),
                "Stammbaum_ID": row.key if row.key != str(row.id) else "",
            },
            row.extra,
        )
        for row in wordlist.sets.values()
    ]
    language_rows: list[_Row] = [
        (
            {
                "ID": languages[row.id],
                "Name": row.name,
                "Glottocode": row.glottocode,
                "Subgroup": row.group,
            },
            row.extra,
        )
        for row in wordlist.languages.values()
    ]
    concept_rows: list[_Row] = [
        ({"ID": concepts[row.id], "Name": row.name, "Reviewed": _flag(row.reviewed)}, row.extra)
        for row in wordlist.concepts.values()
    ]
    return {
        "forms.csv": ("FormTable", forms),
        "languages.csv": ("LanguageTable", language_rows),
        "parameters.csv": ("ParameterTable", concept_rows),
        "cognates.csv": ("CognateTable", cognates),
        "cognatesets.csv": ("CognatesetTable", sets),
    }


def _table(rows: list[_Row], cited: set[str], url: str) -> tuple[bytes, dict[str, Any]]:
    ours = list(rows[0][0])
    own = [name for name in ours if any(cells[name] for cells, _ in rows)]
    reserved = {name.casefold() for name in ours} | {"root"}
    extra = {name: name for _, others in rows for name in others}
    for name in extra:
        extra[name] = CLASHING * name.startswith(CLASHING) + name
        while extra[name].casefold() in reserved:
            extra[name] = CLASHING + extra[name]
        reserved.add(extra[name].casefold())
    header = [*own, *extra.values()]
    body = [[cells[n] for n in own] + [others.get(n, "") for n in extra] for cells, others in rows]
    columns = []
    for place, name in enumerate(header):
        values = {row[place] for row in body} - {""}
        term = _PROPERTIES.get(name) if name in own else None
        if name in _RESTORED:
            term, pattern = _RESTORED[name]
            term = term if all(re.fullmatch(pattern, value) for value in values) else None
        if name == "Source":
            keys = {ref.partition("[")[0].strip() for value in values for ref in value.split(";")}
            term = "source" if keys <= cited else None
        column: dict[str, Any] = _column(name, place)
        if term:
            column["propertyUrl"] = _TERMS + term
            column |= {"separator": _LISTS[name]} if name in _LISTS else {}
            column |= {"datatype": "decimal"} if term in ("latitude", "longitude") else {}
        elif name in ("Loan", "Doubt") and name in own:
            column["datatype"] = "boolean"
        columns.append(column)
    references = [
        {"columnReference": [name], "reference": {"resource": target, "columnReference": ["ID"]}}
        for name, target in _TARGETS.items()
        if name in own and target != url
    ]
    schema = {"columns": columns, "primaryKey": ["ID"], "foreignKeys": references}
    return _csv([header, *body]), {"tableSchema": schema}


def _column(heading: str, place: int) -> dict[str, Any]:
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", heading):
        return {"name": heading, "datatype": "string"}
    return {"name": f"Column_{place + 1}", "titles": heading, "datatype": "string"}


def _csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
