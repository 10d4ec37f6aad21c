"""Rows with the same predictors are replicates. They show the pure error, and so any lack of fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Array, Floats, Ints, ratio
from ..methods.model import HasInfluence
from ..methods.residuals import Residuals
from ..uncertainty.f_test import FTest

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _keys(columns: Sequence[Floats]) -> Array:
    """Hash each row's values into 64 bits, as sorting by many columns would be slow."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for values in columns:
        keys = (keys ^ (values + 0.0).view(np.uint64)) * _MIXER
        keys ^= keys >> np.uint64(32)
    return keys


def lack_of_fit(fit: HasInfluence) -> FTest | None:
    """Test the means of the replicates against the fit. It takes more different rows than estimates."""
    return _pattern_by(fit, fit.formula.predictor_columns, fit.rank)


def shared_lack_of_fit(fit: HasInfluence) -> FTest | None:
    """Test whether groups miss their fits alike. It is exact for lines with the same x, and else cautious."""
    columns = [column for column in fit.formula.predictor_columns if column != fit.formula.by]
    return None if fit.formula.by is None else _pattern_by(fit, columns, fit.example.rank)


def _pattern_by(fit: HasInfluence, columns: Sequence[int], spent: int) -> FTest | None:
    """The fit has `spent` so many degrees of freedom on the means by these columns."""
    keys = np.concatenate([_keys([rows.columns[i] for i in columns]) for rows in fit.design.used_rows()])
    distinct = 1 + int(np.count_nonzero(np.diff(np.sort(keys))))
    if not 0 < (df := distinct - spent) < fit.df_residual:
        return None
    parts = [(r.scaled_residuals, r.times_weight(np.ones(len(r.rows)))) for r in Residuals.of_used_rows(fit)]
    (residuals, weights), which = (
        map(np.concatenate, zip(*parts, strict=True)),
        np.unique(keys, return_inverse=True)[1],
    )
    totals = np.bincount(which, weights)
    means = np.bincount(which, weights * residuals) / totals
    lack, pure = float(totals @ means**2), float(weights @ (residuals - means[which]) ** 2)
    df_pure = fit.df_residual - df
    f = ratio(lack / df, pure / df_pure if pure > 1e-26 * lack else 0)
    return FTest(f, df, df_pure, distributions.upper_f(f, df, df_pure))


class Means(NamedTuple):
    firsts: Ints
    """These are the places of each group's first row."""
    means: Floats
    sds: Floats

    @staticmethod
    def of(y: Floats, by: Sequence[Floats]) -> "Means":
        """A lone reading has no SD."""
        _, firsts, which, counts = np.unique(
            _keys(by), return_index=True, return_inverse=True, return_counts=True
        )
        with np.errstate(all="ignore"):
            means = np.bincount(which, y) / counts
            return Means(firsts, means, np.sqrt(np.bincount(which, (y - means[which]) ** 2) / (counts - 1)))
