"""These are commands that change only what is shown."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from gui.kit import text_size, theme
from gui.kit.live import Page
from gui.kit.widgets import item
from gui.table.sheet_view import SheetView
from model.base.formatting import percent
from model.base.messages import tr
from model.charts.linearising import linearised_axes
from model.reports.row_figures import INFLUENCE, figure_keys
from model.uncertainty.bootstrap import Bootstrap
from model.workspace.state import State

from .context import Context

_SWITCHES = {
    "confidence_band": (tr("&Confidence band"), "Ctrl+B"),
    "prediction_band": (tr("&Prediction band"), "Ctrl+Shift+B"),
    "means": (tr("Replicates as &mean ± SD"), "Ctrl+M"),
    "fan": (tr("The bootstrap's &fan of lines"), None),
    "linearised": (tr("L&inearised"), "Ctrl+T"),
    "locked": (tr("&Lock points"), "Ctrl+L"),
    "hide_fit": (tr("&Hide the best fit"), "Ctrl+Shift+H"),
}


_ROW_FIGURES = {
    "leverage": tr("Leverage in the table"),
    "studentised": tr("Studentised residual in the table"),
    "cooks_distance": tr("Cook's distance in the table"),
}


class Viewing:
    def __init__(
        self, context: Context, tabs: dict[str, Page], panels: dict[str, Page], stops: list[QWidget]
    ) -> None:
        """`stops` are the parts of the window that F6 goes round. The panels are the last but one."""
        self._context, self._session, self._stops = context, context.session, stops
        for field, (text, keys) in _SWITCHES.items():
            context.action(field, text, partial(self._switch, field), keys, checkable=True)
        for key, title in _ROW_FIGURES.items():
            context.action(key, title, partial(self._switch_figure, key), checkable=True)
        for number, (tab, page) in enumerate(tabs.items(), 1):
            context.action(f"tab {tab}", page.title, partial(self._session.show, tab=tab), f"Ctrl+{number}")
        for number, (panel, page) in enumerate(panels.items(), 1):
            context.action(
                f"panel {panel}",
                page.title,
                partial(self._open_panel, next(iter(tabs)), panel),
                f"Alt+{number}",
            )
        context.action("next_part", tr("&Next part of the window"), self._next_part, "F6")
        self._view: object = None
        self._session.changed.connect(self._follow)

    def _switch(self, field: str) -> None:
        self._session.show(**{field: not getattr(self._session.state.view, field)})

    def _switch_figure(self, key: str) -> None:
        self._session.show(row_figures=tuple(sorted({*self._session.state.view.row_figures} ^ {key})))

    def _next_part(self) -> None:
        focused = self._context.focused()
        stops = [stop for stop in self._stops if stop.isVisible()]
        inside = [
            i for i, stop in enumerate(stops) if focused and (stop is focused or stop.isAncestorOf(focused))
        ]
        target = stops[(inside[-1] + 1) % len(stops) if inside else 0]
        _enter(target)

    def _open_panel(self, tab: str, panel: str) -> None:
        self._session.show(tab=tab, panel=panel)
        _enter(self._stops[-2])

    def fill_text_sizes(self, offer: QMenu) -> None:
        for size in text_size.PERCENTS:
            item(
                offer,
                percent(size / 100),
                partial(text_size.choose, size),
                checked=size == text_size.chosen(),
            )

    def fill_themes(self, offer: QMenu) -> None:
        for choice, title in theme.CHOICES.items():
            item(offer, title, partial(theme.apply, choice), checked=choice == theme.chosen())

    def _follow(self, state: State) -> None:
        if state.before_gesture is None:
            self._context.actions["fan"].setEnabled(isinstance(state.document.spec.errors, Bootstrap))
            self._context.actions["linearised"].setEnabled(linearised_axes(state) is not None)
            for key in INFLUENCE:
                self._context.actions[key].setEnabled(key in figure_keys(state.fit))
        if state.view is not self._view:
            self._view = view = state.view
            for field in _SWITCHES:
                self._context.actions[field].setChecked(getattr(view, field))
            for key in INFLUENCE:
                self._context.actions[key].setChecked(key in view.row_figures)


def _enter(part: QWidget) -> None:
    """In a panel, the keyboard goes straight to the table that takes entries."""
    sheets = [view for view in part.findChildren(SheetView) if view.isVisible() and view.sheets.entries]
    if sheets and not part.findChildren(QTabWidget):
        sheets[0].setCurrentIndex(sheets[0].sheets.index(sheets[0].sheets.rowCount() - 1, 0))
        part = sheets[0]
    part.setFocus(Qt.FocusReason.TabFocusReason)
