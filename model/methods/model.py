"""A method fits a design and gives a model. The rest of the program needs no more than these two types."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ..base import distributions
from ..base.arrays import Array, Floats, Mask, norm, ratio
from ..base.errors import InputError
from ..base.formatting import exact, listed
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.table import Table
from ..design.basis import Basis
from ..design.design import Design
from ..design.effort import Effort
from ..design.formula import Formula
from ..design.naming import term_name, transformed_name, variable_name
from ..design.rows import Frame, Rows
from ..design.survey import Survey
from ..formulas.tree import Node

_FEWEST_DIGITS = 4
Misses = Iterator[tuple[Rows, Floats]]
"""These are rows, each with its observed value minus a prediction, on the model's scale."""


def setting(default: float | None, title: str, description: str) -> Any:
    """The sidebar, the command line and projects take a method's setting from its field."""
    return field(default=default, metadata={"title": title, "description": description})


@dataclass(frozen=True)
class Method(ABC):
    """A subclass is listed in `catalogue.py`. It may have one field that is made by `setting`."""

    key: ClassVar[str]
    """The command line, JSON and projects use this, so it never changes."""
    title: ClassVar[str]
    description: ClassVar[str]
    makes: ClassVar[type[Model]]
    pools_groups: ClassVar[bool] = False
    """It can fit all groups at once, with products, and so test whether their slopes differ."""

    @property
    def settings(self) -> dict[str, float | None]:
        return {known.name: getattr(self, known.name) for known in fields(self) if known.metadata}

    @property
    def label(self) -> str:
        """This names it with its setting, as a legend or a table does."""
        return " ".join(
            [self.title, *(exact(value) for value in self.settings.values() if value is not None)]
        )

    def with_folds(self, folds: int, seed: int) -> Method:
        """A method that chooses its setting by cross-validation takes these."""
        return self

    @abstractmethod
    def fit(self, design: Design, previous: Model | None, effort: Effort) -> Model:
        """Fit the design, or raise `InputError`. `previous` may be a start. Any thread may call this."""

    def swapped(self) -> Method:
        """Return the method that gives the same line when x and y change places, as far as there is one."""
        return self

    def fit_like(self, design: Design, model: Model) -> Model:
        """Fit a part of the rows that a model was fitted to, as for one fold."""
        return self.fit(design, model, Effort())

    @abstractmethod
    def in_r(self, arguments: str) -> str:
        """Return the R call that makes the same fit, given its formula, data and weights."""


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """This is a fit. An undefined figure is NaN, here and in all that is derived from it.

    Scaled values are in the units of the basis, where nothing overflows.
    """

    method: Method
    design: Design
    basis: Basis
    sse: float
    explained: float
    """These are scaled and weighted. Together they make the total sum of squares."""
    noise: float
    """This is the scaled standard deviation of a reading of weight 1."""
    error_scale: float
    """This is the classical standard error of each effect, which is an estimate in orthonormal terms."""

    has_shares: ClassVar[bool] = False
    """A model whose `shares` can be below 1 says so, and they are then shown."""
    has_chi_squared: ClassVar[bool] = False
    """With known uncertainties, the sum of squares of such a model is χ², and its errors follow from them."""
    has_errors: ClassVar[bool] = True
    """Estimates that are shrunk on purpose have no standard errors, tests or intervals."""

    @property
    @abstractmethod
    def names(self) -> list[str]: ...

    @property
    @abstractmethod
    def estimates(self) -> Floats: ...

    @property
    @abstractmethod
    def rank(self) -> int:
        """This counts the estimates that the data determines."""

    @abstractmethod
    def scaled_values(self, frame: Frame) -> Floats:
        """Predict the response. A row that lacks a predictor gives NaN."""

    @abstractmethod
    def scaled_residuals(self, rows: Rows) -> Floats: ...

    @abstractmethod
    def gradients(self, frame: Frame) -> Floats:
        """Return how each prediction moves with each effect, of shape (rank, rows)."""

    @property
    @abstractmethod
    def estimate_gradients(self) -> Floats:
        """This is how each scaled estimate moves with each effect, of shape (rank, estimates)."""

    @abstractmethod
    def in_user_units(self, scaled: Floats) -> Floats:
        """Convert the estimates, or their errors."""

    @abstractmethod
    def equation(self, most_terms: int | None = None) -> str:
        """Write the model out. An ellipsis stands for the terms beyond `most_terms`."""

    @abstractmethod
    def expression(self) -> Node:
        """Return the fit of a model without categories as a formula of its columns, on the model's scale."""

    @property
    def noise_name(self) -> str:
        return tr("Residual SD")

    @property
    def form(self) -> str:
        """This names the model without its numbers."""
        terms = listed(self.formula.terms, 3, partial(term_name, self.table))
        return tr("{response} on {terms}", response=self.response_name, terms=terms)

    def equations(self, most_terms: int | None = None) -> list[str]:
        """Write it out on as many lines as it has fits."""
        return [self.equation(most_terms)]

    @property
    def chosen_settings(self) -> dict[str, float | None]:
        """These are the method's settings, with any that it worked out itself."""
        return self.method.settings

    @property
    def example(self) -> Model:
        """Of several fits of one form, this is the first."""
        return self

    @property
    def reading_noise(self) -> float:
        """New readings scatter about the fit by this, if the fit is their middle."""
        return self.noise

    @property
    def has_shortcuts(self) -> bool:
        """It can be cross-validated without being fitted again."""
        return False

    @property
    def is_tuned(self) -> bool:
        """Its terms or its setting were chosen from the data, which each fold has to repeat."""
        return self.formula.selection is not None

    def refitted(self, design: Design) -> Model:
        """Fit other rows of the same kind, such as a fold or a resample."""
        return self.method.fit_like(design, self)

    def values_scaled_as(self, other: Model, frame: Frame) -> Floats:
        """Predict in the scaled units of another model."""
        offset = (self.basis.response_scale.centre - other.basis.response_scale.centre) / other.unit
        return self.scaled_values(frame) * (self.unit / other.unit) + offset

    @lazy
    def per_unit(self) -> Floats:
        """This is what 1 in each scaled estimate comes to in the user's units."""
        return self.in_user_units(np.ones(len(self.estimates)))

    def weight_unit_of(self, other: Model) -> float:
        """This turns another model's scaled weights into ours."""
        return other.basis.weight_scale.unit / self.basis.weight_scale.unit

    def recounting(self) -> Callable[[Floats], Floats] | None:
        """Return a way to fit many resamples at once, if there is one for so many rows.

        It takes how often each used row is drawn, of shape (resamples, rows), and gives the shifts of the
        effects, of shape (rank, resamples). One that is NaN needs a fit of its own.
        """
        return None

    def shift_to(self, other: Model) -> Floats:
        """Return how far the effects would have to move to give the estimates of a fit of the same form."""
        free = np.isfinite(self.per_unit)
        gradients = self.estimate_gradients[:, free]
        lengths, moves = norm(gradients.T), ((other.estimates - self.estimates) / self.per_unit)[free]
        return np.asarray(np.linalg.solve((gradients / lengths).T, moves / lengths))

    def shifted_values(self, frame: Frame, shifts: Floats) -> Floats:
        """Return the scaled predictions, of shape (count, rows), for shifts of shape (rank, count)."""
        return np.asarray(self.scaled_values(frame) + shifts.T @ self.gradients(frame))

    @property
    def error_shape(self) -> Floats | None:
        """The effects' classical covariance is this times `error_scale` squared. None is the identity."""
        return None

    def weights(self, rows: Rows) -> Floats | None:
        """These are scaled."""
        return self.basis.weights(rows)

    def breaks_a_tie(self, frame: Frame) -> Mask:
        """Tell which rows lack a relation that all the data has, and on which the fit relies."""
        return np.zeros(len(frame), bool)

    def shares(self, rows: Rows) -> Floats:
        """Return how much the method lets each row count, from 0 to 1."""
        return np.ones(len(rows))

    @property
    def baseline(self) -> Model | None:
        """A method that departs from a plainer fit gives that fit, to be drawn faintly beside its own."""
        return None

    @property
    def notes(self) -> list[str]:
        """These sentences go with the figures wherever they are shown."""
        return []

    def cross_validated(self, fold_by_slot: Array, folds: int) -> Misses:
        """Predict each fold from a fit to the others. Rows that are in no fold have a negative number."""
        for fold in range(folds):
            slots = np.flatnonzero(fold_by_slot == fold)
            design = self.design.without(slots)
            rows = Rows.at(design.table, self.formula, slots)
            try:
                others = self.refitted(design)
            except InputError:
                others = None
            if others is None or (self.has_errors and others.rank < self.rank):
                yield rows, np.full(len(rows), np.nan)
            else:
                yield rows, others.scaled_residuals(rows) * others.unit

    @property
    def table(self) -> Table:
        return self.design.table

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def survey(self) -> Survey:
        return self.design.survey

    @property
    def n(self) -> int:
        return self.survey.n

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def response_name(self) -> str:
        return variable_name(self.table, self.formula.response)

    @property
    def scale_name(self) -> str:
        """This suits a label with little room: it is log(y), however long the name of y is."""
        name = self.response_name
        return name if len(name) <= 10 else transformed_name("y", self.formula.response.power)

    @property
    def unit(self) -> float:
        """This turns a scaled residual into the response's units."""
        return self.basis.response_scale.unit

    @property
    def weight(self) -> float:
        """This is the sum of the scaled weights."""
        if self.formula.weights is None:
            return self.n
        return self.survey.spreads[self.formula.weights].total / self.basis.weight_scale.unit

    def sum_of_squares(self, scaled: float) -> float:
        return scaled * self.basis.weight_scale.unit * self.unit * self.unit

    @property
    def rmse(self) -> float:
        return math.sqrt(self.sse / self.weight) * self.unit

    @property
    def mse(self) -> float:
        mse = self.sse / self.weight * self.unit * self.unit
        return mse if math.isfinite(mse) and (mse or not self.sse) else math.nan

    @property
    def residual_sd(self) -> float:
        return self.noise * math.sqrt(self.basis.weight_scale.unit) * self.unit

    @property
    def chi_squared(self) -> float:
        return (
            self.sum_of_squares(self.sse)
            if self.has_chi_squared and self.formula.sd is not None
            else math.nan
        )

    @property
    def chi_squared_p(self) -> float:
        return (
            distributions.upper_chi_squared(self.chi_squared, self.df_residual)
            if self.df_residual
            else math.nan
        )

    @property
    def r_squared(self) -> float:
        return ratio(self.explained, self.explained + self.sse)

    @property
    def why_undefined(self) -> str:
        """This gives the reason for the dashes among the figures, if it lies in the fit itself."""
        if not self.explained and not self.sse:
            return tr("{name} does not vary, so there is nothing to explain.", name=self.response_name)
        if not self.df_residual:
            return tr("With as many rows as coefficients, nothing is left to estimate the error from.")
        if not self.sse:
            return tr("The fit is exact, so t, p and F are undefined.")
        if math.isnan(self.mse):
            return tr("The MSE is beyond the range of a double.")
        return ""


class HasInfluence(Model):
    """Such a model has the least sum of squares, so the textbook measures of influence hold for it."""

    has_chi_squared = True

    @property
    def variance(self) -> float:
        return ratio(self.sse, self.df_residual)

    @property
    def adj_r_squared(self) -> float:
        total_variance = ratio(self.explained + self.sse, self.n - self.formula.intercept)
        return 1 - ratio(self.variance, total_variance)

    @property
    def log_likelihood(self) -> float:
        if not self.sse:
            return math.nan
        log_variance = (
            math.log(self.sse / self.n) + math.log(self.basis.weight_scale.unit) + 2 * math.log(self.unit)
        )
        return (self.survey.log_weight - self.n * (math.log(2 * math.pi) + 1 + log_variance)) / 2

    @property
    def aic(self) -> float:
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood


def digits_to_reproduce(fit: Model, size: float) -> int:
    """Rounding the estimates, whose parts of the fit add up to `size`, may move it by 0.1% of its range."""
    response = fit.survey.spreads[fit.formula.response]
    if not (span := response.high - response.low):
        return 15
    cancellation = np.nan_to_num(size / span, nan=1e20).clip(1, 1e20)
    return max(_FEWEST_DIGITS, min(17, math.ceil(math.log10(cancellation) + 2.7)))
