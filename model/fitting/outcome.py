"""From a table and a spec to a fit, redoing only the blocks that changed since the last one."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from ..base.errors import InputError
from ..base.formatting import counted, listed
from ..base.pairs import Pair
from ..data.table import Table
from ..design.basis import Basis
from ..design.formula import Formula
from ..design.naming import variable_name
from ..design.rows import Rows, Why
from ..design.sum_tree import SumTree
from ..design.survey import NO_ROWS, Survey
from ..methods.least_squares.far_values import MOST_CANCELLATION, bulks_of, solve_with_far_values
from ..methods.least_squares.fit import Fit
from ..methods.least_squares.solver import Demand, Solution, solve
from .spec import Spec

ALWAYS_PRECISE_VALUES = 60_000
_ALWAYS_PRECISE_COEFFICIENTS = 100
MANY_COEFFICIENTS = 40
"""Past this, precise sums of a large table are too slow to take for an estimate near 0."""
_PRECISE_COST = 6
"""Work is counted in values passed over in plain doubles."""
_EXACT_COST = 40
_DECIMAL_COST = 25


class OverBudget(Exception):
    """The fit would take longer than its caller can wait."""


@dataclass(frozen=True)
class _Sums:
    basis: Basis
    precise: bool
    products: SumTree[Pair] = field(default_factory=SumTree)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A fit, or a sentence on why there is none, with the sums that make the next fit quick."""

    table: Table
    spec: Spec
    formula: Formula | None = None
    surveys: SumTree[Survey] = field(default_factory=SumTree)
    sums: _Sums | None = None
    fit: Fit | None = None
    problem: str = ""
    rough: bool = False
    """Solved in a gesture, with no check that plain doubles suffice."""

    def is_of(self, table: Table, spec: Spec, in_gesture: bool) -> bool:
        return self.table is table and self.spec == spec and (in_gesture or not self.rough)

    @property
    def survey(self) -> Survey:
        return self.surveys.total if self.surveys.levels else NO_ROWS

    def required(self) -> Fit:
        if self.fit is None:
            raise InputError(self.problem)
        return self.fit


def refit(
    table: Table,
    spec: Spec,
    previous: Outcome | None = None,
    *,
    budget: float = math.inf,
    in_gesture: bool = False,
) -> Outcome:
    """Any thread may call this. In a gesture the precision stays as it is."""
    outcome = Outcome(table, spec)
    try:
        formula = Formula.of(spec, table)
        if previous is None or previous.formula != formula:
            previous, changed = outcome, set(table.blocks)
        else:
            formula = previous.formula  # It has its derived tuples already.
            changed = table.changed_blocks(previous.table, formula.columns)
        job = _Job(table, formula, budget)
        outcome = Outcome(table, spec, formula, job.surveys(previous.surveys, changed))
        _check_rows(outcome.survey, formula, table)
        sums, solution = job.solve(outcome.survey, previous.sums, changed, in_gesture)
        basis, strained = sums.basis, sums.precise and solution.cancellation > MOST_CANCELLATION
        rough = in_gesture and (not sums.precise or (strained and len(table.blocks) > 1))
        outcome = replace(outcome, sums=sums, rough=rough)
        if strained and not rough:
            basis, solution = job.heed_far_values(outcome.survey, basis, solution)
        if not solution.kept[int(formula.intercept) :].any():
            names = [variable_name(table, variable) for variable in formula.predictors]
            raise InputError(f"{listed(names)} {'does' if len(names) == 1 else 'do'} not vary.")
        return replace(outcome, fit=Fit(table, spec, outcome.survey, basis, solution))
    except InputError as problem:
        return replace(outcome, problem=str(problem))


def _check_rows(survey: Survey, formula: Formula, table: Table) -> None:
    if survey.negative_weight is not None:
        row = table.order.number_of(survey.negative_weight)
        raise InputError(f"Row {row:,} has a negative weight; correct it or exclude the row.")
    if survey.n == 0 and table.order.count:
        reason = max((r for r in survey.unused if r.why is not Why.DELETED), key=survey.unused.__getitem__)
        raise InputError(
            f"No row can be used: {counted(survey.unused[reason], 'row')} {reason.wording(table)}."
        )
    if survey.n == 0:
        raise InputError("Add two points to get a line.")
    if survey.n == 1 and formula.intercept:
        raise InputError("Add a second point to get a line.")


@dataclass
class _Job:
    table: Table
    formula: Formula
    budget: float

    def _spend(self, blocks: set[int], per_row: int, besides: int = 0) -> None:
        self.budget -= per_row * sum(map(self.table.block_length, blocks)) + besides
        if self.budget < 0:
            raise OverBudget

    def _rows(self, index: int) -> Rows:
        return Rows.of_block(self.table, self.formula, index)

    def surveys(self, earlier: SumTree[Survey], changed: set[int]) -> SumTree[Survey]:
        if not self.table.size:
            return SumTree()
        self._spend(changed, len(self.formula.variables))
        leaves = {index: Survey.of(self._rows(index)) for index in changed}
        return earlier.updated(len(self.table.blocks), leaves)

    def solve(
        self, survey: Survey, earlier: _Sums | None, changed: set[int], in_gesture: bool
    ) -> tuple[_Sums, Solution]:
        kept = earlier and earlier.basis.kept_for(self.table, survey)
        basis = kept or Basis.of(self.formula, self.table, survey)
        count = len(basis.regressors)
        few = count <= MANY_COEFFICIENTS
        sums = _Sums(
            basis, count <= _ALWAYS_PRECISE_COEFFICIENTS and survey.n * (count + 1) <= ALWAYS_PRECISE_VALUES
        )
        if earlier and kept and (earlier.precise or not sums.precise):
            sums = replace(earlier, basis=kept)
        demand = Demand.ANY if in_gesture else Demand.EACH_FIGURE if few else Demand.OVERALL
        while True:
            sums = self._summed(sums, changed)
            solution = solve(sums.products.total, sums.basis.centring, None if sums.precise else demand)
            if solution is None:
                sums = _Sums(sums.basis, precise=True)
            elif _lost_lower_term(sums.basis, solution):
                sums = _Sums(Basis.of(self.formula, self.table, survey, centred=False), True)
            else:
                return sums, solution

    def heed_far_values(self, survey: Survey, basis: Basis, solution: Solution) -> tuple[Basis, Solution]:
        """Solve again without rounding, if a few values are the reason that so much cancels."""
        bulks = bulks_of(self.table, self.formula, survey)
        if not any(bulk.has_far_values for bulk in bulks.values()):
            return basis, solution
        count = len(basis.regressors) + 1
        self._spend(set(self.table.blocks), count * _EXACT_COST, count**3 * _EXACT_COST * _DECIMAL_COST)
        for centred in (True, False):
            afresh = Basis.of(self.formula, self.table, survey, centred=centred)
            basis, solution = solve_with_far_values(self.table, afresh, bulks)
            if not _lost_lower_term(basis, solution):
                break
        return basis, solution

    def _summed(self, sums: _Sums, changed: set[int]) -> _Sums:
        blocks = changed if sums.products.levels else set(self.table.blocks)
        count = len(sums.basis.regressors) + 1
        if sums.precise:
            self._spend(blocks, count * _PRECISE_COST, count**3 * _DECIMAL_COST)
        else:
            self._spend(blocks, count, count**3 // 4)
        leaves = {i: sums.basis.products(self._rows(i).used(), precise=sums.precise) for i in blocks}
        return replace(sums, products=sums.products.updated(len(self.table.blocks), leaves))


def _lost_lower_term(basis: Basis, solution: Solution) -> bool:
    """Whether a centred product stands on a term that was dropped, and so cannot be mapped back."""
    kept = [*solution.kept, True]
    return any(kept[j] and not kept[i] for i, j, _ in basis.centring.shifts)
