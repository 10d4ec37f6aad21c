"""The report, with its figures drawn."""

from dataclasses import replace
from pathlib import Path

from model.base.progress import checkpoint
from model.charts.catalogue import charts_of
from model.files.atomic import write_text
from model.files.writing.exports import Export
from model.files.writing.report import html_report
from model.workspace.document import View
from model.workspace.state import State

from .figure import Figure


def _write(state: State, path: Path) -> None:
    state.required()
    view, titles = state.view, charts_of(state)
    figures = [Figure(height=100, dpi=200, equation=False, r_squared=False)]
    figures[0] = replace(
        figures[0], confidence_band=view.confidence_band, prediction_band=view.prediction_band
    )
    figures += [Figure(name, 95, 70, 200, titles[name][0]) for name in View().diagnostics]
    pictures = []
    for done, figure in enumerate(figures):
        checkpoint(done / (len(figures) + 1))
        pictures.append((titles[figure.plot][0], figure.encoded(state, ".png")))
    write_text(path, html_report(state, pictures))


REPORT = Export("Report", (".html",), _write)
