"""These make computed columns and conditions from the text of their formulas."""

from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.messages import tr
from ..data import computed, edits
from ..data.blocks import BLOCK
from ..data.column import Column
from ..data.formula_inputs import parsed, type_of, unknown_level, written
from ..data.table import Flag, Table
from ..design.terms import Category
from ..formulas.tree import Call, Node, Reference, Text, Type, columns_in, nodes_in
from ..reading.notes import Note, note
from ..workspace.document import Document
from . import column_edits
from .uncertainty_edits import carried_again


def can_take_formula(column: Column) -> bool:
    """A formula never overwrites data."""
    return column.formula is not None or not (column.values.parts or column.codes.parts)


def with_formula(document: Document, column_id: int | None, name: str, text: str) -> Document:
    """Give a column a formula. Without an id it is a new last column, named after its formula if need be."""
    earlier = table = document.table
    formula, name = parsed(text, table), name.strip()
    if is_new := column_id is None:
        table, column_id = edits.insert_column(table, len(table.columns)), table.next_id
    assert column_id is not None
    if not can_take_formula(old := table[column_id]):
        raise InputError(tr("“{name}” holds data; give the formula another name.", name=old.name))
    was_own_name = column_edits.is_named_after_formula(table, old) and name in ("", old.name)
    table = computed.with_formula(
        table, column_id, formula, old.value_labels if formula == old.formula else None
    )
    document = (
        document.with_table(table) if type_of(old) is formula.type else retyped(document, table, column_id)
    )
    document = carried_again(document, earlier)
    if was_own_name or (is_new and not name):
        document = column_edits.named_after_formula(document, column_id)
    elif name:
        document = column_edits.rename_column(document, column_id, name)
    if document.spec.response is None or not document.spec.terms:
        return column_edits.with_roles_filled(document, document.table)
    return document


def as_values(document: Document, column_id: int) -> Document:
    return document.with_table(document.table.with_column(replace(document.table[column_id], formula=None)))


def retyped(document: Document, table: Table, column_id: int) -> Document:
    """Take a table in which a column has another type, if all the formulas that use it still make sense."""

    def again(formula: Node) -> Node:
        try:
            return parsed(written(formula, table), table, is_typed=False)
        except InputError as error:
            sentence = tr("That would break the formula {formula}. {reason}")
            raise InputError(sentence.format(formula=written(formula, table), reason=error)) from error

    changed = {column_id}
    for column in (table[i] for i in computed.in_dependency_order(table)):
        if column.formula and changed.intersection(columns_in(column.formula)):
            table = computed.with_formula(table, column.id, again(column.formula), column.value_labels)
            changed.add(column.id)
    spec = document.spec
    conditions = tuple(
        _checked(again(c)) if changed.intersection(columns_in(c)) else c for c in spec.conditions
    )
    categories = tuple(Category(c.column) if c.column in changed else c for c in spec.categories)
    return replace(document, table=table, spec=replace(spec, conditions=conditions, categories=categories))


def condition(text: str, table: Table, *, is_typed: bool = True) -> Node:
    """A misspelled level would keep every row or none, so a typed one must be known."""
    formula = _checked(parsed(text, table, is_typed=is_typed))
    for node in nodes_in(formula) if is_typed else ():
        match node:
            case Call("=" | "!=", (Reference(i), Text(level)) | (Text(level), Reference(i))):
                if table[i].labels.find(level) is None:
                    raise unknown_level(table[i], level)
    return formula


def _checked(formula: Node) -> Node:
    if formula.type is not Type.TRUTH:
        raise InputError(tr("A condition must be true or false in each row, as x > 0 is."))
    return formula


def with_condition(document: Document, text: str, instead_of: Node | None = None) -> Document:
    """A blank text only takes the old condition away."""
    table, spec = document.table, document.spec
    gone = instead_of and written(instead_of, table)
    conditions = [known for known in spec.conditions if written(known, table) != gone]
    if text.strip():
        conditions.append(condition(text, table))
    return document.with_spec(replace(spec, conditions=tuple(dict.fromkeys(conditions))))


def gap_notes(table: Table, column: Column) -> list[Note]:
    """Tell of the rows in which a column cannot be computed, though all of its sources have values."""
    assert column.formula
    count, first = 0, None
    for index in table.blocks:
        length = table.block_length(index)
        gaps = np.isnan(column.values.read(index, length)) & (
            table.flags.read(index, length) & Flag.DELETED == 0
        )
        for source in columns_in(column.formula, summaries=False) if gaps.any() else ():
            gaps &= ~np.isnan(table[source].values.read(index, length))
        count += int(np.count_nonzero(gaps))
        if first is None and count:
            first = index * BLOCK + int(gaps.argmax())
    if first is None:
        return []
    row, reason = table.order.number_of(first), computed.why_gap(table, column.formula, first)
    return [note("computed_gaps", column.id, name=column.name, count=count, row=row, reason=reason)]
