"""A column is changed between numbers, dates and text. A cell that does not convert keeps its text."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.messages import tr
from ..data.cleaning import as_text
from ..data.column import NO_CODES, NO_EDITS, NO_TEXT, NO_VALUES, UNEDITED, Column, Kind, Notation
from ..data.edits import check_not_computed, set_flag
from ..data.formula_inputs import written
from ..data.table import Flag, Table
from ..formulas import calendar
from ..formulas.tree import columns_in
from ..reading.options import ReadOptions
from ..workspace.document import Document
from .formula_edits import retyped


def with_kind(document: Document, column_id: int, kind: Kind) -> Document:
    table, old, order = document.table, document.table[column_id], document.source.date_order
    check_not_computed(old)
    if old.kind is kind and not old.value_labels:
        return document
    formulas = (*(column.formula for column in table.computed), *document.spec.conditions)
    user = next((formula for formula in formulas if formula and column_id in columns_in(formula)), None)
    if user and {old.kind, kind} == {Kind.NUMBER, Kind.DATE}:
        sentence = tr("That would change the meaning of {formula}; remove it first.")
        raise InputError(sentence.format(formula=written(user, table)))
    table = _with_edits_kept(table, old, converted(table, old, kind, order), order)
    notes = tuple(note for note in document.source.notes if note.column != column_id)
    return retyped(replace(document, source=replace(document.source, notes=notes)), table, column_id)


def _with_edits_kept(table: Table, old: Column, new: Column, date_order: str | None) -> Table:
    """What edited cells held at first is converted too. Where it cannot be, they only stay marked."""
    if not len(edited := np.flatnonzero(old.old_codes.whole(table.size) != UNEDITED)):
        return table.with_column(new)
    try:
        first = converted(table, old.reverted(edited), new.kind, date_order)
    except InputError:
        return set_flag(table.with_column(new), edited, Flag.EDITED_BEFORE, True)
    values, codes = first.values.take(edited), first.codes.take(edited).tolist()
    codes = np.array([code if code == NO_TEXT else new.labels.code_of(first.labels[code]) for code in codes])
    values = np.where(np.isnan(values), values, codes) if new.kind is Kind.TEXT else values
    return table.with_column(
        replace(new, old_values=NO_VALUES.put(edited, values), old_codes=NO_EDITS.put(edited, codes))
    )


def converted(table: Table, column: Column, kind: Kind, date_order: str | None) -> Column:
    if kind is Kind.TEXT:
        return replace(as_text(column, table.size), cleaning=column.cleaning)
    values, codes = column.values.whole(table.size), column.codes.whole(table.size)
    bare = replace(
        column, kind=kind, notation=Notation.PLAIN, value_labels={}, old_values=NO_VALUES, old_codes=NO_EDITS
    )
    if np.isnan(values).all():
        return bare
    if column.kind is Kind.TEXT:
        new = _read_again(column, table.size, kind, date_order)
        new = new and replace(
            new, id=column.id, name=column.name, from_file=column.from_file, cleaning=column.cleaning
        )
    else:
        numbers = _as_dates(values) if kind is Kind.DATE else values
        strays = NO_CODES.holding(np.where(np.isnan(values), codes, NO_TEXT))
        new = None if numbers is None else replace(bare, values=NO_VALUES.holding(numbers), codes=strays)
    if new is None:
        sentence = (
            tr("“{name}” does not hold dates.")
            if kind is Kind.DATE
            else tr("“{name}” does not hold numbers.")
        )
        raise InputError(sentence.format(name=column.name))
    return new


def _read_again(column: Column, size: int, kind: Kind, date_order: str | None) -> Column | None:
    import polars as pl

    from ..reading.values.columns import type_columns
    from ..reading.values.raw import raw_texts

    texts = column.labels.series().gather(pl.Series(column.codes.whole(size)).replace(NO_TEXT, None))
    options = ReadOptions(delimiter="\t", date_order=date_order, missing=column.cleaning.missing_codes)
    typed = type_columns([raw_texts(texts.fill_null(""))], [column.name], options, expected=[kind])
    if typed.doubts:
        raise InputError(f"{typed.doubts[0].question} {tr('Choose under File ▸ Import options.')}")
    new = typed.columns[0]
    values = new.values.whole(size)
    if kind is Kind.DATE and new.kind is Kind.NUMBER and (days := _as_dates(values)) is not None:
        return replace(new, kind=kind, values=NO_VALUES.holding(days))
    return new if new.kind is kind and not np.isnan(values).all() else None


def _as_dates(numbers: Floats) -> Floats | None:
    """Read years such as 1959 or 1959.083, numbers such as 20240131, or a spreadsheet's day numbers."""
    from ..reading.values.dates import compact_days, serial_days

    found = (read(numbers) for read in (calendar.from_years, compact_days, serial_days))
    return next((days for days in found if days is not None), None)
