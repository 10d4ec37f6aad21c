"""Arrays go to the same least squares as the window's table, after one quick try in their own layout."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..base import limits
from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.messages import tr
from ..base.pairs import Pair, total
from ..data.blocks import BLOCK, Blocks
from ..data.column import NO_VALUES, Column
from ..data.table import Table
from ..design.basis import Basis
from ..design.bulk import Bulk
from ..design.design import Design
from ..design.effort import Effort
from ..design.formula import Formula
from ..design.products import plain_products
from ..design.terms import Variable
from ..methods.least_squares.method import LeastSquares, is_always_precise
from ..methods.least_squares.solver import Demand, Solution, solve_plainly
from .arrays import check_finite, check_lengths

_SAMPLE_ROWS = 256
_SUSPECT_SHRINKING = 1e10
"""Either the fit is near perfect, or a few far values hide the rest."""
_FEW_BLOCKS = 16
"""So few add up without a rounding error that matters."""
_CACHED_VALUES = 1 << 16


def fit_arrays(x: Floats, y: Floats, weights: Floats | None, *, intercept: bool) -> tuple[Basis, Solution]:
    """Fit y, of shape (n,), on the columns of x, of shape (n, predictors)."""
    check_lengths(X=x, y=y)
    limits.COEFFICIENTS.check(count := x.shape[1] + intercept)
    if len(y) < 1 + intercept:
        raise InputError(tr("A line needs at least two points."))
    formula, others = _formula(x.shape[1], intercept), {"y": y}
    if weights is not None:
        formula, others = (
            replace(formula, weights=Variable(x.shape[1] + 1)),
            others | {"sample_weight": weights},
        )
    elif not is_always_precise(len(y), count) and (solved := _in_one_pass(x, y, formula)):
        return solved
    check_finite(x, "X")
    check_finite(y, "y")
    design = Design.of(_table(x, others), formula, None, Effort())
    fit = LeastSquares().fit(design, None, Effort(), precise=weights is None)
    return fit.basis, fit.solution


@lru_cache(16)
def _formula(predictors: int, intercept: bool) -> Formula:
    return Formula(Variable(predictors), tuple((Variable(j),) for j in range(predictors)), intercept)


def _table(x: Floats, others: dict[str, Floats]) -> Table:
    blocks = [np.ascontiguousarray(x[start : start + BLOCK].T) for start in range(0, len(x), BLOCK)]
    columns = [
        Column(j, f"X[:, {j}]", values=Blocks(NO_VALUES.fill, parts))
        for j, parts in enumerate(zip(*blocks, strict=True))
    ]
    for name, values in others.items():
        columns.append(Column(len(columns), name, values=NO_VALUES.holding(values)))
    return Table((*columns,), len(x), ((0, len(x)),))


def _in_one_pass(x: Floats, y: Floats, formula: Formula) -> tuple[Basis, Solution] | None:
    """Centre on a sample, and skip the survey. Whatever is unusual spoils the sums, and is turned down."""
    step = max(1, len(y) // _SAMPLE_ROWS) | 1
    with np.errstate(all="ignore"):
        centre = np.append(x[::step].mean(axis=0), y[::step].mean()) * formula.intercept
        blocks = np.array([*_block_products(x, y, centre, formula.intercept)])
        gram = total(blocks) if len(blocks) > _FEW_BLOCKS else Pair(blocks.sum(axis=0))
    squares = gram.high.diagonal()
    if not ((squares < 1e150) & (squares > 1e-150)).all():
        return None
    basis = Basis.about(formula, centre.tolist())
    solution = solve_plainly(gram, basis.centring, Demand.LINE_ONLY)
    if solution is None:
        return None
    if solution.shrinking > _SUSPECT_SHRINKING:
        reaches = np.sqrt(squares[int(formula.intercept) :] / len(y))
        columns = zip((*x[::step].T, y[::step]), centre - reaches, centre + reaches, strict=True)
        if any(Bulk.of(*column).has_far_values for column in columns):
            return None
    return basis, solution


def _block_products(x: Floats, y: Floats, centre: Floats, intercept: bool) -> Iterator[Floats]:
    """The buffers are reused and fit the cache, and keep the layout in which `x` came."""
    length = min(len(y), max(_CACHED_VALUES // (x.shape[1] + 1), 2048))
    centres, x_buffer = np.empty_like(x[:length]), np.empty_like(x[:length])
    centres[:] = centre[:-1]
    ones, y_buffer = np.ones(length), np.empty(length)
    for start in range(0, len(y), length):
        rows, count = slice(start, start + length), min(length, len(y) - start)
        offsets = centre[0] if x.shape[1] == 1 else centres[:count]
        predictors = np.subtract(x[rows], offsets, out=x_buffer[:count]).T
        response = np.subtract(y[rows], centre[-1], out=y_buffer[:count])
        group = predictors[0] if len(predictors) == 1 else predictors
        yield plain_products([ones[:count], group, response] if intercept else [group, response])
