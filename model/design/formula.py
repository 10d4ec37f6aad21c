"""A formula says which rows of a table are used, and which columns are made of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..base.lazy import lazy
from ..data import computed
from ..data.table import Table
from ..formulas.tree import Node
from .curve import Curve
from .selection import Selection
from .terms import Category, Term, Variable


@dataclass(frozen=True)
class Formula:
    response: Variable
    terms: tuple[Term, ...]
    intercept: bool
    categories: tuple[Category, ...] = ()
    weights: Variable | None = None
    conditions: tuple[Node, ...] = ()
    x_sd: int | None = None
    """This column has the known uncertainties of the predictor."""
    curve: Curve | None = None
    """With a curve, the terms are only its predictors."""
    by: int | None = None
    """Each level of this column has a fit of its own. It counts as a predictor and a category."""
    also_needs: tuple[Variable, ...] = ()
    """The model does not use these, but a row without one is left out, as is a row without a cluster."""
    selection: Selection | None = None
    candidates: Formula | None = None
    """This has all the terms from which the selection was made."""

    @lazy
    def for_new_rows(self) -> Formula:
        """Rows that are only predicted or scored need no more than the model itself does."""
        return replace(self, conditions=(), also_needs=())

    @lazy
    def for_one_group(self) -> Formula:
        """The rows of a group have been picked already."""
        categories = tuple(category for category in self.categories if category.column != self.by)
        return replace(self, by=None, categories=categories, conditions=())

    @property
    def sd(self) -> int | None:
        """This column has the known uncertainties of the response, from which the weights follow."""
        return self.weights.column if self.weights and self.weights.through else None

    @lazy
    def predictors(self) -> tuple[Variable, ...]:
        terms = self.terms if self.by is None else (*self.terms, (Variable(self.by),))
        return tuple(dict.fromkeys(variable for term in terms for variable in term))

    @lazy
    def predictor_columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(variable.column for variable in self.predictors))

    @lazy
    def category_columns(self) -> tuple[int, ...]:
        return tuple(category.column for category in self.categories)

    @lazy
    def variables(self) -> tuple[Variable, ...]:
        """A row needs all of these in order to be used."""
        weights = () if self.weights is None else (self.weights,)
        x_sd = () if self.x_sd is None else (Variable(self.x_sd),)
        return tuple(dict.fromkeys((*self.predictors, self.response, *weights, *x_sd, *self.also_needs)))

    @lazy
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(variable.column for variable in self.variables))

    @lazy
    def bent_columns(self) -> set[int]:
        """Against these predictors, the fit is not a straight line."""
        if self.response.power != 1 or self.curve:
            return {*self.predictor_columns}
        repeated = (term for term in self.terms if len(term) > 1)
        twice = {v.column for term in repeated for v in term if [w.column for w in term].count(v.column) > 1}
        return twice | {variable.column for variable in self.predictors if variable.power != 1}

    def changed_blocks(self, table: Table, earlier: Table | None) -> set[int]:
        """Return the blocks in which the rows, or whether they are used, may differ from before."""
        if earlier is None:
            return set(table.blocks)
        of_conditions = (computed.changed_blocks(condition, table, earlier) for condition in self.conditions)
        return table.changed_blocks(earlier, self.columns).union(*of_conditions)

    @property
    def has_one_slope(self) -> bool:
        """This says whether the model is a straight line once its variables are transformed."""
        return len(self.terms) == len(self.predictors) == 1 and not self.categories and not self.curve

    @property
    def is_straight_line(self) -> bool:
        """This says whether this is y = a·x + b, or y = a·x, in the data's own units."""
        return self.has_one_slope and not self.bent_columns
