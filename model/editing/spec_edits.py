"""Choices of response and predictors, made so that the model stays sensible."""

from collections.abc import Iterable
from dataclasses import replace

from ..data.column import Column
from ..fitting.guess import guess_spec
from ..fitting.spec import Category, Spec, Term, Variable
from ..workspace.document import Document


def is_category(document: Document, column_id: int) -> bool:
    listed = any(category.column == column_id for category in document.spec.categories)
    return listed or document.table[column_id].has_levels


def unused_columns(document: Document) -> list[Column]:
    spec = document.spec
    used = {*spec.predictor_columns, spec.response and spec.response.column}
    return [column for column in document.table.columns if column.id not in used]


def _weights_following(spec: Spec, old: Spec) -> Spec:
    """Weights such as 1/x go when their x does."""
    orphaned = old.weights and old.weights.column in {*old.predictor_columns} - {*spec.predictor_columns}
    return replace(spec, weights=None) if orphaned else spec


def swapped(document: Document) -> Spec:
    spec = document.spec
    if (
        spec.response is None
        or [len(term) for term in spec.terms] != [1]
        or is_category(document, spec.terms[0][0].column)
    ):
        return spec
    return _weights_following(replace(spec, response=spec.terms[0][0], terms=((spec.response,),)), spec)


def with_response(document: Document, column_id: int) -> Spec:
    """If it was the only predictor, the two change places."""
    spec = document.spec
    if spec.predictor_columns == [column_id] and swapped(document) != spec:
        return swapped(document)
    terms = tuple(term for term in spec.terms if all(variable.column != column_id for variable in term))
    return _weights_following(
        guess_spec(document.table, replace(spec, response=Variable(column_id), terms=terms)), spec
    )


def with_predictor(document: Document, old: Term, column_id: int) -> Spec:
    spec = document.spec
    chosen = with_term(spec, old, (Variable(column_id),))
    if spec.response is None or spec.response.column != column_id:
        return chosen
    return (
        swapped(document)
        if swapped(document) != spec
        else guess_spec(document.table, replace(chosen, response=None))
    )


def with_term(spec: Spec, old: Term, term: Term | None) -> Spec:
    """Replace or remove a term. Products of a lone variable follow it, or go with it."""
    terms: list[Term] = []
    for other in spec.terms:
        if other == old:
            terms += [term] if term else []
        elif len(old) == 1 and old[0] in other and len(set(other)) > 1:
            terms += (
                [tuple(v for part in other for v in (term if part == old[0] else (part,)))] if term else []
            )
        else:
            terms.append(other)
    return _weights_following(replace(spec, terms=tuple(dict.fromkeys(terms))), spec)


def with_more_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    return replace(spec, terms=tuple(dict.fromkeys((*spec.terms, *terms))))


def as_category(spec: Spec, column_id: int, *, on: bool) -> Spec:
    """A category has no transform and no powers."""
    if not on:
        return spec.with_category(column_id, None)
    terms = (
        (
            *(v for v in term if v.column != column_id),
            *dict.fromkeys(v.plain for v in term if v.column == column_id),
        )
        for term in spec.terms
    )
    return replace(spec, terms=tuple(dict.fromkeys(terms))).with_category(column_id, Category(column_id))


def straight_line(document: Document, x: int, y: int) -> Spec:
    plain = replace(
        document.spec, response=Variable(y), terms=((Variable(x),),), degree=1, intercept=True, categories=()
    )
    return _weights_following(plain, document.spec)
