"""This is the Export menu. Every export is worked out in full, from the document with the last edit in it.

The writers are imported when first used, to keep them out of the start.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.dialogs.files import ask_target
from gui.kit import clipboard
from gui.sidebar.results import copy_coefficients
from model.base.lazy import lazy
from model.base.messages import tr
from model.files.writing.exports import EXPORTS, Export
from model.workspace.looks import FigureStyle
from model.workspace.state import State

from .context import Context

if TYPE_CHECKING:
    from model.charts.figure import Figure

    from .figures import Figures


class Exporting:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session
        for name, export in EXPORTS.items():
            if export.menu_text:
                act = (lambda: self._figures.ask()) if name == "figure" else partial(self.export, name)
                context.action(f"export_{name}", export.menu_text, act, export.shortcut)
        context.action("copy_figure", tr("Copy f&igure"), lambda: self._figures.copy(self._figures.in_view()))
        context.action(
            "copy_coefficients",
            tr("Copy co&efficients with every digit"),
            partial(copy_coefficients, self._session),
            "Ctrl+Shift+C",
        )
        context.action("copy_formula", tr("Copy spreadsheet for&mula"), self._copy_formula)
        context.action("copy_python", tr("Copy Python fu&nction"), self._copy_python)

    def _copy_formula(self) -> None:
        from model.files.writing.spreadsheet_formula import spreadsheet_formula

        clipboard.copy(
            self._session,
            lambda state: spreadsheet_formula(state.shown().fit, clipboard.decimal_mark()),
            tr("Copied the spreadsheet formula."),
        )

    def _copy_python(self) -> None:
        from model.files.writing.expression import python_function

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
        from gui.export.defaults import style_of
        from gui.export.drawing import draw
        from model.charts.figure import Figure
        from model.files.writing.contents import Request

        session = self._session

        def work(state: State, style: FigureStyle) -> None:
            if figure is None:
                state = replace(state, view=replace(state.view, hide_fit=False))
            styled = figure or Figure.styled(style, state.view)
            export.run(Request(state.completed() if export.needs_fit else state, path, draw, styled))

        def done(_: None) -> None:
            session.announced.emit(tr("Wrote {name}.", name=path.name))

        def in_turn() -> None:
            job = partial(work, session.state, style_of(session.state.view))
            session.work_on_file(tr("Writing {name}", name=path.name), job, done)

        session.after_edits(in_turn)

    @lazy
    def _figures(self) -> Figures:
        from .figures import Figures

        return Figures(self._context, self._save_figure)

    def _save_figure(self, figure: Figure) -> None:
        export, stem = EXPORTS["figure"], self._stem(figure.plot.split(":")[0])
        write = partial(self.write, export, figure=figure)
        self._session.after_edits(
            lambda: ask_target(self._context.window, tr("Save figure"), stem, export.suffixes, write)
        )
