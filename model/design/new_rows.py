"""Rows of another table are lined up with a fit's columns and levels by name."""

from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from ..data import computed
from ..data.cleaning import as_text, cleaned_like
from ..data.column import NO_VALUES, Column, Kind
from ..data.missing_codes import with_likely_gaps
from ..data.names import match_name, namesake
from ..data.table import Table
from ..formulas import calendar
from .design import Design

UNKNOWN_LEVEL = -np.inf


def aligned(design: Design, new: Table, needed: tuple[int, ...], *, strict: bool = True) -> Table:
    """Give `new` the design's column ids and level codes. Columns that are not needed may be blank.

    Computed columns are worked out from their sources, unless `new` has them and lacks a source.
    A level that the fit does not know is an error if `strict`, and otherwise `UNKNOWN_LEVEL`.
    """
    known, levels = design.table, design.basis.levels
    given = [column.id for column in known.computed if _is_given(known, column, new)]
    inputs, steps = computed.steps_to(known, design.formula.for_new_rows.columns, given)
    required = computed.steps_to(known, needed, given)[0]
    new = with_likely_gaps(new, known)
    columns = [_input(known[i], new, i in required) for i in inputs]
    table = replace(new, columns=(*columns, *(Column(i, known[i].name) for i in steps)))
    for step in (known[i] for i in steps):
        assert step.formula
        table = computed.with_formula(table, step.id, step.formula, step.value_labels)
    for column_id in levels:
        table = table.with_column(
            _as_levels(known[column_id], table[column_id], table, levels[column_id], strict)
        )
    return table


def _is_given(known: Table, column: Column, new: Table) -> bool:
    sources = computed.steps_to(known, [column.id])[0]
    return _found(new, column) is not None and not all(_found(new, known[i]) for i in sources)


def _found(new: Table, known: Column) -> Column | None:
    return match_name(new, known.name) or namesake(new, known)


def _input(known: Column, new: Table, is_required: bool) -> Column:
    if (given := _found(new, known)) is None:
        if not is_required:
            return Column(known.id, known.name, known.kind)
        names = listed([column.name for column in new.columns])
        raise InputError(
            tr("The new rows lack the column “{name}”; they have {names}.", name=known.name, names=names)
        )
    if given.kind is not known.kind and known.kind is Kind.TEXT:
        new = new.with_column(given := as_text(given, new.size))
    given = replace(cleaned_like(new, given.id, known)[given.id], id=known.id, formula=None)
    if given.kind is known.kind:
        return given
    values = np.where(new.live(), given.values.whole(new.size), np.nan)
    present = np.flatnonzero(~np.isnan(values))
    if given.kind is Kind.TEXT and known.value_labels:
        by_label = {label: value for value, label in known.value_labels.items()}
        values[present] = [by_label.get(given.text(slot), UNKNOWN_LEVEL) for slot in present.tolist()]
    elif len(present) and given.kind is Kind.NUMBER and (days := calendar.from_years(values)) is not None:
        values = days
    elif len(present):
        sentence = (
            tr("Row {row:,} of the new rows has “{text}” as {name}, not a date.")
            if known.kind is Kind.DATE
            else tr("Row {row:,} of the new rows has “{text}” as {name}, not a number.")
        )
        row, text = new.order.number_of(present[0]), given.text(present[0])
        raise InputError(sentence.format(row=row, text=text, name=known.name))
    return replace(given, kind=known.kind, values=NO_VALUES.holding(values))


def _as_levels(known: Column, given: Column, new: Table, levels: tuple[float, ...], strict: bool) -> Column:
    values = np.where(new.live(), given.values.whole(new.size), np.nan)
    present = np.flatnonzero(~np.isnan(values))
    by_name = {known.name_of(level): level for level in levels}
    keys, firsts, which = np.unique(values[present], return_index=True, return_inverse=True)
    translated = []
    for key, slot in zip(keys.tolist(), present[firsts].tolist(), strict=True):
        is_coded = known.kind is not Kind.TEXT and key != UNKNOWN_LEVEL
        name = known.name_of(key) if is_coded else given.text(slot)
        if strict and name not in by_name:
            raise InputError(
                tr(
                    "Row {row:,} of the new rows has the unknown {name} “{level}”; the fit knows {levels}.",
                    row=new.order.number_of(slot),
                    name=known.name,
                    level=name,
                    levels=listed([*by_name]),
                )
            )
        translated.append(by_name.get(name, UNKNOWN_LEVEL))
    values[present] = np.array(translated)[which]
    return Column(known.id, known.name, known.kind, NO_VALUES.holding(values), labels=known.labels)
