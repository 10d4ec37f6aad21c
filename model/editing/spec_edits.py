"""These change the response and the predictors in such a way that the model stays sensible."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..base import limits
from ..base.errors import InputError
from ..base.messages import tr
from ..data import computed
from ..data.table import Table
from ..design.curve import Curve, typed_curve
from ..design.named_curves import NAMED_CURVES
from ..design.terms import Category, Term, Variable, power_term
from ..fitting.guess import could_predict, guess_spec
from ..fitting.spec import Spec
from ..formulas.write import bracketed
from ..methods.catalogue import USUAL_METHOD
from ..uncertainty.classical import Classical


def grouped_terms(spec: Spec) -> list[list[Term]]:
    """Put the powers of each variable together. A product of different variables stands alone."""
    groups: dict[Term, list[Term]] = {}
    for term in spec.terms:
        groups.setdefault(term[:1] if len(set(term)) == 1 else term, []).append(term)
    return [*groups.values()]


def numeric_powers(spec: Spec, table: Table) -> dict[Variable, set[int]]:
    """Return the powers in which each numeric variable stands alone."""
    powers: dict[Variable, set[int]] = {}
    for term in spec.terms:
        if len(set(term)) == 1 and not spec.is_category(table, term[0].column):
            powers.setdefault(term[0], set()).add(len(term))
    return powers


def common_degree(spec: Spec, table: Table) -> int | None:
    """Return d if every numeric predictor has the powers 1 to d, and no others."""
    powers = numeric_powers(spec, table).values()
    degree = max(map(max, powers), default=1)
    return degree if all(len(own) == degree for own in powers) else None


def with_powers(spec: Spec, powers: dict[Variable, Collection[int]]) -> Spec:
    """Give these variables these powers, in the place of those that they had."""
    terms: list[Term] = []
    for term in spec.terms:
        is_changed = len(set(term)) == 1 and term[0] in powers
        terms += [term[:1] * power for power in sorted(powers[term[0]])] if is_changed else [term]
    return _with_terms(spec, terms)


def with_degree(spec: Spec, table: Table, degree: int) -> Spec:
    return with_powers(
        replace(spec, curve=None), dict.fromkeys(numeric_powers(spec, table), _powers_up_to(degree))
    )


def x_of(spec: Spec, table: Table) -> Variable | None:
    """Return the variable that x stands for in a curve."""
    return next(iter(numeric_powers(spec, table)), None)


def with_curve(spec: Spec, table: Table, curve: Curve, columns: Sequence[int | None] = (None,)) -> Spec:
    """`columns` are the curve's predictors, where None is the present x. Each keeps its transform."""
    present: dict[int | None, Variable | None] = {v.column: v for v in numeric_powers(spec, table)}
    present[None] = x_of(spec, table)
    variables = [present.get(i) if i is None or i in present else Variable(i) for i in columns]
    if None in variables:
        raise InputError(tr("A curve needs a numeric predictor."))
    spec = _with_terms(spec, ((variable,) for variable in variables if variable))
    categories = tuple(category for category in spec.categories if category.column not in columns)
    return replace(
        spec, curve=curve, method=USUAL_METHOD, selection=None, categories=categories
    ).with_unit_held(table)


def curve_text(spec: Spec, table: Table) -> str:
    """Write the spec's curve as it would be typed, with x for a lone predictor."""
    names = [bracketed(table[i].name) for i in spec.predictor_columns]
    if spec.curve is None or len(names) != len(spec.curve.inputs) > 1:
        return ""
    is_x = len(spec.curve.inputs) == 1 and not (table.named("x") and names)
    return spec.curve.written(lambda place: "x" if is_x else names[place])


def with_typed_curve(spec: Spec, table: Table, text: str) -> Spec:
    """The text is a named curve's key, or a formula. One that spells out a named curve becomes that curve."""
    if named := NAMED_CURVES.get(text.strip().lower()):
        return with_curve(spec, table, named.curve)
    x = x_of(spec, table)
    curve, columns = typed_curve(text, table, spec.response and spec.response.column, x and x.column)
    known = (named.curve for named in NAMED_CURVES.values() if named.curve.formula == curve.formula)
    return with_curve(spec, table, next(known, curve), columns)


def with_powers_added(spec: Spec, table: Table, degree: int) -> Spec:
    """Follow each plain numeric term with its powers, and take none away."""
    numeric, terms = {(variable,) for variable in numeric_powers(spec, table)}, list[Term]()
    for term in spec.terms:
        terms += [term * power for power in _powers_up_to(degree)] if term in numeric else [term]
    return _with_terms(spec, terms)


def _powers_up_to(degree: int) -> range:
    limits.DEGREE.check(degree, term=f"x^{degree}")
    return range(1, degree + 1)


def with_variable(spec: Spec, old: Variable, new: Variable) -> Spec:
    """Powers and products follow the variable."""
    return _with_terms(spec, (tuple(new if v == old else v for v in term) for term in spec.terms))


def with_transform(spec: Spec, old: Variable, power: float) -> Spec:
    """Use a power of the variable's column in its place. A whole power takes the place of all its powers."""
    new = power_term(old.column, power)
    if len(new) == 1:
        return with_variable(spec, old, new[0])
    terms = with_powers(spec, {old: [1]}).terms
    return _with_terms(
        spec, (tuple(v for part in t for v in (new if part == old else (part,))) for t in terms)
    )


def with_more_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    return _with_terms(spec, (*spec.terms, *terms))


def without_terms(spec: Spec, group: Collection[Term]) -> Spec:
    """Products go with a variable that they contain."""
    variables = {term[0] for term in group if len(set(term)) == 1}
    return _with_terms(
        spec, (term for term in spec.terms if term not in group and variables.isdisjoint(term))
    )


def with_predictor_columns(spec: Spec, column_ids: Collection[int], *, used: bool) -> Spec:
    """Add these columns as plain terms, or drop every term that has one of them."""
    if used:
        known = set(spec.predictor_columns)
        return with_more_terms(spec, ((Variable(i),) for i in column_ids if i not in known))
    dropped = set(column_ids)
    return _with_terms(spec, (term for term in spec.terms if dropped.isdisjoint(v.column for v in term)))


def with_all_columns(spec: Spec, table: Table, spared: Collection[int] = ()) -> Spec:
    """Add each column that has no other role. IDs stay out."""
    taken = {*spared, *with_other_roles(spec, table)}
    free = [column.id for column in table.columns if column.id not in taken and could_predict(table, column)]
    return with_predictor_columns(spec, free, used=True)


def with_other_roles(spec: Spec, table: Table) -> set[int | None]:
    """These columns are groups, clusters, weights or uncertainties, or are tied to the response."""
    assert spec.response
    response = spec.response.column
    taken = {spec.by, spec.errors.clusters, *(sd for _, sd in spec.sds)}
    taken |= {spec.weights.column} if spec.weights and spec.weights.power == 1 else set()
    taken |= computed.with_sources(table, [response])
    taken |= {column.id for column in table.computed if response in computed.with_sources(table, [column.id])}
    return taken


def _with_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    """Weights such as 1/x go when their x does. Terms that are chosen by hand end a selection."""
    new = replace(spec, terms=tuple(dict.fromkeys(terms)))
    if new.terms != spec.terms:
        new = replace(new, selection=None, by=None if spec.by in new.predictor_columns else spec.by)
    orphaned = spec.weights and spec.weights.column in {*spec.predictor_columns} - {*new.predictor_columns}
    return replace(new, weights=None) if orphaned else new


def swapped(spec: Spec, table: Table) -> Spec:
    """Let the response and a lone numeric predictor change places."""
    groups, numeric = grouped_terms(spec), [*numeric_powers(spec, table)]
    if spec.response is None or len(groups) != 1 or not numeric or (numeric[0],) not in spec.terms:
        return spec
    return replace(
        with_variable(spec, numeric[0], spec.response), response=numeric[0], method=spec.method.swapped()
    )


def with_response(spec: Spec, table: Table, column_id: int) -> Spec:
    """If the column was the only predictor, the two change places."""
    if spec.predictor_columns == [column_id] and swapped(spec, table) != spec:
        return swapped(spec, table)
    others = with_predictor_columns(spec, [column_id], used=False)
    return guess_spec(
        table,
        replace(
            others, response=Variable(column_id), selection=None, by=None if spec.by == column_id else spec.by
        ),
    )


def with_predictor(spec: Spec, table: Table, old: Variable, column_id: int) -> Spec:
    """Put a column in the place of a variable. If it was the response, the two change places."""
    is_response = spec.response is not None and spec.response.column == column_id
    if is_response and swapped(spec, table) != spec:
        return swapped(spec, table)
    chosen = with_variable(spec, old, Variable(column_id))
    if (old,) not in spec.terms:
        chosen = with_powers(chosen, {Variable(column_id): [1]})
    if spec.is_category(table, column_id):
        chosen = _without_forms(chosen, column_id)
    return guess_spec(table, replace(chosen, response=None)) if is_response else chosen


def as_category(spec: Spec, column_id: int, *, on: bool) -> Spec:
    if not on:
        return spec.with_category(column_id, None)
    return _without_forms(spec, column_id).with_category(column_id, Category(column_id))


def _without_forms(spec: Spec, column_id: int) -> Spec:
    """A category has no transform and no powers."""
    terms = (
        (
            *(v for v in term if v.column != column_id),
            *dict.fromkeys(v.plain for v in term if v.column == column_id),
        )
        for term in spec.terms
    )
    return _with_terms(spec, terms)


def with_groups(spec: Spec, table: Table, column_id: int | None) -> Spec:
    """A category that makes the groups leaves the model, and can no longer make clusters."""
    if column_id is None:
        return replace(spec, by=None)
    spec = replace(spec, errors=Classical()) if spec.errors.clusters == column_id else spec
    return replace(with_predictor_columns(spec, [column_id], used=False), by=column_id, selection=None)


def straight_line(spec: Spec, x: int, y: int) -> Spec:
    spec = spec.with_sd(x, None)
    return replace(
        _with_terms(spec, [(Variable(x),)]),
        response=Variable(y),
        intercept=True,
        categories=(),
        curve=None,
        by=None,
    )
