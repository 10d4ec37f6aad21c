"""Rows of another table are lined up with a fit's columns and levels by name."""

from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from ..data.column import NO_VALUES, Column, Kind
from ..data.table import Table
from .design import Design
from .parsing import match_name

UNKNOWN_LEVEL = -np.inf


def aligned(design: Design, new: Table, needed: tuple[int, ...], *, strict: bool = True) -> Table:
    """Return `new` with the fit's column ids and level codes. Columns that are not needed may be blank.

    A level that the fit does not know is an error if `strict`, and otherwise `UNKNOWN_LEVEL`.
    """
    columns = []
    for column_id in design.formula.columns:
        known = design.table[column_id]
        if (given := match_name(new, known.name)) is not None:
            columns.append(_in_terms_of(known, given, new, design.basis.levels.get(column_id), strict))
        elif column_id in needed:
            names = listed([column.name for column in new.columns])
            raise InputError(
                tr("The new rows lack the column “{name}”; they have {names}.", name=known.name, names=names)
            )
        else:
            columns.append(Column(column_id, known.name, known.kind))
    return replace(new, columns=tuple(columns))


def _in_terms_of(
    known: Column, given: Column, new: Table, levels: tuple[float, ...] | None, strict: bool
) -> Column:
    values = np.where(new.live(), given.values.whole(new.size), np.nan)
    present = np.flatnonzero(~np.isnan(values))
    if known.value_labels and given.kind is Kind.TEXT and levels is None:
        by_label = {label: value for value, label in known.value_labels.items()}
        values[present] = [by_label.get(given.text(slot), np.nan) for slot in present.tolist()]
        return replace(known.emptied(), values=NO_VALUES.holding(values))
    if levels is None:
        if given.kind is not known.kind and len(present):
            row, text = new.order.number_of(present[0]), given.text(present[0])
            sentence = (
                tr("Row {row:,} of the new rows has “{text}” as {name}, not a date.")
                if known.kind is Kind.DATE
                else tr("Row {row:,} of the new rows has “{text}” as {name}, not a number.")
            )
            raise InputError(sentence.format(row=row, text=text, name=known.name))
        return replace(given, id=known.id)
    by_name = {known.name_of(level): level for level in levels}
    keys, firsts, which = np.unique(values[present], return_index=True, return_inverse=True)
    translated = []
    for key, slot in zip(keys.tolist(), present[firsts].tolist(), strict=True):
        is_coded = known.kind is given.kind is not Kind.TEXT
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
