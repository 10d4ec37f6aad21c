"""What can be exported without drawing. The window's menu and the command line both list these."""

from __future__ import annotations

import codecs
import locale
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...analyses.calibration import Calibration
from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.formatting import listed
from ...reports import summary
from ...reports.equation import equation
from ...reports.predictions import Predictor, slots_without_response
from ...reports.record import as_json
from ...reports.row_figures import ALWAYS_SHOWN, INFLUENCE, figure_name, row_figures
from ...reports.sheet import Entry, Sheet
from ...reports.unknowns import calibration_tables
from ...workspace.state import State
from ..atomic import write_text, writing
from . import sheets
from .expression import python_function
from .spreadsheet_formula import spreadsheet_formula

if TYPE_CHECKING:
    from .data import RowExport

FORMAT_NAMES = {
    ".csv": "CSV", ".json": "JSON", ".xlsx": "Excel workbook", ".md": "Markdown", ".tex": "LaTeX",
    ".txt": "Text", ".py": "Python", ".R": "R script", ".html": "Web page", ".png": "PNG", ".svg": "SVG",
    ".pdf": "PDF",
}  # fmt: skip


@dataclass(frozen=True)
class Export:
    label: str
    suffixes: tuple[str, ...]
    write: Callable[[State, Path], None]
    needs_fit: bool = True

    def run(self, state: State, path: Path) -> None:
        if path.suffix.lower() not in map(str.lower, self.suffixes):
            raise InputError(
                f"{path.name}: {self.label.lower()} can be written as {listed([*self.suffixes])}."
            )
        self.write(state, path)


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


def _coefficients(state: State, path: Path) -> None:
    inference, suffix = state.required(), path.suffix.lower()
    notes = [
        f"Response: {inference.fit.response_name}. {summary.account(inference.fit)}",
        *summary.model_notes(inference),
    ]
    if suffix == ".json":
        write_text(path, as_json(inference, state.document))
    elif suffix in (".md", ".tex"):
        sheet = replace(summary.coefficients(inference), notes=notes)
        write_text(path, sheets.markdown(sheet) if suffix == ".md" else sheets.latex(sheet))
    else:
        _write_tables(
            path, [summary.coefficient_export(inference), replace(summary.metrics(inference), notes=notes)]
        )


def _data(state: State, path: Path) -> None:
    from .data import RowExport

    _write_rows(path, RowExport.of_all(state.table))


def _residuals(state: State, path: Path) -> None:
    from .data import RowExport

    fit = state.required().fit

    def figures(slots: Ints) -> dict[str, Floats]:
        found = row_figures(fit, fit.table, slots, [*ALWAYS_SHOWN, *INFLUENCE])
        return {key if key in INFLUENCE else figure_name(key, fit): values for key, values in found.items()}

    _write_rows(path, RowExport.of_all(fit.table, figures))


def prediction_rows(state: State) -> RowExport:
    """Of the new rows, or else of the data's rows that lack a response."""
    from .data import RowExport

    inference, new = state.required(), state.document.new_rows
    table = new.table if new else state.table
    slots = table.order.slots() if new else slots_without_response(inference)
    if not len(slots):
        raise InputError("There is nothing to predict yet; add rows on the Predict tab.")
    return RowExport(table, slots, table.columns, Predictor(inference, table).figures)


def _unknowns(state: State, path: Path) -> None:
    inference = state.required()
    calibration = Calibration(inference)
    tables = calibration_tables(calibration, state.document.unknowns)
    basis: dict[str, Entry] = {
        "Detection limit": calibration.detection_limit,
        "Quantitation limit": calibration.quantitation_limit,
        "Line": " ".join([f"{equation(inference.fit)}.", *summary.model_notes(inference)]),
        "Rows": summary.account(inference.fit),
    }
    rows = [(*row, *basis.values()) for row in tables[0].rows]
    tables[0] = replace(tables[0], headers=[*tables[0].headers, *basis], rows=rows, notes=())
    _write_tables(path, tables)


def _decimal_mark() -> str:
    return "," if locale.localeconv()["decimal_point"] == "," else "."


def _r_script(state: State, path: Path) -> None:
    from .r_script import write_r_script

    fit = state.required().fit
    with writing(path) as file:
        write_r_script(file, fit)


EXPORTS = {
    "coefficients": Export("Coefficients", (".csv", ".json", ".xlsx", ".md", ".tex"), _coefficients),
    "data": Export("Data", (".csv", ".xlsx"), _data, needs_fit=False),
    "residuals": Export("Data with residuals and diagnostics", (".csv", ".xlsx"), _residuals),
    "predictions": Export(
        "Predictions",
        (".csv", ".xlsx"),
        lambda state, path: _write_rows(path, prediction_rows(state)),
    ),
    "unknowns": Export("Calibration results", (".csv", ".xlsx"), _unknowns),
    "formula": Export(
        "Spreadsheet formula",
        (".txt",),
        lambda state, path: write_text(
            path, spreadsheet_formula(state.required().fit, _decimal_mark()) + "\n"
        ),
    ),
    "python": Export(
        "Python function",
        (".py",),
        lambda state, path: write_text(path, python_function(state.required().fit)),
    ),
    "r": Export("R script", (".R",), _r_script),
}
