"""These give a column its known uncertainties, and carry those of its sources through its formula."""

from dataclasses import replace
from functools import partial, reduce

from ..base.errors import InputError
from ..base.messages import tr
from ..base.units import split_unit
from ..data import computed, edits
from ..data.column import Column
from ..data.formula_inputs import parsed, written
from ..data.table import Table
from ..fitting.uncertainties import differ_in_unit, is_relative, likely_sd, owner_of
from ..formulas.differentiate import ONE, derivative
from ..formulas.tree import Node, Reference, Type, applied, columns_in, number, substituted
from ..formulas.write import bracketed
from ..workspace.document import Document


def sources_with_sds(table: Table, column_id: int) -> dict[int, int]:
    """Return the nearest columns, from this one back through its formulas, that have a column of σ."""
    column = table[column_id]
    if sd := likely_sd(table, column):
        return {column_id: sd.id}
    return _sds_behind(table, column)


def _sds_behind(table: Table, column: Column) -> dict[int, int]:
    sources = columns_in(column.formula, summaries=False) if column.formula else []
    return {owner: sd for source in sources for owner, sd in sources_with_sds(table, source).items()}


def with_sd(document: Document, column_id: int, sd: int | None) -> Document:
    """The uncertainty of a computed column's source is carried through, into a new computed column."""
    table, spec = document.table, document.spec
    if sd is not None:
        owner = owner_of(table, table[sd]) or table[column_id]
        if is_relative(owner, table[sd]):
            sentence = tr(
                "“{sd}” is relative; compute a column in the unit of “{name}”, as {formula} is for percents."
            )
            formula = f"{bracketed(owner.name)} * {bracketed(table[sd].name)} / 100"
            raise InputError(sentence.format(sd=table[sd].name, name=owner.name, formula=formula))
        if differ_in_unit(owner, table[sd]):
            sentence = tr("“{sd}” and “{name}” have different units; compute a column in the same unit.")
            raise InputError(sentence.format(sd=table[sd].name, name=owner.name))
        if owner.id != column_id and owner.id in computed.with_sources(table, [column_id]):
            table, sd = _with_carried(
                table, table[column_id], _sds_behind(table, table[column_id]) | {owner.id: sd}
            )
        spec = replace(spec, weights=None)
    return document.with_table(table).with_spec(spec.with_sd(column_id, sd))


def likely_sds(document: Document) -> dict[int, int]:
    """Return a column of σ for the response, and for a line's predictor, if nothing is weighted yet."""
    table, spec = document.table, document.spec
    if spec.response is None or spec.weights or spec.sd_of(spec.response.column) is not None:
        return {}
    is_line = len(spec.terms) == len(spec.predictor_columns) == 1 and not spec.curve
    found = {}
    for column_id in (spec.response.column, *(spec.predictor_columns if is_line else ())):
        if sds := [
            sd
            for sd in sources_with_sds(table, column_id).values()
            if sd not in (spec.response.column, *spec.predictor_columns)
        ]:
            found[column_id] = sds[0]
    return found if spec.response.column in found else {}


def with_likely_sds(document: Document) -> Document:
    for column_id, sd in likely_sds(document).items():
        document = with_sd(document, column_id, sd)
    return document


def _with_carried(table: Table, column: Column, sds: dict[int, int]) -> tuple[Table, int]:
    symbol, unit = split_unit(column.name)
    table = edits.insert_column(
        table, len(table.columns), name=f"u({symbol}) ({unit})" if unit else f"u({symbol})"
    )
    return computed.with_formula(table, table.columns[-1].id, _carried(table, column.id, sds)), table.columns[
        -1
    ].id


def _carried(table: Table, column_id: int, sds: dict[int, int]) -> Node:
    """The sources' errors are taken to be independent, and so add in squares."""
    formula: Node = Reference(column_id, Type.NUMBER)
    for step in reversed(computed.in_dependency_order(table)):
        if step not in sds and (inner := table[step].formula):
            formula = substituted(formula, {Reference(step, inner.type): inner})
    slopes = {
        Reference(sd, Type.NUMBER): derivative(formula, Reference(owner, Type.NUMBER))
        for owner, sd in sds.items()
    }
    # A lone σ keeps its sign, so that a negative one is still refused.
    parts = [
        own if slope == ONE else applied("*", applied("abs", slope), own) for own, slope in slopes.items()
    ]
    squares = (applied("^", part, number(2)) for part in parts)
    found = parts[0] if len(parts) == 1 else applied("sqrt", reduce(partial(applied, "+"), squares))
    return parsed(written(found, table), table)


def carried_again(document: Document, earlier: Table) -> Document:
    """After a formula has changed, work out afresh each uncertainty that was carried through it."""
    table = document.table
    for column_id, sd in document.spec.sds:
        if (old := earlier[sd].formula) and earlier[column_id].formula and table[sd].formula == old:
            owners = ((owner_of(earlier, earlier[i]), i) for i in columns_in(old))
            sds = {owner.id: i for owner, i in owners if owner}
            if sds and written(_carried(earlier, column_id, sds), earlier) == written(old, earlier):
                sds |= _sds_behind(table, table[column_id])
                table = computed.with_formula(table, sd, _carried(table, column_id, sds))
    return document.with_table(table)
