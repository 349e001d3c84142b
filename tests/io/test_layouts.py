"""One known wordlist, saved in every layout and in many ways, must always read the same."""

import csv
import io
import itertools
import random
import unicodedata

import openpyxl
import pytest

import stammbaum
from tests.support.wordlists import forms, partition, simulate, true_partition


def transposed(rows):
    return [list(column) for column in zip(*rows, strict=True)]


class Layouts:
    """Each method gives the rows of one layout."""

    def __init__(self, seed, blank, **options):
        self.names, self.glosses, self.cells = simulate(seed=seed, **options)
        self.blank = blank

    def form(self, name, gloss):
        return self.cells.get((name, gloss), (self.blank, ""))[0]

    def code(self, name, gloss):
        return str(self.cells.get((name, gloss), ("", ""))[1])

    def grid(self, cell, corner="Gloss"):
        return [[corner, *self.names]] + [
            [g, *(cell(n, g) for n in self.names)] for g in self.glosses
        ]

    def long(self):
        return [["Language", "Meaning", "Word", "Cognate set"]] + [
            [n, g, f, str(c)] for (n, g), (f, c) in self.cells.items()
        ]

    def long_lingpy(self):
        ids = {}
        rows = [
            [str(i), g, n, f, str(ids.setdefault((g, c), len(ids) + 1))]
            for i, ((n, g), (f, c)) in enumerate(self.cells.items(), 1)
        ]
        return [["ID", "CONCEPT", "DOCULECT", "IPA", "COGID"], *rows]

    def long_letters(self):
        return [["variety", "gloss", "form", "class"]] + [
            [n, g, f, chr(64 + c)] for (n, g), (f, c) in self.cells.items()
        ]

    def long_headless(self):
        return [[g, f, n, str(c)] for (n, g), (f, c) in self.cells.items()]

    def long_foreign_headings(self):
        return [["Kieli", "Merkitys", "Sana", "Luokka"], *self.long()[1:]]

    def long_merged_cells(self):
        rows = self.long()
        return [rows[0]] + [
            [r[0], r[1] * (r[1] != above[1]), *r[2:]] for above, r in itertools.pairwise(rows)
        ]

    def next_column(self, heading=lambda name: ""):
        top = ["No.", "Gloss", *(cell for n in self.names for cell in (n, heading(n)))]
        return [top] + [
            [str(i), g, *(c for n in self.names for c in (self.form(n, g), self.code(n, g)))]
            for i, g in enumerate(self.glosses, 1)
        ]

    def next_column_named(self):
        return [
            [*row, "Notes" if not i else "checked" * (i % 5 == 0)]
            for i, row in enumerate(self.next_column(lambda name: f"{name} cog"))
        ]

    def starling(self):
        top, *rows = self.next_column(lambda name: f"{name} #")
        return [["Number", "Word", *top[2:]], ["0", "", *["20", ""] * len(self.names)], *rows]

    def two_heading_rows(self):
        top, *rows = self.next_column()
        return [["", "", *top[2:]], ["No.", "Gloss", *["Form", "Cognate"] * len(self.names)], *rows]

    def subgroups_above(self):
        return [
            [
                "",
                "",
                *(
                    ("West", "", "", "", "East")[i % 5] if i < 5 else ""
                    for i in range(2 * len(self.names))
                ),
            ],
            *self.next_column(),
        ]

    def next_row(self, label=""):
        rows = [["English", *self.names]]
        for g in self.glosses:
            rows += [
                [g, *(self.form(n, g) for n in self.names)],
                [label, *(self.code(n, g) for n in self.names)],
            ]
        return rows

    def rows_next_column(self):
        return transposed([["Language", *self.names], *self.next_row("cognacy")[1:]])

    def rows_blank_corner(self):
        return transposed([["", *self.names], *self.next_row()[1:]])

    def rows_with_facts(self):
        top, *rest = self.next_row()
        codes = [f"abcd{1234 + i}" for i in range(len(self.names))]
        return transposed(
            [
                ["ID", *map(str, range(1, len(codes) + 1))],
                ["Language", *top[1:]],
                ["Glottocode", *codes],
                *rest,
            ]
        )

    def rows_next_row(self):
        return transposed([row[1:] for row in self.next_column()])

    def letters(self):
        rows = self.grid(self.form)
        strings = ["Groups"] + [
            "".join(chr(96 + int(c)) if (c := self.code(n, g)) else "-" for n in self.names)
            for g in self.glosses
        ]
        return [[row[0], string, *row[1:]] for row, string in zip(rows, strings, strict=True)]

    def glued(self):
        return self.grid(lambda n, g: self.form(n, g) + self.code(n, g))

    def set_per_row(self, repeat=True):
        rows = [["Meaning", "Set", *self.names]]
        for g in self.glosses:
            for i, code in enumerate(sorted({self.code(n, g) for n in self.names} - {""})):
                cells = (
                    self.form(n, g) if self.code(n, g) == code else self.blank for n in self.names
                )
                rows.append([g * (repeat or not i), chr(64 + int(code)), *cells])
        return rows

    def set_per_row_merged(self):
        return self.set_per_row(repeat=False)

    def stacked(self, corner="WORD"):
        table, rows = self.rows_blank_corner(), []
        for start in range(1, len(table[0]), 8):
            rows += [[row[0] or corner, *row[start : start + 8]] for row in table] + [[]]
        return rows

    def stacked_blank_corner(self):
        return self.stacked("")

    def glosses_at_the_right(self):
        return [row[::-1] for row in self.set_per_row()]

    def page_headings(self):
        top, *rows = self.next_column()
        return [
            row for start in range(0, len(rows), 12) for row in (top, *rows[start : start + 12])
        ]


CODED = [
    name
    for name in vars(Layouts)
    if not name.startswith("_") and name not in ("form", "code", "grid")
]


def decorated(rows, chance):
    width = max(map(len, rows))
    rows = [list(row) for row in rows]
    if chance.random() < 0.5:
        rows = [
            [f" {cell}\u00a0" if cell and chance.random() < 0.2 else cell for cell in row]
            for row in rows
        ]
    for _ in range(chance.choice((0, 0, 3))):
        rows.insert(chance.randrange(1, len(rows)), [])
    rows = (
        chance.choice(
            (
                [],
                [["Survey of the upper valley, second season"], []],
                [["Wordlist"], ["Date", "2019"]],
            )
        )
        + rows
    )
    rows += chance.choice(([], [[], []], [[], ["Forms in italics are from older sources."]]))
    if chance.random() < 0.2:
        rows = [["", *row] for row in rows]
    return [row + [""] * (width + 1 - len(row)) for row in rows] if chance.random() < 0.5 else rows


def save(rows, path, chance):
    if chance.random() < 0.25:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        return book.save(path)
    text = io.StringIO()
    csv.writer(
        text, delimiter=chance.choice("\t,;"), lineterminator=chance.choice(("\n", "\r\n", "\r"))
    ).writerows(rows)
    content = unicodedata.normalize(chance.choice(("NFC", "NFD")), text.getvalue())
    return path.write_bytes(
        content.encode(chance.choice(("utf-8", "utf-8-sig", "utf-16", "utf-16-le")))
    )


def assert_reads_as(source, cells, coded=True, **reading):
    wordlist = stammbaum.read(source, reading).wordlist
    assert forms(wordlist) == sorted((n, g, form) for (n, g), (form, _) in cells.items())
    assert partition(wordlist) == (true_partition(cells) if coded else set())
    assert len(wordlist.concepts) == len({g for _, g in cells})


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("layout", CODED)
def test_every_layout_opens_with_no_options(layout, seed, tmp_path):
    chance = random.Random(f"{layout}{seed}")
    # Some lists have glosses in a language that we have no vocabulary for.
    glosses = (
        [
            f"{a}{b}kko"
            for a in ("ka", "le", "mu", "sa", "vi", "to")
            for b in ("la", "ri", "nu", "se", "ve")
        ]
        if seed % 3 == 2
        else None
    )
    table = Layouts(
        seed,
        chance.choice(("", "-", "?", "NA", "—")),
        languages=chance.choice((4, 6, 8)),
        glosses=glosses,
    )
    rows = getattr(table, layout)()
    save(decorated(rows, chance) if seed else rows, tmp_path / "list", chance)
    assert_reads_as(tmp_path / "list", table.cells)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(("languages", "concepts"), [(3, 30), (8, 5), (40, 12), (2, 10)])
def test_plain_survey_sheets(languages, concepts, turned, seed, tmp_path):
    chance, table = random.Random(seed), Layouts(seed, "", languages=languages, concepts=concepts)
    rows = table.grid(table.form, chance.choice(("", "Gloss", "Word", "Language")))
    rows = transposed(rows) if turned else rows
    save(decorated(rows, chance) if seed and len(rows[0]) > 3 else rows, tmp_path / "list", chance)
    assert_reads_as(tmp_path / "list", table.cells, coded=False)


@pytest.mark.parametrize("where", ["sheet", "file"])
def test_codes_in_a_second_sheet_or_file_in_another_order(where, tmp_path):
    table = Layouts(1, "")
    words = table.grid(table.form)
    table.names, table.glosses = table.names[::-1], table.glosses[::-1]
    assert_reads_as(
        several({"Codes": table.grid(table.code), "Forms": words}, where, tmp_path), table.cells
    )


@pytest.mark.parametrize("where", ["sheet", "file"])
def test_one_sheet_or_file_per_language(where, tmp_path):
    table = Layouts(2, "")
    sheets = {
        n: [["Gloss", "IPA", "Cognacy"]]
        + [[g, table.form(n, g), table.code(n, g)] for g in table.glosses]
        for n in table.names
    }
    assert_reads_as(several(sheets, where, tmp_path), table.cells)


def several(sheets, where, folder):
    if where == "file":
        for name, rows in sheets.items():
            (folder / f"{name}.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
        return folder
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


@pytest.mark.parametrize("layout", CODED)
def test_the_reported_reading_reads_the_file_the_same_way_again(layout, tmp_path):
    table = Layouts(5, "-")
    save(decorated(getattr(table, layout)(), random.Random(1)), tmp_path / "list", random.Random(0))
    assert_reads_as(tmp_path / "list", table.cells, **stammbaum.info(tmp_path / "list")["reading"])
