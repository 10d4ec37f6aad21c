"""This is the Export menu. Every export is worked out in full, from the document with the last edit in it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from gui.dialogs.base import ask_target
from gui.export.drawing import Drawing, draw
from gui.kit import clipboard
from gui.plots.plot import Plot
from gui.sidebar.results import copy_coefficients
from model.base.messages import tr
from model.charts.figure import Figure
from model.files.writing.exports import EXPORTS, Export, Request
from model.files.writing.expression import python_function
from model.files.writing.spreadsheet_formula import spreadsheet_formula
from model.workspace.state import State

from .context import Context


class Exporting:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session
        self._last_figure: Figure | None = None
        self._last_for: object = None
        for name, export in EXPORTS.items():
            if export.menu_text:
                act = self._ask_figure if name == "figure" else partial(self.export, name)
                context.action(f"export_{name}", export.menu_text, act, export.shortcut)
        context.action("copy_figure", tr("Copy f&igure"), lambda: self._copy_figure(self._figure_in_view()))
        context.action(
            "copy_coefficients",
            tr("Copy co&efficients"),
            partial(copy_coefficients, self._session),
            "Ctrl+Shift+C",
        )
        context.action("copy_formula", tr("Copy spreadsheet for&mula"), self._copy_formula)
        context.action("copy_python", tr("Copy Python fu&nction"), self._copy_python)

    def _copy_formula(self) -> None:
        clipboard.copy(
            self._session,
            lambda state: spreadsheet_formula(state.shown().fit, clipboard.decimal_mark()),
            tr("Copied the spreadsheet formula."),
        )

    def _copy_python(self) -> None:
        clipboard.copy(
            self._session,
            lambda state: python_function(state.shown().fit),
            tr("Copied the Python function."),
        )

    def _stem(self, name: str) -> str:
        return f"{Path(self._session.document.source.name).stem}-{name}"

    def export(self, name: str) -> None:
        export = EXPORTS[name]

        def in_turn() -> None:
            if export.needs_fit and self._session.state.fit_is_current:
                self._session.state.required()
            stem = self._stem("edited" if name == "data" else name)
            ask_target(self._context.window, export.title, stem, export.suffixes, partial(self.write, export))

        self._session.after_edits(in_turn)

    def write(self, export: Export, path: Path, figure: Figure | None = None) -> None:
        """A figure is written as it is seen. All else shows the fit, even where that is hidden."""
        session = self._session

        def work(state: State) -> None:
            if figure is None:
                state = replace(state, view=replace(state.view, hide_fit=False))
            export.run(
                Request(state.completed() if export.needs_fit else state, path, draw, figure or Figure())
            )

        def done(_: None) -> None:
            session.announced.emit(tr("Wrote {name}.", name=path.name))

        title = tr("Writing {name}", name=path.name)
        session.after_edits(lambda: session.work_on_file(title, partial(work, session.state), done))

    def _figure_in_view(self) -> Figure:
        plot, view = self._context.plot_in_view(), self._session.state.view
        figure = Figure(confidence_band=view.confidence_band, prediction_band=view.prediction_band)
        if plot is None:
            return figure
        if self._last_figure and self._last_for == _subject(plot):
            figure = self._last_figure
            if figure.plot != plot.export_name:
                return figure
        extent = plot.port.extent if plot.by_hand else None
        return replace(
            figure, plot=plot.export_name, extent=extent, angle=getattr(plot, "angle", figure.angle)
        )

    def _ask_figure(self) -> None:
        from gui.dialogs.figure import FigureDialog

        figure, session = self._figure_in_view(), self._session

        def ask(state: State) -> None:
            dialog = FigureDialog(self._context.window, state, figure, self._save_figure, self._copy_figure)
            dialog.open_about(session)

        session.after_edits(lambda: session.work_in_turn(tr("Fitting"), session.state.completed, ask))

    def _remember(self, figure: Figure) -> None:
        """Keep the figure, so that it can be saved in another format without being filled in again."""
        plot = self._context.plot_in_view()
        self._last_figure, self._last_for = figure, plot and _subject(plot)

    def _save_figure(self, figure: Figure) -> None:
        self._remember(figure)
        export, stem = EXPORTS["figure"], self._stem(figure.plot.split(":")[0])
        write = partial(self.write, export, figure=figure)
        self._session.after_edits(
            lambda: ask_target(self._context.window, tr("Save figure"), stem, export.suffixes, write)
        )

    def _copy_figure(self, figure: Figure) -> None:
        self._remember(figure)
        clipboard.copy(
            self._session,
            lambda state: Drawing(figure, state).image(),
            tr("Copied the figure."),
            is_quick=lambda _: False,
        )


def _subject(plot: Plot) -> object:
    """This is the same for other data with the same columns, which keeps the figure."""
    return plot.export_name, plot.chart.x.label, plot.chart.y.label
