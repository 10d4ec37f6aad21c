"""Deming's line takes the errors of x and of y to be even, and in a given ratio."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.formatting import exact
from ...base.messages import tr
from ...design.design import Design
from ...design.effort import Effort
from ..model import Method, Model, setting
from .line import Line, Points, start_from, vertical, x_unit

_PASSES = 30


@dataclass(frozen=True, eq=False)
class DemingFit(Line):
    @property
    def notes(self) -> list[str]:
        assert isinstance(self.method, Deming)
        sentence = tr("This is Deming's line for var(y error)/var(x error) = {ratio}, with jackknife errors.")
        return [sentence.format(ratio=exact(self.method.ratio))]


@dataclass(frozen=True)
class Deming(Method):
    ratio: float = setting(
        1, tr("Ratio"), tr("The variance of the errors in y, over that of the errors in x.")
    )

    key = "deming"
    title = tr("Deming (errors in x too)")
    description = tr("Both x and y have errors, as when two ways to measure the same thing are compared.")
    makes = DemingFit

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> DemingFit:
        if not design.formula.has_one_slope or design.formula.weights:
            raise InputError(
                tr("Deming's line takes one numeric predictor, and no weights or σ for y alone.")
            )
        if not 0 < self.ratio < math.inf:
            raise InputError(tr("The ratio of the variances must be above 0."))
        start = start_from(design, effort, _PASSES)
        points, n = Points.of(start), design.survey.n
        u, v = points.about_centre(None)
        scaled = math.sqrt(self.ratio) * x_unit(start.basis) / start.unit
        sums = np.array([u @ u, u @ v, v @ v])
        if not math.isfinite(slope := float(_deming_slope(sums, scaled))):
            raise vertical()
        fit = DemingFit(self, **points.line(start, slope, None))
        if not start.sse:
            return fit
        # The jackknife fits the line without each row in turn.
        share = n / (n - 1) if points.has_intercept else 1
        slopes = _deming_slope(sums[:, None] - share * np.array([u * u, u * v, v * v]), scaled)
        offsets = (slopes * u - v) / (n - 1) - (slopes - slope) * points.x.mean()
        effects = np.linalg.inv(start.space.root) @ np.array([offsets, slopes - slope][-start.rank :])
        if not np.isfinite(effects).all():
            return replace(fit, error_scale=math.nan)
        return replace(fit, shape=(n - 1) * np.atleast_2d(np.cov(effects / fit.noise, bias=True)))

    def swapped(self) -> Method:
        return Deming(1 / self.ratio) if self.ratio else self

    def in_r(self, arguments: str) -> str:
        return f"deming({arguments}, ratio = {exact(self.ratio)})"


def _deming_slope(sums: Floats, sd_ratio: float) -> Floats:
    """Of the two forms of the root, take the one in which nothing cancels."""
    xx, xy, yy = sums
    with np.errstate(all="ignore"):
        excess = yy / sd_ratio - xx * sd_ratio
        root = np.hypot(excess, 2 * xy)
        slopes = np.where(excess >= 0, (excess + root) / (2 * xy), 2 * xy / (root - excess))
        return np.asarray(sd_ratio * slopes)
