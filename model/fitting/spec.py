"""A spec holds all that the user has chosen about what to fit, and how."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..base import limits
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import tr, trn
from ..data.column import Column, Kind
from ..data.table import Table
from ..design.curve import Curve
from ..design.formula import Formula
from ..design.naming import term_name
from ..design.selection import Selection
from ..design.terms import Category, Term, Variable
from ..formulas.tree import Node, columns_in
from ..methods.catalogue import USUAL_METHOD
from ..methods.model import Method, Model
from ..uncertainty.classical import Classical
from ..uncertainty.kind import Uncertainty
from ..uncertainty.known import Known


@dataclass(frozen=True)
class Spec:
    response: Variable | None = None
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    categories: tuple[Category, ...] = ()
    weights: Variable | None = None
    sds: tuple[tuple[int, int], ...] = ()
    """Each pair is a column, and the column of its known uncertainties."""
    scales_errors: bool = False
    """This scales the errors that follow from known uncertainties by √(χ²/df)."""
    curve: Curve | None = None
    conditions: tuple[Node, ...] = ()
    """A row is used only if all of these hold."""
    per: str | None = None
    """The slope on a date is per this unit. None takes the one that the dates' span suggests."""
    method: Method = USUAL_METHOD
    errors: Uncertainty = field(default_factory=Classical)
    level: float = 0.95
    by: int | None = None
    """Each level of this column gets a fit of its own."""
    selection: Selection | None = None
    folds: int = 10
    seed: int = 1
    """These serve all that is random: held-out rows, cross-validation and the bootstrap."""
    also_needs: tuple[Variable, ...] = ()
    """Models that are compared are fitted to the rows that have what any of them needs."""

    @property
    def predictor_columns(self) -> list[int]:
        return list(dict.fromkeys(variable.column for term in self.terms for variable in term))

    @lazy
    def columns(self) -> set[int]:
        """These are all the columns that the spec names."""
        candidates = (v for term in self.selection.candidates for v in term) if self.selection else ()
        parts = (self.response, self.weights, *self.categories, *candidates, *self.also_needs)
        in_conditions = (column for condition in self.conditions for column in columns_in(condition))
        return {*self.predictor_columns, *(part.column for part in parts if part), *in_conditions}.union(
            *self.sds, (i for i in (self.by, self.errors.clusters) if i is not None)
        )

    def sd_of(self, column: int | None) -> int | None:
        return next((sd for owner, sd in self.sds if owner == column), None)

    def with_sd(self, column: int, sd: int | None) -> Spec:
        others = tuple(pair for pair in self.sds if pair[0] != column)
        return replace(self, sds=others if sd is None else (*others, (column, sd)))

    def errors_of(self, fit: Model) -> Uncertainty:
        are_known = fit.has_chi_squared and fit.formula.sd is not None and not self.scales_errors
        return Known() if are_known and self.errors == Classical() else self.errors.with_seed(self.seed)

    def is_category(self, table: Table, column: int) -> bool:
        return table[column].has_levels or any(category.column == column for category in self.categories)

    def formula(self, table: Table) -> Formula:
        """Check the spec against a table, and return the part of it that decides the rows and columns."""
        columns = [*map(table.by_id.__getitem__, self.columns)]
        units = {c.id: self.per or _suggested_unit(table, c) for c in columns if c.kind is Kind.DATE}
        key = (*[(column.kind, column.has_levels) for column in columns], *units.values())
        if key not in self._formulas:
            self._formulas[key] = self._checked(table, units)
        return self._formulas[key]

    @lazy
    def _formulas(self) -> dict[object, Formula]:
        """A drag asks for the formula on each frame, which with hundreds of terms would take too long."""
        return {}

    def _checked(self, table: Table, units: dict[int, str]) -> Formula:
        if self.response is None:
            raise InputError(tr("Choose a response."))
        if not self.terms:
            raise InputError(tr("Choose a predictor."))
        if (response := table[self.response.column]).kind is Kind.TEXT:
            raise InputError(tr("“{name}” holds text; choose numbers as the response.", name=response.name))
        if self.weights and (weights := table[self.weights.column]).kind is Kind.TEXT:
            raise InputError(tr("“{name}” holds text; choose numbers as the weights.", name=weights.name))
        if response.id in (predictors := self.predictor_columns):
            raise InputError(
                tr("“{name}” is the response; choose another column as a predictor.", name=response.name)
            )
        chosen = {category.column: category for category in self.categories}
        categories = {i: chosen.get(i, Category(i)) for i in predictors if self.is_category(table, i)}
        terms = _each_once(self.terms)
        for term in terms:
            _check(term, table, categories)
        counted = {Variable(i): Variable(i, per=unit) for i, unit in units.items() if i not in categories}
        terms = tuple(tuple(counted.get(variable, variable) for variable in term) for term in terms)
        formula = Formula(
            self.response, terms, self.intercept, (*categories.values(),), self.weights, self.conditions
        )
        formula = self._with_uncertainties(_as_curve(formula, self.curve) if self.curve else formula, table)
        return self._with_groups(self._with_other_needs(formula, table), table)

    def _with_other_needs(self, formula: Formula, table: Table) -> Formula:
        needs, candidates = [*self.also_needs], None
        if self.errors.clusters is not None:
            needs.append(Variable(self.errors.clusters))
        if self.selection:
            candidates = self.candidates(table, self.selection)
            needs += candidates.variables
        also_needs = tuple(variable for variable in dict.fromkeys(needs) if variable not in formula.variables)
        return replace(formula, also_needs=also_needs, selection=self.selection, candidates=candidates)

    def candidates(self, table: Table, selection: Selection) -> Formula:
        """Return the formula with all the terms that a search may pick from."""
        formula = replace(self, terms=selection.candidates, selection=None).formula(table)
        if self.method != USUAL_METHOD or self.curve or self.by is not None or formula.x_sd is not None:
            raise InputError(tr("Terms are selected for least squares, without a curve, groups or σ for x."))
        return formula

    def _with_groups(self, formula: Formula, table: Table) -> Formula:
        if self.by is None:
            return formula
        if self.by in formula.for_new_rows.columns:
            sentence = tr("“{name}” is in the model, so it cannot also make the groups.")
            raise InputError(sentence.format(name=table[self.by].name))
        return replace(formula, by=self.by, categories=(*formula.categories, Category(self.by)))

    def _with_uncertainties(self, formula: Formula, table: Table) -> Formula:
        sd = self.sd_of(formula.response.column)
        x_sds = [found for i in formula.predictor_columns if (found := self.sd_of(i)) is not None]
        for column in (table[i] for i in (sd, *x_sds) if i is not None):
            if column.kind is not Kind.NUMBER or column.id in (
                formula.response.column,
                *formula.predictor_columns,
            ):
                raise InputError(
                    tr("“{name}” cannot be the uncertainty; choose other numbers.", name=column.name)
                )
        if x_sds and (sd is None or not formula.has_one_slope):
            raise InputError(
                tr(
                    "Uncertainties in x need a line with one slope, and uncertainties in y too. "
                    "Choose those, or set σ of x to “Not known” under More options."
                )
            )
        if sd is None:
            return formula
        if self.weights:
            raise InputError(tr("The uncertainties set the weights, so leave out one or the other."))
        return replace(
            formula, weights=Variable(sd, -2, through=formula.response), x_sd=next(iter(x_sds), None)
        )

    def date_predictors(self, table: Table) -> list[Column]:
        dates = (table[i] for i in self.predictor_columns if table[i].kind is Kind.DATE)
        return [column for column in dates if not self.is_category(table, column.id)]

    def with_unit_held(self, table: Table) -> Spec:
        """Numbers that the user types rest on the unit of the dates, so it must not follow their span."""
        dates = self.date_predictors(table)
        return replace(self, per=_suggested_unit(table, dates[0])) if dates and self.per is None else self

    def with_method(self, method: Method) -> Spec:
        """Errors that the method cannot give go back to the classical ones."""
        errors = self.errors if self.errors.suits(method) else Classical()
        return replace(
            self, method=method, errors=errors, selection=self.selection if method == USUAL_METHOD else None
        )

    def without_column(self, column: int) -> Spec:
        def kept(variable: Variable | None) -> Variable | None:
            return None if variable is None or variable.column == column else variable

        is_candidate = self.selection and not all(kept(v) for term in self.selection.candidates for v in term)
        return replace(
            self,
            by=None if self.by == column else self.by,
            errors=Classical() if self.errors.clusters == column else self.errors,
            selection=None if is_candidate else self.selection,
            response=kept(self.response),
            weights=kept(self.weights),
            sds=tuple(pair for pair in self.sds if column not in pair),
            terms=tuple(term for term in self.terms if all(map(kept, term))),
            categories=tuple(c for c in self.categories if c.column != column),
            conditions=tuple(c for c in self.conditions if column not in columns_in(c)),
        )

    def with_category(self, column: int, category: Category | None) -> Spec:
        others = tuple(c for c in self.categories if c.column != column)
        return replace(self, categories=others if category is None else (*others, category))


def _as_curve(formula: Formula, curve: Curve) -> Formula:
    if formula.categories or [*map(len, formula.terms)] != [1] * len(curve.inputs):
        sentence = trn(
            "This curve takes {count} numeric predictor, without powers or products.",
            "This curve takes {count} numeric predictors, without powers or products.",
            len(curve.inputs),
        )
        raise InputError(sentence)
    return replace(formula, intercept=True, curve=curve)


def _suggested_unit(table: Table, dates: Column) -> str:
    """Three blocks tell the span well enough, and a drag has no time to look at more."""
    indices = {0, len(table.blocks) // 2, len(table.blocks) - 1} if table.size else set()
    values = np.concatenate([[np.nan], *(dates.values.read(i, table.block_length(i)) for i in indices)])
    span = np.fmax.reduce(values) - np.fmin.reduce(values)
    return "year" if span >= 2 * 365 else "hour" if span < 2 and (values % 1 > 0).any() else "day"


def _each_once(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Drop repeated terms, and put the products of different variables last, as R does."""
    distinct: dict[Term, Term] = {}
    for term in terms:
        distinct.setdefault(tuple(sorted(term)), term)
    return tuple(sorted(distinct.values(), key=lambda term: len(set(term))))


def _check(term: Term, table: Table, categories: dict[int, Category]) -> None:
    for variable in term:
        if (times := term.count(variable)) > 1:
            limits.DEGREE.check(times, term=term_name(table, term))
        if variable.column in categories and (variable.power != 1 or times > 1):
            raise InputError(
                tr(
                    "“{name}” is a category, so “{term}” has no value.",
                    name=table[variable.column].name,
                    term=term_name(table, term),
                )
            )
