"""A spec checked against a table and written out in full: all that decides the estimates."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import limits
from ..base.errors import InputError
from ..base.lazy import lazy
from ..data.column import Kind
from ..data.table import Table
from ..fitting.spec import Category, Filter, Spec, Term, Variable
from .naming import term_name


@dataclass(frozen=True)
class Formula:
    response: Variable
    terms: tuple[Term, ...]
    intercept: bool
    categories: tuple[Category, ...]
    weights: Variable | None
    filters: tuple[Filter, ...]

    @staticmethod
    def of(spec: Spec, table: Table) -> Formula:
        if spec.response is None:
            raise InputError("Choose a response.")
        if not spec.terms:
            raise InputError("Choose a predictor.")
        for role, variable in (("response", spec.response), ("weights", spec.weights)):
            if variable and table[variable.column].kind is Kind.TEXT:
                name = table[variable.column].name
                raise InputError(f"“{name}” holds text; choose numbers as the {role}.")
        if spec.response.column in spec.predictor_columns:
            name = table[spec.response.column].name
            raise InputError(f"“{name}” is the response; choose another column as a predictor.")
        limits.DEGREE.check(spec.degree, f"Degree {spec.degree}")
        chosen = {category.column: category for category in spec.categories}
        categories = {
            column: chosen.get(column, Category(column))
            for column in spec.predictor_columns
            if column in chosen or table[column].has_levels
        }
        terms = _written_out(spec, set(categories))
        for term in terms:
            _check(term, table, set(categories))
        return Formula(
            spec.response, terms, spec.intercept, (*categories.values(),), spec.weights, spec.filters
        )

    @lazy
    def predictors(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @lazy
    def predictor_columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(variable.column for variable in self.predictors))

    @lazy
    def category_columns(self) -> tuple[int, ...]:
        return tuple(category.column for category in self.categories)

    @lazy
    def variables(self) -> tuple[Variable, ...]:
        """All that a row needs in order to be used."""
        weights = () if self.weights is None else (self.weights,)
        return tuple(dict.fromkeys((*self.predictors, self.response, *weights)))

    @lazy
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys([v.column for v in self.variables] + [f.column for f in self.filters]))

    @property
    def is_straight_line(self) -> bool:
        """Whether this is y = a·x + b, or y = a·x, in the data's own units."""
        plain = self.response.power == 1 and not self.categories
        return plain and self.terms == ((self.predictors[0].plain,),)


def _written_out(spec: Spec, categories: set[int]) -> tuple[Term, ...]:
    """Each term once, powers after their base, and products of different variables last."""
    terms: dict[Term, Term] = {}
    for term in spec.terms:
        numeric = len(term) == 1 and term[0].column not in categories
        for power in range(1, (spec.degree if numeric else 1) + 1):
            terms.setdefault(tuple(sorted(term * power)), term * power)
    return tuple(sorted(terms.values(), key=lambda term: len(set(term))))


def _check(term: Term, table: Table, categories: set[int]) -> None:
    for variable in term:
        if term.count(variable) > 1:
            limits.DEGREE.check(term.count(variable), f"“{term_name(table, term)}”")
        if variable.column in categories and (variable.power != 1 or term.count(variable) > 1):
            name = table[variable.column].name
            raise InputError(f"“{name}” is a category, so “{term_name(table, term)}” has no value.")
