"""Where each command stands: in the menu bar, the toolbar and the right-click menus."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from gui.commands.columns import COLUMN_ACTIONS
from gui.commands.context import Context
from gui.commands.opening import Opening
from gui.commands.viewing import Viewing
from gui.kit import theme
from gui.kit.widgets import filled_on_demand, menu
from model.reports.row_figures import INFLUENCE

_EXPORTS = (
    "export_coefficients", "export_figure", "export_report", None,
    "export_residuals", "export_predictions", "export_unknowns", None,
    "export_python", "export_r", None,
    "copy_coefficients", "copy_figure", "copy_formula", "copy_python",
)  # fmt: skip
_ROWS = ("insert_row", "delete_rows", "exclude", "revert_rows")
_TOOLS = {
    "open": ("Open", "open"), "save": ("Save", "save"), "undo": ("Undo", "undo"), "redo": ("Redo", "redo"),
    "clear": ("Clear", "clear"), "locked": ("Lock points", "lock"), "fit_view": ("Fit view", "frame"),
}  # fmt: skip


class Menus:
    def __init__(self, window: QMainWindow, context: Context, opening: Opening, viewing: Viewing) -> None:
        def made(title: str, *names: str | QMenu | None) -> QMenu:
            return context.filled(menu(window, title), names)

        self._actions = actions = context.actions
        tabs, panels = ([name for name in actions if name.startswith(kind)] for kind in ("tab ", "panel "))
        recent = filled_on_demand(menu(window, "Open &recent"), opening.fill_recent)
        samples = filled_on_demand(menu(window, "Sa&mples"), opening.fill_samples)
        themes = filled_on_demand(menu(window, "&Theme"), viewing.fill_themes)
        export = made("&Export", *_EXPORTS)
        show = made(
            "&Show", "confidence_band", "prediction_band", None, *INFLUENCE, None, *panels, None, "hide_fit"
        )
        columns = made("C&olumn", *COLUMN_ACTIONS)
        bar = window.menuBar()
        bar.setAccessibleName("Menus")
        for top in (
            made(
                "&File",
                "new",
                "open",
                recent,
                samples,
                "import_options",
                None,
                "save",
                "save_as",
                "export_data",
                export,
                None,
                "quit",
            ),
            made(
                "&Edit",
                "undo",
                "redo",
                None,
                "copy",
                "paste",
                "paste_table",
                "delete",
                "selectAll",
                None,
                *_ROWS,
                columns,
                None,
                "pin",
                "revert",
                "clear",
            ),
            made(
                "&View",
                *tabs,
                None,
                show,
                "fit_view",
                "locked",
                "lock_measurements",
                None,
                "next_part",
                themes,
            ),
            made("&Help", "gestures", "about"),
        ):
            bar.addMenu(top)
        self.on_table = made("Rows", "copy", "paste", None, *_ROWS, None, columns)
        self.on_plot = made(
            "Plot", "exclude", "delete", "revert_rows", None, "fit_view", None, "export_figure", "copy_figure"
        )

        self._with_menus = {"samples": samples, "export": export, "show": show}
        tools = QToolBar("Tools", window, movable=False, iconSize=QSize(18, 18))
        tools.setAccessibleName("Tools")
        tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tools.toggleViewAction().setVisible(False)
        for name in (
            "open",
            "samples",
            "save",
            "export",
            None,
            "undo",
            "redo",
            None,
            "clear",
            "locked",
            "fit_view",
            None,
            "show",
        ):
            if name is None:
                tools.addSeparator()
                continue
            action = self._with_menus[name].menuAction() if name in self._with_menus else actions[name]
            action.setIconText(f"{name.title()} ▾" if name in self._with_menus else _TOOLS[name][0])
            action.setIconVisibleInMenu(False)
            tools.addAction(action)
            if isinstance(button := tools.widgetForAction(action), QToolButton):
                button.setAccessibleName(action.iconText().removesuffix(" ▾"))
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        window.addToolBar(tools)
        self._theme: theme.Theme | None = None
        self.dress()

    def dress(self) -> None:
        """Icons take the theme's colour."""
        if self._theme is not theme.current():
            self._theme = theme.current()
            for name, (_, icon) in _TOOLS.items():
                self._actions[name].setIcon(theme.icon(icon))
            for name, offer in self._with_menus.items():
                offer.setIcon(theme.icon(name))
