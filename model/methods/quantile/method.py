"""This is the exact optimum, as from R's `quantreg::rq`, with the errors that it calls "nid"."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.formatting import exact, percent
from ...base.messages import tr
from ...base.pairs import Pair
from ...data.blocks import BLOCK
from ...design.design import Design
from ...design.effort import CALL, Effort
from ...design.rows import Rows
from ..least_squares.method import LeastSquares
from ..model import Method, Model, setting
from ..residuals import Residuals
from ..resistant import FEW_ROWS, MEDIAN_SIZE, ResistantFit
from .recounting import recounted_rows
from .simplex import Problem

_JITTER = 1e-9
"""Ties are broken by moving each y this share of a small residual. The line is then drawn without it."""
_MOST_ROUNDS, _PASSES, _CALLS = 40, 6, 250


@dataclass(frozen=True, eq=False)
class QuantileFit(ResistantFit):
    shape: Floats | None = None
    is_unique: bool = True

    @property
    def error_shape(self) -> Floats | None:
        return self.shape

    @property
    def reading_noise(self) -> float:
        return math.nan

    def recounting(self) -> Callable[[Floats], Floats] | None:
        if self.n > FEW_ROWS or not self.noise:
            return None
        assert isinstance(self.method, Quantile)
        quantile, rows, residuals = self.method.quantile, _Rows(self), _Rows.residuals(self)
        y, jittered = rows.weighted(residuals), rows.jittered(residuals, _small_size(residuals, self))
        start = Problem(rows.x, jittered, Effort()).solve(quantile, np.zeros(self.rank))

        def shifts(counts: Floats) -> Floats:
            lines = recounted_rows(rows.x, jittered, start, quantile, counts)
            found, known = np.full(lines.shape, np.nan), lines[:, 0] >= 0
            found[known] = np.linalg.solve(rows.x.T[lines[known]], y[lines[known], None])[..., 0]
            return found.T

        return shifts

    @property
    def notes(self) -> list[str]:
        assert isinstance(self.method, Quantile)
        share = tr(
            "The fit is the quantile with {share} of the rows below it.", share=percent(self.method.quantile)
        )
        others = [] if self.is_unique else [tr("Other lines near this one fit equally well.")]
        if self.method.quantile != 0.5:
            others.append(tr("R² and the mean errors judge it as if it were a middle line."))
        return [*super().notes, share, *others]

    @property
    def why_undefined(self) -> str:
        if self.sse and math.isnan(self.error_scale):
            return tr("There are too few rows or too many ties for these errors; try the bootstrap.")
        return super().why_undefined


@dataclass(frozen=True)
class Quantile(Method):
    quantile: float = setting(
        0.5, tr("Quantile"), tr("The share of the rows below the line: 0.5 is the median.")
    )

    key = "quantile"
    title = tr("Median or quantile")
    description = tr("The line that has half of the rows below it, or any other share.")
    makes = QuantileFit
    pools_groups = True

    @property
    def label(self) -> str:
        return tr("Median") if self.quantile == 0.5 else tr("Quantile {share}", share=exact(self.quantile))

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> QuantileFit:
        return self._fit(design, previous, effort, with_errors=True)

    def fit_like(self, design: Design, model: Model) -> Model:
        return self._fit(design, None, Effort(), with_errors=False)

    def in_r(self, arguments: str) -> str:
        return f"quantreg::rq({arguments}, tau = {exact(self.quantile)})"

    def _fit(
        self, design: Design, previous: Model | None, effort: Effort, *, with_errors: bool
    ) -> QuantileFit:
        if not 0 < self.quantile < 1:
            raise InputError(tr("The quantile must be between 0 and 1, such as 0.5 for the median."))
        effort.spend(_PASSES * design.work + _CALLS * CALL)
        fit = QuantileFit.starting_at(LeastSquares().fit(design, None, effort), self)
        if not fit.sse:
            return fit
        start = None
        if effort.in_gesture and isinstance(previous, QuantileFit) and previous.method == self:
            fit, start, effort.cut_corners = fit.moved_to(previous), np.zeros(fit.rank), True
        rows = _Rows(fit)
        residuals = rows.residuals(fit)
        for _ in range(_MOST_ROUNDS):  # A long way costs the residuals their digits.
            small = _small_size(residuals, fit)
            problem = Problem(rows.x, rows.jittered(residuals, small), effort)
            on_line = problem.solve(self.quantile, start)
            fit = _through(fit, rows.slots[on_line])
            residuals, start = rows.residuals(fit), np.zeros(fit.rank)
            if _small_size(residuals, fit) >= small / 100:
                break
            fit = replace(fit, noise=0.0)
        fit = _finished(fit, residuals)
        if not with_errors:
            return fit
        problem = Problem(rows.x, rows.jittered(residuals, small), effort)
        shape = _covariance(problem, rows.weighted(residuals), self.quantile, small)
        is_unique = _is_unique(rows.x, residuals, on_line, self.quantile, fit.rounding)
        return replace(fit, shape=shape, error_scale=math.nan if shape is None else 1.0, is_unique=is_unique)


class _Rows:
    """As in `rq`, a weight multiplies the size of a row's residual, and not its square."""

    def __init__(self, fit: QuantileFit) -> None:
        self.x, self.slots = np.empty((fit.rank, fit.n)), np.empty(fit.n, np.intp)
        self.roots = None if fit.formula.weights is None else np.empty(fit.n)
        start = 0
        for rows in Residuals.of_used_rows(fit):
            own = slice(start, start := start + len(rows.rows))
            self.x[:, own], self.slots[own] = rows.times_weight(rows.gradients), rows.rows.slots
            if self.roots is not None and rows.weights is not None:
                self.roots[own] = np.sqrt(rows.weights)
        self._jitter = _JITTER * (np.random.default_rng(0).random(fit.n) - 0.5)

    @staticmethod
    def residuals(fit: QuantileFit) -> Floats:
        return np.concatenate([rows.weighted for rows in Residuals.of_used_rows(fit)])

    def weighted(self, residuals: Floats) -> Floats:
        return residuals if self.roots is None else residuals * self.roots

    def jittered(self, residuals: Floats, size: float) -> Floats:
        return self.weighted(residuals + size * self._jitter)


def _small_size(residuals: Floats, fit: QuantileFit) -> float:
    """Return the lower quartile of the residuals that are more than rounding."""
    for some in (residuals[:: len(residuals) // 1000 + 1], residuals):
        if len(sizes := np.sort(np.abs(some[np.abs(some) > fit.rounding]))):
            return float(sizes[len(sizes) // 4])
    return fit.rounding


def _through(fit: QuantileFit, slots: Ints) -> QuantileFit:
    """Each correction gains the digits of a double."""
    rows = Rows.at(fit.table, fit.formula, slots)
    inverse = fit.space.root @ np.linalg.inv(fit.gradients(rows).T)
    for _ in range(2):
        fit = replace(fit, coefficients=fit.coefficients + Pair(inverse @ fit.precise_residuals(rows)))
    return fit


def _finished(fit: QuantileFit, residuals: Floats) -> QuantileFit:
    """The noise is the median distance from the median residual, in normal standard deviations."""
    scale = float(np.median(np.abs(residuals - np.median(residuals)), overwrite_input=True)) / MEDIAN_SIZE
    return fit.settled(float(residuals @ residuals), scale if scale > fit.rounding else 0.0, 0)


def _is_unique(x: Floats, residuals: Floats, on_line: Ints, quantile: float, rounding: float) -> bool:
    """Another line is as good if this one can turn about its rows at no cost. Ties may stop it turning."""
    is_on = np.abs(residuals) <= rounding
    is_on[on_line] = True
    pulls = np.linalg.solve(x[:, on_line], x @ np.where(is_on, 0, quantile - (residuals < 0)))
    turns = np.linalg.solve(x[:, on_line], x[:, is_on])
    up, down = turns.clip(0).sum(axis=1), -turns.clip(max=0).sum(axis=1)
    costs = [(1 - quantile) * up + quantile * down - pulls, quantile * up + (1 - quantile) * down + pulls]
    return bool(np.min(costs) > 1e-8)


def _covariance(problem: Problem, y: Floats, quantile: float, small: float) -> Floats | None:
    """Hendricks and Koenker read each row's density off two lines, at Hall and Sheather's distance."""
    (rank, n), normal, x = problem.x.shape, NormalDist(), problem.x
    z = normal.inv_cdf(quantile)
    reach = (normal.inv_cdf(0.975) ** 2 * 1.5 * normal.pdf(z) ** 2 / (2 * z * z + 1) / n) ** (1 / 3)
    while not reach < quantile < 1 - reach:
        reach /= 2
    low, high = (
        problem.through(problem.solve(quantile + side * reach, np.zeros(rank), n * reach), y)
        for side in (-1, 1)
    )
    gaps = (high - low) @ x
    densities = np.divide(2 * reach, gaps, out=np.zeros(n), where=gaps > 10 * _JITTER * small)
    curvature, spread = np.zeros((2, rank, rank))
    for rows in (slice(start, start + BLOCK) for start in range(0, n, BLOCK)):
        curvature += (x[:, rows] * densities[rows]) @ x[:, rows].T
        spread += x[:, rows] @ x[:, rows].T
    if (sizes := np.linalg.eigvalsh(curvature))[0] <= 1e-13 * sizes[-1]:
        return None
    inverse = np.linalg.inv(curvature)
    return np.asarray(quantile * (1 - quantile) * inverse @ spread @ inverse)
