"""This says where each command stands: in the menu bar, the toolbar and the right-click menus."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from gui.commands.context import Context
from gui.commands.language import LanguageChoice
from gui.commands.opening import Opening
from gui.commands.preparing import Preparing
from gui.commands.recent import fill_recent
from gui.commands.viewing import Viewing
from gui.kit import theme
from gui.kit.widgets import filled_on_demand, menu, pops_up
from model.base.messages import tr
from model.files.writing.exports import EXPORTS
from model.reports.row_figures import INFLUENCE

_FILE = (
    "new", "open", "recent", "samples", "import_options", "replace_data", "reload", None,
    "save", "save_as", "export_data", "export", None, "quit",
)  # fmt: skip
_ROWS = ("insert_row", "delete_rows", "exclude", "revert_rows")
_EDIT = (
    "undo", "redo", None, "copy", "paste", "paste_table", "delete", "selectAll", None,
    "find", "replace", "go_to_row", None,
    *_ROWS, "columns", None, "keep", "pin", "revert", "clear",
)  # fmt: skip
_COLUMN = (
    "sort_up", "sort_down", "unsort", None,
    "rename_column", "edit_formula", "as_values", "types", "levels", "missing_code", None,
    "new_formula", "insert_column", "insert_text_column", "delete_column",
)  # fmt: skip
_DATA = ("new_formula", "filter_rows", "stack", None, "missing_code", "levels", "types")
_VIEW = (
    "show", "fit_view", "x_axis", "y_axis", None, "locked", "lock_measurements", None,
    "next_part", "themes", "text_sizes", "languages", "present",
)  # fmt: skip
_COPIES = ("copy_coefficients", "copy_figure", "copy_formula", "copy_python")
_TOOLS = (
    ("open", tr("Open"), "open"),
    ("samples", tr("Samples"), "samples"),
    ("save", tr("Save"), "save"),
    ("export", tr("Export"), "export"),
    None,
    ("undo", tr("Undo"), "undo"),
    ("redo", tr("Redo"), "redo"),
    None,
    ("clear", tr("Clear"), "clear"),
    ("locked", tr("Lock points"), "lock"),
    ("fit_view", tr("Fit view"), "frame"),
    None,
    ("show", tr("Show"), "show"),
)
"""Each has its action's name, its text and its icon. None is a separator."""


def _exports() -> Iterator[str | None]:
    listed = (entry for entry in EXPORTS.items() if entry[1].section is not None)
    for _, section in groupby(listed, lambda entry: entry[1].section):
        yield from (f"export_{name}" for name, _ in section)
        yield None


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        context: Context,
        opening: Opening,
        preparing: Preparing,
        viewing: Viewing,
        languages: LanguageChoice,
    ) -> None:
        def made(title: str, *names: str | None) -> QMenu:
            return context.filled(menu(window, title), names)

        self._actions = actions = context.actions
        tabs, panels = ([name for name in actions if name.startswith(kind)] for kind in ("tab ", "panel "))
        shown = (
            "confidence_band",
            "prediction_band",
            "means",
            "fan",
            "linearised",
            None,
            *INFLUENCE,
            None,
            *panels,
            None,
            "hide_fit",
        )
        submenus = {
            "recent": filled_on_demand(
                menu(window, tr("Open &recent")), partial(fill_recent, open_file=opening.open)
            ),
            "samples": filled_on_demand(menu(window, tr("Sa&mples")), opening.fill_samples),
            "themes": filled_on_demand(menu(window, tr("&Theme")), viewing.fill_themes),
            "text_sizes": filled_on_demand(menu(window, tr("Text si&ze")), viewing.fill_text_sizes),
            "languages": filled_on_demand(menu(window, tr("Lan&guage")), languages.fill),
            "export": made(tr("&Export"), *_exports(), *_COPIES),
            "show": made(tr("&Show"), *shown),
            "types": filled_on_demand(menu(window, tr("Column t&ype")), preparing.fill_types),
        }
        actions |= {name: submenu.menuAction() for name, submenu in submenus.items()}
        actions["columns"] = (columns := made(tr("C&olumn"), *_COLUMN)).menuAction()
        columns.aboutToShow.connect(preparing.offer_for_column)
        bar = window.menuBar()
        bar.setAccessibleName(tr("Menus"))
        bar.addMenu(made(tr("&File"), *_FILE))
        bar.addMenu(made(tr("&Edit"), *_EDIT))
        bar.addMenu(made(tr("&Data"), *_DATA))
        bar.addMenu(made(tr("&View"), *tabs, None, *_VIEW))
        bar.addMenu(made(tr("&Help"), "gestures", "about"))
        self.on_table = made(tr("Rows"), "copy", "paste", None, *_ROWS, None, "columns")
        self.on_plot = made(
            tr("Plot"),
            "exclude",
            "delete",
            "revert_rows",
            None,
            "fit_view",
            "x_axis",
            "y_axis",
            None,
            "export_figure",
            "copy_figure",
        )
        window.addToolBar(self._toolbar(window, submenus))
        self._theme: theme.Theme | None = None
        self.dress()

    def _toolbar(self, window: QMainWindow, submenus: dict[str, QMenu]) -> QToolBar:
        tools = QToolBar(tr("Tools"), window, movable=False, iconSize=QSize(18, 18))
        tools.setAccessibleName(tr("Tools"))
        tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tools.toggleViewAction().setVisible(False)
        for tool in _TOOLS:
            if tool is None:
                tools.addSeparator()
                continue
            name, text, _ = tool
            action = self._actions[name]
            action.setIconText(f"{text} ▾" if name in submenus else text)
            action.setIconVisibleInMenu(False)
            tools.addAction(action)
            if isinstance(button := tools.widgetForAction(action), QToolButton):
                button.setAccessibleName(text)
                if name in submenus:
                    pops_up(button, submenus[name])
        return tools

    def dress(self) -> None:
        """Give the icons the theme's colour."""
        if self._theme is not theme.current():
            self._theme = theme.current()
            for name, _, icon in filter(None, _TOOLS):
                self._actions[name].setIcon(theme.icon(icon))
