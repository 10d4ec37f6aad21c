"""These commands style, save and copy a figure of the plot that is in view."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from gui.export.defaults import style_of
from gui.export.drawing import Drawing
from gui.kit import clipboard
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.catalogue import chart_named, charts_of
from model.charts.figure import Figure
from model.workspace.state import State

from .context import Context


class Figures:
    def __init__(self, context: Context, save_as: Callable[[Figure], None]) -> None:
        self._context, self._session, self._save_as = context, context.session, save_as
        self._last_plots: dict[str, str] = {}
        """By the plot that was in view, this has the one that was then chosen for a figure."""

    def in_view(self) -> Figure:
        plot, view = self._context.plot_in_view(), self._session.state.view
        style = style_of(view)
        if plot is None:
            return Figure.styled(style, view)
        figure = Figure.styled(style, view, self._last_plots.get(plot.export_name, plot.export_name))
        if figure.plot != plot.export_name and figure.plot in charts_of(self._session.state):
            return figure
        extent = plot.port.extent if plot.by_hand else None
        figure = Figure.styled(style, view, plot.export_name)
        return replace(figure, extent=extent, angle=getattr(plot, "angle", figure.angle))

    def ask(self) -> None:
        from gui.dialogs.figure import FigureDialog

        figure, session = self.in_view(), self._session

        def show(state: State) -> None:
            dialog = FigureDialog(self._context.window, state, figure, self._save, self.copy)
            dialog.open_about(session)

        session.after_edits(lambda: session.work_in_turn(tr("Fitting"), session.state.completed, show))

    def _remember(self, figure: Figure) -> None:
        """Its settings go into the project, and its labels onto the axes."""
        state, plot = self._session.state, self._context.plot_in_view()
        before, style = style_of(state.view), figure.style
        if plot:
            self._last_plots[plot.export_name] = figure.plot
        if style != Figure.styled(before, state.view, figure.plot).style:
            self._session.show(figure=style if figure.plot == "fit" else replace(style, title=before.title))
        with suppress(InputError):  # The figure itself will say what is wrong.
            self._session.show(axes=figure.looks(chart_named(state, figure.plot), state.view.axes))

    def _save(self, figure: Figure) -> None:
        self._remember(figure)
        self._save_as(figure)

    def copy(self, figure: Figure) -> None:
        self._remember(figure)
        clipboard.copy(
            self._session,
            lambda state: Drawing(figure, state).image(),
            tr("Copied the figure."),
            is_quick=lambda _: False,
        )
