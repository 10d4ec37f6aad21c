"""These figures can stand beside each row of the data."""

import math
from collections.abc import Iterable

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.messages import tr
from ..data.table import Table
from ..design.rows import Rows
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Influence, Residuals

INFLUENCE = ("leverage", "studentised", "cooks_distance")


def figure_keys(fit: Model | None, chosen: Iterable[str] = INFLUENCE) -> tuple[str, ...]:
    """Return the figures that always show for this fit, and those of the chosen ones that it has."""
    if fit is None or isinstance(fit, HasInfluence):
        return "fitted", "residual", *(key for key in INFLUENCE if key in chosen)
    return ("fitted", "residual", "robust_weight") if fit.has_shares else ("fitted", "residual")


def residual_name(fit: Model | None) -> str:
    if fit is None or fit.formula.response.power == 1:
        return tr("residual")
    return tr("residual of {response}", response=fit.scale_name)


def figure_name(key: str, fit: Model | None) -> str:
    return {
        "fitted": tr("fitted median") if fit and fit.formula.response.power != 1 else tr("fitted"),
        "residual": residual_name(fit),
        "robust_weight": tr("weight"),
        "leverage": tr("leverage"),
        "studentised": tr("studentised"),
        "cooks_distance": tr("Cook's D"),
    }[key]


def offset_digits(fit: Model) -> int:
    """Count the leading digits that all responses share, which a fitted value needs besides its own."""
    low, high, *_ = fit.survey.spreads[fit.formula.response.plain]
    return min(int(math.log10(max(max(-low, high) / (high - low), 1))), 12) if high > low else 0


def row_figures(fit: Model, table: Table, slots: Ints, keys: Iterable[str]) -> dict[str, Floats]:
    """`table` may be newer than the fit. Only the fitted value and the residual hold outside the fit."""
    rows = Rows.at(table, fit.formula, slots)
    at = Influence(fit, rows) if isinstance(fit, HasInfluence) else Residuals(fit, rows)

    def figure(key: str) -> Floats:
        if key in ("fitted", "residual"):
            return at.values if key == "fitted" else at.residuals
        with np.errstate(all="ignore"):
            values = fit.shares(rows) if key == "robust_weight" else getattr(at, key, np.nan)
        return np.where(rows.is_used, values, np.nan)

    return {key: figure(key) for key in keys}
