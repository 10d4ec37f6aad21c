"""Least squares starts in plain doubles, and climbs to more precision only where the data needs it."""

from dataclasses import dataclass

from ...base.errors import InputError
from ...base.formatting import listed
from ...base.messages import tr, trn
from ...design.basis import Basis
from ...design.bulk import bulks_of
from ...design.design import Design
from ...design.effort import CALL, Effort
from ...design.naming import variable_name
from ..model import Method, Model
from .far_values import MOST_SHRINKING, solve_with_far_values
from .fit import LeastSquaresFit
from .solver import Demand, Solution, solve_plainly, solve_precisely

_ALWAYS_PRECISE_VALUES = 60_000
_ALWAYS_PRECISE_COEFFICIENTS = 100
_MANY_COEFFICIENTS = 40
"""Past this, precise sums of a large table are too slow to take for an estimate near 0."""
_QUICK_COEFFICIENTS = 12
"""Past this, decimals are too slow for a gesture, and doubles are tried first."""
_CALLS_PER_COLUMN = 12
_DECIMAL_COST = 25
_EXACT_COST = 40


@dataclass(frozen=True)
class LeastSquares(Method):
    key = "least-squares"
    title = tr("Least squares")
    description = tr("The usual fit, which makes the sum of the squared residuals as small as it can be.")
    makes = LeastSquaresFit
    pools_groups = True

    def fit(
        self, design: Design, previous: Model | None, effort: Effort, *, precise: bool = False
    ) -> LeastSquaresFit:
        """A caller that knows plain doubles to fall short asks for `precise` sums at once."""
        is_small = len(design.basis.regressors) <= _MANY_COEFFICIENTS
        demand = Demand.EACH_FIGURE if is_small else Demand.OVERALL
        return self._checked(design, *_solve(design, effort, precise, demand))

    def _checked(self, design: Design, basis: Basis, solution: Solution) -> LeastSquaresFit:
        formula = design.formula
        if not solution.space.kept[int(formula.intercept) :].any():
            names = [variable_name(design.table, variable) for variable in formula.predictors]
            raise InputError(
                trn("{names} does not vary.", "{names} do not vary.", len(names), names=listed(names))
            )
        return LeastSquaresFit.of(self, design, basis, solution)

    def for_its_sums(self, design: Design, effort: Effort) -> LeastSquaresFit:
        """A search or a penalty builds on this fit, and has no use for the digits of an estimate near 0."""
        return self._checked(design, *_solve(design, effort, False, Demand.OVERALL))

    def in_r(self, arguments: str) -> str:
        # R's usual tolerance would drop columns that Slopewise can tell apart.
        return f"lm({arguments}, tol = 1e-14)"


def is_always_precise(rows: int, coefficients: int) -> bool:
    """Tell whether a fit is so small that precision costs nothing."""
    return (
        coefficients <= _ALWAYS_PRECISE_COEFFICIENTS and rows * (coefficients + 1) <= _ALWAYS_PRECISE_VALUES
    )


def _solve(design: Design, effort: Effort, precise: bool, demand: Demand) -> tuple[Basis, Solution]:
    """In a gesture the sums keep the precision that they have."""
    basis, count = design.basis, len(design.basis.regressors)
    precise = precise or is_always_precise(design.survey.n, count)
    while True:
        effort.spend((count + 1) * _CALLS_PER_COLUMN * CALL)
        sums = design.cross_products(basis, effort, precise=precise)
        solution = None
        if not sums.precise:
            solution = solve_plainly(sums.total, basis.centring, Demand.ANY if effort.in_gesture else demand)
        elif effort.in_gesture and count > _QUICK_COEFFICIENTS:
            solution, effort.cut_corners = solve_plainly(sums.total, basis.centring, Demand.OVERALL), True
        if solution is None and sums.precise:
            effort.spend((count + 1) ** 3 * _DECIMAL_COST)
            solution = solve_precisely(sums.total, basis.centring)
        if solution is None:
            precise = True
        elif _lost_lower_term(basis, solution):
            basis, precise = Basis.of(design.formula, design.table, design.survey, centred=False), True
        else:
            break
    strained = sums.precise and solution.shrinking > MOST_SHRINKING
    if effort.in_gesture and (not sums.precise or (strained and len(design.table.blocks) > 1)):
        effort.cut_corners = True
    elif strained:
        return _heeding_far_values(design, effort) or (basis, solution)
    return basis, solution


def _heeding_far_values(design: Design, effort: Effort) -> tuple[Basis, Solution] | None:
    """Solve again without rounding, if a few values are the reason that so much cancels."""
    bulks = bulks_of(design)
    if not any(bulk.has_far_values for bulk in bulks.values()):
        return None
    effort.spend(_EXACT_COST * (design.work + (len(design.basis.regressors) + 1) ** 3 * _DECIMAL_COST))
    for centred in (True, False):
        afresh = Basis.of(design.formula, design.table, design.survey, centred=centred)
        basis, solution = solve_with_far_values(design.table, afresh, bulks)
        if not _lost_lower_term(basis, solution):
            break
    return basis, solution


def _lost_lower_term(basis: Basis, solution: Solution) -> bool:
    """Tell whether a centred product stands on a term that was dropped, and so cannot be mapped back."""
    kept = [*solution.space.kept.tolist(), True]
    return any(kept[j] and not kept[i] for i, j, _ in basis.centring.shifts)
