"""These test whether the groups have the same slopes, and the same lines, with the chosen errors."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.errors import InputError
from ..base.messages import tr
from ..design.design import Design
from ..design.effort import Effort
from ..design.formula import Formula
from ..design.terms import Variable
from ..methods.groups.fit import GroupedFit
from ..methods.linear import as_linear
from ..methods.model import HasInfluence, Model
from .bootstrap import Bootstrap
from .covariance import wald
from .f_test import FTest, from_squares
from .inference import Inference
from .kind import Uncertainty


class GroupTests(NamedTuple):
    same_slopes: FTest | None = None
    same_lines: FTest | None = None

    @staticmethod
    def of(fit: GroupedFit, errors: Uncertainty, parts: Sequence[Inference]) -> GroupTests:
        with suppress(InputError):
            if len(parts) > 1 and fit.has_errors and fit.sse:
                if isinstance(fit, HasInfluence) and not errors.passes_over_rows:
                    return _from_squares(fit, errors)
                if fit.method.pools_groups:
                    return _from_products(fit, errors)
                return _from_estimates(fit, errors, parts)
        return GroupTests()

    def verdicts(self, level: float, *, of_curves: bool) -> list[str]:
        slopes = (tr("The slopes differ: {figures}."), tr("The slopes do not clearly differ: {figures}."))
        lines = (tr("The lines differ: {figures}."), tr("The lines do not clearly differ: {figures}."))
        if of_curves:
            lines = (tr("The curves differ: {figures}."), tr("The curves do not clearly differ: {figures}."))
        return [
            (differ if test.p < 1 - level else alike).format(figures=test.text)
            for test, (differ, alike) in zip(self, (slopes, lines), strict=True)
            if test and test.p >= 0
        ]


def _fitted(fit: GroupedFit, formula: Formula) -> Model:
    return fit.method.fit(Design.of(fit.table, formula, None, Effort()), None, Effort())


def _from_squares(fit: GroupedFit, errors: Uncertainty) -> GroupTests:
    """See how much the sum of squares grows if the groups have to share their slopes, or everything."""
    formula, each = fit.formula, (Variable(fit.column.id),)

    def test(shared: Formula) -> FTest | None:
        other = _fitted(fit, shared)
        return from_squares(other, fit, errors) if fit.rank > other.rank else None

    needs = formula.also_needs + each
    lines = test(replace(formula.for_one_group, conditions=formula.conditions, also_needs=needs))
    if formula.curve or not formula.intercept:
        return GroupTests(None if formula.curve else lines, lines)
    return GroupTests(test(replace(formula, by=None, terms=(*formula.terms, each))), lines)


def _from_products(fit: GroupedFit, errors: Uncertainty) -> GroupTests:
    """The effects of the pooled model follow the order of its terms, so each test is of the last few."""
    formula, each = fit.formula, (Variable(fit.column.id),)
    offsets, products = [each] if formula.intercept else [], [term + each for term in formula.terms]
    pooled = as_linear(_fitted(fit, replace(formula, by=None, terms=(*formula.terms, *offsets, *products))))
    covariance = errors.covariance(pooled)

    def test(terms: list[tuple[Variable, ...]]) -> FTest | None:
        if not (count := int(np.count_nonzero(pooled.basis.columns_of(terms) & pooled.space.kept))):
            return None
        gain = covariance.wald(pooled.effects, pooled.rank - count)
        return FTest.of(gain, count, covariance.df or errors.df(pooled))

    return GroupTests(test(products), test(offsets + products))


def _from_estimates(fit: GroupedFit, errors: Uncertainty, parts: Sequence[Inference]) -> GroupTests:
    """Test the differences from the first group. Clusters may span groups, so their errors are of all."""
    per_unit = np.nan_to_num(fit.per_unit)
    is_apart = not errors.passes_over_rows or (isinstance(errors, Bootstrap) and errors.clusters is None)
    if not is_apart:
        whole = errors.covariance(fit)
        covariance, df = whole.of(fit.estimate_gradients * per_unit), whole.df or errors.df(fit)
    else:
        covariance, df = np.zeros((len(per_unit),) * 2), errors.df(fit)
        for own, part in zip(fit.estimate_places.values(), parts, strict=True):
            covariance[own, own] = part.covariance.of(part.fit.estimate_gradients * per_unit[own])
    places = np.arange(len(per_unit)).reshape(len(parts), -1)
    places = places[:, per_unit[places[0]] != 0]

    def test(chosen: slice) -> FTest:
        picks = np.eye(len(per_unit))[places[:, chosen]]
        contrasts = (picks[1:] - picks[0]).reshape(-1, len(per_unit))
        sds = np.sqrt(np.einsum("ij,jk,ik->i", contrasts, covariance, contrasts))
        contrasts /= np.where(sds > 0, sds, np.nan)[:, None]
        return FTest.of(
            wald(contrasts @ fit.estimates, contrasts @ covariance @ contrasts.T), len(contrasts), df
        )

    return GroupTests(None if fit.formula.curve else test(slice(-1, None)), test(slice(None)))
