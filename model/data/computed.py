"""Computed columns follow their sources. An edit recomputes only the blocks that it reaches."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ..base.errors import InputError
from ..base.messages import tr
from ..formulas.evaluate import cause_of_gap, evaluate
from ..formulas.tree import (
    Call,
    Lag,
    Node,
    Reference,
    Summary,
    Text,
    Type,
    children,
    columns_in,
    has,
    rebuilt,
)
from .blocks import BLOCK_BITS, differ
from .column import NO_TEXT, TRUTH_LABELS, Column, Kind, Notation
from .formula_inputs import TableRows, with_summaries, written
from .labels import Labels
from .table import Table

_KINDS = {Type.NUMBER: Kind.NUMBER, Type.TRUTH: Kind.NUMBER, Type.DATE: Kind.DATE, Type.TEXT: Kind.TEXT}


def in_dependency_order(table: Table) -> list[int]:
    """Return the computed columns, each after those that it is computed from. Refuse a circle."""
    graph = {column.id: columns_in(column.formula) for column in table.computed if column.formula}
    try:
        return [column for column in TopologicalSorter(graph).static_order() if column in graph]
    except CycleError as error:
        circle = " → ".join(table[column].name for column in reversed(error.args[1]))
        raise InputError(tr("A column cannot be computed from itself: {circle}.", circle=circle)) from None


def with_formula(
    table: Table, column_id: int, formula: Node, names: Mapping[float, str] | None = None
) -> Table:
    """Compute a column afresh, and all that depend on it. `names` makes levels of its values."""
    old, is_truth = table[column_id], formula.type is Type.TRUTH
    column = Column(
        column_id,
        old.name,
        _KINDS[formula.type],
        labels=old.labels if old.formula and old.kind is Kind.TEXT else Labels(),
        notation=Notation.BOOLEAN if is_truth else Notation.PLAIN,
        value_labels=TRUTH_LABELS if is_truth else names or {},
        formula=formula,
    )
    in_dependency_order(table.with_column(column))
    return followed(table.with_column(_recomputed(column, table, table.blocks)), table)


def _recomputed(column: Column, table: Table, blocks: Iterable[int]) -> Column:
    assert column.formula
    values, codes = {}, {}
    for index in blocks:
        new = evaluate(column.formula, TableRows(table, index), column.labels.code_of)
        new = np.where(np.isnan(new), np.nan, new + 0.0)  # Every gap has the same bits, and so has every 0.
        old = column.values.part(index)
        if old is None or len(old) != len(new) or differ(old, new).any():
            values[index] = new
            if column.kind is Kind.TEXT:
                codes[index] = np.nan_to_num(new, nan=NO_TEXT).astype(np.int32)
    if not values:
        return column
    return replace(column, values=column.values.replacing(values), codes=column.codes.replacing(codes))


def followed(table: Table, earlier: Table, *, in_gesture: bool = False) -> Table:
    """Bring the computed columns up to an edit. In a gesture, means and SDs stay as they are."""
    if table is earlier:
        return table
    for column_id in in_dependency_order(table):
        column, old = table[column_id], earlier.by_id.get(column_id)
        if old is None or old.values is not column.values or column.formula is None:
            continue  # The edit has computed it already.
        formula = column.formula if in_gesture else refreshed(column.formula, table, earlier)
        if formula == column.formula:
            new = _recomputed(column, table, changed_blocks(formula, table, earlier))
        else:
            new = _recomputed(replace(column, formula=formula), table, table.blocks)
        table = table if new is column else table.with_column(new)
    return table


def refreshed(formula: Node, table: Table, earlier: Table) -> Node:
    """Work out a formula's means and SDs again, if the edit may have changed them."""
    if not has(formula, Summary):
        return formula
    sources = columns_in(formula)
    is_same = all(i in earlier.by_id and table[i].values is earlier[i].values for i in sources)
    return formula if is_same and table.has_order_of(earlier) else with_summaries(formula, table)


def changed_blocks(node: Node, table: Table, earlier: Table) -> set[int]:
    """Return the blocks in which a formula may give other values than it did."""
    if isinstance(node, Reference):
        return table.changed_blocks(earlier if node.column in earlier.by_id else None, (node.column,))
    if isinstance(node, Lag):
        if not table.has_order_of(earlier):
            return set(table.blocks)
        sources = (TableRows(table, index) for index in changed_blocks(node.operand, table, earlier))
        later = (np.unique(rows.earlier(-node.rows)[0].slots >> BLOCK_BITS) for rows in sources)
        return {index for indices in later for index in indices.tolist()}
    parts = () if isinstance(node, Summary) else children(node)
    return table.changed_blocks(earlier, ()).union(*(changed_blocks(part, table, earlier) for part in parts))


def reaches_every_row(formulas: Iterable[Node | None]) -> bool:
    """Tell whether an edit of one row can change these formulas in all the others."""
    return any(has(formula, Summary, Lag) for formula in formulas if formula)


def dependents(table: Table, column_id: int) -> list[Column]:
    return [column for column in table.computed if column.formula and column_id in columns_in(column.formula)]


def with_sources(table: Table, column_ids: Iterable[int]) -> set[int]:
    """Return these columns, and all that they are computed from."""
    found = set(column_ids)
    for column_id in reversed(in_dependency_order(table)):
        if column_id in found and (formula := table[column_id].formula):
            found.update(columns_in(formula))
    return found


def row_formula(column: Column) -> Node | None:
    """Return a column's formula, unless it looks at other rows and so cannot be applied to a new one."""
    return column.formula if column.formula and not has(column.formula, Lag) else None


def steps_to(
    table: Table, column_ids: Iterable[int], given: Collection[int] = ()
) -> tuple[list[int], list[int]]:
    """Return the inputs that a new row needs for these columns, and the columns to compute, in order."""
    inputs, steps, waiting = dict[int, None](), set[int](), [*column_ids][::-1]
    while waiting:
        column = table[waiting.pop()]
        if column.id in given or (formula := row_formula(column)) is None:
            inputs[column.id] = None
        elif column.id not in steps:
            steps.add(column.id)
            waiting += reversed(columns_in(formula, summaries=False))
    return [*inputs], [column for column in in_dependency_order(table) if column in steps] if steps else []


def why_gap(table: Table, formula: Node, slot: int) -> str:
    """Say why a formula gives no value in a row."""
    cause = cause_of_gap(formula, TableRows(table, np.array([slot])))
    if isinstance(cause, Reference):
        return tr("There is no value for {name}.", name=table[cause.column].name)
    if isinstance(cause, Lag):
        return tr("There is no earlier value for {part}.", part=written(cause, table))
    return tr("{part} is undefined here.", part=written(cause, table))


def renaming_levels(formula: Node, column_id: int, names: Mapping[str, str]) -> Node:
    """Let the comparisons in a formula follow a column's levels to their new names."""

    def follow(node: Node) -> Node:
        if (
            not isinstance(node, Call)
            or node.type is not Type.TRUTH
            or Reference(column_id, Type.TEXT) not in node.arguments
        ):
            return node
        arguments = (Text(names.get(a.text, a.text)) if isinstance(a, Text) else a for a in node.arguments)
        return replace(node, arguments=tuple(arguments))

    return rebuilt(formula, follow)
