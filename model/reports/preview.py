"""A preview has the two ends of a table that has just been read, to check before opening it."""

from ..base.messages import tr
from ..data.column import Kind
from ..data.table import Table
from .sheet import Sheet

_EACH_END = 5
_MOST_COLUMNS = 50
_HEADERS = {
    Kind.NUMBER: tr("{name} (number)"),
    Kind.DATE: tr("{name} (date)"),
    Kind.TEXT: tr("{name} (text)"),
}


def preview(table: Table) -> Sheet:
    columns = table.columns[:_MOST_COLUMNS]
    slots = sorted({*range(min(_EACH_END, table.size)), *range(max(table.size - _EACH_END, 0), table.size)})
    rows = [[column.text(slot) for column in columns] for slot in slots]
    if table.size > len(slots):
        rows.insert(_EACH_END, ["⋮"] * len(columns))
    return Sheet(tr("Preview"), [_HEADERS[column.kind].format(name=column.name) for column in columns], rows)
