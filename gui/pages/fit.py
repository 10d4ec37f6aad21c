"""This is the first screen: the fit plot, and beneath it the residuals or one of the panels."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from gui.kit.live import LazyTabs, Live, Page
from gui.kit.widgets import column, link
from gui.plots.fit_plot import FitPlot
from gui.plots.plot import Plot
from model.base.messages import tr
from model.charts.fit_charts import FitChart, ResidualChart, row_chart
from model.charts.geometry import Extent
from model.workspace.session import Session
from model.workspace.state import State
from model.workspace.view import View

_DRAWER_SHARES = (0.31, 0.5)
"""The drawer takes these shares of the height: one for the residuals, and one for a panel."""


class FitPage(Live):
    def __init__(self, session: Session, panels: dict[str, Page]) -> None:
        super().__init__(session)
        self.plot = FitPlot(session, tr("Fit plot"), session.worker)
        self.residuals = Plot(session, tr("Residual plot"), session.worker)
        for plot, name, export_name in (
            (self.plot, "fitPlot", "fit"),
            (self.residuals, "residualPlot", "residuals"),
        ):
            plot.setObjectName(name)
            plot.export_name = export_name
        self.residuals.titles_x = False  # The plot above names it.
        self.plot.moved.connect(self.residuals.share_x)
        self.plot.margin_needed.connect(self.residuals.share_margin)
        self.residuals.margin_needed.connect(self.plot.share_margin)
        self.residuals.moved.connect(self._follow_residuals)
        self.residuals.share_x(self.plot.port.extent)
        self.drawer = LazyTabs(
            tr("Below the plot"), {"residuals": Page(tr("Residuals"), lambda: self.residuals), **panels}
        )
        self.drawer.opened.connect(self._opened)
        self._splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._splitter.setAccessibleName(tr("Plot and panels"))
        self._splitter.addWidget(self.plot)
        self._splitter.addWidget(self.drawer)
        self.expand = link("", name=tr("Give this panel the whole height"))
        self.expand.setCheckable(True)
        self.expand.toggled.connect(self._expand)
        self.drawer.setCornerWidget(self.expand)
        self._expand(False)
        self._share = 0.0
        self._resize_drawer("residuals")
        self.expand.hide()
        self._scene = session.state.scene
        self.setLayout(column(self._splitter))

    def view_to_save(self) -> View:
        """Diagnostics of terms that are gone are forgotten, as they name columns and levels."""
        from gui.export.defaults import default_style
        from model.charts.catalogue import looks_in_use
        from model.charts.diagnostics import chosen_diagnostics

        state = self.session.state
        return replace(
            state.view,
            extent=(*self.plot.port.extent,) if self.plot.by_hand else None,
            diagnostics=(*chosen_diagnostics(state),),
            axes=looks_in_use(state),
            figure=state.view.figure or default_style(),
        )

    def _follow_residuals(self, extent: Extent) -> None:
        if extent[:2] != self.plot.port.extent[:2] and self.residuals.by_hand:
            self.plot.move_by_hand(Extent(*extent[:2], *self.plot.port.extent[2:]))

    def _resize_drawer(self, key: str) -> None:
        if (share := _DRAWER_SHARES[key != "residuals"]) != self._share:
            self._share = share
            self._splitter.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])

    def _expand(self, expanded: bool) -> None:
        self.expand.setText(f"▼ {tr('Shrink')}" if expanded else f"▲ {tr('Expand')}")
        self.plot.setHidden(expanded)

    def _opened(self, key: str) -> None:
        self._resize_drawer(key)
        self.expand.setVisible(key != "residuals")
        if key == "residuals":
            self.expand.setChecked(False)
        self.session.show(panel=key)

    def refresh(self, state: State) -> None:
        self.drawer.open(state.view.panel)
        self.plot.show_chart(row_chart(FitChart, state))
        if state.scene != self._scene and state.view.extent:
            self.plot.move_by_hand(Extent(*state.view.extent))
        self._scene = state.scene
        if self.drawer.currentIndex() == 0:
            self.residuals.show_chart(row_chart(ResidualChart, state))
