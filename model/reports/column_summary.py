"""This describes each column of the data in one line of a table."""

import math

from ..base.formatting import date_text
from ..base.messages import tr
from ..data.column import Column, Kind
from ..data.description import Distribution
from ..data.table import Table
from .sheet import Entry, Sheet


def column_summary(table: Table) -> Sheet:
    figures = [tr("Mean"), tr("SD"), tr("Min"), tr("Q1"), tr("Median"), tr("Q3"), tr("Max")]
    notes = [tr("Every row counts here, whether the fit uses it or not.")]
    if any(column.kind is Kind.DATE for column in table.columns):
        notes.append(tr("The SD of dates is in days."))
    rows = [_line(table, column) for column in table.columns]
    return Sheet(tr("Columns"), [tr("Column"), "n", tr("Gaps"), *figures], rows, notes)


def _line(table: Table, column: Column) -> list[Entry]:
    found = Distribution.of(table, column)
    if not found.five:
        return [column.name, found.n, found.missing, *[math.nan] * 7]
    places: list[Entry] = [found.mean, *found.five]
    if column.kind is Kind.DATE:
        places = [date_text(days)[:16] for days in (found.mean, *found.five)]
    return [column.name, found.n, found.missing, places[0], found.sd, *places[1:]]
