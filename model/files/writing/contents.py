"""These say what goes into each export, and hand it to the writer of its format."""

from __future__ import annotations

import codecs
import locale
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.formatting import clauses
from ...base.messages import joined, tr
from ...charts.figure import Draw, Figure
from ...reports import summary
from ...reports.coefficients import coefficient_export, coefficients_table, derived_table
from ...reports.column_summary import column_summary
from ...reports.comparison import comparison_table
from ...reports.metrics import metrics_table
from ...reports.predictions import Predictor, slots_without_response
from ...reports.record import as_json
from ...reports.row_figures import figure_keys, figure_name, row_figures
from ...reports.sheet import Entry, Sheet
from ...reports.unknowns import calibration_of, calibration_tables
from ...workspace.state import State
from ..atomic import write_text, writing
from . import sheets
from .expression import python_function
from .latex import latex
from .report import html_report
from .spreadsheet_formula import spreadsheet_formula

if TYPE_CHECKING:
    from .data import RowExport

_FOR_PAPERS = {
    ".md": sheets.markdown,
    ".tex": latex,
    ".html": sheets.html_page,
    ".txt": sheets.plain_text,
}


@dataclass(frozen=True)
class Request:
    state: State
    path: Path
    draw: Draw
    figure: Figure = field(default_factory=Figure)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def _write_tables(path: Path, tables: list[Sheet]) -> None:
    """A workbook holds them all, and CSV the first."""
    if path.suffix.lower() == ".xlsx":
        from .workbook import write_sheets

        write_sheets(path, tables)
    else:
        write_text(path, sheets.delimited(tables[0]), "utf-8-sig")


def _write_rows(path: Path, export: RowExport) -> None:
    from .data import write_delimited
    from .workbook import write_rows

    if path.suffix.lower() == ".xlsx":
        write_rows(path, export)
    else:
        with writing(path) as file:
            file.write(codecs.BOM_UTF8)
            write_delimited(file, export)


def write_coefficients(request: Request) -> None:
    inference, path, suffix = request.state.required(), request.path, request.suffix
    derived = request.state.document.derived
    response = tr("Response: {name}.", name=inference.fit.response_name)
    notes = [f"{response} {summary.account(inference.fit)}", *summary.model_notes(inference)]
    notes += derived_table(inference, derived).notes
    if suffix == ".json":
        write_text(path, as_json(request.state))
    elif suffix in (".md", ".tex"):
        _write_sheet(request, replace(coefficients_table(inference, derived), notes=notes))
    else:
        _write_tables(
            path, [coefficient_export(inference, derived), replace(metrics_table(inference), notes=notes)]
        )


def _write_sheet(request: Request, sheet: Sheet) -> None:
    if request.suffix in _FOR_PAPERS:
        write_text(request.path, _FOR_PAPERS[request.suffix](sheet))
    else:
        _write_tables(request.path, [sheet])


def write_models(request: Request) -> None:
    request.state.required()
    _write_sheet(request, comparison_table(request.state))


def write_figure(request: Request) -> None:
    content = request.draw(request.figure, request.state, request.suffix)
    with writing(request.path) as file:
        file.write(content)


def write_report(request: Request) -> None:
    write_text(request.path, html_report(request.state, request.draw, request.figure))


def write_data(request: Request) -> None:
    from .data import RowExport

    _write_rows(request.path, RowExport.of_all(request.state.table))


def write_summary(request: Request) -> None:
    _write_tables(request.path, [column_summary(request.state.table)])


def write_residuals(request: Request) -> None:
    from .data import RowExport

    fit = request.state.required().fit

    def figures(slots: Ints) -> dict[str, Floats]:
        found = row_figures(fit, fit.table, slots, figure_keys(fit))
        named = {figure_name(key, fit): found.pop(key) for key in ("fitted", "residual")}
        return named | found

    _write_rows(request.path, RowExport.of_all(fit.table, figures))


def write_predictions(request: Request) -> None:
    """Predict the new rows, or else the data's rows that lack a response."""
    from .data import RowExport

    inference, new = request.state.required(), request.state.document.new_rows
    table = new.table if new else request.state.table
    slots = table.order.slots() if new else slots_without_response(inference)
    if not len(slots):
        raise InputError(tr("There is nothing to predict yet; add rows on the Predict tab."))
    _write_rows(request.path, RowExport(table, slots, table.columns, Predictor(inference, table).figures))


def write_unknowns(request: Request) -> None:
    inference = request.state.required()
    calibration = calibration_of(inference, request.state.document)
    tables = calibration_tables(calibration)
    basis: dict[str, Entry] = {
        tr("Detection limit"): calibration.limits[0],
        tr("Quantitation limit"): calibration.limits[1],
        tr("Line"): joined(" ", [clauses([inference.fit.equation()]), *summary.model_notes(inference)]),
        tr("Rows"): summary.account(inference.fit),
    }
    rows = [(*row, *basis.values()) for row in tables[0].rows]
    tables[0] = replace(tables[0], headers=[*tables[0].headers, *basis], rows=rows, notes=())
    _write_tables(request.path, tables)


def write_formula(request: Request) -> None:
    decimal = "," if locale.localeconv()["decimal_point"] == "," else "."
    write_text(request.path, spreadsheet_formula(request.state.required().fit, decimal) + "\n")


def write_python(request: Request) -> None:
    write_text(request.path, python_function(request.state.required().fit))


def write_r_script(request: Request) -> None:
    from . import r_script

    inference = request.state.required()
    with writing(request.path) as file:
        r_script.write_r_script(file, inference)
