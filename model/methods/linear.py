"""A linear model is a coefficient for each column of the basis, however the coefficients were found."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial, reduce
from itertools import compress, starmap

import numpy as np

from ..base.arrays import Floats, Mask, norm
from ..base.errors import InputError
from ..base.formatting import listed, short
from ..base.lazy import lazy
from ..base.messages import tr, trn
from ..base.pairs import Pair, in_cache_sizes
from ..design.rows import Frame, Rows
from ..design.terms import Variable
from ..formulas.tree import Node, applied, number
from .model import Model, digits_to_reproduce

NEGLIGIBLE_ALIAS = 1e-9
_NEAR_PERFECT = 300
"""Past this much cancellation, residuals taken in plain doubles would have under 13 digits."""


@dataclass(frozen=True, eq=False)
class ColumnSpace:
    """This describes the p scaled, weighted columns of X, and owes nothing to the response."""

    kept: Mask
    """The other columns only repeat earlier ones."""
    root: Floats
    """Of shape (p, rank), this makes the centred columns orthonormal. So root @ root.T inverts XᵀWX."""
    raw_root: Floats
    """This does the same for the user's own columns."""
    lengths: Floats
    repeats: Floats
    """For each centred column that is not kept, this has the mix of columns that is 0 in every row."""

    @property
    def units(self) -> Floats:
        """These are the columns' lengths, with 1 for an empty column."""
        return np.where(self.lengths > 0, self.lengths, 1)

    @lazy
    def triangle(self) -> Floats:
        """These are the centred columns in orthonormal coordinates, of shape (rank, p)."""
        triangle = np.empty(self.root.shape[::-1])
        triangle[:, self.kept] = np.linalg.inv(self.root[self.kept])
        triangle[:, ~self.kept] = -triangle[:, self.kept] @ self.repeats[self.kept]
        return triangle

    @lazy
    def aliases(self) -> Floats:
        """These are the repeats as orthonormal mixes of unit-length columns, of shape (p, p - rank)."""
        mixes = self.repeats * self.units[:, None]
        return np.asarray(np.linalg.qr(mixes / norm(mixes.T)).Q)

    def breaks_a_tie(self, columns: Floats) -> Mask:
        """Tell for which rows, given as columns of shape (p, rows), the estimates cannot be told."""
        rows = columns.T / self.units
        return norm(rows @ self.aliases) > 1e-6 * norm(rows)


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    space: ColumnSpace
    coefficients: Pair
    """These are of the centred columns, from which every prediction is made."""
    scaled_estimates: Floats
    """These are of the user's own columns."""

    @property
    @abstractmethod
    def cancellation(self) -> float:
        """The terms that make up a usual residual are this many times its size."""

    @property
    def names(self) -> list[str]:
        return [name or tr("Intercept") for name in self.design.names]

    @property
    def redundant(self) -> list[str]:
        return list(compress(self.names, ~self.space.kept))

    @property
    def notes(self) -> list[str]:
        if not (redundant := self.redundant):
            return []
        sentence = trn(
            "Left out {names}, which only repeats earlier terms.",
            "Left out {names}, which only repeat earlier terms.",
            len(redundant),
            names=listed(redundant),
        )
        return [sentence]

    @property
    def estimates(self) -> Floats:
        return self.in_user_units(self.scaled_estimates)

    @property
    def rank(self) -> int:
        return int(self.space.root.shape[1])

    @property
    def estimate_gradients(self) -> Floats:
        return self.space.raw_root.T

    @property
    def effects(self) -> Floats:
        return self.space.triangle @ self.coefficients.high

    @lazy
    def to_centred(self) -> Floats:
        """This turns the slopes of the user's columns into those of the centred ones, given an intercept."""
        count = len(self.basis.regressors)
        return np.asarray(np.linalg.inv(self.basis.centring.undo(np.eye(count + 1))[1:count, 1:count]))

    @property
    def own_columns(self) -> Floats:
        """These are the user's columns about their means, in orthonormal coordinates, given an intercept."""
        centred = self.space.triangle[1:, 1:]
        return np.asarray(centred * (norm(centred.T) > 1e-14 * self.space.lengths[1:]) @ self.to_centred)

    def shift_to(self, other: Model) -> Floats:
        """Projecting the change in the fit loses no digits, as solving for that of the estimates could."""
        shift = np.zeros(self.rank)
        for rows in self.design.used_rows():
            change, weights = (
                other.values_scaled_as(self, rows) - self.scaled_values(rows),
                self.basis.weights(rows),
            )
            shift += self.gradients(rows) @ (change if weights is None else change * weights)
        return shift

    def in_user_units(self, scaled: Floats) -> Floats:
        with np.errstate(all="ignore"):
            values = np.ldexp(scaled, self.basis.exponents)
        return np.where(self.space.kept & np.isfinite(values), values, np.nan)

    def scaled_values(self, frame: Frame) -> Floats:
        with np.errstate(all="ignore"):
            values: Floats = self.coefficients.high @ self.basis.matrix(frame)
        for column, levels in self.basis.levels.items():
            values[~np.isin(frame.columns[column], levels)] = np.nan
        return values

    def scaled_residuals(self, rows: Rows) -> Floats:
        with np.errstate(all="ignore"):
            observed = self.basis.response_scale.plain(rows[self.formula.response])
            residuals = observed - self.scaled_values(rows)
            if self.cancellation < _NEAR_PERFECT:
                return residuals
            return np.where(np.isfinite(residuals), self.precise_residuals(rows), np.nan)

    @property
    def has_plain_residuals(self) -> bool:
        """Its residuals need no more than a subtraction in doubles."""
        return bool(self.sse and self.noise and self.cancellation < _NEAR_PERFECT)

    def precise_residuals(self, rows: Rows) -> Floats:
        """Return the scaled residuals, worked out in double-double arithmetic."""
        columns, negated = self.basis.precise_columns(rows), self.coefficients.scaled(-1)[:, None]
        predictors, residuals = columns[:-1], columns[-1]
        for some in in_cache_sizes(predictors.high.shape):
            residuals += (predictors[some] * negated[some]).summed()
        return residuals.high

    def gradients(self, frame: Frame) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.space.root.T @ self.basis.matrix(frame))

    def breaks_a_tie(self, frame: Frame) -> Mask:
        if self.space.kept.all():
            return super().breaks_a_tie(frame)
        with np.errstate(all="ignore"):
            return self.space.breaks_a_tie(self.basis.matrix(frame))

    @lazy
    def needed_digits(self) -> int:
        spreads = self.survey.spreads
        reach = {v: max(abs(spread.low), abs(spread.high)) for v, spread in spreads.items()}
        sizes = [
            math.prod((reach[f.variable] for f in r.factors if f.level is None), start=abs(estimate))
            for r, estimate in zip(self.basis.regressors, self.estimates.tolist(), strict=True)
            if not math.isnan(estimate)
        ]
        return digits_to_reproduce(self, sum(sizes))

    def expression(self) -> Node:
        def scaled(variable: Variable) -> Node:
            scale = self.basis.scales[variable]
            return applied("/", applied("-", variable.formula, number(scale.centre)), number(scale.unit))

        total = number(self.basis.response_scale.scaled_centre)
        for regressor, coefficient in zip(
            self.basis.regressors, self.coefficients.high.tolist(), strict=True
        ):
            factors = (scaled(factor.variable) for factor in regressor.factors)
            total = applied("+", total, reduce(partial(applied, "*"), factors, number(coefficient)))
        return applied("*", total, number(self.unit))

    def _is_written(self, estimate: float, name: str) -> bool:
        return not math.isnan(estimate)

    def equation(self, most_terms: int | None = None) -> str:
        def written(estimate: float, name: str) -> str:
            factor = f"·({name})" if name.startswith("1/") else f"·{name}" if name else ""
            return f"{'-' if estimate < 0 else '+'} {short(abs(estimate), self.needed_digits)}{factor}"

        pairs = zip(self.estimates.tolist(), self.design.names, strict=True)
        terms = [(estimate, name) for estimate, name in pairs if self._is_written(estimate, name)]
        slopes, constant = [term for term in terms if term[1]], [term for term in terms if not term[1]]
        if most_terms is not None and len(slopes) > most_terms + 1:
            parts = [*starmap(written, slopes[:most_terms]), "+ …", *starmap(written, constant)]
        else:
            parts = [*starmap(written, slopes + constant)]
        text = " ".join(parts)
        return f"{self.response_name} = {'-' if text.startswith('-') else ''}{text[2:]}"


def as_linear(fit: Model) -> LinearModel:
    if not isinstance(fit, LinearModel):
        raise InputError(tr("This needs a model that is linear in its coefficients."))
    return fit
