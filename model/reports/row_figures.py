"""The figures that can stand beside each row of the data."""

import math
from collections.abc import Iterable

import numpy as np

from ..base.arrays import Floats, Ints
from ..data.table import Table
from ..design.rows import Rows
from ..methods.least_squares.fit import Fit
from ..methods.least_squares.residuals import Residuals

ALWAYS_SHOWN = ("fitted", "residual")
INFLUENCE = {
    "leverage": "Leverage",
    "studentised": "Studentised residual",
    "cooks_distance": "Cook's distance",
}


def figure_name(key: str, fit: Fit | None) -> str:
    if fit and fit.formula.response.power != 1 and key in ALWAYS_SHOWN:
        return "fitted median" if key == "fitted" else f"residual of {fit.scale_name}"
    return {"cooks_distance": "Cook's D"}.get(key, key)


def offset_digits(fit: Fit) -> int:
    """The leading digits that all responses share, which a fitted value needs besides its own."""
    low, high, *_ = fit.survey.spreads[fit.formula.response.plain]
    return min(int(math.log10(max(max(-low, high) / (high - low), 1))), 12) if high > low else 0


def row_figures(fit: Fit, table: Table, slots: Ints, keys: Iterable[str]) -> dict[str, Floats]:
    """`table` may be newer than the fit. Influence is undefined for rows outside the fit."""
    rows = Residuals(fit, Rows.at(table, fit.formula, slots))

    def figure(key: str) -> Floats:
        if key in ALWAYS_SHOWN:
            return rows.values if key == "fitted" else rows.residuals
        with np.errstate(all="ignore"):
            return np.where(rows.rows.is_used, getattr(rows, key), np.nan)

    return {key: figure(key) for key in keys}
