"""A tree, with what only a tree has: a root, changes on its branches and contact edges."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QSpinBox, QToolButton, QWidget

from stammbaum.api.painting import PICTURES
from stammbaum.figures.drawing import NO_SPLIT, Drawing
from stammbaum.figures.layout import first_view, shown_tree
from stammbaum.methods import METHODS
from stammbaum.methods.settings import CharacterSettings
from stammbaum.model import node_notes
from stammbaum.model.errors import StammbaumError
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import EDITED, View
from stammbaum.model.tree import Tree, TreeSample
from stammbaum.phylo.arrange import ladderise
from stammbaum.project import results
from stammbaum.project.store import Change
from stammbaum_app.state.session import Highlight, touches
from stammbaum_app.views import saving
from stammbaum_app.views.figures.comparison import Comparison
from stammbaum_app.views.figures.contact_panel import ContactPanel
from stammbaum_app.views.figures.figure_page import FigurePage
from stammbaum_app.views.figures.fit_panel import FitPanels
from stammbaum_app.views.settings_form import SettingsForm
from stammbaum_app.views.widgets import table_action, tool


class TreePage(FigurePage):
    formats: tuple[saving.Format, ...] = saving.TREE

    def own_tools(self) -> list[QWidget]:
        add, self._carried = partial(table_action, self.canvas), tuple[str, ...]()
        self.panels, self.contacts = FitPanels(self.session, self), ContactPanel(self.session)
        self._weighed: object = None
        self.details.addTab(self.panels.change_page, "Changes")
        self.details.addTab(self.panels.character_page, "Characters")
        self.details.currentChanged.connect(self._weigh)
        self.panels.painted.connect(self.show_result)
        self.unrooted = add(
            "Draw Unrooted", partial(self._toggle_shape, "unrooted"), "U", icon="unrooted"
        )
        self.circular = add("Draw as a Circle", partial(self._toggle_shape, "circular"), "Shift+U")
        self.lengths = add("Draw to Scale", self._toggle_lengths)
        for switch in (self.unrooted, self.circular, self.lengths):
            switch.setCheckable(True)
        self.collapse = add(
            "Collapse or Expand the Group",
            partial(self.toggle_group, "Collapse a group", "collapse"),
            "Space",
        )
        self.swap = add(
            "Turn the Group Round", partial(self.toggle_group, "Turn a group round", "swap"), "W"
        )
        self.add_turning()
        self.reroot = add("Root on the Selected Branch", self._reroot, "R")
        self.ladderise = add("Ladderise", self._ladderise, "L", icon="ladder")
        self.reshaping = [
            self.reroot,
            add("Root at the Midpoint", partial(self._root, "midpoint")),
            add("Root by Minimal Ancestor Deviation", partial(self._root, "mad")),
            add("Pick Up the Selected Branch", self._pick_up, "X"),
            add("Put It on the Selected Branch", self._put_down, "V"),
        ]
        more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setText("Tree ▾")
        self.more = menu = QMenu(self)
        more.setMenu(menu)
        menu.addActions([self.circular, self.lengths, self.collapse, self.swap, self.flip])
        menu.addSeparator()
        menu.addActions(self.reshaping)
        menu.addSeparator()
        menu.addAction(add("Show How the Characters Fit", self.show_characters, "C"))
        menu.addAction(
            add(
                "Compare with Another Tree…",
                lambda: Comparison(self, self.session, self.result, self._put_beside).open(),
            )
        )
        self.alone = add("Show This Tree Alone", partial(self._put_beside, None))
        menu.addAction(self.alone)
        self.add_contacts = add("Add Contact Edges…", partial(self._go_on, "contact"))
        self.find_loans = add("Review Candidate Loans…", partial(self._go_on, "loans"))
        self.find_loans.setVisible(bool(self.session.wordlist))
        menu.addActions([self.add_contacts, self.find_loans])
        if isinstance(self.result.value, TreeSample):
            menu.addAction(add("Consensus…", partial(self._go_on, "consensus")))
        if isinstance(self.result.value, TreeSample | Posterior):
            menu.addAction(add("Consensus Network…", partial(self._go_on, "consensus-network")))
        if "contacts" in self.result.facts:
            self.details.addTab(self.contacts, "Contacts")
            self.contacts.chosen.connect(self._show_contact)
            self.canvas.contact_clicked.connect(self.select_contact)
            for command in self.reshaping:
                command.setVisible(False)
        return [tool(self.unrooted), tool(self.ladderise), more, *self._sample_chooser()]

    def _put_beside(self, other: int | None) -> None:
        self.restyle("Show two trees side by side", beside=other, shape="auto")

    def _sample_chooser(self) -> list[QWidget]:
        if not isinstance(self.result.value, TreeSample):
            return []
        count = len(self.result.value.trees)
        box = QSpinBox(minimum=1, maximum=count, suffix=f" of {count}")
        box.setAccessibleName("Tree of the sample")
        box.setKeyboardTracking(False)
        box.setValue(self.view.tree + 1)
        box.valueChanged.connect(
            lambda n: self.set_view("Show another tree", self.view._replace(tree=n - 1))
        )
        return [box]

    def _tree(self, view: View) -> Tree:
        assert isinstance(self.result.value, Tree | TreeSample)
        return shown_tree(self.result.value, view)

    def shown_view(self) -> View:
        painted = self.panels.character
        return self.view.styled(character=painted) if painted else self.view

    def show_result(self) -> None:
        super().show_result()
        style = self.view.style
        self.alone.setVisible(bool(style.get("beside")))
        self.unrooted.setChecked(style.get("shape") == "unrooted")
        self.circular.setChecked(style.get("shape") == "circular")
        self.lengths.setChecked(style.get("lengths", True))
        self.contacts.show_contacts(self.result.facts.get("contacts", ()))

    def show_drawing(self, drawing: Drawing) -> None:
        super().show_drawing(drawing)
        if self.result.method == EDITED and self._weighed is None:
            self.show_characters()
        self._weigh()

    def follow(self, changes: list[Change]) -> None:
        super().follow(changes)
        if touches(changes, "word", "matrix", "character", "cognate_set", "option"):
            self._weigh()

    def _weigh(self) -> None:
        """Only while the figures are in sight, and only if something has changed."""
        wanted = self.details.currentWidget() in (
            self.panels.change_page,
            self.panels.character_page,
        )
        state = (self.result, self.view, self.session.project.revision)
        if wanted and not self.details.isHidden() and state != self._weighed:
            self._weighed = state
            self.panels.weigh(self._tree(self.view), self.result.settings)

    def show_characters(self) -> None:
        self.open_details(self.panels.character_page)
        self._weigh()

    def show_evidence(self) -> None:
        super().show_evidence()
        self.reroot.setEnabled(self.canvas.selected != NO_SPLIT)
        self.panels.show_side(frozenset(self.side))
        if self.side and self.details.currentWidget() is self.contacts:
            self.details.setCurrentIndex(0)
        self._weigh()

    def close_details(self) -> None:
        super().close_details()
        self.panels.paint("")

    def select_contact(self, place: int) -> None:
        self.open_details(self.contacts)
        self.contacts.edge_table.select_rows([place])

    def _show_contact(self, place: int) -> None:
        sides = self.result.facts["contacts"][place]["between"]
        self.side = ()
        self.canvas.select(NO_SPLIT, contact=place)
        self.mark(
            Highlight(frozenset([*sides[0], *sides[1]]), 1, f"The two sides of edge {place + 1}")
        )

    def _go_on(self, name: str) -> None:
        """With this tree, and with the same data as it."""
        method, settings = METHODS[name], dict(self.result.settings)
        if "contacts" not in self.result.facts:
            kept = CharacterSettings.model_fields
            settings = {n: value for n, value in settings.items() if n in kept} | {
                "tree": self.number
            }
        SettingsForm(self, self.analyses, method, settings).open()

    def _toggle_lengths(self) -> None:
        self.restyle("Change the lengths", lengths=not self.view.style.get("lengths", True))

    def _toggle_shape(self, shape: str) -> None:
        self.restyle(
            "Change the layout", shape="auto" if self.view.style.get("shape") == shape else shape
        )

    def _reroot(self) -> None:
        self._root("", self.side)

    def _root(self, how: str, outgroup: tuple[str, ...] = ()) -> None:
        view = self.view._replace(root=how, outgroup=outgroup, order=())
        view = view.styled(shape="auto") if self.unrooted.isChecked() else view
        self.session.jobs.start(
            self.reroot,
            "Rooting the tree",
            lambda _: view._replace(order=self._tree(view).languages),
            partial(self.set_view, "Reroot the tree"),
        )

    def _ladderise(self) -> None:
        """Small groups first or, if they already are, last."""
        tree = self._tree(self.view)
        order = ladderise(tree).languages
        order = ladderise(tree, small_first=False).languages if order == tree.languages else order
        self.set_view("Ladderise the tree", self.view._replace(order=order))

    def _pick_up(self) -> None:
        self._carried = self.side
        self.session.said.emit(
            "Now select the branch to put it on." if self.side else "Select a branch first."
        )

    def _put_down(self) -> None:
        if not self._carried or not self.side:
            return self.session.failed.emit(
                StammbaumError("Pick up a branch, and then select another.")
            )
        project, carried, self._carried = self.session.project, self._carried, ()
        if self.session.edit(
            results.move_branch, project, self.result, self._tree(self.view), carried, self.side
        ):
            self.select_split(NO_SPLIT)
        return None

    def export_to(self, path: Path, chosen: saving.Format | None = None) -> None:
        result, view = self.result, self.view
        rerooted = view.root or (view.outgroup and view.outgroup != first_view(result).outgroup)
        if path.suffix.lower() not in PICTURES and isinstance(result.value, Tree) and rerooted:
            tree = self._tree(view)
            if node_notes.caveat(result.value.annotations[0]):
                tree = replace(
                    tree,
                    annotations=(
                        node_notes.marks(result.value.annotations[0]),
                        *tree.annotations[1:],
                    ),
                )
            saving.export(self.session, replace(result, value=tree), path, chosen)
        else:
            super().export_to(path, chosen)
