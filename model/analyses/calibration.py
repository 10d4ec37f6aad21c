"""Calibration reads x off a line or a curve, and gives its limits."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, ratio
from ..base.errors import InputError
from ..base.formatting import short
from ..base.lazy import lazy
from ..base.messages import tr
from ..data import computed
from ..design.formula import Formula
from ..design.reasons import Why
from ..design.terms import Variable
from ..formulas.tree import Node, Reference, Text, Type, has, rebuilt, substituted
from ..methods.model import Model
from ..methods.residuals import Residuals
from ..uncertainty.inference import Inference
from .held_rows import followers, held_frame
from .inverse import Inverse, Solutions
from .prediction import Prediction

LIMIT_FACTORS = (3.3, 10)
_BLANK = re.compile(r"(?i)\bbla?n?k|空白")


@dataclass(frozen=True)
class Unknown:
    name: str = ""
    readings: tuple[float, ...] = ()
    dilution: float = 1.0
    weight: float | None = None
    """This is its value in the column of weights or of σ, where the weights do not follow from x or y."""


class Estimate(NamedTuple):
    """The figures are multiplied by the dilution. The flags are judged before that."""

    x: float
    std_error: float
    low: float
    high: float
    flags: tuple[str, ...]


class LimitSd(StrEnum):
    """This says where the σ of the detection limit comes from."""

    RESIDUAL = "residual"
    INTERCEPT = "intercept"
    BLANKS = "blanks"


class Calibration:
    def __init__(
        self, inference: Inference, unknowns: Sequence[Unknown] = (), limit_sd: LimitSd = LimitSd.RESIDUAL
    ) -> None:
        self.inference, self.unknowns, self.limit_sd = inference, unknowns, limit_sd
        self.fit = fit = inference.fit
        self.column, expression = _of_one_column(fit)
        self._low, self._high, *_ = fit.survey.spreads[Variable(self.column)]
        self._inverse = Inverse(expression, self.column, self._low, self._high)
        if not np.ptp(np.nan_to_num(self._inverse.values(np.linspace(self._low, self._high, 7)))):
            raise InputError(tr("The line is flat, so a reading says nothing about x."))

    def solutions(self, y: Floats) -> Solutions:
        """The readings are in the data's units."""
        return self._inverse.solve(self.fit.formula.response.apply(y))

    @property
    def places(self) -> tuple[Floats, Floats]:
        """These are where the unknowns lie on the fit, in the data's units."""
        return _only(self._inverse.solve(self._readings)), self.fit.formula.response.undo(self._readings)

    @lazy
    def blanks(self) -> Floats:
        """These are the readings at x = 0 and of unknowns that are called blank, on the model's scale."""
        response = self.fit.formula.response
        readings = [np.array([r for u in self.unknowns if _BLANK.search(u.name) for r in u.readings])]
        for rows in self.fit.design.blocks():
            is_blank = (rows.columns[self.column] == 0) & ~rows.because(
                Why.DELETED, Why.EXCLUDED, Why.FILTERED
            )
            readings.append(rows.columns[response.column][is_blank])
        values = response.apply(np.concatenate(readings))
        return np.asarray(values[np.isfinite(values)])

    @lazy
    def limit_noise(self) -> float:
        """This is σ, on the model's scale."""
        fit = self.fit
        if self.limit_sd is LimitSd.BLANKS:
            return float(self.blanks.std(ddof=1)) if len(self.blanks) > 1 else math.nan
        if self.limit_sd is LimitSd.INTERCEPT:
            at = Prediction(self.inference, held_frame(fit, {self.column: np.zeros(1)}))
            return float(at.line_error[0]) * fit.unit if at.gradients.any() else math.nan
        if fit.formula.weights is None:
            return math.nan if math.isnan(fit.error_scale) else fit.residual_sd
        squares = sum(float(np.square(rows.scaled_residuals).sum()) for rows in Residuals.of_used_rows(fit))
        return math.sqrt(ratio(squares, fit.df_residual)) * fit.unit

    @lazy
    def limits(self) -> list[float]:
        """At the limits of detection and quantitation, the fit is so many σ from its value at x = 0."""
        rises, ends = np.array(LIMIT_FACTORS) * self.limit_noise, np.array([0, self._high])
        if self.fit.formula.is_straight_line:
            return [*map(float, rises / np.abs(self._inverse.slopes(ends)))]
        blank, highest = self._inverse.values(ends)
        if not math.isfinite(blank):
            blank = self.blanks.mean() if len(self.blanks) else math.nan
        return [*map(float, self._inverse.solve(blank + np.copysign(rises, highest - blank)).first)]

    @lazy
    def _readings(self) -> Floats:
        """These are the means of each unknown's readings, taken on the model's scale."""
        scaled = (self.fit.formula.response.apply(np.array(u.readings, float)) for u in self.unknowns)
        return np.array(
            [math.fsum(r) / len(r) if len(r) and np.isfinite(r).all() else math.nan for r in scaled]
        )

    @lazy
    def estimates(self) -> list[Estimate]:
        """Each unknown's error is that of its readings and of the fit, over the fit's slope there."""
        if not self.unknowns:
            return []
        formula, found = self.fit.formula, self._inverse.solve(self._readings)
        x, counts = _only(found), np.array([len(unknown.readings) for unknown in self.unknowns])
        frame = held_frame(self.fit, {self.column: x})
        frame.columns[formula.response.column] = formula.response.undo(self._readings)
        if formula.weights and needs_weight(formula):
            frame.columns[formula.weights.column] = np.array([u.weight for u in self.unknowns], float)
        at = Prediction(self.inference, frame)
        with np.errstate(all="ignore"):
            errors = np.hypot(at.line_error, at.reading_error / np.sqrt(counts)) * self.fit.unit
            errors /= np.abs(self._inverse.slopes(x))
            reach, dilutions = (
                self.inference.multiplier * errors,
                [unknown.dilution for unknown in self.unknowns],
            )
            figures = (np.array([x, errors, x - reach, x + reach]) * dilutions).T.tolist()
        flags = map(self._flags, self.unknowns, zip(*found, strict=True), np.isnan(at.reading_error))
        return [Estimate(a, b, c, d, raised) for (a, b, c, d), raised in zip(figures, flags, strict=True)]

    def _flags(
        self, unknown: Unknown, solutions: tuple[int, float, float], lacks_weight: bool
    ) -> tuple[str, ...]:
        count, x, other = solutions
        if count != 1:
            return (
                (why_unsolved(count, x * unknown.dilution, other * unknown.dilution),)
                if unknown.readings
                else ()
            )
        no_interval = (
            tr("no weight, so no interval") if self.fit.formula.sd is None else tr("no σ, so no interval")
        )
        flags = {
            tr("outside the standards"): not self._low <= x <= self._high,
            tr("below the detection limit"): x < self.limits[0],
            tr("below the quantitation limit"): x < self.limits[1],
            no_interval: lacks_weight and self.fit.df_residual > 0 and self.fit.formula.weights,
        }
        return tuple(flag for flag, raised in flags.items() if raised)


def needs_weight(formula: Formula) -> bool:
    """Tell whether an unknown must be given its weight or its σ, as that does not follow from x or y."""
    own = (*formula.predictor_columns, formula.response.column)
    return formula.weights is not None and formula.weights.column not in own


def why_unsolved(count: int, first: float, last: float) -> str:
    if count == 2:
        return tr("two solutions, {first} and {last}", first=short(first), last=short(last))
    return tr("several solutions") if count else tr("no solution: the fit never gives this reading")


def _only(found: Solutions) -> Floats:
    return np.where(found.counts == 1, found.first, np.nan)


def _of_one_column(fit: Model) -> tuple[int, Node]:
    """Return the column that all the predictors follow, and the fit as a formula of it alone."""
    table, columns = fit.table, fit.formula.predictor_columns
    column = next((i for i in columns if len(followers(table, fit.formula, i)) == len(columns) - 1), None)
    if column is not None and not fit.formula.categories:
        expression = fit.expression()
        for step in reversed(computed.steps_to(table, columns, [column])[1]):
            if formula := table[step].formula:
                expression = substituted(
                    expression,
                    {Reference(step, Type.NUMBER): formula, Reference(step, formula.type): formula},
                )
        if not has(expression, Text):
            return column, rebuilt(
                expression, lambda n: Reference(column, Type.NUMBER) if isinstance(n, Reference) else n
            )
    raise InputError(tr("Calibration needs a fit of one numeric column, with no category."))
