"""The Export menu. Every export is worked out in full from the document that is on screen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QGuiApplication, QImage

from gui import clipboard
from gui.dialogs.base import ask_target
from model.errors import Progress
from model.files.writing.exports import EXPORTS, Export
from model.files.writing.expression import python_function, spreadsheet_formula
from model.reports import summary
from model.state import State

from .context import Context

if TYPE_CHECKING:
    from gui.export.figure import Figure

T = TypeVar("T")
_TEXTS = {
    "coefficients": ("&Coefficients…", "Ctrl+E"),
    "data": ("Save &data as CSV…", None),
    "residuals": ("Data with &residuals and diagnostics…", None),
    "predictions": ("&Predictions…", None),
    "unknowns": ("Ca&libration results…", None),
    "python": ("P&ython function…", None),
    "r": ("R &script…", None),
}


class Exporting:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session
        self._last_figure: Figure | None = None
        self._last_for: object = None
        for name, (text, keys) in _TEXTS.items():
            context.action(f"export_{name}", text, partial(self.export, name), keys)
        context.action("export_figure", "&Figure…", self._ask_figure, "Ctrl+Shift+E")
        context.action("export_report", "Rep&ort…", partial(self.export, "report"), "Ctrl+R")
        context.action("copy_figure", "Copy f&igure", lambda: self._copy_figure(self._figure_in_view()))
        copies: dict[str, tuple[str, Callable[[State], Callable[[], None]], str | None]] = {
            "coefficients": (
                "co&efficients",
                lambda s: partial(clipboard.copy_sheet, summary.coefficient_export(s.required())),
                "Ctrl+Shift+C",
            ),
            "formula": (
                "spreadsheet for&mula",
                lambda s: partial(clipboard.copy_text, spreadsheet_formula(s.required().fit)),
                None,
            ),
            "python": (
                "Python fu&nction",
                lambda s: partial(clipboard.copy_text, python_function(s.required().fit)),
                None,
            ),
        }
        for name, (text, prepare, keys) in copies.items():
            context.action(
                f"copy_{name}", f"Copy {text}", partial(self._copy, text.replace("&", ""), prepare), keys
            )

    def _run(self, title: str, work: Callable[[State, Progress], T], done: Callable[[T], object]) -> None:
        shown = self._session.state

        def job(progress: Progress) -> T:
            whole = shown.rows_are_current and (shown.pinned_fit or not shown.document.pinned)
            state = shown if whole else State.solved(shown.document, shown.view, shown.outcome)
            return work(state, progress)

        self._context.jobs.run(title, job, done)

    def _copy(self, what: str, prepare: Callable[[State], Callable[[], None]]) -> None:
        def put(copy: Callable[[], None]) -> None:
            copy()
            self._session.announced.emit(f"Copied the {what}.")

        if self._session.state.rows_are_current:
            put(prepare(self._session.state))
        else:
            self._run("Copying", lambda state, _: prepare(state), put)

    def _stem(self, name: str) -> str:
        return f"{Path(self._session.document.source.name).stem}-{name}"

    def export(self, name: str) -> None:
        from gui.export.report import REPORT

        export = EXPORTS.get(name, REPORT)
        if name != "data" and self._session.state.fit_is_current:
            self._session.state.required()
        stem = self._stem("edited" if name == "data" else name)
        ask_target(self._context.window, export.label, stem, export.suffixes, partial(self.write, export))

    def write(self, export: Export, path: Path) -> None:
        def work(state: State, progress: Progress) -> None:
            export.run(replace(state, view=replace(state.view, hide_fit=False)), path, progress)

        self._run(f"Writing {path.name}", work, lambda _: self._session.announced.emit(f"Wrote {path.name}."))

    def _figure_in_view(self) -> Figure:
        from gui.export.figure import Figure

        plot, view = self._context.plot_in_view(), self._session.state.view
        figure = Figure(confidence_band=view.confidence_band, prediction_band=view.prediction_band)
        if plot is None:
            return figure
        if self._last_figure and self._last_for == (plot.export_name, plot.chart.subject):
            figure = self._last_figure
            if figure.plot != plot.export_name:
                return figure
        extent = plot.port.extent if plot.by_hand else None
        return replace(
            figure, plot=plot.export_name, extent=extent, angle=getattr(plot, "angle", figure.angle)
        )

    def _ask_figure(self) -> None:
        from gui.dialogs.figure import FigureDialog

        figure, window = self._figure_in_view(), self._context.window
        self._run(
            "Preparing",
            lambda state, _: state,
            lambda state: FigureDialog(window, state, figure, self._save_figure, self._copy_figure).open(),
        )

    def _remember(self, figure: Figure) -> None:
        """So that the same figure can be saved in another format without filling it in again."""
        plot = self._context.plot_in_view()
        self._last_figure, self._last_for = figure, plot and (plot.export_name, plot.chart.subject)

    def _save_figure(self, figure: Figure) -> None:
        from gui.export.figure import SUFFIXES

        self._remember(figure)

        def write(path: Path) -> None:
            done = partial(self._session.announced.emit, f"Wrote {path.name}.")
            self._run(f"Drawing {path.name}", lambda state, _: figure.save(state, path), lambda _: done())

        ask_target(
            self._context.window, "Save figure", self._stem(figure.plot.split(":")[0]), SUFFIXES, write
        )

    def _copy_figure(self, figure: Figure) -> None:
        def put(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._session.announced.emit("Copied the figure.")

        self._remember(figure)
        self._run("Drawing", lambda state, _: figure.image(state), put)
