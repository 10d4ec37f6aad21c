"""This is the Export menu. Every export is worked out in full, from the document with the last edit in it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from gui.dialogs.files import ask_target
from gui.export.drawing import Drawing, draw
from gui.kit import clipboard
from gui.sidebar.results import copy_coefficients
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.catalogue import chart_named, charts_of
from model.charts.figure import Figure
from model.files.writing.exports import EXPORTS, Export, Request
from model.files.writing.expression import python_function
from model.files.writing.spreadsheet_formula import spreadsheet_formula
from model.workspace.looks import FigureStyle
from model.workspace.state import State
from model.workspace.view import View

from .context import Context


def _style_of(view: View) -> FigureStyle:
    from gui.export.defaults import default_style

    return view.figure or default_style() or FigureStyle()


class Exporting:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session
        self._last_plots: dict[str, str] = {}
        """By the plot that was in view, this has the one that was then chosen for a figure."""
        for name, export in EXPORTS.items():
            if export.menu_text:
                act = self._ask_figure if name == "figure" else partial(self.export, name)
                context.action(f"export_{name}", export.menu_text, act, export.shortcut)
        context.action("copy_figure", tr("Copy f&igure"), lambda: self._copy_figure(self._figure_in_view()))
        context.action(
            "copy_coefficients",
            tr("Copy co&efficients with every digit"),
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
        return f"{self._session.document.source.stem}-{name}"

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

        def work(state: State, style: FigureStyle) -> None:
            if figure is None:
                state = replace(state, view=replace(state.view, hide_fit=False))
            styled = figure or Figure.styled(style, state.view)
            export.run(Request(state.completed() if export.needs_fit else state, path, draw, styled))

        def done(_: None) -> None:
            session.announced.emit(tr("Wrote {name}.", name=path.name))

        def in_turn() -> None:
            job = partial(work, session.state, _style_of(session.state.view))
            session.work_on_file(tr("Writing {name}", name=path.name), job, done)

        session.after_edits(in_turn)

    def _figure_in_view(self) -> Figure:
        plot, view = self._context.plot_in_view(), self._session.state.view
        style = _style_of(view)
        if plot is None:
            return Figure.styled(style, view)
        figure = Figure.styled(style, view, self._last_plots.get(plot.export_name, plot.export_name))
        if figure.plot != plot.export_name and figure.plot in charts_of(self._session.state):
            return figure
        extent = plot.port.extent if plot.by_hand else None
        figure = Figure.styled(style, view, plot.export_name)
        return replace(figure, extent=extent, angle=getattr(plot, "angle", figure.angle))

    def _ask_figure(self) -> None:
        from gui.dialogs.figure import FigureDialog

        figure, session = self._figure_in_view(), self._session

        def ask(state: State) -> None:
            dialog = FigureDialog(self._context.window, state, figure, self._save_figure, self._copy_figure)
            dialog.open_about(session)

        session.after_edits(lambda: session.work_in_turn(tr("Fitting"), session.state.completed, ask))

    def _remember(self, figure: Figure) -> None:
        """Its settings go into the project, and its labels onto the axes."""
        state, plot = self._session.state, self._context.plot_in_view()
        before, style = _style_of(state.view), figure.style
        if plot:
            self._last_plots[plot.export_name] = figure.plot
        if style != Figure.styled(before, state.view, figure.plot).style:
            self._session.show(figure=style if figure.plot == "fit" else replace(style, title=before.title))
        with suppress(InputError):  # The figure itself will say what is wrong.
            self._session.show(axes=figure.looks(chart_named(state, figure.plot), state.view.axes))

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
