"""One pass over the residuals tests the model's assumptions and finds the rows that stand out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import NO_SLOTS, Floats, Ints, ratio
from ..methods.model import HasInfluence
from ..methods.residuals import Influence
from ..uncertainty.f_test import FTest
from .replicates import lack_of_fit, shared_lack_of_fit

_NOTABLE_COOKS_DISTANCE = 0.5
_OUTLIER_P = 0.05


class Standouts(NamedTuple):
    """This holds some rows with a figure for each, the largest first."""

    slots: Ints = NO_SLOTS
    sizes: Floats = np.empty(0)

    @staticmethod
    def of(parts: list[tuple[Ints, Floats]]) -> Standouts:
        slots, sizes = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-np.abs(sizes), kind="stable")
        return Standouts(slots[order], sizes[order])


@dataclass(frozen=True)
class Checks:
    breusch_pagan: float = math.nan
    breusch_pagan_df: int = 0
    breusch_pagan_p: float = math.nan
    durbin_watson: float = math.nan
    curvature_p: float = math.nan
    """Tukey's test asks whether the square of the fitted value would improve the fit."""
    influential: Standouts = Standouts()
    """These have a notable Cook's distance."""
    outliers: Standouts = Standouts()
    """These have a studentised residual that is significant after Bonferroni's correction."""
    deciding: Standouts = Standouts()
    """These have a leverage of 1."""
    lack_of_fit: FTest | None = None
    shared_lack_of_fit: FTest | None = None

    @staticmethod
    def of(fit: HasInfluence) -> Checks:
        if not fit.sse:
            return Checks()
        variance, curvature = np.zeros((fit.rank + 2,) * 2), np.zeros(fit.rank + 2)
        influential, outliers, deciding = (list[tuple[Ints, Floats]]() for _ in range(3))
        by_slot = np.full(fit.table.size, np.nan)
        # The same bound for standardised residuals, which stay finite however far out a row is.
        t = distributions.t_multiplier(1 - _OUTLIER_P / fit.n, fit.df_residual - 1)
        bound = t * math.sqrt(fit.df_residual / (fit.df_residual - 1 + t * t))
        for rows in Influence.of_used_rows(fit):
            squares = rows.weighted**2 * (fit.n / fit.sse) - 1
            sides = np.vstack([rows.gradients * math.sqrt(fit.weight), np.ones(len(squares)), squares])
            variance += sides @ sides.T
            bend = rows.times_weight((rows.scaled / math.sqrt(fit.explained + fit.sse)) ** 2, 0.5)
            curvature += (*(rows.weighted_gradients @ bend), bend @ bend, bend @ rows.weighted)
            slots = rows.rows.slots
            for found, figures, notable in (
                (influential, rows.cooks_distance, rows.cooks_distance > _NOTABLE_COOKS_DISTANCE),
                (outliers, rows.standardised, np.abs(rows.standardised) > bound),
                (deciding, rows.leverage, np.isnan(rows.slack)),
            ):
                found.append((slots[notable], figures[notable]))
            by_slot[slots] = rows.weighted
        in_order = by_slot if len(fit.table.runs) == 1 else by_slot[fit.table.order.slots()]
        steps = np.diff(in_order[~np.isnan(in_order)])
        far = Standouts.of(outliers).slots
        return Checks(
            *_breusch_pagan(variance, fit.n),
            float(steps @ steps) / fit.sse,
            _curvature_p(curvature, fit),
            Standouts.of(influential),
            Standouts(far, Influence.at(fit, far).studentised),
            Standouts.of(deciding),
            lack_of_fit(fit),
            shared_lack_of_fit(fit),
        )


def _breusch_pagan(products: Floats, n: int) -> tuple[float, int, float]:
    """Use Koenker's form, which is n·R² of the squared residuals on the predictors and a constant."""
    solved, _, rank, _ = np.linalg.lstsq(products[:-1, :-1], products[:-1, -1], rcond=1e-12)
    varying = products[-1, -1] if products[-1, -1] > 1e-20 * n else 0
    statistic = n * ratio(float(solved @ products[:-1, -1]), float(varying))
    return statistic, int(rank) - 1, distributions.upper_chi_squared(statistic, int(rank) - 1)


def _curvature_p(sums: Floats, fit: HasInfluence) -> float:
    new = sums[-2] - sums[:-2] @ sums[:-2]
    if new <= 1e-9 * sums[-2] or fit.df_residual < 2:
        return math.nan
    gain = float(sums[-1] ** 2 / new)
    f = gain * (fit.df_residual - 1) / max(fit.sse - gain, 1e-16 * fit.sse)
    return distributions.upper_f(f, 1, fit.df_residual - 1)
