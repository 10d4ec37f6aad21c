"""A design is a formula applied to a table. It is what every method is given to fit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import language, tr
from ..data import edits
from ..data.table import Flag, Table
from .basis import Basis
from .cross_products import CrossProducts
from .effort import CALL, Effort
from .formula import Formula
from .reasons import Why
from .rows import Rows
from .sum_tree import SumTree
from .survey import NO_ROWS, Survey
from .terms import Variable

_CALLS_PER_VARIABLE = 8


@dataclass(eq=False)
class Design:
    table: Table
    formula: Formula
    surveys: SumTree[Survey]
    _sums: CrossProducts | None
    """These are the last that any method asked for, perhaps of an earlier version. Nothing else changes."""

    @staticmethod
    def of(table: Table, formula: Formula, earlier: Design | None, effort: Effort) -> Design:
        """Survey the rows. With an earlier design of the same formula, only edited blocks are visited."""
        if earlier is None or earlier.formula != formula:
            earlier = None
        elif earlier.table is table:
            return earlier
        else:
            formula = earlier.formula  # It has its derived tuples already.
        if not table.size:
            return Design(table, formula, SumTree(), None)
        changed = formula.changed_blocks(table, earlier.table if earlier else None)
        values = sum(table.block_length(index) + _CALLS_PER_VARIABLE * CALL for index in changed)
        effort.spend(values * len(formula.variables))
        leaves = {index: Survey.of(Rows.of_block(table, formula, index)) for index in changed}
        surveys = (earlier.surveys if earlier else SumTree()).updated(len(table.blocks), leaves)
        return Design(table, formula, surveys, earlier._sums if earlier else None)

    def without(self, slots: Ints, flag: int = Flag.HELD_OUT) -> Design:
        """Return the design with these rows given no weight, as for one fold. No value is copied."""
        return Design.of(edits.set_flag(self.table, slots, flag, True), self.formula, self, Effort())

    @property
    def survey(self) -> Survey:
        return self.surveys.total if self.surveys.levels else NO_ROWS

    def blocks(self) -> Iterator[Rows]:
        return (Rows.of_block(self.table, self.formula, index) for index in self.table.blocks)

    def used_rows(self) -> Iterator[Rows]:
        return (rows for index in self.table.blocks if len(rows := self._used_in(index)))

    def _used_in(self, index: int) -> Rows:
        """The survey knows where every row is used, which saves looking again."""
        rows = Rows.of_block(self.table, self.formula, index)
        return rows if self.surveys.levels[0][index].n == len(rows) else rows.used()

    @lazy
    def basis(self) -> Basis:
        """The earlier basis is kept for as long as it suits the data, and with it the cross-products."""
        self._check_rows()
        kept = self._sums.basis.kept_for(self.table, self.survey) if self._sums else None
        return kept or Basis.of(self.formula, self.table, self.survey)

    @property
    def names(self) -> list[str]:
        """These name the columns of the basis. The intercept's name is empty."""
        if (readers := language()) not in self._names:
            self._names[readers] = [regressor.name(self.table) for regressor in self.basis.regressors]
        return self._names[readers]

    @lazy
    def _names(self) -> dict[str, list[str]]:
        return {}

    @lazy
    def usual_values(self) -> dict[int, float]:
        """A predictor that is not being varied stands at its mean, or at its reference level."""
        levels, survey = self.basis.levels, self.survey
        return {
            i: levels[i][0] if i in levels else survey.mean(Variable(i))
            for i in self.formula.predictor_columns
        }

    @property
    def work(self) -> int:
        """A pass over every row touches this many values."""
        return self.table.size * (len(self.basis.regressors) + 1)

    def cross_products(self, basis: Basis, effort: Effort, *, precise: bool) -> CrossProducts:
        """Return them at least as precise as was asked, summing only what has changed since last time."""
        sums = self._sums
        if sums is None or not basis.has_columns_of(sums.basis) or (precise and not sums.precise):
            sums = CrossProducts(basis, precise)
        self._sums = sums = replace(sums, basis=basis).of(self.table, self._used_in, effort)
        return sums

    def _check_rows(self) -> None:
        survey, table = self.survey, self.table
        if survey.negative_weight is not None:
            row = table.order.number_of(survey.negative_weight)
            if self.formula.sd is not None:
                raise InputError(
                    tr("Row {row:,} has a negative uncertainty; correct it or exclude the row.", row=row)
                )
            raise InputError(tr("Row {row:,} has a negative weight; correct it or exclude the row.", row=row))
        if survey.n == 0 and table.order.count:
            reason = max(
                (r for r in survey.unused if r.why is not Why.DELETED), key=survey.unused.__getitem__
            )
            raise InputError(
                tr("No row can be used: {rows}.", rows=reason.tally(table, survey.unused[reason]))
            )
        if survey.n == 0:
            raise InputError(tr("Add two points to get a line."))
        if survey.n == 1 and self.formula.intercept:
            raise InputError(tr("Add a second point to get a line."))
