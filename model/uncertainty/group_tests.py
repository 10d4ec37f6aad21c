"""These test whether the groups have the same slopes, and the same lines, with the chosen errors."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import ratio
from ..base.errors import InputError
from ..base.messages import tr
from ..design.design import Design
from ..design.effort import Effort
from ..design.terms import Variable
from ..methods.groups.fit import GroupedFit
from ..methods.linear import as_linear
from .covariance import FTest, Uncertainty, wald
from .inference import Inference


class GroupTests(NamedTuple):
    same_slopes: FTest | None = None
    same_lines: FTest | None = None

    @staticmethod
    def of(fit: GroupedFit, errors: Uncertainty, parts: Sequence[Inference]) -> GroupTests:
        with suppress(InputError):
            if len(parts) > 1 and fit.has_errors and fit.sse:
                if fit.method.pools_groups:
                    return _from_products(fit, errors)
                if fit.formula.curve and not errors.passes_over_rows:
                    return _against_one_curve(fit, errors)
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


def _from_products(fit: GroupedFit, errors: Uncertainty) -> GroupTests:
    """The effects of the pooled model follow the order of its terms, so each test is of the last few."""
    formula, each = fit.formula, (Variable(fit.column.id),)
    offsets, products = [each] if formula.intercept else [], [term + each for term in formula.terms]
    with_products = replace(formula, by=None, terms=(*formula.terms, *offsets, *products))
    pooled = as_linear(fit.method.fit(Design.of(fit.table, with_products, None, Effort()), None, Effort()))
    covariance = errors.covariance(pooled)

    def test(terms: list[tuple[Variable, ...]]) -> FTest | None:
        if not (count := int(np.count_nonzero(pooled.basis.columns_of(terms) & pooled.space.kept))):
            return None
        gain = covariance.wald(pooled.effects, pooled.rank - count)
        return FTest.of(gain, count, covariance.df or errors.df(pooled))

    return GroupTests(test(products), test(offsets + products))


def _against_one_curve(fit: GroupedFit, errors: Uncertainty) -> GroupTests:
    formula = replace(fit.formula.for_one_group, conditions=fit.formula.conditions)
    formula = replace(formula, also_needs=(*formula.also_needs, Variable(fit.column.id)))
    common = fit.method.fit(Design.of(fit.table, formula, None, Effort()), None, Effort())
    sse = common.sse * (common.unit / fit.unit) ** 2 * fit.weight_unit_of(common)
    gain = ratio(max(sse - fit.sse, 0), errors.noise(fit) ** 2)
    return GroupTests(None, FTest.of(gain, fit.rank - common.rank, errors.df(fit)))


def _from_estimates(fit: GroupedFit, errors: Uncertainty, parts: Sequence[Inference]) -> GroupTests:
    """Test the differences from the first group. Clusters may span groups, so their errors are of all."""
    per_unit = np.nan_to_num(fit.in_user_units(np.ones(len(fit.estimates))))
    if errors.passes_over_rows:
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
