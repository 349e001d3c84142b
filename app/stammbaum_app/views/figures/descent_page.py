"""The shortest message: its graph, its parts, its rivals and the words behind each arc."""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QWidget

from stammbaum.figures.drawing import NO_SPLIT
from stammbaum.methods import METHODS
from stammbaum.methods.mml import MessageSettings
from stammbaum.model.network import Descent
from stammbaum.model.run import Run
from stammbaum_app.state.table_model import TableModel
from stammbaum_app.views import saving
from stammbaum_app.views.coding import clipboard
from stammbaum_app.views.figures.figure_page import FigurePage
from stammbaum_app.views.widgets import Table, column, label, panel, row, table_action, tool


class DescentPage(FigurePage):
    formats = saving.DESCENT
    hint = "Click an arc to see its words."

    def own_tools(self) -> list[QWidget]:
        self.words = TableModel(["Meaning", "Parent", "Child", "From here"], self)
        self.sounds = TableModel(["Sounds", "Times"], self)
        self.parts = TableModel(["Part", "Bits", "If unrelated", "Saved"], self)
        self.rivals = TableModel(["Bits more", "Alternative"], self)
        self.words.word_columns, self.sounds.word_columns = (1, 2), (0,)
        self.word_table = self._table(self.words, "The arc's words", (100, 140, 140))
        self.word_table.clicked.connect(lambda index: self._reveal(index.row()))
        self.word_table.activated.connect(lambda index: self._reveal(index.row()))
        sounds = self._table(self.sounds, "The arc's correspondences", (80,))
        sounds.setFixedWidth(150)
        self.about = label(role="strong", wrap=True)
        self._arc_page = panel(
            column(self.about, row(self.word_table, 1, sounds), 1, margins=(8, 4, 8, 0)), "sheet"
        )
        parts = self._table(self.parts, "Parts of the message", (290, 85, 95))
        self.details.removeTab(0)
        self.details.addTab(self._arc_page, "Words")
        self.details.addTab(parts, "Message")
        self.details.addTab(self._table(self.rivals, "Alternatives", (90,)), "Alternatives")
        self.show_parts = table_action(
            self.canvas, "Message Length", lambda: self.open_details(parts), "M"
        )
        self.find_loans = table_action(self.canvas, "Review Loans", self._review)
        self.find_loans.setToolTip("Review the words that are credited to a second parent")
        return [tool(self.show_parts), tool(self.find_loans)]

    def _table(self, model: TableModel, name: str, widths: tuple[int, ...]) -> Table:
        table = Table(model, name, widths, 24)
        clipboard.add_copying(table, self.session.said.emit, model.texts)
        return table

    def show_result(self) -> None:
        super().show_result()
        facts, value = self.result.facts, self.result.value
        self.show_parts.setEnabled("score" in facts)
        self.find_loans.setEnabled(False)
        if "score" not in facts:
            return
        assert isinstance(value, Descent)
        self.find_loans.setEnabled(any(own[1:] for own in value.parents()))
        alone = sum(part["alone"] for part in facts["parts"])
        parts = [
            ("Whole message", facts["score"], facts["unrelated"]),
            ("The graph", facts["topology"], facts["unrelated"] - alone),
            *((_told(p["language"], p["parents"]), p["bits"], p["alone"]) for p in facts["parts"]),
        ]
        savings = (
            (
                f"Refinement: {(MessageSettings.model_fields[name].title or '').lower()}",
                "",
                "",
                f"{bits:,.1f}",
            )
            for name, bits in facts["savings"].items()
        )
        self.parts.replace_rows(
            [*((name, f"{a:,.1f}", f"{b:,.1f}", f"{b - a:,.1f}") for name, a, b in parts), *savings]
        )
        rivals = [
            (rival["more"], "; ".join(_told(*pair) for pair in rival["parents"].items()))
            for rival in facts["runners_up"]
        ]
        rivals.append((facts["unrelated"] - facts["score"], "All unrelated"))
        self.rivals.replace_rows([(f"{more:,.1f}", text) for more, text in sorted(rivals)])

    def show_evidence(self) -> None:
        edge, result, data = self.canvas.selected, self.result, self.session.project.snapshot()
        if edge == NO_SPLIT or "arcs" not in result.facts:
            return
        arc, value = result.facts["arcs"][edge], result.value
        assert isinstance(value, Descent)
        self.open_details(self._arc_page)
        support = "" if arc["support"] is None else f" Support {arc['support']:,.1f} bits."
        reverse = (
            "Dates forbid the reverse."
            if arc["reversal"] is None
            else f"The reverse takes {arc['reversal']:,.1f} more."
        )
        self.about.setText(
            f"{arc['parent']} {'—' if arc['tied'] else '→'} {arc['child']}: {arc['share']:.0%} of "
            "the "
            f"words, saving {arc['saved_per_word']:.1f} bits a shared word.{support} {reverse}"
        )

        def work(run: Run) -> dict[str, Any]:
            from stammbaum.methods.messages import Explanation

            return Explanation(data, result, run).arc(*value.edges[edge].tolist())

        self.session.jobs.start(
            self.words, "", work, self._fill, lambda e: self.about.setText(str(e))
        )

    def _fill(self, arc: dict[str, Any]) -> None:
        self.words.headings[1:3] = arc["parent"], arc["child"]
        self.words.replace_rows(
            [
                (
                    w["concept"],
                    " ".join(w["parent"]),
                    " ".join(w["child"]),
                    f"{w['share']:.0%}",
                    w["words"],
                )
                for w in arc["words"]
            ]
        )
        self.sounds.replace_rows(
            [(f"{c['parent']} : {c['child']}", str(c["count"])) for c in arc["correspondences"]]
        )

    def _reveal(self, place: int) -> None:
        known = self.session.wordlist.words
        if words := [word for word in self.words.rows[place][4] if word in known]:
            self.session.reveal(known[words[0]].concept, words)

    def _review(self) -> None:
        self.analyses.run(METHODS["mml-loans"], {"tree": self.number})


def _told(language: str, parents: list[str]) -> str:
    return f"{language} from {' and '.join(parents)}" if parents else f"{language}, spelled out"
