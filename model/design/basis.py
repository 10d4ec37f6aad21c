"""The basis has the columns of the model: indicators for levels, and products of centred variables."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from itertools import product
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.arrays import Floats, Mask
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import tr
from ..base.pairs import Pair
from ..data.table import Table
from .centring import ARITHMETIC, Centring
from .formula import Formula
from .naming import power_name
from .products import plain_products, precise_products
from .recipe import Factor, Recipe
from .rows import Frame
from .scaling import Scale
from .survey import Survey
from .terms import Term, Variable

Levels = dict[int, tuple[float, ...]]
"""Each category has the values of its levels, with the reference first."""


class Regressor(NamedTuple):
    """This is one column of the model matrix. The intercept has no factors."""

    term: Term
    factors: tuple[Factor, ...]

    def name(self, table: Table) -> str:
        names = [
            power_name(table, variable, times)
            if level is None
            else f"{table[variable.column].name}[{table[variable.column].name_of(level)}]"
            for (variable, level), times in Counter(self.factors).items()
        ]
        return ":".join(names)


@dataclass(frozen=True)
class Basis:
    formula: Formula
    levels: Levels
    regressors: tuple[Regressor, ...]
    scales: dict[Variable, Scale]
    weight_scale: Scale
    whole: frozenset[Variable]

    @staticmethod
    def of(formula: Formula, table: Table, survey: Survey, *, centred: bool = True) -> Basis:
        levels = _levels(formula, table, survey)
        regressors = _regressors(formula, levels)
        movable = _movable(formula, regressors) if centred else set()
        scales = {
            variable: Scale.of(survey.spreads[variable], survey.n, centred=variable in movable)
            for variable in (*formula.predictors, formula.response)
            if variable.column not in levels
        }
        weight_scale = Scale()
        if formula.weights is not None:
            weight_scale = Scale.of(survey.spreads[formula.weights], survey.n, centred=False)
        return Basis(formula, levels, regressors, scales, weight_scale, _whole(survey))

    @staticmethod
    def about(formula: Formula, centres: list[float]) -> Basis:
        """Make a basis without a survey, for numbers alone, given the centre of each of their variables."""
        scales = dict(zip(formula.variables, map(Scale, centres), strict=True))
        return Basis(formula, {}, _regressors(formula, {}), scales, Scale(), frozenset())

    def kept_for(self, table: Table, survey: Survey) -> Basis | None:
        """This basis, if the cross-products taken in it still serve the edited table."""
        scales = [*self.scales.items()]
        if self.formula.weights:
            scales.append((self.formula.weights, self.weight_scale))
        if not all(scale.suits(*survey.spreads[variable][:2]) for variable, scale in scales):
            return None
        if _levels(self.formula, table, survey) != self.levels:
            return None
        if (whole := _whole(survey)) == self.whole:
            return self
        return replace(self, whole=whole)

    def rescaled(self, scales: dict[Variable, Scale]) -> Basis:
        return replace(self, scales=self.scales | scales)

    def has_columns_of(self, other: Basis) -> bool:
        """Tell whether the two have the same cross-products."""
        ours, theirs = ((b.regressors, b.scales, b.weight_scale) for b in (self, other))
        return self is other or ours == theirs

    def columns_of(self, terms: list[Term]) -> Mask:
        return np.array([regressor.term in terms for regressor in self.regressors], bool)

    @property
    def response_scale(self) -> Scale:
        return self.scales[self.formula.response]

    @lazy
    def _all_factors(self) -> list[tuple[Factor, ...]]:
        """These are those of each regressor, and then the response."""
        return [*(r.factors for r in self.regressors), (Factor(self.formula.response),)]

    @lazy
    def exponents(self) -> list[int]:
        """These powers of two turn the scaled estimates into the user's units."""
        return [
            self.response_scale.exponent
            - sum(self.scales[f.variable].exponent for f in r.factors if f.level is None)
            for r in self.regressors
        ]

    @lazy
    def _recipe(self) -> Recipe:
        return Recipe(self._all_factors, self.scales)

    def matrix(self, frame: Frame) -> Floats:
        """Return Xᵀ, of shape (p, rows). The caller must not write to it."""
        known = frame.matrix
        if known is None or known[0] is not self:
            frame.matrix = known = (self, self._recipe.plain(frame, with_response=False))
        return known[1]

    def precise_columns(self, frame: Frame) -> Pair:
        """Return [X y]ᵀ without rounding, of shape (p + 1, rows)."""
        return self._recipe.precise(frame)

    def weights(self, frame: Frame) -> Floats | None:
        weights = self.formula.weights
        return None if weights is None else self.weight_scale.plain(frame[weights])

    def products(self, frame: Frame, *, precise: bool) -> Pair:
        """Return [X y]ᵀ W [X y] of these rows."""
        if not len(frame):
            zeros = np.zeros((len(self._all_factors),) * 2)
            return Pair(zeros, zeros)
        weights = self.weights(frame)
        root = None if weights is None else np.sqrt(weights)
        if precise:
            pairs = self.precise_columns(frame)
            return precise_products(pairs if root is None else pairs * Pair(root))
        columns = self._recipe.plain(frame, with_response=True)
        if root is not None:
            columns *= root
        return Pair(plain_products([columns]))

    @lazy
    def centring(self) -> Centring:
        with localcontext(ARITHMETIC):
            return self._multiplied_out()

    def _multiplied_out(self) -> Centring:
        """Multiply out each product of (x - centre) by the binomial theorem."""
        place = {_key(factors): j for j, factors in enumerate(self._all_factors)}
        centres = {variable: scale.scaled_centre for variable, scale in self.scales.items()}
        shifts, roundings = [], []
        for key, j in place.items():
            numeric = [(f, key.count(f), centres[f.variable]) for f in dict.fromkeys(key) if f.level is None]
            terms = [(key, Decimal(1))]
            for factor, power, centre in numeric:
                if centre:
                    terms = [
                        (_less(rest, factor, k), multiple * math.comb(power, k) * Decimal(-centre) ** k)
                        for rest, multiple in terms
                        for k in range(power + 1)
                    ]
                if factor.variable not in self.whole:
                    roundings.append((j, j, float(power)))
                    if centre:
                        roundings.append((j, place[_less(key, factor, 1)], power * abs(centre)))
            shifts += [(place[rest], j, multiple) for rest, multiple in terms[1:]]
        return Centring(tuple(shifts), tuple(roundings))


def _key(factors: tuple[Factor, ...]) -> tuple[Factor, ...]:
    """The order of a product's factors does not matter."""
    return tuple(sorted(factors))


def _less(key: tuple[Factor, ...], factor: Factor, times: int) -> tuple[Factor, ...]:
    first = key.index(factor)
    return key[:first] + key[first + times :]


def _whole(survey: Survey) -> frozenset[Variable]:
    return frozenset(variable for variable, spread in survey.spreads.items() if spread.whole)


def _levels(formula: Formula, table: Table, survey: Survey) -> Levels:
    levels = {}
    for category in formula.categories:
        column, keys = table[category.column], survey.levels[category.column]
        limits.LEVELS.check(len(keys), name=column.name)
        if len(keys) == survey.n > 2:
            raise InputError(
                tr(
                    "“{name}” is different in every row, like an ID; choose another predictor.",
                    name=column.name,
                )
            )
        ordered = column.in_order(keys)
        levels[column.id] = tuple(sorted(ordered, key=lambda key: key != category.reference))
    return levels


def _regressors(formula: Formula, levels: Levels) -> tuple[Regressor, ...]:
    """As in R, a category drops its reference level where the term without it is in the model."""
    present = {tuple(sorted(term)) for term in formula.terms}
    regressors = [Regressor((), ())] if formula.intercept else []
    has_constant = formula.intercept
    for term in formula.terms:
        choices = []
        for i, variable in enumerate(term):
            if variable.column not in levels:
                choices.append([Factor(variable)])
                continue
            rest = tuple(sorted(term[:i] + term[i + 1 :]))
            keys = levels[variable.column]
            spanned = rest in present if rest else has_constant
            has_constant = has_constant or not rest
            # A lone level stays, so that it is named as redundant and does not just vanish.
            choices.append([Factor(variable, key) for key in (keys[1:] or keys if spanned else keys)])
        limits.COEFFICIENTS.check(len(regressors) + math.prod(map(len, choices)))
        regressors += [Regressor(term, factors[::-1]) for factors in product(*choices[::-1])]
    return tuple(regressors)


def _movable(formula: Formula, regressors: tuple[Regressor, ...]) -> set[Variable]:
    """Return the variables that can be shifted without changing the model: all lower terms are in it."""
    keys = {_key(regressor.factors) for regressor in regressors}
    fixed = {factor.variable for key in keys for factor in key if _less(key, factor, 1) not in keys}
    return {*formula.predictors, *([formula.response] if formula.intercept else [])} - fixed
