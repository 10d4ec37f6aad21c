"""Lines of one form are evaluated together, each row with the numbers of its group, as a drag needs."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ...base.arrays import Floats, Ints
from ...design.rows import Frame
from ...design.terms import Variable
from ..linear import LinearModel
from ..model import Model


class Stack:
    """Each array has a place for each group, and a last one of NaN for rows of any other level."""

    def __init__(self, fits: Mapping[float, LinearModel]) -> None:
        self._levels = np.array([*sorted(fits), np.nan])
        ordered = [fits[level] for level in sorted(fits)]
        self._basis = basis = ordered[0].basis
        self._coefficients = np.array(
            [*(f.coefficients.high for f in ordered), np.full(len(basis.regressors), np.nan)]
        ).T
        self._scales = {
            v: np.array(
                [*((f.basis.scales[v].unit, f.basis.scales[v].scaled_centre) for f in ordered), (1, 0)]
            ).T
            for v in basis.scales
        }

    @staticmethod
    def of(fits: Mapping[float, Model]) -> Stack | None:
        """Curves have no stack, nor have models with a category, whose columns may differ by group."""
        lines = {
            level: fit for level, fit in fits.items() if isinstance(fit, LinearModel) and not fit.basis.levels
        }
        return Stack(lines) if len(lines) == len(fits) else None

    def _scaled(self, frame: Frame, variable: Variable, places: Ints) -> Floats:
        units, centres = self._scales[variable]
        return np.asarray(frame[variable] / units[places] - centres[places])

    @np.errstate(all="ignore")
    def at(self, frame: Frame, levels: Floats, *, residuals: bool) -> Floats:
        """Return the predictions or the residuals, on the model's scale."""
        places = self._levels[:-1].searchsorted(levels)
        places[self._levels[places] != levels] = -1
        formula, total = self._basis.formula, np.zeros(len(frame))
        scaled = {variable: self._scaled(frame, variable, places) for variable in formula.predictors}
        for regressor, coefficients in zip(self._basis.regressors, self._coefficients, strict=True):
            total += math.prod((scaled[f.variable] for f in regressor.factors), start=coefficients[places])
        units, centres = self._scales[formula.response]
        total = (
            self._scaled(frame, formula.response, places) - total if residuals else total + centres[places]
        )
        return np.asarray(total * units[places])
