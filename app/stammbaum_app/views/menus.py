"""The menu bar and the toolbar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QToolBar

from stammbaum.methods import COMMANDS, METHODS, Method
from stammbaum.model.version import VERSION
from stammbaum.project.edits import STANDARD_LISTS
from stammbaum.studies import SIMULATIONS, STUDIES
from stammbaum_app.jobs.jobs import Job
from stammbaum_app.render import theme
from stammbaum_app.state import keymap, preferences
from stammbaum_app.state.table_model import plain_tip
from stammbaum_app.views.figure_dock import SIDES
from stammbaum_app.views.keys.palette import CommandPalette
from stammbaum_app.views.keys.sheet import ShortcutSheet
from stammbaum_app.views.reporting import ReportDialog
from stammbaum_app.views.settings_form import SettingsForm
from stammbaum_app.views.studying import ask_simulation, ask_study
from stammbaum_app.views.typing.symbols import insert_symbol
from stammbaum_app.views.typing.xsampa import XSampaTyping
from stammbaum_app.views.widgets import Keys, action, message, no_mnemonic
from stammbaum_app.views.workspace import TABS, Workspace

if TYPE_CHECKING:
    from stammbaum_app.views.window import Window

_Key = QKeySequence.StandardKey
_QUICK_KEYS = {"cognates": "Ctrl+G", "tree": "Ctrl+T", "network": "Ctrl+K"}


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._workspace: Workspace | None = None
        self._needing_project: list[QAction] = []
        self._methods: dict[QAction, Method] = {}
        self._code: QAction | None = None
        self.toolbar = QToolBar("Tools", movable=False, iconSize=QSize(19, 19))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._analyse = bar.addMenu("&Analyse")
        self._fill_analyse(self._analyse)
        self._fill_study(bar.addMenu("&Study"))
        self._fill_view(bar.addMenu("&View"))
        about = (
            f"Stammbaum {VERSION}",
            "Cognates, trees and split networks for historical linguists.\nMIT licence. It uses "
            "Qt under the LGPL.",
        )
        menu = bar.addMenu("&Help")
        self._add(menu, "&Tutorial", window.show_manual)
        self._add(menu, "&Manual", partial(window.show_manual, "window"), "Shift+F1")
        self._add(
            menu,
            "Find a &Command…",
            lambda: CommandPalette(window).pop_up(),
            ("Ctrl+P", "Ctrl+Shift+P"),
        )
        self._add(menu, "&Shortcuts…", lambda: ShortcutSheet(window).open(), "F1")
        self._add(menu, "About Stammbaum", lambda: message(window, *about).open())

    def _add(
        self,
        menu: QMenu,
        text: str,
        triggered: Callable[[], object],
        keys: Keys | Sequence[str] = "",
        icon: str = "",
    ) -> QAction:
        made = action(self._window, text, triggered, keys, icon, keymap.EVERYWHERE)
        menu.addAction(made)
        return made

    def _add_for_project(
        self,
        menu: QMenu,
        text: str,
        triggered: Callable[[Workspace], object],
        keys: Keys | Sequence[str] = "",
        icon: str = "",
    ) -> QAction:
        made = self._add(
            menu, text, lambda: self._workspace and triggered(self._workspace), keys, icon
        )
        self._needing_project.append(made)
        return made

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add_for_project, menu)
        self._add(menu, "&New Project", window.opener.new, _Key.New)
        self.toolbar.addAction(self._add(menu, "&Open…", window.ask_open, _Key.Open, "open"))
        self._add(menu, "Open &Folder…", window.ask_open_folder)
        self._add(menu, "Open with &Preview…", window.ask_open_with_preview)
        self._add(menu, "Open the E&xample", window.opener.example)
        menu.addSeparator()
        add("&Import into Project…", lambda _: window.ask_import(), "Ctrl+I")
        add("Load a Colleague’s Co&ding…", lambda _: window.ask_colleague())
        add("How the Data Were &Read", self._show_origins)
        menu.addSeparator()
        add("&Save", lambda _: window.save(), _Key.Save)
        add("Save &As…", lambda _: window.ask_save_as(), "Ctrl+Shift+S")
        add("Export Data…", lambda _: window.export_data(), "Ctrl+Shift+E")
        self._export_characters = add(
            "Export C&haracters…", lambda _: window.export_data(characters=True)
        )
        self.export_figure = add(
            "&Export Figure…",
            Workspace.export_figure,
            "Ctrl+E",
        )
        self._edit_figure = add("Edit Fi&gure…", Workspace.edit_figure)
        self.report = add("Write a Repor&t…", lambda w: ReportDialog(w, w.session).open(), "Ctrl+R")
        menu.addSeparator()
        add("&Close Project", lambda _: window.close_project(), _Key.Close)
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        add = partial(self._add_for_project, menu)
        self.undo = add("Undo", lambda w: w.session.undo(), _Key.Undo, "undo")
        self.redo = add("Redo", lambda w: w.session.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo")
        self.toolbar.addSeparator()
        for step in (self.undo, self.redo):
            step.setIconText(step.text())
            self.toolbar.addAction(step)
        menu.addSeparator()
        self._add(menu, "&Paste Cells…", self._window.paste, _Key.Paste)
        add("&Find", Workspace.search, _Key.Find)
        add("&Replace…", Workspace.replace, "Ctrl+H")
        add("&Insert IPA Symbol…", lambda w: insert_symbol(self._window, w.session), "Ctrl+J")
        self._typing = XSampaTyping(self)
        self.xsampa = self._add(menu, "Type &X-SAMPA", self._toggle_xsampa, "Ctrl+Shift+X")
        self.xsampa.setCheckable(True)
        menu.addSeparator()
        add("Add &Languages…", lambda w: w.languages.add.trigger())
        add("Add &Concepts…", lambda w: w.concepts.add.trigger())
        lists = menu.addMenu("Add a &Standard List")
        for title in STANDARD_LISTS:
            self._add_for_project(lists, title, partial(Workspace.add_standard_list, title=title))
        add("Re&name Concept", Workspace.rename_concept)
        add("Re&move Concept", lambda w: w.concepts.remove.trigger())

    def _toggle_xsampa(self) -> None:
        self._typing.is_on = self.xsampa.isChecked()
        self._window.status.typing.setVisible(self._typing.is_on)

    def _fill_analyse(self, menu: QMenu) -> None:
        self.toolbar.addSeparator()
        self.quick: dict[str, QAction] = {}
        for name, command in COMMANDS.items():
            default = METHODS[command.default_method]
            run = partial(Workspace.run_default, method=default)
            self.quick[name] = self._add_for_project(
                menu,
                "Map" if name == "plot" else name.title(),
                run,
                _QUICK_KEYS.get(name, ""),
                name,
            )
            self.quick[name].setToolTip(f"{default.title}: {default.description}")
            self._methods[self.quick[name]] = default
            self.toolbar.addAction(self.quick[name])
        menu.addSeparator()
        for name in COMMANDS:
            methods = menu.addMenu(f"{name.title()} by Method")
            for method in (method for method in METHODS.values() if method.command == name):
                form = partial(lambda method, w: SettingsForm(w, w.analyses, method).open(), method)
                self._methods[self._add_for_project(methods, f"{method.title}…", form)] = method
        self._add_for_project(menu, "&Resume the Bayesian Run", lambda w: w.monitors.resume())
        menu.addSeparator()
        similarity = METHODS["similarity"]
        run = partial(Workspace.run_default, method=similarity)
        self._methods[self._add_for_project(menu, "&Similarity Table", run)] = similarity
        self._add_for_project(
            menu, "&What Matters Most", lambda w: w.show_tab(TABS.index("Impact"))
        )

    def _fill_study(self, menu: QMenu) -> None:
        for registry, ask in ((SIMULATIONS, ask_simulation), (STUDIES, ask_study)):
            for declared in registry.values():
                text = declared.title + "…" * (registry is SIMULATIONS)
                self._add(menu, text, partial(ask, self._window, declared))
            menu.addSeparator()
        if find_spec("distributed"):
            self._add(menu, "Use a &Cluster…", self._ask_cluster)

    def _ask_cluster(self) -> None:
        question = "The address of a Dask scheduler, or nothing for this computer:"
        address, accepted = QInputDialog.getText(
            self._window, "Cluster", question, text=Job.cluster or ""
        )
        if accepted:
            Job.cluster = address.strip() or None

    def _fill_view(self, menu: QMenu) -> None:
        for place, name in enumerate(TABS):
            self._add_for_project(
                menu, name, partial(Workspace.show_tab, place=place), f"Ctrl+{(place + 1) % 10}"
            )
        menu.addSeparator()
        self._add_for_project(
            menu, "&Figure Fills the Window", Workspace.toggle_large_figures, "F11"
        )
        self._add_for_project(menu, "Between Table and Figure", Workspace.switch_focus, "F6")
        self._add_for_project(menu, "Next Result", lambda w: w.results.show_next(), "Shift+F6")
        self._add_for_project(menu, "Remove This Result", lambda w: w.results.remove_current())
        for side in SIDES:
            text = "Figures Below" if side == "Below" else f"Figures on the {side}"
            self._add_for_project(menu, text, partial(lambda side, w: w.dock.move_to(side), side))
        self._add_for_project(
            menu, "Figures in Their &Own Window", Workspace.toggle_floating_figures
        )
        menu.addSeparator()
        group = QActionGroup(self)
        for choice, text in (("", "System Colours"), ("light", "Light"), ("dark", "Dark")):
            made = group.addAction(self._add(menu, text, partial(_choose_theme, choice)))
            made.setCheckable(True)
            made.setChecked(preferences.text("theme") == choice)

    def attach(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        bar = self._window.menuBar()
        if self._code:
            bar.removeAction(self._code)
        self._code = (
            bar.insertMenu(self._analyse.menuAction(), workspace.concept_view.menu)
            if workspace
            else None
        )
        self.toolbar.setVisible(workspace is not None)
        for needing in self._needing_project:
            needing.setEnabled(workspace is not None)
        if workspace:
            workspace.session.changed.connect(self._update)
            workspace.tabs.currentChanged.connect(self._update)
            self._update()

    def _update(self) -> None:
        if not self._workspace or not self._code:
            return
        project = self._workspace.session.project
        for step, name in ((self.undo, project.undo_name), (self.redo, project.redo_name)):
            step.setEnabled(name is not None)
            step.setText(no_mnemonic(f"{step.iconText()} {name or ''}"[:70].strip()))
            step.setToolTip(plain_tip(f"{step.iconText()} {name or ''}") or "")
        data = project.data
        for made, method in self._methods.items():
            made.setEnabled(method.accepts(data))
        self._export_characters.setEnabled(data.characters is not None)
        for needing in (self.export_figure, self._edit_figure, self.report):
            needing.setEnabled(bool(data.results))
        self._code.setEnabled(self._workspace.tabs.currentIndex() == 0 and bool(data.wordlist))

    def _show_origins(self, workspace: Workspace) -> None:
        origins = workspace.session.project.data.origins
        text = "\n\n".join("\n".join([f"{o.name} ({o.format})", *o.notes]) for o in origins[-5:])
        box = message(self._window, text or "Nothing has been imported.")
        skipped = [
            f"{o.name}, {cell.place}: {cell.reason}: {cell.text}"
            for o in origins
            for cell in o.skipped
        ]
        if skipped:
            box.setDetailedText("Skipped:\n" + "\n".join(skipped[:5000]))
        box.open()


def _choose_theme(choice: str) -> None:
    preferences.store("theme", choice)
    theme.apply(choice)
