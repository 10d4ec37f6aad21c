"""These commands change the axes of the plots that are showing."""

from dataclasses import replace
from functools import partial

from gui.plots.plot import Plot
from model.base.messages import tr
from model.workspace.looks import with_look

from .context import Context


class AxisCommands:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session
        context.action("fit_view", tr("&Fit view"), self._fit_view, "Ctrl+0")
        for side, (name, text) in enumerate((("x_axis", tr("&x axis…")), ("y_axis", tr("&y axis…")))):
            context.action(name, text, partial(self._ask_in_view, side))
        self._session.axis_chosen.connect(self._ask)

    def _fit_view(self) -> None:
        """It shows all the points, and so gives up any range that was set."""
        plots = [plot for plot in self._context.window.findChildren(Plot) if plot.isVisible()]
        looks = self._session.state.view.axes
        for axis in (axis for plot in plots for axis in (plot.chart.x, plot.chart.y) if axis.look.name):
            looks = with_look(looks, replace(axis.look, low=None, high=None))
        self._session.show(axes=looks)
        for plot in plots:
            plot.fit_view()

    def _ask_in_view(self, side: int) -> None:
        if plot := self._context.plot_in_view():
            self._ask(plot, side)

    def _ask(self, plot: Plot, side: int) -> None:
        from gui.dialogs.axis import AxisDialog

        axis, extent = (plot.chart.x, plot.chart.y)[side], plot.port.extent
        if not plot.chart.framed or not axis.name:
            self._session.announced.emit(tr("This axis has nothing to set."))
            return
        dialog = AxisDialog(self._context.window, self._session, axis, extent[2:] if side else extent[:2])
        dialog.open_about(self._session)
