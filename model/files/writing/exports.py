"""Each export is listed here once. The window's menu and the command line both read this list."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...base.errors import InputError
from ...base.formatting import listed
from ...base.messages import in_english, tr

if TYPE_CHECKING:
    from .contents import Request

FORMAT_NAMES = {
    ".csv": "CSV", ".json": "JSON", ".xlsx": tr("Excel workbook"), ".md": "Markdown", ".tex": "LaTeX",
    ".txt": tr("Plain text"), ".py": "Python", ".R": tr("R script"), ".html": tr("Web page"), ".png": "PNG",
    ".svg": "SVG", ".pdf": "PDF",
}  # fmt: skip
_TABLES = (".csv", ".xlsx")


@dataclass(frozen=True)
class Export:
    title: str
    suffixes: tuple[str, ...]
    writer: str
    """This names a function in `contents.py`, which is slow to import and not needed for a menu."""
    menu_text: str = ""
    shortcut: str | None = None
    section: int | None = None
    """This is its group in the Export menu, if it stands there."""
    needs_fit: bool = True

    def run(self, request: Request) -> None:
        if request.suffix not in map(str.lower, self.suffixes):
            sentence = tr("{name}: this export can be written as {endings}.")
            raise InputError(sentence.format(name=request.path.name, endings=listed([*self.suffixes])))
        from . import contents

        with in_english() if request.suffix == ".csv" else nullcontext():
            getattr(contents, self.writer)(request)


EXPORTS = {
    "coefficients": Export(
        tr("Coefficients"),
        (".csv", ".json", ".xlsx", ".md", ".tex"),
        "write_coefficients",
        tr("&Coefficients…"),
        "Ctrl+E",
        section=0,
    ),
    "models": Export(
        tr("Table of models"),
        (".html", ".md", ".tex", ".txt", *_TABLES),
        "write_models",
        tr("Table of &models…"),
        section=0,
    ),
    "figure": Export(
        tr("Figure"), (".png", ".svg", ".pdf"), "write_figure", tr("&Figure…"), "Ctrl+Shift+E", section=0
    ),
    "report": Export(tr("Report"), (".html",), "write_report", tr("Rep&ort…"), "Ctrl+R", section=0),
    "data": Export(tr("Data"), _TABLES, "write_data", tr("Save &data as CSV…"), needs_fit=False),
    "summary": Export(tr("Summary of the columns"), _TABLES, "write_summary", needs_fit=False),
    "residuals": Export(
        tr("Data with residuals and diagnostics"),
        _TABLES,
        "write_residuals",
        tr("Data with &residuals and diagnostics…"),
        section=1,
    ),
    "predictions": Export(tr("Predictions"), _TABLES, "write_predictions", tr("&Predictions…"), section=1),
    "unknowns": Export(
        tr("Calibration results"), _TABLES, "write_unknowns", tr("Ca&libration results…"), section=1
    ),
    "formula": Export(tr("Spreadsheet formula"), (".txt",), "write_formula"),
    "python": Export(tr("Python function"), (".py",), "write_python", tr("P&ython function…"), section=2),
    "r": Export(tr("R script"), (".R",), "write_r_script", tr("R &script…"), section=2),
}
