"""Reading CLDF wordlists and structure datasets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from stammbaum.io.builder import Builder, described, distinct_names
from stammbaum.io.cldf.columns import JUDGEMENT, LOAN, SET_LINKS
from stammbaum.io.cldf.tables import Neighbours, Package, Row, Table
from stammbaum.io.source import Source
from stammbaum.io.tables.cells import is_no_code, is_yes, parse_codes
from stammbaum.io.tables.conventions import is_loan
from stammbaum.model.characters import Character, CharacterMatrix
from stammbaum.model.dataset import Dataset, Origin, Skipped
from stammbaum.model.errors import StammbaumError, counted
from stammbaum.model.run import Run
from stammbaum.model.wordlist import tidy

_Columns = dict[str, str | tuple[str, ...]]
_REFERENCES: _Columns = {
    "id": "id",
    "language": ("languageReference", "language_id"),
    "concept": ("parameterReference", "parameter_id"),
}


def read(metadata: Source, neighbours: Neighbours, run: Run) -> Dataset:
    run.progress("Reading CLDF")
    package = Package(metadata, neighbours)
    reader = _Reader(package, run)
    if forms := package.get("FormTable", required=True):
        reader.words(forms)
        parts: dict[str, Any] = {"wordlist": reader.builder.finish()}
    elif values := package.get("ValueTable", required=True):
        parts = {"characters": reader.characters(values)}
    else:
        raise StammbaumError("This CLDF dataset has neither forms nor values.")
    kept = _kept(package)
    if "wordlist" not in parts:
        # Without words there is no language table, and the classification is still of use.
        rows = reader.builder.languages.values()
        facts = ({**row.extra, "group": row.group} for row in rows)
        kept["languages"] = dict(zip(distinct_names(rows), facts, strict=True))
    origin = Origin(metadata.name, "CLDF", tuple(reader.notes), tuple(reader.skipped), kept=kept)
    return Dataset(origins=(origin,), **parts)


def _kept(package: Package) -> dict[str, Any]:
    """Sources, credits and the tables that we do not interpret."""
    kept: dict[str, Any] = {
        "properties": {
            key: value
            for key, value in package.metadata.items()
            if key.startswith("dc:") and key not in ("dc:conformsTo", "dc:source") and value
        },
        "tables": [
            {"description": table.description, "rows": [table.header, *table.rows]}
            for name in list(package.unread)
            if (table := package.get(name))
        ],
    }
    name = str(package.metadata.get("dc:source") or "sources.bib")
    if sources := package.neighbours(name) or package.neighbours(name + ".zip"):
        kept["sources"] = "".join(part.decode()[0] for part in sources.unpacked() if part.content)
    return kept


def _codes(form: Row) -> list[str]:
    """Lexibank's `Cognacy` column is no part of the standard, and may restart in each concept."""
    if form["set"]:
        return [form["set"]]
    labels = (code.label for code in parse_codes(form["code"]))
    return [
        f"{form['concept']}-{label}"
        for label in labels
        if not is_no_code(label) and not is_loan(label)
    ]


class _Reader:
    def __init__(self, package: Package, run: Run) -> None:
        self.package, self.run, self.builder = package, run, Builder()
        self.notes: list[str] = []
        self.skipped: list[Skipped] = []
        self.languages: dict[str, int] = {}
        self.concepts: dict[str, int] = {}
        groups = ("subgroup", "clade_name", "genus", "family")
        for cells, rest in self._records("LanguageTable", glottocode="glottocode"):
            named = {name.casefold(): name for name in rest}
            group = next((rest[named[name]] for name in groups if name in named), "")
            rest.pop("Subgroup", None)
            self.languages[cells["id"]] = self.builder.new_language(
                cells["name"] or cells["id"],
                key=cells["id"],
                glottocode=cells["glottocode"],
                group=group,
                extra=rest,
            )
        for cells, rest in self._records("ParameterTable", reviewed="reviewed"):
            self.concepts[cells["id"]] = self.builder.new_concept(
                cells["name"] or cells["id"],
                key=cells["id"],
                reviewed=is_yes(cells["reviewed"]),
                extra=rest,
            )

    def _records(self, name: str, **wanted: str | tuple[str, ...]) -> Iterator[tuple[Row, Row]]:
        table = self.package.get(name, required=True)
        return table.records(**{"id": "id", "name": "name", **wanted}) if table else iter(())

    def _place(self, cells: Row, table: Table, row: int) -> tuple[int, int]:
        language, concept = cells["language"], cells["concept"]
        if not language or not concept:
            cause = "This row names no language or no parameter."
            raise StammbaumError(cause, file=table.source.name, place=f"row {row}")
        if row % 4096 == 0:
            self.run.progress("Reading CLDF", row / len(table.rows))
        if language not in self.languages:
            self.languages[language] = self.builder.new_language(language, key=language)
        if concept not in self.concepts:
            self.concepts[concept] = self.builder.new_concept(concept, key=concept)
        return self.languages[language], self.concepts[concept]

    def words(self, forms: Table) -> None:
        judgements = self._judgements(forms)
        parallel = self._sets()
        borrowings = self.package.get("BorrowingTable")
        borrowed = {
            cells["form"]: {LOAN + name: cell for name, cell in rest.items()}
            for cells, rest in (
                borrowings.records(id="id", form="targetFormReference") if borrowings else ()
            )
        }
        records = forms.records(
            **_REFERENCES,
            form="form",
            value="value",
            segments="segments",
            comment="comment",
            loan="loan",
            status="stammbaum_status",
            doubt="stammbaum_doubt",
            excluded="stammbaum_excluded",
            machine="stammbaum_machine",
            alignment="stammbaum_alignment",
            parts="stammbaum_morphemes",
            key="stammbaum_id",
        )
        used = set()
        for row, (cells, extra) in enumerate(records, 2):
            language, concept = self._place(cells, forms, row)
            form = tidy(cells["form"] or cells["value"] or cells["segments"])
            if not form:
                self.skipped.append(Skipped(f"forms, row {row}", cells["id"], "it has no form"))
                continue
            used.add(cells["id"])
            fields = self._coding(judgements.get(cells["id"], []), cells, extra)
            sets = fields["sets"]
            self.builder.word(
                language,
                concept,
                form,
                key=cells["key"] or cells["id"],
                segments=tidy(cells["segments"]),
                original=cells["value"] if cells["value"] != form else "",
                comment=cells["comment"],
                loan=is_yes(cells["loan"])
                or cells["id"] in borrowed
                or (bool(sets) and not cells["status"] and parallel.issuperset(sets)),
                unrelated=cells["status"] == "unrelated",
                excluded=is_yes(cells["excluded"]),
                machine=is_yes(cells["machine"]),
                extra=extra | borrowed.get(cells["id"], {}),
                **fields,
            )
        for form in judgements.keys() - used:
            self.skipped.append(Skipped("cognates", form, "no form has this ID"))

    def _judgements(self, forms: Table) -> dict[str, list[tuple[Row, Row]]]:
        found: dict[str, list[tuple[Row, Row]]] = defaultdict(list)
        wanted = {"set": "cognatesetReference", "doubt": "doubt", "alignment": "alignment"}
        if table := self.package.get("CognateTable", required=True):
            records = table.records(
                **wanted, id="id", form="formReference", slice="segmentSlice", copy="form"
            )
        else:
            rows = forms.records(
                **wanted,
                concept=_REFERENCES["concept"],
                form="id",
                slice="segmentSlice",
                code="cognacy",
            )
            records = ((cells | {"set": code}, {}) for cells, _ in rows for code in _codes(cells))
        for cells, rest in records:
            if cells["set"]:
                found[cells["form"]].append((cells, rest))
        codes = (cells["set"] for rows in found.values() for cells, _ in rows)
        self.builder.reserve_sets((code, code) for code in codes)
        return found

    def _coding(self, judgements: list[tuple[Row, Row]], word: Row, extra: Row) -> dict[str, Any]:
        sets: list[int] = []
        parts: list[int | None] = [None] * int(word["parts"] if word["parts"].isdecimal() else 0)
        doubt, alignment = is_yes(word["doubt"]), word["alignment"]
        for cells, rest in judgements:
            number = self.builder.cognate_set(cells["set"], cells["set"])
            doubt |= is_yes(cells["doubt"])
            extra.update((JUDGEMENT + name, cell) for name, cell in rest.items())
            if cells["slice"]:
                morphemes = word["segments"].split().count("+") + 1
                place = _morpheme(cells["slice"], word["segments"], bool(word["parts"]))
                parts += [None] * (max(morphemes * (not word["parts"]), place + 1) - len(parts))
                if parts[place] is None:
                    parts[place] = number
                else:
                    parts.append(number)
            elif number not in sets:
                sets.append(number)
                alignment = alignment or cells["alignment"]
        return {"sets": tuple(sets), "parts": tuple(parts), "doubt": doubt, "alignment": alignment}

    def _sets(self) -> set[int]:
        """Describe the sets, and return those whose members are each a separate loan."""
        builder = self.builder
        wanted: _Columns = {
            "root": ("root_form", "root"),
            "note": "comment",
            "donor": "donor",
            "key": "stammbaum_id",
        }
        table = self.package.get("CognatesetTable")
        for cells, rest in table.records(id="id", **wanted, **SET_LINKS) if table else ():
            number = builder.cognate_set(cells["id"], cells["id"])
            fields: dict[str, Any] = {name: cells[name] for name in ("root", "note", "donor")}
            for name in SET_LINKS:
                fields[name] = tuple(
                    builder.cognate_set(code, code) for code in cells[name].split()
                )
            row = described(builder.sets[number], fields, rest)
            builder.sets[number] = row._replace(key=cells["key"] or row.key)
        parallel, once = set(), 0
        loans = self.package.get("loans.csv")
        if loans and "cognateset_id" not in map(str.casefold, loans.header):
            self.package.unread.append("loans.csv")
            return set()
        for cells, rest in loans.records(id="cognateset_id") if loans else ():
            number = builder.cognate_set(cells["id"], cells["id"])
            donor = {"donor": rest.get("Source_languoid") or "unknown"}
            details = {LOAN + name: cell for name, cell in rest.items()}
            builder.sets[number] = described(builder.sets[number], donor, details)
            if is_yes(rest.get("Parallel_loan_event", "")):
                parallel.add(number)
            else:
                once += 1
        if parallel:
            self.notes.append(
                f"Parallel loans, whose words count as borrowed: {counted(len(parallel), 'set')}."
            )
        if once:
            self.notes.append(
                f"Borrowed once and then inherited, so still cognate: {counted(once, 'set')}."
            )
        return parallel

    def characters(self, values: Table) -> CharacterMatrix:
        cells = []
        records = values.records(**_REFERENCES, value="value", code="codeReference")
        for row, (record, _) in enumerate(records, 2):
            language, character = self._place(record, values, row)
            if (state := record["value"] or record["code"]) not in ("", "?"):
                cells.append((language - 1, character - 1, state))
        return CharacterMatrix.from_cells(
            tuple(distinct_names(self.builder.languages.values())),
            tuple(
                Character(name, kind="typological")
                for name in distinct_names(self.builder.concepts.values())
            ),
            cells,
        )


def _morpheme(piece: str, segments: str, counts_morphemes: bool) -> int:
    """Which morpheme a slice starts in. `2` is a morpheme, and `4:6` is a run of segments."""
    first = piece.replace(":", " ").split()[:1]
    number = min(int(first[0]), 1000) if first and first[0].isdecimal() else 1
    if counts_morphemes or (":" not in piece and " " not in piece):
        return max(number - 1, 0)
    return segments.split()[:number].count("+")
