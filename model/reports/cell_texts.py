"""The cells of a column of data are spelled alike: with the decimals they came with, in one notation."""

import math
from decimal import Decimal

import numpy as np

from ..base.formatting import DASH, needs_powers, scientific, short
from ..data.column import Column, Kind
from ..methods.model import Model
from .row_figures import offset_digits

_JUDGED_ROWS = 200
_COMPUTED_DIGITS = 10


class CellTexts:
    def __init__(self, column: Column, size: int) -> None:
        self._has_powers = needs_powers(column.values.read(0, min(size, _JUDGED_ROWS)).tolist(), 1e15)

    def __call__(self, column: Column, slot: int) -> str:
        """The column may have been edited since it was judged. No digit of a measured value is lost."""
        value = float(column.values.at(slot))
        if not math.isfinite(value) or not column.is_plain_number(slot):
            return column.text(slot) or (DASH if column.formula else "")
        if column.formula and value % 1:
            value = float(f"{value:.{_COMPUTED_DIGITS}g}")
        if value and (self._has_powers or not 1e-15 < abs(value) < 1e20):
            return np.format_float_scientific(value, trim="-", exp_digits=1).replace("e+", "e")
        whole, _, decimals = (text if "e" not in (text := repr(value)) else f"{Decimal(text):f}").partition(
            "."
        )
        return f"{whole}.{decimals.rstrip('0').ljust(column.decimals or 0, '0')}".removesuffix(".")


class FigureTexts:
    """Fitted values and residuals have the decimals that give the usual residual three digits."""

    def __init__(self, fit: Model) -> None:
        self._fit, usual = fit, math.sqrt(fit.sse / fit.weight) * fit.unit
        self._decimals = 2 - math.floor(math.log10(usual)) if 0 < usual < math.inf else None

    def __call__(self, key: str, value: float) -> str:
        fit, response = self._fit, self._fit.formula.response
        if not math.isfinite(value):
            return DASH
        if key not in ("fitted", "residual"):
            decimals = max(4, 2 + len(str(fit.n))) if key in ("leverage", "cooks_distance") else 3
            return f"{value:z.{decimals}f}" if abs(value) < 1e6 else short(value)
        if key == "fitted" and (column := fit.table[response.column]).kind is Kind.DATE:
            return column.name_of(value)[:16]
        digits = 4 + (offset_digits(fit) if key == "fitted" else 0)
        if self._decimals is None or (key == "fitted" and response.power != 1):
            is_ordinary = 1e-4 < abs(value) < 1e9 and self._decimals is not None
            places = digits - 1 - math.floor(math.log10(abs(value))) if is_ordinary else 0
            return f"{value:.{places}f}" if places > 0 else short(value, digits)
        if -5 <= self._decimals <= 8 and abs(value) < 1e15:
            return f"{value:z.{max(self._decimals, 0)}f}"
        return scientific(value, digits)
