"""A few values may dwarf the rest, as 1e16 does beside 1. Such data is summed without any rounding."""

from __future__ import annotations

import math
from decimal import Context, Decimal, localcontext

import numpy as np

from ...base.arrays import Array, Floats
from ...base.errors import InputError
from ...base.messages import tr
from ...base.pairs import Pair, power_of_two_above
from ...data.table import Table
from ...design.basis import Basis
from ...design.bulk import Bulk
from ...design.naming import variable_name
from ...design.products import exact_products
from ...design.rows import Rows
from ...design.scaling import Scale
from ...design.terms import Variable
from .solver import Solution, solve_exactly

MOST_SHRINKING = 1e18
"""Past this, sums of 32 digits leave fewer than 12."""
_MOST_BITS = 700
"""A column whose values differ in size by more could not be squared in doubles."""
_DIGITS_PER_BIT = 1.3
"""Eliminating a column can cancel the fourth power of its range."""
_ALL_DIGITS = Context(prec=400 + int(_DIGITS_PER_BIT * _MOST_BITS))


def solve_with_far_values(table: Table, basis: Basis, bulks: dict[Variable, Bulk]) -> tuple[Basis, Solution]:
    """The basis is moved to the bulk of the data, with units halfway between that and the far values."""
    scales = {
        variable: Scale(bulks[variable].centre if scale.centre else 0.0, _halfway(bulks[variable]))
        for variable, scale in basis.scales.items()
    }
    basis = basis.rescaled(scales)
    usual_sizes = _usual_sizes(table, basis, bulks)
    gram = evened = np.full((len(usual_sizes),) * 2, Decimal(0))
    with localcontext(_ALL_DIGITS):
        for index in table.blocks:
            if len(rows := Rows.of_block(table, basis.formula, index).used()):
                columns, weights = basis.precise_columns(rows), basis.weights(rows)
                gram = gram + exact_products(columns if weights is None else columns * Pair(weights**0.5))
                excess = (np.abs(columns.high).T / usual_sizes).max(axis=1).clip(1)
                evened = evened + exact_products(columns.scaled(1 / power_of_two_above(excess)))
        return basis, solve_exactly(gram, evened, basis.centring)


def _halfway(bulk: Bulk) -> int:
    return max(-1000, min(1000, (math.frexp(bulk.spread)[1] + math.frexp(bulk.reach)[1]) // 2))


def _usual_sizes(table: Table, basis: Basis, bulks: dict[Variable, Bulk]) -> list[float]:
    """Return the size of an ordinary value in each column of [X y]."""
    terms = [[f.variable for f in regressor.factors if f.level is None] for regressor in basis.regressors]
    sizes = []
    for variables in [*terms, [basis.formula.response]]:
        if sum(math.log2(bulks[v].reach) - math.log2(bulks[v].spread) for v in variables) > _MOST_BITS:
            furthest = max(variables, key=lambda v: bulks[v].reach / bulks[v].spread)
            raise InputError(
                tr(
                    "A value of {name} is too far from the others to be fitted with them; "
                    "correct or exclude it.",
                    name=variable_name(table, furthest),
                )
            )
        offsets = {v: abs(bulks[v].centre - basis.scales[v].centre) for v in variables}
        sizes.append(math.prod((bulks[v].spread + offsets[v]) / basis.scales[v].unit for v in variables))
    return sizes


def exact_residuals(columns: Pair, coefficients: Array) -> Floats:
    """Return the scaled residuals of rows of [X y] whose terms cancel in more than 32 digits."""
    with localcontext(_ALL_DIGITS):
        exact = columns.as_decimals()
        return np.asarray(exact[-1] - coefficients @ exact[:-1], float)
